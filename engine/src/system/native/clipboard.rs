//! The system's clipboard, on a thread of its own: reading it waits for whichever program filled it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

/// A paste from a frozen program may never end, and must not keep the game from ending.
const PATIENCE: Duration = Duration::from_millis(500);

/// Text to copy, or `None` to paste.
type Order = Option<String>;

pub(crate) struct Clipboard {
    orders: Sender<Order>,
    pasted: Receiver<String>,
    is_pasting: Arc<AtomicBool>,
}

impl Clipboard {
    /// Open it with the window: on Wayland it works only once it has seen the window get the focus.
    pub(crate) fn new(display: impl HasDisplayHandle + Send + 'static) -> Self {
        let ((orders, to_obey), (answers, pasted)) = (channel::<Order>(), channel());
        let is_pasting = Arc::<AtomicBool>::default();
        let its_is_pasting = Arc::clone(&is_pasting);
        // SAFETY: the thread drops the store before the display.
        let store = display.display_handle().map(|handle| unsafe { Store::new(handle.as_raw()) });
        let work = move || {
            let (_display, Ok(mut store)) = (display, store) else { return };
            let mut just_copied = None;
            for order in to_obey {
                let (is_paste, own) = (order.is_none(), std::mem::replace(&mut just_copied, order.clone()));
                // On Wayland a paste can overtake the copy before it.
                let answer = store.obey(order).or_else(|error| own.filter(|_| is_paste).ok_or(error));
                its_is_pasting.fetch_and(!is_paste, Ordering::Relaxed);
                match answer {
                    Ok(text) => drop(answers.send(text)),
                    Err(error) => log::info!("the clipboard: {error}"),
                }
            }
        };
        std::thread::Builder::new().name("clipboard".into()).spawn(work).ok();
        Self { orders, pasted, is_pasting }
    }

    pub(crate) fn copy(&self, text: String) {
        self.orders.send(Some(text)).ok();
    }

    /// Asks for the text, which [`next_pasted`](Self::next_pasted) gives once it has come. Asking again meanwhile does
    /// nothing.
    pub(crate) fn paste(&self) {
        if !self.is_pasting.swap(true, Ordering::Relaxed) {
            self.orders.send(None).ok();
        }
    }

    pub(crate) fn next_pasted(&self) -> Option<String> {
        self.pasted.try_recv().ok()
    }
}

impl Drop for Clipboard {
    /// The thread hands the text to the desktop as it ends.
    fn drop(&mut self) {
        self.orders = channel().0;
        while self.pasted.recv_timeout(PATIENCE).is_ok() {}
    }
}

enum Store {
    #[cfg(all(feature = "clipboard", target_os = "linux"))]
    Wayland(smithay_clipboard::Clipboard),
    #[cfg(feature = "clipboard")]
    System(Option<arboard::Clipboard>),
    #[cfg(not(feature = "clipboard"))]
    Own(String),
}

impl Store {
    /// # Safety
    /// The display must outlive the result.
    unsafe fn new(display: RawDisplayHandle) -> Self {
        match display {
            #[cfg(all(feature = "clipboard", target_os = "linux"))]
            RawDisplayHandle::Wayland(wayland) => {
                // SAFETY: the caller's promise.
                Self::Wayland(unsafe { smithay_clipboard::Clipboard::new(wayland.display.as_ptr()) })
            }
            #[cfg(feature = "clipboard")]
            _ => Self::System(None),
            #[cfg(not(feature = "clipboard"))]
            _ => Self::Own(String::new()),
        }
    }

    /// Returns the text to paste, if any.
    fn obey(&mut self, order: Order) -> Result<String, Box<dyn std::error::Error>> {
        match (self, order) {
            #[cfg(all(feature = "clipboard", target_os = "linux"))]
            (Self::Wayland(clipboard), Some(text)) => clipboard.store(text),
            #[cfg(all(feature = "clipboard", target_os = "linux"))]
            (Self::Wayland(clipboard), None) => return Ok(clipboard.load()?),
            #[cfg(feature = "clipboard")]
            (Self::System(slot), order) => {
                let clipboard = slot.take().map_or_else(arboard::Clipboard::new, Ok)?;
                let Some(text) = order else { return Ok(slot.insert(clipboard).get_text()?) };
                slot.insert(clipboard).set_text(text)?;
            }
            #[cfg(not(feature = "clipboard"))]
            (Self::Own(own), Some(text)) => *own = text,
            #[cfg(not(feature = "clipboard"))]
            (Self::Own(own), None) => return Ok(own.clone()),
        }
        Ok(String::new())
    }
}

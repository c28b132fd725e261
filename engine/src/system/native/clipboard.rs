//! The system's clipboard, on a thread of its own: reading it waits for whichever program filled it.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use raw_window_handle::RawDisplayHandle;

/// Text to copy, or `None` to paste.
type Order = Option<String>;

pub(crate) struct Clipboard {
    orders: Sender<Order>,
    pasted: Receiver<String>,
    thread: Option<JoinHandle<()>>,
}

impl Clipboard {
    /// Open it with the window: on Wayland it works only once it has seen the window get the focus.
    ///
    /// # Safety
    /// The display must outlive the result.
    pub(crate) unsafe fn new(display: RawDisplayHandle) -> Self {
        let ((orders, to_obey), (answers, pasted)) = (channel::<Order>(), channel());
        // SAFETY: the caller's promise.
        let mut store = unsafe { Store::new(display) };
        let work = move || {
            for order in to_obey {
                match store.obey(order) {
                    Ok(text) => drop(answers.send(text)),
                    Err(error) => log::info!("the clipboard: {error}"),
                }
            }
        };
        Self { orders, pasted, thread: std::thread::Builder::new().name("clipboard".into()).spawn(work).ok() }
    }

    pub(crate) fn copy(&self, text: String) {
        self.orders.send(Some(text)).ok();
    }

    /// Asks for the text, which [`next_pasted`](Self::next_pasted) gives once it has come.
    pub(crate) fn paste(&self) {
        self.orders.send(None).ok();
    }

    pub(crate) fn next_pasted(&self) -> Option<String> {
        self.pasted.try_recv().ok()
    }
}

impl Drop for Clipboard {
    /// The thread hands the text to the desktop as it ends, and on Wayland must end before the display does.
    fn drop(&mut self) {
        self.orders = channel().0;
        self.thread.take().map(JoinHandle::join);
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

//! The system's clipboard, on a thread of its own: reading it waits for whichever program filled it.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use raw_window_handle::RawDisplayHandle;

use crate::error::AppResult;

/// Text to copy, or `None` to paste.
type Order = Option<String>;

pub(crate) trait Clipboard {
    fn order(&self, order: Order);
    fn next_pasted(&self) -> Option<String>;
}

/// It goes with each request, so that only a game that copies or pastes links the clipboard's 500 KB.
///
/// # Safety
/// The display must outlive the result.
pub(crate) type OpenClipboard = unsafe fn(RawDisplayHandle) -> Box<dyn Clipboard>;

pub(crate) const OPEN_CLIPBOARD: OpenClipboard = |display| {
    let ((orders, to_obey), (answers, pasted)) = (channel::<Order>(), channel());
    // SAFETY: the caller's promise.
    let mut store = unsafe { Store::new(display) };
    let work = move || {
        #[cfg(all(feature = "clipboard", target_os = "linux"))]
        store.wait_for_a_seat();
        for order in to_obey {
            match store.obey(order) {
                Ok(text) => drop(answers.send(text)),
                Err(error) => log::info!("the clipboard: {error}"),
            }
        }
    };
    Box::new(Worker {
        orders,
        pasted,
        thread: std::thread::Builder::new().name("clipboard".into()).spawn(work).ok(),
    })
};

struct Worker {
    orders: Sender<Order>,
    pasted: Receiver<String>,
    thread: Option<JoinHandle<()>>,
}

impl Clipboard for Worker {
    fn order(&self, order: Order) {
        self.orders.send(order).ok();
    }

    fn next_pasted(&self) -> Option<String> {
        self.pasted.try_recv().ok()
    }
}

impl Drop for Worker {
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

    /// On Wayland it refuses all until the compositor has told it of the keyboard's focus, if the window has that.
    #[cfg(all(feature = "clipboard", target_os = "linux"))]
    fn wait_for_a_seat(&self) {
        const TRIES: usize = 100;
        const PAUSE: std::time::Duration = std::time::Duration::from_millis(10);
        let Self::Wayland(clipboard) = self else { return };
        // Only its words tell this error from that of an empty clipboard.
        let has_none =
            |_: &usize| clipboard.load().is_err_and(|error| error.to_string().contains("any seat"));
        (0..TRIES).take_while(has_none).for_each(|_| std::thread::sleep(PAUSE));
    }

    /// Returns the text to paste, if any.
    fn obey(&mut self, order: Order) -> AppResult<String> {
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

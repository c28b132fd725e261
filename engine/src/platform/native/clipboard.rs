//! The system's clipboard, on a thread of its own: reading it waits for whichever program filled it.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use raw_window_handle::RawDisplayHandle;

use crate::error::AppResult;
use crate::input::Event;
use crate::platform::input::pasted;

/// Text to copy, or `None` to paste.
type Order = Option<String>;

pub(super) struct Clipboard {
    /// Until the first order starts the thread.
    unused: Option<(Store, Receiver<Order>, Sender<Event>)>,
    orders: Sender<Order>,
    pub pasted: Receiver<Event>,
    thread: Option<JoinHandle<()>>,
}

impl Clipboard {
    /// # Safety
    /// The display must outlive the result.
    pub(super) unsafe fn new(display: RawDisplayHandle) -> Self {
        let ((orders, to_obey), (to_paste, pasted)) = (channel(), channel());
        // SAFETY: the caller's promise.
        let store = unsafe { Store::new(display) };
        Self { unused: Some((store, to_obey, to_paste)), orders, pasted, thread: None }
    }

    pub(super) fn order(&mut self, order: Order) {
        if let Some((mut store, orders, answers)) = self.unused.take() {
            let obey = move |order| match store.obey(order) {
                Ok(text) => drop(pasted(&text).map(|event| answers.send(event))),
                Err(error) => log::info!("the clipboard: {error}"),
            };
            self.thread = std::thread::Builder::new()
                .name("clipboard".into())
                .spawn(|| orders.into_iter().for_each(obey))
                .ok();
        }
        self.orders.send(order).ok();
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
            // Made at the start, since it may copy only in answer to an input event that it has seen.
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

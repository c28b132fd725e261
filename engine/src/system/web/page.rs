//! The page around a game, as `cargo pageflip web` makes it.

use std::io;

use wasm_bindgen::prelude::*;
use web_sys::{AddEventListenerOptions, Document, EventTarget, HtmlCanvasElement, Window};

// These are in engine/cli/page/start.js.
#[wasm_bindgen(js_namespace = pageflipPage)]
extern "C" {
    pub(super) fn asset(path: &str) -> Option<js_sys::Uint8Array>;
    pub(super) fn offer(name: &str, contents: JsValue);
    pub(super) fn printed(text: &str);
    #[wasm_bindgen(js_name = storageIsTemporary)]
    pub(super) fn storage_is_temporary() -> bool;

    /// White on transparent. The canvas is good until the next call.
    #[wasm_bindgen(js_name = writeInMonospace)]
    pub(super) fn write_in_monospace(
        text: &str,
        size: f32,
        width: u32,
        height: u32,
    ) -> Option<HtmlCanvasElement>;
    pub(crate) fn started();
    /// Covers the game with `text`, for the player, and offers to play again. `cause` is for a developer, and may be empty.
    pub(crate) fn stop(text: &str, cause: &str);
    #[wasm_bindgen(js_name = lostGraphics)]
    pub(crate) fn lost_graphics();
}

#[derive(Clone)]
pub(crate) struct Page {
    pub window: Window,
    pub document: Document,
}

impl Page {
    /// Also makes a panic show on the page from now on.
    pub(crate) fn get() -> io::Result<Self> {
        static HOOK: std::sync::Once = std::sync::Once::new();
        HOOK.call_once(|| {
            let games_own = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                stop("The game has crashed.", &panic.to_string());
                games_own(panic);
            }));
        });
        let window = web_sys::window();
        let page = window.and_then(|window| Some(Self { document: window.document()?, window }));
        page.ok_or_else(|| io::Error::other("the game is not running on a web page"))
    }
}

/// What a browser threw, as an error.
pub(crate) fn explain(thrown: JsValue) -> io::Error {
    io::Error::other(
        thrown
            .dyn_ref::<js_sys::Error>()
            .map_or_else(|| format!("{thrown:?}"), |error| error.to_string().into()),
    )
}

/// Listens until it is dropped.
pub(crate) struct Listener {
    target: EventTarget,
    kind: &'static str,
    callback: Closure<dyn Fn(web_sys::Event)>,
}

impl Listener {
    /// `E` must be the type of the events of that `kind`.
    pub(crate) fn new<E: JsCast>(
        target: &EventTarget,
        kind: &'static str,
        call: impl Fn(E) + 'static,
    ) -> Self {
        let callback = Closure::<dyn Fn(_)>::new(move |event: web_sys::Event| call(event.unchecked_into()));
        let options = AddEventListenerOptions::new();
        // Otherwise a wheel or a finger could not be kept from scrolling.
        options.set_passive(false);
        let function = callback.as_ref().unchecked_ref();
        target.add_event_listener_with_callback_and_add_event_listener_options(kind, function, &options).ok();
        Self { target: target.clone(), kind, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.target
            .remove_event_listener_with_callback(self.kind, self.callback.as_ref().unchecked_ref())
            .ok();
    }
}

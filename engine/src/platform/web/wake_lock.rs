//! Keeps the screen on, where the browser and the page around ours allow it.

use js_sys::{Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Navigator;

// web-sys has these only behind a flag that every game would have to set.
#[wasm_bindgen]
extern "C" {
    type WakeLock;
    #[wasm_bindgen(method, catch)]
    fn request(this: &WakeLock, kind: &str) -> Result<Promise, JsValue>;

    type Sentinel;
    #[wasm_bindgen(method, catch)]
    fn release(this: &Sentinel) -> Result<JsValue, JsValue>;
}

pub(super) struct ScreenLock(Promise);

impl ScreenLock {
    pub(super) fn request(navigator: &Navigator) -> Option<Self> {
        let asked = Reflect::get(navigator, &"wakeLock".into())
            .ok()?
            .unchecked_into::<WakeLock>()
            .request("screen")
            .ok()?;
        Some(Self(call(&asked, "catch", Closure::once_into_js(|_: JsValue| {}))?))
    }
}

impl Drop for ScreenLock {
    fn drop(&mut self) {
        call(
            &self.0,
            "then",
            Closure::once_into_js(|lock: JsValue| _ = lock.unchecked_into::<Sentinel>().release()),
        );
    }
}

/// js-sys's own `then` and `catch` take only a closure that something keeps alive.
fn call(promise: &Promise, method: &str, callback: JsValue) -> Option<Promise> {
    let method: js_sys::Function = Reflect::get(promise, &method.into()).ok()?.unchecked_into();
    method.call1(promise, &callback).ok().map(JsCast::unchecked_into)
}

use std::ffi::{CStr, c_void};

use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes};

use crate::error::{Error, Result};
use crate::gfx::GlContext;
use crate::system::{Page, explain};

pub(crate) struct WebGl(WebGl2RenderingContext);

impl WebGl {
    /// On a canvas that is not on the page.
    pub(crate) fn new(_prefer_gles: bool) -> Result<Self> {
        let canvas = Page::get().and_then(|page| page.document.create_element("canvas").map_err(explain));
        Self::on(canvas.map_err(Error::graphics)?.unchecked_ref())
    }

    pub(super) fn on(canvas: &HtmlCanvasElement) -> Result<Self> {
        let attributes = WebGlContextAttributes::new();
        attributes.set_alpha(false);
        // The engine multisamples off-screen.
        attributes.set_antialias(false);
        attributes.set_stencil(true);
        let context = canvas.get_context_with_context_options("webgl2", &attributes).ok().flatten();
        let missing = || Error::graphics("it needs WebGL 2, which this browser lacks or has turned off");
        context.map(|context| Self(context.unchecked_into())).ok_or_else(missing)
    }
}

// SAFETY: a WebGL context is an object, with nothing to make current.
unsafe impl GlContext for WebGl {
    fn make_current(&self) {}

    fn proc_address(&self, _: &CStr) -> *const c_void {
        std::ptr::null()
    }

    fn functions(&self) -> glow::Context {
        glow::Context::from_webgl2_context(self.0.clone())
    }
}

//! A WebGL 2 context.

use std::cell::Cell;
use std::ffi::{CStr, c_void};

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes};

use crate::error::{Error, Result};
use crate::gfx::{Bindings, GlContext};
use crate::system::page::{Page, explain};

// web-sys lacks `WEBGL_provoking_vertex`. A browser offers it only where the first vertex is quicker.
#[wasm_bindgen]
extern "C" {
    type ProvokingVertex;
    #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
    fn set(this: &ProvokingVertex, convention: u32);
}

pub(crate) struct WebGl {
    context: WebGl2RenderingContext,
    provoking_vertex: Option<ProvokingVertex>,
    first_vertex_provokes: Cell<bool>,
}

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
        let context: WebGl2RenderingContext = context.ok_or_else(missing)?.unchecked_into();
        let extension = context.get_extension("WEBGL_provoking_vertex").ok().flatten();
        let provoking_vertex = extension.map(JsCast::unchecked_into);
        Ok(Self { context, provoking_vertex, first_vertex_provokes: Cell::new(false) })
    }

    pub(super) fn is_lost(&self) -> bool {
        self.context.is_context_lost()
    }
}

// SAFETY: a WebGL context is an object, with nothing to make current.
unsafe impl GlContext for WebGl {
    fn make_current(&self) {}

    fn proc_address(&self, _: &CStr) -> *const c_void {
        std::ptr::null()
    }

    fn functions(&self) -> Option<glow::Context> {
        Some(glow::Context::from_webgl2_context(self.context.clone()))
    }

    fn bindings(&self) -> Box<dyn Bindings> {
        Box::new(Objects {
            context: self.context.clone(),
            shared: Default::default(),
            units: Default::default(),
        })
    }

    fn prefer_first_vertex(&self, first: bool) {
        if let Some(extension) = &self.provoking_vertex
            && self.first_vertex_provokes.replace(first) != first
        {
            extension.set(if first { glow::FIRST_VERTEX_CONVENTION } else { glow::LAST_VERTEX_CONVENTION });
        }
    }
}

/// The objects that raw GL has left bound, as the browser has them. `None` for a null.
struct Objects {
    context: WebGl2RenderingContext,
    /// The program, the vertex array and the array buffer.
    shared: [Option<JsValue>; 3],
    /// Each unit's texture and sampler.
    units: [[Option<JsValue>; 2]; 16],
}

impl Bindings for Objects {
    fn save(&mut self, _: &glow::Context) {
        let bound = |name| self.context.get_parameter(name).ok().filter(JsValue::is_object);
        self.shared =
            [glow::CURRENT_PROGRAM, glow::VERTEX_ARRAY_BINDING, glow::ARRAY_BUFFER_BINDING].map(bound);
        for (unit, objects) in (glow::TEXTURE0..).zip(&mut self.units) {
            self.context.active_texture(unit);
            *objects = [glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING].map(bound);
        }
    }

    fn restore(&self, _: &glow::Context) {
        fn cast<T: JsCast>(object: &Option<JsValue>) -> Option<&T> {
            object.as_ref().map(JsCast::unchecked_ref)
        }
        let (context, [program, vertex_array, buffer]) = (&self.context, &self.shared);
        context.use_program(cast(program).filter(|program| context.is_program(Some(program))));
        context.bind_vertex_array(cast(vertex_array));
        context.bind_buffer(glow::ARRAY_BUFFER, cast(buffer));
        for (unit, [texture, sampler]) in (0..).zip(&self.units) {
            context.active_texture(glow::TEXTURE0 + unit);
            context.bind_texture(
                glow::TEXTURE_2D,
                cast(texture).filter(|texture| context.is_texture(Some(texture))),
            );
            context.bind_sampler(unit, cast(sampler));
        }
    }
}

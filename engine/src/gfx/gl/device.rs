//! One GL context, and the ownership of the objects in it.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::rc::Rc;

use glow::HasContext;

use super::info::GlInfo;
use super::sampler::Samplers;
use crate::assets::Image;
use crate::error::{Error, Result};
use crate::gfx::color::Color;
use crate::system::load_gl;

/// GL has a flag for each of this many kinds of error.
const MOST_ERRORS: usize = 8;

type Trash = RefCell<Vec<Box<dyn FnOnce(&glow::Context)>>>;

/// A platform's GL context.
///
/// # Safety
/// `proc_address` must give this context's own functions, and `make_current` must make it current.
pub(crate) unsafe trait GlContext {
    fn make_current(&self);

    /// Null for a function that the driver lacks.
    fn proc_address(&self, name: &CStr) -> *const c_void;

    /// `None` if the driver does not answer. WebGL has methods in place of addresses, and overrides this.
    fn functions(&self) -> Option<glow::Context> {
        self.make_current();
        // SAFETY: the context is current, and by this trait's promise these are its functions.
        unsafe { load_gl(|name| self.proc_address(name)) }
    }

    /// Asks that `flat` varyings come from a triangle's first vertex and not, as OpenGL has it, from its last.
    /// WebGL on Metal is slow otherwise.
    fn prefer_first_vertex(&self, _first: bool) {}
}

pub(crate) struct Device {
    pub(crate) gl: glow::Context,
    pub info: GlInfo,
    pub(crate) max_side: u32,
    pub(crate) samplers: Samplers,
    /// Objects may be dropped while another context is current, or none, so deleting them waits.
    trash: Rc<Trash>,
    /// Last: it must outlive `gl`.
    pub context: Rc<dyn GlContext>,
}

/// A GL object that is deleted in its own context once dropped.
pub(crate) struct Owned<T: Copy + 'static> {
    pub name: T,
    delete: unsafe fn(&glow::Context, T),
    trash: Rc<Trash>,
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        let Self { name, delete, .. } = *self;
        // SAFETY: only the device that made `name` empties this trash, while it is current.
        self.trash.borrow_mut().push(Box::new(move |gl| unsafe { delete(gl, name) }));
    }
}

impl Device {
    pub(crate) fn new(context: Rc<dyn GlContext>, samples: u32) -> Result<Self> {
        let mut gl =
            context.functions().ok_or_else(|| Error::graphics("the OpenGL driver does not answer"))?;
        let info = GlInfo::query(&gl, samples)?;
        if cfg!(debug_assertions) && gl.supports_debug() {
            // SAFETY: current, and the callback lives as long as `gl`.
            unsafe {
                gl.enable(glow::DEBUG_OUTPUT);
                gl.debug_message_callback(log_debug_message);
            }
        }
        // SAFETY: current.
        let max_side = (unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as u32).min(Image::MAX_SIDE);
        Ok(Self { samplers: Samplers::new(&gl)?, gl, info, max_side, trash: Rc::default(), context })
    }

    /// Makes an object with one of glow's `create_` functions, to be freed with the matching `delete_`.
    pub(crate) fn create<T: Copy>(
        &self,
        create: unsafe fn(&glow::Context) -> Result<T, String>,
        delete: unsafe fn(&glow::Context, T),
    ) -> Result<Owned<T>> {
        // SAFETY: current.
        let name =
            unsafe { create(&self.gl) }.map_err(|why| Error::graphics(format!("OpenGL refused: {why}")))?;
        Ok(Owned { name, delete, trash: Rc::clone(&self.trash) })
    }

    pub(crate) fn owns<T: Copy>(&self, object: &Owned<T>) -> Result<()> {
        match Rc::ptr_eq(&self.trash, &object.trash) {
            true => Ok(()),
            false => Err(Error::misuse(
                "a texture, mesh, shader or target was used in a context that did not make it",
            )),
        }
    }

    pub(crate) fn draws_floats(&self) -> bool {
        let mut extensions = self.gl.supported_extensions().iter();
        !self.info.gles || extensions.any(|name| name.ends_with("EXT_color_buffer_float"))
    }

    pub(crate) fn check_size(&self, what: &str, width: u32, height: u32) -> Result<()> {
        if width.min(height) == 0 || width.max(height) > self.max_side {
            let wanted = format!("from 1 to {} pixels a side", self.max_side);
            return Err(Error::invalid(what, format_args!("{width}×{height}"), wanted));
        }
        Ok(())
    }

    /// Runs GL calls that take memory for `what`. GL reports a lack of it only as an error flag.
    pub(crate) fn allocate(&self, what: fmt::Arguments, calls: impl FnOnce()) -> Result<()> {
        // SAFETY: current. A lost context may give errors for ever.
        let errors =
            || (0..MOST_ERRORS).map(|_| unsafe { self.gl.get_error() }).take_while(|&e| e != glow::NO_ERROR);
        self.empty_trash();
        errors().for_each(|error| log::debug!("GL had the error {error:#x}"));
        calls();
        match errors().any(|error| error == glow::OUT_OF_MEMORY) {
            true => Err(Error::graphics(format!("the GPU has no memory left for {what}"))),
            false => Ok(()),
        }
    }

    pub(crate) fn empty_trash(&self) {
        self.trash.borrow_mut().drain(..).for_each(|delete| delete(&self.gl));
    }

    /// Clears the bound framebuffer, within the scissor, but for the stencil bits of `masks`.
    pub(super) fn clear(&self, color: Color, masks: u8) {
        let [r, g, b, a] = color.premultiplied();
        // SAFETY: current.
        unsafe {
            self.gl.clear_color(r, g, b, a);
            self.gl.stencil_mask(!u32::from(masks));
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
            self.gl.stencil_mask(!0);
        }
    }

    /// Sends the drawing on its way.
    pub(crate) fn flush(&self) {
        // SAFETY: current.
        unsafe { self.gl.flush() }
    }

    /// Waits until it is drawn.
    pub(crate) fn finish(&self) {
        // SAFETY: current.
        unsafe { self.gl.finish() }
    }

    /// Touches the next back buffer. A driver that puts off its wait for vsync waits here, before
    /// input is read, rather than in the middle of the next frame.
    pub(crate) fn claim_back_buffer(&self) {
        // SAFETY: current.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.gl.disable(glow::SCISSOR_TEST);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
            // A threaded driver only queues the clear, until a call needs an answer.
            self.gl.get_error();
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.context.make_current();
        self.empty_trash();
    }
}

fn log_debug_message(_source: u32, kind: u32, _id: u32, severity: u32, message: &str) {
    let is_advice = kind == glow::DEBUG_TYPE_PERFORMANCE || severity == glow::DEBUG_SEVERITY_NOTIFICATION;
    match kind {
        glow::DEBUG_TYPE_ERROR if crate::warn::has_logger() => log::error!("GL: {message}"),
        _ if is_advice => log::debug!("GL: {message}"),
        _ => warn!("GL: {message}"),
    }
}

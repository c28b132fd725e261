//! One GL context, and the ownership of the objects in it.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::rc::Rc;

use glow::HasContext;

use super::GlInfo;
use super::texture::Samplers;
use crate::{Error, Image, Result};

type Trash = RefCell<Vec<Box<dyn FnOnce(&glow::Context)>>>;

pub(crate) struct Device {
    pub(super) gl: glow::Context,
    pub info: GlInfo,
    pub(super) max_side: u32,
    pub(super) samplers: Samplers,
    /// Objects may be dropped while another context is current, or none, so deleting them waits.
    trash: Rc<Trash>,
}

/// A GL object that is deleted in its own context once dropped.
pub(super) struct Owned<T: Copy + 'static> {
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
    /// # Safety
    /// `load` must give the functions of a context that is current now and whenever the device is used.
    pub(crate) unsafe fn new(load: impl Fn(&CStr) -> *const c_void, samples: u32) -> Result<Self> {
        // glow panics on a context that cannot even say its version.
        // SAFETY: the caller's promise.
        let load = std::panic::AssertUnwindSafe(|| unsafe { glow::Context::from_loader_function_cstr(load) });
        let mut gl = std::panic::catch_unwind(load)
            .map_err(|_| Error::graphics("the OpenGL driver does not answer"))?;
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
        Ok(Self { samplers: Samplers::new(&gl)?, gl, info, max_side, trash: Rc::default() })
    }

    /// Makes an object with one of glow's `create_` functions, to be freed with the matching `delete_`.
    pub(super) fn create<T: Copy>(
        &self,
        create: unsafe fn(&glow::Context) -> Result<T, String>,
        delete: unsafe fn(&glow::Context, T),
    ) -> Result<Owned<T>> {
        // SAFETY: current.
        let name =
            unsafe { create(&self.gl) }.map_err(|why| Error::graphics(format!("OpenGL refused: {why}")))?;
        Ok(Owned { name, delete, trash: Rc::clone(&self.trash) })
    }

    pub(super) fn owns<T: Copy>(&self, object: &Owned<T>) -> Result<()> {
        match Rc::ptr_eq(&self.trash, &object.trash) {
            true => Ok(()),
            false => Err(Error::misuse(
                "a texture, mesh, shader or target was used in a context that did not make it",
            )),
        }
    }

    pub(super) fn check_size(&self, what: &str, width: u32, height: u32) -> Result<()> {
        if width.min(height) == 0 || width.max(height) > self.max_side {
            let wanted = format!("from 1 to {} pixels a side", self.max_side);
            return Err(Error::invalid(what, format_args!("{width}×{height}"), wanted));
        }
        Ok(())
    }

    pub(crate) fn empty_trash(&self) {
        self.trash.borrow_mut().drain(..).for_each(|delete| delete(&self.gl));
    }

    /// Sends the drawing on its way, and with `finish` waits until it is done.
    pub(crate) fn submit(&self, finish: bool) {
        // SAFETY: current.
        unsafe { if finish { self.gl.finish() } else { self.gl.flush() } }
    }

    /// Touches the window's next buffer. A driver that puts off its wait for vsync waits here, before
    /// input is read, rather than in the middle of the next frame.
    pub(crate) fn claim_back_buffer(&self) {
        // SAFETY: current.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.gl.disable(glow::SCISSOR_TEST);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.empty_trash();
    }
}

fn log_debug_message(_source: u32, kind: u32, _id: u32, severity: u32, message: &str) {
    let level = match (kind, severity) {
        (glow::DEBUG_TYPE_ERROR, _) => log::Level::Error,
        (glow::DEBUG_TYPE_PERFORMANCE, _) | (_, glow::DEBUG_SEVERITY_NOTIFICATION) => log::Level::Debug,
        _ => log::Level::Warn,
    };
    log::log!(level, "GL: {message}");
}

//! One GL context, and the ownership of the objects in it.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::rc::Rc;

use glow::HasContext;

use super::bindings::{Bindings, Names};
use super::cache::Cache;
use super::errors::GlErrors;
use super::info::GlInfo;
use super::owned::{Owned, Owner};
use super::sampler::Samplers;
use crate::assets::Image;
use crate::error::{Error, Result};
use crate::system::load_gl;

thread_local! {
    /// The address of the device whose context is known to be current. To ask the driver costs a system call.
    static CURRENT: Cell<*const Device> = const { Cell::new(std::ptr::null()) };
}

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

    /// Something to keep raw GL's bindings in. glow panics when WebGL answers that nothing is bound, so that overrides this.
    fn bindings(&self) -> Box<dyn Bindings> {
        Box::<Names>::default()
    }
}

pub(crate) struct Device {
    pub(crate) gl: glow::Context,
    pub info: GlInfo,
    pub(crate) max_side: u32,
    pub(crate) errors: GlErrors,
    pub(super) samplers: Samplers,
    pub(super) cache: Cache,
    owner: Rc<Owner>,
    /// Last: it must outlive `gl`.
    pub context: Rc<dyn GlContext>,
}

impl Device {
    pub(crate) fn new(context: Rc<dyn GlContext>, samples: u32) -> Result<Self> {
        Self::doubt_current();
        let mut gl =
            context.functions().ok_or_else(|| Error::graphics("the OpenGL driver does not answer"))?;
        let info = GlInfo::query(&gl, samples)?;
        let errors = GlErrors::new(&mut gl);
        // SAFETY: current.
        let max_side = (unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as u32).min(Image::MAX_SIDE);
        let samplers = Samplers::new(&gl)?;
        Ok(Self {
            gl,
            info,
            max_side,
            errors,
            samplers,
            cache: Cache::default(),
            owner: Rc::default(),
            context,
        })
    }

    /// The device must stay at its address from now on.
    #[inline]
    pub(crate) fn make_current(&self) {
        if !std::ptr::eq(CURRENT.replace(self), self) {
            self.context.make_current();
        }
    }

    /// Comes after code that may have made another context current.
    pub(crate) fn doubt_current() {
        CURRENT.set(std::ptr::null());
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
        Ok(self.owner.adopt(name, delete))
    }

    pub(crate) fn owns<T: Copy>(&self, object: &Owned<T>) -> Result<()> {
        match self.owner.owns(object) {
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
        self.empty_trash();
        self.errors.check(&self.gl, None);
        self.errors.take(&self.gl);
        calls();
        match self.errors.take(&self.gl).0.contains(&glow::OUT_OF_MEMORY) {
            true => Err(Error::graphics(format!("the GPU has no memory left for {what}"))),
            false => Ok(()),
        }
    }

    pub(crate) fn empty_trash(&self) {
        self.owner.empty_trash(&self.gl);
    }

    pub(crate) fn bind_window(&self) {
        self.cache.framebuffer(&self.gl, None);
        self.cache.scissor(&self.gl, None);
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
        self.bind_window();
        self.cache.color_writes(&self.gl, [true; 4]);
        // SAFETY: current.
        unsafe {
            self.gl.clear(glow::COLOR_BUFFER_BIT);
            // A threaded driver only queues the clear, until a call needs an answer.
            self.gl.get_error();
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        Self::doubt_current();
        self.context.make_current();
        self.empty_trash();
    }
}

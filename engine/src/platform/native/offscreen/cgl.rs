//! CGL itself. glutin goes through AppKit, and so waits for a main thread that no `#[test]` runs on.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use cgl::{
    CGLChoosePixelFormat, CGLContextObj, CGLCreateContext, CGLDestroyContext, CGLGetCurrentContext,
    CGLReleasePixelFormat, CGLSetCurrentContext, kCGLNoError, kCGLPFAAllowOfflineRenderers,
    kCGLPFAOpenGLProfile,
};

use crate::error::Result;
use crate::gfx::GlContext;
use crate::platform::native::gl::no_driver;

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile there is.
const CORE_PROFILE: i32 = 0x3200;

pub(crate) struct Offscreen(CGLContextObj);

impl Offscreen {
    /// macOS has no OpenGL ES.
    pub(crate) fn new(_prefer_gles: bool) -> Result<Self> {
        let attributes = [kCGLPFAOpenGLProfile, CORE_PROFILE, kCGLPFAAllowOfflineRenderers, 0];
        let (mut format, mut screens, mut context) = (null_mut(), 0, null_mut());
        // SAFETY: the list ends in 0, and the other pointers are to values of the right types.
        let mut error = unsafe { CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens) };
        if !format.is_null() {
            // SAFETY: the format was just made, and a context keeps a reference of its own.
            unsafe {
                error = CGLCreateContext(format, null_mut(), &mut context);
                CGLReleasePixelFormat(format);
            }
        }
        if context.is_null() {
            return Err(no_driver(format!("CGL made no context, with error {error}")));
        }
        let this = Self(context);
        this.make_current();
        Ok(this)
    }
}

// SAFETY: on macOS a GL function serves whichever context is current.
unsafe impl GlContext for Offscreen {
    fn make_current(&self) {
        // SAFETY: the context is alive, and only this thread has it.
        if unsafe { CGLGetCurrentContext() != self.0 && CGLSetCurrentContext(self.0) != kCGLNoError } {
            warn!("the off-screen GL context is lost");
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name ends in a nul. `cgl` links the OpenGL framework, which has these symbols.
        unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        // SAFETY: nothing else has the context, and CGL makes it not current first.
        unsafe { CGLDestroyContext(self.0) };
    }
}

//! A GL driver that draws nothing. The calls that take time, or tell it, go to the simulated hardware.

use std::ffi::{CStr, c_char, c_void};

use super::hardware::{Hardware, with};
use crate::gfx::GlContext;

pub(super) struct Driver;

/// Each entry is some GL names, their arguments, and what they do.
macro_rules! functions {
    ($asked:expr; $($($name:ident)+ ($($argument:tt: $kind:ty),*) $(-> $output:ty)? $body:block)*) => {{
        let mut found = std::ptr::null();
        $(if [$(stringify!($name)),+].contains(&$asked) {
            extern "system" fn function($($argument: $kind),*) $(-> $output)? $body
            found = function as *const c_void;
        })*
        found
    }};
}

fn put<T>(out: *mut T, value: T) {
    // SAFETY: GL's caller gives room for one value.
    unsafe { out.write(value) }
}

// SAFETY: each function has the signature of its names, and there is nothing to make current.
unsafe impl GlContext for Driver {
    fn make_current(&self) {}

    fn proc_address(&self, name: &CStr) -> *const c_void {
        type Data = *const c_void;
        functions! { name.to_str().unwrap_or_default();
            glClear(_: u32) { with(Hardware::clear) }
            glFlush() { with(Hardware::flush); }
            glFinish() { with(Hardware::finish) }
            glGetError() -> u32 { with(Hardware::wait_for_buffer); glow::NO_ERROR }
            glFenceSync(_: u32, _: u32) -> usize { with(|hardware| hardware.fence()) }
            glClientWaitSync(fence: usize, _: u32, _: u64) -> u32 {
                with(|hardware| hardware.wait_for_fence(fence));
                glow::CONDITION_SATISFIED
            }
            glGetSynciv(fence: usize, _: u32, _: i32, _: Data, status: *mut u32) {
                put(status, if with(|hardware| hardware.is_drawn(fence + 1)) { glow::SIGNALED } else { glow::UNSIGNALED })
            }
            glDeleteSync(_: usize) {}
            glGenQueries(_: i32, name: *mut u32) { put(name, with(Hardware::new_query)) }
            glQueryCounter(query: u32, _: u32) { with(|hardware| hardware.stamp(query)) }
            glGetQueryObjectuiv(query: u32, _: u32, ready: *mut u32) {
                put(ready, with(|hardware| hardware.query_result(query)).is_some().into())
            }
            glGetQueryObjectui64v(query: u32, _: u32, time: *mut i64) {
                put(time, with(|hardware| hardware.query_result(query)).unwrap_or(0))
            }
            glGetInteger64v(_: u32, time: *mut i64) { put(time, with(|hardware| hardware.gpu_clock(hardware.now))) }

            glGetString(_: u32) -> *const c_char { c"3.3 simulated".as_ptr() }
            glGetIntegerv(name: u32, value: *mut i32) { put(value, i32::from(name == glow::MAX_TEXTURE_SIZE)) }
            glGetShaderiv glGetProgramiv(_: u32, name: u32, value: *mut i32) {
                put(value, matches!(name, glow::COMPILE_STATUS | glow::LINK_STATUS).into())
            }
            glGenSamplers glGenTextures glGenBuffers glGenVertexArrays(_: i32, name: *mut u32) { put(name, 1) }
            glCreateProgram() -> u32 { 1 }
            glCreateShader(_: u32) -> u32 { 1 }
            glGetUniformLocation(_: u32, _: Data) -> i32 { -1 }
            glEnable glDisable glActiveTexture glBindVertexArray glEnableVertexAttribArray glCompileShader
            glLinkProgram glStencilMask glDeleteShader glDeleteProgram(_: u32) {}
            glBindBuffer glBindTexture glBindFramebuffer glAttachShader(_: u32, _: u32) {}
            glDeleteQueries glDeleteTextures glDeleteBuffers glDeleteVertexArrays(_: i32, _: Data) {}
            glSamplerParameteri glTexParameteri(_: u32, _: u32, _: i32) {}
            glViewport glScissor(_: i32, _: i32, _: i32, _: i32) {}
            glClearColor(_: f32, _: f32, _: f32, _: f32) {}
            glBindAttribLocation(_: u32, _: u32, _: Data) {}
            glShaderSource(_: u32, _: i32, _: Data, _: Data) {}
            glBufferData(_: u32, _: isize, _: Data, _: u32) {}
            glVertexAttribPointer(_: u32, _: i32, _: u32, _: u8, _: i32, _: Data) {}
            glTexImage2D glTexSubImage2D(_: u32, _: i32, _: i32, _: i32, _: i32, _: i32, _: u32, _: u32, _: Data) {}
        }
    }
}

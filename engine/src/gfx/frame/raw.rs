//! Lending the GL context to the game.

use std::panic::Location;

use super::Frame;
use crate::context::Context;
use crate::gfx::gl::Pass;
use crate::gfx::space::Rect;

impl Frame<'_> {
    /// Runs raw OpenGL calls, in order with the drawing around them.
    ///
    /// The closure gets this frame's framebuffer, viewport and clip, but no mask. That framebuffer is not always
    /// number 0: to come back to it, query `DRAW_FRAMEBUFFER_BINDING`. All other state is as your last closure left it,
    /// and the engine's drawing neither sees nor changes it. In a debug build, each distinct GL error is reported once.
    ///
    /// ```no_run
    /// # use engine::prelude::*;
    /// use engine::glow::{self, HasContext};
    /// # fn draw(frame: &mut Frame) {
    /// frame.gl(|gl| unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) });
    /// # }
    /// ```
    #[track_caller]
    pub fn gl<T>(&mut self, calls: impl FnOnce(&glow::Context) -> T) -> T {
        self.ctx.lend_gl(Some((&self.pass, self.view)), calls)
    }
}

impl Context {
    /// Runs raw OpenGL calls outside `render`, to make or delete objects and to set state. See [`Frame::gl`].
    #[track_caller]
    pub fn gl<T>(&self, calls: impl FnOnce(&glow::Context) -> T) -> T {
        self.lend_gl(None, calls)
    }

    #[track_caller]
    fn lend_gl<T>(&self, frame: Option<(&Pass, Rect)>, calls: impl FnOnce(&glow::Context) -> T) -> T {
        let (device, outer) = self.renderer().lend(frame, Location::caller());
        let result = calls(&device.gl);
        self.renderer().take_back(outer);
        result
    }
}

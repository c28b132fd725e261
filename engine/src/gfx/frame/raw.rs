//! Handing the GL context to the game, and taking it back.

use super::Frame;
use crate::context::Context;
use crate::gfx::gl::{reset_state, select_color_buffer};

impl Frame<'_> {
    /// Runs raw OpenGL calls, in order with the drawing around them.
    ///
    /// The closure starts from GL's default state, with this frame's framebuffer, viewport and clip set, but no mask.
    /// It may leave any state behind; none of it lasts to the next call, though its objects do. That
    /// framebuffer is not always number 0: to come back to it, query `DRAW_FRAMEBUFFER_BINDING`.
    ///
    /// ```no_run
    /// # use engine::prelude::*;
    /// use engine::glow::{self, HasContext};
    /// # fn draw(frame: &mut Frame) {
    /// frame.gl(|gl| unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) });
    /// # }
    /// ```
    pub fn gl<T>(&mut self, calls: impl FnOnce(&glow::Context) -> T) -> T {
        let device = self.ctx.renderer().device.clone();
        self.ctx.gl(|gl| {
            self.pass.bind(&device, self.view);
            let result = calls(gl);
            self.pass.bind(&device, self.view);
            select_color_buffer(
                &device,
                if self.pass.target.is_some() { glow::COLOR_ATTACHMENT0 } else { glow::BACK },
            );
            result
        })
    }
}

impl Context {
    /// Runs raw OpenGL calls outside `render`, to make or delete objects. See [`Frame::gl`].
    pub fn gl<T>(&self, calls: impl FnOnce(&glow::Context) -> T) -> T {
        self.renderer().flush();
        self.renderer().alpha_touched = true;
        let device = self.renderer().device.clone();
        reset_state(&device);
        device.context.prefer_first_vertex(false);
        let result = calls(&device.gl);
        self.renderer().flush();
        reset_state(&device);
        result
    }
}

//! Where and how a draw call draws.

use glam::{UVec2, Vec2};
use glow::{HasContext, ONE, ONE_MINUS_SRC_ALPHA, ZERO};

use super::device::Device;
use super::shader::Shader;
use super::target::RenderTarget;
use crate::gfx::color::Color;
use crate::gfx::space::Rect;

/// How drawing combines with what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, as far as alpha says.
    #[default]
    Alpha,
    /// Adds light: for glows and sparks.
    Add,
    /// Darkens and tints: for shadows.
    Multiply,
    /// Overwrites it, alpha too.
    Replace,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pass {
    /// `None` is the window.
    pub target: Option<RenderTarget>,
    pub size: UVec2,
    /// In whole pixels, from the top left.
    pub clip: Rect,
    pub blend: Blend,
    pub shader: Option<Shader>,
}

impl Pass {
    pub(crate) fn over(target: Option<RenderTarget>, size: UVec2) -> Self {
        Self { target, size, clip: Rect::at(Vec2::ZERO, size.as_vec2()), blend: Blend::Alpha, shader: None }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size.as_vec2())
    }

    /// As GL wants a rectangle: whole pixels from the bottom left.
    pub(crate) fn gl_rect(&self, rect: Rect) -> [i32; 4] {
        let rect = rect.rounded();
        [rect.x, self.size.y as f32 - rect.end().y, rect.w.max(0.0), rect.h.max(0.0)].map(|n| n as i32)
    }

    /// Points GL at `view` of the target.
    pub(crate) fn bind(&self, device: &Device, view: Rect) {
        let ([x, y, w, h], [left, bottom, width, height]) = (self.gl_rect(view), self.gl_rect(self.clip));
        if let Some(target) = &self.target {
            target.texture().storage.mipmaps_fresh.set(false);
        }
        let gl = &device.gl;
        // SAFETY: current.
        unsafe {
            gl.bind_framebuffer(
                glow::FRAMEBUFFER,
                self.target.as_ref().map(|target| target.framebuffer().name),
            );
            gl.viewport(x, y, w, h);
            gl.scissor(left, bottom, width, height);
            if self.clip == self.bounds() {
                gl.disable(glow::SCISSOR_TEST)
            } else {
                gl.enable(glow::SCISSOR_TEST)
            }
        }
    }

    pub(crate) fn apply_blend(&self, device: &Device) {
        // Added light covers nothing, so it leaves alpha alone: then it adds through a transparent target too.
        let [source, destination, source_alpha, destination_alpha] = match self.blend {
            Blend::Alpha => [ONE, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
            Blend::Add => [ONE, ONE, ZERO, ONE],
            Blend::Multiply => [glow::DST_COLOR, ONE_MINUS_SRC_ALPHA, ZERO, ONE],
            // SAFETY: current.
            Blend::Replace => return unsafe { device.gl.disable(glow::BLEND) },
        };
        // SAFETY: current.
        unsafe {
            device.gl.enable(glow::BLEND);
            device.gl.blend_func_separate(source, destination, source_alpha, destination_alpha);
        }
    }

    pub(crate) fn clear(&self, device: &Device, color: Color) {
        self.bind(device, self.bounds());
        device.clear(color);
    }

    /// Compositors show the desktop through any alpha below 1.
    pub(crate) fn make_opaque(&self, device: &Device) {
        self.bind(device, self.bounds());
        // SAFETY: current.
        unsafe {
            device.gl.color_mask(false, false, false, true);
            device.gl.clear_color(0.0, 0.0, 0.0, 1.0);
            device.gl.clear(glow::COLOR_BUFFER_BIT);
            device.gl.color_mask(true, true, true, true);
        }
    }
}

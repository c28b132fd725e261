//! Where and how a draw call draws.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use glow::{HasContext, ONE, ONE_MINUS_SRC_ALPHA, ZERO};

use super::device::Device;
use super::shader::Shader;
use super::target::RenderTarget;
use crate::gfx::color::Color;
use crate::gfx::space::Rect;

/// How drawing combines with what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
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
    /// Makes it transparent, as far as alpha says: for holes in a render target, or in a mask.
    Erase,
}

/// What drawing changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Paint {
    /// The colour, by the blend mode.
    Color,
    /// The colour, by adding all four parts: it fills what was just erased.
    Refill,
    /// This bit of the stencil buffer, and nothing else.
    Mask(Rc<u8>),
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
    pub paint: Paint,
    /// The stencil bit that a pixel must have. It is taken for as long as a pass holds it.
    pub mask: Option<Rc<u8>>,
}

impl Pass {
    pub(crate) fn over(target: Option<RenderTarget>, size: UVec2) -> Self {
        let clip = Rect::at(Vec2::ZERO, size.as_vec2());
        Self { target, size, clip, blend: Blend::Alpha, shader: None, paint: Paint::Color, mask: None }
    }

    /// Nothing that is drawn with it is seen.
    pub(crate) fn is_empty(&self) -> bool {
        self.clip.size().min_element() < 1.0
    }

    pub(crate) fn draws_mask(&self) -> bool {
        matches!(self.paint, Paint::Mask(_))
    }

    pub(crate) fn uses_stencil(&self) -> bool {
        self.mask.is_some() || self.draws_mask()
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
            _ if self.paint == Paint::Refill => [ONE; 4],
            Blend::Erase => [ZERO, ONE_MINUS_SRC_ALPHA, ZERO, ONE_MINUS_SRC_ALPHA],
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

    /// Lasts until `end_stencil`.
    pub(crate) fn begin_stencil(&self, device: &Device) {
        if !self.uses_stencil() {
            return;
        }
        let (gl, tested) = (&device.gl, self.mask.as_deref().map_or(0, |&bit| bit));
        let written = if let Paint::Mask(bit) = &self.paint { **bit } else { 0 };
        let (value, colors) =
            (if self.blend == Blend::Erase { tested } else { tested | written }, written == 0);
        // SAFETY: current.
        unsafe {
            gl.enable(glow::STENCIL_TEST);
            gl.stencil_func(glow::EQUAL, value.into(), tested.into());
            gl.stencil_op(glow::KEEP, glow::KEEP, glow::REPLACE);
            gl.stencil_mask(written.into());
            gl.color_mask(colors, colors, colors, colors);
        }
    }

    pub(crate) fn end_stencil(&self, device: &Device) {
        if self.uses_stencil() {
            // SAFETY: current.
            unsafe {
                device.gl.disable(glow::STENCIL_TEST);
                device.gl.stencil_mask(!0);
                device.gl.color_mask(true, true, true, true);
            }
        }
    }

    /// Spares the stencil bits of `masks`.
    pub(crate) fn clear(&self, device: &Device, color: Color, masks: u8) {
        if !self.is_empty() {
            self.bind(device, self.bounds());
            device.clear(color, masks);
        }
    }

    pub(crate) fn clear_mask(&self, device: &Device, bit: u8) {
        self.bind(device, self.bounds());
        // SAFETY: current.
        unsafe {
            device.gl.stencil_mask(bit.into());
            device.gl.clear(glow::STENCIL_BUFFER_BIT);
            device.gl.stencil_mask(!0);
        }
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

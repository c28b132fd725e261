//! Where and how a draw call draws.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use glow::{HasContext, ONE, ONE_MINUS_SRC_ALPHA, ZERO};

use super::cache::{Depth, StencilTest};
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
    /// Draws over it, with alpha as the opacity. This is the default.
    #[default]
    Alpha,
    /// Adds the colours. Use it for glows and sparks.
    Add,
    /// Multiplies the colours, which darkens and tints. Use it for shadows.
    Multiply,
    /// Overwrites the colour and the alpha.
    Replace,
    /// Makes it transparent, with alpha as the strength. Use it to cut holes in a render target or a mask.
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
    /// Depth, which it resets, and nothing else.
    Depth,
}

/// What a clear resets.
#[derive(Clone, Copy)]
pub(crate) enum Clear {
    /// The colour, depth and these stencil bits.
    All(Color, u8),
    Depth,
    /// These stencil bits.
    Masks(u8),
    /// Alpha, to 1. Compositors show the desktop through any less.
    Alpha,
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
    /// A stencil bit that marks each pixel as it is painted, so that none is painted twice.
    pub once: Option<Rc<u8>>,
    /// It may sample its target's texture, since it draws into the target's samples.
    pub reads_target: bool,
}

impl Pass {
    pub(crate) fn over(target: Option<RenderTarget>, size: UVec2) -> Self {
        let clip = Rect::at(Vec2::ZERO, size.as_vec2());
        Self {
            target,
            size,
            clip,
            blend: Blend::Alpha,
            shader: None,
            paint: Paint::Color,
            mask: None,
            once: None,
            reads_target: false,
        }
    }

    pub(crate) fn whole(target: &RenderTarget) -> Self {
        Self::over(Some(target.clone()), target.size())
    }

    /// Its clip is all of its target.
    pub(crate) fn is_whole(&self) -> bool {
        self.clip == self.bounds() && self.target.as_ref().is_none_or(|target| target.size() == self.size)
    }

    pub(crate) fn is_multisampled(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.kind().samples > 0)
    }

    /// Nothing that is drawn with it is seen.
    pub(crate) fn is_empty(&self) -> bool {
        !(self.clip.size().cmpge(Vec2::ONE).all() && self.clip.position().is_finite())
    }

    pub(crate) fn draws_mask(&self) -> bool {
        matches!(self.paint, Paint::Mask(_))
    }

    pub(crate) fn uses_stencil(&self) -> bool {
        self.mask.is_some() || self.once.is_some() || self.draws_mask()
    }

    /// Whether a game's own vertex shader may draw things elsewhere than they were put.
    #[inline]
    pub(crate) fn moves_corners(&self) -> bool {
        self.shader.as_ref().is_some_and(Shader::has_own_vertex)
    }

    /// The pixels where something may be put and still be seen.
    #[inline]
    pub(crate) fn visible(&self) -> Rect {
        /// A game's own vertex shader is taken to move things by at most this many pixels.
        const MAX_MOVE: f32 = 2048.0;
        if self.moves_corners() && !self.is_empty() { self.clip.inflate(MAX_MOVE) } else { self.clip }
    }

    /// Whether its 2D drawing is added by giving it an alpha of 0, and so shares draw calls with `Blend::Alpha`.
    #[inline(always)]
    pub(crate) fn adds_by_color(&self) -> bool {
        self.blend == Blend::Add && self.shader.is_none() && matches!(self.paint, Paint::Color)
    }

    /// The bits of a premultiplied colour that its 2D corners keep.
    #[inline]
    pub(crate) fn color_bits(&self) -> u32 {
        u32::from_ne_bytes([255, 255, 255, if self.adds_by_color() { 0 } else { 255 }])
    }

    /// Whether 2D drawing needs the same GL state for both, but for the clip.
    pub(crate) fn draws_2d_like(&self, other: &Self) -> bool {
        (&self.target, self.size, &self.shader, self.reads_target)
            == (&other.target, other.size, &other.shader, other.reads_target)
            && (&self.paint, &self.mask, &self.once) == (&other.paint, &other.mask, &other.once)
            && self.blend_in_2d() == other.blend_in_2d()
    }

    /// The blend mode that GL gets for its 2D drawing.
    #[inline]
    pub(crate) fn blend_in_2d(&self) -> Blend {
        if self.adds_by_color() { Blend::Alpha } else { self.blend }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size.as_vec2())
    }

    /// As GL wants a rectangle: whole pixels from the bottom left.
    pub(crate) fn gl_rect(&self, rect: Rect) -> [i32; 4] {
        let rect = rect.rounded();
        [rect.x, self.size.y as f32 - rect.end().y, rect.w.max(0.0), rect.h.max(0.0)].map(|n| n as i32)
    }

    /// Points GL at `view` of `target`, which is the pass's own or stands in for it, and sets the clip.
    pub(crate) fn bind(&self, device: &Device, target: Option<&RenderTarget>, view: Rect) {
        let (gl, cache) = (&device.gl, &device.cache);
        cache.framebuffer(gl, target.map(RenderTarget::framebuffer_to_change));
        cache.viewport(
            gl,
            if view == self.bounds() {
                [0, 0, self.size.x as i32, self.size.y as i32]
            } else {
                self.gl_rect(view)
            },
        );
        cache.scissor(gl, (self.clip != self.bounds()).then(|| self.gl_rect(self.clip)));
    }

    /// The same, and reading gives the picture so far, also where that is multisampled.
    pub(crate) fn bind_for_raw_gl(&self, device: &Device, target: Option<&RenderTarget>, view: Rect) {
        if let Some(target) = target {
            target.resolve_for_reading(device);
        }
        self.bind(device, target, view);
        if let Some(target) = target {
            target.bind_for_reading(device);
        }
    }

    /// Sets how pixels are tested and written.
    pub(crate) fn apply(&self, device: &Device, tests_depth: bool) {
        let (gl, cache) = (&device.gl, &device.cache);
        // Added light covers nothing, so it leaves alpha alone: then it adds through a transparent target too.
        let factors = match self.blend {
            _ if self.paint == Paint::Refill => Some([ONE; 4]),
            Blend::Erase => Some([ZERO, ONE_MINUS_SRC_ALPHA, ZERO, ONE_MINUS_SRC_ALPHA]),
            Blend::Alpha => Some([ONE, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA]),
            Blend::Add => Some([ONE, ONE, ZERO, ONE]),
            Blend::Multiply => Some([glow::DST_COLOR, ONE_MINUS_SRC_ALPHA, ZERO, ONE]),
            Blend::Replace => None,
        };
        let (paints, written, depth) = match &self.paint {
            Paint::Color | Paint::Refill => (true, 0, if tests_depth { Depth::Test } else { Depth::Ignore }),
            Paint::Mask(bit) => (false, **bit, Depth::Ignore),
            Paint::Depth => (false, 0, Depth::Reset),
        };
        let tested = self.mask.as_deref().map_or(0, |&bit| bit);
        let (written, test) = match self.once.as_deref() {
            Some(&bit) => (bit, StencilTest { value: tested, bits: tested | bit, action: glow::INVERT }),
            None => {
                let value = if self.blend == Blend::Erase { tested } else { tested | written };
                (
                    written,
                    StencilTest {
                        value,
                        bits: tested,
                        action: if written == 0 { glow::KEEP } else { glow::REPLACE },
                    },
                )
            }
        };
        cache.blend(gl, factors);
        cache.color_writes(gl, [paints; 4]);
        cache.depth(gl, depth);
        cache.stencil_test(gl, self.uses_stencil().then_some(test));
        if written != 0 {
            cache.stencil_writes(gl, written);
        }
    }

    /// Clears the clip of `target`, which is the pass's own or stands in for it. It heeds no mask.
    pub(crate) fn clear(&self, device: &Device, target: Option<&RenderTarget>, what: Clear) {
        let (gl, cache) = (&device.gl, &device.cache);
        let (color, channels, depth, masks) = match what {
            Clear::All(color, masks) => (Some(color), [true; 4], true, masks),
            Clear::Depth => (None, [true; 4], true, 0),
            Clear::Masks(masks) => (None, [true; 4], false, masks),
            Clear::Alpha => (Some(Color::BLACK), [false, false, false, true], false, 0),
        };
        self.bind(device, target, self.bounds());
        let mut buffers = if depth { glow::DEPTH_BUFFER_BIT } else { 0 };
        if let Some([r, g, b, a]) = color.map(Color::premultiplied) {
            cache.color_writes(gl, channels);
            // SAFETY: current.
            unsafe { gl.clear_color(r, g, b, a) };
            buffers |= glow::COLOR_BUFFER_BIT;
        }
        if masks != 0 {
            cache.stencil_writes(gl, masks);
            buffers |= glow::STENCIL_BUFFER_BIT;
        }
        // SAFETY: current.
        unsafe { gl.clear(buffers) }
    }
}

//! A copy of the last whole frame that a game drew, to show while the game itself cannot be drawn.

use glam::Vec2;
use glow::{COLOR_BUFFER_BIT, DRAW_FRAMEBUFFER, HasContext, NEAREST, READ_FRAMEBUFFER};

use super::color::Color;
use super::flat::Sprite;
use super::frame::Frame;
use super::gl::{Filter, RenderTarget, Texture};
use super::space::Rect;
use crate::assets::Image;
use crate::context::Context;
use crate::error::Result;

pub(crate) enum LastPicture {
    Drawn(RenderTarget),
    /// What the last build left, if anything.
    Inherited(Option<Texture>),
}

impl LastPicture {
    /// `frame` is the whole screen, in its own pixels.
    pub(crate) fn copy(&mut self, frame: &mut Frame) -> Result<()> {
        let size = frame.size().round();
        let target = match self {
            Self::Drawn(target) if target.texture().size() == size => target.clone(),
            _ => RenderTarget::new(frame.ctx(), size.x as u32, size.y as u32)?,
        };
        let [width, height] = size.as_ivec2().to_array();
        // SAFETY: current.
        let drawn = frame.gl(|gl| unsafe { gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) });
        // SAFETY: current, and both framebuffers are of this size.
        frame.ctx().gl(|gl| unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, drawn);
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(target.framebuffer().name));
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, COLOR_BUFFER_BIT, NEAREST);
        });
        *self = Self::Drawn(target);
        Ok(())
    }

    /// Fills `window` with it, between black bars if its shape differs.
    pub(crate) fn show(&self, window: &mut Frame) {
        window.clear(Color::BLACK);
        let texture = match self {
            Self::Drawn(target) => target.texture(),
            Self::Inherited(Some(texture)) => texture,
            Self::Inherited(None) => return,
        };
        let size: Vec2 = texture.size() * (window.size() / texture.size()).min_element();
        let (area, smooth) =
            (Rect::from_center(window.size() / 2.0, size), texture.clone().filter(Filter::Linear));
        window.sprite(Sprite::new(&smooth).size(area.size()), area.position());
    }

    /// `None` unless this build has drawn.
    pub(crate) fn read(&self, ctx: &Context) -> Option<Image> {
        if let Self::Drawn(target) = self { target.read(ctx).ok() } else { None }
    }
}

//! A copy of the last whole frame that a game drew, to show while the game itself cannot be drawn.

use glam::Vec2;

use super::color::Color;
use super::flat::Sprite;
use super::frame::Frame;
use super::gl::{Filter, RenderTarget, TargetKind, Texture};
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
    pub(crate) fn copy(&mut self, frame: &Frame) -> Result<()> {
        let size = frame.size().round();
        let target = match self {
            Self::Drawn(target) if target.texture().size() == size => target.clone(),
            _ => frame.ctx().renderer().make_target(size.as_uvec2(), TargetKind::PLAIN)?,
        };
        frame.copy_to(&target);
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

//! Things that overlap, and fade as one.

use glam::{Affine2, UVec2, Vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::gl::{Blend, Filter, Format, Pass, RenderTarget};
use crate::gfx::space::Rect;

impl Frame<'_> {
    /// `draw` paints within `pixels`. Unless it can go straight into the frame, it goes into a target first.
    pub(super) fn as_one(&self, alpha: f32, pixels: Rect, draw: &mut dyn FnMut(&Self)) {
        let area = pixels.inflate(1.0).rounded().intersection(self.pass.clip);
        if alpha >= 1.0 && self.pass.blend == Blend::Alpha {
            return draw(self);
        } else if !(alpha > 0.0 && area.size().min_element() >= 1.0) {
            return;
        }
        let Some(layer) = self.take_layer(area.size().as_uvec2()) else { return };
        let used = Rect::at(Vec2::ZERO, area.size());
        let mut inside = Self {
            transform: Affine2::from_translation(-area.position()) * self.transform,
            ..self.with_pass(Pass { clip: used, ..Pass::over(Some(layer.clone()), layer.size()) })
        };
        self.renderer.borrow_mut().flush();
        inside.pass.clear(&self.renderer.borrow().device, Color::TRANSPARENT, 0);
        draw(&inside);
        let texture = layer.texture().clone().filter(Filter::Nearest);
        inside = Self { transform: Affine2::IDENTITY, pass: self.pass.clone(), ..*self };
        inside.with_soft_edges(Color::WHITE.with_alpha(alpha), |frame, tint| {
            frame
                .with_pass(frame.pass.clone())
                .sprite(Sprite::new(&texture).source(used).tint(tint), area.position())
        });
        self.renderer.borrow_mut().layers.push(layer);
    }

    /// One of at least this size. They only grow, so that text which moves or types itself allocates nothing.
    fn take_layer(&self, size: UVec2) -> Option<RenderTarget> {
        let renderer = &mut *self.renderer.borrow_mut();
        let spare = renderer.layers.pop();
        let had = spare.as_ref().map_or(UVec2::ZERO, RenderTarget::size);
        if had.cmpge(size).all() {
            return spare;
        }
        renderer.flush();
        let size = had.max(size.map(|side| side.next_multiple_of(256).min(renderer.device.max_side)));
        let made = RenderTarget::with_format(&renderer.device, size, Format::Color, 0);
        renderer.check(made)
    }
}

//! Things that overlap, and fade as one.

use glam::{Affine2, Vec2, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::gl::{Blend, Filter, Pass};
use crate::gfx::renderer::LAYER_SIZE;
use crate::gfx::space::Rect;

impl Frame<'_> {
    /// `draw` paints within `pixels`. Unless it can go straight into the frame, it goes into a layer first.
    pub(super) fn as_one(&self, alpha: f32, pixels: Rect, draw: &mut dyn FnMut(&Self)) {
        let area = pixels.inflate(1.0).rounded().intersection(self.pass.clip);
        if alpha >= 1.0 && self.pass.blend == Blend::Alpha {
            return draw(self);
        } else if !(alpha > 0.0 && area.size().min_element() >= 1.0) {
            return;
        }
        for y in (0..area.h as u32).step_by(LAYER_SIZE.y as usize) {
            for x in (0..area.w as u32).step_by(LAYER_SIZE.x as usize) {
                let tile = Rect::at(area.position() + vec2(x as f32, y as f32), LAYER_SIZE.as_vec2());
                self.through_layer(alpha, tile.intersection(area), draw);
            }
        }
    }

    fn through_layer(&self, alpha: f32, area: Rect, draw: &mut dyn FnMut(&Self)) {
        let Some(layer) = self.renderer.borrow_mut().take_layer() else { return };
        let used = Rect::at(Vec2::ZERO, area.size());
        let inside = self.with_pass(Pass { clip: used, ..Pass::whole(&layer) });
        let mut inside = inside.transformed(Affine2::from_translation(-area.position()) * self.transform);
        inside.clear(Color::TRANSPARENT);
        draw(&inside);
        let texture = layer.texture().clone().filter(Filter::Nearest);
        self.with_soft_edges(Color::WHITE.with_alpha(alpha), |frame, tint| {
            frame
                .transformed(Affine2::IDENTITY)
                .sprite(Sprite::new(&texture).source(used).tint(tint), area.position())
        });
    }
}

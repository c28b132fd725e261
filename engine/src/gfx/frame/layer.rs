//! Things that overlap, and fade as one.

use glam::{Affine2, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::renderer::{Group, LAYER_SIZE};
use crate::gfx::space::Rect;

impl Frame<'_> {
    /// Draws `group` as one picture, with this `alpha`.
    pub(super) fn as_one(&self, group: &Group, alpha: f32) {
        let Some(bounds) = group.bounds().filter(|bounds| bounds.overlaps(self.pass.clip)) else { return };
        // A group that fits is not cut to the clip, since a cut takes a draw call of its own.
        let fits = bounds.size().cmple(LAYER_SIZE.as_vec2()).all();
        let area = if fits { bounds } else { bounds.intersection(self.pass.clip) };
        for y in (0..area.h as u32).step_by(LAYER_SIZE.y as usize) {
            for x in (0..area.w as u32).step_by(LAYER_SIZE.x as usize) {
                let tile = Rect::at(area.position() + vec2(x as f32, y as f32), LAYER_SIZE.as_vec2());
                self.through_layer(group, alpha, tile.intersection(area));
            }
        }
    }

    fn through_layer(&self, group: &Group, alpha: f32, area: Rect) {
        let Some((layer, region)) = self.renderer.borrow_mut().batch().compose(group, area) else { return };
        self.with_soft_edges(Color::WHITE.with_alpha(alpha), |frame, tint| {
            frame
                .transformed(Affine2::IDENTITY)
                .sprite(Sprite::new(&layer).source(region).tint(tint), area.position())
        });
    }
}

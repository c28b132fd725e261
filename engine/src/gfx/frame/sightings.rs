//! Notes what a game draws and where, so that a playtest can click on it and tell one situation from another.

use std::hash::{BuildHasher, Hash};

use glam::{Affine2, Vec2, vec2};
use rustc_hash::FxBuildHasher;

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::space::Rect;
use crate::gfx::text::TextStyle;

/// One drawing call.
pub(crate) struct Sighting {
    /// A hash that is the same for things that look alike.
    pub look: u32,
    /// Its centre, in the coordinates that it was drawn in.
    pub place: Vec2,
    /// In the window's pixels.
    pub area: Rect,
    pub text: Option<String>,
}

impl Frame<'_> {
    /// Shapes look alike if they have about the same colour and size.
    #[cold]
    pub(super) fn sight_shape(&self, area: Rect, Color { r, g, b, .. }: Color) {
        let size = area.size().abs().to_array().map(|side| side.log2().round() as i32);
        self.sight(area, (size, [r, g, b].map(|channel| (channel * 4.0) as u8)), None);
    }

    /// Sprites look alike if they show the same part of textures of one size.
    #[cold]
    pub(super) fn sight_sprite(&self, sprite: Sprite, position: Vec2) {
        let (area, source) =
            (sprite.quad(position, &Affine2::IDENTITY, false).places, sprite.settings_at(position)[1]);
        self.sight(
            Rect::around(area.into_iter()),
            [source, sprite.texture.size()].map(|it| it.as_ivec2()),
            None,
        );
    }

    #[cold]
    pub(super) fn sight_text(&self, text: &str, position: Vec2, style: &TextStyle) {
        let size = self.ctx.measure_text(text, *style);
        self.sight(Rect::at(position - vec2(style.align.share() * size.x, 0.0), size), (), Some(text.into()));
    }

    fn sight(&self, drawn: Rect, look: impl Hash, text: Option<String>) {
        let (layout, mut area) = (self.ctx.layout(), drawn.upright().transformed(self.transform));
        // This takes a canvas to where it is shown. It assumes the same of a game's own target.
        if self.pass.size != layout.whole {
            let scale = layout.area.size() / self.pass.size.as_vec2();
            area =
                area.transformed(Affine2::from_scale_angle_translation(scale, 0.0, layout.area.position()));
        }
        let sighting =
            Sighting { look: FxBuildHasher.hash_one(look) as u32, place: drawn.center(), area, text };
        self.ctx.tally.add_sighting(sighting);
    }
}

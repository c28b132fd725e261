use glam::{Affine2, Vec2, vec2};

use super::Frame;
use crate::context::Context;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::text::{Atlas, TextStyle};

/// Larger text is rasterised at this many pixels and enlarged, so that one glyph cannot fill the atlas.
const LARGEST: f32 = 256.0;

impl Context {
    /// The width and height that [`Frame::text`] would cover.
    pub fn measure_text<'f>(&self, text: &str, style: impl Into<TextStyle<'f>>) -> Vec2 {
        let style = style.into();
        self.renderer.borrow_mut().shaper.lay_out(text, &style).size * style.size
    }
}

impl Frame<'_> {
    /// Draws `text` with the top of its first line at `position`. A character that the font lacks is a box.
    ///
    /// # Performance
    /// Layouts and glyphs are cached. Text whose size changes every frame is rasterised every frame.
    pub fn text<'f>(&mut self, text: &str, position: Vec2, style: impl Into<TextStyle<'f>>, color: Color) {
        self.styled_text(text, position, &style.into(), color);
    }

    fn styled_text(&mut self, text: &str, position: Vec2, style: &TextStyle, color: Color) {
        let pixels = style.size * self.zoom();
        if !(0.5..1e6).contains(&pixels) {
            return;
        }
        let raster_size =
            if pixels < 32.0 { (pixels * 4.0).round() / 4.0 } else { pixels.round().min(LARGEST) };
        // Upright text lands on whole pixels, texel for pixel, which keeps it crisp.
        let axes = self.transform.matrix2;
        let upright =
            axes.abs_diff_eq(glam::Mat2::from_diagonal(Vec2::splat(self.zoom())), self.zoom() / 200.0);
        let crisp = upright && pixels <= LARGEST;
        let origin = self.transform.transform_point2(position);
        let transform = match crisp {
            true => Affine2::from_translation(origin.round()),
            false => Affine2::from_mat2_translation(axes * (style.size / raster_size), origin),
        };

        let renderer = &mut *self.renderer.borrow_mut();
        let atlas = renderer.atlas.take().map_or_else(|| Atlas::new(&renderer.device), Ok);
        let Some(mut atlas) = renderer.check(atlas) else { return };
        let font = style.font.cloned().unwrap_or_else(|| renderer.shaper.built_in.clone());
        let (mut texture, tint) = (atlas.texture.clone(), color.premultiplied_bytes());
        for index in renderer.shaper.lay_out(text, style).glyphs {
            let (id, ems) = renderer.shaper.glyph(index);
            let glyph = atlas.glyph(&renderer.device, &font, id, raster_size);
            let Some(glyph) = renderer.check(glyph).flatten() else { continue };
            if texture != atlas.texture {
                texture = atlas.texture.clone();
            }
            let pen = if crisp { (ems * pixels + vec2(0.5, 0.5)).floor() } else { ems * raster_size };
            let mut quad = Sprite::new(&texture).source(glyph.texels).corners(pen + glyph.offset, &transform);
            quad.iter_mut().for_each(|corner| corner.color = tint);
            renderer.batch_for(self.id, &self.pass, Some(&texture)).push(quad);
        }
        renderer.atlas = Some(atlas);
    }
}

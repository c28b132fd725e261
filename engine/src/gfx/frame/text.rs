use glam::{Affine2, Mat2, Vec2};

use super::Frame;
use crate::context::Context;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::space::{Rect, is_upright, to_pixel};
use crate::gfx::text::{Raster, TextStyle};

impl Context {
    /// The width and height that [`Frame::text`] would cover.
    pub fn measure_text<'f>(&self, text: &str, style: impl Into<TextStyle<'f>>) -> Vec2 {
        let style = style.into();
        self.renderer.borrow_mut().shaper.get_or_insert_default().lay_out(text, &style).size * style.size
    }
}

impl Frame<'_> {
    /// Draws `text` with the top of its first line at `position`. A character that the font lacks is a box.
    ///
    /// # Performance
    /// Layouts and glyphs are cached, and glyphs out of sight cost almost nothing. Text whose size changes
    /// every frame is rasterised every frame.
    pub fn text<'f>(&mut self, text: &str, position: Vec2, style: impl Into<TextStyle<'f>>, color: Color) {
        self.styled_text(text, position, &style.into(), color);
    }

    fn styled_text(&self, text: &str, position: Vec2, style: &TextStyle, color: Color) {
        let (pixels, origin) = (style.size * self.zoom(), self.transform.transform_point2(position));
        if origin.is_finite() && pixels.to_array().iter().all(|pixels| (0.5..1e6).contains(pixels)) {
            self.with_soft_edges(color, |frame, color| frame.glyphs(text, style, origin, pixels, color));
        }
    }

    /// An em is `pixels` along each of the text's own axes.
    fn glyphs(&self, text: &str, style: &TextStyle, origin: Vec2, pixels: Vec2, color: Color) {
        let (x_axis, y_axis) = (self.transform.matrix2.x_axis, self.transform.matrix2.y_axis);
        let turn = Mat2::from_cols(x_axis.normalize(), y_axis.normalize());
        // Upright text lands on whole pixels, texel for pixel, which keeps it crisp.
        let crisp = is_upright(x_axis, y_axis);
        let to_pixels = Affine2::from_mat2_translation(turn, if crisp { to_pixel(origin) } else { origin });
        let (raster, tint) = (Raster::new(pixels, self.hard_edges), color.premultiplied_bytes());
        let visible = self.visible().transformed(to_pixels.inverse());

        let renderer = &mut *self.renderer.borrow_mut();
        let (mut shaper, mut atlas) =
            (renderer.shaper.take().unwrap_or_default(), renderer.atlas.take().unwrap_or_default());
        let laid = shaper.lay_out(text, style);
        let near = Rect::at(visible.position() / pixels, visible.size() / pixels).inflate(laid.reach);
        for index in laid.glyphs {
            let placed = shaper.glyph(index);
            if !near.contains(placed.at) && !near.contains(placed.at + Vec2::X * placed.advance) {
                continue;
            }
            let font = style.font.unwrap_or(&shaper.built_in);
            let glyph = atlas.glyph(&renderer.device, font, placed, raster);
            let Some(glyph) = renderer.check(glyph).flatten() else { continue };
            let as_drawn = crisp && glyph.picture.em == raster.em() && Raster::is_exact_for(pixels);
            let scale = if as_drawn { Vec2::ONE } else { pixels / glyph.picture.em };
            // A bitmap font that is enlarged by a whole number keeps its square pixels.
            let sharp = self.hard_edges
                || (crisp
                    && !as_drawn
                    && scale.abs_diff_eq(to_pixel(scale), 0.01)
                    && Raster::is_exact_for(pixels));
            let (pen, texture) = (placed.at * pixels, atlas.texture(&glyph, sharp));
            let corner = if crisp { to_pixel(pen) } else { pen } + glyph.picture.offset * scale;
            let color = if glyph.picture.is_colored { [tint[3]; 4] } else { tint };
            let (batch, slot) = renderer.batch_for(self.id, &self.pass, Some(texture), 4);
            let mut quad =
                Sprite::new(texture).source(glyph.texels).scale(scale).corners(corner, &to_pixels, slot);
            quad.iter_mut().for_each(|corner| corner.color = color);
            batch.push(quad);
        }
        (renderer.shaper, renderer.atlas) = (Some(shaper), Some(atlas));
    }
}

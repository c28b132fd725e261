use glam::{Affine2, Mat2, Vec2, vec2};

use super::Frame;
use crate::context::Context;
use crate::gfx::color::Color;
use crate::gfx::flat::Sprite;
use crate::gfx::space::{Rect, is_upright, to_pixel};
use crate::gfx::text::{Laid, Raster, Shaper, TextStyle, character_cells};

/// A bitmap font that is enlarged this many times looks better with uneven pixels than with blurred ones.
const ALWAYS_SHARP: f32 = 4.0;

impl Context {
    /// The width and height that [`Frame::text`] would cover, less any outline and shadow.
    pub fn measure_text<'f>(&self, text: &str, style: impl Into<TextStyle<'f>>) -> Vec2 {
        let style = style.into();
        self.lay_out(text, &style, |_, laid| laid.size * style.size)
    }

    /// Where [`Frame::text`] puts each of the text's `chars`, measured from its position: for a caret, a click or a
    /// wobble. Each is as high as a line. One more, of no width, follows the last.
    pub fn character_rects<'f>(&self, text: &str, style: impl Into<TextStyle<'f>>) -> Vec<Rect> {
        let style = style.into();
        let rect = |(corner, width): (Vec2, f32), height| {
            Rect::at(corner * style.size, vec2(width, height) * style.size)
        };
        self.lay_out(text, &style, |shaper, laid| {
            character_cells(text, shaper.glyphs(laid)).map(|cell| rect(cell, laid.line_height)).collect()
        })
    }

    fn lay_out<T>(&self, text: &str, style: &TextStyle, read: impl FnOnce(&Shaper, &Laid) -> T) -> T {
        let (font, mut renderer) =
            (style.font.map(|font| font.current(&self.followers)), self.renderer.borrow_mut());
        let shaper = renderer.shaper.get_or_insert_default();
        let laid = shaper.lay_out(text, &TextStyle { font: font.as_deref(), ..*style });
        read(shaper, &laid)
    }
}

/// One of the pictures that make up a text.
#[derive(Clone, Copy)]
struct Coat {
    color: Color,
    /// For an outline or a shadow: the glyphs' bare shapes, wider by so many ems.
    spread: Option<f32>,
}

impl Frame<'_> {
    /// Draws `text` with the top of its first line at `position`. A character that the font lacks is a box.
    ///
    /// # Performance
    /// Layouts and glyphs are cached, and glyphs out of sight cost almost nothing. Text whose size changes
    /// every frame is rasterised every frame. Translucent text with an outline or a shadow goes by way of a target,
    /// which a game's shader sees as one sprite.
    pub fn text<'f>(&mut self, text: &str, position: Vec2, style: impl Into<TextStyle<'f>>, color: Color) {
        let _tally = self.untallied();
        self.styled_text(text, position, &style.into(), color);
    }

    fn styled_text(&self, text: &str, position: Vec2, style: &TextStyle, color: Color) {
        let is_drawable =
            (style.size * self.zoom()).to_array().iter().all(|pixels| (0.5..1e6).contains(pixels));
        if self.pass.is_empty() || !is_drawable {
            return;
        }
        let font = style.font.map(|font| font.current(&self.ctx.followers));
        let style = &TextStyle { font: font.as_deref(), ..*style };
        if style.outline.is_none() && style.shadow.is_none() {
            let fill = |color| Coat { color, spread: None };
            return self
                .with_soft_edges(color, |frame, color| frame.glyphs(text, position, style, fill(color)));
        }
        let spread = style
            .outline
            .filter(|&(width, _)| width > 0.0)
            .map_or(0.0, |(width, _)| (width / style.size).min(0.5));
        let (offset, _) = style.shadow.unwrap_or((Vec2::ZERO, color));
        let (size, reach) = self.ctx.lay_out(text, style, |_, laid| (laid.size, laid.reach + spread));
        let around = Rect::at(position - vec2(size.x, 0.0) * style.size, size * vec2(2.0, 1.0) * style.size);
        let pixels =
            around.inflate(reach * style.size + offset.abs().max_element()).transformed(self.transform);
        self.as_one(color.a, pixels, &mut |frame| {
            let pixels = Rect::at(
                pixels.position() + frame.transform.translation - self.transform.translation,
                pixels.size(),
            );
            let outline = style.outline.filter(|_| spread > 0.0).map(|(_, color)| (Vec2::ZERO, color));
            for (offset, color) in style.shadow.into_iter().chain(outline) {
                let coat = Coat { color: color.with_alpha(1.0), spread: Some(spread) };
                frame
                    .as_one(color.a, pixels, &mut |frame| frame.glyphs(text, position + offset, style, coat));
            }
            frame.glyphs(text, position, style, Coat { color: color.with_alpha(1.0), spread: None });
        });
    }

    fn glyphs(&self, text: &str, position: Vec2, style: &TextStyle, coat: Coat) {
        // An em is `pixels` along each of the text's own axes.
        let (pixels, origin) = (style.size * self.zoom(), self.transform.transform_point2(position));
        if !origin.is_finite() {
            return;
        }
        let (x_axis, y_axis) = (self.transform.matrix2.x_axis, self.transform.matrix2.y_axis);
        let turn = Mat2::from_cols(x_axis.normalize(), y_axis.normalize());
        // Upright text lands on whole pixels, texel for pixel, which keeps it crisp.
        let crisp = is_upright(x_axis, y_axis);
        let to_pixels = Affine2::from_mat2_translation(turn, if crisp { to_pixel(origin) } else { origin });
        let (raster, tint) =
            (Raster::new(pixels, self.hard_edges, coat.spread), coat.color.premultiplied_bytes());
        let visible = self.visible().transformed(to_pixels.inverse());
        let end =
            style.revealed.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(at, _)| at);

        let renderer = &mut *self.renderer.borrow_mut();
        let (mut shaper, mut atlas) =
            (renderer.shaper.take().unwrap_or_default(), renderer.atlas.take().unwrap_or_default());
        let mut spans = std::mem::take(&mut shaper.span_colors);
        let (laid, font) = (shaper.lay_out(text, style), style.font.unwrap_or(&shaper.built_in));
        let near = Rect::at(visible.position() / pixels, visible.size() / pixels);
        let near = near.inflate(laid.reach + coat.spread.unwrap_or(0.0));
        let seen =
            shaper.glyphs(&laid).iter().take_while(|placed| (placed.byte as usize) < end).filter(|placed| {
                let at = placed.corner + placed.offset;
                !placed.is_blank && (near.contains(at) || near.contains(at + Vec2::X * placed.advance))
            });
        spans.paint(style.spans, seen.clone().map(|placed| placed.byte as usize));
        for placed in seen {
            let at = placed.corner + placed.offset;
            let glyph = atlas.glyph(&renderer.device, font, placed, raster);
            let Some(glyph) = renderer.check(glyph).flatten() else { continue };
            let as_drawn = crisp && glyph.picture.em == raster.em() && Raster::is_exact_for(pixels);
            let scale = if as_drawn { Vec2::ONE } else { pixels / glyph.picture.em };
            // A bitmap font that is enlarged by a whole number keeps its square pixels.
            let is_blocky =
                || crisp && scale.abs_diff_eq(to_pixel(scale), 0.01) || scale.min_element() >= ALWAYS_SHARP;
            let sharp = self.hard_edges || (!as_drawn && font.is_bitmap(placed.face) && is_blocky());
            let (pen, texture) = (at * pixels, atlas.texture(&glyph, sharp));
            let corner = if crisp { to_pixel(pen) } else { pen } + glyph.picture.offset * scale;
            let tint = spans.at(placed.byte as usize).map_or(tint, |span| {
                // An outline keeps its colour, and fades with its letter.
                let color = if coat.spread.is_some() { coat.color } else { span };
                color.with_alpha(span.a * coat.color.a).premultiplied_bytes()
            });
            let color = if glyph.picture.is_colored { [tint[3]; 4] } else { tint };
            let (batch, slot) = renderer.batch_for(self.id, &self.pass, Some(texture), 4);
            let mut quad =
                Sprite::new(texture).source(glyph.texels).scale(scale).corners(corner, &to_pixels, slot);
            quad.iter_mut().for_each(|corner| corner.color = color);
            batch.push(quad);
        }
        shaper.span_colors = spans;
        (renderer.shaper, renderer.atlas) = (Some(shaper), Some(atlas));
    }
}

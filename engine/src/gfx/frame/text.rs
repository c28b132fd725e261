use glam::{Affine2, Mat2, Vec2, Vec4, vec2};

use super::Frame;
use crate::context::Context;
use crate::gfx::color::Color;
use crate::gfx::flat::Quad;
use crate::gfx::renderer::Batch;
use crate::gfx::space::{Rect, is_upright, to_pixel};
use crate::gfx::text::{Atlas, Font, Laid, Placed, Raster, Shaper, SpanColors, TextStyle, character_cells};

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
        let shaper = renderer.shaper();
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
            (style.size * self.zoom).to_array().iter().all(|pixels| (0.5..1e6).contains(pixels));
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
        let around =
            Rect::at(position - vec2(style.align.share() * size.x, 0.0) * style.size, size * style.size);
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
        let (pixels, origin) = (style.size * self.zoom, self.transform.transform_point2(position));
        if !origin.is_finite() {
            return;
        }
        let axes = self.transform.matrix2;
        let is_unturned =
            axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0 && axes.x_axis.x > 0.0 && axes.y_axis.y > 0.0;
        let turn = (!is_unturned).then(|| Mat2::from_cols(axes.x_axis.normalize(), axes.y_axis.normalize()));
        // Upright text lands on whole pixels, texel for pixel, which keeps it crisp.
        let is_crisp = is_unturned || is_upright(axes.x_axis, axes.y_axis);
        let origin = if is_crisp { to_pixel(origin) } else { origin };
        let visible = self.pass.visible();
        let visible = Rect::at(visible.position() - origin, visible.size());
        let visible = turn.map_or(visible, |turn| visible.transformed(Affine2::from_mat2(turn.inverse())));

        let mut renderer = self.renderer.borrow_mut();
        let (shaper, atlas, batch) = renderer.text();
        let mut spans = std::mem::take(&mut shaper.span_colors);
        let (laid, font) = (shaper.lay_out(text, style), style.font.unwrap_or(&shaper.built_in));
        let near = Rect::at(visible.position() / pixels, visible.size() / pixels);
        let near = near.inflate(laid.reach + coat.spread.unwrap_or(0.0));
        let is_seen = |placed: &Placed| {
            let at = placed.corner + placed.offset;
            at.cmplt(near.end()).all() && (at + Vec2::X * placed.advance).cmpge(near.position()).all()
        };
        let glyphs = shaper.glyphs(&laid);
        let shown = style.revealed.and_then(|count| {
            let (end, _) = text.char_indices().nth(count)?;
            glyphs.iter().position(|placed| placed.byte as usize >= end)
        });
        let glyphs = &glyphs[..shown.unwrap_or(glyphs.len())];
        spans.paint(
            style.spans,
            glyphs.iter().filter(|placed| is_seen(placed)).map(|placed| placed.byte as usize),
        );
        let raster = Raster::new(pixels, self.hard_edges, coat.spread);
        let typesetter =
            Typesetter { frame: self, font, raster, pixels, origin, turn, is_crisp, coat, spans: &spans };
        let is_all_near = near.encloses(Rect::at(vec2(-style.align.share() * laid.size.x, 0.0), laid.size));
        for run in glyphs.split(|placed| !is_all_near && !is_seen(placed)) {
            run.chunk_by(|a, b| a.face == b.face).for_each(|run| typesetter.set(run, atlas, batch));
        }
        shaper.span_colors = spans;
    }
}

/// Turns one coat of one text into quads.
struct Typesetter<'a> {
    frame: &'a Frame<'a>,
    font: &'a Font,
    raster: Raster,
    /// To an em, along each of the text's own axes.
    pixels: Vec2,
    /// Where the text begins, and its axes unless they are the screen's.
    origin: Vec2,
    turn: Option<Mat2>,
    is_crisp: bool,
    coat: Coat,
    spans: &'a SpanColors,
}

impl Typesetter<'_> {
    /// The `glyphs` are of one face.
    #[inline(never)]
    fn set(&self, glyphs: &[Placed], atlas: &mut Atlas, batch: &mut Batch) {
        let (face, tint) = (glyphs[0].face, self.coat.color.premultiplied_bytes());
        let mut strike = atlas.strike(self.font, face, self.raster);
        let (mut em, mut scale, mut is_sharp) = (Vec2::ZERO, Vec4::ONE, false);
        for placed in glyphs.iter().filter(|placed| !placed.is_blank) {
            let place = atlas.find(strike, placed.id).unwrap_or_else(|| {
                let added = atlas.add(&batch.device_for_glyphs(), self.font, placed, self.raster);
                strike = atlas.strike(self.font, face, self.raster);
                batch.check(added).flatten()
            });
            let Some(glyph) = place.map(|place| atlas.glyph(place)) else { continue };
            if glyph.picture.em != em {
                em = glyph.picture.em;
                (scale, is_sharp) = self.scale_for(em, face);
            }
            let pen = (placed.corner + placed.offset) * self.pixels;
            let pen = if self.is_crisp { to_pixel(pen) } else { pen };
            let [left, top, right, bottom] = (Vec4::from((pen, pen)) + glyph.edges * scale).to_array();
            let mut places = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
            if self.turn.is_some() || is_sharp {
                places = self.turned(places, is_sharp);
            } else {
                places.iter_mut().for_each(|place| *place += self.origin);
            }
            let tint = self.spans.at(placed.byte as usize).map_or(tint, |span| self.tint_of(span));
            let color = if glyph.picture.is_colored { [tint[3]; 4] } else { tint };
            let quad = Quad { places, patch: glyph.patch, color };
            batch.quad(self.frame.id, &self.frame.pass, atlas.texture(glyph.page, is_sharp), quad);
        }
    }

    /// For the edges of pictures with so many pixels to an `em`: their scale, and whether they are drawn unfiltered.
    #[inline(never)]
    fn scale_for(&self, em: Vec2, face: u16) -> (Vec4, bool) {
        let is_as_drawn = self.is_crisp && em == self.raster.em() && self.raster.is_exact_for(self.pixels);
        let scale = if is_as_drawn { Vec2::ONE } else { self.pixels / em };
        // A bitmap font that is enlarged by a whole number keeps its square pixels.
        let is_blocky = || {
            self.is_crisp && scale.abs_diff_eq(to_pixel(scale), 0.01) || scale.min_element() >= ALWAYS_SHARP
        };
        (
            (scale, scale).into(),
            self.frame.hard_edges || (!is_as_drawn && self.font.is_bitmap(face) && is_blocky()),
        )
    }

    #[inline(never)]
    fn turned(&self, places: [Vec2; 4], is_sharp: bool) -> [Vec2; 4] {
        let places = places.map(|place| self.origin + self.turn.map_or(place, |turn| turn * place));
        if is_sharp && self.is_crisp { places.map(to_pixel) } else { places }
    }

    /// An outline keeps its colour, and fades with its letter.
    #[inline(never)]
    fn tint_of(&self, span: Color) -> [u8; 4] {
        let color = if self.coat.spread.is_some() { self.coat.color } else { span };
        color.with_alpha(span.a * self.coat.color.a).premultiplied_bytes()
    }
}

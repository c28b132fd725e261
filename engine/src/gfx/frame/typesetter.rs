//! Turns a text that is laid out into quads.

use glam::{Affine2, Mat2, Vec2, Vec4, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::Quad;
use crate::gfx::gl::Texture;
use crate::gfx::renderer::Batch;
use crate::gfx::space::{Rect, is_upright, to_pixel};
use crate::gfx::text::{Atlas, Font, Placed, Raster, Shaper, SpanColors, TextStyle, alpha_level};

/// A bitmap font that is enlarged this many times looks better with uneven pixels than with blurred ones.
const ALWAYS_SHARP: f32 = 4.0;

/// One of the pictures that make up a text: its shadow, its outline, or the letters themselves.
#[derive(Clone, Copy)]
pub(super) struct Coat {
    pub color: Color,
    /// From the text's position, in pixels.
    pub offset: Vec2,
    /// `Some` for an outline or a shadow. The coat then has only the glyphs' shapes, widened by this many ems.
    pub spread: Option<f32>,
    /// It has only the letters whose span has this [`alpha_level`], and `color` includes that alpha already. With
    /// `None` it has every letter, and each span's alpha multiplies `color`'s.
    pub level: Option<u8>,
}

impl Coat {
    /// The premultiplied colour of a letter in `span`, or `None` if the letter is not in this coat.
    #[inline(never)]
    fn tint_in(&self, span: Color) -> Option<[u8; 4]> {
        let color = if self.spread.is_some() { self.color } else { span };
        let alpha = match self.level {
            None => self.color.a * span.a,
            Some(level) if level == alpha_level(span.a) => self.color.a,
            Some(_) => return None,
        };
        Some(color.with_alpha(alpha).premultiplied_bytes())
    }
}

/// One text, placed in one frame.
pub(super) struct Typesetter<'a> {
    font: &'a Font,
    /// The glyphs that are revealed so far.
    glyphs: &'a [Placed],
    pub spans: &'a SpanColors,
    /// In ems: a glyph whose pen is outside it is out of sight. `None` if every glyph is inside.
    near: Option<Rect>,
    /// The pixels in an em, along each of the text's own axes.
    pixels: Vec2,
    /// Where the text begins, in pixels.
    origin: Vec2,
    /// The text's axes, unless they are the screen's.
    turn: Option<Mat2>,
    /// The text is upright, so it lands on whole pixels, texel for pixel.
    is_crisp: bool,
    hard_edges: bool,
}

impl<'a> Typesetter<'a> {
    /// `origin` is in pixels. The text's outline and shadow reach `margin` ems beyond its glyphs.
    #[inline]
    pub(super) fn new(
        frame: &Frame,
        shaper: &'a mut Shaper,
        text: &str,
        style: &TextStyle<'a>,
        origin: Vec2,
        margin: f32,
    ) -> Self {
        let (pixels, axes) = (style.size * frame.zoom, frame.transform.matrix2);
        let is_unturned =
            axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0 && axes.x_axis.x > 0.0 && axes.y_axis.y > 0.0;
        let turn = (!is_unturned).then(|| Mat2::from_cols(axes.x_axis.normalize(), axes.y_axis.normalize()));
        let is_crisp = is_unturned || is_upright(axes.x_axis, axes.y_axis);
        let visible = frame.pass.visible();
        let visible = Rect::at(visible.position() - origin, visible.size());
        let visible = turn.map_or(visible, |turn| visible.transformed(Affine2::from_mat2(turn.inverse())));

        let laid = shaper.lay_out(text, style);
        let near =
            Rect::at(visible.position() / pixels, visible.size() / pixels).inflate(laid.reach + margin);
        let whole = Rect::at(vec2(-style.align.share() * laid.size.x, 0.0), laid.size);
        let (glyphs, built_in, spans) = shaper.for_drawing(&laid);
        let revealed = |count| glyphs.partition_point(|placed| (placed.character as usize) < count);
        let glyphs = &glyphs[..style.revealed.map_or(glyphs.len(), revealed)];
        let seen = glyphs.iter().filter(|placed| is_near(placed, near));
        spans.paint(style.spans, seen.map(|placed| placed.character as usize));
        Self {
            font: style.font.unwrap_or(built_in),
            glyphs,
            spans,
            near: (!near.encloses(whole)).then_some(near),
            pixels,
            origin,
            turn,
            is_crisp,
            hard_edges: frame.hard_edges,
        }
    }

    /// Gives `emit` a quad for each glyph of `coat` that may be in sight.
    #[inline]
    pub(super) fn set(
        &self,
        coat: &Coat,
        atlas: &mut Atlas,
        batch: &mut Batch,
        mut emit: impl FnMut(&mut Batch, &Texture, Quad),
    ) {
        let raster = Raster::new(self.pixels, self.hard_edges, coat.spread);
        let mut set_seen = |seen: &[Placed]| {
            for run in seen.chunk_by(|a, b| a.face == b.face) {
                self.set_run(run, coat, raster, atlas, batch, &mut emit);
            }
        };
        match self.near {
            Some(near) => self.glyphs.split(|placed| !is_near(placed, near)).for_each(set_seen),
            None => set_seen(self.glyphs),
        }
    }

    /// The `glyphs` are of one face.
    #[inline(never)]
    fn set_run(
        &self,
        glyphs: &[Placed],
        coat: &Coat,
        raster: Raster,
        atlas: &mut Atlas,
        batch: &mut Batch,
        emit: &mut impl FnMut(&mut Batch, &Texture, Quad),
    ) {
        let (face, origin) = (glyphs[0].face, self.snapped(self.origin + coat.offset));
        let own_tint = coat.color.premultiplied_bytes();
        let has_plain_letters = coat.level.is_none_or(|level| level == u8::MAX);
        let mut strike = atlas.strike(self.font, face, raster);
        let (mut em, mut scale, mut is_sharp) = (Vec2::ZERO, Vec4::ONE, false);
        for placed in glyphs.iter().filter(|placed| !placed.is_blank) {
            let tint = match self.spans.at(placed.character as usize) {
                None if has_plain_letters => own_tint,
                None => continue,
                Some(span) => match coat.tint_in(span) {
                    Some(tint) => tint,
                    None => continue,
                },
            };
            let place = atlas.find(strike, placed.id).unwrap_or_else(|| {
                let added = atlas.add(&batch.device_for_glyphs(), self.font, placed, raster);
                strike = atlas.strike(self.font, face, raster);
                batch.check(added).flatten()
            });
            let Some(glyph) = place.map(|place| atlas.glyph(place)) else { continue };
            if glyph.picture.em != em {
                em = glyph.picture.em;
                (scale, is_sharp) = self.scale_for(em, face, raster);
            }
            let pen = self.snapped((placed.corner + placed.offset) * self.pixels);
            let [left, top, right, bottom] = (Vec4::from((pen, pen)) + glyph.edges * scale).to_array();
            let [a, b, c, d] = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
            let color = if glyph.picture.is_colored { [tint[3]; 4] } else { tint };
            let texture = atlas.texture(glyph.page, is_sharp);
            if self.turn.is_none() && !is_sharp && placed.cuts == [false; 2] {
                emit(
                    batch,
                    texture,
                    Quad {
                        places: [a + origin, b + origin, c + origin, d + origin],
                        patch: glyph.patch,
                        color,
                    },
                );
            } else {
                let quad = Quad { places: [a, b, c, d], patch: glyph.patch, color };
                self.set_unusual(quad, placed, origin, is_sharp, |quad| emit(batch, texture, quad));
            }
        }
    }

    /// Places a glyph that is a slice of a ligature, turned or unfiltered. `quad` is measured from `origin`.
    #[inline(never)]
    fn set_unusual(
        &self,
        quad: Quad,
        placed: &Placed,
        origin: Vec2,
        is_sharp: bool,
        emit: impl FnOnce(Quad),
    ) {
        let [start, _, end, _] = quad.places;
        let edges = self.snapped(vec2(placed.corner.x, placed.corner.x + placed.advance) * self.pixels.x);
        let left = if placed.cuts[0] { edges.x.max(start.x) } else { start.x };
        let right = if placed.cuts[1] { edges.y.min(end.x) } else { end.x };
        let quad = match placed.cuts {
            [false, false] => Some(quad),
            _ => {
                quad.cropped(Rect::new(left, start.y, right - left, end.y - start.y)).filter(|_| left < right)
            }
        };
        if let Some(quad) = quad {
            let places = quad.places.map(|at| origin + self.turn.map_or(at, |turn| turn * at));
            emit(Quad { places: if is_sharp { places.map(|at| self.snapped(at)) } else { places }, ..quad });
        }
    }

    #[inline(always)]
    fn snapped(&self, point: Vec2) -> Vec2 {
        if self.is_crisp { to_pixel(point) } else { point }
    }

    /// For pictures that have `em` pixels to an em: the scale of their edges, and whether they are drawn unfiltered.
    #[inline(never)]
    fn scale_for(&self, em: Vec2, face: u16, raster: Raster) -> (Vec4, bool) {
        let is_as_drawn = self.is_crisp && em == raster.em() && raster.is_exact_for(self.pixels);
        let scale = if is_as_drawn { Vec2::ONE } else { self.pixels / em };
        // A bitmap font that is enlarged by a whole number keeps its square pixels.
        let is_blocky = || {
            self.is_crisp && scale.abs_diff_eq(to_pixel(scale), 0.01) || scale.min_element() >= ALWAYS_SHARP
        };
        ((scale, scale).into(), self.hard_edges || (!is_as_drawn && self.font.is_bitmap(face) && is_blocky()))
    }
}

#[inline(always)]
fn is_near(placed: &Placed, near: Rect) -> bool {
    let at = placed.corner + placed.offset;
    at.cmplt(near.end()).all() && (at + Vec2::X * placed.advance).cmpge(near.position()).all()
}

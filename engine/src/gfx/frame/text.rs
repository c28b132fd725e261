//! Measuring and drawing text.

use glam::{Vec2, vec2};

use super::Frame;
use super::typesetter::{Coat, Typesetter};
use crate::context::Context;
use crate::gfx::color::Color;
use crate::gfx::gl::Blend;
use crate::gfx::space::Rect;
use crate::gfx::text::{Laid, Shaper, TextStyle, alpha_level, character_cells};

impl Context {
    /// The width and height that [`Frame::text`] would cover, without any outline and shadow.
    pub fn measure_text<'f>(&self, text: &str, style: impl Into<TextStyle<'f>>) -> Vec2 {
        let style = style.into();
        self.lay_out(text, &style, |_, laid| laid.size * style.size)
    }

    /// Returns a rectangle for each of the text's `chars`, where [`Frame::text`] would draw it, measured from the text's
    /// position. Use it to place a caret, or to find the character under the mouse.
    ///
    /// Each rectangle is as high as a line. An accent that is a `char` of its own has no width. One more rectangle, also
    /// of no width, marks the end of the text.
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

impl Frame<'_> {
    /// Draws `text` with the top of its first line at `position`. A character that the font lacks is drawn as a box.
    ///
    /// # Performance
    /// Layouts and glyphs are cached, and glyphs out of sight cost almost nothing. Text whose size changes
    /// every frame is rasterised every frame. A translucent outline or shadow is first drawn into a texture, and so is
    /// translucent text that has one. Many texts share those draw calls, and your own shader sees each as one sprite.
    pub fn text<'f>(&mut self, text: &str, position: Vec2, style: impl Into<TextStyle<'f>>, color: Color) {
        let (tally, style) = (self.untallied(), style.into());
        if tally.as_ref().is_some_and(|tally| tally.wants_sightings()) {
            self.sight_text(text, position, &style);
        }
        self.styled_text(text, position, &style, color);
    }

    fn styled_text(&self, text: &str, position: Vec2, style: &TextStyle, color: Color) {
        let origin = self.transform.transform_point2(position);
        let is_drawable =
            (style.size * self.zoom).to_array().iter().all(|pixels| (0.5..1e6).contains(pixels));
        if self.pass.is_empty() || !is_drawable || !origin.is_finite() {
            return;
        }
        let font = style.font.map(|font| font.current(&self.ctx.followers));
        let style = &TextStyle { font: font.as_deref(), ..*style };
        let letters = Coat {
            color: color.with_alpha(color.a.clamp(0.0, 1.0)),
            offset: Vec2::ZERO,
            spread: None,
            level: None,
        };
        let mut shaper = self.renderer.borrow_mut().take_shaper();
        if style.outline.is_none() && style.shadow.is_none() {
            self.plain_text(&Typesetter::new(self, &mut shaper, text, style, origin, 0.0), letters);
        } else {
            let outline = style.outline.filter(|&(width, _)| width > 0.0);
            let shadow = style.shadow.filter(|(offset, _)| offset.is_finite());
            let spread = outline.map_or(0.0, |(width, _)| (width / style.size).min(0.5));
            let margin = spread + shadow.map_or(0.0, |(offset, _)| offset.abs().max_element() / style.size);
            let behind = |offset, color| Coat { color, offset, spread: Some(spread), level: None };
            let shadow = shadow.map(|(offset, color)| behind(self.transform.matrix2 * offset, color));
            let outline = outline.map(|(_, color)| behind(Vec2::ZERO, color));
            let typesetter = Typesetter::new(self, &mut shaper, text, style, origin, margin);
            self.coated_text(&typesetter, [shadow, outline], letters);
        }
        self.renderer.borrow_mut().put_back_shaper(shaper);
    }

    #[inline]
    fn plain_text(&self, text: &Typesetter, letters: Coat) {
        if self.pass.blend != Blend::Replace {
            return self.paint(text, &letters);
        }
        // How pixels are replaced depends on the alpha, so the letters of each alpha take their own turn.
        for alpha in text.spans.alphas() {
            self.with_soft_edges(letters.color.with_alpha(letters.color.a * alpha), |frame, color| {
                frame.paint(text, &Coat { color, level: Some(alpha_level(alpha)), ..letters });
            });
        }
    }

    /// The letters of each alpha fade as one picture with the coats `behind` them.
    fn coated_text(&self, text: &Typesetter, behind: [Option<Coat>; 2], letters: Coat) {
        let opaque = |coat: Coat| Coat { color: coat.color.with_alpha(1.0), ..coat };
        for span_alpha in text.spans.alphas() {
            let (alpha, level) = (letters.color.a * span_alpha, Some(alpha_level(span_alpha)));
            let coats =
                behind.into_iter().flatten().filter(|coat| coat.color.a > 0.0).chain([opaque(letters)]);
            let coats = coats.map(|coat| (Coat { level, ..opaque(coat) }, coat.color.a));
            if alpha >= 1.0 && self.pass.blend == Blend::Alpha {
                for (coat, alpha) in coats {
                    match alpha >= 1.0 {
                        true => self.paint(text, &coat),
                        false => self.paint_as_one(text, &mut std::iter::once((coat, 1.0)), alpha),
                    }
                }
            } else if alpha > 0.0 {
                self.paint_as_one(text, &mut { coats }, alpha);
            }
        }
    }

    fn paint(&self, text: &Typesetter, coat: &Coat) {
        let mut renderer = self.renderer.borrow_mut();
        let (atlas, batch) = renderer.atlas();
        text.set(coat, atlas, batch, |batch, texture, quad| batch.quad(self.id, &self.pass, texture, quad));
    }

    /// Each of the `coats` fades by the alpha beside it, and then all of them fade together by `alpha`.
    fn paint_as_one(&self, text: &Typesetter, coats: &mut dyn Iterator<Item = (Coat, f32)>, alpha: f32) {
        let mut group = std::mem::take(self.renderer.borrow_mut().spare_group());
        for (coat, alpha) in coats {
            let mut renderer = self.renderer.borrow_mut();
            let (atlas, batch) = renderer.atlas();
            text.set(&coat, atlas, batch, |_, texture, quad| group.push(texture, quad));
            group.end_part(alpha);
        }
        self.as_one(&group, alpha);
        group.clear();
        *self.renderer.borrow_mut().spare_group() = group;
    }
}

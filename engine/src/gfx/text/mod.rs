//! Text: `font` holds the file, `shaper` places the glyphs, and `atlas` holds their pictures.

mod atlas;
mod font;
mod shaper;

pub(super) use atlas::Atlas;
pub use font::Font;
use glam::{Affine2, Vec2, vec2};
pub(super) use shaper::Shaper;

use super::{Color, Frame, Sprite};
use crate::Context;

/// Larger text is rasterised at this many pixels and enlarged, so that one glyph cannot fill the atlas.
const LARGEST: f32 = 256.0;

/// Which part of each line stands at the position given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Its start.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// How text is set, for [`Frame::text`] and [`Context::measure_text`]. A plain size serves as one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    size: f32,
    font: Option<&'a Font>,
    wrap: f32,
    align: Align,
}

impl<'a> TextStyle<'a> {
    /// The built-in font, with an em of `size` in the frame's units.
    pub const fn new(size: f32) -> Self {
        Self { size, font: None, wrap: f32::INFINITY, align: Align::Left }
    }

    /// Uses another font.
    pub const fn font(self, font: &'a Font) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Breaks lines longer than `width`: after a space or hyphen, or inside a word that is too long alone.
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: width, ..self }
    }

    /// Sets which part of each line stands at the position.
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

impl From<f32> for TextStyle<'_> {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}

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
            let Some(glyph) = atlas.glyph(renderer, &font, id, raster_size) else { continue };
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

//! Draws one glyph, in memory.

use glam::{UVec2, Vec2, uvec2, vec2};
use swash::scale::image::{Content, Image};
use swash::scale::outline::Outline;
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Placement, Transform};

use super::bitmap::LARGEST_GLYPH;
use super::font::{Face, Glyphs};
use super::outline::{Outlines, guarded};
use crate::gfx::color::premultiplied;

/// Larger text is drawn at this many pixels an em and enlarged, so that one glyph cannot fill the atlas.
const LARGEST_EM: f32 = 256.0;
/// With hard edges a pixel counts from this coverage: under half, or thin strokes would break up.
const INKED: u8 = 100;

/// How glyphs are drawn.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Raster {
    /// Quarters of a pixel to an em, across and down.
    quarters: [u16; 2],
    hard: bool,
}

impl Raster {
    /// The nearest to `pixels` an em. Few sizes are told apart, so that zooming draws few glyphs anew.
    pub(crate) fn new(pixels: Vec2, hard: bool) -> Self {
        let quarters = |pixels: f32| {
            if pixels < 32.0 {
                (pixels * 4.0 + 0.5) as u16
            } else {
                4 * (pixels.min(LARGEST_EM) + 0.5) as u16
            }
        };
        Self { quarters: pixels.to_array().map(quarters), hard }
    }

    /// Whether text of `pixels` an em can be shown texel for pixel.
    pub(crate) fn is_exact_for(pixels: Vec2) -> bool {
        pixels.max_element() <= LARGEST_EM
    }

    pub(crate) fn em(self) -> Vec2 {
        Vec2::from(self.quarters.map(f32::from)) / 4.0
    }
}

/// What the atlas needs to know of a glyph's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Picture {
    pub size: UVec2,
    /// From the pen to its top left.
    pub offset: Vec2,
    /// Its pixels to an em.
    pub em: Vec2,
    /// It has colours of its own, as an emoji does, and takes only the text's alpha.
    pub is_colored: bool,
}

#[derive(Default)]
pub(super) struct Painter {
    scaler: ScaleContext,
    outline: Outline,
    image: Image,
    /// Of the last picture: premultiplied, top row first.
    pub pixels: Vec<[u8; 4]>,
}

impl Painter {
    /// `None` for a glyph with nothing to draw.
    pub(super) fn paint(&mut self, face: &Face, id: u16, raster: Raster) -> Option<Picture> {
        self.pixels.clear();
        let picture = match &face.glyphs {
            Glyphs::Outlines(outlines) if id != 0 => self.paint_outline(outlines, id, raster)?,
            Glyphs::Outlines(_) => self.paint_box(raster.em()),
            Glyphs::Bitmap(sheet) => match sheet.cell(id) {
                Some(&cell) => {
                    self.pixels.extend(sheet.pixels(cell).map(premultiplied));
                    let offset = cell.offset - vec2(0.0, sheet.ascent);
                    Picture { size: cell.size, offset, em: Vec2::splat(sheet.em), is_colored: false }
                }
                None => Picture {
                    em: Vec2::splat(sheet.em),
                    ..self.paint_box(Vec2::splat(sheet.em.min(LARGEST_EM)))
                },
            },
        };
        let is_whole = self.pixels.len() as u64 == u64::from(picture.size.x) * u64::from(picture.size.y);
        (is_whole && !self.pixels.is_empty() && picture.size.max_element() <= LARGEST_GLYPH)
            .then_some(picture)
    }

    fn paint_outline(&mut self, outlines: &Outlines, id: u16, raster: Raster) -> Option<Picture> {
        let (em, image) = (raster.em(), &mut self.image);
        let stretch = (em.x != em.y).then(|| Transform::scale(em.x / em.y, 1.0));
        let sources = [
            Source::ColorOutline(0),
            Source::ColorBitmap(StrikeWith::BestFit),
            Source::Outline,
            Source::Bitmap(StrikeWith::BestFit),
        ];
        guarded(|| {
            let scaler = self.scaler.builder(outlines.as_swash()).normalized_coords(outlines.coords.iter());
            let mut scaler = scaler.size(em.y).hint(true).build();
            // A damaged font can ask for gigabytes.
            self.outline.clear();
            let _ = scaler.scale_color_outline_into(id, &mut self.outline)
                || scaler.scale_outline_into(id, &mut self.outline);
            let size = vec2(self.outline.bounds().width() * em.x / em.y, self.outline.bounds().height());
            // A font of bitmaps may have an empty outline for each glyph too.
            size.max_element() < LARGEST_GLYPH as f32
                && sources.into_iter().any(|source| {
                    image.clear();
                    Render::new(&[source]).transform(stretch).default_color([255; 4]).render_into(
                        &mut scaler,
                        id,
                        image,
                    ) && image.data.iter().any(|&part| part > 0)
                })
        })
        .filter(|&drawn| drawn)?;

        let (is_colored, is_outline) = (
            image.content == Content::Color,
            matches!(image.source, Source::Outline | Source::ColorOutline(_)),
        );
        let harden = |level: u8| if raster.hard { u8::from(level >= INKED) * 255 } else { level };
        let colors = image.data.as_chunks::<4>().0.iter().copied();
        match (is_colored, is_outline) {
            (false, _) => self.pixels.extend(image.data.iter().map(|&level| [harden(level); 4])),
            // swash lays a glyph's layers over each other, which premultiplies them.
            (true, true) => self.pixels.extend(colors),
            (true, false) => self.pixels.extend(colors.map(premultiplied)),
        }
        let Placement { left, top, width, height } = image.placement;
        let em = if is_outline { em } else { Vec2::splat(em.y) };
        Some(Picture { size: uvec2(width, height), offset: vec2(left as f32, -(top as f32)), em, is_colored })
    }

    /// Stands for a missing glyph. A font's own may be blank.
    fn paint_box(&mut self, em: Vec2) -> Picture {
        let [width, height, stroke] =
            [0.42 * em.x, 0.7 * em.y, 0.06 * em.y].map(|pixels| pixels.round().max(1.0) as u32);
        let on_edge = |x: u32, y: u32| x.min(y).min(width - 1 - x).min(height - 1 - y) < stroke;
        self.pixels.extend((0..width * height).map(|i| [u8::from(on_edge(i % width, i / width)) * 255; 4]));
        Picture {
            size: uvec2(width, height),
            offset: vec2(stroke as f32, -(height as f32)),
            em,
            is_colored: false,
        }
    }
}

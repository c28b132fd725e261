//! Draws one glyph, in memory.

use glam::{UVec2, Vec2, uvec2, vec2};
use swash::ColorPalette;
use swash::scale::image::{Content, Image};
use swash::scale::outline::Outline;
use swash::scale::{ScaleContext, StrikeWith};
use swash::zeno::{Command, Mask, Origin, PathData, Placement, Scratch, Transform};

use super::bitmap::LARGEST_GLYPH;
use super::font::{Face, Glyphs};
use super::outline::{Outlines, guarded};
use super::silhouette::widen;
use crate::gfx::color::premultiplied;

/// Larger text is drawn at this many pixels an em and enlarged, so that one glyph cannot fill the atlas.
const LARGEST_EM: f32 = 256.0;
/// In pixels an em. Smaller text would look blurred if it were shrunk.
const SMALLEST_SHRUNK: f32 = 64.0;
/// With hard edges a pixel counts from this coverage: under half, or thin strokes would break up.
const INKED: u8 = 100;

/// How glyphs are drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Raster {
    /// Quarters of a pixel to an em, across and down.
    quarters: [u16; 2],
    hard: bool,
    /// For a bare shape: the quarters of a pixel by which it is wider.
    spread: Option<u16>,
}

impl Raster {
    /// The nearest to `pixels` an em. Few sizes are told apart, so that zooming draws few glyphs anew.
    pub(crate) fn new(pixels: Vec2, hard: bool, spread_in_ems: Option<f32>) -> Self {
        let quarters = |pixels: f32| match pixels.min(LARGEST_EM) {
            pixels @ ..32.0 => (pixels * 4.0 + 0.5) as u16,
            pixels if !hard && Self::is_passing(pixels) => {
                4 * (pixels as u16 + 1).next_multiple_of(if pixels < 128.0 { 8 } else { 16 })
            }
            pixels => 4 * (pixels + 0.5) as u16,
        };
        let quarters = [quarters(pixels.x), quarters(pixels.y)];
        Self {
            quarters,
            hard,
            spread: spread_in_ems.map(|ems| (ems * f32::from(quarters[1])).round() as u16),
        }
    }

    /// For a bitmap, which has one size, `em`, and only whole pixels to spread by.
    pub(super) fn for_bitmap(self, em: f32) -> Self {
        let whole = |quarters: u16| {
            (f32::from(quarters) / 4.0 * em / self.em().y).round().clamp(1.0, LARGEST_EM) as u16
        };
        let spread = self.spread.map(|quarters| if quarters > 0 { 4 * whole(quarters) } else { 0 });
        Self { quarters: [0; 2], hard: true, spread }
    }

    /// All of it in one word, which is far quicker to look up than its fields.
    pub(super) fn key(self) -> u64 {
        let flags = u16::from(self.hard) | u16::from(self.spread.is_some()) << 1;
        let fields = [self.quarters[0], self.quarters[1], self.spread.unwrap_or(0), flags];
        fields.into_iter().fold(0, |key, field| key << 16 | u64::from(field))
    }

    /// Whether a size is large and no round number, as it is on the way from one to another. Such text is drawn a little
    /// larger and shrunk, since each new size of it would take long to rasterise.
    fn is_passing(pixels: f32) -> bool {
        (SMALLEST_SHRUNK..LARGEST_EM).contains(&pixels) && (2.0 * pixels + 0.001).fract() > 0.002
    }

    /// Whether it shows text of `pixels` an em texel for pixel.
    pub(crate) fn is_exact_for(self, pixels: Vec2) -> bool {
        pixels.max_element() <= LARGEST_EM && self.em().abs_diff_eq(pixels, 0.5)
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
    layers: Layers,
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
        if !is_whole || self.pixels.is_empty() || picture.size.max_element() > LARGEST_GLYPH {
            return None;
        }
        let Some(radius) = raster.spread.map(|quarters| f32::from(quarters) / 4.0) else {
            return Some(picture);
        };
        let radius = if raster.hard && radius > 0.0 { radius.round().max(1.0) } else { radius };
        widen(picture.size, &mut self.pixels, radius, raster.hard);
        let (size, offset) = (picture.size + 2 * radius.ceil() as u32, picture.offset - radius.ceil());
        Some(Picture { size, offset, is_colored: false, ..picture })
    }

    fn paint_outline(&mut self, outlines: &Outlines, id: u16, raster: Raster) -> Option<Picture> {
        let Self { scaler, layers, image, pixels } = self;
        let (em, font) = (raster.em(), outlines.as_swash());
        let picture = guarded(|| {
            let scaler = scaler.builder(font).normalized_coords(outlines.coords.iter());
            let mut scaler = scaler.size(em.y).hint(true).build();
            // A font of bitmaps may have an empty outline for each glyph too.
            [Source::ColorLayers, Source::ColorBitmap, Source::Outline, Source::Bitmap].into_iter().find_map(
                |source| {
                    pixels.clear();
                    image.clear();
                    let palette = || font.color_palettes().next();
                    let picture = match source {
                        Source::ColorLayers if scaler.scale_color_outline_into(id, &mut layers.outline) => {
                            layers.fill(em, palette(), pixels)?
                        }
                        Source::Outline if scaler.scale_outline_into(id, &mut layers.outline) => {
                            layers.fill(em, None, pixels)?
                        }
                        Source::ColorBitmap
                            if scaler.scale_color_bitmap_into(id, StrikeWith::BestFit, image) =>
                        {
                            copy_bitmap(image, em.y, pixels)
                        }
                        Source::Bitmap if scaler.scale_bitmap_into(id, StrikeWith::BestFit, image) => {
                            copy_bitmap(image, em.y, pixels)
                        }
                        _ => return None,
                    };
                    pixels.iter().any(|&[.., alpha]| alpha > 0).then_some(picture)
                },
            )
        })??;
        if raster.hard && !picture.is_colored {
            pixels.iter_mut().for_each(|pixel| *pixel = [u8::from(pixel[3] >= INKED) * 255; 4]);
        }
        Some(picture)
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

/// Where a font may have a glyph.
enum Source {
    ColorLayers,
    ColorBitmap,
    Outline,
    Bitmap,
}

fn copy_bitmap(image: &Image, em: f32, pixels: &mut Vec<[u8; 4]>) -> Picture {
    let (Placement { left, top, width, height }, is_colored) =
        (image.placement, image.content == Content::Color);
    match is_colored {
        true => pixels.extend(image.data.as_chunks().0.iter().copied().map(premultiplied)),
        false => pixels.extend(image.data.iter().map(|&level| [level; 4])),
    }
    Picture {
        size: uvec2(width, height),
        offset: vec2(left as f32, -(top as f32)),
        em: Vec2::splat(em),
        is_colored,
    }
}

/// Fills an outline's layers. swash's `Render` would too, with a second copy of zeno beside the shapes': 200 KB.
#[derive(Default)]
struct Layers {
    outline: Outline,
    path: Vec<Command>,
    rasteriser: Scratch,
    mask: Vec<u8>,
}

impl Layers {
    /// The outline is of `em.y` pixels to an em both ways.
    fn fill(
        &mut self,
        em: Vec2,
        palette: Option<ColorPalette>,
        pixels: &mut Vec<[u8; 4]>,
    ) -> Option<Picture> {
        self.outline.transform(&Transform::scale(em.x / em.y, 1.0));
        let bounds = self.outline.bounds();
        let (min, max) = (vec2(bounds.min.x, bounds.min.y).floor(), vec2(bounds.max.x, bounds.max.y).ceil());
        // A damaged font can ask for gigabytes.
        let size = Some((max - min).as_uvec2())
            .filter(|size| size.min_element() > 0 && size.max_element() <= LARGEST_GLYPH)?;
        pixels.resize(size.element_product() as usize, [0; 4]);
        for layer in (0..self.outline.len()).filter_map(|index| self.outline.get(index)) {
            self.path.clear();
            self.path.extend(layer.path().commands());
            self.mask.clear();
            self.mask.resize(pixels.len(), 0);
            Mask::with_scratch(&self.path, &mut self.rasteriser)
                .origin(Origin::BottomLeft)
                .size(size.x, size.y)
                .offset((-min).to_array())
                .render_into(&mut self.mask, None);
            let [r, g, b, a] =
                palette.zip(layer.color_index()).map_or([255; 4], |(palette, index)| palette.get(index));
            for (pixel, &level) in pixels.iter_mut().zip(&self.mask) {
                let above = premultiplied([r, g, b, (u16::from(a) * u16::from(level) / 255) as u8]);
                let showing = |below: u8| (u16::from(below) * u16::from(255 - above[3]) / 255) as u8;
                *pixel = std::array::from_fn(|part| above[part].saturating_add(showing(pixel[part])));
            }
        }
        Some(Picture { size, offset: vec2(min.x, -max.y), em, is_colored: palette.is_some() })
    }
}

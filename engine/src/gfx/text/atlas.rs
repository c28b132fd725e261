//! The pictures of glyphs, packed into one texture. When it is full it grows, and at last starts afresh.

use etagere::{BucketedAtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2, vec2};
use rustc_hash::FxHashMap;
use swash::scale::image::Image;
use swash::scale::outline::Outline;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::Bounds;

use super::font::{Font, guarded};
use crate::error::Result;
use crate::gfx::gl::{Device, Texture};
use crate::gfx::space::Rect;

const FIRST_SIDE: u32 = 512;
/// Every driver takes a texture of this size.
const LARGEST_SIDE: u32 = 2048;

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    pub texels: Rect,
    /// From the pen to the picture's top left.
    pub offset: Vec2,
}

pub(crate) struct Atlas {
    pub(crate) texture: Texture,
    space: BucketedAtlasAllocator,
    /// By font, glyph and size. A glyph with nothing to draw is `None`.
    glyphs: FxHashMap<(u64, u16, u32), Option<Glyph>>,
    scaler: ScaleContext,
    outline: Outline,
    coverage: Image,
    pixels: Vec<u8>,
}

impl Atlas {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        Self::with_side(device, FIRST_SIDE)
    }

    fn with_side(device: &Device, side: u32) -> Result<Self> {
        Ok(Self {
            texture: Texture::with_pixels(device, UVec2::splat(side), None)?,
            space: BucketedAtlasAllocator::new(size2(side as i32, side as i32)),
            glyphs: FxHashMap::default(),
            scaler: ScaleContext::new(),
            outline: Outline::new(),
            coverage: Image::new(),
            pixels: Vec::new(),
        })
    }

    /// This may replace `texture`. Quads that are waiting keep the old one, so none is ever corrupted.
    pub(crate) fn glyph(
        &mut self,
        device: &Device,
        font: &Font,
        id: u16,
        size: f32,
    ) -> Result<Option<Glyph>> {
        let key = (font.key.value(), id, size.to_bits());
        if let Some(&glyph) = self.glyphs.get(&key) {
            return Ok(glyph);
        }
        let glyph = self.rasterise(font, id, size).map(|()| self.store(device)).transpose()?;
        self.glyphs.insert(key, glyph);
        Ok(glyph)
    }

    fn rasterise(&mut self, font: &Font, id: u16, size: f32) -> Option<()> {
        self.coverage.clear();
        self.outline.clear();
        if id == 0 {
            draw_box(&mut self.coverage, size);
        } else {
            let rendered = guarded(|| {
                let mut scaler = self.scaler.builder(font.as_swash()).size(size).hint(true).build();
                // A damaged font can ask for gigabytes.
                let fits = |bounds: Bounds| bounds.width().max(bounds.height()) < (LARGEST_SIDE / 2) as f32;
                scaler.scale_outline_into(id, &mut self.outline)
                    && fits(self.outline.bounds())
                    && Render::new(&[Source::Outline]).render_into(&mut scaler, id, &mut self.coverage)
            });
            rendered.filter(|&rendered| rendered)?;
        }
        let (width, height) = (self.coverage.placement.width, self.coverage.placement.height);
        (width.min(height) > 0 && width.max(height) < LARGEST_SIDE - 2).then_some(())
    }

    fn store(&mut self, device: &Device) -> Result<Glyph> {
        let placement = self.coverage.placement;
        // A clear border, for filtering to fade into.
        let size = uvec2(placement.width, placement.height) + 2;
        let corner = loop {
            if let Some(space) = self.space.allocate(size2(size.x as i32, size.y as i32)) {
                break uvec2(space.rectangle.min.x as u32, space.rectangle.min.y as u32);
            }
            let larger = Self::with_side(device, (2 * self.texture.pixel_size().x).min(LARGEST_SIDE))?;
            (self.texture, self.space) = (larger.texture, larger.space);
            self.glyphs.clear();
        };
        self.pixels.clear();
        self.pixels.resize(size.element_product() as usize * 4, 0);
        let rows = self.pixels.as_chunks_mut::<4>().0.rchunks_exact_mut(size.x as usize).skip(1);
        for (row, coverage) in rows.zip(self.coverage.data.chunks_exact(placement.width as usize)) {
            row[1..].iter_mut().zip(coverage).for_each(|(pixel, &coverage)| *pixel = [coverage; 4]);
        }
        let from_bottom = uvec2(corner.x, self.texture.pixel_size().y - corner.y - size.y);
        self.texture.write(device, from_bottom, size, &self.pixels);
        let offset = vec2(placement.left as f32, -placement.top as f32) - 1.0;
        Ok(Glyph { texels: Rect::at(corner.as_vec2(), size.as_vec2()), offset })
    }
}

/// Stands for a missing glyph. A font's own may be blank.
fn draw_box(image: &mut Image, size: f32) {
    let [width, height, stroke] = [0.42, 0.7, 0.06].map(|ems| (ems * size).round().max(1.0) as u32);
    image.placement = swash::zeno::Placement { left: stroke as i32, top: height as i32, width, height };
    let on_edge = |x: u32, y: u32| x.min(y).min(width - 1 - x).min(height - 1 - y) < stroke;
    image.data.extend((0..width * height).map(|i| if on_edge(i % width, i / width) { 255 } else { 0 }));
}

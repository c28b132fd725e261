//! The pictures of glyphs, packed into textures. It grows while they are in use, and else starts afresh.

use etagere::{BucketedAtlasAllocator, size2};
use glam::{UVec2, uvec2};
use rustc_hash::FxHashMap;

use super::font::{Font, Glyphs};
use super::lines::Placed;
use super::picture::{Painter, Picture, Raster};
use super::usage::Usage;
use crate::error::Result;
use crate::gfx::gl::{Device, Filter, Format, Texture};
use crate::gfx::space::Rect;
use crate::timed::timed;

/// The side of the first pages. Every driver takes the last, which all further pages have.
const SIDES: [u32; 3] = [512, 1024, 2048];
/// 256 MB, or thirty screens of 1920×1080 full of distinct glyphs.
const MOST_PAGES: usize = 18;

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    /// With a clear border, for filtering to fade into.
    pub picture: Picture,
    pub texels: Rect,
    page: usize,
    stamp: u64,
}

struct Page {
    smooth: Texture,
    sharp: Texture,
    space: BucketedAtlasAllocator,
}

#[derive(Default)]
pub(crate) struct Atlas {
    pub(crate) usage: Usage,
    pages: Vec<Page>,
    /// By face, glyph and raster. A glyph with nothing to draw is `None`.
    glyphs: FxHashMap<(u64, u16, u64), Option<Glyph>>,
    painter: Painter,
    bordered: Vec<[u8; 4]>,
}

impl Atlas {
    pub(crate) fn texture(&self, glyph: &Glyph, sharp: bool) -> &Texture {
        let page = &self.pages[glyph.page];
        if sharp { &page.sharp } else { &page.smooth }
    }

    /// This may drop pages. Quads that are waiting keep theirs, so none is ever corrupted.
    #[inline]
    pub(crate) fn glyph(
        &mut self,
        device: &Device,
        font: &Font,
        placed: &Placed,
        raster: Raster,
    ) -> Result<Option<Glyph>> {
        let face = &font.faces[usize::from(placed.face)];
        let raster =
            if let Glyphs::Bitmap(sheet) = &face.glyphs { raster.for_bitmap(sheet.em) } else { raster };
        let key = (face.id, placed.id, raster.key());
        if let Some(glyph) = self.glyphs.get_mut(&key) {
            glyph.iter_mut().for_each(|glyph| self.usage.touch(&mut glyph.stamp, area(glyph.picture)));
            return Ok(*glyph);
        }
        let _timed = timed("new glyphs");
        let glyph = self
            .painter
            .paint(face, placed.id, raster)
            .map(|picture| self.store(device, picture))
            .transpose()?;
        self.glyphs.insert(key, glyph);
        Ok(glyph)
    }

    fn store(&mut self, device: &Device, bare: Picture) -> Result<Glyph> {
        let picture = Picture { size: bare.size + 2, offset: bare.offset - 1.0, ..bare };
        let (page, corner) = self.allocate(device, picture.size)?;
        self.bordered.clear();
        self.bordered.resize(area(picture), [0; 4]);
        let rows = self.bordered.rchunks_exact_mut(picture.size.x as usize).skip(1);
        for (row, pixels) in rows.zip(self.painter.pixels.chunks_exact(bare.size.x as usize)) {
            row[1..=pixels.len()].copy_from_slice(pixels);
        }
        self.pages[page].smooth.storage.write(device, corner, picture.size, self.bordered.as_flattened());
        let texels = Rect::at(corner.as_vec2(), picture.size.as_vec2());
        Ok(Glyph { picture, texels, page, stamp: self.usage.store(area(picture)) })
    }

    fn allocate(&mut self, device: &Device, size: UVec2) -> Result<(usize, UVec2)> {
        loop {
            let wanted = size2(size.x as i32, size.y as i32);
            if let Some(space) = self.pages.last_mut().and_then(|page| page.space.allocate(wanted)) {
                return Ok((
                    self.pages.len() - 1,
                    uvec2(space.rectangle.min.x as u32, space.rectangle.min.y as u32),
                ));
            }
            let last = self.pages.last().map_or(0, |page| page.smooth.pixel_size().x);
            let larger = SIDES.into_iter().find(|&side| side > last);
            if larger.is_none() && (self.usage.is_stale() || self.pages.len() == MOST_PAGES) {
                self.pages.clear();
                self.glyphs.clear();
                self.usage.stored = 0;
            }
            let side = larger.unwrap_or(last);
            let smooth = Texture::blank(device, UVec2::splat(side), Format::Color)?;
            let space = BucketedAtlasAllocator::new(size2(side as i32, side as i32));
            self.pages.push(Page { sharp: smooth.clone().filter(Filter::Nearest), smooth, space });
        }
    }
}

fn area(picture: Picture) -> usize {
    picture.size.element_product() as usize
}

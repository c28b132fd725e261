//! The pictures of glyphs, packed into textures. It grows while they are in use, and else starts afresh.

use glam::{UVec2, Vec4};
use rustc_hash::FxHashMap;

use super::font::{Face, Font, Glyphs};
use super::lines::Placed;
use super::picture::{Painter, Picture, Raster};
use super::usage::Usage;
use crate::error::Result;
use crate::gfx::flat::Patch;
use crate::gfx::gl::{Device, Filter, Format, Texture};
use crate::gfx::space::{Rect, Shelves};
use crate::timed::timed;

/// The side of the first pages. Every driver takes the last, which all further pages have.
const SIDES: [u32; 3] = [512, 1024, 2048];
/// 256 MB, or thirty screens of 1920×1080 full of distinct glyphs.
const MAX_PAGES: usize = 18;

/// Enough to tell apart the letters of ASCII, which most fonts number in order.
const RECENT: usize = 128;

pub(crate) struct Glyph {
    /// With a clear border, for filtering to fade into.
    pub picture: Picture,
    /// Its left, top, right and bottom, from the pen.
    pub edges: Vec4,
    pub patch: Patch,
    pub page: usize,
    stamp: u64,
}

struct Page {
    smooth: Texture,
    sharp: Texture,
    /// Glyphs fill a shelf from the left, so that a frame's new ones are uploaded in one call.
    shelves: Shelves,
}

/// One face in one raster, from [`Atlas::strike`].
#[derive(Clone, Copy)]
pub(crate) struct Strike(usize);

#[derive(Default)]
pub(crate) struct Atlas {
    pub(crate) usage: Usage,
    pages: Vec<Page>,
    glyphs: Vec<Glyph>,
    /// By face and raster.
    strikes: FxHashMap<(u64, u64), Strike>,
    /// Places in `glyphs`, by strike and id. A glyph with nothing to draw is `None`.
    places: FxHashMap<(usize, u16), Option<u32>>,
    /// For each strike, the ids and places of the glyphs that it found last, so that most need no hashing.
    recent: Vec<[(u16, u32); RECENT]>,
    painter: Painter,
}

impl Atlas {
    #[inline]
    pub(crate) fn texture(&self, page: usize, sharp: bool) -> &Texture {
        let page = &self.pages[page];
        if sharp { &page.sharp } else { &page.smooth }
    }

    /// It is good until a glyph is next added.
    pub(crate) fn strike(&mut self, font: &Font, face: u16, raster: Raster) -> Strike {
        let face = &font.faces[usize::from(face)];
        *self.strikes.entry((face.id, raster_for(face, raster).key())).or_insert_with(|| {
            self.recent.push([(0, u32::MAX); RECENT]);
            Strike(self.recent.len() - 1)
        })
    }

    /// The glyph's place, or `None` if it has yet to be added. One with nothing to draw has no place.
    #[inline(always)]
    pub(crate) fn find(&mut self, Strike(strike): Strike, id: u16) -> Option<Option<u32>> {
        let recent = &mut self.recent[strike][usize::from(id) % RECENT];
        if recent.0 != id || recent.1 == u32::MAX {
            let Some(place) = *self.places.get(&(strike, id))? else { return Some(None) };
            *recent = (id, place);
        }
        let glyph = &mut self.glyphs[recent.1 as usize];
        self.usage.touch(&mut glyph.stamp, area(glyph.picture));
        Some(Some(recent.1))
    }

    #[inline(always)]
    pub(crate) fn glyph(&self, place: u32) -> &Glyph {
        &self.glyphs[place as usize]
    }

    /// This may drop pages. Quads that are waiting keep theirs, so none is ever corrupted.
    #[cold]
    pub(crate) fn add(
        &mut self,
        device: &Device,
        font: &Font,
        placed: &Placed,
        raster: Raster,
    ) -> Result<Option<u32>> {
        let (face, _timed) = (&font.faces[usize::from(placed.face)], timed("new glyphs"));
        let picture = self.painter.paint(face, placed.id, raster_for(face, raster));
        let place = picture.map(|picture| self.store(device, picture)).transpose()?.map(|glyph| {
            self.glyphs.push(glyph);
            self.glyphs.len() as u32 - 1
        });
        let Strike(strike) = self.strike(font, placed.face, raster);
        self.places.insert((strike, placed.id), place);
        Ok(place)
    }

    fn store(&mut self, device: &Device, bare: Picture) -> Result<Glyph> {
        let picture = Picture { size: bare.size + 2, offset: bare.offset - 1.0, ..bare };
        let (page, corner) = self.allocate(device, picture.size)?;
        let texture = &self.pages[page].smooth;
        texture.storage.stage(device, corner, bare.size, &self.painter.pixels);
        let patch = Patch::new(Rect::at(corner.as_vec2(), picture.size.as_vec2()), texture.size());
        let edges = Vec4::from((picture.offset, picture.offset + picture.size.as_vec2()));
        Ok(Glyph { picture, edges, patch, page, stamp: self.usage.store(area(picture)) })
    }

    fn allocate(&mut self, device: &Device, size: UVec2) -> Result<(usize, UVec2)> {
        loop {
            if let Some(page) = self.pages.last_mut() {
                if let Some(corner) = page.shelves.allocate(size, page.smooth.pixel_size()) {
                    return Ok((self.pages.len() - 1, corner));
                }
                page.smooth.storage.end_staging(device);
            }
            let last = self.pages.last().map_or(0, |page| page.smooth.pixel_size().x);
            let larger = SIDES.into_iter().find(|&side| side > last);
            if larger.is_none() && (self.usage.is_stale() || self.pages.len() == MAX_PAGES) {
                self.pages.clear();
                self.glyphs.clear();
                self.strikes.clear();
                self.places.clear();
                self.recent.clear();
                self.usage.stored = 0;
            }
            let side = larger.unwrap_or(last);
            let smooth = Texture::blank(device, UVec2::splat(side), Format::Color)?;
            self.pages.push(Page {
                sharp: smooth.clone().filter(Filter::Nearest),
                smooth,
                shelves: Shelves::default(),
            });
        }
    }
}

fn area(picture: Picture) -> usize {
    picture.size.element_product() as usize
}

#[inline]
fn raster_for(face: &Face, raster: Raster) -> Raster {
    if let Glyphs::Bitmap(sheet) = &face.glyphs { raster.for_bitmap(sheet.em) } else { raster }
}

//! A face whose glyphs are parts of images. Its measures are in their pixels.

use glam::{UVec2, Vec2, uvec2};
use rustc_hash::FxHashMap;

use crate::assets::Image;

/// In pixels: half a side of the atlas.
pub(super) const LARGEST_GLYPH: u32 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub page: usize,
    pub corner: UVec2,
    pub size: UVec2,
    /// From the pen, at the top of the line, to the picture's top left.
    pub offset: Vec2,
    pub advance: f32,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub em: f32,
    pub ascent: f32,
    pub line_height: f32,
    pub kerning: FxHashMap<(char, char), f32>,
    /// Each with whether it is opaque, which makes its brightness the glyphs' coverage.
    pages: Vec<(Image, bool)>,
    /// Glyph 0 is the missing one, so glyph `n` is cell `n - 1`.
    cells: Vec<Cell>,
    glyphs: FxHashMap<char, u16>,
}

impl Sheet {
    pub(super) fn from_grid(image: &Image, size: UVec2, characters: &str) -> Result<Self, String> {
        let columns = image.width().checked_div(size.x).filter(|&columns| columns > 0 && size.y > 0);
        let columns = columns.ok_or_else(|| format!("no cell of {}×{} fits in the image", size.x, size.y))?;
        let height = size.y as f32;
        let mut sheet = Self { em: height, ascent: height, line_height: height, ..Self::default() };
        sheet.add_page(image.clone());
        for (index, character) in (0..).zip(characters.chars()) {
            let corner = uvec2(index % columns, index / columns).saturating_mul(size);
            sheet
                .add(character, Cell { page: 0, corner, size, offset: Vec2::ZERO, advance: size.x as f32 })?;
        }
        Ok(sheet)
    }

    pub(super) fn add_page(&mut self, image: Image) {
        let opaque = image.rgba().iter().all(|pixel| pixel[3] == 255);
        self.pages.push((image, opaque));
    }

    pub(super) fn add(&mut self, character: char, cell: Cell) -> Result<(), String> {
        let end = cell.corner.saturating_add(cell.size);
        if self.pages.get(cell.page).is_none_or(|(page, _)| end.x > page.width() || end.y > page.height()) {
            return Err(format!("the glyph of {character:?} lies outside its image"));
        } else if cell.size.max_element() > LARGEST_GLYPH {
            return Err(format!("the glyph of {character:?} is over {LARGEST_GLYPH} pixels a side"));
        }
        self.cells.push(cell);
        let glyph =
            self.cells.len().try_into().map_err(|_| format!("it has more than {} glyphs", u16::MAX))?;
        // A grid may fill its unused cells with any character that it already has.
        self.glyphs.entry(character).or_insert(glyph);
        Ok(())
    }

    pub(super) fn glyph(&self, character: char) -> u16 {
        self.glyphs.get(&character).copied().unwrap_or(0)
    }

    pub(super) fn cell(&self, glyph: u16) -> Option<&Cell> {
        self.cells.get(usize::from(glyph).checked_sub(1)?)
    }

    /// What the sheet lacks, even a space, is as wide as its first glyph, or at least half an em.
    pub(super) fn advance(&self, glyph: u16) -> f32 {
        let usual = || self.cell(1).map_or(0.0, |cell| cell.advance).max(self.em / 2.0);
        self.cell(glyph).map_or_else(usual, |cell| cell.advance)
    }

    /// With straight alpha, row by row.
    pub(super) fn pixels(&self, cell: Cell) -> impl Iterator<Item = [u8; 4]> {
        let (page, opaque) = &self.pages[cell.page];
        let rows = page
            .rgba()
            .chunks_exact(page.width() as usize)
            .skip(cell.corner.y as usize)
            .take(cell.size.y as usize);
        let pixels = rows.flat_map(move |row| &row[cell.corner.x as usize..][..cell.size.x as usize]);
        pixels.map(move |&[r, g, b, a]| if *opaque { [255, 255, 255, r.max(g).max(b)] } else { [r, g, b, a] })
    }
}

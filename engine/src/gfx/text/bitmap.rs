//! A face whose glyphs are parts of images. Its measures are in their pixels.

use std::collections::BTreeMap;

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
    /// How far its furthest glyph reaches from the pen on the baseline.
    pub reach: f32,
    /// For red, green and blue: it is full everywhere, and says nothing of the glyphs.
    pub is_filler: [bool; 3],
    /// Stands for the characters that it lacks, as glyph 0.
    missing: Option<Cell>,
    pages: Vec<(Image, Ink)>,
    /// Glyph `n` is cell `n - 1`.
    cells: Vec<Cell>,
    glyphs: FxHashMap<char, u16>,
}

/// How a page holds its glyphs.
#[derive(Clone, Copy)]
enum Ink {
    Colors,
    /// Its alpha says nothing, or the same as its colours: the brightness is the glyphs' coverage.
    Brightness,
}

impl Ink {
    fn of(page: &Image) -> Self {
        let all = |test: fn(&[u8; 4]) -> bool| page.rgba().iter().all(test);
        let is_plain = all(|pixel| pixel[3] == 255)
            || all(|pixel| pixel[3] == 0)
            || all(|pixel| *pixel == [pixel[3]; 4]);
        if is_plain { Self::Brightness } else { Self::Colors }
    }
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
            sheet.add(
                Some(character),
                Cell { page: 0, corner, size, offset: Vec2::ZERO, advance: size.x as f32 },
            )?;
        }
        sheet.ascent = sheet.baseline().unwrap_or(height);
        Ok(sheet)
    }

    /// A grid does not say where its baseline is: it is where most of its letters and digits end.
    fn baseline(&self) -> Option<f32> {
        let has_letters = self.glyphs.keys().any(|character| character.is_alphanumeric());
        let letters = self.glyphs.iter().filter(|(character, _)| character.is_alphanumeric() || !has_letters);
        let mut counts = BTreeMap::<usize, usize>::new();
        for &cell in letters.filter_map(|(_, &glyph)| self.cell(glyph)) {
            let last_inked = self.pixels(cell).enumerate().filter(|(_, pixel)| pixel[3] >= 128).last();
            if let Some((index, _)) = last_inked {
                *counts.entry(index / cell.size.x as usize + 1).or_default() += 1;
            }
        }
        // Of two that are as common, the lower is the descenders'.
        counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(rows, _)| rows as f32)
    }

    pub(super) fn add_page(&mut self, image: Image) {
        let ink = Ink::of(&image);
        self.pages.push((image, ink));
    }

    /// With no `character`, it is the glyph for missing ones.
    pub(super) fn add(&mut self, character: Option<char>, cell: Cell) -> Result<(), String> {
        let (is_missing, character) = (character.is_none(), character.unwrap_or(char::REPLACEMENT_CHARACTER));
        let end = cell.corner.saturating_add(cell.size);
        if self.pages.get(cell.page).is_none_or(|(page, _)| end.x > page.width() || end.y > page.height()) {
            return Err(format!("the glyph of {character:?} lies outside its image"));
        } else if cell.size.max_element() > LARGEST_GLYPH {
            return Err(format!("the glyph of {character:?} is over {LARGEST_GLYPH} pixels a side"));
        }
        self.reach =
            self.reach.max((cell.offset.abs() + cell.size.as_vec2()).max_element() + self.ascent.abs());
        if is_missing {
            self.missing = Some(cell);
            return Ok(());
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
        usize::from(glyph).checked_sub(1).map_or(self.missing.as_ref(), |index| self.cells.get(index))
    }

    /// What the sheet lacks, even a space, is as wide as its first glyph, or at least half an em.
    pub(super) fn advance(&self, glyph: u16) -> f32 {
        let usual = || self.cell(1).map_or(0.0, |cell| cell.advance).max(self.em / 2.0);
        self.cell(glyph).map_or_else(usual, |cell| cell.advance)
    }

    /// With straight alpha, row by row.
    pub(super) fn pixels(&self, cell: Cell) -> impl Iterator<Item = [u8; 4]> {
        let (page, ink) = &self.pages[cell.page];
        let rows = page
            .rgba()
            .chunks_exact(page.width() as usize)
            .skip(cell.corner.y as usize)
            .take(cell.size.y as usize);
        let pixels = rows.flat_map(move |row| &row[cell.corner.x as usize..][..cell.size.x as usize]);
        pixels.map(move |&[r, g, b, a]| match ink {
            Ink::Brightness => {
                let used = [r, g, b].into_iter().zip(self.is_filler).filter(|&(_, is_filler)| !is_filler);
                [255, 255, 255, used.map(|(level, _)| level).max().unwrap_or(r.max(g).max(b))]
            }
            Ink::Colors => [r, g, b, a],
        })
    }
}

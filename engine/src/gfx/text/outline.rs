//! A TrueType or OpenType face.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use swash::scale::ScaleContext;
use swash::{CacheKey, FontRef, NormalizedCoord};

/// A variable font's own default is often its thinnest.
const REGULAR: f32 = 400.0;
/// How many of a colour font's glyphs are tried, to see whether it can be drawn.
const SAMPLES: usize = 32;

#[derive(Clone)]
pub(super) struct Outlines {
    bytes: Arc<Cow<'static, [u8]>>,
    offset: u32,
    key: CacheKey,
    /// Its place on each axis, if it is variable.
    pub coords: Arc<[NormalizedCoord]>,
}

impl Outlines {
    pub(super) fn built_in() -> Self {
        let bytes = Arc::new(epaint_default_fonts::HACK_REGULAR.into());
        Self { bytes, offset: 0, key: CacheKey::new(), coords: Arc::default() }
    }

    pub(super) fn new(bytes: Cow<'static, [u8]>) -> Result<Self, &'static str> {
        let font = FontRef::from_index(&bytes, 0).ok_or("not a TrueType, OpenType or BMFont file")?;
        if !tables_are_whole(&bytes, font.offset as usize).unwrap_or(false) {
            return Err("the font is cut short");
        }
        if guarded(|| font.metrics(&[]))
            .is_none_or(|metrics| metrics.units_per_em < 16 || metrics.glyph_count == 0)
        {
            return Err("the font is corrupt");
        }
        let has = |tag: &[u8; 4]| font.table(u32::from_be_bytes(*tag)).is_some();
        if !(has(b"glyf") && has(b"loca")
            || [b"CFF ", b"CFF2", b"CBDT", b"EBDT", b"sbix"].into_iter().any(has))
        {
            return Err("the font has neither outlines nor bitmaps");
        }
        if ![b"cmap", b"hhea", b"hmtx"].into_iter().all(has) {
            return Err("the font lacks its character map or its metrics");
        }
        let in_bitmaps = has(b"CBDT") || has(b"sbix");
        if (has(b"COLR") || has(b"SVG ")) && !in_bitmaps && guarded(|| is_mostly_blank(font)) == Some(true) {
            return Err(
                "its glyphs are in COLR version 1 or SVG, which cannot be drawn; use its COLR version 0 or bitmap edition",
            );
        }
        Ok(Self { offset: font.offset, key: font.key, bytes: Arc::new(bytes), coords: Arc::default() }
            .with_weight(REGULAR))
    }

    pub(super) fn with_weight(&self, weight: f32) -> Self {
        let coords = guarded(|| self.as_swash().variations().normalized_coords([("wght", weight)]).collect());
        Self { coords: coords.unwrap_or_default(), ..self.clone() }
    }

    pub(super) fn has_colors(&self) -> bool {
        [b"COLR", b"CBDT", b"sbix"].into_iter().any(|tag| self.table(tag).is_some())
    }

    /// In ems, by the box that the font gives around all its glyphs.
    pub(super) fn reach(&self) -> f32 {
        let number =
            |at: usize| Some(f32::from(i16::from_be_bytes(*self.table(b"head")?.get(at..)?.first_chunk()?)));
        let (units_per_em, corners) = (number(18).unwrap_or(1.0), [36, 38, 40, 42].map(number));
        corners.into_iter().flatten().map(f32::abs).fold(0.0, f32::max) / units_per_em.max(1.0)
    }

    /// As the font states it. One with rules that does not say, or that has Apple's, could have rules of any length.
    pub(super) fn max_context(&self) -> u16 {
        let has = |tags: [&[u8; 4]; 2]| tags.into_iter().any(|tag| self.table(tag).is_some());
        let stated = || Some(u16::from_be_bytes(*self.table(b"OS/2")?.get(94..)?.first_chunk()?));
        match (has([b"morx", b"kerx"]), has([b"GSUB", b"GPOS"])) {
            (true, _) => u16::MAX,
            (false, true) => stated().filter(|&glyphs| glyphs > 0).unwrap_or(u16::MAX),
            (false, false) => 2,
        }
    }

    fn table(&self, tag: &[u8; 4]) -> Option<&[u8]> {
        self.as_swash().table(u32::from_be_bytes(*tag))
    }

    pub(super) fn as_swash(&self) -> FontRef<'_> {
        FontRef { data: &self.bytes, offset: self.offset, key: self.key }
    }
}

fn is_mostly_blank(font: FontRef) -> bool {
    let (mut glyphs, mut context) = (Vec::new(), ScaleContext::new());
    font.charmap().enumerate(|character, glyph| glyphs.extend((character > ' '.into()).then_some(glyph)));
    let mut scaler = context.builder(font).size(16.0).build();
    let tried = glyphs.iter().step_by(glyphs.len().div_ceil(SAMPLES).max(1));
    let blank = tried.clone().filter(|&&glyph| {
        let outline = scaler.scale_color_outline(glyph).or_else(|| scaler.scale_outline(glyph));
        outline.is_none_or(|outline| outline.points().is_empty())
    });
    2 * blank.count() > tried.count()
}

fn tables_are_whole(bytes: &[u8], directory: usize) -> Option<bool> {
    let number = |at: usize| Some(u64::from(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)));
    let tables = (number(directory + 4)? >> 16) as usize;
    let mut records = (0..tables).map(|table| directory + 12 + 16 * table);
    records.try_fold(true, |whole, record| {
        Some(whole && number(record + 8)? + number(record + 12)? <= bytes.len() as u64)
    })
}

/// swash reads a font's tables only as it needs them, and can panic on a damaged one.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

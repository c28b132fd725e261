use std::borrow::Cow;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use swash::{CacheKey, FontRef};

use crate::assets::Asset;
use crate::error::{Error, Result};

/// A TrueType or OpenType font, for [`TextStyle::font`](crate::TextStyle::font). Cloning is cheap.
#[derive(Clone)]
pub struct Font {
    bytes: Rc<Cow<'static, [u8]>>,
    offset: u32,
    pub(crate) key: CacheKey,
}

impl Font {
    /// Loads a TTF or OTF file, or the first font of a collection.
    ///
    /// # Errors
    /// If the file is missing, cut short or not such a font.
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        let asset = asset.into();
        let bytes = asset.read()?;
        let problem = |reason: &str| Error::file(asset.path(), reason);
        let font =
            FontRef::from_index(&bytes, 0).ok_or_else(|| problem("not a TrueType or OpenType font"))?;
        if !tables_are_whole(&bytes, font.offset as usize).unwrap_or(false) {
            return Err(problem("the font is cut short"));
        }
        if guarded(|| font.metrics(&[]))
            .is_none_or(|metrics| metrics.units_per_em < 16 || metrics.glyph_count == 0)
        {
            return Err(problem("the font is corrupt"));
        }
        let has = |tag: &[u8; 4]| font.table(u32::from_be_bytes(*tag)).is_some();
        if !(has(b"glyf") && has(b"loca") || has(b"CFF ") || has(b"CFF2")) {
            return Err(problem("the font has no outlines; bitmap fonts are not supported"));
        }
        if ![b"cmap", b"hhea", b"hmtx"].into_iter().all(has) {
            return Err(problem("the font lacks its character map or its metrics"));
        }
        Ok(Self { offset: font.offset, key: font.key, bytes: Rc::new(bytes) })
    }

    pub(crate) fn built_in() -> Self {
        Self { bytes: Rc::new(epaint_default_fonts::HACK_REGULAR.into()), offset: 0, key: CacheKey::new() }
    }

    pub(crate) fn as_swash(&self) -> FontRef<'_> {
        FontRef { data: &self.bytes, offset: self.offset, key: self.key }
    }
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
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} bytes)", self.bytes.len())
    }
}

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use glam::uvec2;
use rustc_hash::FxBuildHasher;
use swash::{CacheKey, FontRef};

use super::bitmap::Sheet;
use super::bmfont;
use super::outline::Outlines;
use crate::assets::{Asset, Followed, Followers, Image, limit, refuse_foreign};
use crate::error::{Error, Result};
use crate::timed::timed;

/// A font, for [`TextStyle::font`](crate::TextStyle::font). The default is the built-in one. Cloning is cheap.
/// With [hot reload](crate::Config::hot_reload) it is loaded again when its files change.
///
/// ```no_run
/// # fn load() -> engine::Result<engine::Font> {
/// use engine::Font;
///
/// let bold = Font::load("assets/latin.ttf")?.weight(700.0).fallback(&Font::load("assets/japanese.otf")?);
/// # Ok(bold)
/// # }
/// ```
#[derive(Clone)]
pub struct Font {
    /// Equal for fonts that were made alike, so that the caches know them.
    pub(super) id: u64,
    /// At least one.
    pub(super) faces: Arc<[Face]>,
}

#[derive(Clone)]
pub(super) struct Face {
    pub id: u64,
    pub glyphs: Glyphs,
    /// What its files hold now, and which version of them this is.
    pub file: Option<(Arc<Followed<Face>>, u32)>,
    pub weight: Option<f32>,
}

#[derive(Clone)]
pub(super) enum Glyphs {
    Outlines(Outlines),
    Bitmap(Arc<Sheet>),
}

impl Font {
    /// Loads a TTF or OTF file, the first font of a collection, or a BMFont file in text or XML, with its
    /// images from the folder beside it. A bitmap font is drawn unscaled at the size that its file states.
    ///
    /// # Errors
    /// If a file is missing, cut short or not such a font, or its glyphs are of a kind that cannot be drawn.
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        Self::load_with_pages(asset, [])
    }

    /// Like [`load`](Self::load), for a BMFont whose images are not on disk, but [embedded](crate::embed) or in memory. They are matched
    /// by their file names.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with_pages(asset: impl Into<Asset>, pages: impl IntoIterator<Item = Asset>) -> Result<Self> {
        let _timed = timed("Font::load");
        let (face, files) = Face::load(&Vec::from_iter(std::iter::once(asset.into()).chain(pages)))?;
        let file = Followed::new(face.clone(), files, |files| Ok(Face::load(files)?.0));
        Ok(Self::from_faces([Face { file: Some((file, 0)), ..face }].into()))
    }

    /// A bitmap font whose `characters` fill cells of `width` × `height` pixels, row by row. It is drawn
    /// unscaled at a size of `height`. An image with no transparency is taken as light glyphs on black. Its
    /// baseline, on which a fallback's letters stand, is where most of its own letters end.
    ///
    /// # Errors
    /// If the image has fewer cells than there are characters.
    pub fn from_grid(image: &Image, width: u32, height: u32, characters: &str) -> Result<Self> {
        let sheet = Sheet::from_grid(image, uvec2(width, height), characters);
        let sheet = sheet.map_err(|reason| Error::misuse(format!("the grid is no font: {reason}")))?;
        Ok(Self::of(Glyphs::Bitmap(Arc::new(sheet))))
    }

    /// Takes the characters that this font lacks from `other`. Lines keep this font's height.
    #[must_use]
    pub fn fallback(&self, other: &Self) -> Self {
        Self::from_faces(self.faces.iter().chain(&*other.faces).cloned().collect())
    }

    /// Sets the weight of a variable font and of its fallbacks. Defaults to 400, and 700 is bold. Fonts that are not
    /// variable stay as they are.
    #[must_use]
    pub fn weight(&self, weight: f32) -> Self {
        Self::from_faces(self.faces.iter().map(|face| face.with_weight(weight)).collect())
    }

    /// As its files are now.
    pub(crate) fn current(&self, followers: &Followers) -> Cow<'_, Self> {
        let files = || self.faces.iter().filter_map(|face| face.file.as_ref());
        files().for_each(|(file, _)| followers.meet(file));
        if files().all(|(file, version)| file.version() == *version) {
            return Cow::Borrowed(self);
        }
        let current = |face: &Face| {
            let newest = face.file.as_ref().map_or_else(|| face.clone(), |(file, _)| file.get());
            face.weight.map_or(newest.clone(), |weight| newest.with_weight(weight))
        };
        Cow::Owned(Self::from_faces(self.faces.iter().map(current).collect()))
    }

    pub(crate) fn is_bitmap(&self, face: u16) -> bool {
        matches!(self.faces[usize::from(face)].glyphs, Glyphs::Bitmap(_))
    }

    fn of(glyphs: Glyphs) -> Self {
        Self::from_faces([Face::of(glyphs)].into())
    }

    fn from_faces(faces: Arc<[Face]>) -> Self {
        Self { id: faces.iter().fold(0, |id, face| FxBuildHasher.hash_one((id, face.id))), faces }
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| Font::of(Glyphs::Outlines(Outlines::built_in())));
        BUILT_IN.clone()
    }
}

impl Face {
    fn of(glyphs: Glyphs) -> Self {
        Self { id: CacheKey::new().value(), glyphs, file: None, weight: None }
    }

    /// From a font's file, followed by any pages for it. Also returns the files that it used, in the same order.
    fn load(files: &[Asset]) -> Result<(Self, Vec<Asset>)> {
        let (asset, bytes) = (&files[0], files[0].read_within(limit::FONT)?);
        let problem = |reason: &str| Error::file(asset.path(), reason);
        refuse_foreign(&bytes, "TrueType, OpenType, or BMFont in text or XML")
            .map_err(|reason| problem(&reason))?;
        let text = FontRef::from_index(&bytes, 0)
            .is_none()
            .then(|| asset.read_text_lossy(limit::FONT).ok())
            .flatten();
        let (glyphs, mut used) = match text.filter(|text| bmfont::is_bmfont(text)) {
            Some(text) => bmfont::read(asset, &text, &files[1..])
                .map(|(sheet, pages)| (Glyphs::Bitmap(sheet.into()), pages))?,
            None => (Glyphs::Outlines(Outlines::new(bytes).map_err(problem)?), Vec::new()),
        };
        used.insert(0, asset.clone());
        Ok((Self::of(glyphs), used))
    }

    fn with_weight(&self, weight: f32) -> Self {
        let face = Self { weight: Some(weight), ..self.clone() };
        match &self.glyphs {
            Glyphs::Outlines(outlines) if !outlines.coords.is_empty() => {
                let outlines = outlines.with_weight(weight);
                let id = FxBuildHasher.hash_one((outlines.as_swash().key.value(), &outlines.coords));
                Self { id, glyphs: Glyphs::Outlines(outlines), ..face }
            }
            _ => face,
        }
    }

    pub(super) fn has_colors(&self) -> bool {
        matches!(&self.glyphs, Glyphs::Outlines(outlines) if outlines.has_colors())
    }

    /// How many ems a glyph's picture can reach from its place on the baseline.
    pub(super) fn reach(&self) -> f32 {
        match &self.glyphs {
            Glyphs::Outlines(outlines) => outlines.reach(),
            Glyphs::Bitmap(sheet) => sheet.reach / sheet.em,
        }
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.glyph(character) != 0
    }

    /// 0 for a character that it lacks.
    pub(super) fn glyph(&self, character: char) -> u16 {
        match &self.glyphs {
            Glyphs::Outlines(outlines) => outlines.as_swash().charmap().map(character),
            Glyphs::Bitmap(sheet) => sheet.glyph(character),
        }
    }

    /// The most glyphs that one of its rules for ligatures or kerning spans.
    pub(super) fn max_context(&self) -> u16 {
        match &self.glyphs {
            Glyphs::Outlines(outlines) => outlines.max_context(),
            Glyphs::Bitmap(_) => 2,
        }
    }

    /// In ems: from the top of a line to its baseline, and to the next line; and the width of a space.
    pub(super) fn metrics(&self) -> [f32; 3] {
        match &self.glyphs {
            Glyphs::Outlines(outlines) => {
                let font = outlines.as_swash();
                let line = font.metrics(&outlines.coords).scale(1.0);
                let space =
                    font.glyph_metrics(&outlines.coords).scale(1.0).advance_width(font.charmap().map(' '));
                [line.ascent, line.ascent + line.descent + line.leading, space]
            }
            Glyphs::Bitmap(sheet) => [sheet.ascent, sheet.line_height, sheet.advance(sheet.glyph(' '))]
                .map(|pixels| pixels / sheet.em),
        }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} faces)", self.faces.len())
    }
}

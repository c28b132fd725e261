//! Reads AngelCode's BMFont files, as text or XML: both are tags with `key=value` pairs.

use glam::{uvec2, vec2};

use super::bitmap::{Cell, Sheet};
use crate::assets::{Asset, Image};
use crate::error::{Error, Result};

const MOST_PAGES: usize = 64;

pub(super) fn is_bmfont(text: &str) -> bool {
    tags(text).any(|tag| tag.name() == "common")
}

/// `asset` is where `text` came from. Its images lie beside it.
pub(super) fn read(asset: &Asset, text: &str) -> Result<Sheet> {
    let (mut sheet, problem) = (Sheet::default(), |reason: String| Error::file(asset.path(), reason));
    let named = |name: &'static str| tags(text).filter(move |tag| tag.name() == name);
    if named("page").count() > MOST_PAGES {
        return Err(problem(format!("it has more than {MOST_PAGES} pages")));
    }
    for page in named("page") {
        let file = page.value("file").map_err(problem)?.replace('\\', "/").replace("&amp;", "&");
        sheet.add_page(Image::load(asset.path().with_file_name(file))?);
    }
    tags(text).try_for_each(|tag| tag.apply(&mut sheet)).map_err(problem)?;
    let promised = named("chars").find_map(|tag| tag.number("count").ok()).unwrap_or(1.0);
    // Some tools count one too many.
    if named("char").count() < (promised as usize).saturating_sub(1).max(1) {
        return Err(problem(format!(
            "it is cut short: it has {} of {promised} glyphs",
            named("char").count()
        )));
    }
    sheet.em = if sheet.em > 0.0 { sheet.em } else { sheet.line_height };
    if sheet.em > 0.0 { Ok(sheet) } else { Err(problem("its size and line height are 0".into())) }
}

fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let separator = if text.trim_start().starts_with('<') { '<' } else { '\n' };
    text.split(separator).map(|tag| Tag(tag.trim()))
}

struct Tag<'a>(&'a str);

impl Tag<'_> {
    fn name(&self) -> &str {
        self.0.split_whitespace().next().unwrap_or_default()
    }

    fn value(&self, key: &str) -> Result<&str, String> {
        let is_key = |before: &str| {
            before.ends_with(char::is_whitespace) && before.matches('"').count().is_multiple_of(2)
        };
        let mut starts = self.0.match_indices(key).filter(|&(at, _)| is_key(&self.0[..at]));
        let rest = starts.find_map(|(at, _)| self.0[at + key.len()..].strip_prefix('='));
        let value = rest.and_then(|rest| match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split(quote).next(),
            _ => rest.split_whitespace().next(),
        });
        value.ok_or_else(|| format!("`{:.80}` has no `{key}`", self.0))
    }

    fn number(&self, key: &str) -> Result<f32, String> {
        let number = self.value(key)?.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| format!("in `{:.80}`, `{key}` is not a number", self.0))
    }

    /// `None` for the id of -1, which marks the glyph for missing characters.
    fn character(&self, key: &str) -> Result<Option<char>, String> {
        Ok(Some(self.number(key)?).filter(|&code| code >= 0.0).and_then(|code| char::from_u32(code as u32)))
    }

    fn apply(&self, sheet: &mut Sheet) -> Result<(), String> {
        let pair = |x, y| Ok::<_, String>(vec2(self.number(x)?, self.number(y)?));
        match self.name() {
            // Negative if the tool matched the height of the characters, not of the line.
            "info" => sheet.em = self.number("size").unwrap_or(0.0).abs(),
            "common" if self.number("packed") == Ok(1.0) => {
                return Err("its glyphs are packed into colour channels; export it without that".into());
            }
            "common" => [sheet.line_height, sheet.ascent] = pair("lineHeight", "base")?.into(),
            "char" => {
                let cell = Cell {
                    page: self.number("page").unwrap_or(0.0) as usize,
                    corner: pair("x", "y")?.as_uvec2(),
                    size: uvec2(self.number("width")? as u32, self.number("height")? as u32),
                    offset: pair("xoffset", "yoffset")?,
                    advance: self.number("xadvance")?,
                };
                self.character("id")?.map_or(Ok(()), |character| sheet.add(character, cell))?;
            }
            "kerning" => {
                let (characters, amount) =
                    (self.character("first")?.zip(self.character("second")?), self.number("amount")?);
                sheet.kerning.extend(characters.map(|characters| (characters, amount)));
            }
            _ => {}
        }
        Ok(())
    }
}

//! Reads AngelCode's BMFont files, by the format's own description.
//!
//! Offsets and advances already hold `padding`, `spacing`, `stretchH` and `outline`, so those need no reading.

use std::collections::BTreeMap;

use encoding_rs::Encoding;
use glam::{UVec2, uvec2, vec2};

use super::bitmap::{Cell, Sheet};
use super::tags::{Tag, tags};
use crate::assets::{Asset, Image};
use crate::error::{Error, Result};

const MOST_PAGES: usize = 64;
/// In `alphaChnl` and its kin: glyph and outline share one channel, for a shader to take apart.
const GLYPH_AND_OUTLINE: f32 = 2.0;
const ALL_ONES: f32 = 4.0;

pub(super) fn is_bmfont(text: &str) -> bool {
    tags(text).any(|tag| tag.name == "common")
}

/// `asset` is where `text` came from. Its pages are among those `given`, or else lie beside it. Also returns them.
pub(super) fn read(asset: &Asset, text: &str, given: &[Asset]) -> Result<(Sheet, Vec<Asset>)> {
    let problem = |reason: String| Error::file(asset.path(), reason);
    let (mut reader, mut pages) = (Reader::default(), Vec::new());
    let is_heading = |tag: &Tag| !["char", "kerning"].contains(&tag.name);
    tags(text).filter(is_heading).try_for_each(|tag| reader.heading(&tag)).map_err(problem)?;
    for file in reader.page_files.values() {
        let (page, image) = load_page(asset, file, given)?;
        reader.check_size(file, uvec2(image.width(), image.height())).map_err(problem)?;
        reader.sheet.add_page(image);
        pages.push(page);
    }
    tags(text).filter(|tag| !is_heading(tag)).try_for_each(|tag| reader.entry(&tag)).map_err(problem)?;
    Ok((reader.finish().map_err(problem)?, pages))
}

/// Some exporters write the path that the image had on their own machine.
fn load_page(font: &Asset, file: &str, given: &[Asset]) -> Result<(Asset, Image)> {
    let name = file.rsplit('/').next().unwrap_or(file);
    let is_full_path = file.starts_with('/') || file.contains(':');
    let beside = |file: &str| Asset::from(font.path().with_file_name(file));
    let load = |page: Asset| Image::load(&page).map(|image| (page, image));
    let named = |wanted: &str| given.iter().find(|page| page.path().ends_with(wanted));
    match named(file).or_else(|| named(name)) {
        Some(page) => load(page.clone()),
        None if is_full_path => load(beside(name)).or_else(|error| load(file.into()).or(Err(error))),
        None => load(beside(file)).or_else(|error| match error {
            Error::NotFound { .. } => load(beside(name)).or(Err(error)),
            error => Err(error),
        }),
    }
}

#[derive(Default)]
struct Reader {
    sheet: Sheet,
    /// By their ids.
    page_files: BTreeMap<u32, String>,
    page_size: UVec2,
    /// Windows' name for the code page of the ids, where they are not Unicode.
    charset: String,
    has_outline: bool,
    promised: u32,
    found: u32,
}

impl Reader {
    fn heading(&mut self, tag: &Tag) -> Result<(), String> {
        match tag.name {
            "info" => {
                // Negative if the tool matched the height of the characters, not of the line.
                self.sheet.em = tag.number("size").unwrap_or(0.0).abs();
                self.has_outline = tag.number("outline").is_ok_and(|width| width > 0.0);
                if tag.number("unicode") == Ok(0.0) {
                    self.charset = tag.value("charset").unwrap_or_default().to_uppercase();
                }
            }
            "common" if tag.number("packed") == Ok(1.0) => {
                return Err("its glyphs are `packed` into colour channels; export it without that".into());
            }
            "common" => {
                let mut channels = ["alphaChnl", "redChnl", "greenChnl", "blueChnl"].into_iter();
                if let Some(key) =
                    channels.find(|key| self.has_outline && tag.number(key) == Ok(GLYPH_AND_OUTLINE))
                {
                    return Err(format!(
                        "its `{key}` encodes glyph and outline together; export them to channels of their own"
                    ));
                }
                self.sheet.is_filler =
                    ["redChnl", "greenChnl", "blueChnl"].map(|key| tag.number(key) == Ok(ALL_ONES));
                (self.sheet.line_height, self.sheet.ascent) =
                    (tag.number("lineHeight")?, tag.number("base")?);
                self.page_size = uvec2(tag.count("scaleW").unwrap_or(0), tag.count("scaleH").unwrap_or(0));
            }
            "distanceField" if tag.value("fieldType").is_ok_and(|kind| kind != "none") => {
                return Err("it is a `distanceField` font; export it as plain glyphs".into());
            }
            "page" if self.page_files.len() == MOST_PAGES => {
                return Err(format!("it has more than {MOST_PAGES} pages"));
            }
            "page" => {
                let id = tag.number_or("id", self.page_files.len() as f32)? as u32;
                if self.page_files.insert(id, tag.value("file")?.replace('\\', "/")).is_some() {
                    return Err(format!("two pages have the `id` {id}"));
                }
            }
            "chars" => self.promised = tag.count("count").unwrap_or(0),
            _ => {}
        }
        Ok(())
    }

    /// An image that was cropped or padded still has its glyphs where the file says. One that was enlarged does not.
    fn check_size(&self, file: &str, size: UVec2) -> Result<(), String> {
        let (stated, ratio) = (self.page_size, size.as_vec2() / self.page_size.as_vec2());
        let is_scaled = size.cmpne(stated).all() && (stated.y as f32 * (ratio.x - ratio.y)).abs() < 1.0;
        let is_padded = Some(size.x) == stated.x.checked_next_power_of_two();
        if stated.min_element() > 1 && is_scaled && !is_padded {
            return Err(format!(
                "{file} is {}×{}, but `scaleW` and `scaleH` say {}×{}",
                size.x, size.y, stated.x, stated.y
            ));
        }
        Ok(())
    }

    fn entry(&mut self, tag: &Tag) -> Result<(), String> {
        if tag.name == "kerning" {
            let (pair, amount) =
                (self.character(tag, "first")?.zip(self.character(tag, "second")?), tag.number("amount")?);
            self.sheet.kerning.extend(pair.map(|pair| (pair, amount)));
            return Ok(());
        }
        if tag.value("rotated").is_ok_and(|rotated| ["true", "1"].contains(&&*rotated)) {
            return Err("it has `rotated` glyphs; export it without turning them".into());
        }
        let page = tag.number_or("page", self.page_files.keys().next().map_or(0.0, |&id| id as f32))?;
        let cell = Cell {
            page: (self.page_files.keys().position(|&id| id as f32 == page))
                .ok_or_else(|| format!("it has no `page` {page}"))?,
            corner: uvec2(tag.count("x")?, tag.count("y")?),
            size: uvec2(tag.count("width")?, tag.count("height")?),
            offset: vec2(tag.number("xoffset")?, tag.number("yoffset")?),
            advance: tag.number("xadvance")?,
        };
        self.found += 1;
        match self.character(tag, "id")? {
            // The id -1, which some tools write unsigned, marks the glyph for missing characters.
            None if ![-1.0, u32::MAX as f32].contains(&tag.number("id")?) => Ok(()),
            character => self.sheet.add(character, cell),
        }
    }

    /// `None` for a number that is no character.
    fn character(&self, tag: &Tag, key: &str) -> Result<Option<char>, String> {
        let code = tag.number(key)?;
        if !(128.0..256.0).contains(&code) || ["", "UNICODE", "UTF-8", "DEFAULT"].contains(&&*self.charset) {
            return Ok((code >= 0.0).then(|| char::from_u32(code as u32)).flatten());
        }
        let refusal = || format!("its `charset` is {}; export it as Unicode", self.charset);
        let byte = [code as u8];
        Ok(code_page(&self.charset).ok_or_else(refusal)?.decode_without_bom_handling(&byte).0.chars().next())
    }

    fn finish(self) -> Result<Sheet, String> {
        let Self { mut sheet, promised, found, .. } = self;
        // Some tools count one too many.
        if found < promised.saturating_sub(1).max(1) {
            return Err(format!("it is cut short: it has {found} of {} glyphs", promised.max(1)));
        }
        sheet.em = if sheet.em > 0.0 { sheet.em } else { sheet.line_height };
        if sheet.em > 0.0 { Ok(sheet) } else { Err("its size and line height are 0".into()) }
    }
}

fn code_page(charset: &str) -> Option<&'static Encoding> {
    Some(match charset {
        "ANSI" => encoding_rs::WINDOWS_1252,
        "EASTEUROPE" => encoding_rs::WINDOWS_1250,
        "RUSSIAN" => encoding_rs::WINDOWS_1251,
        "GREEK" => encoding_rs::WINDOWS_1253,
        "TURKISH" => encoding_rs::WINDOWS_1254,
        "BALTIC" => encoding_rs::WINDOWS_1257,
        _ => return None,
    })
}

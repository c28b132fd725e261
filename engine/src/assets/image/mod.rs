//! Pixels in memory, and the files that they come from.

mod decode;
mod orientation;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

use super::asset::Asset;
use super::limit;
use crate::error::{Error, Result};
use crate::pack::{Pack, pack_bytes, unpack_bytes};
use crate::system;

/// Pixels in memory: 8-bit RGBA with straight alpha, the top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
}

impl Pack for Image {
    fn pack(&self, out: &mut Vec<u8>) {
        (self.width, self.height).pack(out);
        pack_bytes(&self.pixels, out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let (width, height) = Pack::unpack(bytes)?;
        Self::new(width, height, unpack_bytes(bytes)?.into()).ok()
    }
}

#[cfg(feature = "state")]
serde_as_packed!(Image);

impl Image {
    /// The max width or height, in pixels.
    pub const MAX_SIDE: u32 = 16384;

    /// Makes an image from `pixels`, which have four bytes each.
    ///
    /// # Errors
    ///
    /// If a side is 0 or over [`Image::MAX_SIDE`], or `pixels` is not `width * height * 4` bytes.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            let wanted = format!("1 to {} pixels a side", Self::MAX_SIDE);
            return Err(Error::invalid("an image's size", (width, height), wanted));
        }
        let length = width as usize * height as usize * 4;
        if pixels.len() != length {
            let what = format!("the number of bytes of a {width}x{height} RGBA image");
            return Err(Error::invalid(what, pixels.len(), length));
        }
        Ok(Self { width, height, pixels })
    }

    /// Loads a PNG or a JPEG, whatever its file extension. A photo is rotated as its EXIF orientation says. Colour
    /// profiles are ignored.
    ///
    /// # Errors
    ///
    /// If the file is missing, damaged or of another format, or if a side is over [`Image::MAX_SIDE`].
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        Self::load_within(&asset.into(), Self::MAX_SIDE)
    }

    /// Like `load`, but refuses a side over `max_side`. It checks the header, before it allocates the pixels.
    pub(crate) fn load_within(asset: &Asset, max_side: u32) -> Result<Self> {
        let _timed = crate::timed::timed("Image::load");
        decode::decode(&asset.read_within(limit::IMAGE)?, max_side.min(Self::MAX_SIDE))
            .map_err(|reason| Error::file(asset.path(), reason))
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The bytes of all pixels, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The pixel `x` from the left and `y` from the top, or `None` outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height).then(|| self.rgba()[(y * self.width + x) as usize])
    }

    pub(crate) fn rgba(&self) -> &[[u8; 4]] {
        self.pixels.as_chunks().0
    }

    /// Writes the image as a PNG, and creates its folder if needed. In a browser, the file is offered as a download.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let png = self.encode_png().map_err(|error| Error::file(path, error))?;
        system::write(path, &png).map_err(|error| Error::file(path, format!("cannot write it: {error}")))
    }

    pub(crate) fn encode_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}

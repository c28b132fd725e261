//! Rotates a photo upright. A camera stores the rows as its sensor read them, and notes in EXIF how it was held.

use super::Image;

const ORIENTATION_TAG: u32 = 0x0112;
const ENTRY_LENGTH: usize = 12;

/// If the EXIF data is damaged, the image stays as it is stored. Image viewers do the same.
pub(super) fn upright(stored: Image, exif: Option<&[u8]>) -> Image {
    let (transpose, mirror_x, mirror_y) = match exif.and_then(orientation) {
        Some(2) => (false, true, false),
        Some(3) => (false, true, true),
        Some(4) => (false, false, true),
        Some(5) => (true, false, false),
        Some(6) => (true, false, true),
        Some(7) => (true, true, true),
        Some(8) => (true, true, false),
        _ => return stored,
    };
    let (width, height) =
        if transpose { (stored.height, stored.width) } else { (stored.width, stored.height) };
    let mut pixels = Vec::with_capacity(stored.pixels.len());
    for y in 0..height {
        for x in 0..width {
            let (x, y) = if transpose { (y, x) } else { (x, y) };
            let x = if mirror_x { stored.width - 1 - x } else { x };
            let y = if mirror_y { stored.height - 1 - y } else { y };
            pixels.extend(stored.rgba()[(y * stored.width + x) as usize]);
        }
    }
    Image { width, height, pixels }
}

/// EXIF is a TIFF file: a byte order, then the offset of a counted list of tagged entries.
fn orientation(exif: &[u8]) -> Option<u32> {
    let big_endian = exif.starts_with(b"MM");
    let number = |bytes: &[u8], at: usize, length: usize| {
        let digits = bytes.get(at..at + length)?.iter();
        let push = |number, &byte| number << 8 | u32::from(byte);
        Some(if big_endian { digits.fold(0, push) } else { digits.rfold(0, push) })
    };
    let list = exif.get(number(exif, 4, 4)? as usize..)?;
    let count = number(list, 0, 2)? as usize;
    let mut entries = list[2..].chunks_exact(ENTRY_LENGTH).take(count);
    number(entries.find(|entry| number(entry, 0, 2) == Some(ORIENTATION_TAG))?, 8, 2)
}

//! Names the formats that people have, and the engine does not read.

/// Where a signature stands, the signature, and what it marks.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"GIF8", "a GIF image"),
    (8, b"WEBP", "a WebP image"),
    (0, b"8BPS", "a Photoshop (PSD) image"),
    (0, b"gimp xcf", "a GIMP image"),
    (0, b"II*\0", "a TIFF image"),
    (0, b"MM\0*", "a TIFF image"),
    (0, b"DDS ", "a DDS image"),
    (0, b"qoif", "a QOI image"),
    (0, b"<svg", "an SVG image"),
    (4, b"ftypavif", "an AVIF image"),
    (4, b"ftypheic", "a HEIC image"),
    (0, b"wOFF", "a WOFF font"),
    (0, b"wOF2", "a WOFF2 font"),
    (0, b"BMF\x03", "a binary BMFont file"),
    (28, b"OpusHead", "Opus audio"),
    (4, b"ftyp", "MP4 or AAC audio"),
    (8, b"AIF", "AIFF audio"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska audio"),
    (0, b"\x30\x26\xb2\x75", "Windows Media audio"),
    (0, b"MThd", "a MIDI file"),
    (0, b"Extended Module:", "a tracker module"),
    (0, b"IMPM", "a tracker module"),
    (0, b"PK\x03\x04", "a zip archive"),
];

/// `wanted` names the formats to convert it to.
pub(crate) fn refuse_foreign(file: &[u8], wanted: &str) -> Result<(), String> {
    if file.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, not the file; run `git lfs pull`".into());
    }
    let signed = SIGNATURES
        .iter()
        .find(|(at, signature, _)| file.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
    let kind = signed.map(|&(.., kind)| kind).or(match file {
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some("a BMP image"),
        [_, _, _, _, 0xe0, 0xa5, ..] => Some("an Aseprite image"),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'A',
            b'V',
            b'E',
            b'f',
            b'm',
            b't',
            b' ',
            _,
            _,
            _,
            _,
            2 | 0x11,
            0,
            ..,
        ] => Some("ADPCM audio"),
        // It has no signature, only few values that its header can hold.
        [
            _,
            0 | 1,
            1..=3 | 9..=11,
            _,
            _,
            _,
            _,
            0 | 15 | 16 | 24 | 32,
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            8 | 15 | 16 | 24 | 32,
            ..,
        ] => Some("a TGA image"),
        _ => None,
    });
    kind.map_or(Ok(()), |kind| Err(format!("it is {kind}, which is not supported; save it as {wanted}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_file_is_named_with_what_to_convert_it_to() {
        let ogg = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
        for (file, kind) in [
            (&b"\0\0\x0a\0\0\0\0\0\0\0\0\0\x10\0\x10\0\x20\x08"[..], "a TGA image"),
            (b"8BPS\0\x01", "PSD"),
            (b"wOFF\0\x01\0\0", "a WOFF font"),
            (b"RIFF\0\0\0\0WAVEfmt \x14\0\0\0\x11\0", "ADPCM"),
            (&ogg, "Opus"),
        ] {
            let error = refuse_foreign(file, "PNG").unwrap_err();
            assert!(error.contains(kind) && error.ends_with("save it as PNG"), "{error}");
        }
        assert_eq!(refuse_foreign(epaint_default_fonts::HACK_REGULAR, "PNG"), Ok(()));
    }
}

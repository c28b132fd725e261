//! Recognises common file formats that the engine does not read, so that an error can name them.

/// Each entry is a signature's offset in the file, its bytes, and the format's name.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"GIF8", "a GIF image"),
    (8, b"WEBP", "a WebP image"),
    (0, b"BMF\x03", "a binary BMFont file"),
    (0, b"BM", "a BMP image"),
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

/// Returns an error if `file` has such a format. `wanted` names the formats to convert it to.
pub(crate) fn refuse_foreign(file: &[u8], wanted: &str) -> Result<(), String> {
    if file.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, not the file; run `git lfs pull`".into());
    }
    let has = |at: usize, bytes: &[u8]| file.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    let is_one_of = |at: usize, values: &[u8]| file.get(at).is_some_and(|value| values.contains(value));
    let is_adpcm = has(8, b"WAVEfmt ") && (has(20, b"\x02\0") || has(20, b"\x11\0"));
    // TGA has no signature. But its palette, kind and depth fields can hold only a few values.
    let is_tga = is_one_of(1, &[0, 1])
        && is_one_of(2, &[1, 2, 3, 9, 10, 11])
        && is_one_of(7, &[0, 15, 16, 24, 32])
        && is_one_of(16, &[8, 15, 16, 24, 32]);
    // Check the depth too, since Aseprite's two bytes alone could be part of a WAV's length.
    let is_aseprite = has(4, b"\xe0\xa5") && is_one_of(12, &[8, 16, 32]);
    let signed = SIGNATURES.iter().find(|&&(at, signature, _)| has(at, signature)).map(|&(.., kind)| kind);
    let kind = signed
        .or(is_adpcm.then_some("ADPCM audio"))
        .or(is_aseprite.then_some("an Aseprite image"))
        .or(is_tga.then_some("a TGA image"));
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

//! Decodes text as editors save it.

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Also returns whether any bytes had to become U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Result<(String, bool), &'static str> {
    let (text, _, replaced) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err("it is not text, or it is UTF-16 with no byte-order mark; save it as UTF-8");
    }
    Ok((plain(&text), replaced))
}

/// Returns `text` with no byte-order mark, and with `\n` at the end of each line.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::assets::Asset;

    fn read(bytes: &[u8]) -> Result<String, String> {
        Asset::from_bytes("level.txt", bytes.to_vec()).read_text().map_err(|error| error.to_string())
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert_eq!(read(b"one\r\ncaf\xe9").unwrap_err(), "level.txt: line 2 is not UTF-8; save it as UTF-8");
    }

    #[test]
    fn damaged_utf16_and_binary_files_are_refused() {
        for bytes in [&b"\xff\xfea\0b"[..], b"\xff\xfe\x00\xd8", b"a\0b\0", b"\xff\xfe\0\0a\0\0\0"] {
            assert!(read(bytes).is_err(), "{bytes:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn every_encoding_and_line_end_gives_the_same_text(text in "[a-z \né漢🎮]{0,30}") {
            for line_end in ["\n", "\r\n", "\r"] {
                let plain = text.replace('\n', line_end);
                let marked = format!("\u{feff}{plain}");
                let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [plain.into_bytes(), marked.into_bytes(), little, big] {
                    prop_assert_eq!(&read(&bytes).unwrap(), &text);
                }
            }
        }
    }
}

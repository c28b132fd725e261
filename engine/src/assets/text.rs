//! Text as editors save it.

/// Decodes UTF-8, UTF-16 with a byte-order mark, or Latin-1, and makes every line end `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => utf8_or_latin1(rest),
    };
    if text.contains('\0') {
        return Err("it is not text, or it is UTF-16 with no byte-order mark; save it as UTF-8");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, &'static str> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd_byte.is_empty()).ok_or("its UTF-16 is cut off or damaged")
}

/// Piece by piece, because a file that two editors have touched can hold both.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::decode;

    #[test]
    fn latin1_is_read_also_among_utf8() {
        assert_eq!(decode(b"// caf\xe9 \xc3\xa9t\xe9").unwrap(), "// café été");
    }

    #[test]
    fn damaged_utf16_and_binary_files_are_refused() {
        for bytes in [&b"\xff\xfea\0b"[..], b"\xff\xfe\x00\xd8", b"a\0b\0", b"\xff\xfe\0\0a\0\0\0"] {
            assert!(decode(bytes).is_err(), "{bytes:?}");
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
                    prop_assert_eq!(&decode(&bytes).unwrap(), &text);
                }
            }
        }
    }
}

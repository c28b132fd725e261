//! File names that Linux, macOS and Windows all take.

use crate::error::{Error, Result};

/// Leaves room for a suffix within the usual limit of 255 bytes.
const MAX_BYTES: usize = 200;
const TRIMMED: [char; 2] = ['.', ' '];

/// The rules are the same everywhere, so that a game made on one system saves on the others.
pub(crate) fn check_name(name: &str) -> Result<()> {
    let wanted = if name.is_empty() || name.len() > MAX_BYTES {
        &format!("1 to {MAX_BYTES} bytes long")
    } else if name.contains(is_forbidden) {
        r#"a plain file name, with no control character and none of / \ : * ? " < > |"#
    } else if name.trim_matches(TRIMMED) != name {
        "a name that neither starts nor ends with a dot or a space"
    } else if is_device(name) {
        "a name that Windows does not keep for a device"
    } else {
        return Ok(());
    };
    Err(Error::invalid("a save's name", name, wanted))
}

/// False for the other files in the save folder: temporary files, crash logs, and unreadable saves that were kept.
pub(super) fn is_save(name: &str) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let crash = name.strip_prefix("crash-").and_then(|rest| rest.strip_suffix(".log"));
    let is_crash_log = crash.is_some_and(|when| when == "no-display" || is_number(when));
    let was_kept = name.rsplit_once(".unreadable-").is_some_and(|(_, number)| is_number(number));
    check_name(name).is_ok() && !is_crash_log && !was_kept
}

/// A name like `id` that passes [`check_name`]. Changing this would lose players their saves.
pub(super) fn make_safe(id: &str) -> String {
    let mut name = id.trim_matches(TRIMMED).replace(is_forbidden, "_");
    if name.is_empty() || is_device(&name) {
        name.insert(0, '_');
    }
    while name.len() > MAX_BYTES || name.ends_with(TRIMMED) {
        name.pop();
    }
    // The shortened name may be a device's.
    if is_device(&name) { make_safe(&name) } else { name }
}

fn is_forbidden(character: char) -> bool {
    character.is_control() || r#"/\:*?"<>|"#.contains(character)
}

/// Whether Windows keeps this name for a device. An extension makes no difference.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_id_cannot_lead_out_of_the_data_folder() {
        assert_eq!(make_safe("../Été: 2?"), "_Été_ 2_");
    }

    #[test]
    fn a_name_must_be_valid_on_every_system() {
        for name in ["slot 1.json", "été", "console", "com10", "a.nul"] {
            check_name(name).unwrap();
            assert_eq!(make_safe(name), name);
        }
        let long = format!("con{}é", " ".repeat(200));
        for name in
            ["", "..", ".a", "a.", "a ", "a/b", r"a\b", "c:", "a\n", "NUL", "Com1.txt", "aux .x", &long]
        {
            assert!(check_name(name).unwrap_err().to_string().contains(&format!("{name:?}")));
            check_name(&make_safe(name)).unwrap();
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_id_gives_a_valid_folder_name(id in "(con|LPT1|[. /]){0,4}.{0,120}") {
            prop_assert!(check_name(&make_safe(&id)).is_ok());
        }
    }
}

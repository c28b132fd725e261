//! What a system asks of a program before it starts it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use crate::cargo::Built;
use crate::{Result, at};

/// `contents` is what goes into the zip.
pub(super) fn meet(built: &Built, contents: &Path) -> Result {
    if built.target.contains("darwin") {
        sign(&contents.join(format!("{}.app", built.name)))?;
    } else if let Some((major, minor)) = newest_glibc(&fs::read(&built.program).map_err(at(&built.program))?)
    {
        println!("Players need glibc {major}.{minor} or later. For older systems, ship from an older one.");
    }
    Ok(())
}

/// Ad hoc, which takes no account. Apple Silicon calls a bundle with no signature damaged.
fn sign(bundle: &Path) -> Result {
    for (tool, arguments) in [("codesign", &["--force", "--sign", "-"][..]), ("rcodesign", &["sign"])] {
        match Command::new(tool).args(arguments).arg(bundle).status() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Ok(status) if status.success() => return Ok(()),
            _ => return Err(format!("no zip was made: {tool} could not sign the game").into()),
        }
    }
    Err("no zip was made: a Mac needs a signature; ship from one, or run: cargo install apple-codesign"
        .into())
}

/// Of the symbol versions that a Linux program names.
fn newest_glibc(program: &[u8]) -> Option<(u32, u32)> {
    let version = |name: &[u8]| {
        let mut numbers = str::from_utf8(name.strip_prefix(b"GLIBC_")?).ok()?.split('.').map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    };
    program.split(|&byte| byte == 0).filter_map(version).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(newest_glibc(b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0GLIBC_PRIVATE\0"), Some((2, 34)));
        assert_eq!(newest_glibc(b"MZ\0"), None);
    }
}

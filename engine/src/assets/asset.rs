//! A file of the game, on disk or in memory.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use super::watch::Watch;
use super::{limit, text};
use crate::error::{Error, Result};
use crate::system::{check_length, find_asset, read};
use crate::timed::timed;

/// A file to load: a path, bytes in memory, or a file built in with [`embed!`](crate::embed).
///
/// The engine looks for a relative path in these folders, in this order:
///
/// 1. the package that `cargo run` or `cargo test` started;
/// 2. the package and the workspace whose `target` folder holds the executable;
/// 3. the executable's folder, and on macOS its bundle's `Resources`;
/// 4. the working directory.
///
/// In a browser it looks in the site's `assets/` folder. The path is the same, such as `"assets/ship.png"`.
#[derive(Clone)]
pub struct Asset {
    path: PathBuf,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Disk,
    Memory { bytes: Cow<'static, [u8]>, original: Option<&'static str> },
}

/// Builds a file into the executable, as an [`Asset`].
///
/// The path is relative to the folder of the caller's `Cargo.toml`. A debug build also remembers where the file is,
/// so that hot reload works. A release build does not.
///
/// ```
/// let manifest = engine::embed!("Cargo.toml");
/// assert_eq!(manifest.read()?, std::fs::read("Cargo.toml")?);
/// # engine::AppResult::Ok(())
/// ```
#[macro_export]
macro_rules! embed {
    ($path:expr $(,)?) => {
        $crate::Asset::embedded(
            $path,
            ::core::include_bytes!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", $path)),
            // This is a constant, so that even an unoptimised release holds no path of the machine that built it.
            const {
                if ::core::cfg!(debug_assertions) {
                    ::core::option::Option::Some(::core::concat!(
                        ::core::env!("CARGO_MANIFEST_DIR"),
                        "/",
                        $path
                    ))
                } else {
                    ::core::option::Option::None
                }
            },
        )
    };
}

impl Asset {
    /// An asset that is already in memory. Error messages call it `name`.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { path: name.into(), source: Source::Memory { bytes: bytes.into(), original: None } }
    }

    #[doc(hidden)]
    pub fn embedded(name: &str, bytes: &'static [u8], original: Option<&'static str>) -> Self {
        Self { path: name.into(), source: Source::Memory { bytes: bytes.into(), original } }
    }

    /// The path or name that this asset was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the asset's bytes. A file on disk is read again at each call.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`], with the places that were tried. [`Error::File`] if the file cannot be read, or is over 1
    /// GB.
    pub fn read(&self) -> Result<Cow<'static, [u8]>> {
        self.read_within(limit::ANY)
    }

    pub(crate) fn read_within(&self, limit: u64) -> Result<Cow<'static, [u8]>> {
        let _timed = timed("Asset::read");
        match &self.source {
            Source::Memory { bytes, .. } => {
                check_length(bytes.len() as u64, limit).map_err(|error| Error::file(&self.path, error))?;
                Ok(bytes.clone())
            }
            Source::Disk => {
                let missing = |tried| Error::not_found(&self.path, tried);
                let file = find_asset(&self.path).map_err(missing)?;
                read(&file, limit).map(Cow::Owned).map_err(|error| Error::file(file, error))
            }
        }
    }

    /// Returns the asset's text, with `\n` line ends. The file may be UTF-8, or UTF-16 with a byte-order mark. To
    /// read a save's bytes as text, give them to [`from_bytes`](Self::from_bytes) first.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read). Also if the file is in another encoding, and the error then names the line.
    pub fn read_text(&self) -> Result<String> {
        match self.decode(limit::TEXT)? {
            (text, false) => Ok(text),
            (text, true) => {
                let line = 1 + text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0);
                Err(Error::file(&self.path, format!("line {line} is not UTF-8; save it as UTF-8")))
            }
        }
    }

    /// Like `read_text`, but bytes of another encoding become U+FFFD.
    pub(crate) fn read_text_lossy(&self, limit: u64) -> Result<String> {
        Ok(self.decode(limit)?.0)
    }

    fn decode(&self, limit: u64) -> Result<(String, bool)> {
        text::decode(&self.read_within(limit)?).map_err(|reason| Error::file(&self.path, reason))
    }

    /// Starts to watch the asset's file, if it has one. Call this before reading, so that no change is missed.
    pub(crate) fn watch(&self) -> Option<Watch> {
        match self.source {
            Source::Disk => Watch::new(find_asset(&self.path).ok()?),
            Source::Memory { original, .. } => Watch::new(original?.into()),
        }
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Asset").field("path", &self.path).finish_non_exhaustive()
    }
}

macro_rules! from_paths {
    ($($path:ty),*) => {$(
        impl From<$path> for Asset {
            fn from(path: $path) -> Self {
                Self { path: path.into(), source: Source::Disk }
            }
        }
    )*};
}

from_paths!(&str, String, &String, &Path, PathBuf, &PathBuf);

impl From<&Asset> for Asset {
    fn from(asset: &Asset) -> Self {
        asset.clone()
    }
}

#[cfg(feature = "state")]
serde_as_handle!(Asset, |it| None, crate::state::source("asset", [&it.path]), it.clone());

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_embedded_file_equals_the_one_on_disk_and_is_watched_only_in_a_debug_build() {
        let embedded = crate::embed!("src/assets/fixtures/baseline.jpg");
        let on_disk = Asset::from("src/assets/fixtures/baseline.jpg");
        assert_eq!(embedded.path(), on_disk.path());
        assert_eq!(embedded.read().unwrap(), on_disk.read().unwrap());
        let watched = embedded.watch().map(|watch| Asset::from(watch.file()).read().unwrap());
        assert_eq!(watched, cfg!(debug_assertions).then(|| on_disk.read().unwrap()));
    }

    #[test]
    fn without_a_file_there_is_nothing_to_watch() {
        assert!(Asset::from_bytes("Cargo.toml", b"x").watch().is_none());
        assert!(Asset::from("no/such.png").watch().is_none());
        assert!(Asset::embedded("a", b"x", Some("/no/such/a")).watch().is_none());
    }

    #[test]
    fn a_path_may_hold_spaces_and_accents() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mon été.FRAG");
        fs::write(&file, "\u{feff}é\r\n").unwrap();
        assert_eq!(Asset::from(&file).read_text().unwrap(), "é\n");
    }

    #[test]
    fn errors_name_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = Asset::from(folder.path()).read().unwrap_err();
        assert!(matches!(&error, Error::File { path, .. } if path == folder.path()), "{error}");
        let error = Asset::from_bytes("glow.frag", b"a\0b\0").read_text().unwrap_err();
        assert!(error.to_string().starts_with("glow.frag: "), "{error}");
    }
}

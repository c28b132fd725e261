//! Compares a frame with a stored picture.

use std::path::Path;
use std::{fs, io};

use crate::assets::{Asset, Image};
use crate::error::{Error, Result};

/// How much a frame may differ from its stored picture. Drivers round colours and draw edges a little differently.
///
/// By default, each channel of each pixel may differ by up to 8 of 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    channel: u8,
    share_of_pixels: f32,
}

impl Tolerance {
    /// Every pixel must be the same.
    pub const EXACT: Self = Self::new(0, 0.0);

    /// A pixel counts as different if one of its channels, including alpha, differs by more than `channel`.
    /// `share_of_pixels` is the share that may be different, from 0 to 1.
    pub const fn new(channel: u8, share_of_pixels: f32) -> Self {
        Self { channel, share_of_pixels }
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::new(8, 0.0)
    }
}

struct Mismatch {
    reason: String,
    diff: Option<Image>,
}

/// Compares `actual` with the picture at `path`. A mismatch replaces the picture if `accept` is set, and otherwise
/// writes `NAME.actual.png` and `NAME.diff.png` beside it. A picture that matches is never rewritten, so that version
/// control sees no change.
pub(crate) fn match_picture(actual: &Image, path: &Path, tolerance: Tolerance, accept: bool) -> Result<()> {
    if !(0.0..=1.0).contains(&tolerance.share_of_pixels) {
        return Err(Error::invalid(
            "a tolerance's share of pixels",
            tolerance.share_of_pixels,
            "from 0 to 1",
        ));
    }
    let (actual_path, diff_path) = (path.with_extension("actual.png"), path.with_extension("diff.png"));
    remove_stale(&actual_path)?;
    remove_stale(&diff_path)?;

    let mismatch = match load(path) {
        Ok(stored) => compare(actual, &stored, tolerance),
        Err(reason) => Some(Mismatch { reason, diff: None }),
    };
    let Some(Mismatch { reason, diff }) = mismatch else { return Ok(()) };
    if accept {
        return actual.save_png(path);
    }
    actual.save_png(&actual_path)?;
    let mut see = actual_path.display().to_string();
    if let Some(diff) = diff {
        diff.save_png(&diff_path)?;
        see = format!("{see} and {}", diff_path.display());
    }
    Err(Error::file(path, format!("{reason}. See {see}; ENGINE_ACCEPT_PICTURES=1 accepts the new picture")))
}

/// Reads exactly `path`, with no search for assets, since that is where accepting writes.
fn load(path: &Path) -> Result<Image, String> {
    match fs::read(path) {
        Ok(bytes) => {
            Image::load(Asset::from_bytes("the stored picture", bytes)).map_err(|error| error.to_string())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("there is no stored picture yet".into()),
        Err(error) => Err(format!("the stored picture cannot be read: {error}")),
    }
}

fn remove_stale(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if path.exists() => Err(Error::file(path, format!("cannot remove it: {error}"))),
        _ => Ok(()),
    }
}

fn compare(actual: &Image, stored: &Image, tolerance: Tolerance) -> Option<Mismatch> {
    let Tolerance { channel, share_of_pixels } = tolerance;
    let (width, height) = (actual.width(), actual.height());
    if (width, height) != (stored.width(), stored.height()) {
        let reason = format!(
            "the frame is {width}x{height}, but the stored picture is {}x{}",
            stored.width(),
            stored.height()
        );
        return Some(Mismatch { reason, diff: None });
    }
    let distances = actual.rgba().iter().zip(stored.rgba()).map(|(a, b)| distance(*a, *b));
    let differing = distances.clone().filter(|&distance| distance > channel).count();
    let total = actual.rgba().len();
    let share = differing as f32 / total as f32;
    if share <= share_of_pixels {
        return None;
    }
    let reason = format!(
        "{differing} of {total} pixels ({:.3}%) differ by more than {channel}, the worst by {}; {:.3}% may",
        share * 100.0,
        distances.clone().fold(0, u8::max),
        share_of_pixels * 100.0,
    );
    // The pixels that differ are magenta. The rest are a dim grey copy of the picture, to show where they are.
    let pixels = distances.zip(stored.rgba()).flat_map(|(distance, &[r, g, b, _])| {
        let grey = r / 12 + g / 6 + b / 12;
        if distance > channel { [255, 0, 255, 255] } else { [grey, grey, grey, 255] }
    });
    Some(Mismatch { reason, diff: Image::new(width, height, pixels.collect()).ok() })
}

fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use tempfile::TempDir;

    use super::*;

    /// 1000 pixels, of which the first `count` are off by `by`, each in another channel.
    fn picture(count: usize, by: u8) -> Image {
        let mut pixels = vec![100; 4000];
        (0..count).for_each(|index| pixels[index * 4 + index % 4] += by);
        Image::new(50, 20, pixels).unwrap()
    }

    fn stored() -> (TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pictures/menu.png");
        match_picture(&picture(0, 0), &path, Tolerance::EXACT, true).unwrap();
        (folder, path)
    }

    fn left_over(path: &Path) -> [bool; 2] {
        ["menu.actual.png", "menu.diff.png"].map(|name| path.with_file_name(name).exists())
    }

    #[test]
    fn both_limits_are_inclusive() {
        let (_folder, path) = stored();
        let matches =
            |count, by, tolerance| match_picture(&picture(count, by), &path, tolerance, false).is_ok();
        assert!(matches(1000, 8, Tolerance::default()));
        assert!(!matches(1, 9, Tolerance::default()));
        assert!(matches(2, 155, Tolerance::new(3, 0.002)));
        assert!(!matches(3, 4, Tolerance::new(3, 0.002)));
        assert!(matches(0, 0, Tolerance::EXACT));
        assert!(!matches(1, 1, Tolerance::EXACT));
        for share in [f32::NAN, -0.1, 2.0] {
            assert!(!matches(0, 0, Tolerance::new(0, share)));
        }
    }

    #[test]
    fn a_mismatch_is_explained_and_shown_until_the_picture_matches() {
        let (_folder, path) = stored();
        let error =
            match_picture(&picture(8, 40), &path, Tolerance::default(), false).unwrap_err().to_string();
        for words in ["menu.png", "8 of 1000 pixels", "the worst by 40", "ENGINE_ACCEPT_PICTURES=1"] {
            assert!(error.contains(words), "{error}");
        }
        assert_eq!(Image::load(path.with_file_name("menu.actual.png")).unwrap(), picture(8, 40));
        let diff = Image::load(path.with_file_name("menu.diff.png")).unwrap();
        assert_eq!([diff.pixel(7, 0), diff.pixel(8, 0)], [Some([255, 0, 255, 255]), Some([32, 32, 32, 255])]);

        match_picture(&picture(0, 0), &path, Tolerance::EXACT, false).unwrap();
        assert_eq!(left_over(&path), [false, false]);
    }

    #[test]
    fn a_picture_that_cannot_be_compared_fails_with_no_diff() {
        let (_folder, path) = stored();
        let turned = Image::new(20, 50, vec![100; 4000]).unwrap();
        let fails_with = |words| {
            let error = match_picture(&turned, &path, Tolerance::new(255, 1.0), false).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(left_over(&path), [true, false]);
        };
        fails_with("20x50, but the stored picture is 50x20");
        fs::write(&path, "text").unwrap();
        fails_with("not a PNG");
        fs::remove_file(&path).unwrap();
        fails_with("no stored picture");
    }

    #[test]
    fn accepting_rewrites_only_a_picture_that_does_not_match() {
        let (_folder, path) = stored();
        match_picture(&picture(9, 1), &path, Tolerance::default(), true).unwrap();
        assert_eq!(Image::load(&path).unwrap(), picture(0, 0));
        match_picture(&picture(9, 9), &path, Tolerance::default(), false).unwrap_err();
        match_picture(&picture(9, 9), &path, Tolerance::default(), true).unwrap();
        assert_eq!(Image::load(&path).unwrap(), picture(9, 9));
        assert_eq!(left_over(&path), [false, false]);
    }
}

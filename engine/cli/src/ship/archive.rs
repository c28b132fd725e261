//! Zips a folder.

use std::fs::File;
use std::path::Path;

use time::{OffsetDateTime, PrimitiveDateTime};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{System, ZipWriter};

use crate::Result;

/// The files stand at the top, where itch.io looks for `index.html` and a Steam depot has its root. Only
/// `program` gets the run bit.
pub(super) fn pack(folder: &Path, program: Option<&str>, zip: &Path) -> Result {
    let mut writer = ZipWriter::new(File::create(zip)?);
    // A server sends these dates, and a browser keeps a file for a tenth of its age.
    let now = OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc());
    let now = PrimitiveDateTime::new(now.date(), now.time()).try_into()?;
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let parts: Vec<_> =
            entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        let mode = if entry.file_type().is_dir() || Some(&*name) == program { 0o755 } else { 0o644 };
        // On Windows the default is DOS, for which unzip reads no run bit.
        let options = SimpleFileOptions::default()
            .system(System::Unix)
            .last_modified_time(now)
            .unix_permissions(mode)
            .large_file(entry.metadata()?.len() > i32::MAX as u64);
        if entry.file_type().is_dir() {
            writer.add_directory(name, options)?;
        } else {
            writer.start_file(name, options)?;
            std::io::copy(&mut File::open(entry.path())?, &mut writer)?;
        }
    }
    Ok(writer.finish().map(drop)?)
}

pub(super) fn unpack(zip: &Path, folder: &Path) -> Result {
    Ok(zip::ZipArchive::new(File::open(zip)?)?.extract(folder)?)
}

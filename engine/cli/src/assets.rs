//! Copies a crate's `assets/`.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::{Result, at};

/// Returns each file's path below `into`, and its length. Hidden files are left out.
pub(crate) fn copy_assets(package: &Path, into: &Path) -> Result<Vec<(String, u64)>> {
    let (assets, mut files) = (package.join("assets"), Vec::new());
    if !assets.exists() {
        return Ok(files);
    }
    let entries = WalkDir::new(assets).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(package)?;
        if entry.file_type().is_dir() {
            fs::create_dir(into.join(relative)).map_err(at(&into.join(relative)))?;
        } else {
            let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
            let name = parts
                .ok_or("its name is not Unicode, so no URL or zip can name it")
                .map_err(at(entry.path()))?;
            files.push((
                name.join("/"),
                fs::copy(entry.path(), into.join(relative)).map_err(at(entry.path()))?,
            ));
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn assets_are_copied_with_their_folders_but_without_hidden_files() {
        let (package, site) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        assert_eq!(copy_assets(package.path(), site.path()).unwrap(), []);
        for file in
            ["assets/b #1.png", "assets/a/é.txt", "assets/.DS_Store", "assets/.git/HEAD", "src/main.rs"]
        {
            fs::create_dir_all(package.path().join(file).with_file_name("")).unwrap();
            fs::write(package.path().join(file), "abc").unwrap();
        }
        let files = copy_assets(package.path(), site.path()).unwrap();
        assert_eq!(files, [("assets/a/é.txt".into(), 3), ("assets/b #1.png".into(), 3)]);
        assert_eq!(fs::read(site.path().join("assets/a/é.txt")).unwrap(), b"abc");
    }
}

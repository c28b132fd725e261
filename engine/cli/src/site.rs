//! Puts a site together: the page, the wasm and the crate's assets.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use walkdir::WalkDir;

use crate::cargo::Built;
use crate::{Result, at, bindgen};

const WASM: &str = "game_bg.wasm";

/// Returns the site's folder, and how many assets it has.
pub(crate) fn assemble(built: &Built) -> Result<(PathBuf, usize)> {
    let site = built.target_folder.join("pageflip").join("web");
    if site.exists() {
        fs::remove_dir_all(&site).map_err(at(&site))?;
    }
    fs::create_dir_all(&site).map_err(at(&site))?;
    bindgen::generate(built, &site)?;
    let mut files = vec![(WASM.to_owned(), fs::metadata(site.join(WASM)).map_err(at(&site))?.len())];
    files.extend(copy_assets(&built.package, &site)?);
    fs::write(site.join("index.html"), page(&built.name, &files)).map_err(at(&site))?;
    Ok((site, files.len() - 1))
}

/// Returns each file's path in the site, and its length. Hidden files are left out.
fn copy_assets(package: &Path, site: &Path) -> Result<Vec<(String, u64)>> {
    let (assets, mut files) = (package.join("assets"), Vec::new());
    if !assets.exists() {
        return Ok(files);
    }
    let entries = WalkDir::new(assets).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(package)?;
        if entry.file_type().is_dir() {
            fs::create_dir(site.join(relative)).map_err(at(&site.join(relative)))?;
        } else {
            let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
            let name =
                parts.ok_or("its name is not Unicode, so no URL can name it").map_err(at(entry.path()))?;
            files.push((
                name.join("/"),
                fs::copy(entry.path(), site.join(relative)).map_err(at(entry.path()))?,
            ));
        }
    }
    Ok(files)
}

fn page(title: &str, files: &[(String, u64)]) -> String {
    // Only `<` could end the script that holds this, and JSON can spell it another way.
    let site = json!({ "title": title, "files": files }).to_string().replace('<', "\\u003c");
    include_str!("../page/index.html")
        .replace("/* load.js */", include_str!("../page/load.js"))
        .replace("SITE", &site)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_end_its_script() {
        let name = "</script><!-- /* load.js */ \"é\"";
        let page = page(name, &[(name.into(), 3)]);
        let json = page.split("id=\"pageflip-site\">").nth(1).unwrap().split('<').next().unwrap();
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(json).unwrap(),
            json!({ "title": name, "files": [[name, 3]] })
        );
    }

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

//! Puts a site together: the page, the wasm and the crate's assets.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::assets::copy_assets;
use crate::cargo::Built;
use crate::{Result, at, bindgen};

const WASM: &str = "game_bg.wasm";

/// Replaces the folder `site`, and returns how many assets it has.
pub(crate) fn assemble(built: &Built, site: &Path) -> Result<usize> {
    if site.exists() {
        fs::remove_dir_all(site).map_err(at(site))?;
    }
    fs::create_dir_all(site).map_err(at(site))?;
    bindgen::generate(built, site)?;
    let mut files = vec![(WASM.to_owned(), fs::metadata(site.join(WASM)).map_err(at(site))?.len())];
    files.extend(copy_assets(&built.package, site)?);
    fs::write(site.join("index.html"), page(&built.name, &files)).map_err(at(site))?;
    Ok(files.len() - 1)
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
}

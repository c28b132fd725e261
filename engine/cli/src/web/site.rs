//! Puts a site together. Every file but index.html is named by its contents, so no cache can mix two builds.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::bindgen;
use super::packs::{Packed, pack};
use crate::cargo::Built;
use crate::flags::Flags;
use crate::{Result, assets, at};

/// The most bytes that itch.io accepts. A page also holds all its assets in memory.
const LARGEST_SITE: u64 = 500_000_000;
/// The page's script, in the order in which its parts use each other.
const SCRIPTS: [&str; 5] = [
    include_str!("../../page/firefox.js"),
    include_str!("../../page/notice.js"),
    include_str!("../../page/download.js"),
    include_str!("../../page/sound.js"),
    include_str!("../../page/start.js"),
];

/// Replaces the folder `site`.
pub(crate) fn assemble(built: &Built, flags: &Flags, site: &Path) -> Result {
    let assets = assets::list(built)?;
    let total: u64 = assets.iter().map(|asset| asset.length).sum();
    if total > LARGEST_SITE {
        let (total, most) = (total / 1_000_000, LARGEST_SITE / 1_000_000);
        return Err(format!(
            "assets/ has {total} MB, and a site may have {most}; `exclude` some in Cargo.toml"
        )
        .into());
    }
    fs::create_dir_all(&built.output).map_err(at(&built.output))?;
    let draft = tempfile::tempdir_in(&built.output).map_err(at(&built.output))?;
    let draft = draft.path().join("site");
    bindgen::generate(built, flags, &draft)?;
    let (wasm, script) = (take(&draft.join("game_bg.wasm"))?, take(&draft.join("game.js"))?);
    let script = store(&draft, "game", "js", name_snippets(&draft, String::from_utf8(script)?)?.as_bytes())?;

    let contents = assets.iter().map(|asset| fs::read(&asset.path).map_err(at(&asset.path)));
    let Packed { packs, pieces } = pack(&wasm, &contents.collect::<std::result::Result<Vec<_>, _>>()?)?;
    // The page checks each download against its length and its checksum.
    let describe =
        |name, bytes: &[u8]| json!({ "name": name, "length": bytes.len(), "crc": crc32fast::hash(bytes) });
    let mut files = vec![describe(store(&draft, "game", "wasm", &wasm)?, &wasm)];
    for pack in packs {
        files.push(describe(store(&draft, "assets", "bin", &pack)?, &pack));
    }
    let pieces = assets.iter().zip(&pieces).flat_map(|(asset, pieces)| {
        pieces.iter().map(|piece| json!([asset.name, piece.file, piece.start, piece.length]))
    });
    let listing = json!({ "script": script, "files": files, "assets": pieces.collect::<Vec<_>>() });
    let title = built.settings.title.as_ref().unwrap_or(&built.name);
    fs::write(draft.join("index.html"), page(title, &listing)).map_err(at(&draft))?;

    if site.exists() {
        fs::remove_dir_all(site).map_err(at(site))?;
    }
    Ok(fs::rename(&draft, site).map_err(at(site))?)
}

fn take(path: &Path) -> Result<Vec<u8>> {
    Ok(fs::read(path).and_then(|bytes| fs::remove_file(path).map(|()| bytes)).map_err(at(path))?)
}

/// Returns the file's name.
fn store(site: &Path, stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
    let name = format!("{stem}-{}.{extension}", digest(bytes));
    fs::write(site.join(&name), bytes).map_err(at(site))?;
    Ok(name)
}

fn digest(contents: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A crate's own JavaScript comes in a folder, which `script` imports from. That is named by its contents too.
fn name_snippets(site: &Path, script: String) -> Result<String> {
    let folder = site.join("snippets");
    if !folder.exists() {
        return Ok(script);
    }
    let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let name = format!(
        "snippets-{}",
        digest(entries.filter_map(|entry| fs::read(entry.path()).ok()).collect::<Vec<_>>())
    );
    fs::rename(&folder, site.join(&name)).map_err(at(&folder))?;
    let renamed = |script: String, quote| {
        script.replace(&format!("from {quote}./snippets/"), &format!("from {quote}./{name}/"))
    };
    Ok(['\'', '"'].into_iter().fold(script, renamed))
}

fn page(title: &str, listing: &Value) -> String {
    // Escape `{` too, so that a title cannot look like one of the template's placeholders.
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('{', "&#123;");
    // Only `<` could end the script that holds this, and JSON can spell it another way.
    let listing = listing.to_string().replace('<', "\\u003c");
    include_str!("../../page/index.html")
        .replace("{{script}}", &SCRIPTS.join("\n"))
        .replace("{{title}}", &title)
        .replace("{{site}}", &listing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let name = "</title></script><!-- {{site}} {{script}} \"é\" &lt;";
        let page = page(name, &json!([name]));
        let inside = |tag: &str| page.split(tag).nth(1).unwrap().split('<').next().unwrap();
        assert_eq!(serde_json::from_str::<Value>(inside("id=\"pageflip-site\">")).unwrap(), json!([name]));
        assert_eq!(inside("<title>").replace("&lt;", "<").replace("&#123;", "{").replace("&amp;", "&"), name);
    }

    #[test]
    fn snippets_get_a_new_folder_when_they_change() {
        let [first, second] = ["one", "two"].map(|text| {
            let site = tempfile::tempdir().unwrap();
            fs::create_dir_all(site.path().join("snippets/a")).unwrap();
            fs::write(site.path().join("snippets/a/b.js"), text).unwrap();
            let script = name_snippets(site.path(), "import { f } from './snippets/a/b.js';".into()).unwrap();
            assert_eq!(
                fs::read_to_string(site.path().join(script.split('\'').nth(1).unwrap())).unwrap(),
                text
            );
            script
        });
        assert_ne!(first, second);
    }
}

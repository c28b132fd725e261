//! The licences of all that is linked into a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::cargo::{self, Built};
use crate::flags::Flags;
use crate::{Result, at};

const NOTICE_NAMES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];
const NO_NOTICE: &str = "These come with no notice. Each is under the licence that is named above, whose text is in this \
                         file or at its source, and is the copyright of the authors whom its source names.";
/// The package that holds the built-in font, and that font's notice in it.
const FONT: (&str, &str) = ("epaint_default_fonts", "fonts/Hack-Regular.txt");

/// A list of the packages, and then each text once, under the packages that came with it.
pub(super) fn gather(built: &Built, flags: &Flags) -> Result<String> {
    let mut list = format!(
        "{} is built from these, and from Rust's standard library (MIT OR Apache-2.0).\n\n",
        built.name
    );
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for Linked { name, version, licence, source } in linked(built, flags)? {
        let folder = built.sources.get(&(name.clone(), version.clone()));
        let folder =
            folder.ok_or_else(|| format!("Cargo did not say where {name} {version} is, for its licence"))?;
        list += format!("{name} {version}  {licence}  {source}").trim_end();
        list += "\n";
        let font = (name == FONT.0).then(|| ("the font Hack".into(), folder.join(FONT.1)));
        let files = notice_files(folder, &built.package);
        if files.is_empty() && *folder != built.package {
            texts.entry(NO_NOTICE.into()).or_default().push(name.clone());
        }
        for (owner, file) in files.into_iter().map(|file| (name.clone(), file)).chain(font) {
            let text = String::from_utf8_lossy(&fs::read(&file).map_err(at(&file))?)
                .trim_end()
                .replace("\r\n", "\n");
            texts.entry(text).or_default().push(owner);
        }
    }
    let sections =
        texts.iter().map(|(text, owners)| format!("\n\n======== {}\n\n{text}\n", owners.join(", ")));
    Ok(list + &sections.collect::<String>())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Linked {
    name: String,
    version: String,
    licence: String,
    source: String,
}

fn linked(built: &Built, flags: &Flags) -> Result<BTreeSet<Linked>> {
    let edges = if built.is_example { "normal,dev,no-proc-macro" } else { "normal,no-proc-macro" };
    let mut tree = cargo::command();
    tree.args([
        "tree",
        "--prefix=none",
        "--color=never",
        "--format={l}|{r}|{p}",
        "--edges",
        edges,
        "--target",
        &built.target,
    ]);
    tree.arg("--manifest-path").arg(built.package.join("Cargo.toml")).args(&flags.resolution);
    let parse = |line: &str| {
        let mut fields = line.splitn(3, '|');
        let (licence, source) = (fields.next()?.into(), fields.next()?.into());
        let mut package = fields.next()?.split(' ');
        Some(Linked {
            name: package.next()?.into(),
            version: package.next()?.strip_prefix('v')?.into(),
            licence,
            source,
        })
    };
    Ok(cargo::printed_by(&mut tree)?.lines().filter_map(parse).collect())
}

/// A package's own, or else those of the workspace around it. A crate that only lies in the game's project, as a vendored
/// one does, is not under that project's licence unless its manifest says so.
fn notice_files(package: &Path, game: &Path) -> Vec<PathBuf> {
    let within = |folder: &Path| {
        let is_notice = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy().to_uppercase();
            entry.depth() > 1 || NOTICE_NAMES.iter().any(|start| name.starts_with(start))
        };
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_notice);
        entries
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .collect::<Vec<_>>()
    };
    let projects = package.ancestors().filter(|folder| folder.join("Cargo.toml").is_file());
    let is_games_own = package == game || takes_workspaces_licence(package);
    let projects =
        projects.take_while(|&folder| is_games_own || folder == package || !game.starts_with(folder));
    projects.map(within).find(|files| !files.is_empty()).unwrap_or_default()
}

/// Cargo's metadata has the licence, but not where it came from.
fn takes_workspaces_licence(package: &Path) -> bool {
    let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap_or_default();
    manifest.lines().any(|line| {
        let (key, value) =
            line.split('#').next().unwrap_or_default().split_once(['.', '=']).unwrap_or_default();
        ["license", "license-file"].contains(&key.trim())
            && value.trim_start_matches([' ', '{']).starts_with("workspace")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendored_crate_is_not_under_the_games_licence() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        for (path, text) in [
            ("Cargo.toml", ""),
            ("LICENSE", ""),
            ("game/Cargo.toml", ""),
            ("rules/Cargo.toml", "license.workspace = true"),
            ("levels/Cargo.toml", "license = { workspace = true }"),
            ("game/vendor/bare/Cargo.toml", "license = 'Zlib' # workspace"),
            ("vendor/bare/Cargo.toml", "license = 'Zlib'\nedition.workspace = true"),
            ("vendor/project/Cargo.toml", ""),
            ("vendor/project/COPYING", ""),
            ("vendor/project/part/Cargo.toml", "license = 'Zlib'"),
        ] {
            fs::create_dir_all(at(path).with_file_name("")).unwrap();
            fs::write(at(path), text).unwrap();
        }
        for (package, notice) in [
            ("game", Some("LICENSE")),
            ("rules", Some("LICENSE")),
            ("levels", Some("LICENSE")),
            ("game/vendor/bare", None),
            ("vendor/bare", None),
            ("vendor/project/part", Some("vendor/project/COPYING")),
        ] {
            assert_eq!(notice_files(&at(package), &at("game")), Vec::from_iter(notice.map(at)), "{package}");
        }
    }
}

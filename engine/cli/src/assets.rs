//! Chooses the files of a crate's `assets/` that players get.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use ignore::gitignore::GitignoreBuilder;
use walkdir::WalkDir;

use crate::cargo::Built;
use crate::{Result, at};

/// Hidden files, and what editors and systems leave about. A game's own patterns come after, and can undo these.
const LITTER: &str = r".* *~ \#*# *.bak *.orig *.tmp *.sw[op] *.blend[0-9] *.autosave *-autosave.kra
                       Thumbs.db desktop.ini __pycache__/";
/// Files are looked for in a program by this many of their first bytes.
const FINGERPRINT: usize = 64;

pub(crate) struct Asset {
    /// As the game loads it: `assets/ship.png`.
    pub name: String,
    pub path: PathBuf,
    pub length: u64,
}

pub(crate) fn list(built: &Built) -> Result<Vec<Asset>> {
    // An example that has its own assets loads them by their paths in the package.
    let own = Some(built.package.join("examples").join(&built.name).join("assets"));
    let own = own.filter(|own| built.is_example && own.exists());
    let (package, folder) = (&built.package, own.unwrap_or(built.package.join("assets")));
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut patterns = GitignoreBuilder::new(package);
    for pattern in LITTER.split_whitespace().chain(built.settings.exclude.iter().map(String::as_str)) {
        patterns.add_line(None, pattern).map_err(at(&package.join("Cargo.toml")))?;
    }
    let (patterns, mut assets) = (patterns.build()?, Vec::new());
    let is_left_out = |path: &Path, is_folder| patterns.matched(path, is_folder).is_ignore();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_left_out(entry.path(), entry.file_type().is_dir())) {
        match entry {
            // Emacs' lock file is a link to nowhere.
            Err(error) if error.path().is_some_and(|path| is_left_out(path, false)) => {}
            Err(error) => return Err(error.into()),
            Ok(entry) if entry.file_type().is_file() => {
                let parts = entry.path().strip_prefix(package)?.iter().map(|part| part.to_str());
                let name = parts.collect::<Option<Vec<_>>>().map(|parts| parts.join("/"));
                let name =
                    name.ok_or("its name is not Unicode, so no zip can name it").map_err(at(entry.path()))?;
                assets.push(Asset { name, length: entry.metadata()?.len(), path: entry.into_path() });
            }
            Ok(_) => {}
        }
    }
    Ok(assets)
}

pub(crate) fn copy(built: &Built, into: &Path) -> Result {
    for Asset { name, path, .. } in list(built)? {
        let copy = into.join(name);
        fs::create_dir_all(copy.with_file_name("")).map_err(at(&copy))?;
        // Only the bytes: on macOS `fs::copy` keeps extended attributes, which `codesign` refuses.
        let mut original = File::open(&path).map_err(at(&path))?;
        File::create(&copy)
            .and_then(|mut copy| std::io::copy(&mut original, &mut copy))
            .map_err(at(&copy))?;
    }
    Ok(())
}

/// Where in `program` each file stands whole, as one does that `embed!` has built in.
pub(crate) fn find_embedded(program: &[u8], files: &[Vec<u8>]) -> Result<Vec<Option<usize>>> {
    let sought: Vec<_> = files.iter().enumerate().filter(|(_, file)| file.len() >= FINGERPRINT).collect();
    let mut starts = vec![None; files.len()];
    let searcher = AhoCorasick::new(sought.iter().map(|(_, file)| &file[..FINGERPRINT]))?;
    for found in searcher.find_overlapping_iter(program) {
        let (index, file) = sought[found.pattern().as_usize()];
        if starts[index].is_none() && program[found.start()..].starts_with(file) {
            starts[index] = Some(found.start());
        }
    }
    Ok(starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_among(files: &[&str], exclude: &[&str]) -> Vec<String> {
        let package = tempfile::tempdir().unwrap();
        let mut built = Built { package: package.path().into(), ..Built::default() };
        built.settings.exclude = exclude.iter().map(|&pattern| pattern.into()).collect();
        for file in files.iter().map(|file| package.path().join("assets").join(file)) {
            fs::create_dir_all(file.with_file_name("")).unwrap();
            fs::write(file, "abc").unwrap();
        }
        list(&built).unwrap().into_iter().map(|asset| asset.name.replacen("assets/", "", 1)).collect()
    }

    #[test]
    fn hidden_files_and_editors_backups_stay_out() {
        let litter =
            [".DS_Store", ".git/HEAD", "a/b.png~", "#level.txt#", "ship.blend1", "Thumbs.db", "a/x.bak"];
        assert_eq!(
            names_among(&[&litter[..], &["b #1.png", "a/é.txt"]].concat(), &[]),
            ["a/é.txt", "b #1.png"]
        );
        assert!(names_among(&[], &[]).is_empty());
    }

    #[test]
    fn a_game_names_what_else_stays_out_and_what_does_not() {
        let files = ["art.py", "raw/big.psd", "levels/raw/1.txt", "old.bak"];
        assert_eq!(names_among(&files, &["*.py", "assets/raw", "!old.bak"]), ["levels/raw/1.txt", "old.bak"]);
        assert!(names_among(&files, &["assets"]).is_empty());
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_nowhere_is_an_error_unless_it_stays_out() {
        let package = tempfile::tempdir().unwrap();
        let built = Built { package: package.path().into(), ..Built::default() };
        fs::create_dir(package.path().join("assets")).unwrap();
        std::os::unix::fs::symlink("me@host.1", package.path().join("assets/.#level.txt")).unwrap();
        assert!(list(&built).unwrap().is_empty());
        std::os::unix::fs::symlink("gone.png", package.path().join("assets/ship.png")).unwrap();
        assert!(list(&built).err().unwrap().to_string().contains("ship.png"));
    }

    #[test]
    fn an_example_gets_its_own_assets() {
        let package = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
        let built = Built { package, name: "platformer".into(), is_example: true, ..Built::default() };
        assert!(
            list(&built).unwrap().iter().any(|asset| asset.name == "examples/platformer/assets/hero.png")
        );
    }

    #[test]
    fn a_copy_has_a_files_bytes_and_none_of_its_attributes() {
        let (package, zip) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let [original, shipped] = [&package, &zip].map(|folder| folder.path().join("assets/ship.png"));
        fs::create_dir(package.path().join("assets")).unwrap();
        fs::write(&original, "pixels").unwrap();
        let mut permissions = fs::metadata(&original).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&original, permissions).unwrap();
        copy(&Built { package: package.path().into(), ..Built::default() }, zip.path()).unwrap();
        assert_eq!(fs::read_to_string(&shipped).unwrap(), "pixels");
        assert!(!fs::metadata(&shipped).unwrap().permissions().readonly());
    }

    #[test]
    fn only_a_whole_file_counts_as_embedded() {
        let file = |last: u8| [vec![7; 100], vec![last]].concat();
        let program = [&b"code"[..], &[7; 3], &file(1)].concat();
        assert_eq!(find_embedded(&program, &[file(2), file(1), Vec::new()]).unwrap(), [None, Some(7), None]);
    }
}

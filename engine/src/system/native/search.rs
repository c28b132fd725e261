//! Finds a relative path the same way however the game was started.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

/// How far below a workspace its members are looked for: `game/` and `crates/game/`.
const MEMBER_DEPTH: usize = 2;

/// `cargo pageflip ship` sets this while it tries a game, so that every system minds letter case as a browser does.
const MIND_CASE: &str = "PAGEFLIP_MIND_CASE";

/// The file, or else every place that was tried.
pub(crate) fn find_asset(path: &Path) -> Result<PathBuf, Vec<PathBuf>> {
    // On macOS the path may be that of a link to the executable.
    let executable = env::current_exe().and_then(|exe| if cfg!(unix) { exe.canonicalize() } else { Ok(exe) });
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    find_in(path, folders(package, executable.ok().as_deref(), env::current_dir().ok()))
}

fn find_in(path: &Path, folders: impl Iterator<Item = PathBuf>) -> Result<PathBuf, Vec<PathBuf>> {
    let mut tried = Vec::new();
    for folder in folders {
        // Joining leaves an absolute path as it is.
        let place = folder.join(path);
        if place.exists() && (env::var_os(MIND_CASE).is_none() || is_spelled_so(folder, path)) {
            return Ok(place);
        }
        if !tried.contains(&place) {
            tried.push(place);
        }
    }
    Err(tried)
}

fn is_spelled_so(mut folder: PathBuf, path: &Path) -> bool {
    path.components().all(|part| {
        let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        folder.push(part);
        !matches!(part, Component::Normal(_)) || entries.any(|entry| entry.file_name() == part.as_os_str())
    })
}

/// Lazy, so that a workspace is not scanned under `cargo run`.
fn folders(
    package: Option<PathBuf>,
    executable: Option<&Path>,
    working: Option<PathBuf>,
) -> impl Iterator<Item = PathBuf> {
    let beside = executable.and_then(Path::parent);
    let bundle = beside.filter(|folder| folder.ends_with("Contents/MacOS"));
    package
        .into_iter()
        .chain(executable.into_iter().flat_map(project_of))
        .chain(beside.map(Path::to_owned))
        .chain(bundle.map(|folder| folder.with_file_name("Resources")))
        .chain(working)
}

/// The Cargo project that built the executable, after the member that did. A shipped game has none, whatever
/// lies above it.
fn project_of(executable: &Path) -> impl Iterator<Item = PathBuf> {
    let mut projects = executable.ancestors().skip(1).filter(|folder| folder.join("Cargo.toml").is_file());
    // A target folder may have any name, but Cargo leaves this file beside what it builds, or one folder up.
    let is_cargos = executable.ancestors().skip(1).take(2).any(|folder| folder.join(".cargo-lock").is_file());
    let is_in = |folder: PathBuf| executable.starts_with(folder);
    let project = projects.find(|project| {
        is_cargos || (is_in(project.join("target")) && !is_in(project.join("target/pageflip")))
    });
    project.into_iter().flat_map(move |project| {
        member_that_builds(executable, project, MEMBER_DEPTH).into_iter().chain([project.to_owned()])
    })
}

fn member_that_builds(executable: &Path, folder: &Path, depth: usize) -> Option<PathBuf> {
    if builds(folder, executable) {
        return Some(folder.to_owned());
    }
    let depth = depth.checked_sub(1)?;
    let entries = fs::read_dir(folder).ok()?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut children: Vec<_> = visible.map(|entry| entry.path()).filter(|child| child.is_dir()).collect();
    children.sort();
    children.iter().find_map(|child| member_that_builds(executable, child, depth))
}

/// Whether the package has a target of the executable's name, by Cargo's layout or in its manifest.
fn builds(package: &Path, executable: &Path) -> bool {
    let Ok(manifest) = fs::read_to_string(package.join("Cargo.toml")) else { return false };
    let Some(name) = executable.file_stem().and_then(|stem| stem.to_str()) else { return false };
    let is_example = executable.parent().is_some_and(|folder| folder.ends_with("examples"));
    let source = package.join(if is_example { "examples" } else { "src/bin" }).join(name);
    if source.with_extension("rs").is_file() || source.join("main.rs").is_file() {
        return true;
    }
    let Ok(manifest) = toml_span::parse(&manifest) else { return false };
    let listed =
        manifest.pointer(if is_example { "/example" } else { "/bin" }).and_then(|list| list.as_array());
    let main = manifest.pointer("/package").filter(|_| !is_example && package.join("src/main.rs").is_file());
    listed
        .into_iter()
        .flatten()
        .chain(main)
        .any(|target| target.pointer("/name").and_then(|n| n.as_str()) == Some(name))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn tree(files: &[(&str, &str)]) -> TempDir {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in files {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        root
    }

    fn text_found(root: &TempDir, executable: &str) -> String {
        let executable = root.path().join(executable);
        let folders = folders(None, Some(&executable), Some(root.path().join("elsewhere")));
        fs::read_to_string(find_in(Path::new("a.txt"), folders).unwrap()).unwrap()
    }

    #[test]
    fn each_executable_of_a_workspace_finds_its_own_members_file() {
        let root = tree(&[
            ("Cargo.toml", "[workspace]"),
            ("a.txt", "workspace"),
            ("elsewhere/a.txt", "working"),
            ("engine/Cargo.toml", "[package]\nname = \"engine\"\n[[example]]\nname = \"named\""),
            ("engine/examples/game.rs", ""),
            ("engine/examples/big/main.rs", ""),
            ("engine/a.txt", "engine"),
            ("play/Cargo.toml", "\u{feff}package.name='game' # ours\r\n"),
            ("play/src/main.rs", ""),
            ("play/a.txt", "play"),
            ("crates/tools/Cargo.toml", "[package]\nname = \"tools\"\n[[bin]]\nname = \"editor\""),
            ("crates/tools/src/bin/pack.rs", ""),
            ("crates/tools/a.txt", "tools"),
        ]);
        for (executable, member) in [
            ("target/debug/game", "play"),
            ("target/x86_64-pc-windows-gnu/release/game.exe", "play"),
            ("target/debug/examples/game", "engine"),
            ("target/debug/examples/big", "engine"),
            ("target/debug/examples/named", "engine"),
            ("target/debug/editor", "tools"),
            ("target/debug/pack", "tools"),
            ("target/debug/unknown", "workspace"),
        ] {
            assert_eq!(text_found(&root, executable), member, "{executable}");
        }
    }

    #[test]
    fn a_shipped_game_looks_beside_itself_before_the_working_directory() {
        let root = tree(&[
            ("shipped/a.txt", "beside"),
            ("Game.app/Contents/Resources/a.txt", "bundle"),
            ("elsewhere/a.txt", "working"),
        ]);
        assert_eq!(text_found(&root, "shipped/game"), "beside");
        assert_eq!(text_found(&root, "Game.app/Contents/MacOS/game"), "bundle");
        assert_eq!(text_found(&root, "bare/game"), "working");
    }

    #[test]
    fn only_what_cargo_built_takes_files_from_a_project_above_it() {
        let root = tree(&[
            ("Cargo.toml", "[workspace]"),
            ("a.txt", "project"),
            ("elsewhere/a.txt", "working"),
            ("build/debug/.cargo-lock", ""),
        ]);
        for (executable, found) in [
            ("dist/game", "working"),
            ("target/pageflip/unzipped/game", "working"),
            ("build/debug/game", "project"),
            ("build/debug/examples/game", "project"),
        ] {
            assert_eq!(text_found(&root, executable), found, "{executable}");
        }
    }

    #[test]
    fn the_case_of_each_part_of_a_path_is_checked() {
        let root = tree(&[("assets/Ship.png", "")]);
        let paths = ["./assets/../assets/Ship.png", "assets/ship.png", "Assets/Ship.png"];
        assert_eq!(
            paths.map(|path| is_spelled_so(root.path().into(), Path::new(path))),
            [true, false, false]
        );
    }

    #[test]
    fn a_missing_file_lists_each_place_once_and_in_order() {
        let root = tree(&[("Cargo.toml", "[workspace]")]);
        let at = |path| root.path().join(path);
        let tried = |path: &Path| {
            let executable = at("target/debug/game");
            find_in(path, folders(Some(at("game")), Some(&executable), Some(at("game")))).unwrap_err()
        };
        assert_eq!(tried(Path::new("a.txt")), ["game/a.txt", "a.txt", "target/debug/a.txt"].map(at));
        assert_eq!(tried(&at("b.txt")), [at("b.txt")]);
    }
}

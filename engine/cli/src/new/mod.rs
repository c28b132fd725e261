//! Makes a game's crate.

mod example;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use serde_json::{Value, json};

use self::example::Start;
pub(crate) use self::example::list as list_examples;
use crate::{Result, at, cargo, lock};

/// It is a copy of the example that `from` names, or else of the template.
pub(crate) fn make(folder: &Path, engine: Option<&str>, from: Option<&str>) -> Result {
    let engine = engine.map_or_else(own_engine, given_engine)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if name.eq_ignore_ascii_case("engine") {
        return Err(format!("a game cannot be called {name}: that is the crate which it depends on").into());
    }
    // On itch.io all games share one storage, and many share a name.
    let id = format!("{name}-{:012x}", RandomState::new().hash_one(()) >> 16);
    let start = from.map_or_else(|| Ok(template(&name, &id)), |from| example::start(from, &id))?;
    // Cargo checks the name, refuses a folder that exists, and starts a repository.
    if !cargo::command()
        .args(["new", "--quiet", "--bin", "--edition=2024", "--"])
        .arg(folder)
        .status()?
        .success()
    {
        return Err("Cargo failed, as it says above".into());
    }
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).map_err(at(folder))?;
    let tables =
        include_str!("../../template/tables.toml").replace("{{name}}", &name).replace("{{engine}}", &engine);
    let manifest = manifest.replacen("[dependencies]\n", &(tables + &start.dependencies), 1);
    // Cargo has made it a member of any workspace around it, and only the root's profiles count.
    let root = cargo::command()
        .args(["locate-project", "--workspace", "--message-format=plain"])
        .current_dir(folder)
        .output()?;
    let root = fs::canonicalize(String::from_utf8_lossy(&root.stdout).trim()).ok();
    let is_root = root == fs::canonicalize(folder.join("Cargo.toml")).ok();
    lock::prefer_quick_versions(root.as_deref().and_then(Path::parent).unwrap_or(folder))?;
    let profiles = if is_root { include_str!("../../template/profiles.toml") } else { "" };
    fs::create_dir(folder.join("assets")).map_err(at(folder))?;
    for (file, bytes) in start.files.into_iter().chain([("Cargo.toml".into(), (manifest + profiles).into())])
    {
        let file = folder.join(file);
        fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(&file, bytes))
            .map_err(at(&file))?;
    }
    println!(
        "Made {name}. In its folder, try: cargo pageflip dev, cargo test, or cargo pageflip web --serve"
    );
    Ok(())
}

fn template(name: &str, id: &str) -> Start {
    let main = include_str!("../../template/main.rs").replace("{{name}}", name).replace("{{id}}", id);
    let ship = include_bytes!("../../template/ship.png");
    let files = [("src/main.rs", main.as_bytes()), ("assets/ship.png", ship), ("assets/icon.png", ship)];
    Start {
        files: files.map(|(path, bytes)| (path.into(), bytes.into())).into(),
        dependencies: String::new(),
    }
}

/// The keys of a dependency. JSON's strings are TOML's too.
fn given_engine(place: &str) -> Result<String> {
    if place.contains("://") {
        return Ok(format!("git = {}", json!(place)));
    }
    let place = std::path::absolute(place)?;
    let is_engine = |folder: &&Path| {
        fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|toml| toml.contains("name = \"engine\""))
    };
    let inner = place.join("engine");
    let engine = [&*place, &inner].into_iter().find(is_engine);
    let engine =
        engine.ok_or("Pageflip's engine is not here; give its folder, or a git URL with `://`, to --engine");
    Ok(format!("path = {}", serde_json::to_string(engine.map_err(at(&place))?)?))
}

/// What `cargo install --git` checked out is only a cache, so that gives the repository instead.
fn own_engine() -> Result<String> {
    let installs = fs::read(std::env::current_exe()?.with_file_name("").with_file_name(".crates2.json"));
    let installs = installs.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
    installs
        .and_then(|installs| from_git(&installs))
        .map_or_else(|| given_engine(&sources.to_string_lossy()), Ok)
}

fn from_git(installs: &Value) -> Option<String> {
    let own = installs["installs"].as_object()?.keys().find(|key| key.starts_with("cargo-pageflip "))?;
    let (url, commit) = own.split_once("(git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
    Some(format!("git = {}, rev = {}", json!(url.split('?').next()?), json!(commit)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_from_git_depends_on_that_commit() {
        let installs =
            |source: &str| json!({ "installs": { format!("cargo-pageflip 0.1.0 ({source})"): {} } });
        let from = from_git(&installs("git+https://example.invalid/pageflip?branch=main#43b803e"));
        assert_eq!(from.unwrap(), r#"git = "https://example.invalid/pageflip", rev = "43b803e""#);
        assert_eq!(from_git(&installs("path+file:///pageflip/engine/cli")), None);
    }

    #[test]
    fn a_member_of_a_workspace_gets_the_engine_and_no_profiles() {
        let root = tempfile::tempdir().unwrap();
        let manifest_of = |name: &str| {
            make(&root.path().join(name), Some("https://example.invalid/pageflip"), None).unwrap();
            fs::read_to_string(root.path().join(name).join("Cargo.toml")).unwrap()
        };
        assert!(manifest_of("alone").contains("[profile.dev]"));
        fs::write(root.path().join("Cargo.toml"), "[workspace]\nresolver = '3'\n[workspace.lints.rust]\n")
            .unwrap();
        let member = manifest_of("member");
        assert!(
            member.contains("[dependencies]\nengine = { git") && !member.contains("[profile"),
            "{member}"
        );
    }

    #[test]
    fn two_games_of_one_name_have_their_own_ids_and_none_is_called_engine() {
        let made = |name: &str| {
            let root = tempfile::tempdir().unwrap();
            make(&root.path().join(name), Some("https://example.invalid/pageflip"), None)
                .map(|()| fs::read_to_string(root.path().join(name).join("src/main.rs")).unwrap())
        };
        assert_ne!(made("snake").unwrap(), made("snake").unwrap());
        assert!(made("engine").unwrap_err().to_string().contains("cannot be called engine"));
    }

    #[test]
    fn a_wrong_example_leaves_no_folder() {
        let root = tempfile::tempdir().unwrap();
        assert!(
            make(&root.path().join("game"), Some("https://example.invalid/pageflip"), Some("no")).is_err()
        );
        assert!(!root.path().join("game").exists());
    }

    #[test]
    fn the_engine_is_found_from_its_folder_or_the_repositorys() {
        let engine = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let found = |folder: &Path| given_engine(folder.to_str().unwrap()).map_err(|error| error.to_string());
        assert_eq!(found(engine), Ok(format!("path = {}", json!(engine))));
        assert_eq!(found(engine.parent().unwrap()), found(engine));
        assert!(found(&engine.join("src")).unwrap_err().contains("src: Pageflip's engine is not here"));
    }
}

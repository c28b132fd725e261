//! Turns one of the engine's examples into the files of a crate.
//!
//! An example is `NAME.rs`, or a folder with a `main.rs` and perhaps its own `assets/`. It may also name files in the
//! shared `examples/assets/`. What it needs is read from its source, so there is no list to keep.

use serde_json::Value;

use crate::Result;

/// Every file under `engine/examples/`, by its path from there.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// What a new crate starts with.
pub(super) struct Start {
    /// By their paths in the crate.
    pub files: Vec<(String, Vec<u8>)>,
    /// Lines for `[dependencies]`, besides the engine and serde.
    pub dependencies: String,
}

/// Each example's name, and its main source.
fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(|&(path, bytes)| {
        let name = path.strip_suffix("/main.rs").or(path.strip_suffix(".rs"))?;
        (!name.contains('/')).then_some((name, bytes))
    })
}

/// A line for each example, with the first sentence of its description.
pub(crate) fn list() -> String {
    let line = |(name, source)| {
        let source = String::from_utf8_lossy(source);
        let about = Vec::from_iter(source.lines().map_while(|line| line.strip_prefix("//! "))).join(" ");
        format!("\n  {name:<14} {}", about.split(". ").next().unwrap_or_default().trim_end_matches('.'))
    };
    all().map(line).collect()
}

/// `id` names the game's saves.
pub(super) fn start(name: &str, id: &str) -> Result<Start> {
    if all().all(|(known, _)| known != name) {
        return Err(format!("there is no example called {name:?}. These are the examples:{}", list()).into());
    }
    let (mut files, mut code) = (Vec::new(), String::new());
    for &(path, bytes) in FILES {
        let inner = match path.strip_prefix(name) {
            Some(".rs") => "main.rs",
            Some(rest) if rest.starts_with('/') => &rest[1..],
            _ => continue,
        };
        let place = if inner.starts_with("assets/") { inner.into() } else { format!("src/{inner}") };
        if inner.ends_with(".rs") {
            let source = str::from_utf8(bytes)?;
            code += source;
            files.push((place, adapt(source, name, id).into_bytes()));
        } else {
            files.push((place, bytes.into()));
        }
    }
    let is_named = |path: &str| path.starts_with("assets/") && code.contains(&format!("examples/{path}"));
    files.extend(FILES.iter().filter(|(path, _)| is_named(path)).map(|&(path, it)| (path.into(), it.into())));
    Ok(Start { files, dependencies: dependencies(&code)? })
}

/// Gives a source the crate's paths and id, and turns on the tests that need OpenGL.
fn adapt(source: &str, name: &str, id: &str) -> String {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("#[ignore = \"needs OpenGL"));
    let mut source = String::from_iter(lines.flat_map(|line| [line, "\n"]))
        .replace(&format!("examples/{name}/assets"), "assets")
        .replace("examples/assets", "assets")
        .replace(&format!("cargo run -p engine --example {name}"), "cargo run");
    // From the start of this call to its closing bracket.
    let call = |start: &str| source.find(start).and_then(|at| Some(at..at + source[at..].find(')')? + 1));
    if let Some(place) = call(".id(\"").or(call("Config::new(").map(|call| call.end..call.end)) {
        source.replace_range(place, &format!(".id({id:?})"));
    }
    source
}

/// The crates that `code` names, as the engine's manifest has them.
fn dependencies(code: &str) -> Result<String> {
    let engine: Value = toml::from_str(include_str!("../../../Cargo.toml"))?;
    let workspace: Value = toml::from_str(include_str!("../../../../Cargo.toml"))?;
    let tables = ["dependencies", "dev-dependencies"].map(|table| engine[table].as_object());
    let mut lines = std::collections::BTreeMap::new();
    for (name, keys) in tables.into_iter().flatten().flatten() {
        if names_crate(code, &name.replace('-', "_")) && !["engine", "serde"].contains(&name.as_str()) {
            let keys =
                if keys["workspace"] == true { &workspace["workspace"]["dependencies"][name] } else { keys };
            lines.insert(name, keys);
        }
    }
    Ok(lines.into_iter().map(|(name, keys)| format!("{name} = {}\n", as_toml(keys))).collect())
}

/// Whether a path starts with `name`. A crate that the engine re-exports is taken from there.
fn names_crate(code: &str, name: &str) -> bool {
    let starts_path = |(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
    code.match_indices(&format!("{name}::")).any(starts_path) && !code.contains(&format!("engine::{name}"))
}

/// JSON's strings, booleans and arrays are TOML's too.
fn as_toml(keys: &Value) -> String {
    let Some(table) = keys.as_object() else { return keys.to_string() };
    let mut pairs = Vec::from_iter(table.iter().filter(|(key, _)| *key != "optional"));
    pairs.sort_by_key(|(key, _)| *key != "version");
    format!("{{ {} }}", Vec::from_iter(pairs.iter().map(|(key, it)| format!("{key} = {it}"))).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_of(name: &str) -> Vec<String> {
        start(name, "id").unwrap().files.into_iter().map(|(path, _)| path).collect()
    }

    #[test]
    fn a_crate_gets_only_the_assets_and_crates_that_its_example_names() {
        assert_eq!(paths_of("hello"), ["src/main.rs"]);
        assert_eq!(paths_of("raw_gl"), ["src/main.rs", "assets/triangle.frag", "assets/triangle.vert"]);
        assert_eq!(paths_of("tuning"), ["src/bridge.rs", "src/main.rs"]);
        assert!(paths_of("platformer").contains(&"assets/tiles.tsx".into()));
        let crates_of = |name| {
            let table: toml::Table = toml::from_str(&start(name, "id").unwrap().dependencies).unwrap();
            Vec::from_iter(table.into_iter().map(|(name, _)| name))
        };
        assert_eq!(crates_of("platformer"), ["serde_json", "tiled"]);
        assert_eq!(crates_of("timing_lab"), ["web-time"]);
        assert!(crates_of("raw_cube").is_empty());
    }

    #[test]
    fn every_example_gets_its_id_and_its_tests_and_loses_the_checkouts_paths() {
        for (name, _) in all() {
            let files =
                start(name, "own-id").unwrap().files.into_iter().filter(|file| file.0.ends_with(".rs"));
            let code = String::from_utf8(files.flat_map(|(_, bytes)| bytes).collect()).unwrap();
            assert!(code.contains(".id(\"own-id\")") && !code.contains("pageflip-"), "{name}");
            assert!(!code.contains("examples/") && !code.contains("#[ignore"), "{name}");
        }
    }

    #[test]
    fn a_wrong_name_is_answered_with_a_line_for_each_example() {
        for wrong in ["platform", "assets", "tuning/bridge", "../src/lib", ""] {
            let error = start(wrong, "id").err().unwrap().to_string();
            assert!(error.starts_with(&format!("there is no example called {wrong:?}")), "{error}");
            assert_eq!(
                error.lines().filter(|line| line.split_whitespace().count() > 3).count(),
                all().count() + 1
            );
        }
    }
}

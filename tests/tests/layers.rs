//! The engine's modules stand in layers: no two files, or folders, use each other.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// Top first. Each uses only those after it.
const LAYERS: &str = "testing platform runner overlay config app context window gfx audio jobs saves recording \
                      profile pacer time input assets system error";

/// Each module that is not a test, with the paths that its `use` lines name.
fn imports(path: &Path, module: Module, found: &mut Vec<(Module, Module)>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            let name = entry.file_stem().unwrap().to_str().unwrap();
            let own = ["mod", "lib"].contains(&name);
            if name != "tests" && name != "fixtures" {
                imports(&entry, [&module[..], &[name.into()][..usize::from(!own)]].concat(), found);
            }
        }
        return;
    }
    for line in fs::read_to_string(path).unwrap().lines().filter_map(|line| line.strip_prefix("use ")) {
        let (start, rest) = line.trim_end_matches(';').split_once("::").unwrap();
        let base = match start {
            "crate" => &[][..],
            "super" => &module[..module.len() - 1],
            _ => continue,
        };
        let (stem, group) = rest.split_once('{').unwrap_or((rest, ""));
        for name in group.trim_end_matches('}').split(", ") {
            let path = format!("{stem}{name}");
            let target = base.iter().cloned().chain(path.split("::").map(String::from));
            found.push((module.clone(), target.collect()));
        }
    }
}

/// Between the children of one folder, keyed by that folder.
fn edges() -> BTreeMap<Module, BTreeSet<(String, String)>> {
    let (mut found, mut edges) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/src"), Vec::new(), &mut found);
    for (from, to) in found {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        // Public methods such as `Texture::load` must name `Context`.
        if let (Some(user), Some(used)) = (from.get(shared), to.get(shared))
            && (user.as_str(), used.as_str()) != ("gfx", "context")
        {
            edges.entry(from[..shared].to_vec()).or_default().insert((user.clone(), used.clone()));
        }
    }
    edges
}

#[test]
fn each_layer_uses_only_those_below_and_nothing_is_imported_from_the_root() {
    let depth = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    for (user, used) in &edges()[&Vec::new()] {
        assert!(depth(user).is_some() && depth(user) < depth(used), "{user} uses {used}");
    }
}

#[test]
fn no_files_of_a_folder_use_each_other() {
    for (folder, mut edges) in edges() {
        // Takes away whatever uses nothing, until only circles are left.
        while let Some(base) =
            edges.iter().map(|(_, used)| used.clone()).find(|used| edges.iter().all(|e| e.0 != *used))
        {
            edges.retain(|(_, used)| *used != base);
        }
        assert!(edges.is_empty(), "in {folder:?}: {edges:?}");
    }
}

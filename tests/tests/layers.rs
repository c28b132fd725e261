//! The engine's modules stand in layers: no two files, or folders, use each other.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// Top first. Each uses only those after it.
const LAYERS: &str = "testing platform runner overlay config app context window gfx audio jobs saves recording \
                      scaler profile pacer time input assets random state error origin system timed pack warn";

/// The modules that may ask `IS_WEB`. Each does so to keep code out of a site: the game's end of `cargo pageflip dev`,
/// the bar that shows a reload's error, and the font with its shaper.
const LEFT_OUT_OF_A_SITE: [&str; 3] = ["config::dev", "overlay", "overlay::label"];

/// Each module that is not a test, with its code less its comments.
fn modules(path: &Path, module: Module, found: &mut Vec<(Module, String)>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            let name = entry.file_stem().unwrap().to_str().unwrap();
            let own = ["mod", "lib"].contains(&name);
            if name != "tests" && name != "fixtures" {
                modules(&entry, [&module[..], &[name.into()][..usize::from(!own)]].concat(), found);
            }
        }
        return;
    }
    let text = fs::read_to_string(path).unwrap();
    let lines =
        text.lines().take_while(|line| *line != "mod tests {").map(|line| line.split("//").next().unwrap());
    found.push((module, lines.collect::<Vec<_>>().join(" ")));
}

fn engine() -> Vec<(Module, String)> {
    let mut found = Vec::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/src"), Vec::new(), &mut found);
    found
}

/// The paths from `crate` or `super` that `code` names, in a `use` or inline. A macro's `$crate` is its caller's.
fn paths(module: &Module, code: &str) -> Vec<Module> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let starts = code.match_indices("crate::").chain(code.match_indices("super::")).map(|(at, _)| at);
    let whole = starts.filter(|&at| !code[..at].ends_with(|c| is_part(c) || c == '$')).flat_map(|at| {
        let (stem, rest) = code[at..].split_at(code[at..].find(|c| !is_part(c)).unwrap());
        let group = rest.strip_prefix('{').map_or("", |rest| rest.split('}').next().unwrap());
        group.split(',').map(move |name| format!("{stem}{}", name.trim())).filter(|path| !path.ends_with(':'))
    });
    let resolve = |path: String| {
        path.split("::").fold(module.clone(), |mut target, part| {
            match part {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                name => target.push(name.into()),
            }
            target
        })
    };
    whole.map(resolve).collect()
}

/// Between the children of one folder, keyed by that folder.
fn edges() -> BTreeMap<Module, BTreeSet<(String, String)>> {
    let (engine, mut edges) = (engine(), BTreeMap::<_, BTreeSet<_>>::new());
    for (from, to) in
        engine.iter().flat_map(|(from, code)| paths(from, code).into_iter().map(move |to| (from, to)))
    {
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

#[test]
fn a_path_is_seen_in_a_use_of_several_lines_and_inline() {
    let code = "use super::{ a, b::C, }; let d = crate::e::f(); $crate::G;";
    let found: Vec<_> =
        paths(&vec!["room".into(), "file".into()], code).iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["e::f", "room::a", "room::b::C"]);
}

#[test]
fn only_platform_and_system_differ_by_platform() {
    for (module, code) in engine() {
        let differs = ["target_family", "target_os", "target_arch", "(unix)", "(windows)", "consts::OS"]
            .iter()
            .any(|word| code.contains(word));
        let asks = code.contains("IS_WEB") && !LEFT_OUT_OF_A_SITE.contains(&module.join("::").as_str());
        assert!(!(differs || asks) || ["platform", "system"].contains(&module[0].as_str()), "{module:?}");
    }
}

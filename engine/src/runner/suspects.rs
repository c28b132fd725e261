//! Finds the lines of a game's source that use something which does not replay.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::config::HAS_DEV;
use crate::origin::is_the_games;

pub(super) const CURE: &str = "\
A game replays if it takes its numbers from `ctx.random()`, its times from `ctx.time()`, its threads from `ctx.spawn`
and its files from `ctx.saves()`, keeps nothing in a static, and walks through a `BTreeMap` in place of a `HashMap`.
A game with `App::state` goes on after an edit without being replayed at all. docs/dev.md shows how.";

const MAX_LINES: usize = 12;

/// Each entry is a text to look for at the start of a word, and its name in the report.
const SUSPECTS: [(&str, &str); 13] = [
    ("HashMap", "HashMap"),
    ("HashSet", "HashSet"),
    ("rand::", "rand"),
    ("thread_rng", "rand"),
    ("Instant::now", "Instant"),
    ("SystemTime::now", "SystemTime"),
    ("thread::spawn", "a thread"),
    ("par_iter", "a thread"),
    ("thread_local!", "a static"),
    ("static mut ", "a static"),
    ("fs::", "std::fs"),
    ("File::", "std::fs"),
    ("OpenOptions", "std::fs"),
];

/// A line for each suspect, such as `src/world.rs:31: HashMap`. Empty if there are none, or if the source files are
/// not there.
pub(super) fn suspects() -> String {
    if !HAS_DEV {
        return String::new();
    }
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    let lines = sources().into_iter().flat_map(|path| {
        let (text, shown) =
            (fs::read_to_string(&path).unwrap_or_default(), path.strip_prefix(&package).unwrap_or(&path));
        Vec::from_iter(in_text(&text).map(|(line, what)| format!("  {}:{line}: {what}\n", shown.display())))
    });
    let lines: String = lines.take(MAX_LINES).collect();
    if lines.is_empty() { lines } else { format!("These lines may be why:\n{lines}") }
}

pub(crate) fn suspects_and_cure() -> String {
    format!("{}{CURE}", suspects())
}

/// The game's source files. Cargo lists them in a `.d` file beside the program, as a rule for `make`.
fn sources() -> Vec<PathBuf> {
    let rule = env::current_exe().and_then(|program| fs::read_to_string(program.with_extension("d")));
    let rule = rule.unwrap_or_default().replace("\\ ", "\0");
    let paths = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1.split(' ');
    let is_code = |path: &String| is_the_games(path) && !Path::new(path).ends_with("build.rs");
    paths.map(|path| path.replace('\0', " ")).filter(is_code).map(PathBuf::from).collect()
}

/// The line number and name of each suspect in `text`. It skips comments, imports and the tests at the file's end.
fn in_text(text: &str) -> impl Iterator<Item = (usize, &'static str)> {
    let lines =
        (1..).zip(text.lines().map(str::trim)).take_while(|(_, line)| !line.starts_with("mod tests {"));
    lines.filter(|(_, line)| !line.starts_with("use ")).filter_map(|(number, line)| {
        let code = line.split("//").next().unwrap_or_default();
        let has = |word: &str| {
            code.match_indices(word)
                .any(|(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric() || "_'".contains(c)))
        };
        let is_shared = has("static ") && ["Atomic", "Mutex", "RwLock"].into_iter().any(has);
        let found = SUSPECTS.into_iter().find(|(word, _)| has(word)).map(|(_, what)| what);
        Some((number, found.or(is_shared.then_some("a static"))?))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_that_does_not_replay_is_a_suspect() {
        let text = "use std::collections::HashMap;\nenemies: HashMap<u32, Enemy>, // Instant::now\n\
            let n = fastrand::u32(..);\nlet n = rand::random();\nstatic NAMES: &'static [&str] = &[];\n\
            static NEXT: AtomicU32 = AtomicU32::new(0);\nids: FxHashMap<u8, u8>,\nmod tests {\nstd::fs::read(path)";
        assert_eq!(Vec::from_iter(super::in_text(text)), [(2, "HashMap"), (4, "rand"), (6, "a static")]);
    }
}

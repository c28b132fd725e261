//! The manual's code is code that compiles. `tests/docs.rs` compiles the `rust` blocks.

use std::fs;
use std::path::Path;

pub(crate) const EXAMPLE: &str = include_str!("../../../engine/examples/tutorial/main.rs");

/// The fenced blocks of `page` that are marked `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(move |(mark, _)| mark.trim().split(',').next() == Some(language)).map(|(_, code)| code)
}

fn lines(code: &str) -> Vec<&str> {
    code.lines().map(str::trim).filter(|line| !line.starts_with("#[ignore")).collect()
}

/// Each page's path in the repository, and its text.
fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = fs::read_dir(root.join("docs")).unwrap().flatten();
    let names = docs.map(|entry| format!("docs/{}", entry.file_name().display())).chain(["README.md".into()]);
    let pages = names.filter(|name| name.ends_with(".md"));
    pages.map(|name| (name.clone(), fs::read_to_string(root.join(name)).unwrap())).collect()
}

/// An `rs` block is an excerpt, which could not compile alone.
#[test]
fn every_excerpt_is_from_the_example() {
    let (example, pages) = (lines(EXAMPLE), pages());
    let excerpts: Vec<_> = pages.iter().flat_map(|(_, page)| blocks(page, "rs")).map(lines).collect();
    assert!(!excerpts.is_empty());
    for excerpt in excerpts {
        assert!(example.windows(excerpt.len()).any(|part| part == excerpt), "{excerpt:#?}");
    }
}

#[test]
fn every_page_with_rust_in_it_is_compiled() {
    for (name, page) in pages() {
        let listed = include_str!("../../docs.rs").contains(&format!("\"../{name}\""));
        assert!(listed || blocks(&page, "rust").next().is_none(), "add {name} to tests/docs.rs");
    }
}

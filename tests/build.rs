//! Follows docs/tutorial.md as a reader would, and writes the program after each step to `OUT_DIR`.
//! tests/harness/tutorial.rs compiles and plays those programs.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const TUTORIAL: &str = "../docs/tutorial.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TUTORIAL}");
    let (page, out) = (fs::read_to_string(TUTORIAL)?.replace("\r\n", "\n"), env::var("OUT_DIR")?);
    let mut program = String::new();
    for section in page.split("\n## ") {
        let Some(Ok(step)) = section.split_once('.').map(|(number, _)| number.parse::<u32>()) else {
            continue;
        };
        for (mark, code) in section.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            program = match mark {
                "rust,no_run" => code.into(),
                "rs" if code.starts_with("#[cfg(test)]") => format!("{program}\n{code}"),
                "rs" => program.replace("fn config()", &format!("{code}\nfn config()")),
                "diff" => code.split("@@").skip(1).try_fold(program, apply)?,
                _ => program,
            };
        }
        let in_this_package = program
            .replace("\"assets/", "\"../engine/examples/tutorial/assets/")
            .replace("#[test]", "#[test]\n    #[ignore = \"needs OpenGL; run tests/run\"]");
        fs::write(Path::new(&out).join(format!("step_{step}.rs")), in_this_package)?;
    }
    Ok(())
}

/// Applies one hunk of a diff. Its first line is only a hint for the reader.
fn apply(program: String, hunk: &str) -> Result<String, String> {
    let without = |mark: char| -> String {
        let lines = hunk.lines().skip(1).filter(|line| !line.starts_with(mark));
        lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
    };
    match program.matches(&without('+')).count() {
        1 => Ok(program.replace(&without('+'), &without('-'))),
        count => Err(format!("{TUTORIAL}: this change fits {count} places, and not one:{hunk}")),
    }
}

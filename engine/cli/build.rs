//! Lists the files of the engine's examples, so that the tool holds them for `new --from`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../examples");
    let list = format!("&[{}]", entries(&std::path::absolute("../examples")?, "")?);
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("examples.rs"), list)
}

/// `(name, bytes),` for each file, sorted. Hidden files and the scripts that make the art stay out.
fn entries(folder: &Path, prefix: &str) -> io::Result<String> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut list = String::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(['.', '#']) || [".py", ".pyc", "~"].iter().any(|end| name.ends_with(end)) {
            continue;
        }
        let name = format!("{prefix}{name}");
        if path.is_dir() {
            list += &entries(&path, &format!("{name}/"))?;
        } else {
            list += &format!("({name:?}, include_bytes!({path:?})),\n");
        }
    }
    Ok(list)
}

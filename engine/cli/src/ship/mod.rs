//! Makes the zip that a player downloads.

mod archive;
mod check;
mod desktop;
mod needs;
mod notices;

use std::fs;

use crate::cargo::{Built, WEB};
use crate::flags::Flags;
use crate::{Result, at, web};

const NOTICES: &str = "LICENSES.txt";

pub(crate) fn ship(built: &Built, flags: &Flags, check: bool) -> Result {
    let zip = built.output.join(format!("{}-{}.zip", built.name, system_name(&built.target)));
    fs::create_dir_all(&built.output).map_err(at(&built.output))?;
    // A zip under this name has always passed, and is always of the latest build.
    if zip.exists() {
        fs::remove_file(&zip).map_err(at(&zip))?;
    }
    let scratch = tempfile::tempdir_in(&built.output).map_err(at(&built.output))?;
    let (contents, draft) = (scratch.path().join("contents"), scratch.path().join("draft.zip"));
    let program = match built.target.as_str() {
        WEB => web::assemble(built, flags, &contents).map(|()| None)?,
        _ => Some(desktop::assemble(built, &contents)?),
    };
    needs::meet(built, &contents)?;
    fs::write(contents.join(NOTICES), notices::gather(built, flags)?).map_err(at(&contents))?;
    archive::pack(&contents, program.as_deref(), &draft).map_err(at(&draft))?;
    check::warn_of_full_paths(built)?;
    match program {
        _ if !check => {}
        Some(program) => check::run_from_zip(built, &draft, &program)?,
        None => check::run_in_place_of_the_site(flags)?,
    }
    fs::rename(&draft, &zip).map_err(at(&zip))?;
    println!("The zip is {}, of {:.1} MB", zip.display(), fs::metadata(&zip)?.len() as f64 / 1e6);
    Ok(())
}

fn system_name(target: &str) -> String {
    let processor = target.split('-').next().unwrap_or(target);
    let systems = [("windows", "windows"), ("darwin", "mac"), ("linux", "linux")];
    match systems.into_iter().find(|(word, _)| target.contains(word)) {
        Some((_, system)) => format!("{system}-{processor}"),
        None if target == WEB => "web".into(),
        None => target.into(),
    }
}

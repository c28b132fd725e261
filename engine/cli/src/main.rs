//! `cargo pageflip`: starts a game, and builds it for the browser.

mod bindgen;
mod cargo;
mod new;
mod serve;
mod site;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use lexopt::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "\
Starts a Pageflip game, and builds it for the browser.

Usage: cargo pageflip new NAME [--engine PATH_OR_GIT_URL]
       cargo pageflip web [OPTIONS]

new    makes a crate that runs on the desktop and the web. It depends on the engine that this tool
       was built from, unless --engine names another.
web    leaves a static site in pageflip/web under Cargo's target folder.

  --serve        then serve it on this machine only
  --port N       on this port; 8080 at first, and 0 for any that is free
  -r, --release, -p, --package NAME, --example NAME, --bin NAME, -F, --features LIST,
  --no-default-features, --locked, --offline
                 as for cargo build";
/// A browser keeps saves for each port, so the same one is used each time.
const PORT: u16 = 8080;

fn main() -> ExitCode {
    // Cargo passes the subcommand's own name first.
    let mut arguments = std::env::args_os().skip(1).peekable();
    arguments.next_if(|first| first == "pageflip");
    run(lexopt::Parser::from_args(arguments)).map_or_else(
        |error| {
            let hint = if error.is::<lexopt::Error>() { "; see cargo pageflip --help" } else { "" };
            eprintln!("error: {error}{hint}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(mut parser: lexopt::Parser) -> Result {
    match parser.next()? {
        Some(Value(command)) if command == "new" => return new(parser),
        Some(Value(command)) if command == "web" => return web(parser),
        Some(Long("version") | Short('V')) => println!("cargo-pageflip {}", env!("CARGO_PKG_VERSION")),
        Some(Long("help") | Short('h')) | None => println!("{HELP}"),
        Some(other) => return Err(other.unexpected().into()),
    }
    Ok(())
}

fn new(mut parser: lexopt::Parser) -> Result {
    let (mut folder, mut engine) = (None, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("engine") => engine = Some(parser.value()?.string()?),
            Long("help") | Short('h') => return run(lexopt::Parser::from_args(["--help"])),
            Value(name) if folder.is_none() => folder = Some(name),
            other => return Err(other.unexpected().into()),
        }
    }
    let folder = folder.ok_or(lexopt::Error::from("new needs the game's name"))?;
    new::make(Path::new(&folder), engine.as_deref())
}

fn web(mut parser: lexopt::Parser) -> Result {
    let (mut serve, mut port, mut for_cargo) = (false, PORT, Vec::<OsString>::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Long("serve") => serve = true,
            Long("port") => (serve, port) = (true, parser.value()?.parse()?),
            Short('r') => for_cargo.push("--release".into()),
            Short('p') => for_cargo.extend(["--package".into(), parser.value()?]),
            Short('F') => for_cargo.extend(["--features".into(), parser.value()?]),
            Long(flag @ ("release" | "no-default-features" | "locked" | "offline")) => {
                for_cargo.push(format!("--{flag}").into());
            }
            Long(flag @ ("package" | "example" | "bin" | "features")) => {
                for_cargo.extend([format!("--{flag}").into(), parser.value()?]);
            }
            Long("help") | Short('h') => return run(lexopt::Parser::from_args(["--help"])),
            other => return Err(other.unexpected().into()),
        }
    }
    let (site, assets) = site::assemble(&cargo::build_for_web(&for_cargo)?)?;
    println!("The site is in {}, with {assets} files from assets/", site.display());
    if serve { serve::serve(&site, port) } else { Ok(()) }
}

/// Makes an error name the file that it is about.
fn at<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

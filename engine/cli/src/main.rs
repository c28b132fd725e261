//! `cargo pageflip`: starts a game, runs it as it is edited, playtests it, builds it for the browser, and ships it.

mod assets;
mod cargo;
mod dev;
mod flags;
mod lock;
mod new;
mod playtest;
mod program;
mod settings;
mod ship;
mod watch;
mod web;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use lexopt::prelude::*;

use crate::flags::Flags;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "\
Starts a Pageflip game, runs it as it is edited, playtests it, builds it for the browser, and ships it.

Usage: cargo pageflip new NAME [--from EXAMPLE] [--engine PATH_OR_GIT_URL]
       cargo pageflip dev [--continue[=N]] [--target TRIPLE] [BUILD OPTIONS] [-- ARGUMENTS]
       cargo pageflip playtest [--seconds N] [--seed S] [--runs N] [--jobs N] [BUILD OPTIONS] [-- ARGUMENTS]
       cargo pageflip web [--serve] [--port N] [BUILD OPTIONS]
       cargo pageflip ship [--web | --target TRIPLE] [--no-check] [BUILD OPTIONS]

new    makes a crate that runs on the desktop and the web. It depends on the engine that this tool
       was built from, unless --engine names another.
  --from E       start from a copy of one of the examples below, with its assets and its tests

dev    builds and runs the game. Whenever a source is saved it builds again, and the new game goes on
       from where the old one was. F3 in the game lists the keys that pause, go back and loop.
  --continue     go on with the last run, or with =N an earlier one, in place of a new run

playtest
       plays the game without a window, in a scratch copy, and reports each way in which it fails.
  --seconds N    for this long; the default is 30
  --seed S       with this seed; the default is a new one
  --runs N       for this many runs. With --seed, the result is the same on any number of cores
  --jobs N       on this many cores; the default is all of them

web    leaves a static site in pageflip/web under Cargo's target folder.
  --serve        then serve it on this machine only; each save builds it again, and reloads the page
  --port N       on this port; 8080 at first, and 0 for any that is free

ship   leaves a zip in pageflip under Cargo's target folder: the release build for this system, assets/
       and the licence notices. It first unpacks the zip elsewhere, and runs the game headless.
  --web          for the browser; what it runs is then the desktop's build, on the same assets
  --target T     for another system, if Cargo can link for it
  --no-check     do not run the game

Build options, as for cargo build:
  -r, --release, -p, --package NAME, --example NAME, --bin NAME, -F, --features LIST,
  --no-default-features, --locked, --offline";
/// A browser keeps saves for each port, so the same one is used each time.
const PORT: u16 = 8080;

fn main() -> ExitCode {
    // Cargo passes the subcommand's own name first.
    let mut arguments = std::env::args_os().skip(1).peekable();
    arguments.next_if(|first| first == "pageflip");
    let outcome = playtest::wrap_rustc().unwrap_or_else(|| run(lexopt::Parser::from_args(arguments)));
    outcome.unwrap_or_else(|error| {
        let hint = if error.is::<lexopt::Error>() { "; see cargo pageflip --help" } else { "" };
        eprintln!("error: {error}{hint}");
        ExitCode::FAILURE
    })
}

fn run(mut parser: lexopt::Parser) -> Result<ExitCode> {
    match parser.next()? {
        Some(Value(command)) if command == "new" => new(parser)?,
        Some(Value(command)) if command == "dev" => dev(parser)?,
        Some(Value(command)) if command == "playtest" => return playtest(parser),
        Some(Value(command)) if command == "web" => web(parser)?,
        Some(Value(command)) if command == "ship" => ship(parser)?,
        Some(Long("version") | Short('V')) => println!("cargo-pageflip {}", env!("CARGO_PKG_VERSION")),
        Some(Long("help") | Short('h')) | None => help()?,
        Some(other) => return Err(other.unexpected().into()),
    }
    Ok(ExitCode::SUCCESS)
}

fn help() -> Result {
    println!("{HELP}\n\nExamples:{}", new::list_examples());
    Ok(())
}

/// Takes all that follows a `--`, if that comes next.
fn take_game_arguments(parser: &mut lexopt::Parser, arguments: &mut Vec<OsString>) {
    if let Some(mut rest) = parser.try_raw_args().filter(|rest| rest.peek().is_some_and(|next| next == "--"))
    {
        arguments.extend(rest.by_ref().skip(1));
    }
}

fn new(mut parser: lexopt::Parser) -> Result {
    let (mut folder, mut engine, mut from) = (None, None, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("from") => from = Some(parser.value()?.string()?),
            Long("engine") => engine = Some(parser.value()?.string()?),
            Long("help") | Short('h') => return help(),
            Value(name) if folder.is_none() => folder = Some(name),
            other => return Err(other.unexpected().into()),
        }
    }
    let folder = folder.ok_or(lexopt::Error::from("new needs the game's name"))?;
    new::make(Path::new(&folder), engine.as_deref(), from.as_deref())
}

fn dev(mut parser: lexopt::Parser) -> Result {
    let (mut target, mut options, mut flags) = (None, dev::Options::default(), Flags::default());
    loop {
        take_game_arguments(&mut parser, &mut options.arguments);
        match parser.next()? {
            Some(Long("continue")) => {
                let number = parser.optional_value().map(|number| number.parse::<u64>()).transpose()?;
                options.run = Some(number.map_or("last".into(), |number| number.to_string()));
            }
            Some(Long("target")) => target = Some(parser.value()?.string()?),
            Some(Long("help") | Short('h')) => return help(),
            Some(other) => flags.add(Flags::name_of(other)?, &mut parser)?,
            None if target.as_deref() == Some(cargo::WEB) => {
                return Err("for the browser, use: cargo pageflip web --serve".into());
            }
            None => return dev::run(cargo::Recipe::new(&flags, target.as_deref())?, options),
        }
    }
}

fn playtest(mut parser: lexopt::Parser) -> Result<ExitCode> {
    let (mut options, mut flags) = (playtest::Options::default(), Flags::default());
    loop {
        take_game_arguments(&mut parser, &mut options.arguments);
        match parser.next()? {
            Some(Long("seconds")) => options.seconds = Some(parser.value()?.parse()?),
            Some(Long("seed")) => options.seed = Some(parser.value()?.parse()?),
            Some(Long("runs")) => options.runs = Some(parser.value()?.parse()?),
            Some(Long("jobs") | Short('j')) => options.jobs = Some(parser.value()?.parse()?),
            Some(Long("help") | Short('h')) => return help().map(|()| ExitCode::SUCCESS),
            Some(other) => flags.add(Flags::name_of(other)?, &mut parser)?,
            None => return playtest::run(cargo::Recipe::new(&flags, None)?, options),
        }
    }
}

fn web(mut parser: lexopt::Parser) -> Result {
    let (mut serve, mut port, mut flags) = (false, PORT, Flags::default());
    while let Some(argument) = parser.next()? {
        match argument {
            Long("serve") => serve = true,
            Long("port") => (serve, port) = (true, parser.value()?.parse()?),
            Long("help") | Short('h') => return help(),
            other => flags.add(Flags::name_of(other)?, &mut parser)?,
        }
    }
    if serve {
        return web::serve(cargo::Recipe::new(&flags, Some(cargo::WEB))?, port);
    }
    let built = cargo::build(&flags, Some(cargo::WEB))?;
    let site = built.output.join("web");
    web::assemble(&built, &flags, &site)?;
    println!("The site is in {}", site.display());
    Ok(())
}

fn ship(mut parser: lexopt::Parser) -> Result {
    let (mut target, mut check, mut flags) = (None, true, Flags::default());
    flags.release = true;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("web") if target.is_none() => target = Some(cargo::WEB.into()),
            Long("target") if target.is_none() => target = Some(parser.value()?.string()?),
            Long("no-check") => check = false,
            Long("help") | Short('h') => return help(),
            other => flags.add(Flags::name_of(other)?, &mut parser)?,
        }
    }
    ship::ship(&cargo::build(&flags, target.as_deref())?, &flags, check)
}

/// Makes an error name the file that it is about.
fn at<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

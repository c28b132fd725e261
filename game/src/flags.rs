//! The command line.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use game::Launch;
use lexopt::Arg::{Long, Short};

const VERSION: &str = concat!("Critters ", env!("CARGO_PKG_VERSION"));
const HELP: &str = "\
Critters: pop them before they get you. The sample game of the Pageflip engine.

Usage: game [OPTIONS]

  --seed N       start every game from this seed
  --critters N   start with N critters, from 1 to 100000; above 75 the pond grows to fit
  --demo         watch the game play itself; Esc leads to the title
  --gl-info      print the OpenGL driver's report
  -V, --version  print the version
  -h, --help     print this text

Move with WASD, aim and shoot with the mouse, dash with Shift, pause with Esc.
F3 shows frame times. The engine's ENGINE_* variables work too: see its manual.
RUST_LOG=engine=debug says how frames are paced, and why.";

pub(crate) enum Command {
    Play(Launch),
    GlInfo,
    Print(&'static str),
}

pub(crate) fn parse() -> Result<Command, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let mut launch = Launch::default();
    let mut gl_info = false;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("seed") => launch.seed = Some(number("--seed", &mut parser, 0..=u64::MAX)?),
            Long("critters") => launch.critters = Some(number("--critters", &mut parser, 1..=100_000)?),
            Long("demo") => launch.demo = true,
            Long("gl-info") => gl_info = true,
            Long("version") | Short('V') => return Ok(Command::Print(VERSION)),
            Long("help") | Short('h') => return Ok(Command::Print(HELP)),
            _ => return Err(argument.unexpected()),
        }
    }
    Ok(if gl_info { Command::GlInfo } else { Command::Play(launch) })
}

/// Reads the value that follows `flag`.
fn number<T>(flag: &str, parser: &mut lexopt::Parser, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let wanted = format!("a whole number from {} to {}", range.start(), range.end());
    let value = parser.value().map_err(|_| format!("{flag} needs {wanted}"))?;
    let number = value.to_string_lossy().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{flag} is {value:?}, but must be {wanted}"))
}

//! The command line.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use game::Launch;

pub(crate) const HELP: &str = "\
Critters: pop them before they get you. The sample game of the Pageflip engine.

Usage: game [OPTIONS]

  --seed N       start every game from this seed
  --critters N   start with N critters, from 1 to 100000; above 75 the pond grows to fit
  --demo         watch the game play itself; Esc leads to the title
  --gl-info      print the OpenGL driver's report
  -V, --version  print the version
  -h, --help     print this text

Move with WASD, aim and shoot with the mouse, dash with Shift, pause with Esc.
F3 shows frame times. The engine's ENGINE_* variables work too: see its manual.";

pub(crate) enum Command {
    Play(Launch),
    GlInfo,
    Version,
    Help,
}

pub(crate) fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Command, String> {
    let (mut launch, mut gl_info) = (Launch::default(), false);
    while let Some(argument) = arguments.next() {
        let (flag, attached) = argument.split_once('=').map_or((&*argument, None), |(f, v)| (f, Some(v)));
        let mut value = || attached.map(String::from).or_else(|| arguments.next());
        match (flag, attached) {
            ("--seed", _) => launch.seed = Some(number(flag, value(), 0..=u64::MAX)?),
            ("--critters", _) => launch.critters = Some(number(flag, value(), 1..=100_000)?),
            ("--demo", None) => launch.demo = true,
            ("--gl-info", None) => gl_info = true,
            ("--version" | "-V", None) => return Ok(Command::Version),
            ("--help" | "-h", None) => return Ok(Command::Help),
            _ => return Err(format!("unknown option {argument:?}")),
        }
    }
    Ok(if gl_info { Command::GlInfo } else { Command::Play(launch) })
}

fn number<T>(flag: &str, value: Option<String>, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let wanted = format!("a whole number from {} to {}", range.start(), range.end());
    let value = value.ok_or_else(|| format!("{flag} needs {wanted}"))?;
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{flag} is {value:?}, but must be {wanted}"))
}

//! Bindings as text that a player can edit. The format is described in docs/input.md.

use std::fmt::{Debug, Display};

use super::{Bindings, Button};
use crate::assets::plain;
use crate::error::{Error, Result};

const SIGNATURE: &str = "pageflip-bindings";
const VERSION: u32 = 1;

const LONGEST_TEXT: usize = 1 << 20;

impl<A: Copy + Eq + Debug> Bindings<A> {
    /// The bindings as text to save: a line for each action, under its `Debug` name. Whatever else the last loaded text
    /// had, such as a player's comments, stays where it was.
    pub fn to_text(&self) -> String {
        let line_of = |(action, buttons): &(A, Vec<Button>)| {
            let buttons: Vec<_> = buttons.iter().map(Button::to_string).collect();
            format!("{action:?} = {}", buttons.join(", ")).trim_end().to_owned()
        };
        let mut unwritten: Vec<_> = self.actions.iter().map(|action| Some(line_of(action))).collect();
        let mut text =
            if self.loaded.is_empty() { format!("{SIGNATURE} {VERSION}\n") } else { String::new() };
        for line in self.loaded.lines() {
            let (bare, comment) = line.split_at(find_unquoted(line, '#').unwrap_or(line.len()));
            match split_unquoted(bare, '=').and_then(|(name, _)| self.index_of(name)) {
                Some(index) => text.extend([
                    &unwritten[index].take().unwrap_or_default(),
                    &bare[bare.trim_end().len()..],
                    comment,
                ]),
                None => text += line,
            }
            text.push('\n');
        }
        unwritten.into_iter().flatten().fold(text, |text, line| text + &line + "\n")
    }

    /// Gives each action that `text` names the buttons listed there. Other actions keep theirs, so bind
    /// the defaults first. A line for an unknown action is logged, and kept for [`to_text`](Self::to_text).
    ///
    /// # Errors
    /// If the text is not bindings or is of a newer version, or a line has no `=`, names an unknown
    /// button or repeats an action. The error names the line, and nothing is changed.
    pub fn load_text(&mut self, text: &str) -> Result<()> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::invalid(
                "the length of the bindings",
                text.len(),
                format!("at most {LONGEST_TEXT} bytes"),
            ));
        }
        let text = plain(text);
        let mut lines = meaningful_lines(&text);
        let (number, first) = lines.next().unwrap_or((1, ""));
        check_version(first).map_err(|reason| bad_line(number, reason))?;

        let mut loaded = Self { loaded: text.to_string(), ..self.clone() };
        let mut set_on_line = vec![None; self.actions.len()];
        for (number, line) in lines {
            let Some((name, list)) = split_unquoted(line, '=').filter(|(name, _)| !name.is_empty()) else {
                return Err(bad_line(number, format!("{line:?} must be like \"Action = Button, Button\"")));
            };
            let Some(index) = self.index_of(name) else {
                warn!("line {number} of the bindings: this game has no action {name:?}");
                continue;
            };
            if let Some(earlier) = set_on_line[index].replace(number) {
                let reason = format!("{name:?} is also on line {earlier}; list its buttons on one line");
                return Err(bad_line(number, reason));
            }
            let action = self.actions[index].0;
            loaded.unbind(action);
            for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                loaded.bind(action, parse_button(name).map_err(|reason| bad_line(number, reason))?);
            }
        }
        *self = loaded;
        Ok(())
    }

    /// An exact match wins, in case two actions differ only in case.
    fn index_of(&self, name: &str) -> Option<usize> {
        let names = || self.actions.iter().map(|(action, _)| format!("{action:?}"));
        names()
            .position(|known| known == name)
            .or_else(|| names().position(|known| fold(&known) == fold(name)))
    }
}

fn bad_line(number: usize, reason: impl Display) -> Error {
    Error::misuse(format!("line {number} of the bindings: {reason}"))
}

/// The lines that are not blank, numbered, without their comments.
fn meaningful_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(|line| split_unquoted(line, '#').map_or(line.trim(), |(before, _)| before));
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

fn check_version(line: &str) -> Result<(), String> {
    match fold(line).strip_prefix(SIGNATURE).and_then(|version| version.parse::<u32>().ok()) {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(format!("version {newer} is newer than this game's {VERSION}")),
        _ => Err(format!("the text must start with \"{SIGNATURE} {VERSION}\", not {line:?}")),
    }
}

fn parse_button(name: &str) -> Result<Button, String> {
    let folded = fold(name);
    Button::all().find(|button| fold(&button.to_string()) == folded).ok_or_else(|| {
        format!(
            "{name:?} is not a button; write names such as W, Digit1, LeftShift, Mouse Left, Gamepad South \
             or Gamepad LeftX+, with commas between them"
        )
    })
}

/// A name without the differences that a person does not mean: case, spaces and underscores.
fn fold(name: &str) -> String {
    name.chars().filter(|&c| !c.is_whitespace() && c != '_').flat_map(char::to_lowercase).collect()
}

/// Both parts are trimmed.
fn split_unquoted(line: &str, separator: char) -> Option<(&str, &str)> {
    find_unquoted(line, separator).map(|at| (line[..at].trim(), line[at + 1..].trim()))
}

/// The first `separator` outside quotes, since the `Debug` name of an action may hold a string.
fn find_unquoted(line: &str, separator: char) -> Option<usize> {
    let mut open_quote = None;
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match open_quote {
            None if character == separator => return Some(at),
            None if matches!(character, '"' | '\'') => open_quote = Some(character),
            Some(_) if character == '\\' => _ = characters.next(),
            Some(quote) if character == quote => open_quote = None,
            _ => {}
        }
    }
    None
}

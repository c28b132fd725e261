//! Reads the rows in which a game describes one frame. engine/src/platform/playtest/view.rs lists them.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::moves::{Button, Buttons};

/// A rectangle's left, top, width and height, as shares of the window's size.
pub(super) type Area = [f32; 4];

/// A description of one frame: what is drawn, and what input the game reads.
#[derive(Clone, Default)]
pub(super) struct View {
    /// The window's size, in logical pixels.
    pub window: [f32; 2],
    /// The buttons of each action that the game polled in this frame.
    pub actions: Vec<Vec<Button>>,
    pub has_text_field: bool,
    pub texts: Vec<(Area, String)>,
    pub things: Vec<Area>,
    pub touch_controls: Vec<Area>,
    /// A checksum of the state, or of what is drawn. In a game that replays, one path always gives the same checksum.
    pub digest: u64,
    /// The size of the game's derived state, or 0 if it has none.
    pub state_bytes: usize,
}

/// One value of the game, such as its score. `field` is a hash that identifies the value's source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Landmark {
    pub field: u64,
    /// Whether the value belongs to one of many short-lived things, such as a shot.
    pub is_minor: bool,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Number(f32),
    Point(f32, f32),
    Label(u32),
}

impl Landmark {
    pub(super) fn new(field: impl Hash, value: Value) -> Self {
        Self {
            field: FxBuildHasher.hash_one((field, std::mem::discriminant(&value))),
            is_minor: false,
            value,
        }
    }

    fn at((field, is_minor): (impl Hash, bool), value: Value) -> Self {
        Self { is_minor, ..Self::new(field, value) }
    }
}

/// The landmarks come from the game's state if it has one, and otherwise from what it draws.
pub(super) fn parse(rows: &str, buttons: &Buttons) -> (View, Vec<Landmark>) {
    let (mut view, mut of_state, mut drawn) = (View::default(), Vec::new(), Vec::new());
    for row in rows.lines() {
        parse_row(&mut Words(row.split('\t')), buttons, &mut view, &mut of_state, &mut drawn);
    }
    // Polling an action also polls each of its buttons. Those single buttons are removed here.
    let is_part =
        |part: &Vec<Button>, of: &Vec<Button>| part.len() == 1 && of.len() > 1 && of.contains(&part[0]);
    let all = view.actions.clone();
    view.actions.retain(|action| !action.is_empty() && !all.iter().any(|other| is_part(action, other)));
    if view.state_bytes > 0 {
        return (view, of_state);
    }
    drawn.extend(view.texts.iter().flat_map(|(_, text)| landmarks_in(text)));
    (view, drawn)
}

fn parse_row(
    words: &mut Words,
    buttons: &Buttons,
    view: &mut View,
    of_state: &mut Vec<Landmark>,
    drawn: &mut Vec<Landmark>,
) -> Option<()> {
    match words.0.next()? {
        "number" => of_state.push(Landmark::at(words.field()?, Value::Number(words.next()?))),
        "point" => of_state.push(Landmark::at(words.field()?, Value::Point(words.next()?, words.next()?))),
        "label" => of_state.push(Landmark::at(words.field()?, Value::Label(words.next()?))),
        "thing" => {
            view.things.push(words.area()?);
            let (look, count) = (words.0.next()?, words.next()?);
            drawn.push(Landmark::at((look, true), Value::Number(count)));
            // A thing that is drawn only once may be the hero, so its position is a landmark.
            if count == 1.0 {
                drawn.push(Landmark::new(look, Value::Point(words.next()?, words.next()?)));
            }
        }
        "text" => view.texts.push((words.area()?, words.next()?)),
        "control" => view.touch_controls.push(words.area()?),
        "asks" => {
            let button = |index: usize| buttons.all().get(index).map(|&(button, _)| button);
            view.actions.push(std::iter::from_fn(|| button(words.next()?)).collect());
        }
        "typing" => view.has_text_field = true,
        "window" => view.window = [words.next()?, words.next()?],
        "digest" => {
            view.digest = words.next()?;
            view.state_bytes = words.next()?;
        }
        _ => {}
    }
    Some(())
}

/// `Level 2, 30 coins` gives a label for its words, and the numbers 2 and 30 under those words.
fn landmarks_in(text: &str) -> impl Iterator<Item = Landmark> {
    let words = FxBuildHasher.hash_one(text.replace(|c: char| c.is_ascii_digit(), ""));
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let numbers =
        numbers.enumerate().map(move |(index, it)| Landmark::new((words, index), Value::Number(it)));
    numbers.chain([Landmark::new("a text", Value::Label(words as u32))])
}

struct Words<'a>(std::str::Split<'a, char>);

impl Words<'_> {
    fn next<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn field(&mut self) -> Option<(u32, bool)> {
        self.next().zip(self.next())
    }

    fn area(&mut self) -> Option<Area> {
        Some([self.next()?, self.next()?, self.next()?, self.next()?])
    }
}

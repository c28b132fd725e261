//! Reads the rows in which a game describes one frame. engine/src/platform/playtest/view.rs lists them.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::moves::{Button, Buttons};

/// A left, a top, a width and a height, as shares of the window's size.
pub(super) type Area = [f32; 4];

/// What a player can tell from one frame.
#[derive(Clone, Default)]
pub(super) struct View {
    /// In logical pixels.
    pub window: [f32; 2],
    /// The buttons of each action that the game has asked about.
    pub actions: Vec<Vec<Button>>,
    pub has_text_field: bool,
    pub texts: Vec<(Area, String)>,
    pub things: Vec<Area>,
    pub touch_controls: Vec<Area>,
    /// It is the same whenever the path to this frame is played, in a game that replays.
    pub digest: u64,
    /// It is 0 for a game with no derived state.
    pub state_bytes: usize,
}

/// One value by which two situations may differ, with a hash of what it is the value of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Landmark {
    pub field: u64,
    /// It is of one of many things that come and go, such as a shot.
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
    // A game asks about each button of an action as well.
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
            // A thing that looks like no other may be the hero.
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

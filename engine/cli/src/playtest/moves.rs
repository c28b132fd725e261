//! What a player does for some frames, and the commands that lead from one move to the next.
//!
//! A move lists everything that is held, and not what has changed. So any list of moves is valid input, whichever moves
//! the shrinker has removed.

use std::fmt::Write;
use std::sync::Arc;

pub(super) const FINGERS: usize = 3;
const GAMEPADS: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Device {
    Keyboard,
    Mouse,
    Gamepad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Button {
    /// The button's index in the engine's `Button::all`.
    pub index: u16,
    pub device: Device,
}

/// Every button that the engine knows, with its name.
#[derive(Clone, Default)]
pub(super) struct Buttons(Arc<[(Button, String)]>);

impl Buttons {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let button = |(index, name): (u16, &str)| {
            let device = match name.split_once(' ') {
                Some(("Mouse", _)) => Device::Mouse,
                Some(_) => Device::Gamepad,
                None => Device::Keyboard,
            };
            (Button { index, device }, name.to_owned())
        };
        Self((0..).zip(names).map(button).collect())
    }

    pub(super) fn all(&self) -> &[(Button, String)] {
        &self.0
    }

    pub(super) fn named(&self, name: &str) -> Option<Button> {
        self.0.iter().find(|(_, known)| known == name).map(|&(button, _)| button)
    }

    pub(super) fn name(&self, button: Button) -> &str {
        self.0.get(usize::from(button.index)).map_or("", |(_, name)| name)
    }
}

/// A position in the window, in ten-thousandths of its width and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spot(i16, i16);

impl Spot {
    const WHOLE: f32 = 10_000.0;

    pub(super) fn at([x, y]: [f32; 2]) -> Self {
        Self((x * Self::WHOLE) as i16, (y * Self::WHOLE) as i16)
    }

    /// The position as shares of the window's size. Both are from 0 to 1 inside the window.
    pub(super) fn shares(self) -> [f32; 2] {
        [self.0, self.1].map(|part| f32::from(part) / Self::WHOLE)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Focus {
    #[default]
    Here,
    Elsewhere,
    Minimised,
}

/// Something that happens once, as a move begins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Act {
    /// Types the text, and also copies it to the clipboard.
    Type(Arc<str>),
    /// Sends an auto-repeat of a held key.
    Repeat(Button),
    /// Turns the mouse wheel by this many lines, in x and y.
    Wheel(i8, i8),
    /// Resizes the window to a width and a height in logical pixels, and a scale factor in per cent.
    Resize(u16, u16, u16),
    LeaveFullscreen,
    /// Stalls the game for this many milliseconds.
    Stall(u32),
    /// Changes the display's refresh rate, in hertz.
    Rate(u16),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Move {
    /// The move's length. With 0, a button that this move presses and the next one releases is tapped within one frame.
    pub frames: u32,
    /// The held buttons, each with how far it is pushed, in per cent.
    pub held: Vec<(Button, u8)>,
    /// `None` leaves the pointer where it is.
    pub pointer: Option<Spot>,
    pub fingers: [Option<Spot>; FINGERS],
    /// A bit for each gamepad that is plugged in. Input comes from the one with the highest bit.
    pub gamepads: u8,
    pub focus: Focus,
    pub act: Option<Act>,
}

impl Move {
    pub(super) fn idle(frames: u32) -> Self {
        Self { frames, ..Self::default() }
    }

    /// Makes the move physically possible. It removes input to a window without the focus, and repeats of keys that are
    /// not held. It plugs a gamepad in if a held button needs one.
    pub(super) fn made_possible(mut self) -> Self {
        if self.focus != Focus::Here {
            self.held.clear();
            self.pointer = None;
            self.fingers = Default::default();
            self.act.take_if(|act| matches!(act, Act::Type(_) | Act::Wheel(..)));
        }
        if self.gamepads == 0 && self.held.iter().any(|(button, _)| button.device == Device::Gamepad) {
            self.gamepads = 1;
        }
        let held = &self.held;
        self.act
            .take_if(|act| matches!(act, Act::Repeat(key) if held.iter().all(|(button, _)| button != key)));
        self
    }

    pub(super) fn holds(&self, button: Button) -> bool {
        self.held.iter().any(|&(held, _)| held == button)
    }

    /// Adds to `out` the commands that change the input from `before` to this move, and then play the move's frames.
    /// With `looks`, the game's answer includes a view.
    pub(super) fn write(&self, before: &Self, looks: bool, out: &mut String) {
        let mut say = |command: std::fmt::Arguments| _ = writeln!(out, "{command}");
        let changes = |is: fn(Focus) -> bool| (is(before.focus) != is(self.focus)).then(|| is(self.focus));
        if let Some(is_here) = changes(|focus| focus == Focus::Here) {
            say(format_args!("{}", if is_here { "focus" } else { "blur" }));
        }
        if let Some(is_minimised) = changes(|focus| focus == Focus::Minimised) {
            say(format_args!("{}", if is_minimised { "hide" } else { "show" }));
        }
        if let Some([x, y]) = self.pointer.filter(|&spot| before.pointer != Some(spot)).map(Spot::shares) {
            say(format_args!("point\t{x}\t{y}"));
        }
        self.write_buttons(before, &mut say);
        // No finger is lifted when the focus is lost, because the engine cancels all touches itself.
        for (id, fingers) in before.fingers.into_iter().zip(self.fingers).enumerate() {
            let (verb, spot) = match fingers {
                (None, Some(spot)) => ("touch", spot),
                (Some(old), Some(spot)) if old != spot => ("slide", spot),
                (Some(spot), None) if self.focus == Focus::Here => ("lift", spot),
                _ => continue,
            };
            say(format_args!("{verb}\t{id}\t{}\t{}", spot.shares()[0], spot.shares()[1]));
        }
        match &self.act {
            Some(Act::Type(text)) => say(format_args!("type\t{text}\ncopy\t{text}")),
            Some(Act::Repeat(key)) => say(format_args!("repeat\t{}", key.index)),
            Some(Act::Wheel(x, y)) => say(format_args!("wheel\t{x}\t{y}")),
            Some(Act::Resize(x, y, scale)) => {
                say(format_args!("resize\t{x}\t{y}\t{}", f32::from(*scale) / 100.0))
            }
            Some(Act::LeaveFullscreen) => say(format_args!("windowed")),
            Some(Act::Stall(millis)) => say(format_args!("stall\t{}", f64::from(*millis) / 1000.0)),
            Some(Act::Rate(hertz)) => say(format_args!("rate\t{hertz}")),
            Some(Act::Close) => say(format_args!("close")),
            None => {}
        }
        say(format_args!("{}\t{}", if looks { "look" } else { "play" }, self.frames));
    }

    fn write_buttons(&self, before: &Self, say: &mut impl FnMut(std::fmt::Arguments)) {
        let (old_pad, pad) = (before.gamepads.checked_ilog2(), self.gamepads.checked_ilog2());
        let is_on_old_pad = |button: Button| button.device == Device::Gamepad && old_pad != pad;
        let is_unplugged = old_pad.is_some_and(|old| self.gamepads & 1 << old == 0);
        for &(button, _) in
            before.held.iter().filter(|&&(button, _)| !self.holds(button) || is_on_old_pad(button))
        {
            if self.focus == Focus::Here && !(is_on_old_pad(button) && is_unplugged) {
                say(format_args!("push\t{}\t0", button.index));
            }
        }
        for id in (0..GAMEPADS).filter(|id| (before.gamepads ^ self.gamepads) & 1 << id != 0) {
            say(format_args!("{}\t{id}", if self.gamepads & 1 << id == 0 { "unplug" } else { "plug" }));
        }
        if let Some(pad) = pad.filter(|_| pad != old_pad) {
            say(format_args!("hold\t{pad}"));
        }
        for (button, travel) in self.held.iter().filter(|it| !before.held.contains(it) || is_on_old_pad(it.0))
        {
            say(format_args!("push\t{}\t{}", button.index, f32::from(*travel) / 100.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: (Button, u8) = (Button { index: 1, device: Device::Keyboard }, 100);
    const STICK: (Button, u8) = (Button { index: 2, device: Device::Gamepad }, 50);

    fn commands(before: &Move, next: Move) -> String {
        let mut out = String::new();
        next.made_possible().write(&before.clone().made_possible(), false, &mut out);
        out.replace('\t', " ").trim().replace('\n', ", ")
    }

    #[test]
    fn no_input_comes_from_a_gamepad_that_is_not_there_or_goes_to_a_window_without_the_focus() {
        let both = Move { held: vec![KEY, STICK], ..Move::idle(3) };
        assert_eq!(commands(&Move::default(), both.clone()), "plug 0, hold 0, push 1 1, push 2 0.5, play 3");
        assert_eq!(commands(&both, Move::idle(1)), "push 1 0, unplug 0, play 1");
        let away =
            Move { focus: Focus::Minimised, gamepads: 1, act: Some(Act::Type("a".into())), ..both.clone() };
        assert_eq!(commands(&both, away.clone()), "blur, hide, play 3");
        assert_eq!(commands(&away, both.clone()), "focus, show, push 1 1, push 2 0.5, play 3");
        let second = Move { gamepads: 3, ..both.clone() };
        assert_eq!(commands(&both, second), "push 2 0, plug 1, hold 1, push 2 0.5, play 3");
    }
}

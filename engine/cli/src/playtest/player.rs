//! Chooses random moves: both usual input, and input that a game may not expect.
//!
//! Each run has a *style*: a device, a tempo, and a habit for each action. Most styles never use some of the actions. A
//! player who pressed everything would keep pausing the game, or hold left and right at once.

use std::sync::Arc;

use fastrand::Rng;

use super::moves::{Act, Button, Buttons, Device, Focus, Move, Spot};
use super::view::{Area, View};

/// The habits, with their weights. A habit is the chance, at each move, of pressing an action and of still holding it.
const HABITS: [(Habit, u32); 5] = [
    (Habit { press: 0.0, hold: 0.0 }, 42),
    (Habit { press: 0.1, hold: 0.1 }, 18),
    (Habit { press: 0.6, hold: 0.4 }, 15),
    (Habit { press: 0.15, hold: 0.85 }, 10),
    (Habit { press: 0.9, hold: 0.97 }, 15),
];
/// The tempos, with their weights. A tempo is the mean length of a move, in frames.
const TEMPOS: [(u32, u32); 5] = [(2, 1), (6, 3), (12, 4), (24, 2), (90, 1)];
/// The chances, at each move, of an event that a game may not expect, such as a resize. Each has a weight.
const MISCHIEF: [(f32, u32); 3] = [(0.0, 5), (0.03, 3), (0.2, 2)];

const TEXTS: [&str; 14] = [
    "a",
    "Ann",
    "7",
    "0",
    "-1",
    "99999999999999999999",
    " ",
    "é",
    "e\u{301}",
    "Straße",
    "日本語",
    "🙂",
    "../a:b?",
    "\"{%s}\\",
];
/// The window sizes of phones and monitors, and two extreme ones. The last number is the scale factor, in per cent.
const WINDOWS: [(u16, u16, u16); 8] = [
    (390, 664, 200),
    (844, 390, 100),
    (640, 480, 100),
    (1280, 720, 125),
    (1920, 1080, 100),
    (2560, 700, 100),
    (120, 30, 100),
    (60, 900, 100),
];
const STALLS_IN_MILLIS: [u32; 4] = [40, 150, 1000, 60_000];
const REFRESH_RATES: [u16; 6] = [30, 50, 60, 75, 144, 240];

#[derive(Clone, Copy)]
struct Habit {
    press: f32,
    hold: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Keyboard,
    KeyboardAndMouse,
    Gamepad,
    Touch,
    Everything,
}

/// The input that the game's source text mentions. A game that matches on events never polls its buttons, so a view
/// does not list them.
pub(super) struct Hints {
    buttons: Buttons,
    named: Vec<Button>,
    reads_text: bool,
    reads_wheel: bool,
}

impl Hints {
    pub(super) fn new(source: &str, buttons: Buttons) -> Self {
        let is_in_a_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
        let paths = source.split(|c| !is_in_a_path(c)).filter_map(|path| path.rsplit_once("::"));
        let named = paths.filter_map(|(kind, name)| match kind.rsplit("::").next()? {
            "Key" => buttons.named(name),
            "MouseButton" => buttons.named(&format!("Mouse {name}")),
            "GamepadButton" => buttons.named(&format!("Gamepad {name}")),
            _ => None,
        });
        let mut named = Vec::from_iter(named);
        named.sort();
        named.dedup();
        let has = |words: [&str; 2]| words.iter().any(|word| source.contains(word));
        Self {
            named,
            reads_text: has([".text()", "::Text"]),
            reads_wheel: has([".wheel()", "::Wheel"]),
            buttons,
        }
    }
}

pub(super) struct Player<'a> {
    hints: &'a Hints,
    rng: Rng,
    style: u64,
    grip: Grip,
    tempo: u32,
    mischief: f32,
    /// The chance, at each move, that the mouse or a finger does something.
    pointing: f32,
}

impl<'a> Player<'a> {
    /// `style` seeds the habits, and `seed` seeds the moves. The same `style` gives the same habits with any `seed`.
    pub(super) fn new(hints: &'a Hints, style: u64, seed: u64) -> Self {
        use Grip::*;
        let rng = &mut Rng::with_seed(style);
        let grip =
            pick(rng, &[(Keyboard, 6), (KeyboardAndMouse, 6), (Gamepad, 3), (Touch, 3), (Everything, 2)]);
        let (tempo, mischief) = (pick(rng, &TEMPOS), pick(rng, &MISCHIEF));
        let pointing = pick(rng, &[(0.15, 1), (0.5, 1), (0.9, 1)]);
        Self { hints, rng: Rng::with_seed(seed), style, grip, tempo, mischief, pointing }
    }

    /// The move that follows `last`, for a player who has seen `view`.
    pub(super) fn next(&mut self, last: &Move, view: &View) -> Move {
        // A move of 0 frames is a tap, so the move after it must have a frame.
        let frames = self.rng.u32(u32::from(last.frames == 0 || self.tempo > 2)..=2 * self.tempo);
        let focus = if self.chance(0.3) { last.focus } else { Focus::Here };
        let mut next = Move { frames, gamepads: last.gamepads, focus, ..Move::default() };
        // If the game polls no gamepad button, use every device. Otherwise this run would be wasted.
        let is_on_a_gamepad = |button: &Button| button.device == Device::Gamepad;
        if self.grip == Grip::Gamepad
            && !view.actions.is_empty()
            && !view.actions.iter().flatten().any(is_on_a_gamepad)
        {
            self.grip = Grip::Everything;
        }
        self.use_buttons(last, view, &mut next);
        let has_keys = !view.actions.is_empty() && !view.actions.iter().flatten().all(is_on_the_mouse);
        let grip = self.grip;
        match grip {
            Grip::Touch => self.use_fingers(last, view, &mut next),
            Grip::Everything if self.chance(0.5) => self.use_fingers(last, view, &mut next),
            Grip::Keyboard | Grip::Gamepad if has_keys => {}
            _ => self.use_mouse(last, view, &mut next),
        }
        let typing = if view.has_text_field { 0.3 } else { f32::from(self.hints.reads_text) * 0.03 };
        if self.chance(typing) {
            self.use_text(&mut next);
        }
        if self.chance(self.mischief) {
            self.make_mischief(view, &mut next);
        }
        next.held.sort();
        next.held.dedup_by_key(|&mut (button, _)| button);
        next
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.f32() < probability
    }

    fn can_reach(&self, button: Button) -> bool {
        match button.device {
            _ if self.grip == Grip::Everything => true,
            Device::Keyboard => matches!(self.grip, Grip::Keyboard | Grip::KeyboardAndMouse),
            Device::Mouse => self.grip == Grip::KeyboardAndMouse,
            Device::Gamepad => self.grip == Grip::Gamepad,
        }
    }

    fn use_buttons(&mut self, last: &Move, view: &View, next: &mut Move) {
        for action in &view.actions {
            self.use_action(action, 1.0, last, next);
        }
        // Together, the buttons that only the source names are used as much as a few actions.
        let is_unasked = |button: &&Button| view.actions.iter().all(|action| !action.contains(button));
        let unasked = Vec::from_iter(self.hints.named.iter().filter(is_unasked));
        let share = (3.0 / unasked.len() as f32).min(1.0) * if view.actions.is_empty() { 1.0 } else { 0.3 };
        for &button in unasked {
            self.use_action(&[button], share, last, next);
        }
    }

    fn use_action(&mut self, buttons: &[Button], share: f32, last: &Move, next: &mut Move) {
        let own =
            &mut Rng::with_seed(self.style ^ u64::from(buttons[0].index).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let habit = pick(own, &HABITS);
        let held = last.held.iter().find(|(button, _)| buttons.contains(button));
        if let Some(&held) = held {
            if last.frames > 0 && self.chance(habit.hold) {
                next.held.push(held);
            }
        } else if self.chance(habit.press * share) {
            let within_reach = Vec::from_iter(buttons.iter().filter(|&&button| self.can_reach(button)));
            let Some(&button) = self.rng.choice(within_reach) else { return };
            let is_gentle = button.device == Device::Gamepad && self.chance(0.2);
            next.held.push((button, if is_gentle { self.rng.u8(1..100) } else { 100 }));
        }
    }

    /// Moves the mouse, clicks, drags from one thing to another, and turns the wheel.
    fn use_mouse(&mut self, last: &Move, view: &View, next: &mut Move) {
        let Some(left) = self.hints.buttons.named("Mouse Left") else { return };
        if last.holds(left) && self.chance(0.4) {
            next.held.push((left, 100));
            next.pointer = Some(self.aim(view));
        } else if !last.holds(left) && self.chance(self.pointing) {
            next.pointer = self.chance(0.7).then(|| self.aim(view));
            next.held.extend(self.chance(0.6).then_some((left, 100)));
        }
        if self.chance(if self.hints.reads_wheel { 0.1 } else { 0.005 }) {
            next.act =
                Some(Act::Wheel(pick(&mut self.rng, &[(0, 8), (-1, 1), (3, 1)]), self.rng.i8(-10..=10)));
        }
    }

    /// A finger on a touch control usually stays down for several moves. A finger elsewhere taps or drags.
    fn use_fingers(&mut self, last: &Move, view: &View, next: &mut Move) {
        for (index, finger) in last.fingers.into_iter().enumerate() {
            let control =
                finger.and_then(|spot| view.touch_controls.iter().find(|&&area| contains(area, spot)));
            next.fingers[index] = match (finger, control) {
                (Some(_), Some(&area)) if self.chance(0.25) => Some(self.spot_in(area)),
                (Some(_), Some(_)) => finger.filter(|_| self.chance(0.8)),
                (Some(_), None) => self.chance(0.4).then(|| self.aim(view)),
                (None, _) if !self.chance(self.pointing / (1 + index * index) as f32) => None,
                (None, _) => match self.rng.choice(&view.touch_controls).filter(|_| self.chance(0.8)) {
                    Some(&area) => Some(self.spot_in(area)),
                    None => Some(self.aim(view)),
                },
            };
        }
    }

    /// A spot on a text, on another thing, or anywhere in and around the window.
    fn aim(&mut self, view: &View) -> Spot {
        let target = match self.rng.u8(..10) {
            0..4 => self.rng.choice(&view.texts).map(|&(area, _)| area),
            4..8 => self.rng.choice(&view.things).copied(),
            _ => None,
        };
        self.spot_in(target.unwrap_or([-0.05, -0.05, 1.1, 1.1]))
    }

    fn spot_in(&mut self, [left, top, width, height]: Area) -> Spot {
        Spot::at([left + width * self.rng.f32(), top + height * self.rng.f32()].map(|it| it.clamp(-0.1, 1.1)))
    }

    /// Types a text, or presses a key that edits text.
    fn use_text(&mut self, next: &mut Move) {
        let text =
            self.rng.choice(TEXTS).unwrap_or_default().repeat(pick(&mut self.rng, &[(1, 9), (100, 1)]));
        let edits = ["Backspace", "Backspace", "Enter", "Left", "Right", "Home", "Delete", "LeftCtrl V"];
        match self.rng.choice(edits).filter(|_| self.chance(0.5)) {
            Some(keys) => {
                next.held
                    .extend(keys.split(' ').filter_map(|key| Some((self.hints.buttons.named(key)?, 100))));
            }
            None => next.act = Some(Act::Type(Arc::from(text))),
        }
    }

    fn make_mischief(&mut self, view: &View, next: &mut Move) {
        let ([width, height], rng) = (view.window.map(|side| (side as u16).max(1)), &mut self.rng);
        match rng.u8(..12) {
            0 => next.focus = Focus::Elsewhere,
            1 => next.focus = if rng.bool() { Focus::Elsewhere } else { Focus::Minimised },
            2 | 3 => {
                // Plug or unplug one of the two gamepads. Its buttons are not released first, as when a cable is pulled
                // out.
                next.gamepads ^= pick(rng, &[(1, 3), (2, 1)]);
                let is_plugged_in = next.gamepads != 0;
                next.held.retain(|(button, _)| is_plugged_in || button.device != Device::Gamepad);
            }
            4 => next.act = Some(Act::Resize(height, width, 100)),
            5 => {
                next.act = rng.choice(WINDOWS).map(|(width, height, scale)| Act::Resize(width, height, scale))
            }
            6 | 7 => next.act = rng.choice(STALLS_IN_MILLIS).map(Act::Stall),
            8 => {
                next.act = if rng.bool() {
                    rng.choice(REFRESH_RATES).map(Act::Rate)
                } else {
                    Some(Act::LeaveFullscreen)
                }
            }
            9 => next.act = rng.choice(&next.held).map(|&(key, _)| Act::Repeat(key)),
            _ => next.held.extend(rng.choice(self.hints.buttons.all()).map(|&(button, _)| (button, 100))),
        }
    }
}

fn is_on_the_mouse(button: &Button) -> bool {
    button.device == Device::Mouse
}

pub(super) fn contains([left, top, width, height]: Area, spot: Spot) -> bool {
    let [x, y] = spot.shares();
    (left..=left + width).contains(&x) && (top..=top + height).contains(&y)
}

/// Returns a random one of the `choices`, with a chance in proportion to its weight.
pub(super) fn pick<T: Copy>(rng: &mut Rng, choices: &[(T, u32)]) -> T {
    let mut drawn = rng.u32(..choices.iter().map(|&(_, weight)| weight).sum::<u32>());
    let is_drawn = |&&(_, weight): &&(T, u32)| drawn.checked_sub(weight).map(|rest| drawn = rest).is_none();
    choices.iter().find(is_drawn).unwrap_or(&choices[0]).0
}

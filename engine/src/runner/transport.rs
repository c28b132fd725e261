//! The keys that pause, step and slow a replay or a game under `cargo pageflip dev`, and the caption that says what
//! they did.

use super::timeline::Command;
use crate::input::{Event, Key, Modifiers};

pub(super) const REPLAY_KEYS: &str = "F6 pause  F7 step  F8 speed\na number and Enter: go to that frame\n";
pub(super) const DEV_KEYS: &str =
    "F6 pause  F7 step  F8 slow  F4 go back\nF5 afresh  F9 loop  F2 keep for a test\n";

/// The speeds that F8 cycles through. A live game has only the first `LIVE_SPEEDS`.
const SPEEDS: [f64; 5] = [1.0, 0.5, 0.125, 2.0, 8.0];
const LIVE_SPEEDS: usize = 3;
/// A message is shown for this many updates. So it stays for as long as the game is paused behind the editor.
const MESSAGE_FRAMES: u64 = 360;
/// The max number of messages on the screen. The terminal has all of them.
const MAX_MESSAGES: usize = 4;

#[derive(Default)]
pub(super) struct Transport {
    pub is_paused: bool,
    /// The number of frames to run although the game is paused.
    steps: u32,
    /// An index into `SPEEDS`.
    pub speed: usize,
    typed: Option<u64>,
    /// Each message, with the number of updates for which it is still shown.
    messages: Vec<(String, u64)>,
}

impl Transport {
    pub(super) fn new(is_paused: bool, speed: usize) -> Self {
        Self { is_paused, speed: speed % LIVE_SPEEDS, ..Self::default() }
    }

    /// Removes the transport's keys from the game's `events`, and returns their commands for the timeline.
    pub(super) fn take_keys(&mut self, events: &mut Vec<Event>, is_replay: bool) -> Vec<Command> {
        let mut commands = Vec::new();
        events.retain(|event| {
            let (key, is_repeat) = match *event {
                Event::KeyPressed { key, modifiers, .. } if modifiers == Modifiers::default() => (key, false),
                Event::KeyRepeated { key, .. } => (key, true),
                Event::Text { character } if is_replay => {
                    let digit = character.to_digit(10).map(u64::from);
                    self.typed =
                        digit.map(|digit| self.typed.unwrap_or(0).saturating_mul(10).saturating_add(digit));
                    return false;
                }
                _ => return true,
            };
            match key {
                Key::F7 => {
                    self.steps = u32::from(self.is_paused);
                    self.is_paused = true;
                }
                _ if is_repeat => return true,
                Key::F6 => self.is_paused = !self.is_paused,
                Key::F8 => self.speed = (self.speed + 1) % if is_replay { SPEEDS.len() } else { LIVE_SPEEDS },
                Key::Enter | Key::NumpadEnter if is_replay => {
                    commands.extend(self.typed.take().map(Command::GoTo))
                }
                _ if is_replay => return true,
                Key::F2 => commands.push(Command::Keep),
                Key::F4 => commands.push(Command::GoBack),
                Key::F5 => {
                    *self = Self::default();
                    commands.push(Command::StartAfresh);
                }
                Key::F9 => commands.push(Command::Loop),
                _ => return true,
            }
            false
        });
        commands
    }

    /// Whether the game is to stand still in this frame.
    pub(super) fn holds(&self) -> bool {
        self.is_paused && self.steps == 0
    }

    /// `has_moved` says whether the game was updated in a frame that the player sees.
    pub(super) fn end_frame(&mut self, has_moved: bool) {
        self.steps = 0;
        self.messages.retain_mut(|(_, left)| {
            *left -= u64::from(has_moved);
            *left > 0
        });
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub(super) fn show(&mut self, message: String) {
        self.messages.retain(|(shown, _)| *shown != message);
        self.messages.drain(..(self.messages.len() + 1).saturating_sub(MAX_MESSAGES));
        self.messages.push((message, MESSAGE_FRAMES));
    }

    pub(super) fn caption(&self, frame: u64) -> impl Iterator<Item = String> {
        let lines = [
            self.typed.map(|typed| format!("Go to frame {typed}? Enter does.")),
            self.is_paused.then(|| format!("Paused at frame {frame}. F6 goes on, and F7 steps.")),
            (self.speed > 0).then(|| format!("At {} times the speed. F8 changes it.", self.speed())),
        ];
        self.messages.iter().map(|(message, _)| message.clone()).chain(lines.into_iter().flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(transport: &mut Transport, key: Key, is_replay: bool) -> (Option<Command>, usize) {
        let mut events = vec![Event::tap(key)[0].clone()];
        (transport.take_keys(&mut events, is_replay).pop(), events.len())
    }

    #[test]
    fn a_step_first_pauses_and_then_lets_one_frame_through() {
        let mut transport = Transport::default();
        assert_eq!((press(&mut transport, Key::F7, false), transport.holds()), ((None, 0), true));
        press(&mut transport, Key::F7, false);
        assert!(!transport.holds());
        transport.end_frame(true);
        assert!(transport.holds());
    }

    #[test]
    fn a_game_keeps_its_own_keys_and_a_replay_takes_a_frames_number() {
        let mut transport = Transport::default();
        assert_eq!(press(&mut transport, Key::Enter, false), (None, 1));
        assert_eq!(press(&mut transport, Key::F5, true), (None, 1));
        transport.take_keys(&mut "9x120".chars().map(|character| Event::Text { character }).collect(), true);
        assert_eq!(press(&mut transport, Key::Enter, true), (Some(Command::GoTo(120)), 0));
    }
}

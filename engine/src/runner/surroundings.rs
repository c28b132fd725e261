//! Tracks the real window, keys and gamepads while the game sees recorded ones, so that the handover can tell it the
//! truth.

use std::collections::BTreeSet;

use crate::input::{Button, Event, Input, Key};
use crate::window::Window;

/// The capacity of the list of held keys. It is more than ten fingers hold, so that play never allocates.
const ROOM: usize = 32;

pub(super) struct Surroundings {
    pub window: Window,
    /// Whether the system reports which window has the keyboard. Without a window manager it does not.
    pub tells_focus: bool,
    gamepads: BTreeSet<usize>,
    labels: Vec<Event>,
    /// The press event of each key that is down.
    presses: Vec<Event>,
}

impl Surroundings {
    pub(super) fn new(real: &Window, leaves_focus: bool) -> Self {
        let mut window = Window::new(None, real.pixel_size, real.scale_factor);
        window.fullscreen = real.fullscreen;
        window.focused = !leaves_focus;
        Self {
            window,
            tells_focus: leaves_focus,
            gamepads: BTreeSet::new(),
            labels: Vec::new(),
            presses: Vec::with_capacity(ROOM),
        }
    }

    pub(super) fn notice(&mut self, event: &Event) {
        self.window.apply(event);
        match *event {
            Event::FocusGained => self.tells_focus = true,
            Event::FocusLost => self.presses.clear(),
            Event::KeyPressed { .. } if !self.holds(event) => self.presses.push(event.clone()),
            Event::KeyReleased { .. } | Event::ButtonCancelled { .. } => {
                self.presses.retain(|press| key_of(press) != key_of(event));
            }
            Event::GamepadConnected { gamepad } => _ = self.gamepads.insert(gamepad),
            Event::GamepadDisconnected { gamepad } => _ = self.gamepads.remove(&gamepad),
            Event::KeyLabeled { key, .. } => {
                self.labels
                    .retain(|label| !matches!(*label, Event::KeyLabeled { key: known, .. } if known == key));
                self.labels.push(event.clone());
            }
            _ => {}
        }
    }

    /// Whether the key of `event` is really down.
    pub(super) fn holds(&self, event: &Event) -> bool {
        self.presses.iter().any(|press| key_of(press) == key_of(event))
    }

    /// Returns the events that bring a game from its `recorded` input to the real state of the window and the devices.
    /// Most of them change nothing, so the runner drops them.
    pub(super) fn events(&self, recorded: &Input) -> Vec<Event> {
        let Window { pixel_size, scale_factor, fullscreen, focused, hidden, .. } = self.window;
        let mut events = vec![
            Event::Resized { pixel_size, scale_factor },
            Event::FullscreenChanged { fullscreen },
            if focused { Event::FocusGained } else { Event::FocusLost },
            if hidden { Event::Hidden } else { Event::Shown },
            Event::Composing { text: String::new() },
        ];
        let gone = recorded.gamepads().filter(|gamepad| !self.gamepads.contains(gamepad));
        events.extend(gone.map(|gamepad| Event::GamepadDisconnected { gamepad }));
        events.extend(self.gamepads.iter().map(|&gamepad| Event::GamepadConnected { gamepad }));
        events.extend_from_slice(&self.labels);
        events.extend_from_slice(&self.presses);
        events
    }
}

fn key_of(event: &Event) -> Option<Key> {
    match *event {
        Event::KeyPressed { key, .. }
        | Event::KeyReleased { key, .. }
        | Event::ButtonCancelled { button: Button::Key(key) } => Some(key),
        _ => None,
    }
}

//! Turns the tool's commands into the events that real devices and a real window system would send.

use glam::{Vec2, vec2};

use crate::config::Config;
use crate::input::{
    Button, Event, GamepadAxis, GamepadButton, Key, Keystroke, MouseButton, TouchPhase, axis_at,
};
use crate::platform::hands::Hands;
use crate::platform::headless::{Headless, REFRESH_RATE};
use crate::time::Span;
use crate::window::Cursor;

/// The state of the simulated devices. It is outside the engine, so it must be stored and restored with each bookmark.
#[derive(Clone)]
pub(super) struct Devices {
    hands: Hands,
    /// The display's refresh rate, in hertz.
    pub refresh_rate: f64,
    pub clipboard: String,
}

impl Default for Devices {
    fn default() -> Self {
        Self { hands: Hands::default(), refresh_rate: REFRESH_RATE, clipboard: String::new() }
    }
}

impl Devices {
    /// Runs one input command. A button is given by its index in [`Button::all`], and a position as shares of the
    /// window's size. Returns `None` if the command is unknown or does not apply.
    pub(super) fn obey(&mut self, words: &[&str], game: &mut Headless, config: &Config) -> Option<()> {
        // Use the size from a resize that is still in the inbox, because the game gets that event before this one.
        let resized = game.runner.inbox().iter().rev().find_map(|event| match *event {
            Event::Resized { pixel_size, .. } => Some(pixel_size),
            _ => None,
        });
        let ctx = game.runner.ctx();
        let window = resized.unwrap_or(ctx.window.pixel_size).as_vec2();
        let button = |index: &str| Button::all().nth(index.parse().ok()?);
        let pair = |x: &str, y: &str| Some(vec2(x.parse().ok()?, y.parse().ok()?));
        let inside = |position: Vec2| position.min(window - 1.0).max(Vec2::ZERO);
        let events = match *words {
            ["push", index, travel] => {
                // A drag may have left the pointer outside the window. Move it back before a press, which can only
                // happen inside.
                self.hands.mouse = if travel == "0" { self.hands.mouse } else { inside(self.hands.mouse) };
                self.push(button(index)?, travel.parse().ok()?)
            }
            ["repeat", index] => {
                let Button::Key(key) = button(index)? else { return None };
                let repeat = Event::key(Keystroke::Repeat, key, key, self.hands.modifiers);
                [repeat].into_iter().chain(self.typed_by(key)).collect()
            }
            ["point", x, y] => {
                let position = (pair(x, y)? * window).round();
                let is_dragging = MouseButton::ALL.iter().any(|&button| ctx.input.is_down(button));
                let mut events = vec![Event::MouseMotion { delta: position - self.hands.mouse }];
                self.hands.mouse = if is_dragging { position } else { inside(position) };
                if ctx.window.cursor.get() != Cursor::Grabbed {
                    events.push(Event::MouseMoved { position: self.hands.mouse });
                    events.extend((self.hands.mouse != position).then_some(Event::MouseLeft));
                }
                events
            }
            [verb @ ("touch" | "slide" | "lift"), id, x, y] => {
                let phase = match verb {
                    "touch" => TouchPhase::Began,
                    "slide" => TouchPhase::Moved,
                    _ => TouchPhase::Ended,
                };
                vec![Event::Touch { id: id.parse().ok()?, phase, position: inside(pair(x, y)? * window) }]
            }
            ["wheel", x, y] => vec![Event::Wheel { delta: pair(x, y)? }],
            ["type", text] => text.chars().map(|character| Event::Text { character }).collect(),
            ["copy", text] => {
                game.clipboard = text.into();
                Vec::new()
            }
            ["hold", gamepad] => {
                self.hands.gamepad = gamepad.parse().ok()?;
                Vec::new()
            }
            ["plug", gamepad] => vec![Event::GamepadConnected { gamepad: gamepad.parse().ok()? }],
            ["unplug", gamepad] => vec![Event::GamepadDisconnected { gamepad: gamepad.parse().ok()? }],
            ["blur"] => {
                self.hands.modifiers = Default::default();
                vec![Event::FocusLost]
            }
            ["focus"] => vec![Event::FocusGained],
            ["hide"] => vec![Event::Hidden],
            ["show"] => vec![Event::Shown],
            ["close"] => vec![Event::CloseRequested],
            ["windowed"] => vec![Event::FullscreenChanged { fullscreen: false }],
            ["resize", width, height, scale] if config.resizable => {
                let scale_factor: f32 = scale.parse().ok()?;
                let pixel_size =
                    (pair(width, height)?.max(config.min_size.as_vec2()) * scale_factor).ceil().as_uvec2();
                vec![Event::Resized { pixel_size, scale_factor }]
            }
            ["stall", seconds] => {
                game.stall(Span::from_secs(seconds.parse().ok()?));
                Vec::new()
            }
            ["rate", hertz] => {
                self.refresh_rate = hertz.parse().ok()?;
                game.renew_pacer(self.refresh_rate);
                Vec::new()
            }
            _ => return None,
        };
        game.runner.inbox().extend(events);
        Some(())
    }

    fn push(&mut self, button: Button, travel: f32) -> Vec<Event> {
        // A real trigger is both a button and an axis, and goes only one way.
        let trigger = match button {
            Button::Gamepad(GamepadButton::LeftTrigger)
            | Button::AxisPositive(GamepadAxis::LeftTrigger)
            | Button::AxisNegative(GamepadAxis::LeftTrigger) => Some(GamepadAxis::LeftTrigger),
            Button::Gamepad(GamepadButton::RightTrigger)
            | Button::AxisPositive(GamepadAxis::RightTrigger)
            | Button::AxisNegative(GamepadAxis::RightTrigger) => Some(GamepadAxis::RightTrigger),
            _ => None,
        };
        if let Some(axis) = trigger {
            return axis_at(self.hands.gamepad, axis, travel).collect();
        }
        let mut events = vec![self.hands.push(button, travel)];
        if let (Button::Key(key), true) = (button, travel > 0.0) {
            events.extend(self.typed_by(key));
        }
        events
    }

    /// What a US keyboard types with `key`, except that Shift changes only letters.
    fn typed_by(&self, key: Key) -> Option<Event> {
        let modifiers = self.hands.modifiers;
        let plain = key.us_character().or((key == Key::Space).then_some(' '));
        let plain = plain.filter(|_| !modifiers.ctrl && !modifiers.logo)?;
        Some(Event::Text { character: if modifiers.shift { plain.to_ascii_uppercase() } else { plain } })
    }
}

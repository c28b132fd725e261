//! Turns events into the state that a game polls. Nothing here knows about a window.
//!
//! - A button is *released* when the player lets it go. It is *cancelled* when it comes up for any other reason.
//! - A *thumb* is a finger on the touch controls. The game does not see it as a touch.
//! - An event is *news* if it changes the state. The runner drops other events, such as a second press.

mod asked;
mod bindings;
mod button;
mod event;
mod gamepad;
mod held;
mod keyboard;
mod state;
mod steps;
#[cfg(test)]
pub(crate) mod tests;
mod thumbs;
mod touch;
mod touch_controls;

pub(crate) use asked::{Asked, with_asked};
pub use bindings::Bindings;
pub use button::{Button, GamepadAxis, GamepadButton, Key, MouseButton};
pub use event::Event;
pub(crate) use event::Keystroke;
pub use gamepad::Gamepad;
#[allow(unused_imports, reason = "Linux has no pads without the `gamepad` feature")]
pub(crate) use gamepad::{axis_at, button_at};
pub(crate) use held::Change;
pub use keyboard::Modifiers;
pub use state::Input;
pub(crate) use steps::Leftover;
pub(crate) use thumbs::Thumbs;
pub use touch::{Touch, TouchPhase};
pub(crate) use touch_controls::Kind as ControlKind;
pub use touch_controls::TouchControls;

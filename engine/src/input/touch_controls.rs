//! Sticks and buttons on the screen: what they press, and where they are.

use glam::{Vec2, vec2};

use super::Button;

/// A stick's radius is this share of the window's shorter side, within these logical pixels.
const STICK_SHARE: f32 = 0.15;
const STICK_RADII: [f32; 2] = [48.0, 90.0];
/// These are in a stick's radii. The smallest button is 44 pixels across, as a fingertip needs.
const BUTTON_RADIUS: f32 = 0.58;
const TOP_BUTTON_RADIUS: f32 = 0.46;
const GAP: f32 = 0.25;

/// Sticks and buttons on a touch screen, which press a game's own keys. Give them to
/// [`Context::set_touch_controls`](crate::Context::set_touch_controls).
///
/// They show once a finger is seen, until a key, the mouse or a gamepad is used. A finger on one of them is no
/// [touch](crate::Input::touches) and no mouse.
///
/// ```no_run
/// # use engine::{TouchControls, prelude::*};
/// # fn start(ctx: &Context) {
/// let arrows = [Key::Left, Key::Right, Key::Up, Key::Down];
/// ctx.set_touch_controls(TouchControls::new().stick(arrows).button("Jump", Key::Space));
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct TouchControls {
    /// The left one, and the right.
    sticks: [Option<[Button; 4]>; 2],
    buttons: Vec<(String, Button)>,
    top_buttons: Vec<(String, Button)>,
}

pack!(TouchControls { sticks, buttons, top_buttons });

/// One of them, in the window's logical pixels.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    pub center: Vec2,
    pub radius: f32,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Stick([Button; 4]),
    Button(&'a str, Button),
}

impl TouchControls {
    /// None at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// A stick at the bottom left, for left, right, up and down. Each is down from half way, and has
    /// a [value](crate::Input::value) from 0 to 1, even if it is a key.
    pub fn stick(mut self, directions: [impl Into<Button>; 4]) -> Self {
        self.sticks[0] = Some(directions.map(Into::into));
        self
    }

    /// A second stick, at the bottom right.
    pub fn right_stick(mut self, directions: [impl Into<Button>; 4]) -> Self {
        self.sticks[1] = Some(directions.map(Into::into));
        self
    }

    /// Adds a button for the right thumb. The first is nearest to it.
    pub fn button(mut self, label: impl Into<String>, presses: impl Into<Button>) -> Self {
        self.buttons.push((label.into(), presses.into()));
        self
    }

    /// Adds a small button at the top left, out of the thumbs' way: for a pause, say.
    pub fn top_button(mut self, label: impl Into<String>, presses: impl Into<Button>) -> Self {
        self.top_buttons.push((label.into(), presses.into()));
        self
    }

    pub(crate) fn laid_out(&self, window: Vec2) -> impl Iterator<Item = Control<'_>> {
        let unit = (STICK_SHARE * window.min_element()).clamp(STICK_RADII[0], STICK_RADII[1]);
        // From the window's corner, in a stick's radii.
        let placed = move |corner: Vec2, inwards: Vec2, radius: f32, kind| Control {
            center: corner * window + (1.0 - 2.0 * corner) * (inwards + GAP + radius) * unit,
            radius: radius * unit,
            kind,
        };
        let sticks = [Vec2::Y, Vec2::ONE]
            .into_iter()
            .zip(self.sticks)
            .filter_map(move |(corner, stick)| Some(placed(corner, Vec2::ZERO, 1.0, Kind::Stick(stick?))));
        let floor = if self.sticks[1].is_some() { 2.0 + GAP } else { 0.0 };
        let buttons = (0_u16..).zip(&self.buttons).map(move |(index, (label, button))| {
            let cell = vec2(f32::from(index % 2), f32::from(index / 2)) * (2.0 * BUTTON_RADIUS + GAP);
            placed(Vec2::ONE, cell + vec2(0.0, floor), BUTTON_RADIUS, Kind::Button(label, *button))
        });
        let top_buttons = (0_u16..).zip(&self.top_buttons).map(move |(index, (label, button))| {
            let cell = vec2(f32::from(index) * (2.0 * TOP_BUTTON_RADIUS + GAP), 0.0);
            placed(Vec2::ZERO, cell, TOP_BUTTON_RADIUS, Kind::Button(label, *button))
        });
        sticks.chain(buttons).chain(top_buttons)
    }
}

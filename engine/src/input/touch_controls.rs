//! Sticks and buttons on the screen: what they press, and where they are.

use glam::{Vec2, vec2};

use super::Button;

/// A stick's radius is this share of the window's shorter side.
const STICK_SHARE: f32 = 0.15;
/// These limits are in logical pixels.
const MIN_STICK_RADIUS: f32 = 48.0;
const MAX_STICK_RADIUS: f32 = 90.0;
/// These are in a stick's radii. The smallest button is 44 pixels across, as a fingertip needs.
const BUTTON_RADIUS: f32 = 0.58;
const TOP_BUTTON_RADIUS: f32 = 0.46;
const GAP: f32 = 0.25;

/// Sticks and buttons on a touch screen, which press a game's own keys. Give them to
/// [`Context::set_touch_controls`](crate::Context::set_touch_controls).
///
/// They are drawn while the player [uses touch](crate::Input::uses_touch). A finger on one of them is not among the
/// [touches](crate::Input::touches), and does not act as the mouse.
///
/// A game can change them at any time, even in every frame. A thumb keeps its stick or button while that is still
/// there, whatever happens to labels and to other controls. A stick that appears under a finger works at once.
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
    /// The index is a `Side`.
    sticks: [Option<[Button; 4]>; 2],
    buttons: Vec<(String, Button)>,
    top_buttons: Vec<(String, Button)>,
}

pack!(TouchControls { sticks, buttons, top_buttons });

/// One stick or button, in the window's logical pixels.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    pub center: Vec2,
    pub radius: f32,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Stick(Side, [Button; 4]),
    Button(&'a str, Button),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

const SIDES: [Side; 2] = [Side::Left, Side::Right];

pack!(Side: one of SIDES);

/// The centre and the radius of a control, in logical pixels. `corner` is (0, 0) for the window's top left and (1, 1)
/// for its bottom right. `inwards`, the distance from that corner, and `radius` are in a stick's radii.
fn circle(window: Vec2, corner: Vec2, inwards: Vec2, radius: f32) -> (Vec2, f32) {
    let unit = (STICK_SHARE * window.min_element()).clamp(MIN_STICK_RADIUS, MAX_STICK_RADIUS);
    (corner * window + (1.0 - 2.0 * corner) * (inwards + GAP + radius) * unit, radius * unit)
}

/// The centre and the radius of a stick. They do not depend on the other controls.
pub(super) fn stick_circle(side: Side, window: Vec2) -> (Vec2, f32) {
    circle(window, if side == Side::Left { Vec2::Y } else { Vec2::ONE }, Vec2::ZERO, 1.0)
}

impl TouchControls {
    /// An empty set, with no stick and no button.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a stick at the bottom left. `directions` are the buttons for left, right, up and down. Each goes down
    /// when the stick is pushed half way, and has a [value](crate::Input::value) from 0 to 1, even if it is a key.
    pub fn stick(mut self, directions: [impl Into<Button>; 4]) -> Self {
        self.sticks[0] = Some(directions.map(Into::into));
        self
    }

    /// Adds a second stick, at the bottom right.
    pub fn right_stick(mut self, directions: [impl Into<Button>; 4]) -> Self {
        self.sticks[1] = Some(directions.map(Into::into));
        self
    }

    /// Adds a button for the right thumb. The first button is the nearest to the corner.
    pub fn button(mut self, label: impl Into<String>, presses: impl Into<Button>) -> Self {
        self.buttons.push((label.into(), presses.into()));
        self
    }

    /// Adds a small button at the top left, out of the thumbs' way, such as a pause button.
    pub fn top_button(mut self, label: impl Into<String>, presses: impl Into<Button>) -> Self {
        self.top_buttons.push((label.into(), presses.into()));
        self
    }

    pub(crate) fn laid_out(&self, window: Vec2) -> impl Iterator<Item = Control<'_>> {
        let control = |(center, radius), kind| Control { center, radius, kind };
        let sticks = SIDES.into_iter().zip(self.sticks).filter_map(move |(side, directions)| {
            Some(control(stick_circle(side, window), Kind::Stick(side, directions?)))
        });
        let floor = if self.sticks[1].is_some() { 2.0 + GAP } else { 0.0 };
        let buttons = (0_u16..).zip(&self.buttons).map(move |(index, (label, button))| {
            let cell = vec2(f32::from(index % 2), f32::from(index / 2)) * (2.0 * BUTTON_RADIUS + GAP);
            let place = circle(window, Vec2::ONE, cell + vec2(0.0, floor), BUTTON_RADIUS);
            control(place, Kind::Button(label, *button))
        });
        let top_buttons = (0_u16..).zip(&self.top_buttons).map(move |(index, (label, button))| {
            let cell = vec2(f32::from(index) * (2.0 * TOP_BUTTON_RADIUS + GAP), 0.0);
            control(circle(window, Vec2::ZERO, cell, TOP_BUTTON_RADIUS), Kind::Button(label, *button))
        });
        sticks.chain(buttons).chain(top_buttons)
    }
}

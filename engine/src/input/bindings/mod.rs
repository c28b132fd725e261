//! A game's own actions, and the buttons that do them.

#[cfg(test)]
mod tests;
mod text;

use std::fmt::Debug;

use glam::{Vec2, vec2};

use super::asked::note_asked;
use super::held::Group;
use super::{Button, Input};

/// Maps a game's actions to buttons. An action is down while any of its buttons is.
///
/// ```
/// use engine::{Bindings, GamepadButton, Key};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq)]
/// enum Action {
///     Jump,
/// }
///
/// let mut bindings = Bindings::new().with(Action::Jump, Key::Space).with(Action::Jump, GamepadButton::South);
/// assert_eq!(bindings.to_text(), "pageflip-bindings 1\nJump = Space, Gamepad South\n");
///
/// bindings.load_text("pageflip-bindings 1\nJump = W")?;
/// assert_eq!(bindings.buttons(Action::Jump), [Key::W.into()]);
/// # Ok::<(), engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
pub struct Bindings<A> {
    actions: Vec<(A, Vec<Button>)>,
    dead_zone: f32,
    gamepad: Option<usize>,
    /// The last text that was loaded, for its comments and the actions that this version of the game lacks.
    loaded: String,
}

impl<A: PartialEq> PartialEq for Bindings<A> {
    fn eq(&self, other: &Self) -> bool {
        (&self.actions, self.dead_zone, self.gamepad) == (&other.actions, other.dead_zone, other.gamepad)
    }
}

impl<A> Default for Bindings<A> {
    fn default() -> Self {
        Self { actions: Vec::new(), dead_zone: 0.15, gamepad: None, loaded: String::new() }
    }
}

impl<A: Copy + Eq + Debug> Bindings<A> {
    /// Makes an empty set of bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`bind`](Self::bind), as a builder.
    #[must_use]
    pub fn with(mut self, action: A, button: impl Into<Button>) -> Self {
        self.bind(action, button);
        self
    }

    /// Sets the share of a stick's travel that [`value`](Self::value) and [`direction`](Self::direction)
    /// read as 0. It is clamped to between 0 and 0.95. Defaults to 0.15.
    #[must_use]
    pub fn dead_zone(mut self, share: f32) -> Self {
        self.dead_zone = if share > 0.0 { share.min(0.95) } else { 0.0 };
        self
    }

    /// Listens to this gamepad only, for one player of several. Keys and mouse buttons still count.
    /// Defaults to all gamepads.
    #[must_use]
    pub fn gamepad(mut self, id: usize) -> Self {
        self.gamepad = Some(id);
        self
    }

    /// Adds `button` to those of `action`. One button may do several actions.
    pub fn bind(&mut self, action: A, button: impl Into<Button>) {
        let (buttons, button) = (self.buttons_mut(action), button.into());
        if !buttons.contains(&button) {
            buttons.push(button);
        }
    }

    /// Leaves `action` with no buttons. It is still saved and loaded, so this also declares an
    /// action that has no default.
    pub fn unbind(&mut self, action: A) {
        self.buttons_mut(action).clear();
    }

    /// The buttons of `action`, in the order in which they were bound.
    pub fn buttons(&self, action: A) -> &[Button] {
        self.actions.iter().find(|(known, _)| *known == action).map_or(&[], |(_, buttons)| buttons)
    }

    /// Whether any button of `action` is held.
    pub fn is_down(&self, input: &Input, action: A) -> bool {
        input.held.is_down(self.group(action))
    }

    /// Whether `action` began since the last frame. A second button, while one is held, is not a new press.
    pub fn was_pressed(&self, input: &Input, action: A) -> bool {
        input.held.went(true, self.group(action))
    }

    /// Whether the player let the last held button of `action` go since the last frame. As for
    /// [`Input::was_released`], a cancelled button does not count.
    pub fn was_released(&self, input: &Input, action: A) -> bool {
        input.held.went(false, self.group(action))
    }

    /// How far `action` is pushed: 0 up to the edge of the dead zone, rising to 1.
    pub fn value(&self, input: &Input, action: A) -> f32 {
        self.past_dead_zone(self.travel(input, action))
    }

    /// Combines four actions into a vector, with y pointing down. The vector is never longer than 1, so moving
    /// diagonally is not faster. The dead zone is round, so a stick keeps its angle. A tap that is shorter than
    /// a frame counts for that whole frame.
    pub fn direction(&self, input: &Input, left: A, right: A, up: A, down: A) -> Vec2 {
        let was_tapped =
            |action| !input.ignores_taps && self.was_pressed(input, action) && !self.is_down(input, action);
        let travel = |action| if was_tapped(action) { 1.0 } else { self.travel(input, action) };
        let raw = vec2(travel(right) - travel(left), travel(down) - travel(up));
        let direction = raw.normalize_or_zero() * self.past_dead_zone(raw.length());
        // Rounding can leave a unit vector a hair too long.
        if direction.length() > 1.0 { direction * (1.0 - 2.0 * f32::EPSILON) } else { direction }
    }

    fn travel(&self, input: &Input, action: A) -> f32 {
        note_asked(self.buttons(action));
        let value = |&button: &Button| match (button, self.gamepad) {
            (Button::Key(_) | Button::Mouse(_), _) | (_, None) => input.value(button),
            (_, Some(id)) => input.gamepad(id).map_or(0.0, |pad| pad.value(button)),
        };
        self.buttons(action).iter().map(value).fold(0.0, f32::max)
    }

    fn group(&self, action: A) -> Group<'_> {
        Group(self.buttons(action), self.gamepad)
    }

    fn past_dead_zone(&self, travel: f32) -> f32 {
        ((travel - self.dead_zone) / (1.0 - self.dead_zone)).clamp(0.0, 1.0)
    }

    fn buttons_mut(&mut self, action: A) -> &mut Vec<Button> {
        let index = self.actions.iter().position(|(known, _)| *known == action).unwrap_or_else(|| {
            self.actions.push((action, Vec::new()));
            self.actions.len() - 1
        });
        &mut self.actions[index].1
    }
}

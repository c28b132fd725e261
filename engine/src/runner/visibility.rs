//! Decides whether a window is hidden, from the signs that each system gives.

use crate::input::Event;
use crate::time::Span;

/// On Wayland the only sign of a hidden window is that no frame callback comes. A window without the focus counts as
/// hidden after this long.
const STARVED: Span = Span::millis(250);
/// A window with the focus counts as hidden only after this long, since a compositor may stall a window that the
/// player is looking at.
const STARVED_IN_PLAY: Span = Span::secs(1);

#[derive(Debug, Default)]
pub(crate) struct Visibility {
    pub occluded: bool,
    pub minimized: bool,
    pub has_no_size: bool,
    /// Whether the window has the focus. It is `None` until the window first gains focus, which never happens without a
    /// window manager.
    focused: Option<bool>,
    hidden: bool,
}

impl Visibility {
    /// Returns the event for the game. A window that never had the focus cannot lose it.
    pub(crate) fn set_focus(&mut self, focused: bool) -> Option<Event> {
        self.focused = self.focused.map(|_| focused).or(focused.then_some(true));
        self.focused.map(|focused| if focused { Event::FocusGained } else { Event::FocusLost })
    }

    pub(crate) fn focused(&self) -> Option<bool> {
        self.focused
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Returns the event for the game, if the window has become hidden or shown. `starved_for` is how long the engine
    /// has waited for a frame callback.
    pub(crate) fn update(&mut self, starved_for: Option<Span>) -> Option<Event> {
        let patience = if self.focused == Some(false) || self.hidden { STARVED } else { STARVED_IN_PLAY };
        let starved = starved_for.is_some_and(|waited| waited >= patience);
        let hidden = self.occluded || self.minimized || self.has_no_size || starved;
        let changed = hidden != std::mem::replace(&mut self.hidden, hidden);
        changed.then_some(if hidden { Event::Hidden } else { Event::Shown })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_not_hiding_while_the_window_has_the_focus() {
        let mut window = Visibility::default();
        let starved = |window: &mut Visibility, ms| window.update(Some(Span::millis(ms)));
        assert_eq!([window.set_focus(false), starved(&mut window, 300)], [None, None]);
        assert_eq!([window.set_focus(true), starved(&mut window, 300)], [Some(Event::FocusGained), None]);
        assert_eq!(
            [starved(&mut window, 1000), window.update(None)],
            [Some(Event::Hidden), Some(Event::Shown)]
        );
        window.set_focus(false);
        assert_eq!([starved(&mut window, 200), starved(&mut window, 300)], [None, Some(Event::Hidden)]);
        window.set_focus(true);
        assert_eq!(starved(&mut window, 400), None, "only a callback shows it again");
    }

    #[test]
    fn a_window_is_shown_only_when_every_sign_has_gone() {
        let mut window = Visibility { occluded: true, minimized: true, ..Visibility::default() };
        assert_eq!(window.update(None), Some(Event::Hidden));
        window.occluded = false;
        assert_eq!(window.update(None), None);
        window.minimized = false;
        assert_eq!(window.update(None), Some(Event::Shown));
    }
}

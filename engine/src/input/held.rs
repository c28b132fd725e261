//! What is held down, and how that changed during this frame.

use super::Button;

/// More than ten fingers hold or change in a frame, so that play never allocates.
const ROOM: usize = 32;

/// Questions are about a group of buttons, which is down while any member is. The order of changes
/// is kept, because it decides whether a group was ever wholly up.
#[derive(Debug)]
pub(super) struct Held {
    /// A button appears once for each gamepad that holds it.
    down: Vec<Button>,
    /// This frame's presses (true) and releases (false), oldest first.
    changes: Vec<(Button, bool)>,
}

impl Default for Held {
    fn default() -> Self {
        Self { down: Vec::with_capacity(ROOM), changes: Vec::with_capacity(ROOM) }
    }
}

impl Held {
    /// Adds one holder of `button`, or takes one away.
    pub(super) fn count(&mut self, button: Button, down: bool) {
        if down {
            self.down.push(button);
        } else if let Some(index) = self.down.iter().position(|&held| held == button) {
            self.down.remove(index);
        } else {
            return;
        }
        self.changes.push((button, down));
    }

    /// For a button with only one holder. Returns whether that changed anything.
    pub(super) fn set(&mut self, button: Button, down: bool) -> bool {
        let changes = self.contains(button) != down;
        if changes {
            self.count(button, down);
        }
        changes
    }

    pub(super) fn end_frame(&mut self) {
        self.changes.clear();
    }

    pub(super) fn buttons(&self) -> impl Iterator<Item = Button> {
        self.down.iter().copied()
    }

    pub(super) fn contains(&self, button: Button) -> bool {
        self.down.contains(&button)
    }

    pub(super) fn was_pressed(&self, group: &[Button]) -> bool {
        self.went(true, group)
    }

    pub(super) fn was_released(&self, group: &[Button]) -> bool {
        self.went(false, group)
    }

    /// Undoes the frame's changes, newest first, looking for a first press or a last release.
    fn went(&self, down: bool, group: &[Button]) -> bool {
        let mut after = self.buttons().filter(|button| group.contains(button)).count();
        self.changes.iter().rev().filter(|(button, _)| group.contains(button)).any(|&(_, pressed)| {
            let before = if pressed { after - 1 } else { after + 1 };
            let crossed = before == 0 || after == 0;
            after = before;
            crossed && pressed == down
        })
    }
}

//! What is held down, and how that changed during this frame.

use super::Button;

/// More than ten fingers hold or change in a frame, so that play never allocates.
const ROOM: usize = 32;
/// Fixed steps that are this many changes behind take them all at once.
const MOST_BEHIND: usize = 256;

/// A button, and the gamepad that holds it if that matters.
type Hold = (Button, Option<usize>);

/// Questions are about a group of buttons, which is down while any member is. The order of changes
/// is kept, because it decides whether a group was ever wholly up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Held {
    down: Vec<Hold>,
    /// This frame's presses (true) and releases (false), oldest first.
    changes: Vec<(Hold, bool)>,
}

pack!(Held { down, changes });

/// Some buttons, on any gamepad or on just one.
#[derive(Clone, Copy)]
pub(super) struct Group<'a>(pub &'a [Button], pub Option<usize>);

impl Group<'_> {
    fn has(self, (button, pad): Hold) -> bool {
        self.0.contains(&button) && pad.zip(self.1).is_none_or(|(a, b)| a == b)
    }
}

impl Default for Held {
    fn default() -> Self {
        Self { down: Vec::with_capacity(ROOM), changes: Vec::with_capacity(ROOM) }
    }
}

impl Held {
    /// Returns whether that changed anything.
    pub(super) fn set(&mut self, button: Button, pad: Option<usize>, down: bool) -> bool {
        let changes = self.down.contains(&(button, pad)) != down;
        if changes {
            self.down.retain(|&hold| hold != (button, pad));
            self.down.extend(down.then_some((button, pad)));
            self.changes.push(((button, pad), down));
        }
        changes
    }

    pub(super) fn end_frame(&mut self) {
        self.changes.clear();
    }

    pub(super) fn buttons(&self) -> impl Iterator<Item = Button> {
        self.down.iter().map(|&(button, _)| button)
    }

    pub(super) fn is_down(&self, group: Group) -> bool {
        self.down.iter().any(|&hold| group.has(hold))
    }

    /// Undoes the frame's changes, newest first, looking for a first press or a last release.
    pub(super) fn went(&self, down: bool, group: Group) -> bool {
        let mut after = self.down.iter().filter(|&&hold| group.has(hold)).count();
        self.changes.iter().rev().filter(|&&(hold, _)| group.has(hold)).any(|&(_, pressed)| {
            let before = if pressed { after.saturating_sub(1) } else { after + 1 };
            let crossed = before == 0 || after == 0;
            after = before;
            crossed && pressed == down
        })
    }

    pub(super) fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Adds a later frame's changes to its own.
    pub(super) fn absorb(&mut self, later: &Self) {
        self.down.clone_from(&later.down);
        self.changes.extend(&later.changes);
    }

    /// Gives `step` the changes up to a button's second press or release, which waits for the next step.
    pub(super) fn hand_over(&mut self, step: &mut Self) {
        let changes = &self.changes;
        let repeats = |&index: &usize| changes[..index].contains(&changes[index]);
        let cut = (0..changes.len())
            .take_while(|_| changes.len() < MOST_BEHIND)
            .find(repeats)
            .unwrap_or(changes.len());
        step.down.clone_from(&self.down);
        changes[cut..].iter().rev().for_each(|&((button, pad), down)| _ = step.set(button, pad, !down));
        step.changes.clear();
        step.changes.extend(self.changes.drain(..cut));
    }
}

//! Which buttons are down, and how that changed during this frame.

use super::Button;
use super::asked::note_asked;

/// This is more than ten fingers can hold or change in a frame, so play never allocates.
const CAPACITY: usize = 32;
/// When this many changes wait for a fixed step, that step takes them all at once.
const MAX_WAITING: usize = 256;

/// A button, with the id of the gamepad that holds it, if a gamepad does.
type Hold = (Button, Option<usize>);

/// What happened to a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Released,
    Pressed,
    /// The button is up, but the player did not release it.
    Cancelled,
}

pack!(Change: one of [Change::Released, Change::Pressed, Change::Cancelled]);

/// Each question is about a group of buttons, which is down while any member is down. The order of the changes
/// is kept, because it decides whether the whole group was ever up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Held {
    down: Vec<Hold>,
    /// This frame's changes, oldest first.
    changes: Vec<(Hold, Change)>,
}

pack!(Held { down, changes });

/// Some buttons, on any gamepad (`None`) or on just one.
#[derive(Clone, Copy)]
pub(super) struct Group<'a>(pub &'a [Button], pub Option<usize>);

impl Group<'_> {
    fn has(self, (button, pad): Hold) -> bool {
        self.0.contains(&button) && pad.zip(self.1).is_none_or(|(a, b)| a == b)
    }
}

impl Default for Held {
    fn default() -> Self {
        Self { down: Vec::with_capacity(CAPACITY), changes: Vec::with_capacity(CAPACITY) }
    }
}

impl Held {
    /// Presses or releases a button. Returns whether that changed anything.
    pub(super) fn set(&mut self, button: Button, pad: Option<usize>, down: bool) -> bool {
        let changes = self.down.contains(&(button, pad)) != down;
        if changes {
            self.down.retain(|&hold| hold != (button, pad));
            self.down.extend(down.then_some((button, pad)));
            self.changes.push(((button, pad), if down { Change::Pressed } else { Change::Released }));
        }
        changes
    }

    /// Puts up the buttons that `is_cancelled` picks, without a release.
    pub(super) fn cancel(&mut self, is_cancelled: impl Fn(Hold) -> bool) {
        let cancelled = self.down.extract_if(.., |&mut hold| is_cancelled(hold));
        self.changes.extend(cancelled.map(|hold| (hold, Change::Cancelled)));
    }

    pub(super) fn end_frame(&mut self) {
        self.changes.clear();
    }

    /// The buttons that are down. Each comes once, even if several gamepads hold it.
    pub(super) fn buttons(&self) -> impl Iterator<Item = Button> {
        let is_first = |index: usize, button| self.down[..index].iter().all(|hold| hold.0 != button);
        let holds = self.down.iter().enumerate();
        holds.filter_map(move |(index, &(button, _))| is_first(index, button).then_some(button))
    }

    pub(super) fn is_down(&self, group: Group) -> bool {
        note_asked(group.0);
        self.down.iter().any(|&hold| group.has(hold))
    }

    /// Whether, in this frame, the group's first button was pressed (`down`) or its last button was released.
    pub(super) fn went(&self, down: bool, group: Group) -> bool {
        note_asked(group.0);
        let wanted = if down { Change::Pressed } else { Change::Released };
        // Undo the changes, newest first, and count the group's buttons that are down before and after each.
        let mut after = self.down.iter().filter(|&&hold| group.has(hold)).count();
        self.changes.iter().rev().filter(|&&(hold, _)| group.has(hold)).any(|&(_, change)| {
            let before = if change == Change::Pressed { after.saturating_sub(1) } else { after + 1 };
            let crossed = before == 0 || after == 0;
            after = before;
            crossed && change == wanted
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

    /// Moves the changes to `step`. A button's second press or release waits for the next step, with all that follows it.
    pub(super) fn hand_over(&mut self, step: &mut Self) {
        let changes = &self.changes;
        let repeats = |&index: &usize| changes[..index].contains(&changes[index]);
        let cut = (0..changes.len())
            .take_while(|_| changes.len() < MAX_WAITING)
            .find(repeats)
            .unwrap_or(changes.len());
        step.down.clone_from(&self.down);
        for &((button, pad), change) in changes[cut..].iter().rev() {
            step.set(button, pad, change != Change::Pressed);
        }
        step.changes.clear();
        step.changes.extend(self.changes.drain(..cut));
    }
}

//! A value that moves to another in a straight line.

use super::limits::MIN_FADE;

/// An order to be at `to` in so many seconds.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub to: f64,
    pub seconds: f64,
}

impl Change {
    /// Whether it takes only the time that is needed to avoid a click.
    pub(super) fn is_instant(self) -> bool {
        self.seconds <= MIN_FADE.into()
    }

    /// Whether `later` goes to the same value and would get there no sooner. It is then ignored, so that a fade which
    /// a game asks for in every update still ends.
    pub(super) fn is_repeated_by(self, later: Self) -> bool {
        self.to == later.to && self.seconds <= later.seconds
    }
}

#[derive(Clone, Copy)]
pub(super) struct Glide {
    pub value: f64,
    /// What is left of the last change.
    pub change: Change,
    /// A fade that begins when `change` has ended.
    next: Option<Change>,
}

pack!(Change { to, seconds });
pack!(Glide { value, change, next });

impl Glide {
    pub(super) fn at(value: f64) -> Self {
        Self { value, change: Change { to: value, seconds: 0.0 }, next: None }
    }

    /// A fade that follows an instant change waits for it, and so starts from its value.
    pub(super) fn begin(&mut self, change: Change) {
        if self.next.unwrap_or(self.change).is_repeated_by(change) {
            return;
        }
        if self.change.is_instant() && self.value != self.change.to && !change.is_instant() {
            self.next = Some(change).filter(|change| change.to != self.change.to);
        } else {
            self.change = change;
            self.next = None;
        }
    }

    /// Finishes an instant change now. Use it only where no click can be heard.
    pub(super) fn hurry(&mut self) {
        if self.change.is_instant() {
            self.advance(self.change.seconds);
        }
    }

    /// The highest value that it has now or is moving to.
    pub(super) fn peak(self) -> f64 {
        self.value.max(self.next.unwrap_or(self.change).to)
    }

    pub(super) fn value_after(self, seconds: f64) -> f64 {
        let Change { to, seconds: left } = self.change;
        if seconds < left { self.value + (to - self.value) * seconds / left } else { to }
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let spare = seconds - self.change.seconds;
        self.value = self.value_after(seconds);
        self.change.seconds = (-spare).max(0.0);
        if let Some(next) = self.next.take_if(|_| spare >= 0.0) {
            self.change = next;
            self.advance(spare);
        }
    }

    pub(super) fn has_arrived(self) -> bool {
        self.change.seconds == 0.0
    }
}

//! A value that moves to another in a straight line.

/// An order to be at `to` in so many seconds.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub to: f64,
    pub seconds: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Glide {
    pub value: f64,
    /// What is left of the last change.
    pub change: Change,
}

impl Glide {
    pub(super) fn at(value: f64) -> Self {
        Self { value, change: Change { to: value, seconds: 0.0 } }
    }

    pub(super) fn value_after(self, seconds: f64) -> f64 {
        let Change { to, seconds: left } = self.change;
        if seconds < left { self.value + (to - self.value) * seconds / left } else { to }
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        self.value = self.value_after(seconds);
        self.change.seconds = (self.change.seconds - seconds).max(0.0);
    }

    pub(super) fn has_arrived(self) -> bool {
        self.change.seconds == 0.0
    }
}

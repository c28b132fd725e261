//! What is known of one field: the grid over its range, and how it changes from one view to the next.

use crate::playtest::view::Value;

/// A field's range is cut into at most this many steps along each axis, and at least half as many.
const STEPS: f32 = 32.0;
const MINOR_STEPS: f32 = 8.0;
/// The min size of a step. A game's own unit is seldom smaller than this.
const MIN_STEP: f32 = 1.0 / 64.0;
/// A change by more than this share of the steps between two views is a jump.
const JUMP: f32 = 0.25;
/// A field that jumps in this share of all views has half the steadiness.
const USUAL_JUMPS: f64 = 0.03;

/// A cell's coordinates in its field's grid.
pub(super) type Square = [i32; 2];

pub(super) struct Field {
    pub is_minor: bool,
    min: [f32; 2],
    max: [f32; 2],
    step: [f32; 2],
    /// The last run that saw this field, and the value that it saw.
    last: (u64, Value),
    /// `views` counts the views that followed another in the same run. `jumps` counts those in which the value had
    /// jumped.
    views: u32,
    jumps: u32,
    /// For each axis, the number of views in which the value rose, minus the number in which it fell.
    drift: [i32; 2],
}

/// A label has no order, so it lies at the origin.
pub(super) fn coordinates(value: Value) -> [f32; 2] {
    match value {
        Value::Number(x) => [x, 0.0],
        Value::Point(x, y) => [x, y],
        Value::Label(_) => [0.0; 2],
    }
}

impl Field {
    pub(super) fn new(first: Value, is_minor: bool) -> Self {
        let (at, step) = (coordinates(first), [MIN_STEP; 2]);
        Self { is_minor, min: at, max: at, step, last: (0, first), views: 0, jumps: 0, drift: [0; 2] }
    }

    /// Adds a `value` that `run` has seen. Returns whether the grid has become coarser.
    pub(super) fn see(&mut self, run: u64, value: Value) -> bool {
        let (old_step, steps) = (self.step, if self.is_minor { MINOR_STEPS } else { STEPS });
        for (axis, at) in coordinates(value).into_iter().enumerate() {
            self.min[axis] = self.min[axis].min(at);
            self.max[axis] = self.max[axis].max(at);
            while self.max[axis] / steps - self.min[axis] / steps > self.step[axis] {
                self.step[axis] *= 2.0;
            }
        }
        let (last_run, last) = std::mem::replace(&mut self.last, (run, value));
        if last_run == run {
            let mut distances =
                self.square(last).into_iter().zip(self.square(value)).map(|(a, b)| a.abs_diff(b));
            self.views += 1;
            self.jumps += u32::from(distances.any(|distance| distance as f32 > JUMP * steps));
            for (drift, (old, new)) in
                self.drift.iter_mut().zip(coordinates(last).into_iter().zip(coordinates(value)))
            {
                *drift += i32::from(new > old) - i32::from(new < old);
            }
        }
        self.step != old_step
    }

    pub(super) fn square(&self, value: Value) -> Square {
        match (value, coordinates(value)) {
            (Value::Label(label), _) => [label.cast_signed(), 0],
            (_, [x, y]) => [(x / self.step[0]).floor() as i32, (y / self.step[1]).floor() as i32],
        }
    }

    pub(super) fn varies_along(&self, axis: usize) -> bool {
        self.min[axis] < self.max[axis]
    }

    /// Whether the value moves in the same direction in most views, as a timer does.
    pub(super) fn is_a_clock(&self, axis: usize) -> bool {
        self.drift[axis].unsigned_abs() > self.views / 2
    }

    /// Returns 1 for a field that never jumps, and less the more often it jumps. A field that often jumps, such as a
    /// speed or a random number, says little about a player's progress.
    pub(super) fn steadiness(&self) -> f64 {
        1.0 / (1.0 + f64::from(self.jumps) / f64::from(self.views.max(1)) / USUAL_JUMPS)
    }
}

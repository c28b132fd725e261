//! Finds the grid without timestamps, for frames whose swaps would not wait by themselves: they are
//! swapped at a stride that the work easily fits, until the driver's queue is full.

use super::aim::LONGEST_INTERVAL;
use super::cost::Cost;
use super::display::Display;
use super::grid::Fit;
use super::messages::Timeline;
use super::survey::Doubt;
use crate::time::{Moment, Span};

/// The stride leaves this much room over the work, so that the queue fills within a few frames.
const ROOM: f64 = 1.25;
/// Further than a queue of three frames allows. Frames this many strides ahead show that the driver ignores the interval.
const DEEPEST_QUEUE: f64 = 2.6;
/// Several times what it takes to fill the queue and find an anchor.
const MOST_FRAMES: u32 = 64;
const MOST_TIME: Span = Span::secs(1);

/// The stride at which to sound for work that does not fit its own.
pub(super) fn heavy_stride(cost: &Cost, period: Span) -> u32 {
    (cost.usual_pace() / period * ROOM).ceil() as u32
}

#[derive(Debug, Default)]
pub(super) struct Sounding {
    began: Moment,
    frames: u32,
    /// Since the last swap that waited.
    refreshes: u32,
}

impl Sounding {
    pub(super) fn new(now: Moment) -> Self {
        Self { began: now, ..Self::default() }
    }

    /// After `Lost`, the display has been told why.
    pub(super) fn observe(&mut self, frame: &Timeline, stride: u32, display: &mut Display) -> Fit {
        let (beat, now) = (display.period() * stride, frame.released);
        (self.frames, self.refreshes) = (self.frames + 1, self.refreshes + stride);
        if stride > 1 && beat * self.frames - (now - self.began) > beat * DEEPEST_QUEUE {
            if stride > LONGEST_INTERVAL {
                display.give_up_sounding(now);
            } else {
                display.give_up_long_intervals("the swaps of a sounding did not wait");
            }
            return Fit::Lost;
        }
        let mut fit = Fit::Pending;
        if stride == 1 || frame.waited(display.period()) {
            fit = display.sight_swap(now, std::mem::take(&mut self.refreshes));
        }
        if fit == Fit::Anchored {
            *self = Self::new(now);
        } else if fit == Fit::Lost || (self.frames > MOST_FRAMES && now - self.began > MOST_TIME) {
            if stride > 1 {
                display.give_up_sounding(now)
            } else {
                display.lose_grid(now, Doubt::None)
            }
            return Fit::Lost;
        }
        fit
    }
}

//! What recent frames cost: the figures behind the overlay.

use std::fmt;

use super::recent::Recent;
use super::{Hitch, PacerState};

/// Ten seconds at 60 Hz, so that the slowest 1% is several frames.
const HISTORY: usize = 600;
/// The window of the rolling averages.
const AVERAGED: usize = 60;
const HITCHES: usize = 4;
/// A hitch takes this many times as long as is usual…
const HITCH_FACTOR: f32 = 1.5;
/// …and this many seconds longer, which is more than ordinary jitter.
const HITCH_EXCESS: f32 = 0.005;

/// One frame's times in seconds, and its counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTiming {
    /// The frame's [`frame_count`](crate::Time::frame_count).
    pub number: u64,
    /// From its start to the next frame's start, never clamped.
    pub total: f32,
    /// The paced dt that it was given, before the time scale.
    pub dt: f32,
    /// The unpaced time since the frame before it.
    pub raw_dt: f32,
    /// In `App::input`.
    pub input: f32,
    /// In `App::update`.
    pub update: f32,
    /// In `App::render`, the overlay, and handing the drawing to the driver.
    pub render: f32,
    /// In the swap, which includes waiting for vsync.
    pub swap: f32,
    /// Asleep, or in the system's event loop.
    pub sleep: f32,
    /// The latest GPU time known, from a frame or two earlier. It is measured once the full overlay,
    /// a trace or the game has asked for statistics, where the driver has timer queries.
    pub gpu: Option<f32>,
    /// Draw calls by the engine for the game; not the overlay's, nor raw GL.
    pub draw_calls: u32,
    /// The size of the picture that the game drew, after the render scale.
    pub pixels: u64,
}

impl FrameTiming {
    pub(crate) fn phases(&self) -> [(&'static str, f32); 5] {
        let Self { input, update, render, swap, sleep, .. } = *self;
        [("input", input), ("update", update), ("render", render), ("swap", swap), ("sleep", sleep)]
    }
}

/// The overlay's figures, from [`Context::stats`](crate::Context::stats). It displays as a short report.
///
/// They describe this run on this machine and are not recorded, so a game that acts on them will not
/// replay. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    frames: Box<Recent<FrameTiming, HISTORY>>,
    hitches: Recent<Hitch, HITCHES>,
    missed: f64,
    dropped: f64,
    pub(crate) virtual_clock: bool,
    pub(crate) state: PacerState,
    pub(crate) reported_rate: Option<f32>,
    pub(crate) measured_rate: Option<f32>,
}

impl Stats {
    pub(crate) fn push(&mut self, frame: FrameTiming, tick: &super::Tick, scopes: [Option<&'static str>; 3]) {
        let [min_dt, period, dropped] = [tick.min_dt, tick.period, tick.dropped].map(super::seconds);
        self.dropped += f64::from(dropped);
        // Game time repays exactly the time that the screen lost. Tiny sums only trim the period.
        let repaid = frame.dt + dropped - min_dt;
        if repaid > min_dt / 500.0 && min_dt >= period {
            self.missed += f64::from(repaid / period);
        }
        // While the display is measured, the beat is not known and frames are delayed on purpose.
        let beat =
            if 0.0 < min_dt && min_dt < period { period.max(frame.sleep + frame.swap) } else { min_dt };
        if let Some(before) = self.frames.last() {
            let usual = beat.max(frame.dt.min(before.total));
            if frame.total > (usual * HITCH_FACTOR).max(usual + HITCH_EXCESS) {
                self.hitches.push(Hitch::new(frame, before, scopes));
            }
        }
        self.frames.push(frame);
    }

    /// The last 600 frames, oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = FrameTiming> + ExactSizeIterator {
        self.frames.iter()
    }

    /// The last four hitches, oldest first.
    pub fn hitches(&self) -> impl DoubleEndedIterator<Item = Hitch> + ExactSizeIterator {
        self.hitches.iter()
    }

    /// Updates per second: the mean of the last 60 values of 1/dt, unscaled, without the first frame's 0.
    pub fn ups(&self) -> f32 {
        mean(self.frames().rev().filter(|frame| frame.dt > 0.0).take(AVERAGED).map(|frame| frame.dt.recip()))
    }

    /// Frames per second over the last 60 frames, by the real clock.
    pub fn fps(&self) -> f32 {
        rate(mean(self.frames().rev().take(AVERAGED).map(|frame| frame.total)))
    }

    /// The frame time that `percent` of the last 600 frames did not exceed: 50 for the median.
    pub fn percentile(&self, percent: f32) -> f32 {
        let totals = self.frames().map(|frame| super::nanos(frame.total.into()));
        super::seconds(super::recent::quantile::<HISTORY>(totals, f64::from(percent) / 100.0))
    }

    /// The 1% low: frames per second over the slowest 1% of the last 600 frames.
    pub fn low_fps(&self) -> f32 {
        let mut totals = [0.0; HISTORY];
        totals.iter_mut().zip(self.frames()).for_each(|(total, frame)| *total = frame.total);
        let slowest = totals.select_nth_unstable_by(self.frames.len().div_ceil(100), |a, b| b.total_cmp(a)).0;
        rate(mean(slowest.iter().copied()))
    }

    /// An estimate of the refreshes since the start that should have shown a new frame and did not.
    pub fn missed_refreshes(&self) -> u64 {
        self.missed.round() as u64
    }

    /// The time cut off by `max_dt` since the start.
    pub fn dropped_time(&self) -> f64 {
        self.dropped
    }

    /// The refresh rate that the monitor reports, if it is plausible.
    pub fn reported_rate(&self) -> Option<f32> {
        self.reported_rate
    }

    /// The refresh rate that the swaps show, while they show one.
    pub fn measured_rate(&self) -> Option<f32> {
        self.measured_rate
    }

    /// What is pacing the loop.
    pub fn pacer_state(&self) -> PacerState {
        self.state
    }
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

fn rate(period: f32) -> f32 {
    if period > 0.0 { period.recip() } else { 0.0 }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = |phase: fn(FrameTiming) -> f32| mean(self.frames().map(phase)) * 1e3;
        let [median, p99] = [50.0, 99.0].map(|percent| self.percentile(percent) * 1e3);
        writeln!(f, "{:.1} updates/s, {:.1} frames/s; {}", self.ups(), self.fps(), self.state)?;
        writeln!(f, "frame time: median {median:.2} ms, 99th percentile {p99:.2} ms")?;
        write!(f, "mean work: update {:.2} ms, render {:.2} ms", ms(|t| t.update), ms(|t| t.render))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::{Tick, nanos};

    fn push(stats: &mut Stats, dt: f32, update: f32, total: f32) {
        let tick = Tick { min_dt: nanos(0.01), period: nanos(0.01), ..Tick::default() };
        let frame = FrameTiming { dt, update, total, swap: total - update, ..FrameTiming::default() };
        stats.push(frame, &tick, [None, Some("pathfinding"), None]);
    }

    #[test]
    fn ups_is_the_mean_of_sixty_reciprocals_without_the_first_frame() {
        let mut stats = Stats::default();
        assert_eq!((stats.ups(), stats.fps(), stats.low_fps()), (0.0, 0.0, 0.0));
        for dt in [0.0, 0.01, 0.1] {
            push(&mut stats, dt, 0.0, 0.5);
        }
        assert_eq!((stats.ups(), stats.fps()), (55.0, 2.0));
        (0..60).for_each(|_| push(&mut stats, 0.02, 0.0, 0.02));
        assert_eq!(stats.ups(), 50.0);
    }

    #[test]
    fn a_stall_keeps_its_true_length_and_names_its_cause() {
        let mut stats = Stats::default();
        (0..198).for_each(|_| push(&mut stats, 0.01, 0.001, 0.01));
        push(&mut stats, 0.01, 0.31, 0.32);
        push(&mut stats, 0.03, 0.001, 0.08);
        let causes: Vec<_> = stats.hitches().map(|hitch| hitch.to_string()).collect();
        assert_eq!(causes, ["update 310 ms, in `pathfinding`", "swap 79 ms, in the driver or GPU"]);
        assert_eq!([50.0, 99.0, 100.0].map(|percent| stats.percentile(percent)), [0.01, 0.01, 0.32]);
        assert!((stats.low_fps() - 5.0).abs() < 1e-4);
        assert_eq!(stats.missed_refreshes(), 2);
    }
}

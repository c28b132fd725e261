//! What recent frames cost: the figures behind the overlay.

use std::fmt;

use super::cause::{Allowance, LATE, judge};
use super::hitch::Hitch;
use super::scope::{Scopes, Slowest};
use super::screen::Screen;
use super::timing::{Cause, FrameTiming, Hook};
use crate::pacer::PacerState;
use crate::time::{Recent, Span, quantile};

/// Ten seconds at 60 Hz, so that the slowest 1% is several frames.
const HISTORY: usize = 600;
/// The window of the rolling averages.
const AVERAGED: usize = 60;
/// Enough to tell a pattern from an accident.
const HITCHES: usize = 4;
/// A hitch takes this many times as long as is usual…
const HITCH_FACTOR: f32 = 1.5;
/// …and this many seconds longer, which is more than ordinary jitter.
const HITCH_EXCESS: f32 = 0.005;

/// A frame's usual times are the medians of this many before it.
const USUAL_FRAMES: usize = 15;
/// A hitch is compared with the time that this share of those frames did not exceed. On a slow GPU, short and long frames
/// alternate, and against the median the long ones would push every real stall off the list.
const USUAL_SHARE: f64 = 0.7;

/// What holds the frame rate back, from [`Stats::bottleneck`]. It displays as a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bottleneck {
    /// The CPU: the game's hooks, and handing their drawing to the driver.
    Cpu,
    /// The GPU, which does the drawing.
    Gpu,
    /// The refresh rate, or a frame cap. The game has time to spare.
    Display,
    /// The driver, the compositor, or whatever else keeps the game waiting.
    System,
    /// Nothing that can be measured on this system explains the slow frames.
    Unknown,
}

impl fmt::Display for Bottleneck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "CPU",
            Self::Gpu => "GPU",
            Self::Display => "display",
            Self::System => "system",
            Self::Unknown => "unknown",
        })
    }
}

/// The overlay's figures, from [`Context::stats`](crate::Context::stats). It displays as a short report.
///
/// They describe this run on this machine, also in a replay. They are not recorded, so a game that acts on them will
/// not replay. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    frames: Box<Recent<FrameTiming, HISTORY>>,
    hitches: Recent<Hitch, HITCHES>,
    /// Longest first.
    worst: [Option<Hitch>; HITCHES],
    pub(super) dropped: Span,
    pub(super) slowest_scopes: Slowest,
    pub(super) screen: Screen,
    /// The refresh period or the cap's; 0 if neither limits the frames.
    pub(super) shortest_frame: f32,
    pub(super) state: PacerState,
    pub(super) reported_rate: Option<f32>,
    pub(super) measured_rate: Option<f32>,
}

impl Stats {
    /// Returns the frame as a hitch if it is one. Waiting for up to `planned_wait` was on purpose.
    pub(super) fn push(
        &mut self,
        frame: &mut FrameTiming,
        min_dt: Span,
        planned_wait: Span,
        scopes: &Scopes,
    ) -> Option<Hitch> {
        let allowed = Allowance { shortest: self.shortest_frame, planned_wait: planned_wait.as_secs() };
        let usual_frame = self.usual_frame();
        let usual = self.quantile::<USUAL_FRAMES>(|frame| frame.total, USUAL_SHARE);
        let usual = usual.max(min_dt.as_secs()).max(allowed.shortest);
        let unplanned = frame.total - frame.planned(allowed.planned_wait);
        let render_scope = scopes.most_grown(Hook::Render).map_or(0.0, |(_, grown)| grown.as_secs());
        frame.is_hitch = unplanned > (usual * HITCH_FACTOR).max(usual + HITCH_EXCESS);
        frame.cause = judge(frame, &usual_frame, allowed, render_scope);
        self.slowest_scopes = scopes.slowest();
        let frame = *frame;
        let hitch = frame.is_hitch.then(|| Hitch::new(frame, &usual_frame, scopes));
        if let Some(hitch) = hitch {
            self.hitches.push(hitch);
            if let Some(rank) =
                self.worst.iter().position(|worse| worse.is_none_or(|w| w.frame.total < frame.total))
            {
                self.worst[rank..].rotate_right(1);
                self.worst[rank] = Some(hitch);
            }
        }
        self.frames.push(frame);
        hitch
    }

    /// A quantile of `time` over the last `N` frames.
    fn quantile<const N: usize>(&self, time: fn(FrameTiming) -> f32, share: f64) -> f32 {
        quantile::<N>(self.frames().rev().map(|frame| Span::from_secs(time(frame).into())), share).as_secs()
    }

    fn usual(&self, time: fn(FrameTiming) -> f32) -> f32 {
        self.quantile::<USUAL_FRAMES>(time, 0.5)
    }

    fn usual_frame(&self) -> FrameTiming {
        FrameTiming {
            input: self.usual(|frame| frame.input),
            update: self.usual(|frame| frame.update),
            render: self.usual(|frame| frame.render),
            total: self.usual(|frame| frame.total),
            overslept: self.usual(|frame| frame.overslept),
            driver: self.usual(|frame| frame.driver),
            gpu: Some(self.usual(|frame| frame.gpu_or_wait())),
            ..FrameTiming::default()
        }
    }

    /// The last 600 frames, oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = FrameTiming> + ExactSizeIterator {
        self.frames.iter()
    }

    /// The last four hitches, oldest first.
    pub fn hitches(&self) -> impl DoubleEndedIterator<Item = Hitch> + ExactSizeIterator {
        self.hitches.iter()
    }

    /// The four longest hitches since the start, the longest first.
    pub fn worst_hitches(&self) -> impl Iterator<Item = Hitch> {
        self.worst.into_iter().flatten()
    }

    /// What has held the last 60 frames back: the cause that has the largest share of their time.
    pub fn bottleneck(&self) -> Bottleneck {
        use Bottleneck::{Cpu, Display, Gpu, System, Unknown};
        let of = |frame: &FrameTiming| match frame.cause {
            Cause::Display => Display,
            Cause::Hook(_) => Cpu,
            Cause::Gpu => Gpu,
            Cause::Swap | Cause::Sleep => System,
            Cause::Unknown => Unknown,
        };
        let recent = || self.frames().skip(self.frames.len().saturating_sub(AVERAGED));
        let is_held = mean(recent().map(|frame| frame.total)) <= self.shortest_frame * LATE;
        // Where the rate is not held, only the time beyond the shortest frame counts.
        let free = if is_held { 0.0 } else { self.shortest_frame };
        let (mut times, mut usual) = ([0.0_f32; 5], None);
        for frame in recent() {
            // A hitch's cause explains only what the hitch adds to the frame before it.
            let (cause, base) = usual.filter(|_| frame.is_hitch).unwrap_or((of(&frame), frame.total));
            times[cause as usize] += (base - free).max(0.0);
            times[of(&frame) as usize] += (frame.total - base).max(0.0);
            usual = Some((cause, base));
        }
        let causes = [Cpu, Gpu, System, Unknown, Display].into_iter();
        let causes = causes.filter(|&cause| times[cause as usize] > 0.0 && (is_held || cause != Display));
        causes.max_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize])).unwrap_or(Display)
    }

    /// Up to four [scopes](crate::Context::scope) that usually take longest, the slowest first. Each comes with its
    /// median time over the last 15 frames.
    pub fn scopes(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.slowest_scopes.into_iter().flatten()
    }

    /// Whether the display tells when frames are shown. If not, [`missed_refreshes`](Self::missed_refreshes),
    /// [`animation_error`](Self::animation_error) and [`latency`](Self::latency) are estimates.
    pub fn has_timestamps(&self) -> bool {
        self.screen.is_measured()
    }

    /// The difference between a frame's dt and the time from the frame before it to that frame on the screen, as a mean of
    /// 60 frames. The eye sees it as stutter.
    pub fn animation_error(&self) -> f32 {
        self.screen.error().as_secs()
    }

    /// The time from reading input until the frame is on the screen, as a median of 60 frames. An
    /// estimate may leave out frames that the driver has queued. It is 0 where there is no screen.
    pub fn latency(&self) -> f32 {
        self.screen.latency().as_secs()
    }

    /// Updates per second: the mean of the last 60 values of 1/dt, before the time scale. The first frame, whose dt
    /// is 0, is left out. In a replay, the dts are the recording's.
    pub fn ups(&self) -> f32 {
        mean(self.frames().rev().filter(|frame| frame.dt > 0.0).take(AVERAGED).map(|frame| frame.dt.recip()))
    }

    /// Frames per second over the last 60 frames, by the real clock.
    pub fn fps(&self) -> f32 {
        rate(mean(self.frames().rev().take(AVERAGED).map(|frame| frame.total)))
    }

    /// The frame time that `percent` of the last 600 frames did not exceed. `percentile(50.0)` is the median.
    pub fn percentile(&self, percent: f32) -> f32 {
        self.quantile::<HISTORY>(|frame| frame.total, f64::from(percent) / 100.0)
    }

    /// The 1% low: frames per second over the slowest 1% of the last 600 frames.
    pub fn low_fps(&self) -> f32 {
        let mut totals = [0.0; HISTORY];
        totals.iter_mut().zip(self.frames()).for_each(|(total, frame)| *total = frame.total);
        let slowest = totals.select_nth_unstable_by(self.frames.len().div_ceil(100), |a, b| b.total_cmp(a)).0;
        rate(mean(slowest.iter().copied()))
    }

    /// How many refreshes since the start should have shown a new frame, and did not. Until a refresh rate is
    /// [reported](Self::reported_rate) or [measured](Self::measured_rate), this assumes 60 Hz. Replayed frames do not count.
    pub fn missed_refreshes(&self) -> u64 {
        self.screen.missed_refreshes.round() as u64
    }

    /// The time that `max_dt` has cut off since the start. Replayed frames do not count.
    pub fn dropped_time(&self) -> f64 {
        self.dropped.as_secs_f64()
    }

    /// The refresh rate in hertz that the monitor reports, if it reports a plausible one.
    pub fn reported_rate(&self) -> Option<f32> {
        self.reported_rate
    }

    /// The refresh rate in hertz that the timing of the frames shows. It is `None` while they show none, and where the
    /// monitor reports no rate and the game has never kept up with this one.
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
        if self.state != PacerState::Replay {
            write!(f, "{:.1} updates/s, ", self.ups())?;
        }
        writeln!(f, "{:.1} frames/s; {}", self.fps(), self.state)?;
        writeln!(f, "frame time: median {median:.2} ms, 99th percentile {p99:.2} ms")?;
        write!(f, "mean work: update {:.2} ms, render {:.2} ms", ms(|t| t.update), ms(|t| t.render))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Moment;

    fn push(stats: &mut Stats, dt: f32, update: f32, total: f32) {
        let mut frame =
            FrameTiming { dt, update, total, swap: total - update, gpu: Some(0.0), ..FrameTiming::default() };
        stats.shortest_frame = 0.01;
        stats.push(&mut frame, Span::millis(10), Span::ZERO, &Scopes::new(|| Moment::ORIGIN));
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
        assert_eq!(causes, ["update 310 ms", "swap 79 ms, in the driver or compositor"]);
        assert_eq!([50.0, 99.0, 100.0].map(|percent| stats.percentile(percent)), [0.01, 0.01, 0.32]);
        assert!((stats.low_fps() - 5.0).abs() < 1e-4);
    }

    #[test]
    fn long_frames_that_keep_coming_are_no_hitches() {
        let mut stats = Stats::default();
        for totals in [[0.02, 0.02, 0.09].repeat(9), vec![0.8], [0.02, 0.02, 0.09].repeat(9)] {
            totals.into_iter().for_each(|total| push(&mut stats, 0.01, 0.001, total));
        }
        assert_eq!(stats.hitches().next_back().map(|hitch| hitch.frame.total), Some(0.8));
    }

    #[test]
    fn the_worst_hitches_outlast_the_latest() {
        let mut stats = Stats::default();
        for total in [0.05, 0.4, 0.2, 0.03, 0.3, 0.06, 0.02, 0.04] {
            (0..20).for_each(|_| push(&mut stats, 0.01, 0.001, 0.01));
            push(&mut stats, 0.01, 0.001, total);
        }
        assert_eq!(
            stats.worst_hitches().map(|hitch| hitch.frame.total).collect::<Vec<_>>(),
            [0.4, 0.3, 0.2, 0.06]
        );
        assert_eq!(
            stats.hitches().map(|hitch| hitch.frame.total).collect::<Vec<_>>(),
            [0.3, 0.06, 0.02, 0.04]
        );
    }
}

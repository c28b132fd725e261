//! The model of the display. It takes samples and answers questions, and knows no pacing mode.

mod deadline;
mod grid;
mod in_flight;
mod probe;
#[cfg(test)]
mod tests;
mod timestamps;
mod vsync;

pub(super) use in_flight::Frame;

use self::deadline::Deadline;
use self::grid::Grid;
use self::in_flight::InFlight;
use self::timestamps::{SILENCE, Timestamps};
use self::vsync::Vsync;
use super::cost::{Cost, GpuTime};
use super::messages::{Abilities, Fate, Presents, Report, SwapPlan, TimedBy, Timeline};
use super::period::{CLOCK_SLACK, fits, plausible, same_rate};
use crate::time::{Moment, Recent, Span};

/// For a monitor that reports no rate, or an implausible one.
const FALLBACK_RATE: f64 = 60.0;
/// Timestamps are distrusted when they contradict the model for `SURPRISES` of `JUDGED` frames. Learning
/// a deadline takes fewer.
const JUDGED: usize = 32;
const SURPRISES: usize = 8;
/// As a share of a period.
const UNSEEN_DEADLINE: f64 = 3.0 / 16.0;
/// The GPU's time for a frame is known this many swaps later.
const GPU_BEHIND: u64 = 2;
/// The swaps confirm a refresh clock by keeping its rate to this share, for this long: 60 Hz does not pass for 59.94.
const SAME_CLOCK: f64 = 0.0005;
const CONFIRMING: Span = Span::secs(1);
/// They contradict it by drifting this share of a period from it.
const MOST_DRIFT: f64 = 0.125;

/// What tells when the vblanks come, least sure first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Source {
    /// Only the swaps, if anything.
    Swaps,
    /// A refresh clock that the swaps have neither confirmed nor contradicted. A heavy game's never wait, and so cannot.
    UncheckedClock,
    Clock,
    FrameTimestamps,
}

#[derive(Debug)]
pub(super) struct Estimator {
    abilities: Abilities,
    reported_rate: Option<f64>,
    vsync: Vsync,
    timestamps: Timestamps,
    /// What a refresh clock counts as.
    clock: Source,
    deadline: Deadline,
    frames: InFlight,
    surprises: Recent<bool, JUDGED>,
}

impl Estimator {
    pub(super) fn new(abilities: Abilities, reported_rate: Option<f64>) -> Self {
        let (reported_rate, (deadline, frames, surprises)) = (plausible(reported_rate), Default::default());
        let period = Span::period_of(reported_rate.unwrap_or(FALLBACK_RATE));
        let (vsync, timestamps) = (Vsync::new(period, abilities.long_intervals), Timestamps::new(period));
        Self {
            abilities,
            reported_rate,
            vsync,
            timestamps,
            clock: Source::UncheckedClock,
            deadline,
            frames,
            surprises,
        }
    }

    /// Returns whether it is news: another monitor or mode, of which nothing is known.
    pub(super) fn set_reported_rate(&mut self, rate: Option<f64>) -> bool {
        // Two sources may give one rate a little differently.
        let rough = |rate: Option<f64>| rate.unwrap_or(0.0);
        let is_news = (rough(plausible(rate)) - rough(self.reported_rate)).abs() > 0.02;
        if is_news {
            log::debug!("the monitor now reports {rate:?} Hz");
            *self = Self { frames: std::mem::take(&mut self.frames), ..Self::new(self.abilities, rate) };
        }
        is_news
    }

    /// For when no samples will come for a while.
    pub(super) fn forget_phase(&mut self) {
        self.vsync.restart(self.period());
        self.timestamps.forget_phase();
    }

    /// What failed at one swap interval may work at another.
    pub(super) fn retry_long_intervals(&mut self) {
        self.vsync.set_long_intervals(self.abilities.long_intervals, "the game's settings changed");
    }

    /// `ahead` is how far game time is ahead of real time.
    pub(super) fn add_swap(
        &mut self,
        swap: u64,
        timeline: &Timeline,
        plan: SwapPlan,
        ahead: Span,
        cost: &Cost,
    ) {
        let (period, source) = (self.period(), self.source());
        let grid = self.timestamps.grid().filter(|_| source > Source::Swaps);
        self.frames.push(swap, timeline, plan, self.deadline(), period, self.timestamps.name_frames());
        self.frames.model_from(swap, cost, grid);
        self.timestamps.count_swap();
        if source != Source::FrameTimestamps && swap > GPU_BEHIND {
            // Without its timestamp, only a swap that waited too long shows that a frame missed.
            self.judge(swap - GPU_BEHIND, None);
        }
        let phase_is_known = source == Source::FrameTimestamps;
        if let Some(found) = self.vsync.add_swap(timeline, plan, period, ahead, phase_is_known, cost) {
            self.timestamps.expect(found);
        }
        self.check_clock();
    }

    /// Believes a refresh clock only while the swaps agree with it: Wine, for one, makes its own up.
    fn check_clock(&mut self) {
        let (Some(swaps), Some(clock)) = (self.vsync.grid(), self.timestamps.grid()) else { return };
        let (difference, watched) =
            ((swaps.period() / clock.period() - 1.0).abs(), swaps.age().min(clock.age()));
        let verdict = match difference < SAME_CLOCK {
            true if watched >= CONFIRMING => Source::Clock,
            false if watched * difference > (clock.period() * MOST_DRIFT).max(CLOCK_SLACK) => Source::Swaps,
            _ => self.clock,
        };
        if std::mem::replace(&mut self.clock, verdict) != verdict {
            log::debug!(
                "the swaps come every {:?} and the clock ticks every {:?}: {verdict:?}",
                swaps.period(),
                clock.period()
            );
        }
    }

    pub(super) fn add_gpu_time(&mut self, swap: u64, gpu: GpuTime, cost: &Cost) {
        self.revise(swap, cost, |frame| frame.gpu = Some(gpu));
    }

    pub(super) fn add_report(&mut self, report: Report, now: Moment, cost: &Cost) {
        let (at, swap, on_vblank) = match report {
            Report::Discarded { swap } => return self.revise(swap, cost, |frame| frame.discarded = true),
            Report::Shown { swap, at, on_vblank } => match self.frame(swap) {
                Some(frame) if at + CLOCK_SLACK >= frame.timeline.swapped => (at, Some(swap), on_vblank),
                _ => return,
            },
            Report::Vblank { at } | Report::Tick { at } => (at, None, true),
        };
        if !self.timestamps.accepts(at, now) {
            return;
        }
        // A variable-refresh display would show a limiter's own rate as a grid.
        let (divisor, had_grid) = (self.last_frame().plan.divisor, self.timestamps.grid().is_some());
        match report {
            Report::Tick { .. } => self.timestamps.add_tick(at, divisor.is_some()),
            _ => self.timestamps.add(at, swap.is_some(), on_vblank && divisor.is_some()),
        }
        let by_callback = self.abilities.presents == Presents::OnCallback;
        if by_callback || (swap.is_some() && divisor == Some(1)) {
            let work = (!by_callback).then(|| cost.usual_pace());
            self.timestamps.find_period(work).into_iter().for_each(|period| self.vsync.restart(period));
        }
        if let Some(swap) = swap {
            self.judge(swap, Some(at));
            self.revise(swap, cost, |frame| frame.measured = Some(at));
        }
        if !had_grid && self.timestamps.grid().is_some() {
            self.revise(0, cost, |_| {});
        }
    }

    fn revise(&mut self, swap: u64, cost: &Cost, change: impl FnOnce(&mut Frame)) {
        self.frames.get_mut(swap).map(change);
        self.frames.model_from(swap, cost, self.timestamps.grid().filter(|_| self.source() > Source::Swaps));
    }

    /// Compares the vblank at which an aimed frame was shown, `measured` or else inferred, with the modelled one.
    fn judge(&mut self, swap: u64, measured: Option<Moment>) {
        let (Some(frame), Some(previous), Some(grid)) = (self.frame(swap), self.frame(swap - 1), self.grid())
        else {
            return;
        };
        let (period, shown, now) = (grid.period(), measured.unwrap_or(frame.shown), frame.timeline.released);
        // Mesa tells only of the latest frame, and may skip every other one.
        let was_measured =
            |age| self.frame(swap.saturating_sub(age)).is_some_and(|frame| frame.measured.is_some());
        let is_comparable = measured.is_none() || was_measured(1) || was_measured(2);
        if frame.plan.timed_by != TimedBy::Aim || !is_comparable || !fits(shown - previous.shown, period) {
            return;
        }
        let modelled = Frame { deadline: self.deadline(), ..frame }.modelled(previous.shown, grid);
        let is_surprise = (shown - modelled).abs() > period / 2;
        if frame.plan.interval > 1
            && self.vsync.judge_interval(shown - previous.shown, frame.plan, period, is_surprise)
        {
            return;
        } else if is_surprise && shown > modelled {
            self.deadline.missed(modelled - frame.ready(), period, now);
        } else {
            self.deadline.made(shown - frame.ready(), now);
        }
        self.surprises.push(is_surprise);
        if self.surprises.count() >= SURPRISES {
            (self.deadline, self.surprises) = Default::default();
            self.timestamps.distrust(now);
            self.vsync.restart(period);
            self.vsync.probe_again("frames are not shown where the timestamps' grid says");
        }
    }

    pub(super) fn source(&self) -> Source {
        match self.timestamps.grid() {
            None => Source::Swaps,
            Some(_) if self.timestamps.name_frames() => Source::FrameTimestamps,
            Some(_) => self.clock,
        }
    }

    fn grid(&self) -> Option<&Grid> {
        self.timestamps.grid().filter(|_| self.source() > Source::Swaps)
    }

    /// Whether samples have shown the period, or it is still a guess.
    pub(super) fn is_locked(&self) -> bool {
        self.grid().or(self.vsync.grid()).is_some()
    }

    pub(super) fn period(&self) -> Span {
        self.grid().map_or(self.vsync.period(), Grid::period)
    }

    /// The first vblank at or after `time`, if there is a source for them.
    pub(super) fn vblank_after(&self, time: Moment) -> Moment {
        self.grid().map_or(time, |grid| grid.vblank_after(time))
    }

    /// The latest timestamp, while they keep coming, and whether they fit the period.
    pub(super) fn latest_timestamp(&self) -> Option<(Moment, bool)> {
        self.timestamps.latest()
    }

    /// How long before its vblank a frame must be drawn and swapped.
    pub(super) fn deadline(&self) -> Span {
        self.deadline.get()
    }

    /// What to allow for a compositor that tells of its vblanks but not of our frames, so that its deadline is unknown.
    pub(super) fn unseen_deadline(&self) -> Span {
        if self.timestamps.come_from_callbacks() { self.period() * UNSEEN_DEADLINE } else { Span::ZERO }
    }

    pub(super) fn vsync(&self) -> &Vsync {
        &self.vsync
    }

    pub(super) fn reported_rate(&self) -> Option<f64> {
        self.reported_rate
    }

    /// The reported period over the seeming one, if the display seems slower than it says. That may be only a spell.
    pub(super) fn slowdown(&self) -> Option<f64> {
        let (period, reported) = (self.period(), self.vsync.reported_period());
        (period > reported && !same_rate(period, reported)).then(|| reported / period)
    }

    /// Whether a swap returns only when its own frame is shown, as it does where the driver queues none.
    pub(super) fn swaps_wait_for_their_frame(&self) -> bool {
        self.frames.swaps_wait_for_their_frame()
    }

    pub(super) fn frame(&self, swap: u64) -> Option<Frame> {
        self.frames.get(swap)
    }

    pub(super) fn last_frame(&self) -> Frame {
        self.frames.last()
    }

    pub(super) fn fate(&self, swap: u64) -> Option<Fate> {
        let frame = self.frame(swap)?;
        let may_come = self.timestamps.name_frames() && self.last_frame().swap - swap < u64::from(SILENCE);
        Some(match frame.measured {
            Some(at) => Fate::Measured(at),
            None if may_come && !frame.discarded => Fate::Pending,
            None => Fate::Estimated(frame.shown),
        })
    }
}

//! The model of the display. It takes samples and answers questions, and knows no pacing mode.

mod callbacks;
mod deadline;
mod grid;
mod guard;
mod in_flight;
mod interval_check;
mod probe;
#[cfg(test)]
mod recorded;
mod spin;
#[cfg(test)]
mod tests;
mod timestamps;
mod vsync;

pub(super) use in_flight::Frame;

use self::callbacks::Callbacks;
use self::deadline::Deadline;
use self::grid::Grid;
use self::guard::{Guard, QueueSlack};
use self::in_flight::InFlight;
use self::interval_check::IntervalCheck;
use self::spin::Spin;
use self::timestamps::{SILENCE, Timestamps};
use self::vsync::Vsync;
use super::Intervals;
use super::cost::{Cost, GpuTime};
use super::messages::{Abilities, Fate, Presents, Purpose, Report, SwapPlan, TimedBy, Timeline};
use super::period::{CLOCK_SKEW, LONGEST_INTERVAL, fits, plausible, same_rate};
use crate::time::{Moment, Recent, Span};

/// The refresh rate that is assumed if the monitor reports none, or an implausible one.
const FALLBACK_RATE: f64 = 60.0;
/// Timestamps are distrusted if they contradict the model in `SURPRISES` of the last `JUDGED` frames. Learning a new
/// deadline causes fewer surprises than that.
const JUDGED: usize = 32;
const SURPRISES: usize = 8;
/// The GPU's time for a frame is known this many swaps later.
const GPU_TIME_DELAY: u64 = 2;
/// The swaps confirm a refresh clock if the two rates differ by less than this share for `CONFIRMING`. That tells 60
/// Hz from 59.94 Hz.
const SAME_CLOCK: f64 = 0.0005;
const CONFIRMING: Span = Span::secs(1);
/// The swaps contradict a refresh clock by drifting this share of a period from it.
const MAX_DRIFT: f64 = 0.125;

/// Where the times of the vblanks come from. The variants go from least to most reliable.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Source {
    /// Only the times at which swaps return.
    Swaps,
    /// A refresh clock that the swaps have neither confirmed nor contradicted. A heavy game's swaps never wait for a
    /// vblank, so they can do neither.
    UncheckedClock,
    /// A refresh clock that the swaps have confirmed.
    Clock,
    /// The time at which each of our frames was shown.
    FrameTimestamps,
}

#[derive(Debug)]
pub(super) struct Estimator {
    abilities: Abilities,
    reported_rate: Option<f64>,
    vsync: Vsync,
    callbacks: Callbacks,
    timestamps: Timestamps,
    /// How much the refresh clock is trusted, if there is one.
    clock: Source,
    deadline: Deadline,
    interval_check: IntervalCheck,
    queue_slack: QueueSlack,
    spin: Spin,
    frames: InFlight,
    surprises: Recent<bool, JUDGED>,
}

impl Estimator {
    pub(super) fn new(abilities: Abilities, reported_rate: Option<f64>) -> Self {
        let reported_rate = plausible(reported_rate);
        let period = Span::period_of(reported_rate.unwrap_or(FALLBACK_RATE));
        Self {
            abilities,
            reported_rate,
            vsync: Vsync::new(period, abilities.intervals != Intervals::One),
            callbacks: Callbacks::default(),
            timestamps: Timestamps::new(period),
            clock: Source::UncheckedClock,
            deadline: Deadline::default(),
            interval_check: IntervalCheck::default(),
            queue_slack: QueueSlack::default(),
            spin: Spin::default(),
            frames: InFlight::default(),
            surprises: Recent::default(),
        }
    }

    /// Takes the rate that the monitor reports, and returns whether it has changed. A change means another monitor or
    /// mode, so the estimator starts again.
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

    /// Keeps the period and forgets the phase. Call it when samples stop for a while, since the phase would drift.
    pub(super) fn forget_phase(&mut self) {
        self.vsync.restart(self.period());
        self.timestamps.forget_phase();
    }

    /// Allows long swap intervals again. A driver that ignored one interval may obey another.
    pub(super) fn retry_long_intervals(&mut self) {
        self.vsync
            .set_long_intervals(self.abilities.intervals != Intervals::One, "the game's settings changed");
    }

    /// Takes a frame that has just been swapped. `ahead` is how far game time is ahead of real time.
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
        self.learn_from_queue(plan, cost);
        self.spin.add(&self.frames, period);
        self.timestamps.count_swap();
        if source != Source::FrameTimestamps && swap > GPU_TIME_DELAY {
            // Without frame timestamps, the only sign of a missed vblank is a later swap that waited too long.
            self.judge(swap - GPU_TIME_DELAY, None);
        }
        let phase_is_known = source == Source::FrameTimestamps;
        if let Some(found) = self.vsync.add_swap(timeline, plan, period, ahead, phase_is_known, cost) {
            self.timestamps.expect(found);
        }
        self.check_clock();
    }

    /// Learns from the last swap about the frames that the driver holds for their swap interval.
    fn learn_from_queue(&mut self, plan: SwapPlan, cost: &Cost) {
        let (period, guard, min_slack) = (self.period(), self.guard(), self.frames.min_slack());
        let was_late = plan.timed_by.relies_on_interval()
            && self.timestamps.grid().is_some_and(|grid| self.frames.correct_frame_before(cost, grid));
        match plan.timed_by {
            TimedBy::Aim(Purpose::CheckInterval) => return self.interval_check.add(&self.frames, period),
            _ if was_late => self.queue_slack.late(min_slack, guard, period),
            _ => self.queue_slack.on_time(period),
        }
        self.interval_check.interrupt();
    }

    /// Trusts a refresh clock only while the swaps agree with it. Wine, for example, invents its clock.
    fn check_clock(&mut self) {
        let (Some(swaps), Some(clock)) = (self.vsync.grid(), self.timestamps.grid()) else { return };
        let (difference, watched) =
            ((swaps.period() / clock.period() - 1.0).abs(), swaps.age().min(clock.age()));
        let verdict = match difference < SAME_CLOCK {
            true if watched >= CONFIRMING => Source::Clock,
            false if watched * difference > (clock.period() * MAX_DRIFT).max(CLOCK_SKEW) => Source::Swaps,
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

    /// Takes the GPU's time for the frame of `swap`.
    pub(super) fn add_gpu_time(&mut self, swap: u64, gpu: GpuTime, cost: &Cost) {
        self.revise(swap, cost, |frame| frame.gpu = Some(gpu));
    }

    /// Takes a report that arrived at `now`.
    pub(super) fn add_report(&mut self, report: Report, now: Moment, cost: &Cost) {
        let by_callback = self.abilities.presents == Presents::OnCallback;
        let (at, swap, on_vblank) = match report {
            Report::Discarded { swap } => return self.revise(swap, cost, |frame| frame.discarded = true),
            Report::Shown { swap, at, on_vblank } => match self.frame(swap) {
                Some(frame) if at + CLOCK_SKEW >= frame.timeline.swapped => (at, Some(swap), on_vblank),
                _ => return,
            },
            Report::Vblank { at } if by_callback => (self.steady_callback(at), None, true),
            Report::Vblank { at } | Report::ClockTick { at } => (at, None, true),
        };
        if !self.timestamps.accepts(at, now) {
            return;
        }
        // Ignore the times of frames that the limiter paced. A variable-refresh display would show the limiter's rate
        // as a grid.
        let (divisor, had_grid) = (self.last_frame().plan.divisor, self.timestamps.grid().is_some());
        match report {
            Report::ClockTick { .. } => self.timestamps.add_clock_tick(at, divisor.is_some()),
            _ => self.timestamps.add(at, swap.is_some(), on_vblank && divisor.is_some()),
        }
        if by_callback || (swap.is_some() && divisor == Some(1)) {
            let work = (!by_callback).then(|| cost.usual_pace());
            if let Some(period) = self.timestamps.find_period(work) {
                self.vsync.restart(period);
            }
        }
        if let Some(swap) = swap {
            self.judge(swap, Some(at));
            self.revise(swap, cost, |frame| frame.measured = Some(at));
        }
        if !had_grid && self.timestamps.grid().is_some() {
            self.revise(0, cost, |_| {});
        }
    }

    /// Returns the vblank of a browser's callback. The callback's `stamp` may be rounded, and late.
    fn steady_callback(&mut self, stamp: Moment) -> Moment {
        let vblank = self.callbacks.add(stamp);
        if let Some(period) = self.callbacks.period().filter(|&period| !same_rate(period, self.period())) {
            self.timestamps.expect(period);
            self.vsync.restart(period);
        }
        vblank
    }

    /// Changes what is known of one frame, and models it and all later frames again.
    fn revise(&mut self, swap: u64, cost: &Cost, change: impl FnOnce(&mut Frame)) {
        if let Some(frame) = self.frames.get_mut(swap) {
            change(frame);
        }
        self.frames.model_from(swap, cost, self.timestamps.grid().filter(|_| self.source() > Source::Swaps));
    }

    /// Compares the vblank at which an aimed frame was shown with the vblank that the model predicted. The real one
    /// is `measured` by a timestamp, or else inferred from the swaps.
    fn judge(&mut self, swap: u64, measured: Option<Moment>) {
        let (Some(frame), Some(previous), Some(grid)) = (self.frame(swap), self.frame(swap - 1), self.grid())
        else {
            return;
        };
        let (period, shown, now) = (grid.period(), measured.unwrap_or(frame.shown), frame.timeline.released);
        // Mesa reports only the latest frame, so every second timestamp may be missing.
        let was_measured =
            |age| self.frame(swap.saturating_sub(age)).is_some_and(|frame| frame.measured.is_some());
        let is_comparable = measured.is_none() || was_measured(1) || was_measured(2);
        let is_judged = matches!(frame.plan.timed_by, TimedBy::Aim(Purpose::Plain | Purpose::EmptyQueue));
        if !is_judged || !is_comparable || !fits(shown - previous.shown, period) {
            return;
        }
        let modelled = frame.modelled(previous.shown, self.deadline(), grid);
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
            self.deadline = Deadline::default();
            self.surprises.clear();
            self.timestamps.distrust(now);
            self.vsync.restart(period);
            self.vsync.probe_again("frames are not shown where the timestamps' grid says");
        }
    }

    /// The most reliable source of vblank times that works now.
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

    /// Whether samples have shown the period. If not, the period is still a guess.
    pub(super) fn is_locked(&self) -> bool {
        self.grid().or(self.vsync.grid()).is_some()
    }

    /// The best estimate of the period: from timestamps, else from the swaps, else as reported.
    pub(super) fn period(&self) -> Span {
        self.grid().map_or(self.vsync.period(), Grid::period)
    }

    /// The first vblank at or after `time`. Returns `time` itself if the vblanks are not known.
    pub(super) fn vblank_after(&self, time: Moment) -> Moment {
        self.grid().map_or(time, |grid| grid.vblank_after(time))
    }

    /// The latest timestamp, and whether recent ones fit the period. `None` if timestamps have stopped.
    pub(super) fn latest_timestamp(&self) -> Option<(Moment, bool)> {
        self.timestamps.latest()
    }

    /// How long before its vblank a frame must be drawn and swapped.
    pub(super) fn deadline(&self) -> Span {
        self.deadline.get()
    }

    /// How far from each vblank a frame must be ready. Frame timestamps show the true deadline, and need no guard.
    pub(super) fn guard(&self) -> Guard {
        match self.source() {
            Source::FrameTimestamps => Guard::default(),
            _ => Guard::new(self.abilities.latch, self.period()),
        }
    }

    /// How long before its vblank a frame must be ready if the driver holds it. For such a frame, this replaces the
    /// guard.
    pub(super) fn queue_slack(&self) -> Span {
        self.queue_slack.get(self.guard())
    }

    /// Whether the driver is known to obey a different swap interval for each frame, up to `longest`. This is for
    /// when there are no frame timestamps. `None` until frames with [`Purpose::CheckInterval`] have tested it.
    pub(super) fn follows_intervals(&self, longest: u32) -> Option<bool> {
        let is_possible = self.abilities.intervals == Intervals::PerFrame
            && self.vsync.has_long_intervals()
            && !self.swaps_wait_for_their_frame()
            && longest <= LONGEST_INTERVAL;
        if is_possible { self.interval_check.verdict(longest) } else { Some(false) }
    }

    /// The vblank until which the driver would spin in the swap of a frame aimed at `target`. `None` if the driver
    /// does not spin.
    pub(super) fn spins_until(&self, target: Moment) -> Option<Moment> {
        match self.spin.until_in_flight().filter(|_| self.source() != Source::FrameTimestamps)? {
            0 => self.swaps_wait_for_their_frame().then_some(target),
            in_flight => Some(self.frame((self.last_frame().swap + 1).checked_sub(in_flight.into())?)?.shown),
        }
    }

    /// What the swaps alone show.
    pub(super) fn vsync(&self) -> &Vsync {
        &self.vsync
    }

    /// The refresh rate that the monitor reports, in hertz, if it is plausible.
    pub(super) fn reported_rate(&self) -> Option<f64> {
        self.reported_rate
    }

    /// The reported period divided by the measured one, if the display seems slower than it reports. A blanked screen
    /// does.
    pub(super) fn slowdown(&self) -> Option<f64> {
        let (period, reported) = (self.period(), self.vsync.reported_period());
        (period > reported && !same_rate(period, reported)).then(|| reported / period)
    }

    /// Whether a swap returns only when its own frame is shown. That is so if the driver queues no frames.
    pub(super) fn swaps_wait_for_their_frame(&self) -> bool {
        self.frames.swaps_wait_for_their_frame()
    }

    /// The frame of `swap`, if it is a recent one.
    pub(super) fn frame(&self, swap: u64) -> Option<Frame> {
        self.frames.get(swap)
    }

    /// The frame that was swapped last.
    pub(super) fn last_frame(&self) -> Frame {
        self.frames.last()
    }

    /// When the frame of `swap` was shown, or `None` if it is not a recent one.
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

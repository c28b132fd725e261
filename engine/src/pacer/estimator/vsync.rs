//! What the swaps alone show: whether vsync works, at what period, and with which swap intervals.

use super::grid::Grid;
use super::probe::{Doubt, Probe, Verdict};
use crate::pacer::cost::Cost;
use crate::pacer::messages::{SwapPlan, TimedBy, Timeline};
use crate::pacer::period::{DEEPEST_QUEUE, allowance, same_rate};
use crate::time::{Moment, Recent, Span};

/// Whatever failed is tried again after this long, because vsync can start to work with no event to say so.
pub(super) const RECHECK: Span = Span::secs(60);
/// The wait before a display that fits no grid is probed again. It doubles each time, up to `RECHECK`.
const FIRST_RETRY: Span = Span::millis(500);

#[derive(Debug)]
pub(in crate::pacer) struct Vsync {
    reported_period: Span,
    works: bool,
    /// A probe that is wanted or under way. It gets only the frames that the scheduler runs for it.
    probe: Option<Box<Probe>>,
    probed_at: Moment,
    retry: Span,
    /// The grid through the returns of swaps that the driver timed.
    grid: Grid,
    long_intervals: bool,
    /// For each of the latest frames with a long swap interval, whether it was shown later than the interval says.
    overran: Recent<bool, 8>,
}

impl Vsync {
    pub(super) fn new(reported_period: Span, long_intervals: bool) -> Self {
        Self {
            reported_period,
            works: true,
            probe: Some(Box::default()),
            probed_at: Moment::ORIGIN,
            retry: FIRST_RETRY,
            grid: Grid::new(reported_period),
            long_intervals,
            overran: Recent::default(),
        }
    }

    /// Takes a swapped frame. Returns the period, if a probe has just found it. If `phase_is_known`, the swaps need
    /// not fit a grid.
    pub(super) fn add_swap(
        &mut self,
        frame: &Timeline,
        plan: SwapPlan,
        period: Span,
        ahead: Span,
        phase_is_known: bool,
        cost: &Cost,
    ) -> Option<Span> {
        let (now, frame_time) = (frame.released, period * plan.interval);
        match plan.timed_by {
            TimedBy::Probe => return self.add_to_probe(frame, cost),
            TimedBy::Driver if self.has_outrun(frame, frame_time, ahead) => {
                self.explain_outrunning(plan, now)
            }
            // Frames that never wait for the display say nothing about it.
            TimedBy::Driver if cost.mostly_fits(frame_time) && !phase_is_known => {
                let is_on_grid = self.grid.add(now, plan.interval);
                if !is_on_grid {
                    self.explain_lost_grid(plan, now, cost);
                }
            }
            _ if self.works => self.restart(period),
            _ if self.probe.is_none() && now > self.probed_at + RECHECK => {
                self.probe_again("vsync may work by now")
            }
            _ => {}
        }
        None
    }

    fn add_to_probe(&mut self, frame: &Timeline, cost: &Cost) -> Option<Span> {
        let verdict = self.probe.as_mut()?.add(frame, cost, self.reported_period)?;
        log::debug!("the vsync probe finds: {verdict:?}");
        self.probe = None;
        self.probed_at = frame.released;
        self.works = verdict != Verdict::Ignored;
        self.restart(if let Verdict::Works(period) = verdict { period } else { self.reported_period });
        Some(self.period())
    }

    /// Whether frames are further ahead of real time than a driver's queue explains.
    fn has_outrun(&self, frame: &Timeline, frame_time: Span, ahead: Span) -> bool {
        // When a display that seemed slow speeds up again, notice it sooner. Otherwise the game would visibly run
        // fast.
        let most = if self.seems_slow() {
            frame_time * 2
        } else {
            allowance(DEEPEST_QUEUE + 1, frame_time) - frame_time / 2
        };
        ahead > most && frame.released - frame.began < frame_time
    }

    fn seems_slow(&self) -> bool {
        self.period() > self.reported_period && !same_rate(self.period(), self.reported_period)
    }

    fn explain_outrunning(&mut self, plan: SwapPlan, now: Moment) {
        if plan.interval > 1 && !self.seems_slow() {
            self.set_long_intervals(false, "the frames outran them");
        } else if self.probe.is_some() {
            log::debug!("vsync is taken to be ignored: the frames outran it, and a cap forbids a probe");
            self.works = false;
            self.probed_at = now;
            self.restart(self.reported_period);
        } else {
            self.start_probe(Doubt::Faster, "the frames outran the period");
        }
    }

    fn explain_lost_grid(&mut self, plan: SwapPlan, now: Moment, cost: &Cost) {
        self.restart(self.period());
        let since_probe = now - self.probed_at;
        // With a GPU timer the work is known to fit, so the interval is at fault. XWayland, for example, makes long
        // intervals too long.
        if plan.interval > 1 && (cost.has_gpu_timer || self.probe.is_some()) {
            self.set_long_intervals(false, "the swaps left the grid");
        } else if since_probe >= self.retry {
            self.retry = if since_probe > RECHECK { FIRST_RETRY } else { (self.retry * 2).min(RECHECK) };
            self.start_probe(
                if plan.interval > 1 { Doubt::Slower } else { Doubt::None },
                "the swaps left the grid",
            );
        }
    }

    /// Takes a frame with a long swap interval, which was shown `after` the previous one. Returns whether the driver
    /// does not obey such intervals.
    pub(super) fn judge_interval(
        &mut self,
        after: Span,
        plan: SwapPlan,
        period: Span,
        is_surprise: bool,
    ) -> bool {
        self.overran.push(is_surprise);
        let is_at_fault = after.in_periods(period) < plan.interval || self.overran.count() > 4;
        if is_at_fault {
            self.set_long_intervals(false, "frames were not shown as they say");
        }
        is_at_fault
    }

    pub(super) fn set_long_intervals(&mut self, work: bool, because: &str) {
        if std::mem::replace(&mut self.long_intervals, work) != work {
            log::debug!(
                "swap intervals above 1 are {}: {because}",
                if work { "tried again" } else { "given up" }
            );
            self.overran.clear();
            self.restart(self.period());
        }
    }

    pub(super) fn probe_again(&mut self, because: &str) {
        self.start_probe(Doubt::None, because);
    }

    fn start_probe(&mut self, doubt: Doubt, because: &str) {
        log::debug!("probing vsync: {because}");
        self.probe = Some(Box::new(Probe::new(doubt)));
    }

    pub(super) fn restart(&mut self, period: Span) {
        self.grid = Grid::new(period);
    }

    pub(super) fn grid(&self) -> Option<&Grid> {
        Some(&self.grid).filter(|grid| grid.is_locked())
    }

    pub(super) fn period(&self) -> Span {
        self.grid.period()
    }

    pub(super) fn reported_period(&self) -> Span {
        self.reported_period
    }

    pub(in crate::pacer) fn works(&self) -> bool {
        self.works
    }

    pub(in crate::pacer) fn has_long_intervals(&self) -> bool {
        self.long_intervals
    }

    pub(in crate::pacer) fn wants_probe(&self) -> bool {
        self.probe.is_some()
    }

    /// When the probe wants its next frame to start, if not at once.
    pub(in crate::pacer) fn probe_wake_at(&self) -> Option<Moment> {
        self.probe.as_ref()?.wake_at()
    }
}

//! Times the phases of each frame, for the statistics and the trace.

use std::collections::VecDeque;
use std::rc::Rc;

use super::scope::Scopes;
use super::stats::Stats;
use super::timing::{FrameTiming, Hook};
use super::trace::{Row, Trace};
use crate::pacer::{Fate, Pacer, PacerState};
use crate::time::{Moment, Span, Tick};
use crate::timed::set_timer;

/// Room for every frame whose timestamp the pacer still awaits.
const UNSETTLED: usize = 16;
/// A GPU that is still at a frame after this many refreshes is behind.
pub(crate) const GPU_BEHIND: f64 = 1.25;

/// A frame from its update until its fate is known.
#[derive(Clone, Copy)]
struct Unsettled {
    row: Row,
    tick: Tick,
    began: Moment,
    swap: Option<u64>,
    after_pause: bool,
}

/// How long the game waited after a frame.
#[derive(Clone, Copy)]
pub(crate) struct Waits {
    /// The most that was on purpose, beyond a usual frame's wait.
    pub planned: Span,
    /// Past the moment at which the next frame was due.
    pub overslept: Span,
}

pub(crate) struct Profiler {
    /// For the phases. The loop's clock may be virtual, and this one is then real.
    clock: fn() -> Moment,
    scopes: Rc<Scopes>,
    lap_began: Moment,
    frame_began: Moment,
    timing: FrameTiming,
    /// A frame without an update is not counted.
    tick: Option<Tick>,
    swap: Option<u64>,
    paused: bool,
    /// The latest GPU time, and the longest that has become known in this frame.
    gpu: (Option<Span>, Option<Span>),
    /// The longest that the GPU was seen to have been at one frame, during this one.
    gpu_backlog: Span,
    /// It draws while it is handed the frame, and its timer sees little of that.
    is_software: bool,
    /// The length of all counted frames.
    elapsed: Span,
    unsettled: VecDeque<Unsettled>,
    trace: Option<Trace>,
}

impl Profiler {
    pub(crate) fn new(
        clock: fn() -> Moment,
        scopes: Rc<Scopes>,
        trace: Option<Trace>,
        is_software: bool,
    ) -> Self {
        let (lap_began, frame_began, timing, tick, swap, paused, gpu, elapsed) = Default::default();
        let unsettled = VecDeque::with_capacity(UNSETTLED);
        Self {
            clock,
            scopes,
            lap_began,
            frame_began,
            timing,
            tick,
            swap,
            paused,
            gpu,
            gpu_backlog: Span::ZERO,
            is_software,
            elapsed,
            unsettled,
            trace,
        }
    }

    pub(crate) fn begin_frame(&mut self, now: Moment) {
        (self.frame_began, self.lap_began) = (now, (self.clock)());
        self.scopes.set_hook(Hook::Input);
        set_timer(Rc::<Scopes>::downgrade(&self.scopes));
    }

    /// Ends a phase.
    pub(crate) fn lap(&mut self, hook: Hook) {
        let now = (self.clock)();
        let span = (now - std::mem::replace(&mut self.lap_began, now)).as_secs();
        match hook {
            Hook::Input => self.timing.input = span,
            Hook::Update => self.timing.update = span,
            Hook::Render => self.timing.render = span,
        }
        self.scopes.set_hook(if hook == Hook::Input { Hook::Update } else { Hook::Render });
    }

    pub(crate) fn updating(&mut self, number: u64, tick: Tick) {
        self.tick = Some(tick);
        (self.timing.number, self.timing.dt, self.timing.raw_dt) =
            (number, tick.dt.as_secs(), tick.raw_dt.as_secs());
    }

    pub(crate) fn drew(&mut self, draw_calls: u32, pixels: u64) {
        (self.timing.draw_calls, self.timing.pixels) = (draw_calls, pixels);
    }

    /// The driver took the drawing, the frame was held for too long, and it was swapped, in these times.
    pub(crate) fn swapped(&mut self, swap: u64, driver: Span, held_over: Span, took: Span) {
        self.swap = Some(swap);
        [self.timing.driver, self.timing.overslept, self.timing.swap] =
            [driver, held_over, took].map(Span::as_secs);
    }

    /// Frames that ran unseen are not counted.
    pub(crate) fn forget_frame(&mut self) {
        self.tick = None;
    }

    pub(crate) fn gpu_is_busy(&mut self, since: Span) {
        self.gpu_backlog = self.gpu_backlog.max(since);
    }

    pub(crate) fn gpu_took(&mut self, span: Span) {
        self.gpu = (Some(span), self.gpu.1.max(Some(span)));
    }

    /// A frame is known in full only when the next begins, at `now`.
    pub(crate) fn end_frame(
        &mut self,
        now: Moment,
        waits: Waits,
        stats: &mut Stats,
        pacer: &Pacer,
    ) -> Option<FrameTiming> {
        let (mut timing, swap) = (std::mem::take(&mut self.timing), self.swap.take());
        let after_pause = std::mem::replace(&mut self.paused, self.tick.is_none());
        if let Some(tick) = self.tick.take() {
            let began = self.frame_began;
            timing.total = (now - began).as_secs();
            timing.sleep =
                (timing.total - timing.input - timing.update - timing.render - timing.swap).max(0.0);
            timing.overslept += waits.overslept.max(Span::ZERO).as_secs();
            timing.gpu_is_behind = self.gpu_backlog > tick.period * GPU_BEHIND;
            timing.gpu = self.gpu.1.take().or(self.gpu.0).map(Span::as_secs);
            if self.is_software {
                timing.gpu = timing.gpu.map(|timed| timed.max(timing.driver));
            }
            stats.state = pacer.state();
            stats.reported_rate = pacer.reported_rate().map(|rate| rate as f32);
            stats.measured_rate = (stats.state == PacerState::Vsync).then(|| tick.period.as_secs().recip());
            // A GPU that cannot be timed may pass for a slower display than the one that is reported.
            let is_in_doubt = timing.gpu.is_none() && pacer.shortest_frame() < tick.period * 1.01;
            let reported = stats.reported_rate.filter(|_| is_in_doubt).map_or(f32::MAX, f32::recip);
            stats.shortest_frame = pacer.shortest_frame().as_secs().min(reported);
            let hitch = stats.push(&mut timing, tick, waits.planned, &self.scopes);
            self.elapsed += now - began;
            let row = Row { timing, elapsed: self.elapsed, shown: None, hitch, scopes: stats.slowest_scopes };
            self.unsettled.push_back(Unsettled { row, tick, began, swap, after_pause });
        }
        self.gpu_backlog = Span::ZERO;
        self.scopes.end_frame();
        self.settle(stats, pacer, self.paused);
        (!self.paused).then_some(timing)
    }

    /// Passes on the frames whose fate is known, or with `all` every one.
    pub(crate) fn settle(&mut self, stats: &mut Stats, pacer: &Pacer, all: bool) {
        while let Some(&Unsettled { mut row, tick, began, swap, after_pause }) = self.unsettled.front() {
            let fate = swap.and_then(|swap| pacer.fate(swap));
            if fate == Some(Fate::Pending) && !all && self.unsettled.len() < UNSETTLED {
                return;
            }
            if after_pause {
                stats.screen.interrupt();
            }
            stats.screen.push(
                tick,
                began,
                fate,
                matches!(stats.state, PacerState::Vsync | PacerState::Unlocked),
            );
            if let Some(Fate::Measured(at)) = fate {
                row.shown = Some(row.elapsed - Span::from_secs(row.timing.total.into()) + (at - began));
            }
            self.trace.iter_mut().for_each(|trace| trace.push(row));
            self.unsettled.pop_front();
        }
    }
}

//! Times the phases of each frame, for the statistics and the trace.

use std::collections::VecDeque;
use std::rc::Rc;

use super::page::PageWatch;
use super::refresh::RefreshCheck;
use super::scope::{OVERLAY_SCOPE, Scopes};
use super::screen::Display;
use super::stats::Stats;
use super::timing::{FrameTiming, Hook};
use super::trace::{Row, Trace};
use crate::pacer::{Fate, Pacer, PacerState};
use crate::time::{Moment, Span, Tick};
use crate::timed::set_timer;

/// Room for every frame whose timestamp the pacer still awaits.
const UNSETTLED: usize = 16;

/// A frame from its update until its fate is known.
#[derive(Clone, Copy)]
struct Unsettled {
    row: Row,
    tick: Tick,
    began: Moment,
    swap: Option<u64>,
    after_pause: bool,
    /// `None` for a frame of a replay, whose tick says nothing of this display.
    display: Option<Display>,
}

/// How long the game waited after a frame.
#[derive(Clone, Copy)]
pub(crate) struct Waits {
    /// The max wait that was on purpose, beyond a usual frame's wait.
    pub planned: Span,
    /// The wait past the moment at which the next frame was due.
    pub overslept: Span,
    /// A recording, and not the pacer, said when the next frame was due.
    pub is_replay: bool,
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
    /// Only in a browser.
    page: Option<PageWatch>,
    /// In a browser: the GPU was still drawing when this frame began.
    gpu_was_busy: bool,
    refresh: RefreshCheck,
    /// A software renderer draws while it is handed the frame, and its timer sees little of that.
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
            page: None,
            gpu_was_busy: false,
            refresh: RefreshCheck::default(),
            is_software,
            elapsed,
            unsettled,
            trace,
        }
    }

    pub(crate) fn begin_frame(&mut self, now: Moment) {
        self.frame_began = now;
        self.lap_began = (self.clock)();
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
        self.timing.number = number;
        self.timing.dt = tick.dt.as_secs();
        self.timing.raw_dt = tick.raw_dt.as_secs();
    }

    pub(crate) fn drew(&mut self, draw_calls: u32, pixels: u64) {
        self.timing.draw_calls = draw_calls;
        self.timing.pixels = pixels;
    }

    /// Takes how long the `driver` took to accept the drawing, by how much the frame was `held_over` its time, and how
    /// long the swap `took`.
    pub(crate) fn swapped(&mut self, swap: u64, driver: Span, held_over: Span, took: Span) {
        self.swap = Some(swap);
        self.timing.driver = driver.as_secs();
        self.timing.overslept = held_over.as_secs();
        self.timing.swap = took.as_secs();
    }

    /// Frames that ran unseen are not counted.
    pub(crate) fn forget_frame(&mut self) {
        self.tick = None;
    }

    /// Takes what a browser sees between two frames.
    pub(crate) fn look(&mut self, now: Moment, frame_ended: Moment, gpu_is_busy: bool) {
        self.page.get_or_insert_default().look(now, frame_ended, gpu_is_busy);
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
        let page = self.page;
        let after_pause = std::mem::replace(&mut self.paused, self.tick.is_none());
        if let Some(tick) = self.tick.take() {
            let began = self.frame_began;
            timing.total = (now - began).as_secs();
            // Making a texture for the overlay's text waits for a busy GPU, which would have held up the next frame anyway.
            let overlay_wait = if self.gpu_was_busy { self.scopes.take(OVERLAY_SCOPE) } else { Span::ZERO };
            timing.render = (timing.render - overlay_wait.as_secs()).max(0.0);
            timing.sleep =
                (timing.total - timing.input - timing.update - timing.render - timing.swap).max(0.0);
            // A browser does not say when a frame is due.
            timing.overslept += page.map_or(waits.overslept.max(Span::ZERO), |page| page.busy).as_secs();
            timing.gpu_wait = page.map_or(0.0, |page| (page.gpu_wait + overlay_wait).as_secs());
            timing.gpu = self.gpu.1.take().or(self.gpu.0).map(Span::as_secs);
            if self.is_software {
                timing.gpu = timing.gpu.map(|timed| timed.max(timing.driver));
            }
            stats.reported_rate = pacer.reported_rate().map(|rate| rate as f32);
            let display =
                (!waits.is_replay).then(|| self.describe_display(&timing, tick.period, stats, pacer));
            if waits.is_replay {
                let recorded = tick.dt.max(waits.planned + pacer.min_dt());
                stats.state = PacerState::Replay;
                stats.measured_rate = None;
                stats.shortest_frame = pacer.shortest_frame().max(recorded).as_secs();
            } else {
                stats.dropped += tick.dropped;
            }
            let hitch = stats.push(&mut timing, tick.min_dt, waits.planned, &self.scopes);
            self.elapsed += now - began;
            let row = Row { timing, elapsed: self.elapsed, shown: None, hitch, scopes: stats.slowest_scopes };
            self.unsettled.push_back(Unsettled { row, tick, began, swap, after_pause, display });
        }
        self.gpu_was_busy = self.page.take().is_some_and(|page| page.gpu_is_busy);
        self.scopes.end_frame();
        self.settle(stats, pacer, self.paused);
        (!self.paused).then_some(timing)
    }

    /// Tells `stats` what is known of the display after a live frame.
    fn describe_display(
        &mut self,
        frame: &FrameTiming,
        period: Span,
        stats: &mut Stats,
        pacer: &Pacer,
    ) -> Display {
        let (state, shortest) = (pacer.state(), pacer.shortest_frame());
        if state == PacerState::Vsync {
            self.refresh.add(frame, period, shortest, frame.gpu.is_some() || self.page.is_some());
        }
        let reported = pacer.reported_rate().map(Span::period_of);
        let is_believed = stats.has_timestamps() || self.refresh.believes(period, reported);
        let believed = if is_believed { period } else { self.refresh.best_guess(reported) };
        let has_cap = shortest > period * 1.01;
        let shortest = if has_cap { shortest } else { shortest.min(believed) };
        stats.state = state;
        stats.measured_rate = (state == PacerState::Vsync && is_believed).then(|| period.as_secs().recip());
        stats.shortest_frame = shortest.as_secs();
        Display {
            period: believed,
            is_known: is_believed || reported.is_some(),
            shortest,
            is_synced: matches!(state, PacerState::Vsync | PacerState::Unlocked),
        }
    }

    /// Passes on the frames whose fate is known, or with `all` every one.
    pub(crate) fn settle(&mut self, stats: &mut Stats, pacer: &Pacer, all: bool) {
        while let Some(&Unsettled { mut row, tick, began, swap, after_pause, display }) =
            self.unsettled.front()
        {
            let fate = swap.and_then(|swap| pacer.fate(swap));
            if fate == Some(Fate::Pending) && !all && self.unsettled.len() < UNSETTLED {
                return;
            }
            if after_pause || display.is_none() {
                stats.screen.interrupt();
            }
            if let Some(display) = display {
                stats.screen.push(tick, began, fate, display);
            }
            if let Some(Fate::Measured(at)) = fate {
                row.shown = Some(row.elapsed - Span::from_secs(row.timing.total.into()) + (at - began));
            }
            if let Some(trace) = &mut self.trace {
                trace.push(row);
            }
            self.unsettled.pop_front();
        }
    }
}

//! Decides when each frame starts, how it is swapped, and what its dt is. The pacer reads no clock: its caller passes
//! the time in.
//!
//! The `estimator` models the display, and `cost` models the game's work. The `scheduler` plans each frame from those
//! two models, and the `smoother` turns the plan into a dt. docs/timing.md walks through it.
//!
//! - **vblank**: the instant at which the display starts to show a new frame.
//! - **period**: the time from one vblank to the next.
//! - **grid**: the times of all vblanks, which follow from the period and from the time of one vblank, the **phase**.
//! - **swap interval**: the number of vblanks from one frame to the next that the driver is asked for. It is **long**
//!   if it is above 1.
//! - **divisor**: the number of vblanks from one frame to the next that the pacer wants.
//! - **ready**: a frame is ready once it is both drawn and swapped.
//! - **in flight**: swapped, and not yet shown.
//! - **latch**: the point in each period at which a compositor takes the frames that are ready.
//! - **deadline**: how long before its vblank a frame must be ready.
//! - **slack**: how long before its vblank a frame really was ready.
//! - **guard**: the time around each vblank in which no frame should become ready, since a latch may lie there.
//! - **lead**: how long before it is due on the screen a frame starts.
//! - **hold**: a wait between drawing a frame and swapping it.
//! - **heavy**: the usual frame takes longer than its share of time, on the CPU or on the GPU.
//! - **hitch**: one unusually long frame.
//! - **probe**: a few frames that run with no limiter, to show whether vsync works.
//! - **frame timestamp**: the system's report of when one of our frames was shown.
//! - **refresh clock**: a source that reports every vblank, but not which frame was shown.
//! - **hidden**: the window cannot be seen, because it is minimised or covered.

mod cost;
mod estimator;
mod messages;
mod period;
mod scheduler;
mod smoother;
mod state;

pub(crate) use messages::{Abilities, Fate, Hold, Intervals, Latch, Presents, Report, SwapPlan, Timeline};
pub(crate) use period::PLAUSIBLE_RATES;
pub use state::PacerState;

use self::cost::Cost;
use self::estimator::Estimator;
use self::scheduler::{Facts, Scheduler};
use self::smoother::Smoother;
use crate::time::{Moment, Settings, Span, Tick};

#[derive(Debug)]
pub(crate) struct Pacer {
    facts: Box<Facts>,
    scheduler: Scheduler,
    smoother: Smoother,
}

impl Pacer {
    pub(crate) fn new(settings: Settings, abilities: Abilities, reported_rate: Option<f64>) -> Self {
        let (display, presents) = (Estimator::new(abilities, reported_rate), abilities.presents);
        let facts = Box::new(Facts { display, cost: Cost::default(), settings, presents, hidden: false });
        Self { scheduler: Scheduler::new(&facts), facts, smoother: Smoother::default() }
    }

    pub(crate) fn configure(&mut self, settings: Settings) {
        let before = std::mem::replace(&mut self.facts.settings, settings);
        if (settings.mode, settings.cap) != (before.mode, before.cap) {
            log::debug!("the game asks for {settings:?}");
            self.facts.cost.forget_finishes();
            self.facts.display.retry_long_intervals();
            self.scheduler.restart_mode(&self.facts);
        }
    }

    /// Takes the refresh rate that the window's monitor reports now.
    pub(crate) fn report_rate(&mut self, rate: Option<f64>) {
        if self.facts.display.set_reported_rate(rate) {
            self.scheduler.restart_mode(&self.facts);
        }
    }

    pub(crate) fn set_hidden(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.facts.hidden, hidden) != hidden {
            self.facts.display.forget_phase();
            self.scheduler.update(&self.facts);
        }
    }

    /// Leaves the time from the last frame to the next out of the game's dt.
    pub(crate) fn pause(&mut self) {
        self.smoother.pause();
        self.facts.display.forget_phase();
        self.scheduler.pause(&self.facts);
    }

    /// Prepares for a game that goes live after a recording. `last` is the recording's last frame, or `None` if it
    /// had none.
    pub(crate) fn follow_on(&mut self, last: Option<Tick>) {
        self.pause();
        self.smoother.last = last;
    }

    pub(crate) fn report(&mut self, report: Report, now: Moment) {
        log::trace!("{report:?} came at {now:?}");
        self.facts.display.add_report(report, now, &self.facts.cost);
        self.scheduler.update(&self.facts);
    }

    /// Takes the time that the GPU spent on the frame of `swap`. `done` is when the GPU finished, if that is known.
    pub(crate) fn report_gpu(&mut self, swap: u64, span: Span, done: Option<Moment>, now: Moment) {
        let Facts { display, cost, .. } = &mut *self.facts;
        if let Some(frame) = display.frame(swap) {
            let gpu = cost.add_gpu(&frame.timeline, span, done, now);
            display.add_gpu_time(swap, gpu, cost);
        }
    }

    /// Starts a frame at `now`, and returns its dt and the limits of that dt.
    pub(crate) fn begin_frame(&mut self, now: Moment) -> Tick {
        if let Some(wake_at) = self.wake_at().filter(|_| self.facts.presents == Presents::OnSwap) {
            self.facts.cost.add_oversleep(now - wake_at);
        }
        let step = self.scheduler.begin_frame(&self.facts, now);
        self.smoother.tick(now, self.limits(self.min_dt()), step)
    }

    /// Returns how to present the frame whose drawing was done at `now`.
    pub(crate) fn swap_plan(&self, now: Moment) -> SwapPlan {
        self.scheduler.swap_plan(&self.facts, now)
    }

    /// Call this after every frame that was updated. `swap` is the frame's swap number and plan, if it was swapped.
    pub(crate) fn end_frame(&mut self, frame: &Timeline, swap: Option<(u64, SwapPlan)>) {
        self.facts.cost.add_frame(frame);
        if let Some((swap, plan)) = swap.filter(|_| self.facts.is_on_screen()) {
            log::trace!("swap {swap}: {frame:?}, {plan:?}");
            let Facts { display, cost, .. } = &mut *self.facts;
            if let Some(hold) = plan.hold.filter(|hold| hold.spin == Span::ZERO && hold.until > frame.ready) {
                cost.add_oversleep(frame.swapped - hold.until);
            }
            cost.add_untimed_gpu(frame, plan.finish, frame.released - display.last_frame().timeline.released);
            display.add_swap(swap, frame, plan, self.smoother.ahead(), cost);
        }
        self.scheduler.end_frame(&self.facts, frame, &self.smoother);
    }

    /// When the next frame should start, if not at once.
    pub(crate) fn wake_at(&self) -> Option<Moment> {
        self.scheduler.wake_at()
    }

    pub(crate) fn min_dt(&self) -> Span {
        self.scheduler.min_dt(&self.facts)
    }

    /// The limits and period that a game sees before its first frame.
    pub(crate) fn first_tick(&self) -> Tick {
        self.limits(self.facts.display.period().max(self.facts.settings.cap.unwrap_or_default()))
    }

    fn limits(&self, min_dt: Span) -> Tick {
        let (max_dt, period) = (self.facts.settings.max_dt.max(min_dt), self.facts.display.period());
        Tick { min_dt, max_dt, period, ..Tick::default() }
    }

    /// How much longer than usual the last frame may have waited on purpose. Such a wait is not a hitch.
    pub(crate) fn planned_wait(&self) -> Span {
        self.scheduler.planned_wait(&self.facts)
    }

    /// The shortest frame that the display and the cap allow.
    pub(crate) fn shortest_frame(&self) -> Span {
        self.scheduler.shortest_frame(&self.facts)
    }

    /// When the frame of `swap` was shown, or `None` if the pacer has no record of that swap.
    pub(crate) fn fate(&self, swap: u64) -> Option<Fate> {
        self.facts.display.fate(swap)
    }

    pub(crate) fn state(&self) -> PacerState {
        self.scheduler.state(&self.facts)
    }

    pub(crate) fn reported_rate(&self) -> Option<f64> {
        self.facts.display.reported_rate()
    }
}

//! Decides when each frame starts, how it is swapped, and what its dt is. It reads no clock: it is told the times.
//!
//! Samples go to the `estimator`, which models the display, and to `cost`, which models the game. The `scheduler`
//! asks those two, and the `smoother` turns its answer into a dt. docs/timing.md walks through it.
//!
//! - **vblank**: the instant at which the display starts to show a new frame.
//! - **period**, **grid**: the time from one vblank to the next; the period and the phase together.
//! - **swap interval**, **divisor**: how many vblanks the driver is asked to leave between two frames; how many the
//!   pacer wants there to be.
//! - **ready**: a frame is ready once it is both drawn and swapped.
//! - **in flight**: swapped, and not yet shown.
//! - **latch**: the point in each period at which a compositor takes the frames that are ready.
//! - **deadline**: how long before its vblank a frame must be ready. **Slack** is how long before it really was.
//! - **guard**: the time around each vblank in which no frame should become ready, since a latch may lie there.
//! - **lead**: how long before its vblank, or its timed swap, a frame starts.
//! - **hold**: a wait between drawing a frame and swapping it.
//! - **heavy**: the usual frame does not fit its time, on the CPU or on the GPU. A **hitch** is one unusually long frame.
//! - **probe**: a few unthrottled frames that show whether vsync works.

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

    /// Keeps the time from the last frame to the next out of the game's dt.
    pub(crate) fn pause(&mut self) {
        self.smoother.pause();
        self.facts.display.forget_phase();
        self.scheduler.pause(&self.facts);
    }

    /// The game goes live after a recording, whose `last` frame this was. With `None`, its next frame is its first.
    pub(crate) fn follow_on(&mut self, last: Option<Tick>) {
        self.pause();
        self.smoother.last = last;
    }

    pub(crate) fn report(&mut self, report: Report, now: Moment) {
        log::trace!("{report:?} came at {now:?}");
        self.facts.display.add_report(report, now, &self.facts.cost);
        self.scheduler.update(&self.facts);
    }

    /// Takes the time that the GPU spent on a swap's frame, and when it was `done` if its clock is known.
    pub(crate) fn report_gpu(&mut self, swap: u64, span: Span, done: Option<Moment>, now: Moment) {
        let Facts { display, cost, .. } = &mut *self.facts;
        if let Some(frame) = display.frame(swap) {
            let gpu = cost.add_gpu(&frame.timeline, span, done, now);
            display.add_gpu_time(swap, gpu, cost);
        }
    }

    pub(crate) fn begin_frame(&mut self, now: Moment) -> Tick {
        if let Some(wake_at) = self.wake_at().filter(|_| self.facts.presents == Presents::OnSwap) {
            self.facts.cost.add_oversleep(now - wake_at);
        }
        let step = self.scheduler.begin_frame(&self.facts, now);
        self.smoother.tick(now, self.limits(self.min_dt()), step)
    }

    /// How to present the frame whose drawing was done at `now`.
    pub(crate) fn swap_plan(&self, now: Moment) -> SwapPlan {
        self.scheduler.swap_plan(&self.facts, now)
    }

    /// Ends every frame that was updated. `swap` is its number and plan, if it was swapped.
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

    /// How long the last frame may have waited on purpose, beyond a usual frame's wait.
    pub(crate) fn planned_wait(&self) -> Span {
        self.scheduler.planned_wait(&self.facts)
    }

    /// The shortest frame that the display and the cap allow.
    pub(crate) fn shortest_frame(&self) -> Span {
        self.scheduler.shortest_frame(&self.facts)
    }

    /// When that swap was shown, or `None` if the pacer was not told of it.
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

//! What the pacer learns from each frame, each timestamp and each GPU time.

use super::aim::{Goal, Phase, is_stale};
use super::display::{Source, Vsync};
use super::drive::Drive;
use super::flights::Flight;
use super::grid::Fit;
use super::messages::{Report, SwapPlan, Timeline};
use super::mode::{Start, is_capped};
use super::period::fits;
use super::sounding::{Sounding, heavy_stride};
use super::survey::Doubt;
use super::{AFTERMATH, Pacer};
use crate::time::{Moment, Span};

/// Where the display seems slower than it says, frames this many periods ahead end that belief. Waiting
/// for a full queue's worth would let the game run visibly fast.
const SLOW_SPELL_OVER: f64 = 2.0;
/// Clocks differ by a little, so a frame may seem to be shown this long before its swap.
const CLOCK_SLACK: Span = Span::millis(1);

impl Pacer {
    pub(crate) fn report(&mut self, report: Report, now: Moment) {
        let flight = match report {
            Report::Shown { swap, at } => match self.flights.get(swap) {
                Some(flight) if at + CLOCK_SLACK >= flight.timeline.swapped => Some(flight),
                _ => return,
            },
            Report::Refreshed { .. } => None,
        };
        let (Some(fitted), at) = (self.display.hear(report, now), report.at()) else { return };
        match self.drive {
            // On a variable-refresh display, such frames would show a grid of the pacer's own making.
            Drive::Limit { stride: None, .. } | Drive::Free => {}
            Drive::Follow { stride: 1 } | Drive::Aim(Goal { stride: 1, .. }) | Drive::Ride { .. } => {
                self.display.sight_timestamp(at, fitted, Some(self.cost.usual_pace()));
            }
            _ => self.display.sight_timestamp(at, fitted, None),
        }
        if let Some(flight) = flight {
            self.judge_measured(&flight, at);
            self.flights
                .revise(flight.swap, &self.cost, &self.display.grid, |flight| flight.measured = Some(at));
        }
        self.refreshes.0 = at;
        self.steer();
    }

    fn judge_measured(&mut self, flight: &Flight, shown: Moment) {
        let previous = self.flights.get(flight.swap - 1).and_then(|previous| previous.measured);
        let (Drive::Aim(_), Some(previous), Source::Frames) = (self.drive, previous, self.display.source)
        else {
            return;
        };
        if flight.interval > 1 && (shown - previous).in_periods(self.display.period()) < flight.interval {
            self.display.give_up_long_intervals("a frame was shown sooner");
        } else if fits(shown - previous, self.display.period()) {
            let in_hindsight = Flight { deadline: self.display.deadline.before_refresh, ..*flight };
            self.display.judge(flight, in_hindsight.modelled(previous, &self.display.grid), shown);
        }
    }

    /// The GPU spent `span` on a swap's frame, and was done at `done` if its clock is known.
    pub(crate) fn report_gpu(&mut self, swap: u64, span: Span, done: Option<Moment>, now: Moment) {
        let Some(Flight { timeline, .. }) = self.flights.get(swap) else { return };
        let done = done.filter(|done| (timeline.began..now + CLOCK_SLACK).contains(done));
        // What the GPU did while the CPU was still drawing kept nobody waiting.
        let span = done.map_or(span, |done| (done - timeline.flushed).clamp(Span::ZERO, span));
        self.cost.observe_gpu(span);
        let measure = |flight: &mut Flight| (flight.gpu, flight.gpu_done) = (Some(span), done);
        self.flights.revise(swap, &self.cost, &self.display.grid, measure);
    }

    /// Ends every frame that was updated. `swap` is its number and plan, if it was swapped.
    pub(crate) fn end_frame(&mut self, frame: &Timeline, swap: Option<(u64, SwapPlan)>) {
        self.experimenting =
            if self.is_experimenting() { AFTERMATH } else { self.experimenting.saturating_sub(1) };
        self.cost.observe(frame);
        if let Some((swap, plan)) = swap.filter(|_| self.on_screen) {
            if plan.finish {
                self.cost.observe_finish(frame);
            } else {
                self.cost.observe_unfinished(frame.released - self.flights.last().timeline.released);
            }
            self.record_flight(frame, swap, plan.interval);
            self.learn_from_swap(frame);
        }
        // Frames that the pacer itself slows say nothing of the game.
        if self.on_screen && self.drive != Drive::Survey && self.ledger.ahead() <= self.headstart() {
            let ignored = matches!(self.display.vsync, Vsync::Ignored);
            let work = frame.work() + if ignored { frame.swap() } else { Span::ZERO };
            let interval = self.last.map_or(Span::ZERO, |tick| tick.raw_dt);
            self.mode.observe(work, interval, &self.cost, self.display.period(), self.settings);
        }
        self.steer();
        self.plan(frame);
    }

    fn is_experimenting(&self) -> bool {
        match self.drive {
            Drive::Survey | Drive::Sound { .. } => true,
            Drive::Aim(_) => self.aim.phase != Phase::Coasting,
            _ => false,
        }
    }

    fn record_flight(&mut self, frame: &Timeline, swap: u64, interval: u32) {
        let (previous, deadline) = (self.flights.last(), self.display.deadline.before_refresh);
        let mut flight = Flight { swap, timeline: *frame, interval, deadline, ..Flight::default() };
        flight.not_before = self.aim.not_before(&flight, &previous, self.display.period());
        self.flights.push(flight, &self.cost, &self.display.grid);
        self.display.swapped();
    }

    fn learn_from_swap(&mut self, frame: &Timeline) {
        match self.drive {
            Drive::Survey => self.display.continue_survey(frame, &self.cost),
            Drive::Follow { stride } => self.follow(frame, stride),
            Drive::Sound { stride } => _ = self.sounding.observe(frame, stride, &mut self.display),
            Drive::Aim(goal) => self.check_aim(frame, goal),
            // A driver with no queue shows the grid even now.
            Drive::Limit { stride: Some(stride), .. } if frame.waited(self.display.period()) => {
                if self.display.sight_swap(frame.released, stride) == Fit::Lost {
                    self.display.grid.forget_phase();
                }
            }
            Drive::Limit { .. } if !self.is_capped() => self.display.recheck_vsync(frame.released),
            Drive::Limit { .. } | Drive::Ride { .. } | Drive::Free => {}
        }
    }

    fn is_capped(&self) -> bool {
        self.settings.cap.is_some_and(|cap| is_capped(cap, self.display.period()))
    }

    fn follow(&mut self, frame: &Timeline, stride: u32) {
        let beat = self.display.period() * stride;
        let most_ahead =
            if self.display.seems_slow() { beat * SLOW_SPELL_OVER } else { self.headstart() - beat / 2 };
        let capped = self.is_capped();
        if self.ledger.ahead() > most_ahead && frame.released - frame.began < beat {
            const OUTRAN: &str = "the frames outran the period";
            match (stride > 1 && !self.display.seems_slow(), capped) {
                (true, _) => self.display.give_up_long_intervals(OUTRAN),
                (false, true) => self.display.ignore_vsync(frame.released, OUTRAN),
                (false, false) => self.display.survey(Doubt::Faster, OUTRAN),
            }
        } else if self.cost.usual_pace() > beat {
            // Frames that never wait for the display say nothing about it.
            self.display.forget_swaps();
        } else if self.display.sight_swap(frame.released, stride) == Fit::Lost {
            if stride > 1 && capped {
                self.display.give_up_long_intervals("the swaps left the grid");
            } else {
                // No work explains missing a stride that it fits.
                self.display.lose_grid(frame.released, if stride > 1 { Doubt::Slower } else { Doubt::None });
            }
        }
    }

    fn check_aim(&mut self, frame: &Timeline, goal: Goal) {
        let (flight, now) = (self.flights.last(), frame.released);
        match self.aim.phase {
            Phase::Draining if self.display.source == Source::Swaps && goal.stride == 1 => {
                self.refresh_grid(goal, now)
            }
            Phase::Draining => self.aim.enter(Phase::Coasting),
            Phase::Sidestepping { stride } => {
                self.sounding = Sounding::new(now);
                self.aim.enter(Phase::Sounding { stride });
            }
            Phase::Sounding { stride } => {
                if !goal.heavy && frame.waited(self.display.period()) {
                    self.aim.count_backlog(&flight, self.display.period());
                }
                if self.sounding.observe(frame, stride, &mut self.display) == Fit::Anchored {
                    let unseen = self.display.period() * (f64::from(self.aim.take_unseen_misses()) - 0.5);
                    let put_off = |flight: &mut Flight| flight.not_before = flight.shown + unseen;
                    self.flights.revise(flight.swap, &self.cost, &self.display.grid, put_off);
                    self.display.has_fixed_rate |= goal.heavy;
                    self.aim.enter(Phase::Coasting);
                }
            }
            Phase::Coasting => {
                self.aim.count_vote(&flight);
                self.infer_from_swap(&flight, goal);
                if is_stale(&self.display, goal, now) {
                    self.refresh_grid(goal, now);
                }
            }
        }
    }

    fn infer_from_swap(&mut self, flight: &Flight, goal: Goal) {
        let Some(previous) = self.flights.get(flight.swap - 1) else { return };
        let (period, now) = (self.display.period(), flight.timeline.released);
        if self.display.source == Source::Frames {
            return;
        }
        if goal.start == Start::Late && !goal.heavy {
            self.display.judge(flight, flight.modelled(previous.shown, &self.display.grid), flight.shown);
        }
        let stride = (flight.shown - previous.shown).in_periods(period).max(1);
        if self.aim.swaps_wait_for_their_frame() && self.display.sight_swap(now, stride) == Fit::Lost {
            self.display.lose_grid(now, Doubt::None);
        }
    }

    fn refresh_grid(&mut self, goal: Goal, now: Moment) {
        self.display.restart_sightings();
        self.sounding = Sounding::new(now);
        if goal.heavy && self.may_sound(now) {
            self.aim.enter(Phase::Sidestepping { stride: heavy_stride(&self.cost, self.display.period()) });
        } else if !goal.heavy && (goal.stride == 1 || self.display.long_intervals) {
            self.aim.enter(Phase::Sounding { stride: goal.stride });
        } else {
            log::debug!("the grid has gone unseen for too long");
            self.display.grid.forget_phase();
        }
    }
}

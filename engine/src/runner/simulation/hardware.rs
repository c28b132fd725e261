//! The clock, the GPU and the display of a simulation. Each thread has one, since GL calls carry no state.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::world::{Blocking, Stamps, World};
use crate::pacer::Report;
use crate::time::{Moment, Span};

/// The number of frames that are remembered. No queue holds as many, and no timestamp is that late.
const HISTORY: usize = 64;
/// The GPU's clock differs from the CPU's by this much.
const GPU_CLOCK_AHEAD: Span = Span::secs(77);

thread_local!(static HARDWARE: RefCell<Hardware> = RefCell::new(Hardware::new(World::at(60.0), 0)));

pub(super) fn with<T>(call: impl FnOnce(&mut Hardware) -> T) -> T {
    HARDWARE.with_borrow_mut(call)
}

pub(super) fn ms(millis: f64) -> Span {
    Span::from_secs(millis / 1e3)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Drawn {
    gpu_began: Moment,
    pub gpu_done: Moment,
    pub shown: Moment,
}

pub(super) struct Hardware {
    pub world: World,
    pub now: Moment,
    /// The time spent spinning so far, by the engine or by the driver.
    pub spun: Span,
    /// What the latest frame cost the CPU and the GPU together.
    pub work: Span,
    pub random: fastrand::Rng,
    /// The swaps so far.
    swaps: u64,
    drawn: [Drawn; HISTORY],
    submitted: bool,
    blocked_until: Moment,
    /// For each query's GL name: the swap whose frame it times, and whether it marks that frame's end.
    queries: Vec<(u64, bool)>,
    unreported: VecDeque<(u64, Moment)>,
    reported_refresh: Moment,
}

impl Hardware {
    pub(super) fn new(world: World, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let (spun, swaps, submitted, blocked_until, unreported, reported_refresh) = Default::default();
        let (now, drawn) =
            (Moment::ORIGIN + Span::from_secs(1.0 + random.f64()), [Drawn::default(); HISTORY]);
        let queries = vec![(0, false)];
        Self {
            world,
            now,
            spun,
            work: Span::ZERO,
            random,
            swaps,
            drawn,
            submitted,
            blocked_until,
            queries,
            unreported,
            reported_refresh,
        }
    }

    /// The frame that was swapped `age` swaps before the last.
    pub(super) fn swapped(&self, age: usize) -> Drawn {
        self.drawn[(self.swaps as usize + HISTORY - age) % HISTORY]
    }

    pub(super) fn refresh_after(&self, time: Moment) -> Moment {
        let refreshes = ((time - Moment::ORIGIN).as_secs_f64() * self.world.hz).ceil();
        Moment::ORIGIN + Span::from_secs(refreshes / self.world.hz)
    }

    pub(super) fn sleep_until(&mut self, time: Moment) {
        if time > self.now {
            self.now = time + ms(self.world.oversleep_ms * (1.0 + self.random.f64()) / 2.0);
        }
    }

    fn woken(&mut self, due: Moment) -> Moment {
        due - ms(self.world.jitter_ms * (1.0 - self.random.f64()).ln())
    }

    fn block_until(&mut self, due: Moment) {
        if due > self.now {
            let woken = self.woken(due);
            self.wait_in_driver(woken);
        }
    }

    fn wait_in_driver(&mut self, until: Moment) {
        if self.world.spins {
            self.spun += (until - self.now).max(Span::ZERO);
        }
        self.now = self.now.max(until);
    }

    pub(super) fn wait_for_buffer(&mut self) {
        self.wait_in_driver(self.blocked_until);
    }

    pub(super) fn clear(&mut self) {
        if self.world.blocking != Blocking::Threaded {
            self.wait_for_buffer();
        }
    }

    pub(super) fn draw(&mut self) {
        self.wait_for_buffer();
        self.work = ms(self.world.cpu.draw_ms(self.swaps + 1, &mut self.random));
        self.now = self.now + self.work;
    }

    pub(super) fn flush(&mut self) -> Moment {
        let index = (self.swaps + 1) as usize % HISTORY;
        if !std::mem::replace(&mut self.submitted, true) {
            let gpu_began = self.now.max(self.swapped(0).gpu_done);
            let work = ms(self.world.gpu.draw_ms(self.swaps + 1, &mut self.random)).max(Span::nanos(1));
            let between_frames = self.swapped(0).shown - self.swapped(1).shown;
            let work =
                if self.world.gpu_saves_power { (between_frames * 0.7).clamp(work, work * 3) } else { work };
            self.work += work;
            self.drawn[index] = Drawn { gpu_began, gpu_done: gpu_began + work, shown: Moment::ORIGIN };
        }
        self.drawn[index].gpu_done
    }

    pub(super) fn finish(&mut self) {
        let done = self.flush();
        self.wait_in_driver(done);
    }

    pub(super) fn swap(&mut self, interval: u32) {
        let (world, drawn, previous) = (self.world, self.flush(), self.swapped(0).shown);
        let (period, deadline) = (Span::period_of(world.hz), ms(world.deadline_ms));
        let interval =
            interval.min(world.longest_interval) + u32::from(world.intervals_run_long && interval > 1);
        if world.blocking == Blocking::FrameCallback && interval > 0 {
            self.block_until(previous - deadline);
        }
        self.now = self.now + ms(world.swap_ms);
        let (ready, turn) = (self.now.max(drawn), previous + period * interval);
        let shown = match interval {
            0 => ready,
            _ if world.vrr => ready.max(turn),
            _ => self.refresh_after((ready + deadline).max(turn - period / 2)),
        };
        self.swaps += 1;
        self.submitted = false;
        self.drawn[self.swaps as usize % HISTORY].shown = shown;
        self.unreported.push_back((self.swaps, shown));

        let room = self.swapped(world.queue - 1).shown;
        match world.blocking {
            Blocking::InSwap => self.block_until(room),
            Blocking::Deferred | Blocking::Threaded if room > self.now => {
                self.blocked_until = self.woken(room)
            }
            _ => {}
        }
    }

    pub(super) fn next_report(&mut self) -> Option<Report> {
        let (late, error) = match self.world.timestamps {
            Stamps::Frames { late_ms } => (ms(late_ms), Span::ZERO),
            Stamps::False { offset_ms, noise_ms } => {
                (Span::ZERO, ms(offset_ms + noise_ms * self.random.f64()))
            }
            Stamps::None => {
                self.unreported.clear();
                return None;
            }
            // A variable-refresh display has a vblank for each frame that it shows.
            Stamps::Clock if self.world.vrr => {
                let (_, shown) = self.unreported.front().copied().filter(|&(_, shown)| shown <= self.now)?;
                self.unreported.pop_front();
                return Some(Report::ClockTick { at: self.woken(shown) });
            }
            Stamps::Clock => return self.next_tick(self.world.hz),
            Stamps::StallingClock { every_ms } => {
                let is_stalled = self.now < self.reported_refresh + ms(every_ms);
                self.unreported.clear();
                if is_stalled {
                    return None;
                }
                self.reported_refresh = self.now;
                return Some(Report::ClockTick { at: self.now });
            }
            Stamps::Coarse { late_ms } => {
                self.next_tick(self.world.hz)?;
                let late = self.reported_refresh + ms(late_ms * self.random.f64());
                let whole_ms = (late - Moment::ORIGIN).as_nanos() / ms(1.0).as_nanos();
                return Some(Report::Vblank { at: Moment::ORIGIN + Span::millis(whole_ms) });
            }
            Stamps::InventedClock => return self.next_tick(self.world.reported_hz?),
        };
        let (swap, shown) =
            self.unreported.front().copied().filter(|&(_, shown)| shown + late <= self.now)?;
        self.unreported.pop_front();
        Some(Report::Shown { swap, at: shown + error, on_vblank: true })
    }

    fn next_tick(&mut self, hz: f64) -> Option<Report> {
        self.unreported.clear();
        let latest = ((self.now + Span::nanos(2) - Moment::ORIGIN).as_secs_f64() * hz).floor();
        let next = ((self.reported_refresh - Moment::ORIGIN).as_secs_f64() * hz).round() + 1.0;
        // A browser names only the vblank of each callback, and names it exactly.
        let is_browser = self.world.blocking == Blocking::AnimationFrame;
        let tick = if is_browser || next < latest - 32.0 { latest } else { next };
        (next <= latest).then(|| {
            self.reported_refresh = Moment::ORIGIN + Span::from_secs(tick / hz);
            let is_exact = is_browser || self.world.blocking == Blocking::FrameCallback;
            match is_exact {
                true => Report::Vblank { at: self.reported_refresh },
                false => Report::ClockTick { at: self.woken(self.reported_refresh) },
            }
        })
    }

    pub(super) fn fence(&self) -> usize {
        self.swaps as usize
    }

    pub(super) fn is_drawn(&self, swap: usize) -> bool {
        self.drawn[swap % HISTORY].gpu_done <= self.now
    }

    pub(super) fn wait_for_fence(&mut self, fence: usize) {
        let frame = self.drawn[fence % HISTORY];
        self.block_until(if self.world.fences_wait_for_flip { frame.shown } else { frame.gpu_done });
    }

    pub(super) fn new_query(&mut self) -> u32 {
        self.queries.push((0, false));
        self.queries.len() as u32 - 1
    }

    /// Records a timer query. A frame's first query marks its start.
    pub(super) fn stamp(&mut self, query: u32) {
        let swap = self.swaps + 1;
        self.queries[query as usize] = (swap, self.queries.contains(&(swap, false)));
    }

    /// A query's time, or `None` until the GPU has reached it. A driver with no timer answers 0.
    pub(super) fn query_result(&mut self, query: u32) -> Option<i64> {
        self.wait_for_buffer();
        let (swap, at_end) = self.queries[query as usize];
        let Drawn { gpu_began, gpu_done, .. } = self.drawn[swap as usize % HISTORY];
        (gpu_done <= self.now).then(|| self.gpu_clock(if at_end { gpu_done } else { gpu_began }))
    }

    pub(super) fn gpu_clock(&self, at: Moment) -> i64 {
        if self.world.has_gpu_timer { (at + GPU_CLOCK_AHEAD - Moment::ORIGIN).as_nanos() } else { 0 }
    }
}

//! A simulated display and game, to run the pacer for hours in milliseconds.

use std::collections::VecDeque;

use super::{Pacer, Pacing, Settings, Timeline};
use crate::time::{MILLISECOND, Nanos, SECOND, nanos};

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub hz: f64,
    pub reported_hz: Option<f64>,
    /// Frames that the driver takes before a swap blocks.
    pub queue: usize,
    /// The mean of an exponential delay in waking from a blocked swap.
    pub jitter_ms: f64,
    pub work_ms: f64,
    pub work_spread_ms: f64,
    pub swap_ms: f64,
    /// Every so many frames, so many more milliseconds of work.
    pub hitch: Option<(u64, f64)>,
    pub ignores_vsync: bool,
    pub ignores_strides: bool,
    pub vrr: bool,
}

impl World {
    pub(super) fn at(hz: f64) -> Self {
        Self {
            hz,
            reported_hz: Some(hz.round()),
            queue: 1,
            jitter_ms: 1.0,
            work_ms: 2.0,
            work_spread_ms: 1.0,
            swap_ms: 0.3,
            hitch: None,
            ignores_vsync: false,
            ignores_strides: false,
            vrr: false,
        }
    }
}

/// What a viewer saw.
#[derive(Debug, Default)]
pub(super) struct Seen {
    pub fps: f64,
    pub error_ms: f64,
    pub drift: f64,
    pub latency_ms: f64,
    pub dts: Vec<Nanos>,
    pub stride_changes: usize,
}

pub(super) struct Simulation {
    pub world: World,
    pub pacer: Pacer,
    pub now: Nanos,
    pub dropped: Nanos,
    /// Real time less game time and dropped time.
    pub lag: Nanos,
    /// The furthest that `lag` has been from zero, in steps of that moment.
    pub worst_lag: f64,
    began: Option<Nanos>,
    shown: VecDeque<Nanos>,
    frame: u64,
    random: fastrand::Rng,
}

impl Simulation {
    pub(super) fn new(world: World, mode: Pacing, seed: u64) -> Self {
        let pacer = Pacer::new(Settings { mode, cap: 0, max_dt: SECOND / 10 }, world.reported_hz);
        let (shown, random) = (VecDeque::from([0; 9]), fastrand::Rng::with_seed(seed));
        Self {
            world,
            pacer,
            now: SECOND,
            dropped: 0,
            lag: 0,
            worst_lag: 0.0,
            began: None,
            shown,
            frame: 0,
            random,
        }
    }

    /// Runs for `seconds`, checking the bounds of every dt on the way.
    pub(super) fn run(&mut self, seconds: f64) -> Seen {
        let (end, start) = (self.now + nanos(seconds), self.shown[0]);
        let (mut seen, mut error, mut latencies) = (Seen::default(), 0, Vec::new());
        self.pacer.report_rate(self.world.reported_hz);
        while self.now < end {
            let (previous, stride) = (self.shown[0], self.pacer.swap_plan().interval);
            let (began, dt) = self.frame();
            error += (self.shown[0] - previous - dt).abs();
            latencies.push(self.shown[0] - began);
            seen.dts.push(dt);
            seen.stride_changes += usize::from(stride != self.pacer.swap_plan().interval);
        }
        latencies.sort_unstable();
        let (frames, span) = (seen.dts.len() as f64, (self.shown[0] - start) as f64);
        seen.fps = frames / span * SECOND as f64;
        seen.error_ms = error as f64 / frames / MILLISECOND as f64;
        seen.drift = seen.dts.iter().sum::<Nanos>() as f64 / span - 1.0;
        seen.latency_ms = latencies[latencies.len() / 2] as f64 / MILLISECOND as f64;
        seen
    }

    pub(super) fn pause(&mut self, seconds: f64) {
        self.pacer.pause();
        (self.now, self.began) = (self.now + nanos(seconds), None);
    }

    fn frame(&mut self) -> (Nanos, Nanos) {
        let world = self.world;
        let ms = |ms: f64| nanos(ms / 1e3);
        if self.pacer.wake_at() > self.now {
            self.now = self.pacer.wake_at() + ms(0.1 * self.random.f64());
        }
        let began = self.now;
        let tick = self.pacer.begin_frame(began);
        if self.frame == 0 {
            assert_eq!(tick.dt, 0);
        } else {
            assert!((tick.min_dt..=tick.max_dt).contains(&tick.dt), "{tick:?}");
        }
        self.lag += self.began.replace(began).map_or(0, |last| began - last - tick.dt - tick.dropped);
        self.dropped += tick.dropped;
        self.worst_lag =
            self.worst_lag.max(self.lag.abs() as f64 / tick.period.max(tick.dt).max(ms(5.0)) as f64);
        self.frame += 1;

        let hitch =
            world.hitch.filter(|(every, _)| self.frame.is_multiple_of(*every)).map_or(0.0, |(_, ms)| ms);
        let ready = began + ms(world.work_ms + world.work_spread_ms * self.random.f64() + hitch);
        let plan = self.pacer.swap_plan();
        let swapped = ready.max(plan.not_before);
        self.now = swapped + ms(world.swap_ms);
        self.shown.push_front(self.time_shown(if world.ignores_strides {
            plan.interval.min(1)
        } else {
            plan.interval
        }));
        self.shown.pop_back();
        let room = self.shown[world.queue - 1];
        if room > self.now {
            self.now = room - ms(world.jitter_ms * (1.0 - self.random.f64()).ln());
        }
        self.pacer.end_frame(&Timeline { began, ready, swapped, released: self.now });
        (began, tick.dt)
    }

    fn time_shown(&self, interval: u32) -> Nanos {
        if self.world.ignores_vsync || interval == 0 {
            return self.now;
        }
        let period = SECOND as f64 / self.world.hz;
        let earliest = self.shown[0] as f64 + f64::from(interval) * period;
        if self.world.vrr {
            return self.now.max(earliest as Nanos);
        }
        (((self.now as f64).max(earliest - period / 2.0) / period).ceil() * period) as Nanos
    }
}

//! A simulated platform, on which the real runner plays for hours in seconds.

mod driver;
mod hardware;
mod world;

use std::rc::Rc;

use glam::UVec2;
pub(super) use world::{Blocking, Stamps, Work, World};

use self::driver::Driver;
use self::hardware::{Hardware, ms, with};
use super::Runner;
use super::seam::{Equipment, Platform};
use crate::app::App;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{Backbuffer, Device, Frame};
use crate::input::Event;
use crate::pacer::{Abilities, Hold, Intervals, Latch, Presents, Report};
use crate::profile::LOOK_INTERVAL;
use crate::saves::Store;
use crate::time::{Moment, Pacing, Span, Tick};
use crate::window::{Request, Window};

/// What a viewer saw. Times are milliseconds.
#[derive(Default)]
pub(super) struct Seen {
    pub fps: f64,
    pub error_ms: f64,
    pub worst_error_ms: f64,
    /// The longest time that one frame stayed on the screen, and the most that the CPU and the GPU spent on one.
    pub longest_step_ms: f64,
    pub longest_work_ms: f64,
    pub drift: f64,
    /// The median time from `update` to the screen.
    pub latency_ms: f64,
    pub dts: Vec<Span>,
    pub min_dt_changes: usize,
    /// The share of the time that was spent spinning.
    pub spinning: f64,
}

impl std::fmt::Debug for Seen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { fps, error_ms, worst_error_ms, drift, latency_ms, spinning, .. } = self;
        write!(
            f,
            "{fps:.2} fps, error {error_ms:.3} (worst {worst_error_ms:.1}), drift {drift:.4}, latency {latency_ms:.1}, \
             spinning {spinning:.2}"
        )
    }
}

#[derive(Default)]
pub(super) struct Card {
    updated_at: Moment,
}

impl App for Card {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.updated_at = now();
        let _scope = ctx.scope("rules");
        with(|hardware| hardware.now = hardware.now + ms(hardware.world.update_ms));
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        with(Hardware::draw);
        Ok(())
    }
}

struct Simulated {
    abilities: Abilities,
    swaps_fail: bool,
}

impl Platform for Simulated {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn now(&self) -> Moment {
        now()
    }

    fn cpu_time(&self) -> Span {
        with(|hardware| hardware.spun)
    }

    fn backbuffer(&self) -> Option<Backbuffer> {
        Some(Backbuffer { size: UVec2::ONE, has_alpha: false })
    }

    fn hold(&mut self, Hold { until, spin }: Hold) {
        assert_eq!(self.abilities.presents, Presents::OnSwap, "nothing may wait here");
        with(|hardware| {
            hardware.sleep_until(until - spin);
            hardware.spun += (until - hardware.now).max(Span::ZERO);
            hardware.now = hardware.now.max(until);
        });
    }

    fn present(&mut self, _: u64, interval: u32) -> Result<()> {
        assert!(interval <= 1 || self.abilities.intervals != Intervals::One, "an interval of {interval}");
        with(|hardware| hardware.swap(interval));
        if self.swaps_fail { Err(Error::graphics("the swap failed")) } else { Ok(()) }
    }

    fn next_report(&mut self) -> Option<Report> {
        with(Hardware::next_report)
    }

    fn grant(&mut self, _: Request) {}
}

pub(super) fn now() -> Moment {
    with(|hardware| hardware.now)
}

/// A running simulation. A thread can have only one at a time.
pub(super) struct Simulation {
    pub world: World,
    /// Real time minus game time minus dropped time.
    pub lag: Span,
    /// The furthest that `lag` has been from zero, in frames.
    pub worst_lag: f64,
    card: Card,
    runner: Runner,
    platform: Simulated,
    paused: bool,
}

impl Simulation {
    pub(super) fn new(world: World, config: Config, seed: u64) -> Self {
        with(|hardware| *hardware = Hardware::new(world, seed));
        let swaps_block = !matches!(world.blocking, Blocking::FrameCallback | Blocking::AnimationFrame);
        let presents =
            if world.blocking == Blocking::AnimationFrame { Presents::OnCallback } else { Presents::OnSwap };
        let (intervals, latch) =
            if swaps_block { world.system } else { (Intervals::One, Latch::BeforeVblank) };
        let abilities = Abilities { presents, intervals, latch, claims_buffer: swaps_block };
        let equipment = Equipment {
            device: Device::new(Rc::new(Driver), 0).unwrap(),
            window: Window::new(None, UVec2::ONE, 1.0),
            saves: Store::memory(&[]),
            seed,
            refresh_rate: world.reported_hz,
            stopwatch: now,
        };
        let (card, runner) = Runner::start(&config, abilities, equipment, |_| Ok(Card::default())).unwrap();
        Self {
            world,
            lag: Span::ZERO,
            worst_lag: 0.0,
            card,
            runner,
            platform: Simulated { abilities, swaps_fail: false },
            paused: true,
        }
    }

    pub(super) fn ctx(&self) -> &Context {
        self.runner.ctx()
    }

    /// Runs for `seconds`, and at least one frame, checking the bounds of every dt on the way.
    pub(super) fn run(&mut self, seconds: f64) -> Seen {
        with(|hardware| hardware.world = self.world);
        let spun_before = self.platform.cpu_time();
        self.runner.report_rate(self.world.reported_hz);
        let shown = || with(|hardware| hardware.swapped(0).shown);
        let (end, start) = (now() + Span::from_secs(seconds), shown());
        let (mut seen, mut errors, mut latencies) = (Seen::default(), Vec::new(), Vec::new());
        while now() < end || seen.dts.is_empty() {
            let (previous, min_dt) = (shown(), self.ctx().time.tick.min_dt);
            let tick = self.frame();
            errors.push((shown() - previous - tick.dt).abs() / ms(1.0));
            seen.longest_step_ms = seen.longest_step_ms.max((shown() - previous) / ms(1.0));
            seen.longest_work_ms = seen.longest_work_ms.max(with(|hardware| hardware.work) / ms(1.0));
            latencies.push(shown() - self.card.updated_at);
            seen.dts.push(tick.dt);
            seen.min_dt_changes += usize::from((tick.min_dt - min_dt).abs() > min_dt / 10);
        }
        latencies.sort_unstable();
        let (frames, span) = (seen.dts.len() as f64, shown() - start);
        seen.fps = frames / span.as_secs_f64();
        seen.error_ms = errors.iter().sum::<f64>() / frames;
        seen.worst_error_ms = errors.into_iter().fold(0.0, f64::max);
        seen.drift = seen.dts.iter().copied().sum::<Span>() / span - 1.0;
        seen.latency_ms = latencies[latencies.len() / 2] / ms(1.0);
        seen.spinning = (self.platform.cpu_time() - spun_before) / span;
        seen
    }

    pub(super) fn wait(&self, millis: f64) {
        with(|hardware| hardware.now = hardware.now + ms(millis));
    }

    /// Takes the focus away for a while.
    pub(super) fn pause(&mut self, seconds: f64) {
        self.runner.inbox().push(Event::FocusLost);
        self.runner.frame(&mut self.card, &mut self.platform).unwrap();
        with(|hardware| hardware.now = hardware.now + Span::from_secs(seconds));
        self.runner.inbox().push(Event::FocusGained);
        self.paused = true;
    }

    pub(super) fn fail_swaps(&mut self, count: usize) -> Result<()> {
        self.platform.swaps_fail = true;
        let outcome = (0..count).try_for_each(|_| self.runner.frame(&mut self.card, &mut self.platform));
        self.platform.swaps_fail = false;
        outcome
    }

    /// As in Chromium, no frame starts while the GPU has two. The page's timers run in the meantime.
    fn wait_for_callback(&mut self, wake_at: Moment) {
        let callback = with(|hardware| {
            let refresh = hardware.refresh_after(wake_at.max(hardware.now).max(hardware.swapped(1).gpu_done));
            refresh + ms(hardware.world.jitter_ms * hardware.random.f64())
        });
        while now() < callback {
            self.runner.look(now());
            with(|hardware| hardware.now = callback.min(hardware.now + LOOK_INTERVAL));
        }
    }

    fn frame(&mut self) -> Tick {
        let wake_at = self.runner.wake_at().unwrap_or_default();
        match self.world.blocking {
            Blocking::AnimationFrame => self.wait_for_callback(wake_at),
            _ => with(|hardware| hardware.sleep_until(wake_at)),
        }
        with(|hardware| hardware.now = hardware.now + ms(self.world.stall_ms));
        self.runner.frame(&mut self.card, &mut self.platform).unwrap();

        let (time, stats) = (self.ctx().time(), self.ctx().stats());
        let (tick, settings) = (time.tick, time.settings());
        let least = if time.frame_count() == 1 { Span::ZERO } else { tick.min_dt };
        assert!((least..=tick.max_dt).contains(&tick.dt), "{tick:?}");
        // Only the game's own work or settings may raise dt above its `max_dt`.
        let reported = Span::period_of(stats.reported_rate().unwrap_or(60.0).into());
        let most = settings.max_dt.max(reported).max(settings.cap.unwrap_or_default()) * 1.03;
        assert!(tick.dt <= most || settings.mode == Pacing::Even, "{tick:?}");
        if !std::mem::take(&mut self.paused) {
            self.lag += tick.raw_dt - tick.dt - tick.dropped;
        }
        let frame = tick.period.max(tick.dt).max(tick.raw_dt.min(tick.max_dt)).max(ms(5.0));
        self.worst_lag = self.worst_lag.max(self.lag.abs() / frame);
        tick
    }
}

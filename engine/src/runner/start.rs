//! Puts a game and the engine together.

use std::cell::Cell;
use std::rc::Rc;

use super::Runner;
use super::dev::Dev;
use super::game::Game;
use super::host::{Host, NoGame, Once};
use super::seam::Equipment;
use super::surroundings::Surroundings;
use super::timeline::Opening;
use super::transport::{DEV_KEYS, REPLAY_KEYS, Transport};
use super::witness::Witness;
use crate::app::App;
use crate::assets::Followers;
use crate::config::{Config, HAS_DEV};
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{GpuTimer, LastPicture, Renderer};
use crate::jobs::{Jobs, Patience};
use crate::overlay::OverlayView;
use crate::pacer::{Abilities, Pacer, Presents};
use crate::profile::{Profiler, Scopes, Stats, Trace};
use crate::random::Random;
use crate::recording::{Header, Tape};
use crate::saves::Saves;
use crate::scaler::Scaler;
use crate::time::{Moment, Time};

impl Runner {
    /// Starts a game that is made only once, and returns it with its own type.
    pub(crate) fn start<A: App>(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        make: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<(A, Self)> {
        let mut host = Once { app: Err(NoGame), start: Some(make) };
        let runner = Self::open(config, abilities, equipment, &mut host)?;
        Ok((host.app.map_err(|NoGame| Error::misuse("the game did not start"))?, runner))
    }

    /// Makes the runner, and has `host` make the game.
    pub(crate) fn open(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        host: &mut dyn Host,
    ) -> Result<Self> {
        let (dev, death) = config.plan.as_ref().filter(|_| HAS_DEV).map(Dev::join).unzip();
        let mut runner = Self::new(config, abilities, equipment, dev)?;
        // Save the plan now, so that the next build finds the run even if the game's start ends this process.
        runner.tell_the_tool();
        match death.flatten() {
            Some(death) => runner.halt(death),
            None => runner.guarded(|this| this.timeline.start(&mut this.game, host))?,
        }
        Ok(runner)
    }

    pub(super) fn new(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        dev: Option<Dev>,
    ) -> Result<Self> {
        let Equipment { mut window, device, saves, seed, refresh_rate, stopwatch } = equipment;
        let (headless, plan) = (abilities.presents == Presents::Nowhere, dev.as_ref().map(|dev| &dev.plan));
        let pacer = Pacer::new(config.settings()?, abilities, refresh_rate);
        let live = Header {
            seed: config.seed.unwrap_or(seed),
            pixel_size: window.pixel_size,
            scale_factor: window.scale_factor,
            fullscreen: if headless { config.fullscreen.is_some() } else { window.fullscreen },
            pacing: config.forced_pacing,
            tick: pacer.first_tick(),
            saves_will_last: saves.will_last(),
            ignores_taps: false,
        };
        let (mut opening, store) = Opening::find(config, plan, saves, live)?;
        let (tape, header) = (Rc::new(Tape::default()), opening.header());
        let mut surroundings =
            Surroundings::new(&window, config.plan.as_ref().is_some_and(|plan| plan.leaves_focus));
        surroundings.window.fullscreen = live.fullscreen;
        window.title.replace(config.title.clone());
        window.min_size = config.min_size;

        let (gl_info, gpu, scopes) = (device.info.clone(), GpuTimer::new(&device), Scopes::new(stopwatch));
        let trace =
            config.trace.as_deref().map(|path| Trace::create(path, &gl_info.renderer, &gl_info.version));
        let profiler = Profiler::new(stopwatch, Rc::clone(&scopes), trace.transpose()?, gl_info.software);
        let in_development = cfg!(debug_assertions) || std::env::var_os("CARGO_MANIFEST_DIR").is_some();
        let hot_reload = config.hot_reload.unwrap_or(in_development);
        let renderer = Renderer::new(device, config.pixel_art, hot_reload)?;
        let followers = Followers::new(hot_reload);
        let mut ctx = Context {
            input: Default::default(),
            thumbs: Default::default(),
            time: Time::new(config.settings()?, header.tick),
            stats: Stats::default(),
            scopes,
            saves: Saves::new(store, opening.take_sandbox(), Rc::clone(&tape)),
            tape,
            jobs: Jobs::new(if headless { Patience::Wait } else { Patience::GoOn }, header.seed),
            watchers: Default::default(),
            #[cfg(feature = "audio")]
            audio: crate::audio::Audio::new(&config.title, headless, followers.clone()),
            followers,
            seed: header.seed,
            random: Random::new(header.seed),
            tally: Default::default(),
            canvas: config.canvas,
            render_scale: Cell::new(1.0),
            auto_scale: 1.0,
            overlay: Cell::new(config.overlay),
            pause_in_background: Cell::new(config.pause_in_background),
            quitting: Cell::new(false),
            gl_info,
            labels: Default::default(),
            renderer: renderer.into(),
            window,
        };
        let timeline = opening.into_timeline(config, &ctx);
        ctx.watchers.is_replay = timeline.is_replay();
        ctx.watchers.reads_disk = hot_reload && !timeline.is_replay();
        let (keys, transport) = match plan {
            Some(plan) => (DEV_KEYS, Transport::new(plan.is_paused, plan.speed)),
            None if timeline.is_replay() => {
                (REPLAY_KEYS, Transport::new(config.go_to.is_some() && !headless, 0))
            }
            None => ("", Transport::default()),
        };
        let game = Game {
            overlay: OverlayView::new(config.overlay_key, keys),
            profiler,
            gpu,
            hooks: Default::default(),
            witness: Witness::new(plan.is_some_and(|plan| !plan.has_named_suspects)),
            off_screen: headless || config.screenshot.is_some(),
            // A virtual clock is never late, and pixel art cannot lose any resolution.
            scales_itself: config.scale_share.is_none() && !headless && !ctx.layout().is_pixel_art,
            picture: plan.map(|_| LastPicture::Inherited(None)),
            ctx,
        };
        Ok(Self {
            timeline,
            game,
            pacer,
            scaler: Scaler::new(config.scale_share.unwrap_or(1.0), config.least_render_scale),
            fences: Default::default(),
            gpu_watch: Default::default(),
            transport,
            surroundings,
            dev,
            is_headless: headless,
            ended: Moment::ORIGIN,
            inbox: Vec::new(),
            waiting: Vec::new(),
            stopwatch,
            screenshot: config.screenshot.clone(),
            frame_limit: config.frames,
            swaps: 0,
            began: Moment::ORIGIN,
            reload_at: Moment::ORIGIN,
            failed_swaps: 0,
            keeps_awake: false,
            watches_display: false,
            is_closed: false,
        })
    }
}

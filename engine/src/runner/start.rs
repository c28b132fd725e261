//! Puts a game and the engine together.

use std::cell::Cell;
use std::rc::Rc;

use super::dev::Dev;
use super::game::Game;
use super::seam::Equipment;
use super::surroundings::Surroundings;
use super::transport::{DEV_KEYS, REPLAY_KEYS, Transport};
use super::{Phase, Runner};
use crate::assets::Followers;
use crate::config::{Config, HAS_DEV};
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{GpuTimer, Renderer};
use crate::jobs::{Jobs, Patience};
use crate::overlay::OverlayView;
use crate::pacer::{Abilities, Pacer, Presents};
use crate::profile::{Profiler, Scopes, Stats, Trace};
use crate::recording::{Header, Tape};
use crate::saves::Saves;
use crate::scaler::Scaler;
use crate::time::{Moment, Time};

impl Runner {
    /// Also gives the game that `make` made.
    pub(crate) fn start<A>(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        make: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<(A, Self)> {
        let mut runner = Self::new(config, abilities, equipment)?;
        let (ctx, forced_pacing) = (&mut runner.game.ctx, runner.game.header.pacing);
        forced_pacing.into_iter().for_each(|mode| ctx.time.set_pacing(mode));
        let app = make(ctx).map_err(|error| Error::from_hook("start", error))?;
        // It also overrides a mode that the game has just set, such as a saved one.
        forced_pacing.into_iter().for_each(|mode| ctx.time.set_pacing(mode));
        Ok((app, runner))
    }

    fn new(config: &Config, abilities: Abilities, equipment: Equipment) -> Result<Self> {
        let Equipment { window, device, mut saves, seed, refresh_rate, stopwatch } = equipment;
        saves.resumes_own_run = config.plan.as_ref().is_some_and(|plan| plan.is_own_run);
        let headless = abilities.presents == Presents::Nowhere;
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
        let (tape, plan) = (Rc::new(Tape::default()), config.plan.clone().filter(|_| HAS_DEV));
        let header = tape.open(config.playback(), config.record.as_deref(), live)?;
        let mut surroundings =
            Surroundings::new(&window, plan.as_ref().is_some_and(|plan| plan.leaves_focus));
        surroundings.window.fullscreen = live.fullscreen;

        let (gl_info, gpu, scopes) = (device.info.clone(), GpuTimer::new(&device), Scopes::new(stopwatch));
        let trace =
            config.trace.as_deref().map(|path| Trace::create(path, &gl_info.renderer, &gl_info.version));
        let profiler = Profiler::new(stopwatch, Rc::clone(&scopes), trace.transpose()?, gl_info.software);
        let mut renderer = Renderer::new(device, config.pixel_art)?;
        let in_development = cfg!(debug_assertions) || std::env::var_os("CARGO_MANIFEST_DIR").is_some();
        renderer.reloader.enabled = config.hot_reload.unwrap_or(in_development);
        let followers = Followers::new(renderer.reloader.enabled);
        let mut ctx = Context {
            input: Default::default(),
            thumbs: Default::default(),
            time: Time::new(config.settings()?, header.tick),
            stats: Stats::default(),
            scopes,
            saves: Saves::new(saves, header.saves_will_last, Rc::clone(&tape)),
            tape: Rc::clone(&tape),
            jobs: Jobs::new(if headless { Patience::Wait } else { Patience::GoOn }, header.seed),
            watchers: Default::default(),
            #[cfg(feature = "audio")]
            audio: crate::audio::Audio::new(&config.title, headless, followers.clone()),
            followers,
            seed: header.seed,
            random: crate::random::Random::new(header.seed),
            tally: Default::default(),
            canvas: config.canvas,
            render_scale: Cell::new(1.0),
            auto_scale: 1.0,
            overlay: Cell::new(config.overlay),
            pause_in_background: Cell::new(config.pause_in_background),
            quitting: Cell::new(false),
            gl_info,
            renderer: renderer.into(),
            window,
        };
        ctx.watchers.reads_disk = ctx.renderer.get_mut().reloader.enabled && !tape.is_replay();
        let keys = match (tape.is_replay(), &plan) {
            (true, _) => REPLAY_KEYS,
            (_, Some(_)) => DEV_KEYS,
            _ => "",
        };
        let mut game = Game {
            overlay: OverlayView::new(config.overlay_key, keys),
            profiler,
            gpu,
            tape,
            header,
            off_screen: headless || config.screenshot.is_some(),
            // A virtual clock is never late, and pixel art has no pixels to spare.
            scales_itself: config.scale_share.is_none() && !headless && !ctx.layout().is_pixel_art,
            is_live: true,
            has_picture: false,
            ctx,
        };
        game.set_beginning();
        let phase = if game.tape.is_reading() { Phase::Opening { go_to: config.go_to } } else { Phase::Live };
        if phase != Phase::Live {
            game.fall_silent();
        }
        Ok(Self {
            game,
            pacer,
            scaler: Scaler::new(config.scale_share.unwrap_or(1.0), config.least_render_scale),
            fences: Default::default(),
            gpu_watch: Default::default(),
            phase,
            transport: plan
                .as_ref()
                .map_or_else(Transport::default, |plan| Transport::new(plan.is_paused, plan.speed)),
            surroundings,
            dev: plan.map(Dev::new),
            awaits_player: false,
            is_headless: headless,
            replay_due: Moment::ORIGIN,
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
            ending: None,
        })
    }
}

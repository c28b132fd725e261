//! Puts a game and the engine together.

use std::cell::Cell;
use std::rc::Rc;

use super::Runner;
use super::game::Game;
use super::seam::Equipment;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{GpuTimer, Renderer};
use crate::jobs::{Jobs, Patience};
use crate::overlay::OverlayView;
use crate::pacer::{Abilities, Pacer, Presents};
use crate::profile::{Profiler, Scopes, Stats, Trace};
use crate::recording::{Header, Tape};
use crate::saves::Saves;
use crate::time::{Moment, Pacing, Time};

impl Runner {
    /// Also gives the game that `make` made.
    pub(crate) fn start<A>(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        make: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<(A, Self)> {
        let (mut runner, forced_pacing) = Self::new(config, abilities, equipment)?;
        let ctx = &mut runner.game.ctx;
        forced_pacing.into_iter().for_each(|mode| ctx.time.set_pacing(mode));
        let app = make(ctx).map_err(|error| Error::from_hook("start", error))?;
        // It also overrides a mode that the game has just set, such as a saved one.
        forced_pacing.into_iter().for_each(|mode| ctx.time.set_pacing(mode));
        Ok((app, runner))
    }

    fn new(config: &Config, abilities: Abilities, equipment: Equipment) -> Result<(Self, Option<Pacing>)> {
        let Equipment { mut window, device, saves, seed, refresh_rate, stopwatch } = equipment;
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
        let (tape, header) = Tape::open(config.replay.as_deref(), config.record.as_deref(), live)?;
        let tape = Rc::new(tape);
        (window.pixel_size, window.scale_factor, window.fullscreen) =
            (header.pixel_size, header.scale_factor, header.fullscreen);

        let (gl_info, gpu, scopes) = (device.info.clone(), GpuTimer::new(&device), Scopes::new(stopwatch));
        let trace =
            config.trace.as_deref().map(|path| Trace::create(path, &gl_info.renderer, &gl_info.version));
        let profiler = Profiler::new(stopwatch, Rc::clone(&scopes), trace.transpose()?);
        let mut renderer = Renderer::new(device, config.pixel_art)?;
        let in_development = cfg!(debug_assertions) || std::env::var_os("CARGO_MANIFEST_DIR").is_some();
        renderer.reloader.enabled = config.hot_reload.unwrap_or(in_development);
        let mut ctx = Context {
            input: Default::default(),
            thumbs: Default::default(),
            time: Time::new(config.settings()?, header.tick),
            stats: Stats::default(),
            scopes,
            saves: Saves::new(saves, header.saves_will_last, Rc::clone(&tape)),
            tape: Rc::clone(&tape),
            jobs: Jobs::new(if headless { Patience::Wait } else { Patience::GoOn }),
            watchers: Default::default(),
            #[cfg(feature = "audio")]
            audio: crate::audio::Audio::new(&config.title, headless),
            seed: header.seed,
            canvas: config.canvas,
            render_scale: Cell::new(1.0),
            overlay: Cell::new(config.overlay),
            pause_in_background: Cell::new(config.pause_in_background),
            quitting: Cell::new(false),
            gl_info,
            renderer: renderer.into(),
            window,
        };
        ctx.watchers.reads_disk = ctx.renderer.get_mut().reloader.enabled && !tape.is_replaying();
        ctx.input.ignores_taps = header.ignores_taps;
        // A recording is drawn as its replay will be, so that the two match to the bit.
        let off_screen = headless || config.screenshot.is_some() || !matches!(*tape, Tape::Live);
        let (overlay, replay_due) = (OverlayView::new(config.overlay_key), Moment::ORIGIN);
        let runner = Self {
            game: Game { overlay, profiler, gpu, tape, off_screen, replay_due, ctx },
            pacer,
            fences: Default::default(),
            inbox: Vec::new(),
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
        };
        Ok((runner, header.pacing))
    }
}

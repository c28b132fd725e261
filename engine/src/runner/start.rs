//! Puts a game and the engine together.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use super::{Profiler, Runner, Tape};
use crate::gfx::{Device, Renderer};
use crate::recording::Header;
use crate::saves::Store;
use crate::time::pacer::Pacer;
use crate::time::{Nanos, Scopes, Tick};
use crate::{App, AppResult, Config, Context, Error, Result, Saves, Time, Window};

/// What a platform provides. The device comes first, to be dropped before its context.
pub(crate) struct Machine {
    pub device: Device,
    pub window: Window,
    /// Whether frames reach a real screen, and sounds a real speaker.
    pub attended: bool,
    pub refresh_rate: Option<f64>,
    pub saves: Store,
    /// The real clock, for what the phases of a frame cost.
    pub clock: fn() -> Nanos,
}

impl<A: App> Runner<A> {
    pub(crate) fn start(
        config: &Config,
        machine: Machine,
        make: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<Self> {
        let Machine { mut window, device, attended, refresh_rate, saves, clock } = machine;
        let mut pacer = Pacer::new(Time::configured(config, Tick::default())?.settings(), refresh_rate);
        pacer.set_on_screen(attended);
        let seed = config.seed.unwrap_or_else(|| if attended { RandomState::new().hash_one(()) } else { 0 });
        let Window { pixel_size, scale_factor, .. } = window;
        let fullscreen = if attended { window.fullscreen } else { config.fullscreen.is_some() };
        let (tape, header) = Tape::open(
            config,
            Header {
                seed,
                pixel_size,
                scale_factor,
                fullscreen,
                pacing: config.forced_pacing,
                tick: pacer.first_tick(),
            },
        )?;
        let tape = Rc::new(tape);
        (window.pixel_size, window.scale_factor, window.fullscreen) =
            (header.pixel_size, header.scale_factor, header.fullscreen);

        let profiler = Profiler::new(config.trace.as_deref(), &device.info, clock)?;
        let mut stats = crate::Stats::default();
        stats.virtual_clock = !attended;
        let gl_info = device.info.clone();
        let mut renderer = Renderer::new(device)?;
        let in_development = cfg!(debug_assertions) || std::env::var_os("CARGO_MANIFEST_DIR").is_some();
        renderer.reloader.enabled = config.hot_reload.unwrap_or(in_development);
        let mut ctx = Context {
            input: Default::default(),
            time: Time::configured(config, header.tick)?,
            stats,
            stats_wanted: Cell::new(config.trace.is_some()),
            scopes: Scopes::new(clock),
            saves: Saves::new(saves, Rc::clone(&tape)),
            #[cfg(feature = "audio")]
            audio: crate::Audio::new(&config.title, !attended),
            seed: header.seed,
            canvas: config.canvas,
            render_scale: Cell::new(1.0),
            overlay: Cell::new(config.overlay),
            pause_in_background: config.pause_in_background,
            quitting: Cell::new(false),
            gl_info,
            renderer: renderer.into(),
            window,
        };
        let force_pacing =
            |ctx: &Context| header.pacing.into_iter().for_each(|mode| ctx.time.set_pacing(mode));
        force_pacing(&ctx);
        let app = make(&mut ctx).map_err(|error| Error::from_hook("start", error))?;
        force_pacing(&ctx);
        Ok(Self {
            app,
            // A recording is drawn as its replay will be, so that the two match to the bit.
            off_screen: !attended || config.screenshot.is_some() || !matches!(*tape, Tape::Live),
            screenshot: config.screenshot.clone(),
            frame_limit: config.frames,
            overlay: Default::default(),
            profiler,
            pacer,
            tape,
            attended,
            began: 0,
            reload_at: 0,
            replay_due: 0,
            ending: None,
            ctx,
        })
    }
}

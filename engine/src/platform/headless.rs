//! Runs a game with no window, on a virtual clock.

use std::rc::Rc;

use super::clock;
use super::offscreen::Offscreen;
use crate::assets::SaveFolder;
use crate::gfx::Device;
use crate::runner::{Machine, Runner};
use crate::saves::Store;
use crate::time::Nanos;
use crate::time::pacer::Timeline;
use crate::window::{Host, Request};
use crate::{App, AppResult, Config, Context, Event, Result, Window};

const REFRESH_RATE: f64 = 60.0;

pub(crate) fn run_headless<A: App>(
    config: &Config,
    start: impl FnOnce(&mut Context) -> AppResult<A>,
) -> Result<()> {
    let mut game = Headless::new(config, Store::Folder(SaveFolder::new(&config.id)), start)?;
    let mut outcome = Ok(());
    while outcome.is_ok() && game.runner.is_running() {
        outcome = game.frame();
    }
    game.stop(outcome).map(drop)
}

pub(crate) struct Headless<A> {
    pub runner: Runner<A>,
    pub events: Vec<Event>,
    /// When the next frame starts.
    pub now: Nanos,
}

impl<A: App> Headless<A> {
    pub(crate) fn new(
        config: &Config,
        saves: Store,
        start: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<Self> {
        let host = Rc::new(Offscreen::new(config.gles)?);
        // SAFETY: the context is current, and `Context::renderer` makes it so again before each use.
        let device = unsafe { Device::new(|name| host.proc_address(name), config.msaa) }?;
        let window = Window::new(host, config.size, 1.0);
        let machine = Machine {
            device,
            window,
            attended: false,
            refresh_rate: Some(REFRESH_RATE),
            saves,
            clock: clock::now,
        };
        Ok(Self { runner: Runner::start(config, machine, start)?, events: Vec::new(), now: 0 })
    }

    pub(crate) fn frame(&mut self) -> Result<()> {
        self.runner.ctx.window.host.make_current();
        self.grant_requests();
        let now = self.now;
        if self.runner.frame(now, &mut self.events, None)? {
            self.runner.submit();
        }
        self.runner.end_frame(&Timeline { began: now, ready: now, swapped: now, released: now });
        self.runner.pacer.configure(self.runner.ctx.time.settings());
        self.now += self.runner.pacer.min_dt();
        Ok(())
    }

    /// Answers as an obliging window manager would.
    fn grant_requests(&mut self) {
        let window = &self.runner.ctx.window;
        let scale_factor = window.scale_factor;
        self.events.extend(window.requests.borrow_mut().drain(..).filter_map(|request| match request {
            Request::Size(size) => Some(Event::Resized {
                pixel_size: (size.as_vec2() * scale_factor).ceil().as_uvec2(),
                scale_factor,
            }),
            Request::Fullscreen(monitor) => Some(Event::FullscreenChanged { fullscreen: monitor.is_some() }),
            Request::Title(_) | Request::Cursor(_) => None,
        }));
    }

    pub(crate) fn stop(self, outcome: Result<()>) -> Result<A> {
        self.runner.stop(self.now, outcome)
    }
}

//! Runs a game with no window, on a virtual clock.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::host::{Offscreen, Signals, now};
use super::input::pasted;
use crate::app::App;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Result};
use crate::gfx::{Backbuffer, Device};
use crate::input::Event;
use crate::pacer::{Abilities, Presents};
use crate::runner::{Activity, Equipment, Host, Platform, Restartable, Runner, Start};
use crate::saves::{Store, folder_of};
use crate::time::{Moment, Span};
use crate::window::{Request, Window};

/// The commonest display.
pub(super) const REFRESH_RATE: f64 = 60.0;

const ABILITIES: Abilities = Abilities::without_swaps(Presents::Nowhere);

pub(super) fn run_headless(config: &Config, start: Start) -> Result<()> {
    let store = if config.is_smoke_test { Store::memory_over } else { Store::folder };
    let mut app = Restartable::new(start);
    let mut headless = Headless::open(config, store(folder_of(&config.id)), &mut app)?;
    let (signals, mut outcome) = (Signals::listen(), Ok(()));
    while outcome.is_ok() && headless.runner.is_running() {
        match signals.asked_to_end() {
            true => headless.runner.close(),
            false => outcome = headless.frame(&mut app),
        }
    }
    let outcome = headless.stop(&mut app, outcome);
    drop(app);
    outcome
}

pub(crate) struct Headless {
    pub runner: Runner,
    platform: Virtual,
    pub clipboard: String,
    /// For each gamepad, the strength of its rumble and when that ends.
    rumbles: BTreeMap<usize, (f32, Moment)>,
}

#[derive(Default)]
struct Virtual {
    /// When the next frame starts. The clock stands still during one.
    now: Moment,
    unanswered: Vec<Request>,
}

impl Platform for Virtual {
    fn abilities(&self) -> Abilities {
        ABILITIES
    }

    fn now(&self) -> Moment {
        self.now
    }

    fn backbuffer(&self) -> Option<Backbuffer> {
        None
    }

    fn present(&mut self, _swap: u64, _interval: u32) -> Result<()> {
        Ok(())
    }

    fn grant(&mut self, request: Request) {
        self.unanswered.push(request);
    }
}

impl Headless {
    pub(crate) fn start<A: App>(
        config: &Config,
        saves: Store,
        start: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<(A, Self)> {
        let (app, runner) = Runner::start(config, ABILITIES, Self::equipment(config, saves)?, start)?;
        Ok((app, Self::new(runner)))
    }

    pub(crate) fn open(config: &Config, saves: Store, host: &mut dyn Host) -> Result<Self> {
        Runner::open(config, ABILITIES, Self::equipment(config, saves)?, host).map(Self::new)
    }

    pub(super) fn for_playtest(
        config: &Config,
        saves: Store,
        activity: Arc<Mutex<Activity>>,
    ) -> Result<Self> {
        Runner::for_playtest(config, ABILITIES, Self::equipment(config, saves)?, activity).map(Self::new)
    }

    fn new(runner: Runner) -> Self {
        let (platform, clipboard, rumbles) = Default::default();
        Self { runner, platform, clipboard, rumbles }
    }

    fn equipment(config: &Config, saves: Store) -> Result<Equipment> {
        Ok(Equipment {
            device: Device::new(Rc::new(Offscreen::new(config.gles)?), config.msaa)?,
            window: Window::new(None, config.size, 1.0),
            saves,
            seed: 0,
            refresh_rate: Some(REFRESH_RATE),
            stopwatch: now,
        })
    }

    pub(crate) fn frame(&mut self, app: &mut dyn Host) -> Result<()> {
        self.answer_requests();
        self.runner.frame(app, &mut self.platform)?;
        self.stall(self.runner.frame_time());
        Ok(())
    }

    /// As an obliging window manager would.
    pub(crate) fn answer_requests(&mut self) {
        // A test may have made some between frames.
        self.runner.grant_requests(&mut self.platform);
        let scale_factor = self.runner.ctx().window().scale_factor();
        for request in self.platform.unanswered.drain(..) {
            let inbox = self.runner.inbox();
            match request {
                Request::Size(size) => {
                    inbox.push(Event::Resized {
                        pixel_size: (size.as_vec2() * scale_factor).ceil().as_uvec2(),
                        scale_factor,
                    });
                }
                Request::Fullscreen(monitor) => {
                    inbox.push(Event::FullscreenChanged { fullscreen: monitor.is_some() })
                }
                Request::Copy(text) => self.clipboard = text,
                Request::Paste => inbox.extend(pasted(&self.clipboard)),
                Request::Rumble { gamepad, strength, seconds } => {
                    self.rumbles
                        .insert(gamepad, (strength, self.platform.now + Span::from_secs(seconds.into())));
                }
                _ => {}
            }
        }
    }

    pub(super) fn forget_requests(&mut self) {
        self.platform.unanswered.clear();
    }

    pub(super) fn renew_pacer(&mut self, hz: f64) {
        self.runner.renew_pacer(ABILITIES, hz, self.platform.now);
    }

    pub(crate) fn rumble(&self, gamepad: usize) -> f32 {
        self.rumbles
            .get(&gamepad)
            .filter(|&&(_, end)| end > self.platform.now)
            .map_or(0.0, |&(strength, _)| strength)
    }

    /// Puts the next frame off.
    pub(crate) fn stall(&mut self, span: Span) {
        self.platform.now = self.platform.now + span;
    }

    pub(crate) fn set_refresh_rate(&mut self, hz: f64) {
        let before = self.runner.frame_time();
        self.runner.report_rate(Some(hz));
        self.stall(self.runner.frame_time() - before);
    }

    pub(crate) fn stop(&mut self, app: &mut dyn Host, outcome: Result<()>) -> Result<()> {
        self.runner.stop(app, self.platform.now, outcome)
    }
}

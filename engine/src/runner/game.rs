//! Calls a game's hooks. Everything that reaches them from outside is written to the tape, or read from it.

use std::cell::Cell;

use super::observer::Observer;
use super::witness::Witness;
use crate::app::App;
use crate::config::HAS_DEV;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{Backbuffer, GpuTimer, LastPicture};
use crate::input::{Event, TouchPhase};
use crate::overlay::OverlayView;
use crate::profile::{Hook, Profiler};
use crate::random::with_fastrand;
use crate::recording::Entry;
use crate::time::{Moment, Span, Tick};

/// A recorded dt up to this long is always played, whatever the game's `max_dt` is now.
const ALWAYS_BELIEVED: Span = Span::secs(10);

pub(super) struct Game {
    pub overlay: OverlayView,
    pub profiler: Profiler,
    pub gpu: GpuTimer,
    pub hooks: Hooks,
    pub witness: Witness,
    /// Whether live frames are drawn into a render target too, so that their pixels can be read.
    pub off_screen: bool,
    /// Whether the engine may lower the render scale at any frame.
    pub scales_itself: bool,
    /// A copy of the last frame. It is kept only under `cargo pageflip dev`.
    pub picture: Option<LastPicture>,
    pub ctx: Context,
}

/// The setup that is needed around each call of the game's own code.
#[derive(Default)]
pub(super) struct Hooks {
    /// The state of `fastrand`'s global generator, as the game sees it.
    pub fastrand: Cell<u64>,
    /// Whether this frame's drawing calls go into a fingerprint.
    tallies: bool,
    pub observer: Option<Observer>,
}

impl Hooks {
    pub(super) fn call(&self, hook: &'static str, code: impl FnOnce() -> AppResult) -> Result<()> {
        let code = || with_fastrand(&self.fastrand, code);
        let outcome = match self.observer() {
            Some(observer) => observer.during(hook, code),
            None => code(),
        };
        outcome.map_err(|error| Error::from_hook(hook, error))
    }

    /// `None` outside a playtest. A shipped game holds none of the code that this guards.
    pub(super) fn observer(&self) -> Option<&Observer> {
        self.observer.as_ref().filter(|_| HAS_DEV)
    }

    pub(super) fn draw(&self, ctx: &Context, code: impl FnOnce() -> AppResult) -> Result<()> {
        ctx.tally.set_on(self.tallies || ctx.tally.wants_sightings());
        let drawn = self.call("render", code);
        ctx.tally.set_on(false);
        drawn
    }
}

/// What a recording held for one frame.
#[derive(Default)]
pub(super) struct Replayed {
    pub dt: Span,
    pub is_seen: bool,
}

impl Game {
    /// Plays the tape's next frame, or stops early at a fault. `is_seen` is called after the frame's entries have
    /// been read.
    pub(super) fn replay_frame(
        &mut self,
        app: &mut dyn App,
        backbuffer: Option<Backbuffer>,
        is_seen: impl FnOnce(&Context) -> bool,
    ) -> Result<Replayed> {
        let mut replayed = Replayed::default();
        while let Some(step) = self.ctx.tape.next_if(|step| self.comes_before_update(step)) {
            match step {
                Entry::Event(event) => self.input(app, event)?,
                Entry::FileChanged(file, bytes) => self.ctx.watchers.deliver_recorded(file, bytes),
                Entry::RenderScale(share) => self.set_auto_scale(share),
                _ => {}
            }
        }
        if let Some(Entry::Update(tick)) = self.ctx.tape.next_if(|step| self.is_believable_update(step)) {
            self.update(app, tick, 1.0)?;
            replayed.dt = tick.dt;
        }
        if let Some(Entry::RenderScale(share)) =
            self.ctx.tape.next_if(|step| matches!(step, Entry::RenderScale(_)))
        {
            self.set_auto_scale(share);
        }
        if self.ctx.tape.next_if(|step| *step == Entry::Render).is_some() {
            replayed.is_seen = is_seen(&self.ctx);
            self.draw(app, backbuffer.filter(|_| replayed.is_seen), replayed.is_seen)?;
        }
        Ok(replayed)
    }

    /// Whether `step` comes before the frame's update. A job's step is also done here, because it must stay on the
    /// tape if the game has no such job.
    fn comes_before_update(&self, step: &Entry) -> bool {
        match *step {
            Entry::JobDone(job) => {
                self.ctx.jobs.finish(&self.ctx, job) || self.ctx.tape.went_another_way("a job is missing")
            }
            _ => !matches!(step, Entry::Update(_) | Entry::Render),
        }
    }

    /// Whether `step` is an update with a plausible dt. With fixed steps, one huge dt could cost a game minutes and
    /// gigabytes.
    fn is_believable_update(&self, step: &Entry) -> bool {
        let (Entry::Update(Tick { dt, .. }), max_dt) = (step, self.ctx.time.settings().max_dt) else {
            return false;
        };
        let is_believable = *dt <= ALWAYS_BELIEVED.max(max_dt + max_dt);
        if !is_believable {
            let (frame, dt, max_dt) = (self.ctx.time.frame_count() + 1, dt.as_secs(), max_dt.as_secs());
            self.ctx
                .tape
                .stop(format_args!("frame {frame} has a dt of {dt} s, and this game's max_dt is {max_dt} s"));
        }
        is_believable
    }

    /// Renders a frame. From time to time it also records a fingerprint, or compares one with the recorded one.
    pub(super) fn draw(
        &mut self,
        app: &mut dyn App,
        backbuffer: Option<Backbuffer>,
        is_seen: bool,
    ) -> Result<()> {
        let recorded = self.ctx.tape.fingerprint();
        self.hooks.tallies = recorded.is_some() || self.witness.is_due(&self.ctx);
        self.render(app, backbuffer, is_seen)?;
        if self.hooks.tallies {
            self.witness.look(app, &self.ctx, recorded);
        }
        Ok(())
    }

    pub(super) fn set_auto_scale(&mut self, share: f32) {
        if std::mem::replace(&mut self.ctx.auto_scale, share) != share {
            self.ctx.tape.record(&Entry::RenderScale(share));
        }
    }

    /// Gives the game the jobs that have finished, and the watched files that were saved.
    pub(super) fn live_news(&mut self, stopwatch: fn() -> Moment) {
        self.ctx.jobs.advance(&self.ctx, stopwatch, |job| self.ctx.tape.record(&Entry::JobDone(job)));
        self.deliver_saved_files();
    }

    pub(super) fn deliver_saved_files(&mut self) {
        for (file, bytes) in std::mem::take(&mut self.ctx.watchers.news) {
            self.ctx.tape.record(&Entry::FileChanged(file, bytes.clone()));
            self.ctx.watchers.deliver(file, bytes);
        }
    }

    pub(super) fn live_event(&mut self, app: &mut dyn App, event: Event) -> Result<()> {
        let placed = event.clone().map_position(|position| self.ctx.layout().to_game(position));
        if self.ctx.thumbs.borrow().claims(&self.on_ui(&placed), self.ctx.ui_size()) {
            return self.input(app, placed);
        }
        // The system sends these events even while the player is using another window. It does not do so with keys.
        let global = matches!(
            event,
            Event::MouseMotion { .. } | Event::GamepadPressed { .. } | Event::GamepadMoved { .. }
        );
        if (global && !self.ctx.window.focused)
            || !self.ctx.input.is_news(&event)
            || !self.ctx.window.is_news(&event)
        {
            return Ok(());
        }
        let as_mouse = self.ctx.input.as_mouse(&event);
        let unplugged = match event {
            Event::GamepadDisconnected { gamepad } => self.ctx.input.held_only_by(gamepad),
            _ => Vec::new(),
        };
        // The game hears of the cause first, and then of what that cancels.
        self.input(app, placed)?;
        for button in unplugged {
            self.input(app, Event::ButtonCancelled { button })?;
        }
        if event == Event::FocusLost {
            self.release_all(app, |_| false)?;
        }
        if let Event::ButtonCancelled { button } = event
            && let Some(release) = self.ctx.input.key_release(button)
        {
            self.input(app, release)?;
        }
        for mouse_event in as_mouse.into_iter().flatten() {
            // While it handled the touch, the game may have put a touch control under the finger. The finger is then
            // not a mouse.
            if !matches!(event, Event::Touch { id, .. } if self.ctx.thumbs.get_mut().has(id)) {
                self.live_event(app, mouse_event)?;
            }
        }
        Ok(())
    }

    /// Cancels every thumb, finger and button, but leaves out the events for which `is_spared` is true.
    pub(super) fn release_all(
        &mut self,
        app: &mut dyn App,
        is_spared: impl Fn(&Event) -> bool,
    ) -> Result<()> {
        // Cancel the touch controls first, because they hold keys too.
        let thumbs: Vec<_> = self.ctx.thumbs.get_mut().cancellations().collect();
        thumbs.into_iter().try_for_each(|event| self.input(app, event))?;
        let others: Vec<_> = self.ctx.input.cancellations().filter(|event| !is_spared(event)).collect();
        others.into_iter().try_for_each(|event| self.input(app, event))
    }

    fn input(&mut self, app: &mut dyn App, event: Event) -> Result<()> {
        self.ctx.tape.record(&Entry::Event(event.clone()));
        // A frame with no update and no render is not on the tape. So in such frames, treat each event as a frame of
        // its own.
        if self.ctx.is_paused() && self.ctx.window.hidden {
            self.ctx.input.end_frame();
        }
        self.cancel_taken_fingers(app)?;
        self.ctx.input.notice_device(&event);
        let (on_ui, window) = (self.on_ui(&event), self.ctx.ui_size());
        let is_a_thumbs = self.ctx.thumbs.get_mut().claims(&on_ui, window);
        self.ctx.thumbs.get_mut().apply(&on_ui, window);
        if !is_a_thumbs {
            self.deliver(app, &event)?;
        }
        let has_acted = matches!(event, Event::Touch { phase: TouchPhase::Moved | TouchPhase::Ended, .. });
        self.press_for_thumbs(app, is_a_thumbs && has_acted)
    }

    fn on_ui(&self, event: &Event) -> Event {
        event.clone().map_position(|position| self.ctx.to_ui(position))
    }

    /// Ends the game's touches that a new stick has taken over. A replay does so again, so the tape has no entry for it.
    fn cancel_taken_fingers(&mut self, app: &mut dyn App) -> Result<()> {
        while let Some(taken) = self.ctx.input.touches().iter().find(|it| self.ctx.thumbs.borrow().has(it.id))
        {
            let cancellation = taken.cancellation();
            let [_, click] = self.ctx.input.as_mouse(&cancellation);
            self.deliver(app, &cancellation)?;
            if let Some(click) = click.filter(|click| self.ctx.input.is_news(click)) {
                self.deliver(app, &click)?;
            }
        }
        Ok(())
    }

    /// Sends the presses that the touch controls make. They are not recorded: a replay makes them again from the
    /// touches. `has_acted` says that the player has just moved or lifted a thumb.
    fn press_for_thumbs(&mut self, app: &mut dyn App, has_acted: bool) -> Result<()> {
        let Context { input, thumbs, .. } = &mut self.ctx;
        input.thumb_travel.clear();
        input.thumb_travel.extend(thumbs.get_mut().travel());
        while let Some((button, change)) = self.ctx.thumbs.get_mut().next_change(has_acted) {
            for event in self.ctx.input.change_by_thumb(button, change).into_iter().flatten() {
                self.deliver(app, &event)?;
            }
        }
        Ok(())
    }

    fn deliver(&mut self, app: &mut dyn App, event: &Event) -> Result<()> {
        self.ctx.input.apply(event);
        self.ctx.window.apply(event);
        if *event == Event::CloseRequested {
            self.ctx.quit();
        }
        self.hooks.call("input", || app.input(&mut self.ctx, event))
    }

    pub(super) fn update(&mut self, app: &mut dyn App, paced: Tick, speed: f64) -> Result<()> {
        let tick = if speed == 1.0 {
            paced
        } else {
            Tick { dt: paced.dt * speed, min_dt: paced.min_dt * speed, ..paced }
        };
        self.ctx.tape.record(&Entry::Update(tick));
        // The game may have changed its touch controls.
        self.cancel_taken_fingers(app)?;
        self.press_for_thumbs(app, false)?;
        self.ctx.time.advance(tick);
        #[cfg(feature = "audio")]
        self.ctx.audio.advance(tick.dt + tick.dropped);
        self.profiler.lap(Hook::Input);
        self.profiler.updating(self.ctx.time.frame_count(), paced);
        let dt = self.ctx.time.dt();
        self.hooks.call("update", || app.update(&mut self.ctx, dt))?;
        self.profiler.lap(Hook::Update);
        Ok(())
    }
}

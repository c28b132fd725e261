//! Calls a game's hooks. Whatever reaches them from outside goes by the tape.

use std::path::Path;
use std::rc::Rc;

use crate::app::App;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{Backbuffer, GpuTimer};
use crate::input::Event;
use crate::overlay::OverlayView;
use crate::profile::{Hook, Profiler};
use crate::recording::{Entry, Header, Playback, State, Tape};
use crate::time::{Moment, Span, Tick, Time};

/// A recorded dt up to this long is played, whatever the game now allows.
const ALWAYS_BELIEVED: Span = Span::secs(10);

pub(super) struct Game {
    pub overlay: OverlayView,
    pub profiler: Profiler,
    pub gpu: GpuTimer,
    pub tape: Rc<Tape>,
    pub header: Header,
    /// Live frames too are drawn into a target, from which they can be read.
    pub off_screen: bool,
    /// The engine may lower the render scale at any frame.
    pub scales_itself: bool,
    /// Until it goes live, a recording's frames are drawn into a target of their own size.
    pub is_live: bool,
    /// That target shows the game as it is now.
    pub has_picture: bool,
    pub ctx: Context,
}

/// What a recording held for one frame.
pub(super) struct Replayed {
    pub dt: Span,
    pub rendered: bool,
    pub is_empty: bool,
}

impl Game {
    /// Sets all that a game can read before its first frame.
    pub(super) fn set_beginning(&mut self) {
        let (Header { pixel_size, scale_factor, fullscreen, tick, ignores_taps, .. }, ctx) =
            (self.header, &mut self.ctx);
        (ctx.window.pixel_size, ctx.window.scale_factor) = (pixel_size, scale_factor);
        (ctx.window.fullscreen, ctx.window.focused, ctx.window.hidden) = (fullscreen, true, false);
        (ctx.time, ctx.input, ctx.auto_scale) =
            (Time::new(ctx.time.settings(), tick), Default::default(), 1.0);
        ctx.input.ignores_taps = ignores_taps;
    }

    /// Goes back to the start of a recording, and records anew.
    pub(super) fn reopen(&mut self, path: &Path) -> Result<()> {
        self.header = self.tape.open(Some(Playback::Resume(path.into())), Some(path), self.header)?;
        self.set_beginning();
        Ok(())
    }

    /// From here on, what the game does is not heard, and leaves the real saves alone.
    pub(super) fn fall_silent(&mut self) {
        self.is_live = false;
        self.ctx.saves.set_catching_up(true);
        #[cfg(feature = "audio")]
        self.ctx.audio.hold();
    }

    /// Ends that, and lets go of whatever the recording held down.
    pub(super) fn go_live(&mut self, app: &mut dyn App) -> Result<()> {
        self.is_live = true;
        self.ctx.saves.set_catching_up(false);
        #[cfg(feature = "audio")]
        self.ctx.audio.release();
        self.release_all(app)
    }

    /// Records the game's own state, if it has one and no job is under way. Returns its size.
    pub(super) fn keep_state(&self, app: &dyn App) -> usize {
        let Context { time, jobs, .. } = &self.ctx;
        let _scope = self.ctx.scope("save_state");
        let Some(bytes) = (time.frame_count() > 0 && jobs.is_idle()).then(|| app.save_state()).flatten()
        else {
            return 0;
        };
        let (size, time_scale, jobs_started) = (bytes.len(), time.scale(), jobs.started.get());
        self.tape.record(&Entry::State(State {
            bytes,
            was_loaded: false,
            elapsed: time.elapsed,
            time_scale,
            jobs_started,
        }));
        size
    }

    /// For a game that has just been made. The sounds that it started with have played for `time` since.
    #[cfg_attr(not(feature = "audio"), expect(unused_variables))]
    pub(super) fn load_state(&mut self, app: &mut dyn App, state: &State, time: Span) -> AppResult {
        #[cfg(feature = "audio")]
        let sounds = self.ctx.audio.begin_skip(time);
        let loaded = app.load_state(&mut self.ctx, &state.bytes);
        #[cfg(feature = "audio")]
        self.ctx.audio.end_skip(time, loaded.is_ok().then_some(sounds));
        loaded
    }

    /// Brings the engine to where the game is, now that it has loaded the `state` that follows so many `steps`.
    pub(super) fn skip_to(&mut self, steps: u64, state: State) -> Result<()> {
        let (tape, ctx) = (&self.tape, &mut self.ctx);
        while let Some(entry) = tape.next()? {
            match &entry {
                Entry::State(_) if tape.steps.get() >= steps => break,
                Entry::Event(event) => {
                    ctx.input.notice_device(event);
                    ctx.input.apply(event);
                    ctx.window.apply(event);
                    ctx.input.end_frame();
                }
                Entry::Update(tick) => ctx.time.advance(*tick),
                Entry::JobDone(job) => _ = ctx.jobs.finish(ctx, *job),
                Entry::RenderScale(share) => ctx.auto_scale = *share,
                _ => {}
            }
            tape.record(&entry);
        }
        (ctx.time.elapsed, self.has_picture) = (state.elapsed, false);
        ctx.time.scale.set(state.time_scale);
        ctx.jobs.started.set(state.jobs_started);
        tape.record(&Entry::State(State { was_loaded: true, ..state }));
        Ok(())
    }

    /// Nothing is drawn to the screen before the tape's step `seen_from`.
    pub(super) fn replay_frame(
        &mut self,
        app: &mut dyn App,
        backbuffer: Option<Backbuffer>,
        seen_from: u64,
    ) -> Result<Replayed> {
        let mut replayed = Replayed { dt: Span::ZERO, rendered: false, is_empty: true };
        let between_frames = |entry: &Entry| {
            matches!(
                entry,
                Entry::Event(_) | Entry::JobDone(_) | Entry::FileChanged(..) | Entry::RenderScale(_)
            )
        };
        while let Some(entry) = self.tape.next_if(between_frames)? {
            match entry {
                Entry::Event(event) => self.input(app, event)?,
                // A resumed game has read the file as it is now.
                Entry::FileChanged(file, bytes) if self.tape.is_replay() => {
                    self.ctx.watchers.deliver(file, bytes)
                }
                Entry::JobDone(job) if self.ctx.jobs.finish(&self.ctx, job) => self.tape.record(&entry),
                Entry::JobDone(_) => {
                    self.tape.went_another_way(self.ctx.time.frame_count(), "a job is missing")?
                }
                Entry::RenderScale(share) => self.set_auto_scale(share),
                _ => {}
            }
            replayed.is_empty = false;
        }
        if let Some(Entry::Update(tick)) = self.tape.next_if(|entry| matches!(entry, Entry::Update(_)))? {
            self.check_believable(tick.dt)?;
            if self.tape.is_reading() {
                self.update(app, tick, 1.0)?;
            }
            (replayed.dt, replayed.is_empty) = (tick.dt, false);
        }
        if self.tape.next_if(|entry| matches!(entry, Entry::Render))?.is_some() {
            self.render(app, backbuffer, self.tape.steps.get() >= seen_from)?;
            (replayed.rendered, replayed.is_empty) = (true, false);
        }
        Ok(replayed)
    }

    pub(super) fn set_auto_scale(&mut self, share: f32) {
        if std::mem::replace(&mut self.ctx.auto_scale, share) != share {
            self.tape.record(&Entry::RenderScale(share));
        }
    }

    /// A game's fixed steps can make one huge dt cost minutes and gigabytes.
    fn check_believable(&self, dt: Span) -> Result<()> {
        let max_dt = self.ctx.time.settings().max_dt;
        if dt <= ALWAYS_BELIEVED.max(max_dt + max_dt) {
            return Ok(());
        }
        let (frame, dt, max_dt) = (self.ctx.time.frame_count() + 1, dt.as_secs(), max_dt.as_secs());
        self.tape
            .refuse(format_args!("frame {frame} has a dt of {dt} s, and this game's max_dt is {max_dt} s"))
    }

    /// Jobs that are done, and watched files that were saved.
    pub(super) fn live_news(&mut self, stopwatch: fn() -> Moment) {
        self.ctx.jobs.advance(&self.ctx, stopwatch, |job| self.tape.record(&Entry::JobDone(job)));
        self.deliver_saved_files();
    }

    pub(super) fn deliver_saved_files(&mut self) {
        for (file, bytes) in std::mem::take(&mut self.ctx.watchers.news) {
            self.tape.record(&Entry::FileChanged(file, bytes.clone()));
            self.ctx.watchers.deliver(file, bytes);
        }
    }

    pub(super) fn live_event(&mut self, app: &mut dyn App, event: Event) -> Result<()> {
        let placed = event.clone().map_position(|position| self.ctx.layout().to_game(position));
        if self.ctx.thumbs.borrow().claims(&self.on_ui(&placed), self.ctx.ui_size()) {
            return self.input(app, placed);
        }
        // Unlike keys, these come whichever window the player is using.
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
        if event == Event::FocusLost {
            self.release_all(app)?;
        }
        let as_mouse = self.ctx.input.as_mouse(&event);
        self.input(app, placed)?;
        as_mouse.into_iter().flatten().try_for_each(|event| self.live_event(app, event))
    }

    fn release_all(&mut self, app: &mut dyn App) -> Result<()> {
        let releases: Vec<_> = self.ctx.input.held_releases().collect();
        releases.into_iter().try_for_each(|release| self.input(app, release))
    }

    fn input(&mut self, app: &mut dyn App, event: Event) -> Result<()> {
        self.tape.record(&Entry::Event(event.clone()));
        // Frames with neither update nor render leave no mark on a tape, so there each event stands alone.
        if self.ctx.is_paused() && self.ctx.window.hidden {
            self.ctx.input.end_frame();
        }
        self.ctx.input.notice_device(&event);
        let (on_ui, window) = (self.on_ui(&event), self.ctx.ui_size());
        let is_a_thumbs = self.ctx.thumbs.get_mut().claims(&on_ui, window);
        self.ctx.thumbs.get_mut().apply(&on_ui, window);
        if !is_a_thumbs {
            self.deliver(app, &event)?;
        }
        self.press_for_thumbs(app)
    }

    fn on_ui(&self, event: &Event) -> Event {
        event.clone().map_position(|position| self.ctx.to_ui(position))
    }

    /// The tape has the touches, from which a replay makes these presses again.
    fn press_for_thumbs(&mut self, app: &mut dyn App) -> Result<()> {
        let Context { input, thumbs, .. } = &mut self.ctx;
        input.thumb_travel.clear();
        input.thumb_travel.extend(thumbs.get_mut().travel());
        while let Some((button, down)) = self.ctx.thumbs.get_mut().next_change() {
            if let Some(event) = self.ctx.input.set_by_thumb(button, down) {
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
        app.input(&mut self.ctx, event).map_err(|error| Error::from_hook("input", error))
    }

    pub(super) fn update(&mut self, app: &mut dyn App, paced: Tick, speed: f64) -> Result<()> {
        let tick = if speed == 1.0 {
            paced
        } else {
            Tick { dt: paced.dt * speed, min_dt: paced.min_dt * speed, ..paced }
        };
        self.has_picture = false;
        self.tape.record(&Entry::Update(tick));
        // The game may have changed its controls.
        self.press_for_thumbs(app)?;
        self.ctx.time.advance(tick);
        #[cfg(feature = "audio")]
        self.ctx.audio.advance(tick.dt + tick.dropped);
        self.profiler.lap(Hook::Input);
        self.profiler.updating(self.ctx.time.frame_count(), paced);
        let dt = self.ctx.time.dt();
        app.update(&mut self.ctx, dt).map_err(|error| Error::from_hook("update", error))?;
        self.profiler.lap(Hook::Update);
        Ok(())
    }
}

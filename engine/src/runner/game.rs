//! Calls a game's hooks. Whatever reaches them from outside goes by the tape.

use std::rc::Rc;

use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::{Backbuffer, GpuTimer, Screen};
use crate::input::Event;
use crate::overlay::{OverlayView, draw_touch_controls};
use crate::profile::{Hook, Profiler};
use crate::recording::{Entry, Tape};
use crate::time::{Moment, Span, Tick};

/// A replay that has fallen further behind than this does not race to catch up.
const MOST_BEHIND: Span = Span::millis(250);
/// A recorded dt up to this long is played, whatever the game now allows.
const ALWAYS_BELIEVED: Span = Span::secs(10);

pub(super) struct Game {
    pub overlay: OverlayView,
    pub profiler: Profiler,
    pub gpu: GpuTimer,
    pub tape: Rc<Tape>,
    /// Frames are drawn into a target, from which they can be read.
    pub off_screen: bool,
    /// When the next recorded frame is due, for a replay to run at its true speed.
    pub replay_due: Moment,
    pub ctx: Context,
}

/// What a recording held for one frame.
#[derive(PartialEq)]
pub(super) enum Replayed {
    Nothing,
    Undrawn,
    Drawn,
}

impl Game {
    pub(super) fn replay_frame(
        &mut self,
        app: &mut dyn App,
        now: Moment,
        backbuffer: Option<Backbuffer>,
    ) -> Result<Replayed> {
        let mut replayed = Replayed::Nothing;
        let between_frames =
            |entry: &Entry| matches!(entry, Entry::Event(_) | Entry::JobDone(_) | Entry::FileChanged(..));
        while let Some(entry) = self.tape.next_if(between_frames)? {
            match entry {
                Entry::Event(event) => self.input(app, event)?,
                Entry::FileChanged(file, bytes) => self.ctx.watchers.deliver(file, bytes),
                Entry::JobDone(job) if !self.ctx.jobs.finish(&self.ctx, job) => {
                    return Err(self.tape.went_another_way(self.ctx.time.frame_count(), "a job is missing"));
                }
                _ => {}
            }
            replayed = Replayed::Undrawn;
        }
        if let Some(Entry::Update(tick)) = self.tape.next_if(|entry| matches!(entry, Entry::Update(_)))? {
            self.check_believable(tick.dt)?;
            self.replay_due = self.replay_due.max(now - MOST_BEHIND) + tick.dt;
            self.update(app, tick)?;
            replayed = Replayed::Undrawn;
        }
        if self.tape.next_if(|entry| matches!(entry, Entry::Render))?.is_some() {
            self.render(app, backbuffer)?;
            replayed = Replayed::Drawn;
        }
        Ok(replayed)
    }

    /// A game's fixed steps can make one huge dt cost minutes and gigabytes.
    fn check_believable(&self, dt: Span) -> Result<()> {
        let max_dt = self.ctx.time.settings().max_dt;
        if dt <= ALWAYS_BELIEVED.max(max_dt + max_dt) {
            return Ok(());
        }
        let (frame, dt, max_dt) = (self.ctx.time.frame_count() + 1, dt.as_secs(), max_dt.as_secs());
        Err(self
            .tape
            .refusal(format!("frame {frame} has a dt of {dt} s, and this game's max_dt is {max_dt} s")))
    }

    /// Jobs that are done, and watched files that were saved.
    pub(super) fn live_news(&mut self, stopwatch: fn() -> Moment) {
        self.ctx.jobs.advance(&self.ctx, stopwatch, |job| self.tape.record(&Entry::JobDone(job)));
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
            let releases: Vec<_> = self.ctx.input.held_releases().collect();
            releases.into_iter().try_for_each(|release| self.input(app, release))?;
        }
        let as_mouse = self.ctx.input.as_mouse(&event);
        self.input(app, placed)?;
        as_mouse.into_iter().flatten().try_for_each(|event| self.live_event(app, event))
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

    pub(super) fn update(&mut self, app: &mut dyn App, tick: Tick) -> Result<()> {
        self.tape.record(&Entry::Update(tick));
        // The game may have changed its controls.
        self.press_for_thumbs(app)?;
        self.ctx.time.advance(tick);
        #[cfg(feature = "audio")]
        self.ctx.audio.advance(tick.dt + tick.dropped);
        self.profiler.lap(Hook::Input);
        self.profiler.updating(self.ctx.time.frame_count(), tick);
        let dt = self.ctx.time.dt();
        app.update(&mut self.ctx, dt).map_err(|error| Error::from_hook("update", error))?;
        self.profiler.lap(Hook::Update);
        Ok(())
    }

    pub(super) fn render(&mut self, app: &mut dyn App, backbuffer: Option<Backbuffer>) -> Result<()> {
        let (ctx, layout) = (&self.ctx, self.ctx.layout());
        self.tape.record(&Entry::Render);
        self.gpu.begin(&ctx.renderer().device);
        self.overlay.paint(ctx)?;
        let screen = Screen::begin(ctx, layout, self.off_screen)?;
        app.render(&mut screen.game()).map_err(|error| Error::from_hook("render", error))?;
        ctx.renderer().flush();
        let calls = ctx.renderer().draw_calls;
        let mut above = screen.above_game();
        // Copying a canvas is not the game's doing.
        ctx.renderer().flush();
        ctx.renderer().draw_calls = calls;
        app.render_over_canvas(&mut screen.ui(ctx.window.scale_factor))
            .map_err(|error| Error::from_hook("render", error))?;
        ctx.renderer().flush();
        self.profiler.drew(ctx.renderer().draw_calls, layout.pixels.as_vec2().element_product() as u64);
        draw_touch_controls(&mut screen.ui(ctx.window.scale_factor));
        self.overlay.draw(&mut above);
        screen.end(backbuffer)
    }
}

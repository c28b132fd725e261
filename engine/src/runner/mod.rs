//! Runs a game's frames. Windowed, headless and replayed runs all go through [`Runner::frame`].

mod profiler;
mod start;
mod tape;
mod trace;

use std::path::PathBuf;
use std::rc::Rc;

use glam::UVec2;
use profiler::{Phase, Profiler};
pub(crate) use start::Machine;
pub(crate) use tape::Tape;

use crate::gfx::Screen;
use crate::overlay::OverlayView;
use crate::recording::Entry;
use crate::time::pacer::{Pacer, SwapPlan, Timeline};
use crate::time::{MILLISECOND, Nanos, Tick};
use crate::{App, Context, Error, Event, Result};

/// How often a paused game is drawn, and files are checked for changes.
const IDLE_INTERVAL: Nanos = 250 * MILLISECOND;
/// A paused game answers events, such as a resize, this quickly.
const IDLE_RESPONSE: Nanos = 30 * MILLISECOND;

/// The real window.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub size: UVec2,
    pub has_alpha: bool,
}

/// A reason to stop that the game cannot refuse.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    TapeEnded,
    ReplayClosed,
}

pub(crate) struct Runner<A> {
    /// First, so that the game is dropped while the engine still stands.
    pub app: A,
    overlay: OverlayView,
    profiler: Profiler,
    pub pacer: Pacer,
    tape: Rc<Tape>,
    attended: bool,
    off_screen: bool,
    screenshot: Option<PathBuf>,
    frame_limit: Option<u64>,
    began: Nanos,
    reload_at: Nanos,
    /// When the next recorded frame is due, for a replay to run at its true speed.
    replay_due: Nanos,
    ending: Option<Ending>,
    pub ctx: Context,
}

impl<A: App> Runner<A> {
    /// Runs one frame that starts at `now`, up to the swap. Returns whether it drew.
    pub(crate) fn frame(
        &mut self,
        now: Nanos,
        events: &mut Vec<Event>,
        output: Option<Output>,
    ) -> Result<bool> {
        // Waiting for a window that turned out to be hidden is no stall.
        let last_ended =
            if events.contains(&Event::Hidden) { now.min(self.began + self.pacer.min_dt()) } else { now };
        self.profiler.end_frame(last_ended, &mut self.ctx, &self.pacer);
        self.profiler.begin_frame(now);
        self.began = now;
        self.reload_assets(now);
        events.iter().for_each(|event| self.overlay.input(&self.ctx, event));
        if self.tape.is_replaying() {
            return self.replay_frame(now, events, output);
        }

        for event in events.drain(..) {
            self.live_event(event)?;
        }
        self.pacer.set_on_screen(self.attended && !self.ctx.window.hidden);
        if self.ctx.is_paused() {
            self.pacer.pause();
        } else {
            self.pacer.configure(self.ctx.time.settings());
            let tick = self.pacer.begin_frame(now);
            self.update(tick)?;
        }
        if !self.ctx.window.hidden {
            self.render(output)?;
        }
        Ok(!self.ctx.window.hidden)
    }

    fn replay_frame(&mut self, now: Nanos, live: &mut Vec<Event>, output: Option<Output>) -> Result<bool> {
        if live.drain(..).any(|event| event == Event::CloseRequested) {
            self.ending = Some(Ending::ReplayClosed);
        }
        let mut played = false;
        while let Some(Entry::Event(event)) = self.tape.next_if(|entry| matches!(entry, Entry::Event(_)))? {
            self.input(event)?;
            played = true;
        }
        if let Some(Entry::Update(tick)) = self.tape.next_if(|entry| matches!(entry, Entry::Update(_)))? {
            self.replay_due = self.replay_due.max(now - IDLE_INTERVAL) + tick.dt;
            self.update(tick)?;
            played = true;
        }
        let drawn = self.tape.next_if(|entry| matches!(entry, Entry::Render))?.is_some();
        if drawn {
            self.render(output)?;
        }
        // What is left, if the game could not take it, is the saves of its `exit` hook.
        if !(played || drawn) || self.tape.is_at_end()? {
            self.ending.get_or_insert(Ending::TapeEnded);
        }
        Ok(drawn)
    }

    fn live_event(&mut self, event: Event) -> Result<()> {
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
            releases.into_iter().try_for_each(|release| self.input(release))?;
        }
        self.input(event.map_position(|position| self.ctx.layout().to_game(position)))
    }

    fn input(&mut self, event: Event) -> Result<()> {
        self.tape.record(&Entry::Event(event.clone()));
        let was_paused = self.ctx.is_paused();
        // Frames with neither update nor render leave no mark on a tape, so there each event stands alone.
        if was_paused && self.ctx.window.hidden {
            self.ctx.input.end_frame();
        }
        self.ctx.input.apply(&event);
        self.ctx.window.apply(&event);
        if self.ctx.is_paused() != was_paused {
            self.pacer.pause();
            #[cfg(feature = "audio")]
            self.ctx.audio.set_paused(!was_paused);
        }
        if event == Event::CloseRequested {
            self.ctx.quit();
        }
        self.app.input(&mut self.ctx, &event).map_err(|error| Error::from_hook("input", error))
    }

    fn update(&mut self, tick: Tick) -> Result<()> {
        self.tape.record(&Entry::Update(tick));
        self.ctx.time.advance(tick);
        self.profiler.begin_update(tick, &self.ctx);
        let dt = self.ctx.time.dt();
        self.app.update(&mut self.ctx, dt).map_err(|error| Error::from_hook("update", error))?;
        self.profiler.lap(Phase::Update, &self.ctx);
        Ok(())
    }

    fn render(&mut self, output: Option<Output>) -> Result<()> {
        self.tape.record(&Entry::Render);
        self.overlay.paint(&self.ctx)?;
        let screen = Screen::begin(&self.ctx, self.off_screen)?;
        self.profiler.begin_render(&self.ctx);
        self.app.render(&mut screen.game()).map_err(|error| Error::from_hook("render", error))?;
        self.profiler.end_game_render(&self.ctx);
        self.overlay.draw(&mut screen.above_game());
        screen.end(output.map(|output| output.size), output.is_some_and(|output| output.has_alpha))
    }

    fn reload_assets(&mut self, now: Nanos) {
        if now >= self.reload_at {
            self.reload_at = now + IDLE_INTERVAL;
            let renderer = &mut *self.ctx.renderer();
            renderer.reloader.poll(&renderer.device);
        }
    }

    /// Hands the frame to the GPU, and says how to swap it.
    pub(crate) fn submit(&mut self) -> SwapPlan {
        let plan = match self.tape.is_replaying() || self.ctx.is_paused() {
            true => SwapPlan { interval: 1, finish: false, not_before: 0 },
            false => self.pacer.swap_plan(),
        };
        // A software renderer's swap would wait for the drawing anyway, and so end unevenly, past the deadline.
        let finish_before_hold = self.attended && plan.not_before > 0 && self.ctx.gl_info().software;
        self.ctx.renderer().device.submit(plan.finish || finish_before_hold);
        self.profiler.lap(Phase::Render, &self.ctx);
        plan
    }

    /// Ends every frame, also one that was not drawn.
    pub(crate) fn end_frame(&mut self, timeline: &Timeline) {
        self.profiler.swapped(timeline.released - timeline.swapped);
        self.ctx.input.end_frame();
        if !self.tape.is_replaying() && !self.ctx.is_paused() {
            self.pacer.end_frame(timeline);
        }
    }

    /// When the next frame should start.
    pub(crate) fn wake_at(&self, events_waiting: bool) -> Nanos {
        match self.ctx.is_paused() {
            _ if self.tape.is_replaying() => self.replay_due,
            true => self.began + if events_waiting { IDLE_RESPONSE } else { IDLE_INTERVAL },
            false => self.pacer.wake_at(),
        }
    }

    /// Whether a replay needs another frame before the next swap, as on a slower display.
    pub(crate) fn is_replay_behind(&self, now: Nanos) -> bool {
        self.tape.is_replaying() && self.replay_due < now && self.is_running()
    }

    pub(crate) fn is_running(&self) -> bool {
        let out_of_frames = self.frame_limit.is_some_and(|limit| self.ctx.time.frame_count() >= limit);
        !self.ctx.quitting.get() && !out_of_frames && self.ending.is_none()
    }

    /// Shuts down in order, whatever `outcome` the frames had. The first error wins.
    pub(crate) fn stop(mut self, now: Nanos, outcome: Result<()>) -> Result<A> {
        self.profiler.end_frame(now, &mut self.ctx, &self.pacer);
        self.ctx.renderer().flush();
        let saved =
            self.screenshot.as_ref().map_or(Ok(()), |path| self.ctx.renderer().screenshot()?.save_png(path));
        let exited = self.app.exit(&mut self.ctx).map_err(|error| Error::from_hook("exit", error));
        let in_step = if self.ending == Some(Ending::TapeEnded) { self.tape.expect_end() } else { Ok(()) };
        outcome.and(exited).and(saved).and(in_step).map(|()| self.app)
    }
}

//! Frames from the tape: at the recording's own speed, or as many as fit in a slice of time.

use super::Runner;
use super::host::Host;
use super::timeline::Pace;
use crate::app::App;
use crate::config::HAS_DEV;
use crate::error::Result;
use crate::gfx::{Backbuffer, Screen};
use crate::input::Event;
use crate::time::{Moment, Span};
use crate::window::{OWN_MONITOR, Request};

/// On a display that is slower than the recording, a replay runs up to this many frames for each one that it shows.
const MAX_AT_ONCE: usize = 16;
/// A replay that is further behind than this does not speed up to recover the time.
const MAX_BEHIND: Span = Span::millis(250);
/// While the game catches up, the window shows the progress and handles its events this often.
const SLICE: Span = Span::millis(150);

impl Runner {
    /// Runs frames from the tape, and returns whether it drew.
    pub(super) fn play_tape(
        &mut self,
        host: &mut dyn Host,
        now: Moment,
        backbuffer: Option<Backbuffer>,
    ) -> Result<bool> {
        self.is_closed |= self.inbox.contains(&Event::CloseRequested);
        self.inbox.clear();
        self.waiting.clear();
        let has_drawn = match self.timeline.pace() {
            Some(Pace::Unseen) => self.catch_up(host, backbuffer)?,
            Some(Pace::RealTime { due }) => self.play_in_real_time(host, now, due, backbuffer)?,
            Some(Pace::Halted) | None => false,
        };
        if self.timeline.is_live() {
            self.hand_over(host.app())?;
            // The first live frame follows at once, so an old picture would only delay it.
            if let Some(dev) = self.dev.as_mut().filter(|_| !has_drawn) {
                dev.redraw();
                return Ok(false);
            }
        }
        if !has_drawn {
            self.show_again(backbuffer);
        }
        Ok(has_drawn || backbuffer.is_some())
    }

    /// Catches up for one slice of time, and returns whether it drew. Only the frame at which it arrives is drawn.
    fn catch_up(&mut self, host: &mut dyn Host, backbuffer: Option<Backbuffer>) -> Result<bool> {
        let (slice_end, mut has_drawn) = ((self.stopwatch)() + SLICE, false);
        while self.is_catching_up() && self.is_running() && (self.stopwatch)() < slice_end {
            self.ctx().renderer().tidy();
            has_drawn = self.timeline.step(&mut self.game, host, backbuffer, self.frame_limit)?.is_seen;
        }
        self.game.profiler.forget_frame();
        Ok(has_drawn)
    }

    /// Runs the recorded frames that are due. Returns whether it drew.
    fn play_in_real_time(
        &mut self,
        host: &mut dyn Host,
        now: Moment,
        mut due: Moment,
        backbuffer: Option<Backbuffer>,
    ) -> Result<bool> {
        self.game.deliver_saved_files();
        if self.transport.holds() {
            self.timeline.set_due(now);
            return self.timeline.settle(&mut self.game, host).map(|()| false);
        }
        let mut has_drawn = false;
        for _ in 0..MAX_AT_ONCE {
            let played = self.timeline.step(&mut self.game, host, backbuffer, None)?;
            has_drawn |= played.is_seen;
            due = if now - due > MAX_BEHIND { now } else { due } + played.dt * self.transport.speed().recip();
            self.timeline.set_due(due);
            let is_behind = due < now && !self.is_headless && !self.transport.is_paused;
            if !is_behind || !self.timeline.plays_in_real_time() || !self.is_running() {
                break;
            }
            self.begin(now);
        }
        Ok(has_drawn)
    }

    /// Gives control to the player. The game gets a release for each button that only the recording held, and events
    /// that describe the real window and gamepads. They belong to the first live frame, also on the tape.
    fn hand_over(&mut self, app: &mut dyn App) -> Result<()> {
        self.thin_requests();
        let time = &self.game.ctx.time;
        let last_tick = (time.frame_count() > 0).then_some(time.tick);
        self.pacer.follow_on(last_tick);
        if last_tick.is_some() {
            self.follow_recorded_window();
        }
        self.game.release_all(app, |release| self.surroundings.holds(release))?;
        self.waiting = self.surroundings.events(&self.game.ctx.input);
        Ok(())
    }

    /// Asks for the window's recorded size and fullscreen state. They replace the game's own requests, since the
    /// recording has the result of those.
    fn follow_recorded_window(&self) {
        let (recorded, real) = (&self.ctx().window, &self.surroundings.window);
        recorded
            .requests
            .borrow_mut()
            .retain(|request| !matches!(request, Request::Size(_) | Request::Fullscreen(_)));
        if recorded.fullscreen != real.fullscreen {
            recorded.request(Request::Fullscreen(recorded.fullscreen.then_some(OWN_MONITOR)));
        }
        // In development, the window stays as the programmer has arranged it.
        if recorded.logical_size() != real.logical_size() && !recorded.fullscreen && self.dev().is_none() {
            recorded.request(Request::Size(recorded.logical_size()));
        }
    }

    /// Fills the window with the last frame that was seen.
    fn show_again(&mut self, backbuffer: Option<Backbuffer>) {
        if let Some(dev) = self.dev.as_ref().filter(|_| HAS_DEV && backbuffer.is_some()) {
            dev.inherit_picture(&mut self.game);
        }
        match self.game.picture.as_ref().zip(backbuffer) {
            Some((picture, backbuffer)) => {
                let mut window = Screen::window(self.ctx(), backbuffer);
                picture.show(&mut window);
                self.game.overlay.draw(&mut window);
            }
            None => Screen::show_again(self.ctx(), backbuffer),
        }
    }
}

//! Plays a recording: at its own speed, or as fast as it goes, and for a resumed game hands the controls over.

use super::game::Replayed;
use super::seam::Platform;
use super::transport::Command;
use super::{Ending, Phase, Runner};
use crate::app::App;
use crate::error::Result;
use crate::gfx::{Backbuffer, Screen};
use crate::input::Event;
use crate::overlay::draw_caption;
use crate::recording::{Playback, State, Survey};
use crate::time::{Moment, Span};
use crate::window::{OWN_MONITOR, Request};

/// A replay on a slower display runs up to this many recorded frames for each one shown.
const MOST_AT_ONCE: usize = 16;
/// A replay that has fallen further behind than this does not race to make it up.
const MOST_BEHIND: Span = Span::millis(250);
/// While catching up, the window shows the progress and answers its system this often.
const SLICE: Span = Span::millis(150);
/// A resumed game waits this long for the player's hands, or until a key is pressed.
const HANDOVER: Span = Span::millis(500);

impl Runner {
    pub(super) fn begin_playback(&mut self, app: &mut dyn App, go_to: Option<u64>) -> Result<()> {
        let (until, was_loaded) = (go_to.unwrap_or(u64::MAX), |state: &State| state.was_loaded);
        let Survey { steps, state, state_time, frames, .. } = match self.game.tape.playback() {
            Some(Playback::Resume(path)) if self.dev().is_some() => Survey::to_resume(&path, until, |_| true),
            Some(Playback::Resume(path)) if self.game.tape.is_reading() => {
                Survey::to_resume(&path, until, was_loaded)
            }
            Some(Playback::Replay(path)) => {
                let mut survey = Survey::of(&path, u64::MAX, was_loaded);
                survey.steps = go_to.map_or(0, |frame| Survey::of(&path, frame, |_| false).steps);
                survey
            }
            _ => Survey::default(),
        };
        if let Some((steps, state)) = state {
            match self.game.load_state(app, &state, state_time) {
                Ok(()) => {
                    // With a state, it does not matter that the game now starts in another way.
                    if let Some(dev) = self.dev().filter(|_| !self.game.tape.is_reading()) {
                        self.game.reopen(&dev.plan.recording())?;
                    }
                    self.game.skip_to(steps, state)?;
                }
                Err(error) if self.game.tape.is_replay() => {
                    self.game.tape.refuse(format_args!(
                        "the game cannot load the state that it starts from: {error}"
                    ))?;
                }
                Err(error) => self.tell(
                    frames,
                    format!("Replayed from the start, since the old state does not load: {error}"),
                ),
            }
        }
        self.phase = Phase::CatchingUp { steps };
        if self.game.tape.is_replay() {
            self.transport.is_paused = go_to.is_some() && !self.is_headless;
            if go_to.is_none() {
                self.end_catching_up(app, Moment::ORIGIN)?;
            }
        }
        Ok(())
    }

    /// A replay's viewer has typed a frame's number.
    fn go_to(&mut self, frame: u64) {
        let now = self.ctx().time.frame_count();
        match self.game.tape.playback() {
            Some(Playback::Replay(path)) if frame > now => {
                self.game.fall_silent();
                self.phase = Phase::CatchingUp { steps: Survey::of(&path, frame, |_| false).steps };
                self.transport.is_paused = true;
            }
            _ => self.transport.say(now, format!("To go back, start it again with ENGINE_GO_TO={frame}.")),
        }
    }

    /// Runs as many recorded frames as are due. Returns whether it drew.
    pub(super) fn replay(&mut self, app: &mut dyn App, now: Moment, platform: &dyn Platform) -> Result<bool> {
        self.drop_live_events();
        self.game.deliver_saved_files();
        let mut drawn = false;
        if self.transport.holds() {
            self.replay_due = now;
            return Ok(self.show_again(platform));
        }
        for _ in 0..MOST_AT_ONCE {
            let Replayed { dt, rendered, is_empty } =
                self.game.replay_frame(app, platform.backbuffer(), 0)?;
            self.replay_due = self.replay_due.max(now - MOST_BEHIND) + dt * self.transport.speed().recip();
            drawn |= rendered;
            // What is left, if the game could not take it, is the saves of its `exit` hook.
            let has_ended = is_empty || self.game.tape.is_at_end()?;
            if self.dev().is_some() {
                if self.follow_loop(app, has_ended, now)? {
                    break;
                }
            } else if has_ended {
                self.ending.get_or_insert(Ending::TapeEnded);
            }
            if self.is_headless || self.transport.is_paused || self.replay_due >= now || !self.is_running() {
                break;
            }
            self.game.ctx.input.end_frame();
            self.begin(now);
        }
        Ok(drawn)
    }

    /// Runs recorded frames for a slice of time, of which only the recording's last is seen.
    pub(super) fn catch_up(
        &mut self,
        app: &mut dyn App,
        steps: u64,
        platform: &dyn Platform,
    ) -> Result<bool> {
        self.drop_live_events();
        let slice_end = (self.stopwatch)() + SLICE;
        let mut is_there = self.game.tape.steps.get() >= steps;
        while !is_there && self.is_running() && (self.stopwatch)() < slice_end {
            let is_last = self.frame_limit.is_some_and(|limit| self.ctx().time.frame_count() + 1 >= limit);
            self.ctx().renderer().tidy();
            let is_empty = self.game.replay_frame(app, None, if is_last { 0 } else { steps })?.is_empty;
            self.game.ctx.input.end_frame();
            if !self.game.tape.is_replay() {
                self.check_fit(is_empty)?;
            }
            is_there = is_empty || self.game.tape.steps.get() >= steps || !self.game.tape.is_reading();
        }
        self.game.profiler.forget_frame();
        if is_there {
            self.end_catching_up(app, platform.now())?;
        }
        Ok(self.show_again(platform))
    }

    /// A resumed game does not end with its recording.
    pub(super) fn check_fit(&mut self, is_stuck: bool) -> Result<()> {
        if self.ctx().quitting.take() {
            self.game.tape.expect_quit(self.ctx().time.frame_count())?;
        }
        if is_stuck { self.game.tape.expect_end() } else { Ok(()) }
    }

    fn end_catching_up(&mut self, app: &mut dyn App, now: Moment) -> Result<()> {
        let is_looping =
            self.dev().is_some_and(|dev| dev.plan.loop_end.is_some()) && self.game.tape.is_reading();
        if !self.game.tape.is_replay() && !is_looping {
            return self.begin_handover(app, now);
        }
        self.game.tape.ignores_digests.set(is_looping);
        if let Some(dev) = self.dev.as_mut().filter(|dev| is_looping && dev.lap_state.is_none()) {
            dev.lap_state = app.save_state();
        }
        #[cfg(feature = "audio")]
        self.ctx().audio.release();
        (self.phase, self.replay_due) = (Phase::Replaying, now);
        Ok(())
    }

    pub(super) fn begin_handover(&mut self, app: &mut dyn App, now: Moment) -> Result<()> {
        if let Some(misfit) = self.game.tape.go_live() {
            let frame = self.ctx().time.frame_count();
            self.tell(frame, format!("Live from frame {frame}, since {misfit}"));
            self.awaits_player = true;
        }
        if !self.game.has_picture && self.ctx().time.frame_count() > 0 {
            self.game.render(app, None, true)?;
        }
        // What the system made of the game's own requests is in the recording.
        let (recorded, real) = (&self.game.ctx.window, &self.surroundings.window);
        recorded
            .requests
            .borrow_mut()
            .retain(|request| !matches!(request, Request::Size(_) | Request::Fullscreen(_)));
        if recorded.fullscreen != real.fullscreen {
            recorded.request(Request::Fullscreen(recorded.fullscreen.then_some(OWN_MONITOR)));
        }
        if recorded.logical_size() != real.logical_size() && !recorded.fullscreen && self.dev().is_none() {
            recorded.request(Request::Size(recorded.logical_size()));
        }
        self.phase = Phase::HandingOver { until: if self.is_headless { now } else { now + HANDOVER } };
        Ok(())
    }

    /// Shows the last recorded frame until the game goes live.
    pub(super) fn hand_over(
        &mut self,
        app: &mut dyn App,
        until: Moment,
        platform: &dyn Platform,
    ) -> Result<bool> {
        let is_eager = self.inbox.iter().any(|event| event.pressed_button().is_some());
        if !is_eager {
            self.drop_live_events();
        }
        if is_eager || platform.now() >= until {
            self.game.go_live(app)?;
            self.waiting = self.surroundings.events(&self.game.ctx.input);
            self.waiting.append(&mut self.inbox);
            if self.ctx().time.frame_count() > 0 {
                self.pacer.follow_on(self.game.ctx.time.tick);
            }
            self.phase = Phase::Live;
        }
        Ok(self.show_again(platform))
    }

    /// Returns whether there is a window to show it in.
    fn show_again(&self, platform: &dyn Platform) -> bool {
        Screen::show_again(self.ctx(), platform.backbuffer());
        platform.backbuffer().is_some()
    }

    fn drop_live_events(&mut self) {
        if self.inbox.drain(..).any(|event| event == Event::CloseRequested) {
            self.ending = Some(Ending::Closed);
        }
    }

    pub(super) fn take_keys(&mut self, app: &mut dyn App, now: Moment) -> Result<()> {
        let is_replay = self.game.tape.is_replay();
        if is_replay || self.dev().is_some() {
            match self.transport.take_keys(&mut self.inbox, is_replay) {
                Some(Command::GoTo(frame)) => self.go_to(frame),
                Some(command) if self.dev().is_some() => self.obey(command, app, now)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn draw_caption(&self, backbuffer: Backbuffer) {
        let frame = self.ctx().time.frame_count();
        if let Phase::CatchingUp { steps } = self.phase {
            let progress = self.game.tape.steps.get() as f32 / steps as f32;
            return draw_caption(self.ctx(), backbuffer, &format!("Catching up: frame {frame}"), progress);
        }
        let mut caption = self.transport.caption(frame);
        caption.extend(self.loop_caption().map(|line| format!("\n{line}")));
        if !caption.is_empty() {
            draw_caption(self.ctx(), backbuffer, caption.trim(), 0.0);
        }
    }

    /// In the terminal, and on the screen until some time after that `frame`.
    fn tell(&mut self, frame: u64, message: String) {
        warn!("{message}");
        self.transport.say(frame, message);
    }
}

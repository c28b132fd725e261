//! The game's end of `cargo pageflip dev`. The two talk through files in one folder: the tool leaves `error` while a
//! build is broken and `leave` when there is a new one, and a game that ends leaves `again` to be started again.

use std::fs;
use std::path::PathBuf;

use glam::IVec2;

use super::transport::{Command, Transport};
use super::{Phase, Runner};
use crate::app::App;
use crate::config::{HAS_DEV, Plan};
use crate::error::Result;
use crate::recording::Survey;
use crate::time::{Moment, Span};
use crate::warn::say;

/// How soon a game that stands still hears of a new build.
const POLL: Span = Span::millis(40);
const SECONDS_BACK: f64 = 3.0;
const SECONDS_BETWEEN_STATES: f64 = 2.0;
/// Large states are kept less often, so that an hour has at most 60 MB of them.
const STATE_BYTES_A_SECOND: f64 = 16_000.0;

pub(super) struct Dev {
    pub plan: Plan,
    pub poll_at: Moment,
    /// On the game's unscaled clock.
    state_due: f64,
    /// This build's own state at the start of the loop. The recorded one may be of a layout that no longer loads.
    pub lap_state: Option<Vec<u8>>,
}

impl Dev {
    pub(super) fn new(plan: Plan) -> Self {
        plan.save();
        Self { plan, poll_at: Moment::ORIGIN, state_due: 0.0, lap_state: None }
    }

    pub(super) fn build_error(&self) -> Option<String> {
        fs::read_to_string(self.plan.folder.join("error")).ok()
    }

    fn change_plan(&mut self, change: impl FnOnce(&mut Plan)) {
        let before = self.plan.clone();
        change(&mut self.plan);
        if self.plan != before {
            self.plan.save();
        }
    }
}

impl Runner {
    pub(super) fn dev(&self) -> Option<&Dev> {
        self.dev.as_ref().filter(|_| HAS_DEV)
    }

    fn change_plan(&mut self, change: impl FnOnce(&mut Plan)) {
        if let Some(dev) = &mut self.dev {
            dev.change_plan(change);
        }
    }

    /// Where the window is on the desktop, if the system tells.
    #[allow(dead_code, reason = "a web page has no place")]
    pub(crate) fn moved(&mut self, position: impl FnOnce() -> Option<IVec2>) {
        if self.dev().is_some() && !self.surroundings.window.fullscreen {
            self.change_plan(|plan| plan.position = position());
        }
    }

    /// Keeps the plan fit for a crash at any moment, and makes way for a new build.
    pub(super) fn poll_tool(&mut self, app: &dyn App, now: Moment) {
        let Some(dev) = self.dev.as_mut().filter(|dev| now >= dev.poll_at) else { return };
        let (window, tells_focus) = (&self.surroundings.window, self.surroundings.tells_focus);
        dev.poll_at = now + POLL;
        dev.change_plan(|plan| {
            plan.size = if window.fullscreen { plan.size } else { Some(window.logical_size()) };
            plan.overlay = Some(self.game.ctx.overlay());
            (plan.is_paused, plan.speed) = (self.transport.is_paused, self.transport.speed);
            // After a crash, the next build comes from the editor.
            plan.leaves_focus = tells_focus;
        });
        if dev.plan.folder.join("leave").exists() {
            if self.phase == Phase::Live {
                self.game.keep_state(app);
            }
            self.leave();
        }
    }

    fn leave(&mut self) {
        let (is_focused, is_paused, speed) =
            (self.surroundings.window.focused, self.transport.is_paused, self.transport.speed);
        self.change_plan(|plan| {
            (plan.leaves_focus, plan.is_paused, plan.speed) = (!is_focused, is_paused, speed)
        });
        self.close();
    }

    fn start_again(&mut self) {
        if let Some(again) = self.dev().map(|dev| dev.plan.folder.join("again")) {
            fs::write(&again, "").unwrap_or_else(|error| warn!("{}: {error}", again.display()));
        }
        self.leave();
    }

    /// Comes after each live update.
    pub(super) fn played_on(&mut self, app: &dyn App) {
        let (Some(dev), now) = (&mut self.dev, self.game.ctx.time.unscaled_elapsed()) else { return };
        if dev.plan.until.is_some() {
            dev.change_plan(|plan| (plan.until, plan.loop_end) = (None, None));
        }
        if now >= dev.state_due {
            let bytes = self.game.keep_state(app);
            dev.state_due = now + SECONDS_BETWEEN_STATES.max(bytes as f64 / STATE_BYTES_A_SECOND);
        }
    }

    pub(super) fn obey(&mut self, command: Command, app: &mut dyn App, now: Moment) -> Result<()> {
        let (frame, elapsed) = (self.ctx().time.frame_count(), self.ctx().time.unscaled_elapsed());
        let Some(dev) = &mut self.dev else { return Ok(()) };
        let mark = dev.plan.mark;
        dev.lap_state.take_if(|_| command != Command::Keep);
        dev.change_plan(|plan| plan.mark = mark.filter(|_| command == Command::Keep));
        if std::mem::take(&mut self.awaits_player) {
            self.game.tape.commit();
        }
        match (command, self.phase, mark) {
            (Command::StartAfresh, ..) => {
                // A slip of the finger must not cost an hour's play.
                let kept = dev.plan.folder.with_file_name("before-afresh.rec");
                fs::remove_file(&kept).ok();
                if self.game.tape.copy_to(&kept).is_ok() {
                    say(format_args!("The run so far is in {}, for ENGINE_RESUME.", kept.display()));
                }
                dev.change_plan(|plan| (plan.starts_afresh, plan.until, plan.loop_end) = (true, None, None));
                self.transport = Transport::default();
                self.start_again();
            }
            (_, Phase::CatchingUp { .. }, _) | (Command::GoTo(_), ..) => {}
            (Command::Keep, ..) => self.keep_recording(),
            (Command::GoBack, ..) => {
                let until = frame - (frame as f64 * (SECONDS_BACK / elapsed).min(1.0)) as u64;
                dev.change_plan(|plan| (plan.until, plan.loop_end) = (Some(until), None));
                self.rewind(app, until)?;
            }
            (Command::Loop, Phase::Replaying, _) => {
                dev.change_plan(|plan| (plan.until, plan.loop_end) = (Some(frame), None));
                self.begin_handover(app, now)?;
            }
            (Command::Loop, _, Some(start)) if start < frame => {
                dev.change_plan(|plan| (plan.until, plan.loop_end) = (Some(start), Some(frame)));
                self.rewind(app, start)?;
            }
            (Command::Loop, ..) => {
                dev.change_plan(|plan| plan.mark = Some(frame));
                self.game.keep_state(app);
            }
        }
        Ok(())
    }

    /// Comes after each frame of a loop. Returns whether the lap is over.
    pub(super) fn follow_loop(&mut self, app: &mut dyn App, has_ended: bool, now: Moment) -> Result<bool> {
        let Some(&Plan { until: Some(start), loop_end: Some(end), .. }) = self.dev().map(|dev| &dev.plan)
        else {
            return Ok(true);
        };
        self.check_fit(false)?;
        if self.ctx().time.frame_count() >= end {
            self.rewind(app, start)?;
        } else if has_ended {
            self.check_fit(true)?;
            self.begin_handover(app, now)?;
        }
        Ok(self.phase != Phase::Replaying || !self.is_running())
    }

    /// A game that can load its state goes back in place. Any other must be made anew, which takes a new process.
    fn rewind(&mut self, app: &mut dyn App, until: u64) -> Result<()> {
        let Some(path) = self.dev().map(|dev| dev.plan.recording()) else { return Ok(()) };
        let Survey { steps, mut state, .. } = Survey::of(&path, until, |_| true);
        if let Some((_, recorded)) = state.as_mut().filter(|(steps_before, _)| *steps_before == steps)
            && let Some(own) = self.dev().and_then(|dev| dev.lap_state.clone())
        {
            recorded.bytes = own;
        }
        self.game.fall_silent();
        match state.filter(|(_, state)| app.load_state(&mut self.game.ctx, &state.bytes).is_ok()) {
            Some((steps_before, state)) => {
                self.game.reopen(&path)?;
                self.game.skip_to(steps_before, state)?;
                self.dev.iter_mut().for_each(|dev| dev.state_due = 0.0);
                self.phase = Phase::CatchingUp { steps };
            }
            None => self.start_again(),
        }
        Ok(())
    }

    fn keep_recording(&mut self) {
        let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("tests");
        let mut names = (1..).map(|number| folder.join(format!("run-{number}.rec")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        let message = match fs::create_dir_all(&folder).and_then(|()| self.game.tape.copy_to(&path)) {
            Ok(()) => format!("The run so far is in {}", path.display()),
            Err(error) => format!("Cannot write {}: {error}", path.display()),
        };
        say(format_args!("{message}"));
        self.transport.say(self.ctx().time.frame_count(), message);
    }

    /// What is being done about a loop.
    pub(super) fn loop_caption(&self) -> Option<String> {
        let dev = self.dev()?;
        match (dev.plan.mark, dev.plan.until, dev.plan.loop_end) {
            (Some(start), ..) => Some(format!("Marking a loop from frame {start}. F9 ends it.")),
            (_, Some(start), Some(end)) if self.phase == Phase::Replaying => {
                Some(format!("Looping frames {start} to {end}. F9 plays on."))
            }
            _ => None,
        }
    }
}

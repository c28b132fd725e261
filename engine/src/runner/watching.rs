//! What the runner does for someone who watches a replay or works on a game. It takes their commands and draws the
//! caption. Under `cargo pageflip dev` it also handles the tool's messages and the game's failures.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::IVec2;

use super::Runner;
use super::dev::{Dev, Failure};
use super::host::Host;
use super::timeline::Command;
use crate::config::HAS_DEV;
use crate::error::Result;
use crate::gfx::Backbuffer;
use crate::time::Moment;

impl Runner {
    pub(super) fn dev(&self) -> Option<&Dev> {
        self.dev.as_ref().filter(|_| HAS_DEV)
    }

    /// Polls the tool, and returns whether this frame can be skipped. A paused game wakes often to poll, but draws
    /// only if the tool had news.
    pub(super) fn was_woken_for_nothing(&mut self, now: Moment) -> bool {
        let Some(dev) = self.dev.as_mut().filter(|_| HAS_DEV) else { return false };
        let has_news = dev.poll(now);
        self.is_closed |= dev.is_dismissed;
        if has_news {
            self.game.overlay.errors = dev.errors();
        }
        !has_news && self.stands_still() && self.frame_due() > Some(now)
    }

    pub(super) fn take_commands(&mut self, host: &mut dyn Host) -> Result<()> {
        let mut commands = Vec::new();
        if self.timeline.is_replay() || self.dev().is_some() {
            commands = self.transport.take_keys(&mut self.inbox, self.timeline.is_replay());
        }
        self.inbox.iter().for_each(|event| self.surroundings.notice(event));
        if let Some(dev) = self.dev.as_mut().filter(|_| HAS_DEV) {
            commands.append(&mut dev.commands);
            // Each of these commands starts the game again, and it may work this time.
            if commands
                .iter()
                .any(|command| matches!(command, Command::GoBack | Command::StartAfresh | Command::Retry))
            {
                dev.forget_failure();
                self.game.overlay.errors = dev.errors();
            }
        }
        self.transport.is_paused |= commands.iter().any(|command| matches!(command, Command::GoTo(_)));
        self.timeline.obey(commands, &mut self.game, host, &self.surroundings.window)
    }

    /// Runs `work`. Under `cargo pageflip dev`, a panic or an error in it halts the run and is shown in the window,
    /// which stays open.
    pub(super) fn guarded<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.dev().is_none() || self.is_headless {
            return work(self);
        }
        let failure = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => Failure::of_error(&error),
            Err(panic) => Failure::of_panic(&*panic),
        };
        self.halt(failure);
        Ok(T::default())
    }

    pub(super) fn halt(&mut self, failure: Failure) {
        self.stop_game();
        if let Some(dev) = &mut self.dev {
            dev.fail(failure);
            self.game.overlay.errors = dev.errors();
        }
    }

    pub(super) fn stop_game(&mut self) {
        self.timeline.halt(&mut self.game);
        // The game may have stopped in the middle of its drawing, or of its own GL calls.
        self.ctx().tally.set_on(false);
        self.ctx().renderer().abandon_frame();
        self.ctx().window.set_cursor(Default::default());
        self.ctx().cancel_quit();
    }

    /// Shows this frame's messages, and updates the plan, so that the next build can go on even after a crash.
    pub(super) fn tell_the_tool(&mut self) {
        let messages = self.timeline.messages.drain(..).chain(self.game.witness.message.take());
        messages.for_each(|message| self.transport.show(message));
        let Some(dev) = self.dev.as_mut().filter(|_| HAS_DEV) else { return };
        let (window, is_leaving) = (&self.surroundings.window, self.timeline.has_left());
        dev.change_plan(|plan| {
            plan.size = if window.fullscreen { plan.size } else { Some(window.logical_size()) };
            plan.overlay = Some(self.game.ctx.overlay());
            plan.is_paused = self.transport.is_paused;
            plan.speed = self.transport.speed;
            plan.leaves_focus = self.surroundings.tells_focus && !window.focused;
            plan.has_named_suspects = !self.game.witness.may_name_suspects;
            self.timeline.describe(plan);
        });
        dev.count_frame();
        if is_leaving {
            dev.leave(&self.game);
        }
    }

    /// Takes the window's position on the desktop, if the system reports one.
    #[allow(dead_code, reason = "a web page has no place")]
    pub(crate) fn moved(&mut self, position: impl FnOnce() -> Option<IVec2>) {
        if let Some(dev) = self.dev.as_mut().filter(|_| HAS_DEV && !self.surroundings.window.fullscreen) {
            dev.change_plan(|plan| plan.position = position().or(plan.position));
        }
    }

    pub(super) fn draw_caption(&self, backbuffer: Backbuffer) {
        let frame = self.ctx().time.frame_count();
        let of_the_tool = self.dev().and_then(Dev::caption).map(String::from);
        let lines: Vec<_> =
            self.transport.caption(frame).chain(self.timeline.caption(frame)).chain(of_the_tool).collect();
        if !lines.is_empty() {
            self.game.overlay.draw_caption(
                self.ctx(),
                backbuffer,
                &lines.join("\n"),
                self.timeline.progress(frame),
            );
        }
    }
}

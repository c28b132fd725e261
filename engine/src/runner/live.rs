//! A live frame: the platform's events, the pacer's dt, and the game's three hooks.

use super::Runner;
use crate::app::App;
use crate::error::Result;
use crate::gfx::Backbuffer;
use crate::input::{Event, TouchPhase};
use crate::recording::End;
use crate::time::Moment;
use crate::window::Window;

impl Runner {
    /// Runs a live frame, and returns whether it drew.
    pub(super) fn play_live(
        &mut self,
        app: &mut dyn App,
        now: Moment,
        backbuffer: Option<Backbuffer>,
    ) -> Result<bool> {
        if self.ctx().tape.is_holding() && self.inbox.iter().any(is_play) {
            self.timeline.commit(&mut self.game)?;
        }
        // Mark the recording as failed now, in case a hook fails or panics. The end of the frame undoes it.
        self.ctx().tape.set_end(End::Failed);
        self.game.live_news(self.stopwatch);
        if self.stands_still() || self.transport.is_paused {
            self.pacer.pause();
        }
        // While the game is paused with F6, keep the events for the next step, so that no tap is lost.
        let waiting = std::mem::take(&mut self.waiting);
        self.inbox.splice(..0, waiting);
        if self.transport.holds() && self.inbox.iter().all(|event| !Window::is_about_it(event)) {
            self.waiting.append(&mut self.inbox);
        }
        for event in self.inbox.drain(..) {
            self.game.live_event(app, event)?;
            if self.game.ctx.is_paused() {
                self.pacer.pause();
            }
        }
        let hidden = self.ctx().window.hidden;
        self.pacer.set_hidden(hidden);
        if !self.stands_still() {
            self.pacer.configure(self.game.ctx.time.settings());
            self.game.update(app, self.pacer.begin_frame(now), self.transport.speed())?;
        }
        let is_seen = self.observer().is_none();
        if !hidden {
            self.choose_render_scale();
            self.game.draw(app, backbuffer, is_seen)?;
        }
        self.game.ctx.input.end_frame();
        Ok(!hidden && is_seen)
    }
}

/// Whether somebody is playing, on any device. Merely moving the pointer does not count.
fn is_play(event: &Event) -> bool {
    event.pressed_button().is_some()
        || matches!(event, Event::Touch { phase: TouchPhase::Began, .. } | Event::Wheel { .. })
}

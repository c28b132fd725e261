//! The loop. Every platform runs every frame, swap included, through [`Runner::frame`].

mod dev;
mod drawing;
mod game;
mod measuring;
mod playback;
mod present;
mod seam;
#[cfg(test)]
mod simulation;
mod start;
mod surroundings;
#[cfg(test)]
mod tests;
mod transport;
mod visibility;

use std::mem::discriminant;
use std::path::PathBuf;

pub(crate) use seam::{Equipment, Platform, Start};
pub(crate) use visibility::Visibility;

use self::dev::Dev;
use self::game::Game;
use self::surroundings::Surroundings;
use self::transport::Transport;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::{Backbuffer, Fences, GpuWatch};
use crate::input::Event;
use crate::pacer::{Pacer, SwapPlan, Timeline};
use crate::recording::End;
use crate::scaler::Scaler;
use crate::time::{Moment, Span};
use crate::window::{Request, Window};

/// How often a paused game is drawn, and files are checked for changes.
const IDLE_INTERVAL: Span = Span::millis(250);
/// A paused game answers events, such as a resize, this quickly.
const IDLE_RESPONSE: Span = Span::millis(30);

/// A reason to stop that the game cannot refuse.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    TapeEnded,
    /// A replay's window was closed, any window was destroyed, or the system asked.
    Closed,
}

/// Where frames come from.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Live,
    /// From a recording that has yet to be looked through.
    Opening {
        go_to: Option<u64>,
    },
    /// From a recording, at its own speed.
    Replaying,
    /// From a recording, unseen and at full speed, until so many of its steps are done.
    CatchingUp {
        steps: u64,
    },
    /// From nowhere: a resumed game waits for its player.
    HandingOver {
        until: Moment,
    },
}

/// It does not hold the game, so that it is compiled once and not for each `App`. Drop the game first.
pub(crate) struct Runner {
    game: Game,
    pacer: Pacer,
    scaler: Scaler,
    fences: Fences,
    gpu_watch: GpuWatch,
    phase: Phase,
    transport: Transport,
    surroundings: Surroundings,
    dev: Option<Dev>,
    /// A resumed game has left its recording, and nobody has played on yet. Until then the old recording is kept whole,
    /// so that the edit can be undone.
    awaits_player: bool,
    is_headless: bool,
    /// When the next recorded frame is due, for a replay to run at its true speed.
    replay_due: Moment,
    ended: Moment,
    inbox: Vec<Event>,
    /// Events of earlier frames that the game has yet to get.
    waiting: Vec<Event>,
    stopwatch: fn() -> Moment,
    screenshot: Option<PathBuf>,
    frame_limit: Option<u64>,
    swaps: u64,
    began: Moment,
    reload_at: Moment,
    failed_swaps: u32,
    keeps_awake: bool,
    watches_display: bool,
    ending: Option<Ending>,
}

impl Runner {
    pub(crate) fn ctx(&self) -> &Context {
        &self.game.ctx
    }

    pub(crate) fn ctx_mut(&mut self) -> &mut Context {
        &mut self.game.ctx
    }

    /// Runs one whole frame.
    pub(crate) fn frame(&mut self, app: &mut dyn App, platform: &mut dyn Platform) -> Result<()> {
        if self.dev().is_some() {
            self.poll_tool(app, platform.now());
            if !self.is_running() || (self.stands_still() && self.frame_due() > Some(platform.now())) {
                return Ok(());
            }
        }
        // Unless the frame gets to its end.
        self.game.tape.set_end(End::Failed);
        if let Phase::Opening { go_to } = self.phase {
            self.begin_playback(app, go_to)?;
        }
        self.hear_of_earlier_frames(platform);
        let began = platform.now();
        self.begin(began);
        self.take_keys(app, began)?;

        let phase = self.phase;
        let drawn = match phase {
            _ if self.ending.is_some() => false,
            Phase::Opening { .. } => false,
            Phase::Live => self.play(app, began, platform.backbuffer())?,
            Phase::Replaying => self.replay(app, began, platform)?,
            Phase::CatchingUp { steps } => self.catch_up(app, steps, platform)?,
            Phase::HandingOver { until } => self.hand_over(app, until, platform)?,
        };
        let paced = phase == Phase::Live && !self.stands_still() && self.ending.is_none();
        let plan = if paced { self.pacer.swap_plan(platform.now()) } else { SwapPlan::at_once(1) };
        let timeline = if drawn { self.present(platform, began, plan)? } else { Timeline::instant(began) };
        if paced {
            self.pacer.end_frame(&timeline, drawn.then_some((self.swaps, plan)));
        }

        self.pacer.configure(self.game.ctx.time.settings());
        self.transport.end_frame();
        #[cfg(feature = "audio")]
        self.ctx().audio.set_paused(self.stands_still() || self.is_catching_up() || self.ctx().is_paused());
        self.game.ctx.input.end_frame();
        self.grant_requests(platform);
        self.game.tape.set_end(if self.ctx().quitting.get() { End::Quit } else { End::Stopped });
        self.ended = platform.now();
        Ok(())
    }

    fn begin(&mut self, now: Moment) {
        // Waiting for a window that the player has put away is no stall.
        let unfocused = !self.ctx().window.focused || self.inbox.contains(&Event::FocusLost);
        let put_away = unfocused && self.inbox.contains(&Event::Hidden);
        self.end_timing(if put_away { now.min(self.began + self.pacer.min_dt()) } else { now });
        self.game.profiler.begin_frame(self.timing_clock(now));
        self.began = now;
        let build_error = (now >= self.reload_at).then(|| self.dev().and_then(Dev::build_error));
        let Game { overlay, ctx, .. } = &mut self.game;
        ctx.renderer().tidy();
        if let Some(build_error) = build_error {
            (self.reload_at, overlay.build_error) = (now + IDLE_INTERVAL, build_error);
            ctx.watchers.poll();
            ctx.followers.poll();
            let renderer = &mut *ctx.renderer();
            renderer.reloader.poll(&renderer.device);
        }
        for event in &self.inbox {
            overlay.input(ctx, event);
            self.surroundings.notice(event);
        }
    }

    /// Input, update and render. Returns whether it drew.
    fn play(&mut self, app: &mut dyn App, now: Moment, backbuffer: Option<Backbuffer>) -> Result<bool> {
        self.game.live_news(self.stopwatch);
        self.game.set_auto_scale(self.scaler.share());
        if self.stands_still() || self.transport.is_paused {
            self.pacer.pause();
        }
        // While the game is held, a tap waits for the step that can see it.
        let waiting = std::mem::take(&mut self.waiting);
        self.inbox.splice(..0, waiting);
        if self.transport.holds() && self.inbox.iter().all(|event| !Window::is_about_it(event)) {
            self.waiting.append(&mut self.inbox);
        }
        for event in self.inbox.drain(..) {
            self.awaits_player &= event.pressed_button().is_none();
            self.game.live_event(app, event)?;
            if self.game.ctx.is_paused() {
                self.pacer.pause();
            }
        }
        let hidden = self.ctx().window.hidden;
        self.pacer.set_hidden(hidden);
        let updates = !self.stands_still();
        if updates {
            if !self.awaits_player {
                self.game.tape.commit();
            }
            self.pacer.configure(self.game.ctx.time.settings());
            self.game.update(app, self.pacer.begin_frame(now), self.transport.speed())?;
        }
        if !hidden {
            self.game.render(app, backbuffer, true)?;
        }
        if updates && self.dev().is_some() {
            self.played_on(app);
        }
        Ok(!hidden)
    }

    fn stands_still(&self) -> bool {
        self.transport.holds() || (self.phase == Phase::Live && self.ctx().is_paused())
    }

    /// It is running through a recording, or has only just done so.
    pub(crate) fn is_catching_up(&self) -> bool {
        match self.phase {
            Phase::Opening { go_to } => go_to.is_some() || !self.game.tape.is_replay(),
            Phase::CatchingUp { .. } | Phase::HandingOver { .. } => true,
            Phase::Live | Phase::Replaying => false,
        }
    }

    pub(crate) fn grant_requests(&mut self, platform: &mut dyn Platform) {
        let is_moving = !self.ctx().window.hidden && !self.ctx().is_paused();
        if std::mem::replace(&mut self.watches_display, is_moving) != is_moving {
            platform.grant(Request::WatchDisplay(is_moving));
        }
        let in_play = is_moving && self.ctx().window.focused;
        if std::mem::replace(&mut self.keeps_awake, in_play) != in_play {
            platform.grant(Request::KeepAwake(in_play));
        }
        let requests = self.game.ctx.window.requests.get_mut();
        // Whoever watches a recording keeps their clipboard, and their gamepad still.
        if !self.game.is_live {
            requests.retain(|request| {
                !matches!(request, Request::Copy(_) | Request::Paste | Request::Rumble { .. })
            });
        }
        if matches!(self.phase, Phase::Opening { .. } | Phase::CatchingUp { .. }) {
            // Only the last of each kind will matter.
            for request in std::mem::take(requests) {
                requests.retain(|earlier| discriminant(earlier) != discriminant(&request));
                requests.push(request);
            }
        } else {
            requests.drain(..).for_each(|request| platform.grant(request));
        }
    }

    /// The window as it really is, whatever a recording tells the game.
    #[allow(dead_code, reason = "a web page says how it is in every frame")]
    pub(crate) fn real_window(&self) -> &Window {
        &self.surroundings.window
    }

    /// The events for the next frame.
    pub(crate) fn inbox(&mut self) -> &mut Vec<Event> {
        &mut self.inbox
    }

    /// The refresh rate that the window's monitor reports now.
    pub(crate) fn report_rate(&mut self, rate: Option<f64>) {
        self.pacer.report_rate(rate);
    }

    /// Ends the game, whatever it says.
    pub(crate) fn close(&mut self) {
        self.ending = Some(Ending::Closed);
    }

    /// When the next frame should start, if not at once.
    pub(crate) fn wake_at(&self) -> Option<Moment> {
        let due = self.frame_due()?;
        Some(self.dev().filter(|_| self.stands_still()).map_or(due, |dev| dev.poll_at.min(due)))
    }

    fn frame_due(&self) -> Option<Moment> {
        match self.phase {
            Phase::Opening { .. } | Phase::CatchingUp { .. } => None,
            Phase::HandingOver { until } => Some(until.min(self.began + IDLE_RESPONSE)),
            _ if self.stands_still() => {
                let is_idle = self.inbox.is_empty() && (self.waiting.is_empty() || self.transport.holds());
                Some(self.began + if is_idle { IDLE_INTERVAL } else { IDLE_RESPONSE })
            }
            Phase::Replaying => Some(self.replay_due),
            Phase::Live => self.pacer.wake_at(),
        }
    }

    /// How far apart frames are on a virtual clock.
    pub(crate) fn frame_time(&self) -> Span {
        self.pacer.min_dt()
    }

    pub(crate) fn is_running(&self) -> bool {
        let out_of_frames = self.frame_limit.is_some_and(|limit| self.ctx().time.frame_count() >= limit);
        !self.ctx().quitting.get() && !out_of_frames && self.ending.is_none()
    }

    /// For a viewer who has no terminal. `None` unless this is a replay.
    #[allow(dead_code, reason = "only a web page asks")]
    pub(crate) fn how_the_replay_ended(&self) -> Option<String> {
        let how = match (self.ctx().quitting.get(), self.ending) {
            (true, _) => "the game quit, as it did for the player",
            (false, Some(Ending::TapeEnded)) => "the recording ends there",
            _ => "it was stopped",
        };
        let frame = self.ctx().time.frame_count();
        self.game.tape.is_replay().then(|| format!("The replay has ended at frame {frame}: {how}."))
    }

    /// Shuts down in order, whatever `outcome` the frames had. The first error wins.
    pub(crate) fn stop(&mut self, app: &mut dyn App, now: Moment, outcome: Result<()>) -> Result<()> {
        self.end_timing(now);
        let Game { profiler, tape, ctx, .. } = &mut self.game;
        let frame = ctx.time.frame_count();
        profiler.settle(&mut ctx.stats, &self.pacer, true);
        ctx.renderer().flush();
        let saved =
            self.screenshot.as_ref().map_or(Ok(()), |path| ctx.renderer().screenshot()?.save_png(path));
        let exited = app.exit(ctx).map_err(|error| Error::from_hook("exit", error));
        ctx.jobs.end();
        // macOS may end the process without dropping anything.
        ctx.saves.finish();
        let in_step = match self.ending {
            Some(Ending::TapeEnded) => tape.expect_end(),
            None if ctx.quitting.get() && tape.is_replay() => tape.expect_quit(frame),
            _ => Ok(()),
        };
        outcome.and(exited).and(saved).and(in_step)
    }
}

//! The loop. Every platform runs every frame, swap included, through [`Runner::frame`].

mod game;
mod seam;
#[cfg(test)]
mod simulation;
mod start;
#[cfg(test)]
mod tests;
mod visibility;

use std::path::PathBuf;

pub(crate) use seam::{Equipment, Platform, Start};
pub(crate) use visibility::Visibility;

use self::game::{Game, Replayed};
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::{Backbuffer, Fences, GpuTime};
use crate::input::Event;
use crate::pacer::{Pacer, Presents, SwapPlan, Timeline};
use crate::profile::Hook;
use crate::time::{Moment, Span};
use crate::window::Request;

/// How often a paused game is drawn, and files are checked for changes.
const IDLE_INTERVAL: Span = Span::millis(250);
/// A paused game answers events, such as a resize, this quickly.
const IDLE_RESPONSE: Span = Span::millis(30);
/// A replay on a slower display runs up to this many recorded frames for each one shown.
const REPLAY_CATCH_UP: usize = 16;

/// A swap can fail while a monitor is unplugged or changes its mode. Only this many in a row end the game.
const MOST_FAILED_SWAPS: u32 = 300;

/// A reason to stop that the game cannot refuse.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    TapeEnded,
    /// A replay's window was closed, any window was destroyed, or the system asked.
    Closed,
}

/// It does not hold the game, so that it is compiled once and not for each `App`. Drop the game first.
pub(crate) struct Runner {
    game: Game,
    pacer: Pacer,
    fences: Fences,
    inbox: Vec<Event>,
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
        self.hear_of_earlier_frames(platform);
        let began = platform.now();
        self.begin(began);

        let drawn = match self.game.tape.is_replaying() {
            true => self.replay(app, began, platform)?,
            false => self.play(app, began, platform.backbuffer())?,
        };
        let paced = !self.game.tape.is_replaying() && !self.ctx().is_paused();
        let plan = if paced { self.pacer.swap_plan(platform.now()) } else { SwapPlan::at_once(1) };
        let timeline = if drawn { self.present(platform, began, plan)? } else { Timeline::instant(began) };
        if paced {
            self.pacer.end_frame(&timeline, drawn.then_some((self.swaps, plan)));
        }

        self.pacer.configure(self.game.ctx.time.settings());
        #[cfg(feature = "audio")]
        self.ctx().audio.set_paused(self.ctx().is_paused());
        self.game.ctx.input.end_frame();
        self.grant_requests(platform);
        Ok(())
    }

    fn hear_of_earlier_frames(&mut self, platform: &mut dyn Platform) {
        let Game { gpu, profiler, ctx, .. } = &mut self.game;
        while let Some(GpuTime { swap, span, done }) = gpu.collect(&ctx.renderer().device, self.stopwatch) {
            self.pacer.report_gpu(swap, span, done, (self.stopwatch)());
            profiler.gpu_took(span);
        }
        while let Some(report) = platform.next_report() {
            self.pacer.report(report, platform.now());
        }
    }

    fn begin(&mut self, now: Moment) {
        let Game { profiler, overlay, ctx, .. } = &mut self.game;
        // Waiting for a window that the player has put away is no stall.
        let unfocused = !ctx.window.focused || self.inbox.contains(&Event::FocusLost);
        let put_away = unfocused && self.inbox.contains(&Event::Hidden);
        let last_ended = if put_away { now.min(self.began + self.pacer.min_dt()) } else { now };
        profiler.end_frame(last_ended, &mut ctx.stats, &self.pacer);
        profiler.begin_frame(now);
        self.began = now;
        ctx.renderer().tidy();
        if now >= self.reload_at {
            self.reload_at = now + IDLE_INTERVAL;
            ctx.watchers.poll();
            let renderer = &mut *ctx.renderer();
            renderer.reloader.poll(&renderer.device);
        }
        self.inbox.iter().for_each(|event| overlay.input(ctx, event));
    }

    /// Input, update and render. Returns whether it drew.
    fn play(&mut self, app: &mut dyn App, now: Moment, backbuffer: Option<Backbuffer>) -> Result<bool> {
        self.game.live_news(self.stopwatch);
        if self.ctx().is_paused() {
            self.pacer.pause();
        }
        for event in self.inbox.drain(..) {
            self.game.live_event(app, event)?;
            if self.game.ctx.is_paused() {
                self.pacer.pause();
            }
        }
        let hidden = self.ctx().window.hidden;
        self.pacer.set_hidden(hidden);
        if !self.ctx().is_paused() {
            self.pacer.configure(self.game.ctx.time.settings());
            self.game.update(app, self.pacer.begin_frame(now))?;
        }
        if !hidden {
            self.game.render(app, backbuffer)?;
        }
        Ok(!hidden)
    }

    /// The same from the tape, for as many frames as are due.
    fn replay(&mut self, app: &mut dyn App, now: Moment, platform: &dyn Platform) -> Result<bool> {
        if self.inbox.drain(..).any(|event| event == Event::CloseRequested) {
            self.ending = Some(Ending::Closed);
        }
        let (mut drawn, real_time) = (false, platform.abilities().presents != Presents::Nowhere);
        for _ in 0..REPLAY_CATCH_UP {
            let replayed = self.game.replay_frame(app, now, platform.backbuffer())?;
            drawn |= replayed == Replayed::Drawn;
            // What is left, if the game could not take it, is the saves of its `exit` hook.
            if replayed == Replayed::Nothing || self.game.tape.is_at_end()? {
                self.ending.get_or_insert(Ending::TapeEnded);
            }
            if !(real_time && self.game.replay_due < now && self.is_running()) {
                break;
            }
            self.game.ctx.input.end_frame();
            self.begin(now);
        }
        Ok(drawn)
    }

    /// Hands the frame to the GPU, holds it if it is early, and swaps.
    fn present(&mut self, platform: &mut dyn Platform, began: Moment, plan: SwapPlan) -> Result<Timeline> {
        let device = self.game.ctx.renderer().device.clone();
        self.swaps += 1;
        self.game.gpu.end(&device, self.swaps);
        device.flush();
        let flushed = platform.now();
        // A software renderer's swap would wait for the drawing anyway, and so end unevenly, past its time.
        let punctual = plan.hold.is_some_and(|hold| hold.spin > Span::ZERO);
        if plan.finish || (punctual && device.info.software) {
            device.finish();
        }
        self.game.profiler.lap(Hook::Render);
        let ready = platform.now();
        plan.hold.into_iter().for_each(|hold| platform.hold(hold));
        let swapped = platform.now();
        match platform.present(self.swaps, plan.interval) {
            Ok(()) => self.failed_swaps = 0,
            Err(error) if self.failed_swaps < MOST_FAILED_SWAPS => {
                log::debug!("{error}");
                self.failed_swaps += 1;
            }
            Err(error) => return Err(error),
        }
        self.fences.leave_in_flight(&device, plan.most_in_flight);
        if platform.abilities().claims_buffer && platform.backbuffer().is_some() {
            device.claim_back_buffer();
        }
        let released = platform.now();
        self.game.profiler.swapped(self.swaps, released - swapped);
        Ok(Timeline { began, flushed, ready, swapped, released })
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
        // A replay's viewer keeps their clipboard, and their gamepad still.
        let is_live = !self.game.tape.is_replaying();
        let applies = |request: &Request| {
            is_live || !matches!(request, Request::Copy(_) | Request::Paste | Request::Rumble { .. })
        };
        self.game
            .ctx
            .window
            .requests
            .get_mut()
            .drain(..)
            .filter(applies)
            .for_each(|request| platform.grant(request));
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
        if self.game.tape.is_replaying() {
            Some(self.game.replay_due)
        } else if self.ctx().is_paused() {
            Some(self.began + if self.inbox.is_empty() { IDLE_INTERVAL } else { IDLE_RESPONSE })
        } else {
            self.pacer.wake_at()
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
        self.game.tape.is_replaying().then(|| format!("The replay has ended at frame {frame}: {how}."))
    }

    /// Shuts down in order, whatever `outcome` the frames had. The first error wins.
    pub(crate) fn stop(&mut self, app: &mut dyn App, now: Moment, outcome: Result<()>) -> Result<()> {
        let Game { profiler, tape, ctx, .. } = &mut self.game;
        let frame = ctx.time.frame_count();
        profiler.end_frame(now, &mut ctx.stats, &self.pacer);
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
            None if ctx.quitting.get() => tape.expect_quit(frame),
            _ => Ok(()),
        };
        outcome.and(exited).and(saved).and(in_step)
    }
}

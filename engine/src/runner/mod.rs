//! The loop. Every platform runs every frame, swap included, through [`Runner::frame`].
//!
//! - A *run* is one play of a game, from its start. It lasts across rebuilds, and can go back in time.
//! - The *tape* is the run's recording.
//! - A *live* frame gets its events from the platform and its dt from the pacer. Any other frame gets both from the
//!   tape.
//! - To *seek* is to put everything back as it was at a frame of the tape.
//! - To *catch up* is to play the tape at full speed. Those frames are *unseen*: they are not drawn to the window.
//! - A *hidden* window is minimised or covered.
//! - A *snapshot* is the game's state, with everything that the engine holds for the game. A seek starts from one if
//!   it can.
//! - A *fingerprint* is a checksum of the state or of what was drawn. It shows when a replay differs from its
//!   recording.
//! - A *misfit* is the point at which an edited game no longer does what the tape says.
//! - The *handover* is the change from the tape to live frames.
//! - A *lap* is one pass through a loop that F9 has marked.
//! - The *transport* is the keys that pause, step and slow the game.
//! - The *tool* is `cargo pageflip dev`, and the *plan* is the file in which one build leaves its settings for the
//!   next.

mod dev;
mod drawing;
mod game;
mod host;
mod live;
mod measuring;
mod observer;
mod playback;
mod playtest;
mod present;
mod seam;
#[cfg(test)]
mod simulation;
mod start;
mod surroundings;
mod suspects;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;
mod visibility;
mod watching;
mod witness;

use std::mem::discriminant;
use std::path::PathBuf;

pub(crate) use host::{Host, Restartable, Start};
pub(crate) use observer::Activity;
pub(crate) use playtest::Bookmark;
pub(crate) use seam::{Equipment, Platform};
pub(crate) use suspects::suspects_and_cure;
pub(crate) use timeline::{Beginning, SaveFiles};
pub(crate) use visibility::Visibility;

use self::dev::Dev;
use self::game::Game;
use self::surroundings::Surroundings;
use self::timeline::{Pace, Source, Timeline};
use self::transport::Transport;
use crate::context::Context;
use crate::error::Result;
use crate::gfx::{Fences, GpuWatch};
use crate::input::Event;
use crate::pacer::{self, Pacer, SwapPlan};
use crate::recording::End;
use crate::scaler::Scaler;
use crate::time::{Moment, Span};
use crate::window::{Request, Window};

/// How often a paused game is drawn, and how often files are checked for changes.
const IDLE_INTERVAL: Span = Span::millis(250);
/// The max time that a paused game takes to answer an event, such as a resize.
const IDLE_RESPONSE: Span = Span::millis(30);

/// Runs a game's frames. It does not own the game, so it is compiled once and not for each `App`. Drop the game
/// before the runner.
pub(crate) struct Runner {
    /// This is declared before `game`, so that the GL objects in its snapshots are dropped while the context exists.
    timeline: Timeline,
    game: Game,
    pacer: Pacer,
    scaler: Scaler,
    fences: Fences,
    gpu_watch: GpuWatch,
    transport: Transport,
    surroundings: Surroundings,
    dev: Option<Dev>,
    is_headless: bool,
    ended: Moment,
    inbox: Vec<Event>,
    /// Events of earlier frames that the game has not got yet.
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
    /// The run ends, and the game cannot refuse. The window was destroyed, or it was closed while the tape played, or
    /// the system asked the game to end.
    is_closed: bool,
}

impl Runner {
    pub(crate) fn ctx(&self) -> &Context {
        &self.game.ctx
    }

    pub(crate) fn ctx_mut(&mut self) -> &mut Context {
        &mut self.game.ctx
    }

    /// Runs one whole frame.
    pub(crate) fn frame(&mut self, host: &mut dyn Host, platform: &mut dyn Platform) -> Result<()> {
        if self.was_woken_for_nothing(platform.now()) {
            return Ok(());
        }
        self.hear_of_earlier_frames(platform);
        let began = platform.now();
        self.begin(began);
        self.guarded(|this| this.take_commands(host))?;

        let is_live = self.timeline.is_live();
        let drawn = self.guarded(|this| match is_live {
            _ if this.is_closed => Ok(false),
            true => this.play_live(host.app(), began, platform.backbuffer()),
            false => this.play_tape(host, began, platform.backbuffer()),
        })?;
        let is_paced = is_live && !self.stands_still() && !self.is_closed;
        let plan = if is_paced { self.pacer.swap_plan(platform.now()) } else { SwapPlan::at_once(1) };
        let times =
            if drawn { self.present(platform, began, plan)? } else { pacer::Timeline::instant(began) };
        if is_paced {
            self.pacer.end_frame(&times, drawn.then_some((self.swaps, plan)));
        }

        self.guarded(|this| this.end(host))?;
        self.grant_requests(platform);
        self.ended = platform.now();
        Ok(())
    }

    fn begin(&mut self, now: Moment) {
        // Do not count the wait for a window that the player has minimised as a stall.
        let unfocused = !self.ctx().window.focused || self.inbox.contains(&Event::FocusLost);
        let put_away = unfocused && self.inbox.contains(&Event::Hidden);
        self.end_timing(if put_away { now.min(self.began + self.pacer.min_dt()) } else { now });
        self.game.profiler.begin_frame(self.timing_clock(now));
        self.began = now;
        let Game { overlay, ctx, .. } = &mut self.game;
        ctx.renderer().tidy();
        if now >= self.reload_at {
            self.reload_at = now + IDLE_INTERVAL;
            ctx.watchers.poll();
            ctx.followers.poll();
            ctx.renderer().reload();
        }
        for event in &self.inbox {
            overlay.input(ctx, event);
        }
    }

    fn end(&mut self, host: &mut dyn Host) -> Result<()> {
        let stands_still = self.stands_still();
        self.pacer.configure(self.game.ctx.time.settings());
        self.transport.end_frame(!stands_still && !self.is_catching_up());
        #[cfg(feature = "audio")]
        self.ctx().audio.set_paused(stands_still || self.ctx().is_paused());
        self.ctx().tape.set_end(if self.ctx().quitting.get() { End::Quit } else { End::Stopped });
        self.timeline.end_frame(&mut self.game, host.app());
        self.tell_the_tool();
        Ok(())
    }

    fn stands_still(&self) -> bool {
        match self.timeline.source {
            Source::Live => self.transport.holds() || self.ctx().is_paused(),
            Source::Tape(player) => match player.pace {
                Pace::Unseen => false,
                Pace::RealTime { .. } => self.transport.holds(),
                Pace::Halted => true,
            },
        }
    }

    pub(crate) fn is_catching_up(&self) -> bool {
        self.timeline.pace() == Some(Pace::Unseen)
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
        if !self.timeline.is_live() {
            self.thin_requests();
        }
        if !self.is_catching_up() {
            self.game.ctx.window.requests.get_mut().drain(..).for_each(|request| platform.grant(request));
        }
    }

    /// Keeps only the last request of each kind that recorded frames made. It drops requests for the clipboard and
    /// for rumble, since those would disturb whoever watches.
    fn thin_requests(&mut self) {
        let requests = self.game.ctx.window.requests.get_mut();
        for request in std::mem::take(requests) {
            if !matches!(request, Request::Copy(_) | Request::Paste | Request::Rumble { .. }) {
                requests.retain(|earlier| discriminant(earlier) != discriminant(&request));
                requests.push(request);
            }
        }
    }

    /// The window as it really is. During a replay, the game sees the recorded window instead.
    #[allow(dead_code, reason = "a web page says how it is in every frame")]
    pub(crate) fn real_window(&self) -> &Window {
        &self.surroundings.window
    }

    /// The events for the next frame.
    pub(crate) fn inbox(&mut self) -> &mut Vec<Event> {
        &mut self.inbox
    }

    /// Takes the refresh rate that the window's monitor reports now.
    pub(crate) fn report_rate(&mut self, rate: Option<f64>) {
        self.pacer.report_rate(rate);
    }

    /// Ends the game. The game cannot refuse.
    pub(crate) fn close(&mut self) {
        self.is_closed = true;
    }

    /// When the next frame should start, if not at once.
    pub(crate) fn wake_at(&self) -> Option<Moment> {
        let due = self.frame_due()?;
        Some(self.dev().filter(|_| self.stands_still()).map_or(due, |dev| dev.poll_at.min(due)))
    }

    fn frame_due(&self) -> Option<Moment> {
        if self.stands_still() {
            let is_idle = self.inbox.is_empty() && (self.waiting.is_empty() || self.transport.holds());
            return Some(self.began + if is_idle { IDLE_INTERVAL } else { IDLE_RESPONSE });
        }
        match self.timeline.pace() {
            None => self.pacer.wake_at(),
            Some(Pace::RealTime { due }) => Some(due),
            Some(Pace::Unseen | Pace::Halted) => None,
        }
    }

    /// The time from one frame to the next on a virtual clock.
    pub(crate) fn frame_time(&self) -> Span {
        self.pacer.min_dt()
    }

    pub(crate) fn is_running(&self) -> bool {
        let out_of_frames = self.frame_limit.is_some_and(|limit| self.ctx().time.frame_count() >= limit);
        !self.ctx().quitting.get() && !out_of_frames && !self.is_closed && !self.timeline.has_ended()
    }

    /// A sentence for a viewer who has no terminal. `None` unless this is a replay.
    #[allow(dead_code, reason = "only a web page asks")]
    pub(crate) fn how_the_replay_ended(&self) -> Option<String> {
        let how = match (self.ctx().quitting.get(), self.timeline.has_ended()) {
            (true, _) => "the game quit, as it did for the player",
            (false, true) => "the recording ends there",
            _ => "it was stopped",
        };
        let frame = self.ctx().time.frame_count();
        self.timeline.is_replay().then(|| format!("The replay has ended at frame {frame}: {how}."))
    }

    /// Shuts down in order, whatever `outcome` the frames had. Returns the first error.
    pub(crate) fn stop(&mut self, host: &mut dyn Host, now: Moment, outcome: Result<()>) -> Result<()> {
        self.end_timing(now);
        let Game { profiler, ctx, .. } = &mut self.game;
        profiler.settle(&mut ctx.stats, &self.pacer, true);
        let saved =
            self.screenshot.as_ref().map_or(Ok(()), |path| ctx.renderer().screenshot()?.save_png(path));
        let ended = self.timeline.end_run(&mut self.game, host.app());
        outcome.and(ended).and(saved)
    }
}

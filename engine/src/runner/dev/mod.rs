//! The game's end of `cargo pageflip dev`. It turns the tool's messages into commands, and does not depend on the
//! runner.
//!
//! When a build is ready, the tool starts it, and tells the old build to *leave*: to write the run to disk and stop.
//! The new build then takes the run over. The tool ends the old build only after the new one has drawn.

mod failure;
mod link;

use std::fs;

pub(super) use self::failure::Failure;
use self::link::{Link, News};
use super::game::Game;
use super::timeline::Command;
use crate::assets::Image;
use crate::config::Plan;
use crate::context::Context;
use crate::gfx::{LastPicture, Texture};
use crate::pack::Pack;
use crate::time::{Moment, Span};
use crate::warn::say;

/// How often a paused game polls the tool. It polls faster during a build, which may end at any moment.
const POLL: Span = Span::millis(40);
const POLL_WHILE_BUILDING: Span = Span::millis(8);
/// A new window is drawn at every poll for this many frames, since its first frames may come before it is on the
/// screen.
const FIRST_FRAMES: u64 = 12;
/// After this many frames, the old build's window can close. Frames are counted and not swaps, since a covered window
/// does not swap.
const FRAMES_TO_BE_SEEN: u64 = 4;

pub(super) struct Dev {
    pub plan: Plan,
    pub poll_at: Moment,
    /// The commands that the timeline has not got yet.
    pub commands: Vec<Command>,
    /// The tool has ended, so the game must too.
    pub is_dismissed: bool,
    /// `None` in a benchmark or a test, which acts as the tool itself.
    link: Option<Link>,
    is_building: bool,
    build_errors: Option<String>,
    failure: Option<Failure>,
    /// Whether the window is out of date, and must be drawn again.
    is_stale: bool,
    frames: u64,
    has_left: bool,
}

impl Dev {
    /// Waits until the previous build has left the run. If this build has already died once, it also returns that
    /// failure, to be shown.
    pub(super) fn join(plan: &Plan) -> (Self, Option<Failure>) {
        crate::origin::trace_failures();
        let link = Link::connect(&plan.folder);
        let mut dev = Self {
            plan: plan.clone(),
            poll_at: Moment::ORIGIN,
            commands: Vec::new(),
            is_dismissed: false,
            link,
            is_building: false,
            build_errors: None,
            failure: None,
            is_stale: false,
            frames: 0,
            has_left: false,
        };
        let death = dev.wait_for_the_run();
        dev.plan = dev.plan.reloaded();
        dev.plan.save().ok();
        (dev, death.map(Failure::told))
    }

    fn wait_for_the_run(&mut self) -> Option<String> {
        loop {
            match self.link.as_ref()?.news.recv() {
                Ok(News::Go(death)) => return death,
                // The run still belongs to the previous build, so this one must not touch it.
                Ok(News::End) | Err(_) => std::process::exit(0),
                Ok(news) => self.hear(news),
            }
        }
    }

    /// Takes the tool's messages. Returns whether the window should be drawn again.
    pub(super) fn poll(&mut self, now: Moment) -> bool {
        let is_new = self.frames < FIRST_FRAMES;
        self.poll_at = now + if self.is_building || is_new { POLL_WHILE_BUILDING } else { POLL };
        let mut has_news = std::mem::take(&mut self.is_stale) || is_new;
        while let Some(news) = self.link.as_ref().and_then(|link| link.news.try_recv().ok()) {
            self.hear(news);
            has_news = true;
        }
        if !self.has_left && self.failure.as_ref().is_some_and(Failure::may_be_fixed) {
            self.commands.push(Command::Retry);
        }
        has_news || !self.commands.is_empty()
    }

    pub(super) fn count_frame(&mut self) {
        self.frames += 1;
        if self.frames == FRAMES_TO_BE_SEEN {
            self.send("drawn");
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Building => self.is_building = true,
            News::Built(errors) => {
                self.is_building = false;
                self.build_errors = errors;
            }
            News::Leave => self.commands.push(Command::Leave),
            News::End => self.is_dismissed = true,
            News::Go(_) => {}
        }
    }

    fn send(&self, message: &str) {
        if let Some(link) = &self.link {
            link.send(message);
        }
    }

    /// Changes the plan and saves it. After this build has left, the file belongs to the next build, and is not
    /// written.
    pub(super) fn change_plan(&mut self, change: impl FnOnce(&mut Plan)) {
        let before = self.plan.clone();
        change(&mut self.plan);
        if self.plan != before
            && !self.has_left
            && let Err(error) = self.plan.save()
        {
            warn!("{}: {error}", self.plan.folder.display());
        }
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        say(format_args!("The game has stopped. After the next edit, it goes on from shortly before that."));
        self.failure = Some(failure);
        self.send("failed");
        self.redraw();
    }

    /// Makes the next frame run at once, even if the game is paused.
    pub(super) fn redraw(&mut self) {
        self.is_stale = true;
        self.poll_at = Moment::ORIGIN;
    }

    pub(super) fn forget_failure(&mut self) {
        if !self.has_left && self.failure.take().is_some() {
            self.send("retrying");
        }
    }

    /// Writes the last picture to disk, and tells the tool that this build has left the run.
    pub(super) fn leave(&mut self, game: &Game) {
        if std::mem::replace(&mut self.has_left, true) {
            return;
        }
        if let Some(image) = game.picture.as_ref().and_then(|picture| picture.read(&game.ctx)) {
            fs::write(self.plan.folder.join("picture"), image.packed()).ok();
        }
        self.send("left");
    }

    /// Loads the previous build's last picture, for a build that has not drawn one of its own yet.
    pub(super) fn inherit_picture(&self, game: &mut Game) {
        if let Some(LastPicture::Inherited(texture @ None)) = &mut game.picture {
            *texture = self.last_picture(&game.ctx);
        }
    }

    fn last_picture(&self, ctx: &Context) -> Option<Texture> {
        Texture::from_image(ctx, &Image::unpacked(&fs::read(self.plan.folder.join("picture")).ok()?)?).ok()
    }

    pub(super) fn errors(&self) -> Vec<String> {
        self.failure.iter().map(|failure| failure.text.clone()).chain(self.build_errors.clone()).collect()
    }

    pub(super) fn caption(&self) -> Option<&'static str> {
        match (self.is_building, &self.failure) {
            (true, _) => Some("Building..."),
            (false, Some(_)) => Some("The game has stopped. Save a fix, or press F4 to go back."),
            (false, None) => None,
        }
    }
}

//! The game's end of `cargo pageflip dev`. It turns the tool's news into commands, and knows nothing of the runner.
//!
//! When a build is ready, the tool starts it and tells the old one to *leave*: to put the run on disk and stand still.
//! The new one then takes the run over, and the tool ends the old one only when the new one has drawn.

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

/// How soon a game that stands still hears from the tool: usually, and while a build may end at any moment.
const POLL: Span = Span::millis(40);
const POLL_WHILE_BUILDING: Span = Span::millis(8);
/// A new window is drawn at every poll for this many frames, since its first ones may come before it is on the screen.
const FIRST_FRAMES: u64 = 12;
/// After this many, the old build's window can go. Swaps would not do: a window that is covered has none.
const FRAMES_TO_BE_SEEN: u64 = 4;

pub(super) struct Dev {
    pub plan: Plan,
    pub poll_at: Moment,
    /// For the timeline, which has yet to get them.
    pub commands: Vec<Command>,
    /// The tool has ended, so the game must too.
    pub is_dismissed: bool,
    /// `None` in a benchmark or a test, which plays the tool's part.
    link: Option<Link>,
    is_building: bool,
    build_errors: Option<String>,
    failure: Option<Failure>,
    /// The window does not show how things are.
    is_stale: bool,
    frames: u64,
    has_left: bool,
}

impl Dev {
    /// Waits until the last build has left the run. Also returns how this build died, if it is only to show that.
    pub(super) fn join(plan: &Plan) -> (Self, Option<Failure>) {
        crate::origin::trace_failures();
        let link = Link::connect(&plan.folder);
        let (commands, is_dismissed, is_building, build_errors, failure, is_stale, frames, has_left) =
            Default::default();
        let (plan, poll_at) = (plan.clone(), Moment::ORIGIN);
        let mut dev = Self {
            plan,
            poll_at,
            commands,
            is_dismissed,
            link,
            is_building,
            build_errors,
            failure,
            is_stale,
            frames,
            has_left,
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
                // The run is still the last build's, so this one must not touch it.
                Ok(News::End) | Err(_) => std::process::exit(0),
                Ok(news) => self.hear(news),
            }
        }
    }

    /// Returns whether the window should be drawn again.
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

    /// Once this build has left, the plan is the next one's.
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

    /// Has the next frame run at once, even if the game stands still.
    pub(super) fn redraw(&mut self) {
        self.is_stale = true;
        self.poll_at = Moment::ORIGIN;
    }

    pub(super) fn forget_failure(&mut self) {
        if !self.has_left && self.failure.take().is_some() {
            self.send("retrying");
        }
    }

    /// Tells the tool that the run is on disk, with the last picture beside it.
    pub(super) fn leave(&mut self, game: &Game) {
        if std::mem::replace(&mut self.has_left, true) {
            return;
        }
        if let Some(image) = game.picture.as_ref().and_then(|picture| picture.read(&game.ctx)) {
            fs::write(self.plan.folder.join("picture"), image.packed()).ok();
        }
        self.send("left");
    }

    /// For a build that has nothing of its own to show yet.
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

//! The runner's methods for `cargo pageflip playtest`. They are called from platform/playtest/.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use super::Runner;
use super::host::Host;
use super::observer::{Activity, Observer};
use super::seam::Equipment;
use super::surroundings::Surroundings;
use super::timeline::{self, Beginning};
use crate::config::Config;
use crate::error::Result;
use crate::input::Event;
use crate::pacer::{Abilities, Pacer};
use crate::time::Moment;
use crate::window::Window;

/// A moment of a run, with the events that were waiting for the next frame.
pub(crate) struct Bookmark(timeline::Bookmark, Vec<Event>);

impl Bookmark {
    /// The bookmark's approximate size in memory, in bytes.
    pub(crate) fn size(&self) -> usize {
        self.0.size()
    }
}

impl Runner {
    /// Makes a runner whose frames are unseen and unheard. It has no game until [`begin_run`](Self::begin_run).
    pub(crate) fn for_playtest(
        config: &Config,
        abilities: Abilities,
        equipment: Equipment,
        activity: Arc<Mutex<Activity>>,
    ) -> Result<Self> {
        let mut runner = Self::new(config, abilities, equipment, None)?;
        let first_header = runner.timeline.header();
        runner.game.hooks.observer = Some(Observer { first_header, activity, asked: RefCell::default() });
        Ok(runner)
    }

    pub(crate) fn observer(&self) -> Option<&Observer> {
        self.game.hooks.observer()
    }

    /// Forgets the last run, and prepares a new one. An error here is not a failure of the game.
    pub(crate) fn open_run(&mut self, config: &Config, beginning: Beginning) -> Result<()> {
        let Some(first) = self.observer().map(|observer| observer.first_header) else { return Ok(()) };
        self.abandon_run();
        let mut window = Window::new(None, first.pixel_size, first.scale_factor);
        window.fullscreen = first.fullscreen;
        self.surroundings = Surroundings::new(&window, false);
        self.timeline.open_run(&mut self.game, config, first, beginning)
    }

    /// Starts the game. If the run comes from a recording, its first frames [catch up](Self::is_catching_up).
    pub(crate) fn begin_run(&mut self, host: &mut dyn Host) -> Result<()> {
        self.timeline.begin_run(&mut self.game, host)
    }

    /// Prepares the run for the tool's input, once it has caught up with its recording, if it has one.
    pub(crate) fn take_over(&mut self) -> Result<()> {
        self.inbox.append(&mut self.waiting);
        self.timeline.commit(&mut self.game)?;
        // A muted voice needs no mixing, and can be restored from a bookmark.
        #[cfg(feature = "audio")]
        self.ctx().audio.set_muted(true);
        Ok(())
    }

    /// Ends the run's recording, and cleans up after a hook that may have stopped halfway.
    pub(crate) fn abandon_run(&mut self) {
        self.stop_game();
        self.inbox.clear();
        self.waiting.clear();
        self.ctx().window.requests.take();
    }

    pub(crate) fn bookmark(&mut self, host: &mut dyn Host) -> Option<Bookmark> {
        Some(Bookmark(self.timeline.bookmark(&mut self.game, host.app())?, self.inbox.clone()))
    }

    /// Restores the moment of a bookmark. Returns whether the game could load its state.
    pub(crate) fn go_to_bookmark(&mut self, host: &mut dyn Host, Bookmark(moment, inbox): &Bookmark) -> bool {
        self.abandon_run();
        self.inbox.clone_from(inbox);
        self.timeline.go_to_bookmark(&mut self.game, host, moment)
    }

    /// Replaces the pacer with one that has seen a single frame, just before `now`. The next dts then do not depend
    /// on how the run got here, so a bookmark needs no copy of the pacer.
    pub(crate) fn renew_pacer(&mut self, abilities: Abilities, rate: f64, now: Moment) {
        let ctx = &self.game.ctx;
        self.pacer = Pacer::new(ctx.time.settings(), abilities, Some(rate));
        if ctx.time.frame_count() > 0 {
            self.pacer.begin_frame(now - self.pacer.min_dt());
        }
    }
}

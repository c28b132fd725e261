//! Loads and saves the player's profile.

use engine::Context;
use serde::{Deserialize, Serialize};

use crate::profile::{self, Profile, Setting};

/// The game's one copy of the profile. Change it with [`Save::change`], which also writes the file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Save {
    profile: Profile,
    /// The latest change, until [`Save::refresh`] has found it in the file.
    unconfirmed: Option<Setting>,
    trouble: Option<Trouble>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Trouble {
    CannotRead,
    CannotWrite,
}

impl Save {
    /// If the file cannot be read, the game starts with the defaults. The engine logs why, and keeps that file.
    pub(crate) fn load(ctx: &Context) -> Self {
        let Ok(text) = ctx.saves().load(Profile::FILE, profile::decode) else {
            return Self { trouble: Some(Trouble::CannotRead), ..Self::default() };
        };
        let text = text.unwrap_or_default();
        for line in profile::unknown_lines(&text) {
            log::warn!("{}: {line:?} is not a valid setting, so it is skipped", Profile::FILE);
        }
        Self { profile: Profile::from_text(&text), ..Self::default() }
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Changes one setting and saves it at once, because a crash or a closed tab gives no warning.
    /// Only that line of the file changes, so whatever another copy of the game has saved stays.
    pub(crate) fn change(&mut self, ctx: &Context, setting: Setting) -> engine::Result<()> {
        let changed = self.profile.with(setting);
        if changed == self.profile {
            return Ok(());
        }
        self.profile = changed;
        self.unconfirmed = Some(setting);
        ctx.saves().update_in_background(Profile::FILE, profile::decode, move |text| match text {
            Some(text) => profile::edit(&text, setting),
            None => changed.to_text(),
        })
    }

    /// Reads the file again, to learn of a better score from another copy of the game, and of a save that failed.
    /// This waits for the disk, so call it between screens.
    pub(crate) fn refresh(&mut self, ctx: &Context) {
        let stored = ctx.saves().load(Profile::FILE, Profile::parse).ok().flatten();
        if let Some(stored) = stored {
            self.profile = self.profile.with(Setting::HighScore(stored.high_score));
        }
        if let Some(setting) = self.unconfirmed {
            if stored.is_some_and(|stored| stored.with(setting) == stored) {
                self.unconfirmed = None;
                self.trouble = None;
            } else {
                self.trouble = Some(Trouble::CannotWrite);
            }
        }
    }

    /// What the player should know about their save, in a player's words. The log has the details.
    pub(crate) fn warning(&self, ctx: &Context) -> Option<&'static str> {
        if !ctx.saves().will_last() {
            return Some("Your high score will not be kept here.");
        }
        self.trouble.map(|trouble| match trouble {
            Trouble::CannotRead => "Your high score and options could not be loaded.",
            Trouble::CannotWrite => "Your high score and options could not be saved.",
        })
    }
}

//! The fullscreen option. The game can only ask for fullscreen: a browser may refuse, and the player can leave it at any time.

use engine::Context;
use serde::{Deserialize, Serialize};

use crate::profile::{Profile, Setting};
use crate::save::Save;

/// A request that has had no effect after this many seconds was refused.
const REFUSED_AFTER: f64 = 1.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Fullscreen {
    /// When the player switched the option on, if the window has not followed yet.
    asked_at: Option<f64>,
    /// Whether the window has been fullscreen in this run, which proves that it is allowed.
    has_worked: bool,
}

/// What the option shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FullscreenState {
    /// The game is in a window.
    Off,
    /// The game fills the screen.
    On,
    /// The player has left fullscreen, as Escape does in a browser, but the next run will start in it.
    AtStart,
    /// The player has asked for fullscreen, and the system has not granted it.
    Refused,
}

impl Fullscreen {
    pub(crate) fn state(&self, ctx: &Context, profile: &Profile) -> FullscreenState {
        let now = ctx.time().unscaled_elapsed();
        if ctx.window().is_fullscreen() {
            FullscreenState::On
        } else if profile.fullscreen && self.has_worked {
            FullscreenState::AtStart
        } else if self.asked_at.is_some_and(|asked_at| now - asked_at > REFUSED_AFTER) {
            FullscreenState::Refused
        } else {
            FullscreenState::Off
        }
    }

    pub(crate) fn toggle(&mut self, ctx: &Context, save: &mut Save) -> engine::Result<()> {
        let is_on = matches!(self.state(ctx, save.profile()), FullscreenState::On | FullscreenState::AtStart);
        ctx.window().set_fullscreen(!is_on);
        if is_on {
            return save.change(ctx, Setting::Fullscreen(false));
        }
        self.asked_at = Some(ctx.time().unscaled_elapsed());
        Ok(())
    }

    /// Call this when the window has become fullscreen. Only then is the option saved as on.
    pub(crate) fn began(&mut self, ctx: &Context, save: &mut Save) -> engine::Result<()> {
        self.has_worked = true;
        if self.asked_at.take().is_some() {
            save.change(ctx, Setting::Fullscreen(true))?;
        }
        Ok(())
    }
}

//! A game's derived state, as the timeline uses it.

use std::rc::Rc;

use crate::app::App;
use crate::assets::Asset;
use crate::context::Context;
use crate::runner::game::Game;
use crate::state::{self, Merge, Object, Saved};

const NO_STATE: &str = "the game has no `state` now";

/// The state at one moment, with the values of its handles.
pub(super) struct Derived(Saved);

impl Derived {
    /// `None` if the game has no derived state, or if one of its own `Serialize` impls fails.
    pub(super) fn of(app: &mut dyn App) -> Option<Self> {
        Saved::of(app.state()?)
            .inspect_err(|why| warn!("the game's state cannot be stored: {why}"))
            .ok()
            .map(Self)
    }

    pub(super) fn tree(&self) -> Rc<[u8]> {
        Rc::clone(&self.0.tree)
    }

    pub(super) fn is_postponed(&self) -> bool {
        self.0.handles.is_postponed
    }

    pub(super) fn load(&self, app: &mut dyn App) -> Result<(), String> {
        self.0.load(app.state().ok_or(NO_STATE)?)
    }

    /// Loads a state that was stored after another start into the game that has just started. `self` is that game's
    /// starting state. Returns a line for each field that did not get its stored value.
    pub(super) fn merge(
        &self,
        [old_start, stored]: [&[u8]; 2],
        was_edited: bool,
        game: &mut Game,
        app: &mut dyn App,
    ) -> Result<Vec<String>, String> {
        let make = |source: &[String]| from_source(&game.ctx, source);
        let merge =
            Merge::across_builds([old_start, stored, &self.0.tree], was_edited, &self.0.handles, &make);
        let changes = state::load(app.state().ok_or(NO_STATE)?, merge)?;
        if let Some(change) = changes.iter().find(|change| change.may_be_random()) {
            game.witness.name_suspects(&change.to_string());
        }
        Ok(changes.iter().map(ToString::to_string).collect())
    }
}

fn from_source(ctx: &Context, source: &[String]) -> Option<Object> {
    let (kind, rest) = source.split_first()?;
    #[cfg(feature = "audio")]
    if let Some(object) = ctx.audio.find_source(kind, rest) {
        return Some(object);
    }
    match (kind.as_str(), rest) {
        ("asset", [path]) => Some(Rc::new(Asset::from(path))),
        ("watched", [path]) => Some(Rc::new(ctx.watch(path))),
        _ => crate::gfx::from_source(ctx, kind, rest),
    }
}

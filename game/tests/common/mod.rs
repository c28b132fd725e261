//! Starts the game in the engine's harness.

use engine::{Button, Harness};
use game::{Critters, Launch, Profile};

pub(crate) type Game = Harness<Critters>;

/// The game after its first frame, with `profile` as its save if there is one.
pub(crate) fn start(launch: Launch, profile: Option<&str>) -> engine::Result<Game> {
    let saves: Vec<_> = profile.iter().map(|text| (Profile::FILE, text.as_bytes())).collect();
    let mut game =
        Harness::with_saves(game::config()?.size(400, 300), &saves, |ctx| Critters::new(ctx, launch))?;
    game.step(1)?;
    Ok(game)
}

/// Taps each button in a frame of its own.
pub(crate) fn tap<B: Into<Button>>(
    game: &mut Game,
    buttons: impl IntoIterator<Item = B>,
) -> engine::Result<()> {
    buttons.into_iter().try_for_each(|button| {
        game.tap(button);
        game.step(1)
    })
}

//! Starts the game in the engine's harness.

#![allow(dead_code, reason = "each test file uses only some of these")]

use engine::prelude::Vec2;
use engine::{Button, Harness};
use game::rules::Body;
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

pub(crate) fn saved(game: &Game) -> engine::Result<Option<Profile>> {
    game.ctx().saves().load(Profile::FILE, Profile::parse)
}

/// Ends the game with this score, by spitting on the ship on its last life.
pub(crate) fn lose(game: &mut Game, score: u32) -> engine::Result<()> {
    let world = &mut game.app_mut().world;
    world.lives = 1;
    world.score = score;
    world.spit.push(Body::new(world.ship.body.position, Vec2::ZERO, 0.1));
    game.step(1)
}

use engine::{Harness, TouchPhase, TouchPhase::*};

use super::*;

fn drag(game: &mut Harness<Board>, from: Vec2, to: Vec2, end: TouchPhase) -> engine::Result<()> {
    game.touch(0, Began, from);
    game.touch(0, Moved, to);
    game.touch(0, end, to);
    game.step(1)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_dropped_card_is_played_a_slot_takes_it_back_and_two_fingers_zoom() -> AppResult {
    let mut game = Harness::new(Config::new("Isle"), |ctx| Ok(Board::new(ctx)))?;
    let (screen, before) = (game.ctx().bounds(), game.app().island.clone());
    let [_, name, _, save, load, _] = slots::layout(screen).map(Rect::center);
    let tap = |game: &mut _, places: &[Vec2]| places.iter().try_for_each(|&at| drag(game, at, at, Ended));
    tap(&mut game, &[SAVES.center(), name])?;
    game.type_text("First");
    tap(&mut game, &[save, Vec2::ZERO])?;
    let meadow = before.tiles.iter().find(|(_, kind)| *kind == rules::Kind::Meadow).ok_or("no meadow")?;
    let (card, meadow) = (card_area(screen, 1).center(), game.app().camera.to_screen(meadow.0, screen));
    for (end, is_played) in [(Cancelled, false), (Ended, true)] {
        drag(&mut game, card, meadow, end)?;
        assert_eq!(game.app().island.tiles.iter().any(|&(_, kind)| kind == before.deck[1]), is_played);
    }
    // The list's first row is 104 pixels below the name.
    tap(&mut game, &[SAVES.center(), name + vec2(0.0, 104.0), load, Vec2::ZERO])?;
    game.touch(1, Began, vec2(300.0, 300.0));
    drag(&mut game, vec2(400.0, 300.0), vec2(500.0, 300.0), Ended)?;
    assert_eq!((&game.app().island, game.app().camera.size), (&before, MAP_SIZE / 2.0));
    Ok(())
}

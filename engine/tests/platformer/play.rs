//! The rules and the levels, with no menus.

use engine::prelude::*;
use engine::{FixedStep, Harness};

use crate::{assets::Assets, controls, hero::Hero, world::World};

struct Play {
    assets: Assets,
    world: World,
    clock: FixedStep,
}

impl App for Play {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        if self.assets.reload(ctx, self.world.level) {
            self.world.place_things(&self.assets);
        }
        for (step, input) in self.clock.advance_with(ctx.input(), dt) {
            self.world.step(ctx, &self.assets, &controls::defaults(), input, step);
        }
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

/// The hero stands in this cell of the first level.
fn start_at(column: f32, row: f32) -> Harness<Play> {
    let start = |ctx: &mut Context| {
        let assets = Assets::load(ctx)?;
        let mut world = World::new(&assets, 0);
        world.hero = Hero::new(Rect::new(16.0 * column, 16.0 * row, 16.0, 16.0));
        Ok(Play { assets, world, clock: FixedStep::new(120.0)? })
    };
    Harness::new(Config::new("Play").size(16, 16), start).unwrap()
}

fn feet(game: &Harness<Play>) -> Vec2 {
    game.app().world.hero.feet(game.app().clock.alpha())
}

fn run_until(game: &mut Harness<Play>, is_done: impl Fn(&World) -> bool) {
    for _ in 0..300 {
        game.step(1).unwrap();
        if is_done(&game.app().world) {
            return;
        }
    }
    panic!("it never happened; the hero is at {}", feet(game));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_hero_is_drawn_evenly_at_any_refresh_rate() {
    for hz in [60.0, 75.0, 144.0, 165.0] {
        let mut game = start_at(2.0, 14.0);
        game.set_refresh_rate(hz).unwrap();
        game.press(Key::Right);
        game.run_for(0.2).unwrap();
        for _ in 0..20 {
            let before = feet(&game);
            game.step(1).unwrap();
            let speed = (feet(&game) - before).x * hz;
            assert!((speed - game.app().world.hero.velocity.x).abs() < 0.1, "{speed} at {hz} Hz");
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_jump_may_be_late_or_early_and_is_lower_when_it_is_tapped() {
    let mut game = start_at(21.0, 11.0);
    game.press(Key::Right);
    run_until(&mut game, |world| world.hero.velocity.y > 50.0);
    game.release(Key::Right);
    game.tap(Key::Space);
    game.step(1).unwrap();
    assert!(game.app().world.hero.velocity.y < 0.0, "a jump just after the edge");

    let mut game = start_at(2.0, 14.0);
    let (floor, mut heights) = (feet(&game).y, Vec::new());
    game.tap(Key::Space);
    for _ in 0..2 {
        run_until(&mut game, |world| world.hero.velocity.y < 0.0);
        run_until(&mut game, |world| world.hero.velocity.y >= 0.0);
        heights.push((floor - feet(&game).y) / 16.0);
        run_until(&mut game, |world| world.hero.feet(1.0).y > floor - 8.0);
        game.press(Key::Space);
    }
    assert!(heights[0] < 1.5 && heights[1] > 3.0, "{heights:?} tiles");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_pit_leads_to_the_last_flag_and_the_doors_lead_to_the_end() {
    let mut game = start_at(48.0, 14.0);
    game.press(Key::Right);
    run_until(&mut game, |world| world.hero.body.y > 17.0 * 16.0);
    game.release(Key::Right);
    run_until(&mut game, |world| world.hero.pose() == "idle");
    assert_eq!(feet(&game), vec2(49.5, 15.0) * 16.0);
    for level in 0..2 {
        let door = game.app().assets.maps[level].objects.iter().find(|(class, _)| class == "door").unwrap().1;
        game.app_mut().world.hero = Hero::new(door);
        run_until(&mut game, |world| world.level > level || world.is_finished);
        assert_eq!(game.app().world.is_finished, level == 1);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_saved_level_or_tileset_changes_the_game_and_a_broken_one_does_not() {
    let mut game = start_at(2.0, 14.0);
    let floor = feet(&game).y;
    let mut save = |name: &str, old: &str, new: &str| {
        let path = format!("examples/platformer/assets/{name}");
        game.change_watched(&path, std::fs::read_to_string(&path).unwrap().replace(old, new));
        game.run_for(0.5).unwrap();
        feet(&game).y - floor
    };
    assert_eq!(save("meadow.tmx", "orthogonal", "isometric"), 0.0);
    assert_eq!(save("meadow.tmx", "name=\"ground\"", "offsety=\"5\""), 5.0);
    assert!(save("tiles.tsx", "solid", "") > 16.0);
}

//! A whole small game to start a jam from: menus, options, Tiled levels, Aseprite animations and sound.

mod animation;
mod assets;
mod controls;
mod effects;
mod hero;
mod map;
mod menu;
mod saves;
mod screens;
mod tmx;
mod world;

use engine::{Align, FixedStep, Scaling, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{assets::Assets, screens::Screen, screens::Screens, world::World};

const TITLE: &str = "Foxtrot";

/// The whole game. These derives let `cargo pageflip dev` carry it over to the next build.
#[derive(Serialize, Deserialize)]
struct Game {
    assets: Assets,
    screens: Screens,
    world: World,
    clock: FixedStep,
    /// The best time, in seconds.
    best: Option<f32>,
}

impl Game {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let (screens, assets, clock) = (Screens::new(ctx), Assets::load(ctx)?, FixedStep::new(120.0)?);
        let world = World::new(&assets, 0);
        Ok(Self { assets, screens, world, clock, best: saves::load(ctx, "best.json") })
    }
}

impl App for Game {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn input(&mut self, _: &mut Context, event: &Event) -> AppResult {
        self.screens.input(event);
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        // The world moves before the menus, so that the press that closes a menu does not reach it.
        if self.screens.current == Screen::Playing {
            for (step, input) in self.clock.advance_with(ctx.input(), dt) {
                self.world.step(ctx, &self.assets, &self.screens.bindings, input, step);
            }
            self.world.effects.update(self.world.hero.feet(self.clock.alpha()), dt);
            if self.world.is_finished {
                let (_, time) = self.world.score;
                let better = move |best: Option<f32>| time.min(best.unwrap_or(time));
                self.best = Some(better(self.best));
                self.screens.open(Screen::Finished);
                saves::update(ctx, "best.json", better)?;
            }
        }
        if self.screens.update(ctx, &self.assets.sounds["click"])? {
            self.world = World::new(&self.assets, 0);
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        // This is here because `update` is paused while Tiled has the focus.
        if self.assets.reload(frame.ctx(), self.world.level) {
            self.world.place_things(&self.assets);
        }
        self.world.draw(frame, &mut self.assets, self.clock.alpha())?;
        let score = format!("Gems {}   Time {:.1}", self.world.score.0, self.world.score.1);
        let best = self.best.map_or(String::new(), |best| format!("Best time {best:.1}"));
        let note = if self.world.is_finished { format!("{score}   {best}") } else { best };
        if self.screens.current == Screen::Playing {
            let style = TextStyle::new(8.0).font(&self.assets.font).outline(1.0, menu::DARK);
            frame.text(&score, vec2(frame.size().x - 6.0, 6.0), style.align(Align::Right), Color::WHITE);
        }
        self.screens.draw(frame, &self.assets.font, TITLE, &note);
        Ok(())
    }
}

fn config() -> Config {
    // The id names the player's saves, so keep it when the title changes.
    Config::new(TITLE).id("pageflip-fox").size(960, 540).canvas(320, 180, Scaling::PixelFit).pixel_art(true)
}

fn main() -> engine::Result<()> {
    engine::run(config(), Game::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_new_game_starts_and_the_hero_runs_to_a_gem() -> engine::Result<()> {
        let mut game = engine::Harness::new(config(), Game::new)?;
        game.tap(Key::Enter);
        game.press(Key::Right);
        game.run_for(1.0)?;
        assert_eq!((game.app().screens.current, game.app().world.score.0), (Screen::Playing, 1));
        Ok(())
    }
}

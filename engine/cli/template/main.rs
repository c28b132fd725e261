use engine::TouchControls;
use engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The whole game. These derives let `cargo pageflip dev` carry it over to the next build.
#[derive(Serialize, Deserialize)]
struct Game {
    ship: Texture,
    position: Vec2,
    /// In pixels a second.
    speed: f32,
}

impl Game {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let ship = Texture::load(ctx, "assets/ship.png")?;
        ctx.set_touch_controls(TouchControls::new().stick([Key::Left, Key::Right, Key::Up, Key::Down]));
        Ok(Self { ship, position: ctx.bounds().center(), speed: 300.0 })
    }
}

impl App for Game {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let input = ctx.input();
        let axis = |less: Key, more: Key| input.value(more) - input.value(less);
        let direction = vec2(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down));
        self.position += direction.clamp_length_max(1.0) * self.speed * dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x10121c));
        frame.sprite(Sprite::new(&self.ship).centered(), self.position);
        let hint = match frame.ctx().input().uses_touch() {
            true => "The stick moves.",
            false => "Arrow keys move, or touch.\nF3 shows the frame times.",
        };
        frame.text(hint, vec2(16.0, 16.0), 20.0, Color::WHITE);
        Ok(())
    }
}

fn config() -> Config {
    // The id names the player's saves, so keep it when the title changes.
    Config::new("{{name}}").id("{{id}}")
}

fn main() -> engine::Result<()> {
    engine::run(config(), Game::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ship_flies_right_at_its_speed() -> engine::Result<()> {
        let mut game = engine::Harness::new(config(), Game::new)?;
        let start = game.app().position;
        game.press(Key::Right);
        game.run_for(1.0)?;
        assert!(game.app().position.abs_diff_eq(start + vec2(game.app().speed, 0.0), 0.01));
        Ok(())
    }
}

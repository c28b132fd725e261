use engine::prelude::*;

/// In pixels a second.
const SPEED: f32 = 300.0;

struct Game {
    ship: Texture,
    position: Vec2,
}

impl Game {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let ship = Texture::load(ctx, "assets/ship.png")?;
        Ok(Self { ship, position: ctx.bounds().center() })
    }
}

impl App for Game {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let input = ctx.input();
        let axis = |less: Key, more: Key| input.value(more) - input.value(less);
        let mut direction = vec2(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down));
        // On a phone, a finger is the mouse.
        if input.is_down(MouseButton::Left) {
            direction = (input.mouse_position() - self.position) / 20.0;
        }
        self.position += direction.clamp_length_max(1.0) * SPEED * dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x10121c));
        frame.sprite(Sprite::new(&self.ship).centered(), self.position);
        frame.text("Arrow keys move. F3 shows the frame times.", vec2(16.0, 16.0), 20.0, Color::WHITE);
        Ok(())
    }
}

fn config() -> Config {
    // The id names the player's saves, so keep it when the title changes.
    Config::new("GAME").id("GAME")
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
        assert!(game.app().position.abs_diff_eq(start + vec2(SPEED, 0.0), 0.01));
        Ok(())
    }
}

//! Bricks: the game that docs/tutorial.md builds.

use engine::prelude::*;
use engine::{Align, FixedStep, Scaling};
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(800.0, 600.0);
const RADIUS: f32 = 8.0;
const PADDLE_SPEED: f32 = 600.0;
const BEST: &str = "best-v1.txt";

#[derive(Serialize, Deserialize)]
struct Bricks {
    physics: FixedStep,
    paddle: Rect,
    ball: Vec2,
    /// Where the ball was one step earlier.
    last_ball: Vec2,
    /// `None` while the ball waits on the paddle.
    velocity: Option<Vec2>,
    bricks: Vec<Rect>,
    lives: u32,
    score: u32,
    best: u32,
}

fn wall() -> Vec<Rect> {
    let brick =
        |i: u8| Rect::new(12.0 + 78.0 * f32::from(i % 10), 70.0 + 28.0 * f32::from(i / 10), 74.0, 24.0);
    (0..50).map(brick).collect()
}

fn parse_best(bytes: &[u8]) -> AppResult<u32> {
    Ok(str::from_utf8(bytes)?.trim().parse()?)
}

impl Bricks {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        // The engine keeps a save that cannot be read, so the game can just go on without it.
        let best = ctx.saves().load(BEST, parse_best);
        Ok(Self {
            physics: FixedStep::new(240.0)?,
            paddle: Rect::new(340.0, 560.0, 120.0, 14.0),
            ball: Vec2::ZERO,
            last_ball: Vec2::ZERO,
            velocity: None,
            bricks: wall(),
            lives: 3,
            score: 0,
            best: best.unwrap_or_default().unwrap_or(0),
        })
    }

    fn serve(&mut self) {
        if self.lives == 0 {
            self.bricks = wall();
            self.lives = 3;
            self.score = 0;
        }
        self.velocity = Some(vec2(150.0, -350.0));
    }

    fn move_ball(&mut self, step: f32) {
        let Some(velocity) = &mut self.velocity else { return };
        // One axis at a time, so that a hit says which way to bounce.
        for axis in [Vec2::X, Vec2::Y] {
            let next = self.ball + *velocity * axis * step;
            let hit = self.bricks.iter().position(|brick| brick.inflate(RADIUS).contains(next));
            if let Some(index) = hit {
                self.bricks.swap_remove(index);
                self.score += 1;
            }
            if hit.is_some() || next.min_element() < RADIUS || next.x > FIELD.x - RADIUS {
                *velocity = velocity.reflect(axis);
            } else {
                self.ball = next;
            }
        }
        if velocity.y > 0.0 && self.paddle.inflate(RADIUS).contains(self.ball) {
            let aim = (self.ball.x - self.paddle.center().x) / self.paddle.w;
            *velocity = vec2(2.0 * aim, -1.0).normalize() * (380.0 + 4.0 * self.score as f32);
        }
        if self.bricks.is_empty() {
            self.bricks = wall();
            self.velocity = None;
        } else if self.ball.y > FIELD.y + RADIUS {
            self.lives -= 1;
            self.velocity = None;
        }
    }
}

impl App for Bricks {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let input = ctx.input();
        if input.was_pressed(Key::Escape) {
            ctx.quit();
        }
        let steer = input.value(Key::Right) - input.value(Key::Left);
        self.paddle.x = (self.paddle.x + steer * PADDLE_SPEED * dt).clamp(0.0, FIELD.x - self.paddle.w);
        if self.velocity.is_none() {
            self.ball = vec2(self.paddle.center().x, self.paddle.y - RADIUS);
            self.last_ball = self.ball;
        }
        for (step, input) in self.physics.advance_with(ctx.input(), dt) {
            if self.velocity.is_none() && input.was_pressed(Key::Space) {
                self.serve();
            }
            self.last_ball = self.ball;
            self.move_ball(step);
        }
        if self.score > self.best {
            self.best = self.score;
            let score = self.score;
            let keep_best = move |saved: Option<u32>| score.max(saved.unwrap_or(0)).to_string();
            ctx.saves().update_in_background(BEST, parse_best, keep_best)?;
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x10121c));
        for &brick in &self.bricks {
            frame.rect(brick, Color::hex(0xff6b6b).lerp(Color::hex(0x4dabf7), (brick.y - 70.0) / 112.0));
        }
        frame.rect(self.paddle, Color::WHITE);
        frame.circle(self.last_ball.lerp(self.ball, self.physics.alpha()), RADIUS, Color::YELLOW);
        let status = format!("score {}   best {}   lives {}", self.score, self.best, self.lives);
        frame.text(&status, vec2(12.0, 16.0), 24.0, Color::WHITE);
        if self.velocity.is_none() {
            let hint =
                if self.lives == 0 { "Game over\nSpace plays again" } else { "Arrows move\nSpace serves" };
            frame.text(hint, FIELD / 2.0, TextStyle::new(32.0).align(Align::Center), Color::WHITE);
        }
        Ok(())
    }
}

fn config() -> Config {
    Config::new("Bricks").id("pageflip-bricks").canvas(FIELD.x as u32, FIELD.y as u32, Scaling::Letterbox)
}

fn main() -> engine::Result<()> {
    engine::run(config(), Bricks::new)
}

#[cfg(test)]
mod tests {
    use engine::Harness;

    use super::*;

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_serve_breaks_a_brick_and_a_miss_costs_a_life() -> engine::Result<()> {
        for hz in [30.0, 144.0] {
            let mut game = Harness::with_saves(config(), &[(BEST, b"7")], Bricks::new)?;
            game.set_refresh_rate(hz)?;
            game.tap(Key::Space);
            game.run_for(3.0)?;
            assert_eq!((game.app().score, game.app().lives, game.app().best), (1, 2, 7));
        }
        Ok(())
    }
}

#[cfg(test)]
mod smoothness {
    use engine::Harness;

    use super::*;

    /// The ball's height in the picture: the middle of what is yellow between the bricks and the paddle.
    fn drawn_height(game: &Harness<Bricks>) -> engine::Result<f32> {
        let picture = game.screenshot()?;
        let rows = picture.pixels().chunks(4 * picture.width() as usize).zip(0..540u16).skip(240);
        let (mut moment, mut mass) = (0.0, 0.0);
        for (row, y) in rows {
            let yellow: f32 = row.chunks(4).map(|pixel| f32::from(pixel[0].saturating_sub(pixel[2]))).sum();
            moment += f32::from(y) * yellow;
            mass += yellow;
        }
        Ok(moment / mass)
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_ball_is_drawn_evenly_at_any_refresh_rate() -> engine::Result<()> {
        for hz in [60.0, 75.0, 144.0, 165.0] {
            let mut game = Harness::new(config(), Bricks::new)?;
            game.set_refresh_rate(hz)?;
            game.tap(Key::Space);
            game.run_for(0.2)?;
            for _ in 0..12 {
                let before = drawn_height(&game)?;
                game.step(1)?;
                let risen = before - drawn_height(&game)?;
                assert!((risen - 350.0 / hz).abs() < 0.1, "{risen} pixels in a frame at {hz} Hz");
            }
        }
        Ok(())
    }
}

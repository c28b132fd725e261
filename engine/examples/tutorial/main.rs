//! Bricks, the small game that the tutorial builds: a paddle, a ball, a wall and a saved best score.

use engine::prelude::*;
use engine::{Align, FixedStep, Scaling, Sound};
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(800.0, 600.0);
/// In pixels a second.
const PADDLE_SPEED: f32 = 600.0;

#[derive(Serialize, Deserialize)]
struct Bricks {
    paddle: Rect,
    ball: Ball,
    physics: FixedStep,
    bricks: Vec<Rect>,
    brick_picture: Texture,
    hit_sound: Sound,
    score: u32,
    lives: u32,
    best: u32,
}

impl Bricks {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let paddle = Rect::new(340.0, 520.0, 120.0, 14.0);
        Ok(Self {
            paddle,
            ball: Ball::on(paddle),
            physics: FixedStep::new(240.0)?,
            bricks: wall(),
            brick_picture: Texture::load(ctx, "examples/tutorial/assets/brick.png")?,
            hit_sound: Sound::load("examples/tutorial/assets/hit.wav")?,
            score: 0,
            lives: 3,
            best: ctx.saves().load(BEST, parse_best).unwrap_or_default().unwrap_or(0),
        })
    }
}

impl App for Bricks {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let steer = ctx.input().value(Key::Right) - ctx.input().value(Key::Left);
        self.paddle.x += steer * PADDLE_SPEED * dt;
        self.paddle.x = self.paddle.x.clamp(0.0, FIELD.x - self.paddle.w);
        for (step, input) in self.physics.advance_with(ctx.input(), dt) {
            if self.ball.is_waiting() && input.was_pressed(Key::Space) {
                if self.lives == 0 {
                    self.bricks = wall();
                    self.score = 0;
                    self.lives = 3;
                }
                self.ball.velocity = vec2(150.0, -350.0);
            }
            self.ball.fly(step, self.paddle);
            if break_brick(&mut self.ball, &mut self.bricks) {
                ctx.audio().play(&self.hit_sound);
                self.score += 1;
            }
            if self.bricks.is_empty() {
                self.bricks = wall();
                self.ball = Ball::on(self.paddle);
            }
            if self.ball.position.y > FIELD.y + RADIUS {
                self.lives -= 1;
                self.ball = Ball::on(self.paddle);
            }
        }
        if self.score > self.best {
            self.best = self.score;
            let score = self.score;
            let keep_best = move |saved: Option<u32>| score.max(saved.unwrap_or(0)).to_string();
            ctx.saves().update_in_background(BEST, parse_best, keep_best)?;
        }
        if self.ball.is_waiting() {
            self.ball = Ball::on(self.paddle);
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x10121c));
        for &brick in &self.bricks {
            let color = Color::hex(0xff6b6b).lerp(Color::hex(0x4dabf7), (brick.y - 70.0) / 112.0);
            let sprite = Sprite::new(&self.brick_picture).size(brick.size()).tint(color);
            frame.sprite(sprite, brick.position());
        }
        frame.rounded_rect(self.paddle, 7.0, Color::WHITE);
        let ball = self.ball.before.lerp(self.ball.position, self.physics.alpha());
        frame.circle(ball, RADIUS, Color::YELLOW);
        let status = format!("score {}   lives {}   best {}", self.score, self.lives, self.best);
        frame.text(&status, vec2(12.0, 16.0), 24.0, Color::WHITE);
        if self.ball.is_waiting() {
            let hint = if self.lives == 0 { "Game over\nSpace plays again" } else { "Space serves" };
            frame.text(hint, FIELD / 2.0, TextStyle::new(32.0).align(Align::Center), Color::WHITE);
        }
        Ok(())
    }
}

const RADIUS: f32 = 8.0;

#[derive(Serialize, Deserialize)]
struct Ball {
    position: Vec2,
    /// The position one step earlier.
    before: Vec2,
    /// It is zero while the ball waits on the paddle.
    velocity: Vec2,
}

impl Ball {
    fn on(paddle: Rect) -> Self {
        let position = vec2(paddle.center().x, paddle.y - RADIUS);
        Self { position, before: position, velocity: Vec2::ZERO }
    }

    fn is_waiting(&self) -> bool {
        self.velocity == Vec2::ZERO
    }

    /// Moves the ball for `seconds`, and bounces it off the walls and the paddle.
    fn fly(&mut self, seconds: f32, paddle: Rect) {
        self.before = self.position;
        self.position += self.velocity * seconds;
        if self.position.x < RADIUS || self.position.x > FIELD.x - RADIUS {
            self.velocity.x = self.velocity.x.copysign(FIELD.x / 2.0 - self.position.x);
        }
        if self.position.y < RADIUS {
            self.velocity.y = self.velocity.y.abs();
        }
        if self.velocity.y > 0.0 && paddle.inflate(RADIUS).contains(self.position) {
            // The ball leaves to the side of the paddle that it hit, and a little faster.
            let aim = (self.position.x - paddle.center().x) / paddle.w;
            let speed = (self.velocity.length() + 10.0).min(900.0);
            self.velocity = vec2(2.0 * aim, -1.0).normalize() * speed;
        }
    }
}

/// Five rows of ten bricks.
fn wall() -> Vec<Rect> {
    let mut bricks = Vec::new();
    for y in [70.0, 98.0, 126.0, 154.0, 182.0] {
        for column in 0..10 {
            bricks.push(Rect::new(12.0 + 78.0 * column as f32, y, 74.0, 24.0));
        }
    }
    bricks
}

/// Removes the brick that the ball touches, and bounces the ball. Returns whether there was one.
fn break_brick(ball: &mut Ball, bricks: &mut Vec<Rect>) -> bool {
    let is_hit = |brick: &Rect| brick.inflate(RADIUS).contains(ball.position);
    let Some(index) = bricks.iter().position(is_hit) else { return false };
    let brick = bricks.remove(index).inflate(RADIUS);
    let hit_a_side = brick.contains(vec2(ball.position.x, ball.before.y));
    ball.velocity = ball.velocity.reflect(if hit_a_side { Vec2::X } else { Vec2::Y });
    ball.position = ball.before;
    true
}

/// The name of the save. If you ever change its format, change the number too.
const BEST: &str = "best-v1.txt";

fn parse_best(bytes: &[u8]) -> AppResult<u32> {
    Ok(str::from_utf8(bytes)?.trim().parse()?)
}

fn config() -> Config {
    Config::new("Bricks").id("pageflip-bricks").canvas(800, 600, Scaling::Letterbox)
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

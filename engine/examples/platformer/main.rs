//! A small platformer to copy: sheet animation, tile collision, a camera that follows and shakes, particles and a
//! dialogue box. The arrow keys run and Space jumps, or the stick and the button on a touch screen.

mod animation;
mod dialogue;
mod level;

use engine::prelude::*;
use engine::{FixedStep, Input, Scaling, TouchControls, embed};

use self::animation::Animation;
use self::dialogue::Dialogue;

const VIEW: Vec2 = vec2(320.0, 180.0);
/// In pixels and seconds.
const RUN: f32 = 95.0;
const JUMP: f32 = 270.0;
const GRAVITY: f32 = 720.0;
const FASTEST_FALL: f32 = 400.0;
const MOST_SHAKE: f32 = 5.0;

const GREETING: &[(&str, &str)] = &[
    ("Five gems lie to the east. Jump to go on, and then fetch them all!", "Five gems"),
    ("Mind the gap.", "gap"),
];
const THANKS: &[(&str, &str)] = &[("That was all five. Now make this game your own.", "your own")];

struct Particle {
    position: Vec2,
    velocity: Vec2,
    life: f32,
}

struct Platformer {
    sheet: Texture,
    hero_sheet: Texture,
    /// Idle, running and jumping.
    animations: [Animation; 3],
    /// Which of them is showing, and for how long it has.
    pose: usize,
    pose_seconds: f32,
    clock: FixedStep,
    random: fastrand::Rng,
    hero: Rect,
    /// Where it was a step ago, to be drawn in between.
    hero_before: Vec2,
    velocity: Vec2,
    is_grounded: bool,
    faces_left: bool,
    gems: Vec<Rect>,
    particles: Vec<Particle>,
    camera: Vec2,
    shake: f32,
    dialogue: Dialogue,
}

fn start() -> Rect {
    level::tiles("@").next().unwrap_or_default().inflate(-2.0)
}

impl Platformer {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let arrows = [Key::Left, Key::Right, Key::Up, Key::Down];
        ctx.set_touch_controls(TouchControls::new().stick(arrows).button("Jump", Key::Space));
        let animation = |tag| Animation::load(&embed!("examples/assets/hero.json"), tag);
        Ok(Self {
            sheet: Texture::load(ctx, embed!("examples/assets/sheet.png"))?,
            hero_sheet: Texture::load(ctx, embed!("examples/assets/hero.png"))?,
            animations: [animation("idle")?, animation("run")?, animation("jump")?],
            pose: 0,
            pose_seconds: 0.0,
            clock: FixedStep::new(120.0)?,
            random: fastrand::Rng::with_seed(ctx.seed()),
            hero: start(),
            hero_before: start().center(),
            velocity: Vec2::ZERO,
            is_grounded: false,
            faces_left: false,
            gems: level::tiles("*").collect(),
            particles: Vec::new(),
            camera: start().center(),
            shake: 0.0,
            dialogue: Dialogue::new(GREETING),
        })
    }

    fn step(&mut self, input: &Input, dt: f32) {
        let is_free = !self.dialogue.is_open();
        self.dialogue.update(input.was_pressed(Key::Space), dt);
        self.velocity.x =
            if is_free { RUN * (input.value(Key::Right) - input.value(Key::Left)) } else { 0.0 };
        self.faces_left = self.velocity.x < 0.0 || self.faces_left && self.velocity.x == 0.0;
        if is_free && self.is_grounded && input.was_pressed(Key::Space) {
            self.velocity.y = -JUMP;
        }
        // Letting go early makes a lower jump.
        let pull = if self.velocity.y < 0.0 && !input.is_down(Key::Space) { 2.0 * GRAVITY } else { GRAVITY };
        self.velocity.y = (self.velocity.y + pull * dt).min(FASTEST_FALL);

        self.hero_before = self.hero.center();
        let [_, is_stopped] = level::slide(&mut self.hero, self.velocity * dt);
        self.is_grounded = is_stopped && self.velocity.y > 0.0;
        if is_stopped && std::mem::take(&mut self.velocity.y) > JUMP {
            self.burst(self.hero.center() + vec2(0.0, 6.0), 2.0);
        }
        if self.hero.y > level::SIZE.y {
            (self.hero, self.hero_before, self.shake) = (start(), start().center(), MOST_SHAKE);
        }
        if let Some(index) = self.gems.iter().position(|gem| gem.overlaps(self.hero)) {
            let gem = self.gems.swap_remove(index);
            self.burst(gem.center(), 1.0);
            self.dialogue = Dialogue::new(if self.gems.is_empty() { THANKS } else { &[] });
        }
    }

    fn burst(&mut self, position: Vec2, shake: f32) {
        self.shake = shake;
        self.particles.extend((0..14).map(|_| {
            let velocity = Vec2::from_angle(-std::f32::consts::PI * self.random.f32())
                * (30.0 + 60.0 * self.random.f32());
            Particle { position, velocity, life: 0.5 }
        }));
    }

    fn hero_on_screen(&self) -> Vec2 {
        self.hero_before.lerp(self.hero.center(), self.clock.alpha())
    }
}

impl App for Platformer {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        for (step, input) in self.clock.advance_with(ctx.input(), dt) {
            self.step(input, step);
        }
        let pose = if self.is_grounded { usize::from(self.velocity.x != 0.0) } else { 2 };
        (self.pose, self.pose_seconds) = (pose, if pose == self.pose { self.pose_seconds + dt } else { 0.0 });
        self.particles.retain_mut(|particle| {
            particle.velocity.y += 0.3 * GRAVITY * dt;
            particle.position += particle.velocity * dt;
            particle.life -= dt;
            particle.life > 0.0
        });
        // Both ease by `exp`, so that they feel the same at any frame rate.
        self.camera = self.hero_on_screen().lerp(self.camera, (-6.0 * dt).exp());
        self.shake *= (-10.0 * dt).exp();
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let seconds = frame.ctx().time().elapsed() as f32;
        let tile = |index: f32| {
            Sprite::new(&self.sheet).source(Rect::new(index * level::TILE, 0.0, level::TILE, level::TILE))
        };
        let tremble = vec2((seconds * 71.0).sin(), (seconds * 59.0).cos()) * self.shake;
        let center =
            self.camera.clamp(VIEW / 2.0 + MOST_SHAKE, level::SIZE - VIEW / 2.0 - MOST_SHAKE) + tremble;
        frame.clear(Color::hex(0x41a6f6));

        let mut world = frame.with_camera(Camera::new(center.round(), VIEW));
        level::tiles("#").for_each(|grass| world.sprite(tile(3.0), grass.position()));
        let earth = Sprite::new(&self.sheet).source(Rect::new(3.0 * level::TILE, 8.0, level::TILE, 8.0));
        level::tiles("=").for_each(|place| world.sprite(earth.size(place.size()), place.position()));
        let bob = vec2(0.0, 2.0 * (4.0 * seconds).sin());
        self.gems
            .iter()
            .for_each(|gem| world.sprite(tile(2.0).tint(Color::hex(0xffcd75)), gem.position() + bob));
        let pose = self.animations[self.pose].frame(self.pose_seconds);
        let hero = Sprite::new(&self.hero_sheet).source(pose).flip_x(self.faces_left);
        world.sprite(hero.centered(), self.hero_on_screen() - vec2(0.0, 2.0));
        for Particle { position, life, .. } in &self.particles {
            world.rect(Rect::from_center(*position, Vec2::splat(2.0)), Color::WHITE.with_alpha(2.0 * life));
        }

        let shadowed = TextStyle::new(12.0).shadow(Vec2::ONE, Color::hex(0x29366f));
        frame.text(&format!("Gems left: {}", self.gems.len()), vec2(6.0, 4.0), shadowed, Color::WHITE);
        self.dialogue.draw(frame, tile(4.0));
        Ok(())
    }
}

fn config() -> Config {
    Config::new("Platformer")
        .size(960, 540)
        .canvas(VIEW.x as u32, VIEW.y as u32, Scaling::PixelFit)
        .pixel_art(true)
}

fn main() -> engine::Result<()> {
    engine::run(config(), Platformer::new)
}

#[cfg(test)]
mod tests {
    use engine::{Harness, TouchPhase};

    use super::*;

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_hero_is_drawn_evenly_at_any_refresh_rate() -> engine::Result<()> {
        for hz in [60.0, 75.0, 144.0, 165.0] {
            let start =
                |ctx: &mut Context| Ok(Platformer { dialogue: Dialogue::new(&[]), ..Platformer::new(ctx)? });
            let mut game = Harness::new(config(), start)?;
            game.set_refresh_rate(hz)?;
            game.press(Key::Right);
            game.run_for(0.1)?;
            for _ in 0..20 {
                let before = game.app().hero_on_screen();
                game.step(1)?;
                let seconds = (game.app().hero_on_screen() - before).x / RUN;
                assert!((seconds - 1.0 / hz).abs() < 1e-5, "{seconds} s of motion at {hz} Hz");
            }
        }
        Ok(())
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_first_gem_is_fetched_by_touch() -> engine::Result<()> {
        let mut game = Harness::new(config(), Platformer::new)?;
        let (stick, button) = (vec2(34.0, 146.0), vec2(297.0, 157.0));
        game.touch(9, TouchPhase::Began, VIEW / 2.0);
        game.touch(9, TouchPhase::Ended, VIEW / 2.0);
        while game.app().dialogue.is_open() && game.ctx().time().elapsed() < 1.0 {
            game.touch(0, TouchPhase::Began, button);
            game.touch(0, TouchPhase::Ended, button);
            game.step(2)?;
        }
        game.touch(1, TouchPhase::Began, stick);
        game.touch(1, TouchPhase::Moved, stick + vec2(40.0, 0.0));
        game.run_for(0.65)?;
        game.touch(0, TouchPhase::Began, button);
        game.run_for(0.9)?;
        assert_eq!((game.app().gems.len(), game.app().is_grounded), (4, true), "at {:?}", game.app().hero);
        Ok(())
    }
}

//! Draws the game. This code reads the world, and never changes it.

mod art;
mod effects;
mod hud;
mod layout;
mod menus;
mod scene;

use engine::prelude::*;
use engine::{Shader, embed};
use serde::{Deserialize, Serialize};

use crate::rules::{Happening, World};
use art::Art;
use effects::Effects;
pub(crate) use hud::Hud;
pub(crate) use layout::Layout;

/// At least this much of the world is on show, in world units. In an upright window, the width and the height are swapped.
const VIEW: Vec2 = vec2(7.6, 5.7);
/// The most pixels that a software renderer can post-process at a playable rate.
const SOFTWARE_POST_PIXELS: u32 = 1024 * 768;

#[derive(Serialize, Deserialize)]
pub(crate) struct View {
    art: Art,
    post: Shader,
    effects: Effects,
    /// Where the camera looks, before any shake.
    focus: Vec2,
    /// Where this frame is between the world's last two steps, from 0 to 1.
    alpha: f32,
    /// The clock of the animations, which stops when the game does.
    seconds: f64,
}

impl View {
    pub(crate) fn load(ctx: &Context) -> engine::Result<Self> {
        Ok(Self {
            art: Art::load(ctx)?,
            post: Shader::load(ctx, embed!("assets/post.frag"))?,
            effects: Effects::new(),
            focus: Vec2::ZERO,
            alpha: 0.0,
            seconds: 0.0,
        })
    }

    /// Forgets the last world.
    pub(crate) fn reset(&mut self, world: &World) {
        self.effects = Effects::new();
        self.focus = world.ship.body.position;
    }

    pub(crate) fn show(&mut self, happening: Happening, world: &World) {
        self.effects.show(happening, world);
    }

    pub(crate) fn update(&mut self, ctx: &Context, world: &World, alpha: f32, dt: f32) {
        self.alpha = alpha;
        self.seconds += f64::from(dt);
        self.effects.update(world, dt);
        self.follow(ctx, world, dt);
    }

    /// Moves the camera after the ship.
    fn follow(&mut self, ctx: &Context, world: &World, dt: f32) {
        let ship = world.ship.body.at(self.alpha);
        // The camera stops where it would show more than a little of the shore.
        let reach =
            (world.arena.inflate(0.6).size() - visible(self.camera(ctx), ctx).size()).max(Vec2::ZERO) / 2.0;
        self.focus = ship.clamp(-reach, reach).lerp(self.focus, (-5.0 * dt).exp());

        // But it goes further when the ship would hide under the HUD.
        let room = Layout::new(ctx).room_for_the_ship();
        let top_left = self.to_world(ctx, room.position());
        let bottom_right = self.to_world(ctx, room.position() + room.size());
        self.focus += ship - ship.max(top_left).min(bottom_right);
    }

    pub(crate) fn to_world(&self, ctx: &Context, point: Vec2) -> Vec2 {
        self.camera(ctx).to_world(point, ctx.bounds())
    }

    pub(crate) fn draw(&self, frame: &mut Frame, world: &World) -> AppResult {
        let camera = self.shaken_camera(frame.ctx());
        self.draw_scene(&mut frame.with_camera(camera), world, visible(camera, frame.ctx()));
        Ok(self.post_process(frame, camera)?)
    }

    fn shaken_camera(&self, ctx: &Context) -> Camera {
        let tremble = vec2(self.swing(71.0, 0.0), self.swing(59.0, 1.0));
        Camera::new(self.focus + tremble * 0.16 * self.effects.shake.powi(2), view(ctx))
    }

    /// On a software renderer a pass over every pixel is the slowest part of the frame.
    /// There it runs only for a shock wave, only in a small window, and without the vignette.
    fn post_process(&self, frame: &mut Frame, camera: Camera) -> engine::Result<()> {
        let (ctx, effects) = (frame.ctx(), &self.effects);
        let (software, pixels) = (ctx.gl_info().software, ctx.window().pixel_size().element_product());
        // The driver compiles a shader when it is first used, so use it in the first frame and not in the middle of play.
        let needed = effects.ripple > 0.0 || ctx.time().frame_count() <= 1;
        if software && (!needed || pixels > SOFTWARE_POST_PIXELS) {
            return Ok(());
        }
        let center = camera.to_screen(effects.ripple_center, frame.bounds()) / frame.size();
        self.post.set("u_aspect", frame.size().x / frame.size().y)?;
        self.post.set("u_ripple", vec3(center.x, 1.0 - center.y, 1.0 - effects.ripple))?;
        self.post.set("u_hurt", effects.hurt)?;
        self.post.set("u_vignette", f32::from(!software))?;
        frame.post_process(&self.post);
        Ok(())
    }

    fn camera(&self, ctx: &Context) -> Camera {
        Camera::new(self.focus, view(ctx))
    }

    /// Swings between -1 and 1, at `speed` radians a second.
    fn swing(&self, speed: f64, phase: f32) -> f32 {
        (self.seconds * speed + f64::from(phase)).sin() as f32
    }
}

/// Whether a window of this size is taller than it is wide.
pub(crate) fn is_upright(window: Vec2) -> bool {
    window.y > window.x
}

fn view(ctx: &Context) -> Vec2 {
    if is_upright(ctx.size()) { vec2(VIEW.y, VIEW.x) } else { VIEW }
}

/// The part of the world that `camera` shows.
fn visible(camera: Camera, ctx: &Context) -> Rect {
    Rect::from_center(camera.center, (camera.to_world(ctx.size(), ctx.bounds()) - camera.center) * 2.0)
}

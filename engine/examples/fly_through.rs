//! 3D with mouse-look. Click to take the mouse, fly with WASD, and press Escape to let it go.

use engine::glam::{EulerRot, Mat4, Quat};
use engine::prelude::*;
use engine::{Camera3d, Cursor, Filter, Image, Material, Mesh};

const RADIANS_PER_COUNT: f32 = 0.002;
const SPEED: f32 = 8.0;

struct Flight {
    cube: Mesh,
    sphere: Mesh,
    plane: Mesh,
    checks: Texture,
    position: Vec3,
    /// Yaw and pitch.
    look: Vec2,
    flying: bool,
}

impl Flight {
    fn facing(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.look.x, self.look.y, 0.0)
    }
}

impl App for Flight {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let input = ctx.input();
        if input.was_pressed(MouseButton::Left) || input.was_pressed(Key::Escape) {
            self.flying = !input.was_pressed(Key::Escape);
            ctx.window().set_cursor(if self.flying { Cursor::Grabbed } else { Cursor::Normal });
        }
        if self.flying {
            // Mouse motion is a distance already, so dt has no part in it.
            self.look -= input.mouse_motion() * RADIANS_PER_COUNT;
            self.look.y = self.look.y.clamp(-1.5, 1.5);
        }
        let [left, right, ahead, back] = [Key::A, Key::D, Key::W, Key::S].map(|key| input.value(key));
        self.position +=
            self.facing() * vec3(right - left, 0.0, back - ahead).normalize_or_zero() * SPEED * dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let camera = Camera3d::new(self.position, self.position + self.facing() * Vec3::NEG_Z);
        let place = |at: Vec3, size: Vec3| Mat4::from_translation(at) * Mat4::from_scale(size);
        let time = frame.ctx().time().elapsed() as f32;
        frame.clear(Color::hex(0x29366f));
        let floor = Material::new(Color::WHITE).texture(&self.checks);
        frame.mesh(camera, &self.plane, place(Vec3::ZERO, Vec3::splat(64.0)), floor);
        for i in 1..60 {
            let (n, height) = (i as f32, 1.0 + (i * 7 % 5) as f32);
            let spot = Vec2::from_angle(n * 2.4) * 3.5 * n.sqrt();
            let stone = Color::hex(0x41a6f6).lerp(Color::hex(0xff5d8f), n / 60.0);
            frame.mesh(
                camera,
                &self.cube,
                place(vec3(spot.x, height / 2.0, spot.y), vec3(1.5, height, 1.5)),
                stone,
            );
            let orb = vec3(spot.x, height + 1.0 + 0.3 * (time * 2.0 + n).sin(), spot.y);
            frame.mesh(camera, &self.sphere, place(orb, Vec3::ONE), Color::hex(0xffcd75));
        }
        frame.text(
            "Click to look around, WASD to fly, Escape to let go",
            vec2(16.0, 16.0),
            18.0,
            Color::WHITE,
        );
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Fly-through").msaa(4), |ctx| {
        let shade = |i: usize| [[70, 84, 120, 255], [100, 118, 150, 255]][(i / 16 + i / (16 * 512)) % 2];
        let checks = Image::new(512, 512, (0..512 * 512).flat_map(shade).collect())?;
        Ok(Flight {
            cube: Mesh::cube(ctx)?,
            sphere: Mesh::sphere(ctx)?,
            plane: Mesh::plane(ctx)?,
            checks: Texture::from_image(ctx, &checks)?.filter(Filter::Mipmap),
            position: vec3(6.0, 9.0, 28.0),
            look: vec2(0.2, -0.3),
            flying: false,
        })
    })
}

//! Bursts of sparks, and a camera that follows and shakes.

use engine::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub focus: Vec2,
    /// In pixels. It fades by itself.
    pub shake: f32,
    /// Each burst's position, color, and age in seconds.
    pub bursts: Vec<(Vec2, Color, f32)>,
}

impl Effects {
    pub(crate) fn update(&mut self, target: Vec2, dt: f32) {
        self.bursts.iter_mut().for_each(|(_, _, age)| *age += dt);
        self.bursts.retain(|&(_, _, age)| age < 0.4);
        // The target pushes the camera along by whole pixels, so that it does not jitter on the screen.
        self.focus.x = self.focus.x.clamp(target.x.round() - 12.0, target.x.round() + 12.0);
        // Easing by `exp` is the same at any frame rate.
        self.focus.y += (target.y - 16.0 - self.focus.y) * (1.0 - (-6.0 * dt).exp());
        self.shake *= (-10.0 * dt).exp();
    }

    /// A camera that stays inside the map, or centers a map that is smaller than the `view`.
    pub(crate) fn camera(&self, view: Vec2, map_size: Vec2, seconds: f32) -> Camera {
        let margin = view.min(map_size) / 2.0;
        let shake = vec2((seconds * 71.0).sin(), (seconds * 59.0).cos()) * self.shake;
        Camera::new((self.focus + shake).clamp(margin, map_size - margin).round(), view)
    }

    pub(crate) fn draw(&self, frame: &mut Frame) {
        for &(position, color, age) in &self.bursts {
            for spark in (0..10_u8).map(f32::from) {
                let velocity = Vec2::from_angle(2.4 * spark) * (25.0 + 5.0 * spark) + Vec2::Y * 60.0 * age;
                frame.rect(Rect::from_center(position + velocity * age, Vec2::splat(3.0 - 6.0 * age)), color);
            }
        }
    }
}

//! A point that glides to its target.

use super::*;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tween {
    from: Vec2,
    to: Vec2,
    /// From 0 to 1.
    pub progress: f32,
}

impl Tween {
    pub(crate) fn at(point: Vec2) -> Self {
        Self { from: point, to: point, progress: 1.0 }
    }

    /// Call this in each frame. A new `target` starts a glide that lasts `seconds`.
    pub(crate) fn glide(&mut self, target: Vec2, seconds: f32, dt: f32) {
        if target != self.to {
            *self = Self { from: self.point(), to: target, progress: 0.0 };
        }
        self.progress = (self.progress + dt / seconds).min(1.0);
    }

    /// The point starts fast and ends slowly: a cubic ease-out.
    pub(crate) fn point(&self) -> Vec2 {
        self.to.lerp(self.from, (1.0 - self.progress).powi(3))
    }
}

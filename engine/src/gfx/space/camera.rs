use glam::camera::rh::{
    proj::opengl::{orthographic, perspective},
    view::look_to_mat4,
};
use glam::{Affine2, Mat4, Vec2, Vec3};

use super::rect::Rect;

/// A 2D view of a world, in the world's own units, with y down.
///
/// All of `size` is visible at any window size, undistorted; a window of another shape shows more.
/// To zoom in, make `size` smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Camera {
    /// The world point in the middle of the view.
    pub center: Vec2,
    /// How much of the world is visible, at least.
    pub size: Vec2,
    /// In radians, clockwise. The world appears to turn the other way.
    pub rotation: f32,
}

impl Camera {
    /// Looks at `center`, and shows at least `size`.
    pub const fn new(center: Vec2, size: Vec2) -> Self {
        Self { center, size, rotation: 0.0 }
    }

    /// Turns the camera.
    #[must_use]
    pub const fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// The world point under a screen point, such as the mouse. `viewport` is where the camera draws:
    /// [`Context::bounds`](crate::Context::bounds), or what was given to [`Frame::with_viewport`](crate::Frame::with_viewport).
    pub fn to_world(self, point: Vec2, viewport: Rect) -> Vec2 {
        self.center + Vec2::from_angle(self.rotation).rotate(point - viewport.center()) / self.zoom(viewport)
    }

    /// Where a world point appears on the screen.
    pub fn to_screen(self, point: Vec2, viewport: Rect) -> Vec2 {
        self.transform(viewport).transform_point2(point)
    }

    fn zoom(self, viewport: Rect) -> f32 {
        (viewport.size() / self.size).min_element()
    }

    pub(crate) fn transform(self, viewport: Rect) -> Affine2 {
        Affine2::from_scale_angle_translation(
            Vec2::splat(self.zoom(viewport)),
            -self.rotation,
            viewport.center(),
        ) * Affine2::from_translation(-self.center)
    }
}

/// A view of a right-handed world, in perspective at first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Camera3d {
    /// Where the eye is.
    pub position: Vec3,
    /// The point that it looks at.
    pub target: Vec3,
    /// Which way is up; +y at first.
    pub up: Vec3,
    /// The vertical field of view in radians; 60° at first.
    pub fov: f32,
    /// Nothing nearer is drawn; 0.1 at first.
    pub near: f32,
    /// Nothing further is drawn; 1000 at first.
    pub far: f32,
    /// With no perspective, how much of the world is visible from top to bottom.
    pub orthographic: Option<f32>,
}

impl Camera3d {
    /// Looks from `position` at `target`.
    pub const fn new(position: Vec3, target: Vec3) -> Self {
        Self {
            position,
            target,
            up: Vec3::Y,
            fov: std::f32::consts::FRAC_PI_3,
            near: 0.1,
            far: 1000.0,
            orthographic: None,
        }
    }

    /// Sets the vertical field of view.
    #[must_use]
    pub const fn fov(self, radians: f32) -> Self {
        Self { fov: radians, ..self }
    }

    /// Shows `height` units from top to bottom, the same at any distance: for isometric views.
    #[must_use]
    pub const fn orthographic(self, height: f32) -> Self {
        Self { orthographic: Some(height), ..self }
    }

    /// From world space to clip space, for a view of `size`: for raw GL, and for placing labels.
    pub fn view_projection(self, size: Vec2) -> Mat4 {
        let forward = (self.target - self.position).normalize_or(Vec3::NEG_Z);
        // Looking straight up or down leaves no horizon to go by.
        let across = |up: &Vec3| forward.cross(*up).length_squared() > 1e-10;
        let up = [self.up.normalize_or_zero(), Vec3::NEG_Z].into_iter().find(across).unwrap_or(Vec3::Y);
        let projection = match self.orthographic.map(|height| size / size.y * height / 2.0) {
            Some(half) => orthographic(-half.x, half.x, -half.y, half.y, self.near, self.far),
            None => perspective(self.fov, size.x / size.y, self.near, self.far),
        };
        projection * look_to_mat4(self.position, forward, up)
    }
}

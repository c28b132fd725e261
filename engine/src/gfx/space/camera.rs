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
    /// The min width and height of the world that is visible.
    pub size: Vec2,
    /// The camera's rotation in radians, clockwise. The world appears to rotate the other way. Defaults to 0.
    pub rotation: f32,
}

impl Camera {
    /// Looks at `center`, and shows at least `size`.
    pub const fn new(center: Vec2, size: Vec2) -> Self {
        Self { center, size, rotation: 0.0 }
    }

    /// Rotates the camera clockwise. Defaults to 0.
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

/// A view of a right-handed world, by default in perspective.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Camera3d {
    /// Where the eye is.
    pub position: Vec3,
    /// The point that it looks at.
    pub target: Vec3,
    /// Which way is up. Defaults to +y.
    pub up: Vec3,
    /// The vertical field of view in radians. Defaults to 60°.
    pub fov: f32,
    /// Nothing nearer is drawn. Defaults to 0.1.
    pub near: f32,
    /// Nothing further is drawn. Defaults to 1000.
    pub far: f32,
    /// For a view without perspective: the height of the world that is visible. Defaults to `None`.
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

    /// Sets the vertical field of view. Defaults to 60°.
    #[must_use]
    pub const fn fov(self, radians: f32) -> Self {
        Self { fov: radians, ..self }
    }

    /// Turns perspective off, as for an isometric view. `height` units are visible from top to bottom, at any distance.
    #[must_use]
    pub const fn orthographic(self, height: f32) -> Self {
        Self { orthographic: Some(height), ..self }
    }

    /// The ray through a screen point such as the mouse, for picking. Returns its start, on the near plane, and its
    /// direction, of length 1. `viewport` is where the camera draws, as for [`Camera::to_world`].
    ///
    /// ```
    /// # use engine::{Camera3d, prelude::*};
    /// let (camera, viewport) = (Camera3d::new(vec3(0.0, 5.0, 5.0), Vec3::ZERO), Rect::new(0.0, 0.0, 800.0, 600.0));
    /// let (start, direction) = camera.ray(vec2(400.0, 300.0), viewport);
    /// let on_ground = start - direction * (start.y / direction.y);
    /// assert!(on_ground.length() < 1e-5);
    /// ```
    pub fn ray(self, point: Vec2, viewport: Rect) -> (Vec3, Vec3) {
        // From the middle, with y up, and 1 at the top edge.
        let offset = (point - viewport.center()) * Vec2::new(2.0, -2.0) / viewport.h;
        let (forward, up) = self.axes();
        let right = forward.cross(up).normalize();
        let aside = right * offset.x + right.cross(forward) * offset.y;
        match self.orthographic {
            Some(height) => (self.position + aside * (height / 2.0) + forward * self.near, forward),
            None => {
                let direction = forward + aside * (self.fov / 2.0).tan();
                (self.position + direction * self.near, direction.normalize())
            }
        }
    }

    /// Forward, and an up that is not parallel to it.
    fn axes(self) -> (Vec3, Vec3) {
        let forward = (self.target - self.position).normalize_or(Vec3::NEG_Z);
        // Looking straight up or down leaves no horizon to go by.
        let across = |up: &Vec3| forward.cross(*up).length_squared() > 1e-10;
        (forward, [self.up.normalize_or_zero(), Vec3::NEG_Z].into_iter().find(across).unwrap_or(Vec3::Y))
    }

    /// The matrix from world space to clip space, for a view of `size`. Use it in raw GL, or to place labels.
    pub fn view_projection(self, size: Vec2) -> Mat4 {
        let (forward, up) = self.axes();
        let projection = match self.orthographic.map(|height| size / size.y * height / 2.0) {
            Some(half) => orthographic(-half.x, half.x, -half.y, half.y, self.near, self.far),
            None => perspective(self.fov, size.x / size.y, self.near, self.far),
        };
        projection * look_to_mat4(self.position, forward, up)
    }
}

//! `Frame`: what a game draws with.

mod mesh;
mod raw;
mod shapes;
mod text;

use std::cell::RefCell;
use std::fmt;

use glam::{Affine2, Vec2};

use super::color::Color;
use super::flat::Sprite;
use super::gl::{Blend, Pass, RenderTarget, Shader};
use super::renderer::Renderer;
use super::space::{Camera, Rect};
use crate::context::Context;

/// Somewhere to draw, and how. [`App::render`](crate::App::render) gets one for the window, black.
///
/// Things appear in the order in which they are drawn, and are batched as far as that order allows.
/// Each `with_` method gives another `Frame` that differs in one way, so there is no state to undo:
///
/// ```no_run
/// # use engine::prelude::*;
/// # fn draw(frame: &mut Frame) {
/// let mut world = frame.with_camera(Camera::new(Vec2::ZERO, vec2(10.0, 10.0)));
/// world.circle(Vec2::ZERO, 1.0, Color::YELLOW);
/// world.with_blend(engine::Blend::Add).circle(Vec2::ZERO, 1.5, Color::RED.with_alpha(0.3));
/// frame.text("still in pixels", vec2(8.0, 8.0), 16.0, Color::WHITE);
/// # }
/// ```
///
/// A mistake, such as drawing a target into itself, is returned as an error when the frame ends.
pub struct Frame<'a> {
    ctx: &'a Context,
    renderer: &'a RefCell<Renderer>,
    id: u64,
    pass: Pass,
    /// The viewport in the target's pixels.
    view: Rect,
    /// The viewport's size in its own coordinates, and the way from those to pixels.
    view_size: Vec2,
    view_transform: Affine2,
    /// From drawing coordinates to pixels: the same, after any camera.
    transform: Affine2,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(ctx: &'a Context, view: Rect, size: Vec2, pass: Pass) -> Self {
        let transform = Affine2::from_translation(view.position()) * Affine2::from_scale(view.size() / size);
        let (renderer, pass) = (&ctx.renderer, Pass { clip: pass.clip.intersection(view), ..pass });
        let id = renderer.borrow_mut().next_frame_id();
        Self { ctx, renderer, id, pass, view, view_size: size, view_transform: transform, transform }
    }

    /// Covers `target`. The overlay calls it before a frame begins, when another context may be current.
    pub(crate) fn over(ctx: &'a Context, target: &RenderTarget) -> Self {
        ctx.renderer.borrow().device.context.make_current();
        let pass = Pass::over(Some(target.clone()), target.size());
        Self::new(ctx, pass.bounds(), pass.bounds().size(), pass)
    }

    fn with_pass(&self, pass: Pass) -> Self {
        Self { id: self.renderer.borrow_mut().next_frame_id(), pass, ..*self }
    }

    /// Size, time, input and statistics.
    pub fn ctx(&self) -> &'a Context {
        self.ctx
    }

    /// What is visible, in this frame's coordinates. Under a camera, that is a part of the world.
    pub fn bounds(&self) -> Rect {
        let own = Rect::at(Vec2::ZERO, self.view_size);
        if self.transform == self.view_transform {
            own
        } else {
            self.view.transformed(self.transform.inverse())
        }
    }

    /// The size of [`bounds`](Self::bounds).
    pub fn size(&self) -> Vec2 {
        self.bounds().size()
    }

    /// Draws in world units, seen through `camera`, which replaces any camera before it.
    #[must_use]
    pub fn with_camera(&self, camera: Camera) -> Self {
        let transform = self.view_transform * camera.transform(Rect::at(Vec2::ZERO, self.view_size));
        Self { transform, ..self.with_pass(self.pass.clone()) }
    }

    /// Treats `area` as a screen of its own, with (0, 0) at its top left: for split screens and minimaps.
    #[must_use]
    pub fn with_viewport(&self, area: Rect) -> Self {
        let transform = self.transform * Affine2::from_translation(area.position());
        let view = area.transformed(self.transform);
        Self { view, view_size: area.size(), view_transform: transform, transform, ..self.with_clip(area) }
    }

    /// Draws only inside `area`, to the nearest pixel; under a turned camera, inside the box around it.
    #[must_use]
    pub fn with_clip(&self, area: Rect) -> Self {
        let clip = self.pass.clip.intersection(area.transformed(self.transform).rounded());
        self.with_pass(Pass { clip, ..self.pass.clone() })
    }

    /// Draws with another blend mode.
    #[must_use]
    pub fn with_blend(&self, blend: Blend) -> Self {
        self.renderer.borrow_mut().alpha_touched |= blend == Blend::Replace;
        self.with_pass(Pass { blend, ..self.pass.clone() })
    }

    /// Draws sprites, shapes, text and meshes with `shader`.
    #[must_use]
    pub fn with_shader(&self, shader: &Shader) -> Self {
        self.with_pass(Pass { shader: Some(shader.clone()), ..self.pass.clone() })
    }

    /// Draws into `target`, in its pixels, with no camera, clip, blend mode or shader carried over.
    #[must_use]
    pub fn with_target(&self, target: &RenderTarget) -> Self {
        let owned = self.renderer.borrow().device.owns(target.framebuffer());
        if self.renderer.borrow_mut().check(owned).is_none() {
            return self.with_clip(Rect::default());
        }
        Self::over(self.ctx, target)
    }

    /// Fills the frame, as far as it is not clipped, with `color`, and resets its depth.
    pub fn clear(&mut self, color: Color) {
        let mut renderer = self.renderer.borrow_mut();
        renderer.flush();
        renderer.alpha_touched |= color.a < 1.0;
        self.pass.clear(&renderer.device, color);
    }

    /// Draws a `&Texture` or a [`Sprite`] with its origin at `position`.
    ///
    /// # Performance
    /// Sprites of one texture share a draw call, also with shapes between them.
    #[inline(always)]
    pub fn sprite<'t>(&mut self, sprite: impl Into<Sprite<'t>>, position: Vec2) {
        let (sprite, mut renderer) = (sprite.into(), self.renderer.borrow_mut());
        // The batch first, so that the corners go from registers straight into it.
        renderer
            .batch_for(self.id, &self.pass, Some(sprite.texture))
            .push(sprite.corners(position, &self.transform));
    }

    /// Runs `shader` over what has been drawn in this frame so far, which it reads as `u_texture`.
    ///
    /// # Performance
    /// Every pixel is copied once and drawn once.
    pub fn post_process(&mut self, shader: &Shader) {
        if self.pass.clip.size().min_element() < 1.0 {
            return;
        }
        let snapshot = self.renderer.borrow_mut().snapshot(&self.pass);
        let Some(texture) = self.renderer.borrow_mut().check(snapshot) else { return };
        self.renderer.borrow_mut().alpha_touched = true;
        let pass = Pass { blend: Blend::Replace, shader: Some(shader.clone()), ..self.pass.clone() };
        Self::new(self.ctx, self.pass.clip, texture.size(), pass).sprite(Sprite::new(&texture), Vec2::ZERO);
    }

    /// Pixels per unit.
    fn zoom(&self) -> f32 {
        self.transform.matrix2.determinant().abs().sqrt()
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({:?})", self.bounds())
    }
}

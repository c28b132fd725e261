//! `Frame`: what a game draws with.

mod fill;
mod layer;
mod mesh;
mod raw;
mod shapes;
mod sprites;
mod tally;
mod text;

use std::cell::RefCell;
use std::fmt;

use glam::{Affine2, Vec2};

pub(crate) use self::tally::Tally;
use super::color::Color;
use super::flat::Sprite;
use super::gl::{Blend, Paint, Pass, RenderTarget, Shader};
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
    /// From drawing coordinates to pixels: the same, after any camera and transforms.
    transform: Affine2,
    /// Shapes and text cover each pixel wholly or not at all.
    hard_edges: bool,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(ctx: &'a Context, view: Rect, size: Vec2, pass: Pass) -> Self {
        let transform = Affine2::from_translation(view.position()) * Affine2::from_scale(view.size() / size);
        let (renderer, pass) = (&ctx.renderer, Pass { clip: pass.clip.intersection(view), ..pass });
        let id = renderer.borrow_mut().next_frame_id();
        Self {
            ctx,
            renderer,
            id,
            pass,
            view,
            view_size: size,
            view_transform: transform,
            transform,
            hard_edges: false,
        }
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

    pub(crate) fn with_hard_edges(self, hard_edges: bool) -> Self {
        Self { hard_edges, ..self }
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

    /// Draws in world units, seen through `camera`, which replaces any camera and transform before it.
    #[must_use]
    pub fn with_camera(&self, camera: Camera) -> Self {
        let transform = self.view_transform * camera.transform(Rect::at(Vec2::ZERO, self.view_size));
        Self { transform, pass: self.pass.clone(), ..*self }
    }

    /// Moves, turns, scales or mirrors all 2D drawing, within any camera and transform before it.
    ///
    /// ```no_run
    /// # use engine::prelude::*;
    /// use engine::glam::Affine2;
    /// # fn draw(frame: &mut Frame, at: Vec2, swing: f32) {
    /// let facing_left = Affine2::from_scale_angle_translation(vec2(-1.0, 1.0), 0.0, at);
    /// let body = frame.with_transform(facing_left);
    /// let mut arm = body.with_transform(Affine2::from_angle_translation(swing, vec2(20.0, -10.0)));
    /// arm.rect(Rect::new(0.0, -3.0, 30.0, 6.0), Color::WHITE);
    /// # }
    /// ```
    #[must_use]
    pub fn with_transform(&self, transform: Affine2) -> Self {
        Self { transform: self.transform * transform, pass: self.pass.clone(), ..*self }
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

    /// Draws only on the pixels that `shape` covers with an alpha of a half or more. What `shape` draws is
    /// not seen itself, and with [`Blend::Erase`] it cuts holes. Masks nest, and 8 can be in use at once.
    ///
    /// ```no_run
    /// # use engine::prelude::*;
    /// # fn draw(frame: &mut Frame, map: &Texture) {
    /// let mut porthole = frame.with_mask(|mask| mask.circle(vec2(64.0, 64.0), 60.0, Color::WHITE));
    /// porthole.sprite(map, Vec2::ZERO);
    /// # }
    /// ```
    #[must_use]
    pub fn with_mask(&self, shape: impl FnOnce(&mut Frame)) -> Self {
        let bit = self.renderer.borrow_mut().new_mask(&self.pass);
        let Some(bit) = self.renderer.borrow_mut().check(bit) else { return self.with_clip(Rect::default()) };
        let paint = Paint::Mask(bit.clone());
        shape(&mut self.with_pass(Pass { paint, blend: Blend::Alpha, shader: None, ..self.pass.clone() }));
        self.with_pass(Pass { mask: Some(bit), ..self.pass.clone() })
    }

    /// Draws with another blend mode.
    #[must_use]
    pub fn with_blend(&self, blend: Blend) -> Self {
        self.renderer.borrow_mut().alpha_touched |= matches!(blend, Blend::Replace | Blend::Erase);
        self.with_pass(Pass { blend, ..self.pass.clone() })
    }

    /// Draws sprites, shapes, text and meshes with `shader`.
    #[must_use]
    pub fn with_shader(&self, shader: &Shader) -> Self {
        self.with_pass(Pass { shader: Some(shader.clone()), ..self.pass.clone() })
    }

    /// Draws into `target`, in its pixels, with no camera, transform, clip, mask, blend mode or shader
    /// carried over.
    #[must_use]
    pub fn with_target(&self, target: &RenderTarget) -> Self {
        let owned = self.renderer.borrow().device.owns(target.framebuffer());
        if self.renderer.borrow_mut().check(owned).is_none() {
            return self.with_clip(Rect::default());
        }
        Self::over(self.ctx, target).with_hard_edges(self.hard_edges)
    }

    /// Fills the frame, as far as it is not clipped or masked, with `color`. Without a mask it also resets depth.
    pub fn clear(&mut self, color: Color) {
        self.renderer.borrow_mut().alpha_touched |= color.a < 1.0;
        if self.pass.uses_stencil() {
            let blend = if self.pass.draws_mask() { self.pass.blend } else { Blend::Replace };
            let pass = Pass { blend, shader: None, ..self.pass.clone() };
            return self.with_pass(pass).quad(self.pass.clip.corners(), color, None);
        }
        let mut renderer = self.renderer.borrow_mut();
        renderer.flush();
        self.pass.clear(&renderer.device, color, renderer.masks_in_use());
    }

    /// Runs `shader` over what has been drawn in this frame so far, which it reads as `u_texture`.
    ///
    /// # Performance
    /// Every pixel is copied once and drawn once.
    pub fn post_process(&mut self, shader: &Shader) {
        let _tally = self.untallied();
        if self.pass.is_empty() {
            return;
        }
        let snapshot = self.renderer.borrow_mut().snapshot(&self.pass);
        let Some(texture) = self.renderer.borrow_mut().check(snapshot) else { return };
        self.renderer.borrow_mut().alpha_touched = true;
        let pass = Pass { blend: Blend::Replace, shader: Some(shader.clone()), ..self.pass.clone() };
        Self::new(self.ctx, self.pass.clip, texture.size(), pass).sprite(Sprite::new(&texture), Vec2::ZERO);
    }

    /// Pixels per unit, along each of the frame's axes.
    fn zoom(&self) -> Vec2 {
        let axes = self.transform.matrix2;
        let zoom = Vec2::new(axes.x_axis.length(), axes.y_axis.length());
        // Rounding a canvas to whole pixels stretches it by less than this.
        if (zoom.x - zoom.y).abs() < zoom.x / 100.0 { Vec2::splat(zoom.x.midpoint(zoom.y)) } else { zoom }
    }

    /// The pixels where something may be put and still be seen.
    fn visible(&self) -> Rect {
        /// A game's own vertex shader is taken to move things by at most this many pixels.
        const MOST_MOVED: f32 = 2048.0;
        let moves = self.pass.shader.as_ref().is_some_and(Shader::has_own_vertex);
        self.pass.clip.inflate(if moves { MOST_MOVED } else { 0.0 })
    }

    /// Runs `draw`, whose pixels are only partly covered at its edges. Replacing those would leave a dark
    /// ring, so just the covered part is erased and filled again.
    fn with_soft_edges(&self, color: Color, mut draw: impl FnMut(&Self, Color)) {
        let pass = |blend, paint| self.with_pass(Pass { blend, paint, ..self.pass.clone() });
        if self.pass.blend != Blend::Replace || self.pass.shader.is_some() || self.pass.draws_mask() {
            draw(self, color);
        } else if color.a >= 1.0 {
            draw(&pass(Blend::Alpha, Paint::Color), color);
        } else {
            draw(&pass(Blend::Erase, Paint::Color), Color::WHITE);
            draw(&pass(Blend::Alpha, Paint::Refill), color);
        }
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({:?})", self.bounds())
    }
}

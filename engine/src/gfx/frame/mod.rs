//! `Frame`: what a game draws with.

mod layer;
mod mesh;
mod raw;
mod shapes;
mod sightings;
mod sprites;
mod tally;
mod text;
mod typesetter;

use std::cell::RefCell;
use std::fmt;

use glam::{Affine2, Vec2};

pub(crate) use self::sightings::Sighting;
pub(crate) use self::tally::Tally;
use super::color::Color;
use super::gl::{Blend, Paint, Pass, RenderTarget, Shader};
use super::renderer::Renderer;
use super::space::{Camera, Rect, is_upright, to_pixel};
use crate::context::Context;

/// A place to draw, with its settings. [`App::render`](crate::App::render) gets one for the window, cleared to black.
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
    /// Pixels per unit, along each of the frame's axes.
    zoom: Vec2,
    /// Shapes and text cover each pixel wholly or not at all.
    hard_edges: bool,
    grid: Grid,
}

/// Whether a frame is pixel art, and so moves only by whole pixels. Otherwise each sprite would be rounded to a pixel at
/// another moment as a camera glides, and sprites at rest would shake against each other.
#[derive(Clone, Copy, PartialEq)]
enum Grid {
    Off,
    /// The frame has no camera or transform yet.
    Still,
    /// It has a camera or a transform, whose movement is rounded to whole pixels.
    Moved,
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
            zoom: zoom_of(transform),
            hard_edges: false,
            grid: Grid::Off,
        }
    }

    /// Covers `target`. The overlay calls it before a frame begins, when another context may be current.
    pub(crate) fn over(ctx: &'a Context, target: &RenderTarget) -> Self {
        ctx.renderer.borrow().make_current();
        let pass = Pass::whole(target);
        Self::new(ctx, pass.bounds(), pass.bounds().size(), pass)
    }

    fn with_pass(&self, pass: Pass) -> Self {
        Self { id: self.renderer.borrow_mut().next_frame_id(), pass, ..*self }
    }

    /// With this way from drawing coordinates to pixels.
    fn transformed(&self, transform: Affine2) -> Self {
        Self { transform, zoom: zoom_of(transform), pass: self.pass.clone(), ..*self }
    }

    /// With `hard_edges` for shapes and text, and with `whole_pixels` for the movement of cameras and transforms.
    pub(crate) fn for_pixel_art(self, hard_edges: bool, whole_pixels: bool) -> Self {
        Self { hard_edges, grid: if whole_pixels { Grid::Still } else { Grid::Off }, ..self }
    }

    /// The same as [`transformed`](Self::transformed), with another `translation`, of whole pixels.
    fn moved_on_grid(&self, transform: Affine2, translation: Vec2) -> Self {
        Self { grid: Grid::Moved, ..self.transformed(Affine2 { translation, ..transform }) }
    }

    /// The context, which has the window's size, the time, the input and the statistics.
    pub fn ctx(&self) -> &'a Context {
        self.ctx
    }

    /// The visible area, in this frame's coordinates. Under a camera, that is a part of the world.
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

    /// Draws in world units, seen through `camera`, which replaces any camera and transform before it. In pixel art
    /// the view moves by whole pixels, so that things at rest do not shake against each other.
    #[must_use]
    pub fn with_camera(&self, camera: Camera) -> Self {
        let transform = self.view_transform * camera.transform(Rect::at(Vec2::ZERO, self.view_size));
        if self.grid == Grid::Off {
            return self.transformed(transform);
        }
        // The camera's centre is rounded as a sprite's position is, so a sprite that it follows stands still.
        self.moved_on_grid(
            transform,
            to_pixel(self.view.center()) - to_pixel(transform.matrix2 * camera.center),
        )
    }

    /// Moves, rotates, scales or mirrors all 2D drawing, inside any earlier camera and transform. In pixel art it moves
    /// by whole pixels, unless it rotates.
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
        let transform = self.transform * transform;
        let is_upright = || is_upright(transform.x_axis, transform.y_axis);
        match self.grid {
            // The first transform may scroll the world, so it rounds a half as a camera does.
            Grid::Still if is_upright() => self.moved_on_grid(transform, -to_pixel(-transform.translation)),
            Grid::Moved if is_upright() => self.moved_on_grid(transform, to_pixel(transform.translation)),
            _ => self.transformed(transform),
        }
    }

    /// Treats `area` as a screen of its own, with (0, 0) at its top left. Use it for split screens and minimaps.
    #[must_use]
    pub fn with_viewport(&self, area: Rect) -> Self {
        let transform = self.transform * Affine2::from_translation(area.position());
        let view = area.transformed(self.transform);
        Self { view, view_size: area.size(), view_transform: transform, transform, ..self.with_clip(area) }
    }

    /// Draws only inside `area`, rounded to whole pixels. Under a rotated camera, the clip is the box around `area`.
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
        let Some(bit) = bit else { return self.with_clip(Rect::default()) };
        let paint = Paint::Mask(bit.clone());
        shape(&mut self.with_pass(Pass { paint, blend: Blend::Alpha, shader: None, ..self.pass.clone() }));
        self.with_pass(Pass { mask: Some(bit), ..self.pass.clone() })
    }

    /// Draws with another blend mode. Defaults to [`Blend::Alpha`].
    #[must_use]
    pub fn with_blend(&self, blend: Blend) -> Self {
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
        if !self.renderer.borrow_mut().accepts(target) {
            return self.with_clip(Rect::default());
        }
        Self::over(self.ctx, target).for_pixel_art(self.hard_edges, self.grid != Grid::Off)
    }

    /// Fills the frame with `color`, inside its clip and its mask. Without a mask it also resets depth.
    pub fn clear(&mut self, color: Color) {
        if !self.pass.uses_stencil() {
            return self.renderer.borrow_mut().clear(&self.pass, Some(color));
        }
        let blend = if self.pass.draws_mask() { self.pass.blend } else { Blend::Replace };
        self.with_pass(Pass { blend, ..self.pass.clone() }).fill_clip(color);
    }

    /// Resets depth inside the frame's clip and mask, and paints nothing. Later meshes then cover earlier ones, as a held
    /// item or a model on a panel should.
    pub fn clear_depth(&mut self) {
        if !self.pass.uses_stencil() {
            self.renderer.borrow_mut().clear(&self.pass, None);
        } else if !self.pass.draws_mask() {
            self.renderer.borrow_mut().use_buffers(&self.pass, false);
            self.with_pass(Pass { paint: Paint::Depth, ..self.pass.clone() }).fill_clip(Color::WHITE);
        }
    }

    /// Runs `shader` over what has been drawn in this frame so far, which it reads as `u_texture`.
    ///
    /// # Performance
    /// Every pixel is drawn once. The picture is copied first, unless this frame and the last one both run a pass
    /// over the whole window or canvas.
    pub fn post_process(&mut self, shader: &Shader) {
        if !self.pass.is_empty() {
            self.renderer.borrow_mut().post_process(&self.pass, shader);
        }
    }

    /// Fills the texture of `copy` with what has been drawn in this frame so far.
    pub(crate) fn copy_to(&self, copy: &RenderTarget) {
        self.renderer.borrow_mut().copy_pixels(&self.pass, copy);
    }

    /// Fills the clip with `color`. It uses the built-in shader, and one pass whatever the blend mode.
    fn fill_clip(&self, color: Color) {
        let frame = self.with_pass(Pass { shader: None, ..self.pass.clone() }).transformed(Affine2::IDENTITY);
        let brush = frame.brush(color);
        self.renderer
            .borrow_mut()
            .shape(frame.id, &frame.pass, &brush, color, |shape| shape.rect(frame.pass.clip));
    }

    /// Runs `draw`, whose pixels are only partly covered at its edges. Replacing those would leave a dark
    /// ring, so just the covered part is erased and filled again.
    #[inline]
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

fn zoom_of(transform: Affine2) -> Vec2 {
    let zoom = Vec2::new(transform.x_axis.length(), transform.y_axis.length());
    // Rounding a canvas to whole pixels stretches it by less than this.
    if (zoom.x - zoom.y).abs() < zoom.x / 100.0 { Vec2::splat(zoom.x.midpoint(zoom.y)) } else { zoom }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({:?})", self.bounds())
    }
}

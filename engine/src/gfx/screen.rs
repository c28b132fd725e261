//! The way of a frame's picture: canvas, then screen, then back buffer. Usually all are one.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use glam::UVec2;

use super::color::Color;
use super::frame::Frame;
use super::gl::{Filter, Pass, RenderTarget};
use super::space::{Layout, Rect, Scaling};
use crate::context::Context;
use crate::error::Result;

/// The buffer that a swap shows: GL's default framebuffer.
#[derive(Clone, Copy)]
pub(crate) struct Backbuffer {
    pub size: UVec2,
    pub has_alpha: bool,
}

/// What a frame is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    Window,
    /// From which it can be read, and which is copied to the window.
    Target,
    /// Everything is clipped away.
    Nothing,
}

/// One frame's surfaces.
pub(crate) struct Screen<'a> {
    ctx: &'a Context,
    pass: Pass,
    /// Where the game has another resolution than the window. It may use only the bottom left of its target.
    canvas: Option<Pass>,
    /// Pixel art on its way to a size that is no whole multiple of its own.
    enlarged: Option<RenderTarget>,
    layout: Layout,
    /// The draw calls that copied the canvas, which are not the game's doing.
    own_calls: Cell<u32>,
}

impl<'a> Screen<'a> {
    /// Starts a frame, black. With `may_scale`, all is ready for a lower render scale in a later frame.
    pub(crate) fn begin(ctx: &'a Context, layout: Layout, surface: Surface, may_scale: bool) -> Result<Self> {
        let renderer = &mut *ctx.renderer();
        let (size, max) = (layout.whole, UVec2::splat(renderer.max_side()));
        let samples = if layout.is_pixel_art { 0 } else { renderer.samples() };
        let is_off_screen = surface != Surface::Window || samples > 0;
        let (screen, expects_post) = renderer.begin_frame(size, is_off_screen.then_some(samples))?;

        let is_scaled = layout.is_pixel_art || layout.pixels != layout.area.size().as_uvec2();
        let canvas =
            (is_scaled || may_scale).then(|| renderer.take_target(layout.most_pixels.min(max), samples));
        let canvas = canvas.transpose()?;
        let factor = layout.area.size() / layout.size;
        let is_uneven = layout.is_pixel_art && factor.min_element() > 1.0 && factor != factor.floor();
        let enlarged = (layout.size * factor.ceil()).as_uvec2().min(max);
        let enlarged = is_uneven.then(|| renderer.take_target(enlarged, 0)).transpose()?;

        let mut pass = Pass::over(screen, size);
        let mut canvas = is_scaled.then(|| Pass::over(canvas, layout.pixels.min(max)));
        for pass in std::iter::once(&mut pass).chain(&mut canvas) {
            if surface == Surface::Nothing {
                pass.clip = Rect::default();
            }
            renderer.clear(pass, Some(Color::BLACK));
        }
        match &canvas {
            Some(canvas) => renderer.begin_game(canvas, canvas.bounds(), expects_post)?,
            None => renderer.begin_game(&pass, layout.area, expects_post)?,
        }
        Ok(Self { ctx, pass, canvas, enlarged, layout, own_calls: Cell::new(0) })
    }

    /// Where the game draws.
    pub(crate) fn game(&self) -> Frame<'a> {
        let frame = match &self.canvas {
            Some(canvas) => Frame::new(self.ctx, canvas.bounds(), self.layout.size, canvas.clone()),
            None => Frame::new(self.ctx, self.layout.area, self.layout.size, self.pass.clone()),
        };
        let hard_edges = self.ctx.renderer.borrow().is_pixel_art();
        frame.for_pixel_art(hard_edges, hard_edges || self.layout.is_pixel_art)
    }

    /// Ends the game's drawing, and gives the whole screen in its own pixels, with fresh depth.
    pub(crate) fn above_game(&self) -> Frame<'a> {
        match &self.canvas {
            Some(canvas) if canvas.is_empty() => {}
            Some(canvas) => self.show_canvas(canvas),
            None => self.ctx.renderer().renew_depth(&self.pass),
        }
        self.ui(1.0)
    }

    fn show_canvas(&self, canvas: &Pass) {
        let mut renderer = self.ctx.renderer();
        let calls = renderer.draw_calls();
        renderer.end_game(canvas);
        // Shrinking by the nearest pixel would drop whole rows.
        let is_shrunk = self.layout.area.size().cmplt(canvas.bounds().size()).any();
        let sharp = (self.layout.is_pixel_art || renderer.is_pixel_art()) && !is_shrunk;
        let enlarged = self.enlarged.as_ref().map(Pass::whole);
        if let Some(enlarged) = &enlarged {
            // Up by a whole factor, and then smoothly down by the little that is too much.
            renderer.copy(canvas, Filter::Nearest, enlarged, enlarged.bounds());
        }
        let filter = if sharp && enlarged.is_none() { Filter::Nearest } else { Filter::Linear };
        renderer.copy(enlarged.as_ref().unwrap_or(canvas), filter, &self.pass, self.layout.area);
        self.own_calls.set(renderer.draw_calls() - calls);
    }

    /// The game's draw calls so far.
    pub(crate) fn draw_calls(&self) -> u32 {
        self.ctx.renderer().draw_calls() - self.own_calls.get()
    }

    /// The whole screen in logical pixels, once the game is on it.
    pub(crate) fn ui(&self, scale_factor: f32) -> Frame<'a> {
        Frame::new(self.ctx, self.pass.bounds(), self.pass.bounds().size() / scale_factor, self.pass.clone())
    }

    pub(crate) fn end(self, backbuffer: Option<Backbuffer>) -> Result<()> {
        self.ctx.renderer().end_game(&self.pass);
        match self.pass.target {
            Some(_) => Self::show_again(self.ctx, backbuffer),
            None => self.ctx.renderer().finish(size_with_alpha(backbuffer)),
        }
        self.ctx.renderer().end_frame()
    }

    /// Copies the last frame that was drawn into a target. In a replay the window has another size.
    pub(crate) fn show_again(ctx: &Context, backbuffer: Option<Backbuffer>) {
        let Some(window) = backbuffer.map(|buffer| Pass::over(None, buffer.size)) else { return };
        let mut renderer = ctx.renderer();
        renderer.clear(&window, Some(Color::BLACK));
        if let Some(screen) = renderer.screen().as_ref().map(Pass::whole) {
            let area = Layout::new(window.size, 1.0, Some((screen.size, Scaling::Letterbox)), 1.0).area;
            renderer.copy(&screen, Filter::Linear, &window, area);
        }
        renderer.finish(size_with_alpha(backbuffer));
    }

    /// The back buffer itself, in its pixels, once a frame has ended.
    pub(crate) fn window(ctx: &'a Context, backbuffer: Backbuffer) -> WindowFrame<'a> {
        let pass = Pass::over(None, backbuffer.size);
        WindowFrame(Frame::new(ctx, pass.bounds(), pass.bounds().size(), pass))
    }
}

fn size_with_alpha(backbuffer: Option<Backbuffer>) -> Option<UVec2> {
    backbuffer.filter(|buffer| buffer.has_alpha).map(|buffer| buffer.size)
}

/// A frame that no end of a frame follows, so its drawing is sent when it is dropped.
pub(crate) struct WindowFrame<'a>(Frame<'a>);

impl<'a> Deref for WindowFrame<'a> {
    type Target = Frame<'a>;

    fn deref(&self) -> &Frame<'a> {
        &self.0
    }
}

impl DerefMut for WindowFrame<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Drop for WindowFrame<'_> {
    fn drop(&mut self) {
        self.0.ctx().renderer().finish(None);
    }
}

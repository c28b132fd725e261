//! The way of a frame's picture: canvas, then screen, then back buffer. Usually all are one.

use glam::{UVec2, Vec2};

use super::color::Color;
use super::flat::Sprite;
use super::frame::Frame;
use super::gl::{Blend, Device, Filter, Format, Pass, RenderTarget};
use super::space::{Layout, Rect, Scaling};
use crate::context::Context;
use crate::error::Result;

/// The buffer that a swap shows: GL's default framebuffer.
#[derive(Clone, Copy)]
pub(crate) struct Backbuffer {
    pub size: UVec2,
    pub has_alpha: bool,
}

/// One frame's surfaces.
pub(crate) struct Screen<'a> {
    ctx: &'a Context,
    pass: Pass,
    canvas: Option<RenderTarget>,
    layout: Layout,
}

impl<'a> Screen<'a> {
    /// Starts a frame, black. With `off_screen` it is drawn into a target in place of the back buffer.
    pub(crate) fn begin(ctx: &'a Context, layout: Layout, off_screen: bool) -> Result<Self> {
        let renderer = &mut *ctx.renderer();
        // Hands over what the overlay painted on its sheet, before the frame is cleared.
        renderer.flush();
        let device = &*renderer.device;
        let size = layout.whole;
        let scaled = layout.pixel_perfect || layout.pixels != layout.area.size().as_uvec2();
        // Pixel art is not multisampled.
        let samples = if layout.pixel_perfect || renderer.pixel_art { 0 } else { device.info.samples };
        let screen =
            keep(&mut renderer.screen, device, (off_screen || samples > 0).then_some(size), samples)?;
        let pixels = layout.pixels.min(UVec2::splat(device.max_side));
        let canvas = keep(&mut renderer.canvas, device, scaled.then_some(pixels), samples)?;

        let pass = Pass::over(screen, size);
        pass.clear(device, Color::BLACK, 0);
        if canvas.is_some() {
            Pass::over(canvas.clone(), pixels).clear(device, Color::BLACK, 0);
        }
        (renderer.draw_calls, renderer.alpha_touched) = (0, false);
        Ok(Self { ctx, pass, canvas, layout })
    }

    /// Where the game draws.
    pub(crate) fn game(&self) -> Frame<'a> {
        let frame = match &self.canvas {
            Some(canvas) => {
                let pass = Pass::over(Some(canvas.clone()), canvas.size());
                Frame::new(self.ctx, pass.bounds(), self.layout.size, pass)
            }
            None => Frame::new(self.ctx, self.layout.area, self.layout.size, self.pass.clone()),
        };
        frame.with_hard_edges(self.ctx.renderer.borrow().pixel_art)
    }

    /// Ends the game's drawing, and gives the whole screen in its own pixels, for the overlay.
    pub(crate) fn above_game(&self) -> Frame<'a> {
        if let Some(canvas) = &self.canvas {
            let sharp = self.layout.pixel_perfect || self.ctx.renderer().pixel_art;
            let filter = if sharp { Filter::Nearest } else { Filter::Linear };
            self.copy(canvas, filter, &self.pass, self.layout.area);
        }
        Frame::new(self.ctx, self.pass.bounds(), self.pass.bounds().size(), self.pass.clone())
    }

    /// The whole screen in logical pixels, once the game is on it.
    pub(crate) fn ui(&self, scale_factor: f32) -> Frame<'a> {
        Frame::new(self.ctx, self.pass.bounds(), self.pass.bounds().size() / scale_factor, self.pass.clone())
    }

    /// In a replay the back buffer's size differs from the screen's.
    pub(crate) fn end(self, backbuffer: Option<Backbuffer>) -> Result<()> {
        let window = backbuffer.map(|buffer| Pass::over(None, buffer.size));
        if let (Some(screen), Some(window)) = (&self.pass.target, &window) {
            self.ctx.renderer().flush();
            window.clear(&self.ctx.renderer().device, Color::BLACK, 0);
            let area = Layout::new(window.size, 1.0, Some((screen.size(), Scaling::Letterbox)), 1.0).area;
            self.copy(screen, Filter::Linear, window, area);
        }
        let mut renderer = self.ctx.renderer();
        renderer.flush();
        if let Some(window) =
            window.filter(|_| renderer.alpha_touched && backbuffer.is_some_and(|buffer| buffer.has_alpha))
        {
            window.make_opaque(&renderer.device);
        }
        renderer.device.empty_trash();
        renderer.take_error()
    }

    fn copy(&self, from: &RenderTarget, filter: Filter, to: &Pass, area: Rect) {
        self.ctx.renderer().flush();
        from.resolve(&self.ctx.renderer().device);
        let texture = from.texture().clone().filter(filter);
        let pass = Pass { blend: Blend::Replace, ..to.clone() };
        Frame::new(self.ctx, area, Vec2::ONE, pass).sprite(Sprite::new(&texture).size(Vec2::ONE), Vec2::ZERO);
    }
}

/// Makes `slot` hold a target of `size`, or none.
fn keep(
    slot: &mut Option<RenderTarget>,
    device: &Device,
    size: Option<UVec2>,
    samples: u32,
) -> Result<Option<RenderTarget>> {
    if slot.as_ref().map(RenderTarget::size) != size {
        *slot =
            size.map(|size| RenderTarget::with_format(device, size, Format::Color, samples)).transpose()?;
    }
    Ok(slot.clone())
}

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
    layout: Layout,
}

impl<'a> Screen<'a> {
    /// Starts a frame, black. With `may_scale`, all is ready for a lower render scale in a later frame.
    pub(crate) fn begin(ctx: &'a Context, layout: Layout, surface: Surface, may_scale: bool) -> Result<Self> {
        let renderer = &mut *ctx.renderer();
        // Hands over what the overlay painted on its sheet, before the frame is cleared.
        renderer.flush();
        let (device, size) = (&*renderer.device, layout.whole);
        let scaled = layout.is_pixel_art || layout.pixels != layout.area.size().as_uvec2();
        // Pixel art is not multisampled.
        let samples = if layout.is_pixel_art || renderer.pixel_art { 0 } else { device.info.samples };
        let is_off_screen = surface != Surface::Window || samples > 0;
        let screen = keep(&mut renderer.screen, device, is_off_screen.then_some(size), samples)?;
        let [pixels, most] =
            [layout.pixels, layout.most_pixels].map(|size| size.min(UVec2::splat(device.max_side)));
        let canvas = keep(&mut renderer.canvas, device, (scaled || may_scale).then_some(most), samples)?;
        let factor = layout.area.size() / layout.size;
        let is_uneven = layout.is_pixel_art && factor.min_element() > 1.0 && factor != factor.floor();
        let enlarged = (layout.size * factor.ceil()).as_uvec2().min(UVec2::splat(device.max_side));
        keep(&mut renderer.enlarged, device, is_uneven.then_some(enlarged), 0)?;

        let (mut pass, mut canvas) = (Pass::over(screen, size), scaled.then(|| Pass::over(canvas, pixels)));
        for pass in std::iter::once(&mut pass).chain(&mut canvas) {
            if surface == Surface::Nothing {
                pass.clip = Rect::default();
            }
            pass.clear(device, Color::BLACK, 0);
        }
        (renderer.draw_calls, renderer.alpha_touched) = (0, false);
        Ok(Self { ctx, pass, canvas, layout })
    }

    /// Where the game draws.
    pub(crate) fn game(&self) -> Frame<'a> {
        let frame = match &self.canvas {
            Some(canvas) => Frame::new(self.ctx, canvas.bounds(), self.layout.size, canvas.clone()),
            None => Frame::new(self.ctx, self.layout.area, self.layout.size, self.pass.clone()),
        };
        frame.with_hard_edges(self.ctx.renderer.borrow().pixel_art)
    }

    /// Ends the game's drawing, and gives the whole screen in its own pixels, for the overlay.
    pub(crate) fn above_game(&self) -> Frame<'a> {
        if let Some(canvas) = self.canvas.as_ref().filter(|canvas| !canvas.is_empty()) {
            // Shrinking by the nearest pixel would drop whole rows.
            let is_shrunk = self.layout.area.size().cmplt(canvas.bounds().size()).any();
            let sharp = (self.layout.is_pixel_art || self.ctx.renderer().pixel_art) && !is_shrunk;
            let enlarged = self.ctx.renderer().enlarged.clone().map(whole);
            if let Some(enlarged) = &enlarged {
                // Up by a whole factor, and then smoothly down by the little that is too much.
                copy(self.ctx, canvas, Filter::Nearest, enlarged, enlarged.bounds());
            }
            let filter = if sharp && enlarged.is_none() { Filter::Nearest } else { Filter::Linear };
            copy(self.ctx, enlarged.as_ref().unwrap_or(canvas), filter, &self.pass, self.layout.area);
        }
        self.ui(1.0)
    }

    /// The whole screen in logical pixels, once the game is on it.
    pub(crate) fn ui(&self, scale_factor: f32) -> Frame<'a> {
        Frame::new(self.ctx, self.pass.bounds(), self.pass.bounds().size() / scale_factor, self.pass.clone())
    }

    pub(crate) fn end(self, backbuffer: Option<Backbuffer>) -> Result<()> {
        match self.pass.target {
            Some(_) => Self::show_again(self.ctx, backbuffer),
            None => make_opaque(self.ctx, backbuffer),
        }
        let mut renderer = self.ctx.renderer();
        renderer.flush();
        renderer.device.empty_trash();
        renderer.take_error()
    }

    /// Copies the last frame that was drawn into a target. In a replay the window has another size.
    pub(crate) fn show_again(ctx: &Context, backbuffer: Option<Backbuffer>) {
        let Some(window) = backbuffer.map(|buffer| Pass::over(None, buffer.size)) else { return };
        ctx.renderer().flush();
        window.clear(&ctx.renderer().device, Color::BLACK, 0);
        let screen = ctx.renderer().screen.clone();
        if let Some(screen) = screen.map(whole) {
            let area = Layout::new(window.size, 1.0, Some((screen.size, Scaling::Letterbox)), 1.0).area;
            copy(ctx, &screen, Filter::Linear, &window, area);
        }
        ctx.renderer().alpha_touched = true;
        make_opaque(ctx, backbuffer);
    }

    /// The back buffer itself, in its pixels, once a frame has ended.
    pub(crate) fn window(ctx: &'a Context, backbuffer: Backbuffer) -> Frame<'a> {
        let pass = Pass::over(None, backbuffer.size);
        Frame::new(ctx, pass.bounds(), pass.bounds().size(), pass)
    }
}

fn whole(target: RenderTarget) -> Pass {
    let size = target.size();
    Pass::over(Some(target), size)
}

fn copy(ctx: &Context, from: &Pass, filter: Filter, to: &Pass, area: Rect) {
    let Some(target) = &from.target else { return };
    ctx.renderer().flush();
    target.resolve(&ctx.renderer().device);
    let (texture, pass) =
        (target.texture().clone().filter(filter), Pass { blend: Blend::Replace, ..to.clone() });
    let drawn = Rect { y: (target.size().y - from.size.y) as f32, ..from.bounds() };
    Frame::new(ctx, area, Vec2::ONE, pass)
        .sprite(Sprite::new(&texture).source(drawn).size(Vec2::ONE), Vec2::ZERO);
}

fn make_opaque(ctx: &Context, backbuffer: Option<Backbuffer>) {
    let mut renderer = ctx.renderer();
    renderer.flush();
    if let Some(buffer) = backbuffer.filter(|buffer| renderer.alpha_touched && buffer.has_alpha) {
        Pass::over(None, buffer.size).make_opaque(&renderer.device);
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

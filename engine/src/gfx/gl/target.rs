use std::fmt;
use std::rc::Rc;

use glam::{UVec2, uvec2};
use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext, RENDERBUFFER};

use super::device::{Device, Owned};
use super::sampler::Filter;
use super::texture::{Format, Texture};
use crate::assets::Image;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::{Color, straight};

/// A texture to draw into, with [`Frame::with_target`](crate::Frame::with_target). It has a depth
/// buffer, starts transparent, and keeps its picture from frame to frame. A clone is the same target.
#[derive(Clone)]
pub struct RenderTarget(Rc<Buffers>);

struct Buffers {
    texture: Texture,
    /// Holds the texture.
    resolved: Owned<glow::Framebuffer>,
    multisampled: Option<Owned<glow::Framebuffer>>,
    _renderbuffers: Vec<Owned<glow::Renderbuffer>>,
}

impl RenderTarget {
    /// A target of `width` × `height` pixels.
    ///
    /// # Errors
    /// If a side is 0 or longer than the driver's limit, or the GPU has no room.
    pub fn new(ctx: &Context, width: u32, height: u32) -> Result<Self> {
        Self::of(ctx, uvec2(width, height), Format::Color)
    }

    /// A target of 16-bit floats, which keep values beyond 0 to 1: for bloom, and for data.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if the driver has none, as some phones do not.
    pub fn half_float(ctx: &Context, width: u32, height: u32) -> Result<Self> {
        if !ctx.renderer().device.draws_floats() {
            return Err(Error::graphics(
                "this driver cannot draw into half floats: it lacks EXT_color_buffer_float",
            ));
        }
        Self::of(ctx, uvec2(width, height), Format::HalfFloat)
    }

    fn of(ctx: &Context, size: UVec2, format: Format) -> Result<Self> {
        let mut renderer = ctx.renderer();
        renderer.flush();
        Self::with_filter(&renderer.device, size, format, 0, renderer.default_filter())
    }

    /// What has been drawn, to use like any other texture.
    pub fn texture(&self) -> &Texture {
        &self.0.texture
    }

    /// Copies the picture back from the GPU, with each value kept within 0 to 1. An image cannot hold
    /// [added](crate::Blend::Add) light as such, so that gets the alpha with which it looks the same over black.
    ///
    /// # Errors
    /// If another context made the target.
    ///
    /// # Performance
    /// This waits for the GPU to finish drawing.
    pub fn read(&self, ctx: &Context) -> Result<Image> {
        let mut renderer = ctx.renderer();
        renderer.flush();
        self.read_pixels(&renderer.device, false)
    }

    /// Leaves its framebuffer bound, so no batch may be waiting.
    pub(crate) fn with_format(device: &Device, size: UVec2, format: Format, samples: u32) -> Result<Self> {
        Self::with_filter(device, size, format, samples, Filter::Linear)
    }

    fn with_filter(
        device: &Device,
        size: UVec2,
        format: Format,
        samples: u32,
        filter: Filter,
    ) -> Result<Self> {
        device.check_size("the render target's size", size.x, size.y)?;
        let (gl, texture) = (&device.gl, Texture::blank(device, size, format)?.filter(filter));
        let framebuffer = || -> Result<_> {
            let framebuffer =
                device.create(glow::Context::create_framebuffer, glow::Context::delete_framebuffer)?;
            // SAFETY: current.
            unsafe { gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer.name)) };
            Ok(framebuffer)
        };
        let attach = |attachment: u32, format: u32| -> Result<_> {
            let buffer =
                device.create(glow::Context::create_renderbuffer, glow::Context::delete_renderbuffer)?;
            // SAFETY: current.
            device.allocate(format_args!("a render target of {}×{} pixels", size.x, size.y), || unsafe {
                gl.bind_renderbuffer(RENDERBUFFER, Some(buffer.name));
                gl.renderbuffer_storage_multisample(
                    RENDERBUFFER,
                    samples as i32,
                    format,
                    size.x as i32,
                    size.y as i32,
                );
                gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(buffer.name));
            })?;
            Ok(buffer)
        };

        let resolved = framebuffer()?;
        // SAFETY: current.
        unsafe {
            gl.framebuffer_texture_2d(
                FRAMEBUFFER,
                COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture.raw()),
                0,
            )
        };
        let multisampled = (samples > 0).then(framebuffer).transpose()?;
        let mut renderbuffers = vec![attach(glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH24_STENCIL8)?];
        if samples > 0 {
            renderbuffers.push(attach(COLOR_ATTACHMENT0, glow::RGBA8)?);
        }
        // SAFETY: current.
        if unsafe { gl.check_framebuffer_status(FRAMEBUFFER) } != glow::FRAMEBUFFER_COMPLETE {
            return Err(Error::graphics(format!("the driver cannot draw into {}×{} pixels", size.x, size.y)));
        }
        // SAFETY: current.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        device.clear(Color::TRANSPARENT, 0);
        Ok(Self(Rc::new(Buffers { texture, resolved, multisampled, _renderbuffers: renderbuffers })))
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.0.texture.pixel_size()
    }

    /// The framebuffer to draw into.
    pub(crate) fn framebuffer(&self) -> &Owned<glow::Framebuffer> {
        self.0.multisampled.as_ref().unwrap_or(&self.0.resolved)
    }

    /// Brings the texture up to date, and returns the framebuffer that holds it.
    pub(crate) fn resolve(&self, device: &Device) -> glow::Framebuffer {
        if let Some(multisampled) = &self.0.multisampled {
            self.copy_from(
                device,
                Some(multisampled.name),
                [0, 0, self.size().x as i32, self.size().y as i32],
            );
        }
        self.0.resolved.name
    }

    /// Fills the texture from a rectangle of `source`, as GL counts it.
    pub(crate) fn copy_from(
        &self,
        device: &Device,
        source: Option<glow::Framebuffer>,
        [x, y, w, h]: [i32; 4],
    ) {
        let (gl, [width, height]) = (&device.gl, self.size().as_ivec2().to_array());
        // SAFETY: current.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.0.resolved.name));
            gl.blit_framebuffer(
                x,
                y,
                x + w,
                y + h,
                0,
                0,
                width,
                height,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    /// With `opaque`, as a window would show it; otherwise with straight alpha.
    pub(crate) fn read_pixels(&self, device: &Device, opaque: bool) -> Result<Image> {
        device.owns(self.framebuffer())?;
        let [w, h] = self.size().to_array();
        let (length, framebuffer) = (w as usize * h as usize * 4, self.resolve(device));
        let read = |kind: u32, into: &mut [u8]| {
            let out = glow::PixelPackData::Slice(Some(into));
            // SAFETY: current, and each buffer below is as long as the size and its kind need.
            unsafe {
                device.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer));
                device.gl.read_pixels(0, 0, w as i32, h as i32, glow::RGBA, kind, out);
            }
        };
        let mut bottom_up = vec![0; length];
        if self.texture().storage.format == Format::HalfFloat {
            // OpenGL ES converts no floats to bytes.
            let mut floats = vec![0.0_f32; length];
            read(glow::FLOAT, bytemuck::cast_slice_mut(&mut floats));
            bottom_up.iter_mut().zip(floats).for_each(|(byte, float)| *byte = (float * 255.0 + 0.5) as u8);
        } else {
            read(glow::UNSIGNED_BYTE, &mut bottom_up);
        }
        let mut pixels = bottom_up.rchunks_exact(w as usize * 4).collect::<Vec<_>>().concat();
        for pixel in pixels.as_chunks_mut::<4>().0 {
            if opaque { pixel[3] = 255 } else { *pixel = straight(*pixel) }
        }
        Image::new(w, h, pixels)
    }
}

impl PartialEq for RenderTarget {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for RenderTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RenderTarget({})", self.size())
    }
}

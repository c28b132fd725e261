use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, uvec2};
use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext, RENDERBUFFER, TEXTURE_2D};

use super::device::Device;
use super::owned::Owned;
use super::sampler::Filter;
use super::texture::{Format, Texture};
use crate::assets::Image;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::straighten;

/// A texture to draw into, with [`Frame::with_target`](crate::Frame::with_target). It has a depth
/// buffer, starts transparent, and keeps its picture from frame to frame. It uses the window's
/// [MSAA setting](crate::Config::msaa). A clone is the same target.
#[derive(Clone)]
pub struct RenderTarget(Rc<Buffers>);

struct Buffers {
    texture: Texture,
    /// Holds the texture.
    resolved: Owned<glow::Framebuffer>,
    multisampled: Option<Owned<glow::Framebuffer>>,
    _renderbuffers: Vec<Owned<glow::Renderbuffer>>,
    kind: TargetKind,
    /// The samples have changed since they were last resolved.
    is_unresolved: Cell<bool>,
}

/// What a target is made of, but for its size.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TargetKind {
    pub format: Format,
    /// 0 for no MSAA.
    pub samples: u32,
    /// Depth, and stencil with it.
    pub has_depth: bool,
}

impl TargetKind {
    pub(crate) const PLAIN: Self = Self { format: Format::Color, samples: 0, has_depth: true };
}

impl RenderTarget {
    /// Makes a target of `width` × `height` pixels.
    ///
    /// # Errors
    /// If a side is 0 or longer than the driver's limit, or the GPU has no room.
    pub fn new(ctx: &Context, width: u32, height: u32) -> Result<Self> {
        ctx.renderer().new_target(uvec2(width, height), Format::Color)
    }

    /// Makes a target of 16-bit floats, which can hold values outside 0 to 1. Use it for bloom, or for data.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if the driver has no such targets, as on some phones.
    pub fn half_float(ctx: &Context, width: u32, height: u32) -> Result<Self> {
        if !ctx.renderer().device().draws_floats() {
            return Err(Error::graphics(
                "this driver cannot draw into half floats: it lacks EXT_color_buffer_float",
            ));
        }
        ctx.renderer().new_target(uvec2(width, height), Format::HalfFloat)
    }

    /// The picture that has been drawn. Use it like any other texture.
    pub fn texture(&self) -> &Texture {
        &self.0.texture
    }

    /// Copies the picture back from the GPU, with each value clamped to 0 to 1. An image cannot hold light that was
    /// [added](crate::Blend::Add) to transparent pixels, so those get an alpha that looks the same over black.
    ///
    /// # Errors
    /// If another context made the target.
    ///
    /// # Performance
    /// This waits for the GPU to finish drawing.
    pub fn read(&self, ctx: &Context) -> Result<Image> {
        self.read_pixels(&ctx.renderer().device(), false)
    }

    /// Its pixels are undefined until it is cleared.
    pub(crate) fn blank(device: &Device, size: UVec2, kind: TargetKind, filter: Filter) -> Result<Self> {
        device.check_size("the render target's size", size.x, size.y)?;
        let (gl, texture) = (&device.gl, Texture::blank(device, size, kind.format)?.filter(filter));
        let mut renderbuffers = Vec::new();
        let mut framebuffer = |samples: u32| -> Result<_> {
            let framebuffer =
                device.create(glow::Context::create_framebuffer, glow::Context::delete_framebuffer)?;
            device.cache.framebuffer(gl, Some(&framebuffer));
            if samples > 0 {
                renderbuffers.push(attach(device, size, samples, COLOR_ATTACHMENT0, kind.format.internal())?);
            } else {
                // SAFETY: current.
                unsafe {
                    gl.framebuffer_texture_2d(
                        FRAMEBUFFER,
                        COLOR_ATTACHMENT0,
                        TEXTURE_2D,
                        Some(texture.raw()),
                        0,
                    )
                }
            }
            if kind.has_depth {
                renderbuffers.push(attach(
                    device,
                    size,
                    samples,
                    glow::DEPTH_STENCIL_ATTACHMENT,
                    glow::DEPTH24_STENCIL8,
                )?);
            }
            // SAFETY: current.
            match unsafe { gl.check_framebuffer_status(FRAMEBUFFER) } {
                glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
                _ => {
                    Err(Error::graphics(format!("the driver cannot draw into {}×{} pixels", size.x, size.y)))
                }
            }
        };
        let resolved = framebuffer(0)?;
        let multisampled = (kind.samples > 0).then(|| framebuffer(kind.samples)).transpose()?;
        let is_unresolved = Cell::new(false);
        Ok(Self(Rc::new(Buffers {
            texture,
            resolved,
            multisampled,
            _renderbuffers: renderbuffers,
            kind,
            is_unresolved,
        })))
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.0.texture.pixel_size()
    }

    pub(crate) fn kind(&self) -> TargetKind {
        self.0.kind
    }

    /// Whether there is another handle to it.
    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub(crate) fn belongs_to(&self, device: &Device) -> Result<()> {
        device.owns(&self.0.resolved)
    }

    /// The framebuffer to draw into. The texture and its mipmaps are taken to be out of date from now on.
    pub(super) fn framebuffer_to_change(&self) -> &Owned<glow::Framebuffer> {
        self.0.texture.storage.mipmaps_fresh.set(false);
        self.0.is_unresolved.set(self.0.multisampled.is_some());
        self.0.multisampled.as_ref().unwrap_or(&self.0.resolved)
    }

    /// Brings the texture up to date.
    pub(crate) fn resolve(&self, device: &Device) {
        if self.0.is_unresolved.take() {
            self.resolve_buffers(device, glow::COLOR_BUFFER_BIT);
        }
    }

    /// Brings depth and stencil up to date too, since GL reads no samples.
    pub(super) fn resolve_for_reading(&self, device: &Device) {
        if self.0.multisampled.is_some() {
            self.resolve_buffers(
                device,
                glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT,
            );
        }
    }

    fn resolve_buffers(&self, device: &Device, buffers: u32) {
        let [w, h] = self.size().as_ivec2().to_array();
        self.blit(device, self.0.multisampled.as_ref(), [0, 0, w, h], buffers);
    }

    /// Makes GL read what was last resolved, until the next framebuffer is bound.
    pub(super) fn bind_for_reading(&self, device: &Device) {
        device.cache.read_from(&device.gl, Some(&self.0.resolved));
    }

    /// Undoes what raw GL may have chosen to draw to and read from. That is the state of a framebuffer, not of the context.
    pub(crate) fn select_color_buffers(device: &Device, target: Option<&Self>) {
        let (gl, buffer) = (&device.gl, if target.is_some() { COLOR_ATTACHMENT0 } else { glow::BACK });
        let multisampled = target.and_then(|target| target.0.multisampled.as_ref());
        for framebuffer in [target.map(|target| &target.0.resolved)].into_iter().chain(multisampled.map(Some))
        {
            device.cache.framebuffer(gl, framebuffer);
            // SAFETY: current. Each API takes `BACK` only in its own call.
            unsafe {
                if device.info.gles {
                    gl.draw_buffers(&[buffer])
                } else {
                    gl.draw_buffer(buffer)
                }
                gl.read_buffer(buffer);
            }
        }
    }

    /// Fills the texture from a rectangle of `source`, as GL counts it. `None` is the window.
    pub(crate) fn copy_from(&self, device: &Device, source: Option<&Self>, rect: [i32; 4]) {
        if let Some(source) = source {
            source.resolve(device);
        }
        self.blit(device, source.map(|source| &source.0.resolved), rect, glow::COLOR_BUFFER_BIT);
    }

    fn blit(
        &self,
        device: &Device,
        source: Option<&Owned<glow::Framebuffer>>,
        [x, y, w, h]: [i32; 4],
        buffers: u32,
    ) {
        let (gl, [width, height]) = (&device.gl, self.size().as_ivec2().to_array());
        device.cache.scissor(gl, None);
        device.cache.framebuffer(gl, Some(&self.0.resolved));
        device.cache.read_from(gl, source);
        // SAFETY: current.
        unsafe { gl.blit_framebuffer(x, y, x + w, y + h, 0, 0, width, height, buffers, glow::NEAREST) }
    }

    /// With `opaque`, as a window would show it; otherwise with straight alpha.
    pub(crate) fn read_pixels(&self, device: &Device, opaque: bool) -> Result<Image> {
        self.belongs_to(device)?;
        self.resolve(device);
        self.bind_for_reading(device);
        let [w, h] = self.size().to_array();
        let row = w as usize * 4;
        let read = |kind: u32, into: &mut [u8]| {
            let out = glow::PixelPackData::Slice(Some(into));
            // SAFETY: current, and each buffer below is as long as the size and its kind need.
            unsafe { device.gl.read_pixels(0, 0, w as i32, h as i32, glow::RGBA, kind, out) }
        };
        let mut pixels = vec![0; row * h as usize];
        if self.kind().format == Format::HalfFloat {
            // OpenGL ES converts no floats to bytes.
            let mut floats = vec![0.0_f32; pixels.len()];
            read(glow::FLOAT, bytemuck::cast_slice_mut(&mut floats));
            pixels.iter_mut().zip(floats).for_each(|(byte, float)| *byte = (float * 255.0 + 0.5) as u8);
        } else {
            read(glow::UNSIGNED_BYTE, &mut pixels);
        }
        // Each row is converted and turned over while it is in the CPU's cache.
        let mut rows = pixels.chunks_exact_mut(row);
        while let Some(bottom) = rows.next() {
            straighten(bottom.as_chunks_mut().0, opaque);
            if let Some(top) = rows.next_back() {
                straighten(top.as_chunks_mut().0, opaque);
                bottom.swap_with_slice(top);
            }
        }
        Image::new(w, h, pixels)
    }
}

/// Gives the bound framebuffer a new renderbuffer.
fn attach(
    device: &Device,
    size: UVec2,
    samples: u32,
    attachment: u32,
    format: u32,
) -> Result<Owned<glow::Renderbuffer>> {
    let (gl, [w, h]) = (&device.gl, size.as_ivec2().to_array());
    let buffer = device.create(glow::Context::create_renderbuffer, glow::Context::delete_renderbuffer)?;
    // SAFETY: current.
    device.allocate(format_args!("a render target of {w}×{h} pixels"), || unsafe {
        gl.bind_renderbuffer(RENDERBUFFER, Some(buffer.name));
        gl.renderbuffer_storage_multisample(RENDERBUFFER, samples as i32, format, w, h);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(buffer.name));
    })?;
    Ok(buffer)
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

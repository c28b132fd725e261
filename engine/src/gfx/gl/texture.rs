use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2};
use glow::{HasContext, PixelUnpackData, RGBA, TEXTURE_2D, UNSIGNED_BYTE};

use super::device::{Device, Owned};
use super::reload::Reload;
use super::sampler::{Filter, parameters};
use crate::assets::{Asset, Image};
use crate::context::Context;
use crate::error::{Error, Result};

/// The last unit that every driver has. Uploads use it, so that they leave a waiting batch's textures bound.
pub(crate) const SPARE_UNIT: u32 = 15;

/// An image on the GPU. A clone shares the pixels, which are freed with the last one.
#[derive(Clone)]
pub struct Texture {
    pub(crate) storage: Rc<Storage>,
    sampling: (Filter, bool),
}

pub(crate) struct Storage {
    pub object: Owned<glow::Texture>,
    size: Cell<UVec2>,
    /// The same, ready for each sprite's sums.
    extent: Cell<Vec2>,
    pub mipmaps_fresh: Cell<bool>,
}

impl Texture {
    /// Loads a PNG or JPEG file. With [hot reload](crate::Config::hot_reload) it follows the file.
    ///
    /// # Errors
    /// If the file is missing or corrupt, or a side is longer than [`Image::MAX_SIDE`] or the driver's limit.
    pub fn load(ctx: &Context, asset: impl Into<Asset>) -> Result<Self> {
        let (asset, mut renderer) = (asset.into(), ctx.renderer());
        let texture =
            Self::with_image(&renderer.device, &Image::load_within(&asset, renderer.device.max_side)?)?;
        renderer.reloader.watch(&texture.storage, vec![asset]);
        Ok(texture)
    }

    /// Copies an image to the GPU.
    ///
    /// # Errors
    /// If a side is longer than the driver's limit.
    pub fn from_image(ctx: &Context, image: &Image) -> Result<Self> {
        Self::with_image(&ctx.renderer().device, image)
    }

    /// Sets how this handle is sampled. Other clones keep their own filter.
    #[must_use]
    pub fn filter(mut self, filter: Filter) -> Self {
        self.sampling.0 = filter;
        self
    }

    /// Makes this handle tile beyond its edges, instead of stretching them.
    #[must_use]
    pub fn repeat(mut self, repeat: bool) -> Self {
        self.sampling.1 = repeat;
        self
    }

    /// The width and height in texels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.storage.extent.get()
    }

    /// Replaces the pixels, for every clone. What was drawn before keeps the old ones.
    ///
    /// # Errors
    /// If `image` is not of the texture's size.
    pub fn update(&self, ctx: &Context, image: &Image) -> Result<()> {
        let (size, mut renderer) = (uvec2(image.width(), image.height()), ctx.renderer());
        renderer.device.owns(&self.storage.object)?;
        if size != self.pixel_size() {
            let wanted = format!("the texture's, {}", self.pixel_size());
            return Err(Error::invalid("the new image's size", format_args!("{size}"), wanted));
        }
        renderer.flush();
        self.write(&renderer.device, UVec2::ZERO, size, &gpu_pixels(image));
        Ok(())
    }

    /// The GL name, for [raw GL](crate::Frame::gl). The texels are premultiplied, bottom row first.
    /// Its GL parameters start as linear and clamped, and are yours: the engine uses sampler objects.
    pub fn raw(&self) -> glow::Texture {
        self.storage.object.name
    }

    pub(crate) fn pixel_size(&self) -> UVec2 {
        self.storage.size.get()
    }

    pub(crate) fn with_image(device: &Device, image: &Image) -> Result<Self> {
        Self::with_pixels(device, uvec2(image.width(), image.height()), Some(&gpu_pixels(image)))
    }

    pub(crate) fn with_pixels(device: &Device, size: UVec2, pixels: Option<&[u8]>) -> Result<Self> {
        device.check_size("the texture's size", size.x, size.y)?;
        let object = device.create(glow::Context::create_texture, glow::Context::delete_texture)?;
        let (stored, extent, mipmaps_fresh) = Default::default();
        let storage = Rc::new(Storage { object, size: stored, extent, mipmaps_fresh });
        storage.allocate(device, size, pixels);
        for (name, value) in parameters(Filter::Linear, false) {
            // SAFETY: current.
            unsafe { device.gl.tex_parameter_i32(TEXTURE_2D, name, value) }
        }
        Ok(Self { storage, sampling: Default::default() })
    }

    /// `pixels` are as the GPU stores them, and `corner` counts from the bottom left.
    pub(crate) fn write(&self, device: &Device, corner: UVec2, size: UVec2, pixels: &[u8]) {
        assert_eq!(pixels.len(), size.element_product() as usize * 4);
        self.storage.select(device, SPARE_UNIT);
        self.storage.mipmaps_fresh.set(false);
        let ([x, y], [w, h]) = (corner.as_ivec2().to_array(), size.as_ivec2().to_array());
        let pixels = PixelUnpackData::Slice(Some(pixels));
        // SAFETY: current, and `pixels` is as long as the rectangle needs.
        unsafe { device.gl.tex_sub_image_2d(TEXTURE_2D, 0, x, y, w, h, RGBA, UNSIGNED_BYTE, pixels) }
    }

    pub(crate) fn bind(&self, device: &Device, unit: u32) {
        self.storage.select(device, unit);
        let (filter, repeat) = self.sampling;
        if filter == Filter::Mipmap && !self.storage.mipmaps_fresh.replace(true) {
            // SAFETY: current.
            unsafe { device.gl.generate_mipmap(TEXTURE_2D) }
        }
        // SAFETY: current.
        unsafe { device.gl.bind_sampler(unit, Some(device.samplers.get(filter, repeat))) }
    }
}

impl Storage {
    fn select(&self, device: &Device, unit: u32) {
        // SAFETY: current.
        unsafe {
            device.gl.active_texture(glow::TEXTURE0 + unit);
            device.gl.bind_texture(TEXTURE_2D, Some(self.object.name));
        }
    }

    fn allocate(&self, device: &Device, size: UVec2, pixels: Option<&[u8]>) {
        assert!(pixels.is_none_or(|pixels| pixels.len() == size.element_product() as usize * 4));
        self.select(device, SPARE_UNIT);
        self.size.set(size);
        self.extent.set(size.as_vec2());
        self.mipmaps_fresh.set(false);
        let ([w, h], pixels) = (size.as_ivec2().to_array(), PixelUnpackData::Slice(pixels));
        // SAFETY: current, and `pixels` is as long as the size needs.
        unsafe {
            device.gl.tex_image_2d(TEXTURE_2D, 0, glow::RGBA8 as i32, w, h, 0, RGBA, UNSIGNED_BYTE, pixels)
        }
    }
}

impl Reload for Storage {
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()> {
        let image = Image::load_within(&assets[0], device.max_side)?;
        self.allocate(device, uvec2(image.width(), image.height()), Some(&gpu_pixels(&image)));
        Ok(())
    }
}

/// Bottom row first and premultiplied, so that filtering leaves no dark fringe.
fn gpu_pixels(image: &Image) -> Vec<u8> {
    let mut pixels = Vec::with_capacity(image.pixels().len());
    image.pixels().rchunks_exact(image.width() as usize * 4).for_each(|row| pixels.extend_from_slice(row));
    for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
        *color = color.map(|part| ((u16::from(part) * u16::from(*alpha) + 127) / 255) as u8);
    }
    pixels
}

/// Handles are equal if they share their pixels and are sampled alike.
impl PartialEq for Texture {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage) && self.sampling == other.sampling
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({})", self.pixel_size())
    }
}

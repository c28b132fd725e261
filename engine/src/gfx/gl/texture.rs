use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2};
use glow::{HasContext, PixelUnpackData, RGBA, TEXTURE_2D, UNSIGNED_BYTE};

use super::cache::UNITS;
use super::device::Device;
use super::owned::Owned;
use super::reload::Reload;
use super::sampler::{Filter, Sampling, parameters};
use super::staging::Staging;
use crate::assets::{Asset, Image};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::premultiply;
use crate::jobs::Job;
use crate::timed::timed;

/// For one draw call. The last unit is left for uploads, so that they unbind none of these.
pub(crate) const MAX_TEXTURES: usize = UNITS - 1;
/// About as much as stays in the CPU's cache.
const STRIP_BYTES: usize = 256 * 1024;

/// An image on the GPU. A clone shares the pixels, which are freed with the last one.
#[derive(Clone)]
pub struct Texture {
    pub(crate) storage: Rc<Storage>,
    sampling: Sampling,
}

/// What a texture's texels are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    /// Premultiplied bytes, so that filtering leaves no dark fringe.
    Color,
    /// Bytes, as they were given.
    Data,
    /// Premultiplied half floats.
    HalfFloat,
}

impl Format {
    /// OpenGL ES may have fewer for floats than `MAX_SAMPLES` says, or none.
    pub(crate) fn max_samples(self, device: &Device) -> u32 {
        let mut counts = [device.info.samples as i32];
        if self == Self::HalfFloat && device.info.gles && counts[0] > 0 {
            counts[0] = 0;
            // SAFETY: current. GL gives the largest count first, and no more than there is room for.
            unsafe {
                device.gl.get_internal_format_i32_slice(
                    glow::RENDERBUFFER,
                    self.internal(),
                    glow::SAMPLES,
                    &mut counts,
                )
            }
        }
        counts[0] as u32
    }

    pub(super) fn internal(self) -> u32 {
        if self == Self::HalfFloat { glow::RGBA16F } else { glow::RGBA8 }
    }
}

pub(crate) struct Storage {
    pub object: Owned<glow::Texture>,
    pub format: Format,
    /// The slot that a draw call last gave it, where it is looked for first.
    pub slot: Cell<usize>,
    size: Cell<UVec2>,
    /// The size as floats, which each sprite needs.
    extent: Cell<Vec2>,
    pub(super) mipmaps_fresh: Cell<bool>,
    staging: RefCell<Option<Box<Staging>>>,
    /// The file that it was loaded from, by which a game's state finds it again.
    pub path: OnceCell<PathBuf>,
}

impl Texture {
    /// Loads a PNG or JPEG file. With [hot reload](crate::Config::hot_reload) it is loaded again
    /// when the file changes.
    ///
    /// # Errors
    /// If the file is missing or corrupt, a side is longer than [`Image::MAX_SIDE`] or the driver's limit, or
    /// the GPU has no room.
    pub fn load(ctx: &Context, asset: impl Into<Asset>) -> Result<Self> {
        Self::load_as(ctx, asset.into(), Format::Color)
    }

    /// Copies an image to the GPU.
    ///
    /// # Errors
    /// If a side is longer than the driver's limit, or the GPU has no room.
    pub fn from_image(ctx: &Context, image: &Image) -> Result<Self> {
        Self::from_image_as(ctx, image, Format::Color)
    }

    /// Like [`load`](Self::load), but for data such as a normal map. A shader reads the file's own numbers, which are
    /// not multiplied by their alpha.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_data(ctx: &Context, asset: impl Into<Asset>) -> Result<Self> {
        Self::load_as(ctx, asset.into(), Format::Data)
    }

    /// Like [`from_image`](Self::from_image), but for [data](Self::load_data).
    ///
    /// # Errors
    /// As for [`from_image`](Self::from_image).
    pub fn from_data(ctx: &Context, image: &Image) -> Result<Self> {
        Self::from_image_as(ctx, image, Format::Data)
    }

    /// Like [`load`](Self::load), but the game keeps running. The file is decoded on another thread, and is uploaded to
    /// the GPU a few rows at a time. [`Context::spawn`] says what differs in a browser and in a test.
    pub fn load_in_background(ctx: &Context, asset: impl Into<Asset>) -> Job<Self> {
        let (asset, max_side) = (asset.into(), ctx.renderer().max_side());
        let (file, mut begun) = (asset.clone(), None);
        let decode = move |_: &_| Ok((Image::load_within(&file, max_side)?, 0));
        ctx.jobs.spawn(decode, move |ctx, (image, row): (Image, u32)| {
            let mut renderer = ctx.renderer();
            let Some(Self { storage, .. }) = &begun else {
                begun = Some(Self::blank(
                    &renderer.device(),
                    uvec2(image.width(), image.height()),
                    Format::Color,
                )?);
                return Ok(ControlFlow::Continue((image, row)));
            };
            let row_bytes = image.width() as usize * 4;
            let end = image.height().min(row + STRIP_BYTES.div_ceil(row_bytes) as u32);
            let strip = &image.pixels()[row as usize * row_bytes..end as usize * row_bytes];
            storage.write_image(&renderer.device(), uvec2(0, row), image.width(), strip);
            if end < image.height() {
                return Ok(ControlFlow::Continue((image, end)));
            }
            storage.path.get_or_init(|| asset.path().into());
            renderer.watch(storage, vec![asset.clone()]);
            Ok(ControlFlow::Break(Self {
                storage: storage.clone(),
                sampling: Sampling::new(renderer.default_filter(), false),
            }))
        })
    }

    fn load_as(ctx: &Context, asset: Asset, format: Format) -> Result<Self> {
        let _timed = timed("Texture::load");
        let image = Image::load_within(&asset, ctx.renderer().max_side())?;
        let texture = Self::from_image_as(ctx, &image, format)?;
        texture.storage.path.get_or_init(|| asset.path().into());
        ctx.renderer().watch(&texture.storage, vec![asset]);
        Ok(texture)
    }

    fn from_image_as(ctx: &Context, image: &Image, format: Format) -> Result<Self> {
        let (mut renderer, _timed) = (ctx.renderer(), timed("Texture::from_image"));
        let texture = Self::blank(&renderer.device(), uvec2(image.width(), image.height()), format)?;
        texture.storage.write_image(&renderer.device(), UVec2::ZERO, image.width(), image.pixels());
        Ok(texture.filter(renderer.default_filter()))
    }

    /// Sets how this handle is sampled. Other clones keep their own filter. Defaults to [`Filter::Linear`], or to
    /// [`Filter::Nearest`] with [`Config::pixel_art`](crate::Config::pixel_art).
    #[must_use]
    pub fn filter(mut self, filter: Filter) -> Self {
        self.sampling = Sampling::new(filter, self.sampling.repeats());
        self
    }

    /// Makes this handle repeat beyond its edges. By default, the texels at the edges are stretched.
    #[must_use]
    pub fn repeat(mut self, repeat: bool) -> Self {
        self.sampling = self.sampling.with_repeat(repeat);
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
        let size = uvec2(image.width(), image.height());
        if size != self.pixel_size() {
            let wanted = format!("the texture's, {}", self.pixel_size());
            return Err(Error::invalid("the new image's size", format_args!("{size}"), wanted));
        }
        self.update_at(ctx, 0, 0, image)
    }

    /// Replaces a part of the texture with `image`. (`x`, `y`) is that part's top left corner, in texels from the top left.
    ///
    /// # Errors
    /// If the image would reach beyond the texture.
    pub fn update_at(&self, ctx: &Context, x: u32, y: u32, image: &Image) -> Result<()> {
        let (end, mut renderer) =
            (uvec2(x, y).saturating_add(uvec2(image.width(), image.height())), ctx.renderer());
        renderer.device().owns(&self.storage.object)?;
        if end.cmpgt(self.pixel_size()).any() {
            let wanted = format!("within the texture's size, {}", self.pixel_size());
            return Err(Error::invalid("the update's far corner", format_args!("{end}"), wanted));
        }
        let _timed = timed("Texture::update");
        renderer.update_texture(self, uvec2(x, y), image);
        Ok(())
    }

    /// The GL name, for [raw GL](crate::Frame::gl). The texels are bottom row first, and premultiplied unless they are data.
    ///
    /// Its GL parameters start as linear and clamped, and are yours: the engine uses sampler objects.
    pub fn raw(&self) -> glow::Texture {
        self.storage.object.name
    }

    pub(crate) fn pixel_size(&self) -> UVec2 {
        self.storage.size.get()
    }

    /// Its texels are undefined until they are written.
    pub(crate) fn blank(device: &Device, size: UVec2, format: Format) -> Result<Self> {
        device.check_size("the texture's size", size.x, size.y)?;
        let object = device.create(glow::Context::create_texture, glow::Context::delete_texture)?;
        let (slot, stored, extent, mipmaps_fresh, staging, path) = Default::default();
        let storage =
            Rc::new(Storage { object, format, slot, size: stored, extent, mipmaps_fresh, staging, path });
        storage.allocate(device, size)?;
        for (name, value) in parameters(Filter::Linear, false) {
            // SAFETY: current.
            unsafe { device.gl.tex_parameter_i32(TEXTURE_2D, name, value) }
        }
        Ok(Self { storage, sampling: Default::default() })
    }

    #[inline]
    pub(crate) fn is_nearest(&self) -> bool {
        self.sampling.is(Filter::Nearest)
    }

    /// The same for handles that are equal, for as long as one of them lives. It is never 0.
    #[inline(always)]
    pub(crate) fn identity(&self) -> usize {
        Rc::as_ptr(&self.storage).addr() + self.sampling.index()
    }

    /// Its filter, and whether it repeats.
    #[cfg(feature = "state")]
    pub(crate) fn sampling(&self) -> (Filter, bool) {
        let filter = [Filter::Nearest, Filter::Mipmap].into_iter().find(|&filter| self.sampling.is(filter));
        (filter.unwrap_or_default(), self.sampling.repeats())
    }

    pub(crate) fn shares_pixels_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage)
    }

    pub(crate) fn bind(&self, device: &Device, unit: usize) {
        let gl = &device.gl;
        device.cache.texture(gl, unit, &self.storage.object);
        device.cache.sampler(gl, unit, device.samplers.get(self.sampling));
        if self.sampling.is(Filter::Mipmap) && !self.storage.mipmaps_fresh.replace(true) {
            device.cache.activate(gl, unit);
            // SAFETY: current.
            unsafe { gl.generate_mipmap(TEXTURE_2D) }
        }
    }
}

impl Storage {
    /// Makes it the texture that GL's calls go to.
    fn select(&self, device: &Device) {
        device.cache.texture(&device.gl, MAX_TEXTURES, &self.object);
        device.cache.activate(&device.gl, MAX_TEXTURES);
    }

    /// Keeps a premultiplied picture, top row first, until [`upload_staged`](Self::upload_staged). It gets a clear border
    /// of one pixel, whose top left is `corner`. Everything below it, down to its tallest neighbour's foot, is cleared.
    pub(crate) fn stage(&self, device: &Device, corner: UVec2, size: UVec2, pixels: &[[u8; 4]]) {
        if self.staging.borrow().as_ref().is_some_and(|staging| !staging.continues_at(corner)) {
            self.upload_staged(device);
        }
        self.staging.borrow_mut().get_or_insert_default().push(corner, size, pixels);
    }

    /// Uploads what is staged, and frees the memory that staging took.
    pub(crate) fn end_staging(&self, device: &Device) {
        self.upload_staged(device);
        self.staging.take();
    }

    #[inline]
    pub(crate) fn upload_staged(&self, device: &Device) {
        if let Some((corner, size, pixels)) =
            self.staging.borrow_mut().as_mut().and_then(|staging| staging.take())
        {
            self.write(device, corner, size, pixels);
        }
    }

    fn allocate(&self, device: &Device, size: UVec2) -> Result<()> {
        let (internal, kind) = (
            self.format.internal(),
            if self.format == Format::HalfFloat { glow::FLOAT } else { UNSIGNED_BYTE },
        );
        let [w, h] = size.as_ivec2().to_array();
        device.allocate(format_args!("a texture of {w}×{h} pixels"), || {
            self.select(device);
            let nothing = PixelUnpackData::Slice(None);
            // SAFETY: current, and no pixels are read.
            unsafe { device.gl.tex_image_2d(TEXTURE_2D, 0, internal as i32, w, h, 0, RGBA, kind, nothing) }
        })?;
        self.size.set(size);
        self.extent.set(size.as_vec2());
        self.mipmaps_fresh.set(false);
        Ok(())
    }

    /// `pixels` are rows of an [`Image`], and `corner` counts from the top left. They are converted a
    /// strip at a time, so that a large image needs no second copy.
    pub(crate) fn write_image(&self, device: &Device, mut corner: UVec2, width: u32, pixels: &[u8]) {
        let (row, mut strip) = (width as usize * 4, Vec::new());
        for rows in pixels.chunks(STRIP_BYTES.next_multiple_of(row)) {
            strip.clear();
            rows.rchunks_exact(row).for_each(|row| strip.extend_from_slice(row));
            if self.format != Format::Data {
                premultiply(strip.as_chunks_mut().0);
            }
            let size = uvec2(width, (rows.len() / row) as u32);
            self.write(device, corner, size, &strip);
            corner.y += size.y;
        }
    }

    /// `pixels` are as the GPU stores them, bottom row first. `corner` counts from the top left.
    pub(crate) fn write(&self, device: &Device, corner: UVec2, size: UVec2, pixels: &[u8]) {
        assert_eq!(pixels.len(), size.element_product() as usize * 4);
        self.select(device);
        self.mipmaps_fresh.set(false);
        let [x, y, w, h] =
            [corner.x, self.size.get().y - corner.y - size.y, size.x, size.y].map(|n| n as i32);
        // OpenGL ES converts no bytes to floats.
        let floats: Vec<f32>;
        let (kind, pixels) = if self.format == Format::HalfFloat {
            floats = pixels.iter().map(|&part| f32::from(part) / 255.0).collect();
            (glow::FLOAT, bytemuck::cast_slice(&floats))
        } else {
            (UNSIGNED_BYTE, pixels)
        };
        // SAFETY: current, and `pixels` is as long as the rectangle needs.
        unsafe {
            device.gl.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                x,
                y,
                w,
                h,
                RGBA,
                kind,
                PixelUnpackData::Slice(Some(pixels)),
            )
        }
    }
}

impl Reload for Storage {
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()> {
        let image = Image::load_within(&assets[0], device.max_side)?;
        self.allocate(device, uvec2(image.width(), image.height()))?;
        self.write_image(device, UVec2::ZERO, image.width(), image.pixels());
        Ok(())
    }
}

/// Handles are equal if they share their pixels and are sampled alike.
impl PartialEq for Texture {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({})", self.pixel_size())
    }
}

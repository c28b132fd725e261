//! The one door to GL. 2D drawing waits in a batch, and each operation here draws what is waiting before it does anything
//! that would overtake it.

mod batch;
mod detour;
mod door;
mod gpu;
mod groups;
mod layer;
mod masks;
mod pool;
mod programs;
mod surfaces;

use std::panic::Location;
use std::rc::Rc;

pub(crate) use batch::Batch;
use door::{Loan, Open};
use glam::UVec2;
use gpu::Gpu;
pub(crate) use groups::Group;
pub(crate) use layer::LAYER_SIZE;
use masks::Masks;
use pool::Pool;

use super::color::Color;
use super::flat::Triangles;
use super::gl::{BuiltIns, Clear, Device, Filter, GlContext, Pass, Reload, Reloader, RenderTarget, Texture};
use super::solid::Mesh;
use super::space::Rect;
use super::tessellator::{Brush, Scratch, Sink, Tessellator};
use super::text::{Atlas, Shaper};
use crate::assets::Asset;
use crate::error::{Error, Result};

pub(crate) struct Renderer {
    pixel_art: bool,
    frames_made: u64,
    scratch: Option<Box<Scratch>>,
    /// Made by the first text, so that a game with none links no font.
    shaper: Option<Box<Shaper>>,
    atlas: Option<Box<Atlas>>,
    group: Group,
    masks: Masks,
    pool: Pool,
    /// The last frame, if it was drawn off-screen.
    screen: Option<RenderTarget>,
    window_size: UVec2,
    /// The game has loaded a shader, and so may run a post pass at any time.
    has_shaders: bool,
    reloader: Reloader,
    /// Last, so that its device outlives every object above.
    batch: Batch,
}

impl Renderer {
    pub(crate) fn new(device: Device, pixel_art: bool, hot_reload: bool) -> Result<Self> {
        Ok(Self {
            pixel_art,
            frames_made: 0,
            scratch: None,
            shaper: None,
            atlas: None,
            group: Group::default(),
            masks: Masks::default(),
            pool: Pool::default(),
            screen: None,
            window_size: UVec2::ZERO,
            has_shaders: false,
            reloader: Reloader::new(hot_reload),
            batch: Batch::new(Gpu::new(device)?),
        })
    }

    /// The device, once all that was drawn so far has been sent to it.
    pub(crate) fn device(&mut self) -> Open<'_> {
        self.batch.flush();
        self.batch.gpu.door.open()
    }

    #[inline]
    pub(crate) fn make_current(&self) {
        self.batch.gpu.door.device.make_current();
    }

    pub(crate) fn context(&self) -> &dyn GlContext {
        &*self.batch.gpu.door.device.context
    }

    /// The longest side of a texture.
    pub(crate) fn max_side(&self) -> u32 {
        self.batch.gpu.door.device.max_side
    }

    pub(crate) fn is_pixel_art(&self) -> bool {
        self.pixel_art
    }

    pub(crate) fn default_filter(&self) -> Filter {
        if self.pixel_art { Filter::Nearest } else { Filter::Linear }
    }

    /// Comes between frames, whether or not they are drawn.
    pub(crate) fn tidy(&mut self) {
        Device::doubt_current();
        self.make_current();
        self.release_targets();
        self.device().empty_trash();
        if let Some(shaper) = &mut self.shaper {
            shaper.usage.next_frame();
        }
        if let Some(atlas) = &mut self.atlas {
            atlas.usage.next_frame();
        }
    }

    /// With hot reload, makes `object` follow its files.
    pub(crate) fn watch<T: Reload + 'static>(&mut self, object: &Rc<T>, assets: Vec<Asset>) {
        self.reloader.watch(object, assets);
    }

    /// Reloads the textures and shaders whose files have changed.
    pub(crate) fn reload(&mut self) {
        self.batch.flush();
        self.reloader.poll(&self.batch.gpu.door.open());
    }

    /// For the red bar: why each saved file does not load, and GL's errors.
    pub(crate) fn errors(&self) -> Vec<String> {
        let mut errors = self.reloader.errors();
        errors.extend(self.batch.gpu.door.device.errors.shown());
        errors
    }

    /// A number for a `Frame` with a new pass. It is never 0.
    #[inline]
    pub(crate) fn next_frame_id(&mut self) -> u64 {
        self.frames_made += 1;
        self.frames_made
    }

    /// Where sprites and triangles wait.
    #[inline(always)]
    pub(crate) fn batch(&mut self) -> &mut Batch {
        &mut self.batch
    }

    /// Adds the shape that `draw` gives to a tessellator, for the frame `id`.
    #[inline]
    pub(crate) fn shape(
        &mut self,
        id: u64,
        pass: &Pass,
        brush: &Brush,
        color: Color,
        draw: impl FnOnce(&mut Tessellator),
    ) {
        let mut scratch = self.scratch.take().unwrap_or_default();
        draw(&mut Tessellator::new(
            brush,
            color,
            &mut scratch,
            &mut ShapeSink { renderer: self, id, pass, once: None },
        ));
        self.scratch = Some(scratch);
    }

    pub(crate) fn shaper(&mut self) -> &mut Shaper {
        self.shaper.get_or_insert_default()
    }

    /// Lends the shaper, so that a text can be drawn from its glyphs while the renderer is in use.
    #[inline]
    pub(crate) fn take_shaper(&mut self) -> Box<Shaper> {
        self.shaper.take().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn put_back_shaper(&mut self, shaper: Box<Shaper>) {
        self.shaper = Some(shaper);
    }

    /// The glyphs' pictures, and the batch that draws them.
    #[inline]
    pub(crate) fn atlas(&mut self) -> (&mut Atlas, &mut Batch) {
        if self.atlas.is_none() {
            self.batch.make_layers();
        }
        (self.atlas.get_or_insert_default(), &mut self.batch)
    }

    /// An empty group, which keeps its memory from one text to the next.
    pub(crate) fn spare_group(&mut self) -> &mut Group {
        &mut self.group
    }

    pub(crate) fn mesh(
        &mut self,
        pass: &Pass,
        view: Rect,
        mesh: &Mesh,
        texture: Option<&Texture>,
        values: &BuiltIns,
        cutout: f32,
    ) {
        self.use_buffers(pass, true);
        let texture = texture.unwrap_or(&self.batch.gpu.white).clone();
        self.batch.mesh(pass, view, mesh, &texture, values, cutout);
    }

    /// Clears the pass's clip, and heeds no mask: its depth, and with a `color` also that.
    pub(crate) fn clear(&mut self, pass: &Pass, color: Option<Color>) {
        if pass.is_empty() {
            return;
        }
        self.batch.flush();
        match pass.clip == pass.bounds() {
            true => self.batch.gpu.detour.clear_depth(pass),
            false => self.use_buffers(pass, false),
        }
        self.batch.gpu.clear(pass, color.map_or(Clear::Depth, |color| Clear::All(color, self.masks.free())));
        if let Some(color) = color {
            self.batch.alpha_touched |= color.a < 1.0;
            self.masks.cleared(pass);
        }
    }

    /// A stencil bit that is clear all over the pass's clip.
    pub(crate) fn new_mask(&mut self, pass: &Pass) -> Option<Rc<u8>> {
        if pass.is_empty() {
            return Some(self.masks.none());
        }
        let bit = self.take_stencil_bit(pass);
        self.batch.check(bit.ok_or_else(|| Error::misuse("more than 8 masks are in use at once")))
    }

    fn take_stencil_bit(&mut self, pass: &Pass) -> Option<Rc<u8>> {
        self.use_buffers(pass, false);
        self.masks.take(pass).or_else(|| {
            self.batch.flush();
            self.batch.gpu.clear(pass, Clear::Masks(self.masks.free()));
            self.masks.cleared(pass);
            self.masks.take(pass)
        })
    }

    /// Lends the context to the raw GL at `place`, which draws into a viewport of a pass if it is in a frame. Returns
    /// the device, and what [`take_back`](Self::take_back) needs.
    pub(crate) fn lend(
        &mut self,
        frame: Option<(&Pass, Rect)>,
        place: &'static Location,
    ) -> (Rc<Device>, Option<Loan>) {
        let outer = self.batch.gpu.door.take_back();
        self.batch.flush();
        self.batch.alpha_touched = true;
        if let Some((pass, _)) = frame {
            self.use_buffers(pass, true);
            self.batch.gpu.detour.spoil();
        }
        self.masks.forget();
        let Gpu { door, detour, multisampled, .. } = &self.batch.gpu;
        multisampled.iter().for_each(|target| target.resolve(&door.device));
        let frame = frame.map(|(pass, view)| (pass.clone(), detour.target_of(pass).cloned(), view));
        door.lend(Loan { place, frame });
        (Rc::clone(&door.device), outer)
    }

    /// Ends a loan. One closure may run inside an `outer` one.
    pub(crate) fn take_back(&mut self, outer: Option<Loan>) {
        Device::doubt_current();
        self.make_current();
        self.batch.gpu.door.take_back();
        self.batch.flush();
        if let Some(loan) = outer {
            self.batch.gpu.door.lend(loan);
        }
    }

    /// In this frame so far.
    pub(crate) fn draw_calls(&mut self) -> u32 {
        self.batch.flush();
        self.batch.gpu.draw_calls
    }
}

impl Batch {
    /// For new glyphs, which take only texels that nothing waiting samples.
    pub(crate) fn device_for_glyphs(&self) -> Open<'_> {
        self.gpu.door.open()
    }
}

struct ShapeSink<'a> {
    renderer: &'a mut Renderer,
    id: u64,
    pass: &'a Pass,
    /// Takes the place of `pass` for a shape that overlaps itself.
    once: Option<Pass>,
}

impl Sink for ShapeSink<'_> {
    fn triangles(&mut self, within: Rect, corners: usize) -> &mut Triangles {
        self.renderer
            .batch
            .triangles(self.id, self.once.as_ref().unwrap_or(self.pass), None, within, corners)
            .0
    }

    fn paint_each_pixel_once(&mut self) -> bool {
        let Some(bit) = self.renderer.take_stencil_bit(self.pass) else { return false };
        self.id = self.renderer.next_frame_id();
        self.once = Some(Pass { once: Some(bit), ..self.pass.clone() });
        true
    }
}

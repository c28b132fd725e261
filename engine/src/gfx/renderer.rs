//! Turns drawing into draw calls: as few as keep its order.

use std::rc::Rc;

use glam::{IVec2, Mat4, UVec2, Vec3, Vec4};
use glow::HasContext;

use super::flat::{Batch, Contour, Coverage, MOST_TEXTURES, Programs, Slot};
use super::gl::{BuiltIns, Device, Filter, Format, Pass, Program, Reloader, RenderTarget, Texture};
use super::space::Rect;
use super::text::{Atlas, Shaper};
use crate::assets::Image;
use crate::error::{Error, Result};

/// Off-screen pictures of this many sizes are kept for reuse.
const SPARE_TARGETS: usize = 4;

/// What GL is set up for, while triangles may be waiting.
struct Open {
    pass: Pass,
    /// Whether the pass can be drawn at all.
    valid: bool,
}

/// The shape being drawn. Its memory is reused.
#[derive(Default)]
pub(crate) struct Scratch {
    pub outline: Contour,
    pub hole: Contour,
    pub coverage: Coverage,
    pub pixels: Vec<IVec2>,
}

pub(crate) struct Renderer {
    batch: Batch,
    open: Option<Open>,
    /// The `Frame` that is known to match `open`, which spares comparing passes for each sprite.
    open_for: u64,
    /// The batch's, bound to the first units. A game's own shader has just one.
    textures: Vec<Texture>,
    frames_made: u64,
    programs: Programs,
    mesh_program: Option<Program>,
    /// The stencil buffer's bits. One that no pass holds is free.
    masks: [Rc<u8>; 8],
    pub(crate) pixel_art: bool,
    pub(crate) white: Texture,
    pub(crate) atlas: Option<Box<Atlas>>,
    /// Made by the first text, so that a game with none links no font.
    pub(crate) shaper: Option<Box<Shaper>>,
    /// The overlay's texts that a browser wrote, with their sizes, newest first.
    pub(crate) labels: Vec<(String, f32, Texture)>,
    pub(crate) scratch: Option<Box<Scratch>>,
    /// Stands in for the window when its picture must be read back or multisampled.
    pub(crate) screen: Option<RenderTarget>,
    /// The game's picture, when it has another resolution than the window.
    pub(crate) canvas: Option<RenderTarget>,
    /// Pixel art on its way to a size that is no whole multiple of its own.
    pub(crate) enlarged: Option<RenderTarget>,
    spares: Vec<RenderTarget>,
    /// For drawing things together before they are blended.
    pub(crate) layers: Vec<RenderTarget>,
    pub(crate) reloader: Reloader,
    pub(crate) draw_calls: u32,
    /// The game may have left alpha below 1 in this frame. Blending over black never does.
    pub(crate) alpha_touched: bool,
    /// The first mistake in this frame's drawing, since drawing calls return nothing.
    error: Option<Error>,
    /// Last, so that it outlives every object above.
    pub(crate) device: Rc<Device>,
}

impl Renderer {
    pub(crate) fn new(device: Device, pixel_art: bool) -> Result<Self> {
        let white = Texture::blank(&device, UVec2::ONE, Format::Color)?;
        white.storage.write(&device, UVec2::ZERO, UVec2::ONE, &[255; 4]);
        Ok(Self {
            batch: Batch::new(&device)?,
            open: None,
            open_for: 0,
            textures: Vec::with_capacity(MOST_TEXTURES),
            frames_made: 0,
            programs: Programs::new(&device)?,
            mesh_program: None,
            masks: std::array::from_fn(|bit| Rc::new(1 << bit)),
            pixel_art,
            white,
            atlas: None,
            shaper: None,
            labels: Vec::new(),
            scratch: None,
            screen: None,
            canvas: None,
            enlarged: None,
            spares: Vec::new(),
            layers: Vec::new(),
            reloader: Reloader::default(),
            draw_calls: 0,
            alpha_touched: false,
            error: None,
            device: Rc::new(device),
        })
    }

    pub(crate) fn default_filter(&self) -> Filter {
        if self.pixel_art { Filter::Nearest } else { Filter::Linear }
    }

    /// Comes between frames, whether or not they are drawn.
    pub(crate) fn tidy(&mut self) {
        self.device.empty_trash();
        self.shaper.iter_mut().for_each(|shaper| shaper.usage.next_frame());
        self.atlas.iter_mut().for_each(|atlas| atlas.usage.next_frame());
    }

    pub(crate) fn next_frame_id(&mut self) -> u64 {
        self.frames_made += 1;
        self.frames_made
    }

    /// A batch with room for more `corners` of the frame `id`, and the place of `texture` in it.
    #[inline(always)]
    pub(crate) fn batch_for(
        &mut self,
        id: u64,
        pass: &Pass,
        texture: Option<&Texture>,
        corners: usize,
    ) -> (&mut Batch, Slot) {
        let slot = match self.slot_of(pass, texture) {
            Some(slot) if self.open_for == id && self.batch.has_room(corners) => slot,
            _ => self.make_room(id, pass, texture, corners),
        };
        (&mut self.batch, Slot(slot))
    }

    #[inline(always)]
    fn slot_of(&self, pass: &Pass, texture: Option<&Texture>) -> Option<usize> {
        let (texture, slot) = match (&pass.shader, texture) {
            (None, None) => return Some(0),
            (None, Some(texture)) => (texture, texture.storage.unit.get()),
            (Some(shader), _) if shader.has_changed() => return None,
            (Some(_), texture) => (texture.unwrap_or(&self.white), 0),
        };
        (self.textures.get(slot) == Some(texture)).then_some(slot)
    }

    #[cold]
    fn make_room(&mut self, id: u64, pass: &Pass, texture: Option<&Texture>, corners: usize) -> usize {
        let same_uniforms = pass.shader.is_none() || self.slot_of(pass, texture).is_some();
        if !same_uniforms || self.open.as_ref().is_none_or(|open| open.pass != *pass) {
            self.open(pass, texture);
        } else if !self.batch.has_room(corners) {
            self.draw_batch();
        }
        self.open_for = id;
        let (None, Some(texture)) = (&pass.shader, texture) else { return 0 };
        let slot = self.textures.iter().position(|bound| bound == texture).unwrap_or_else(|| {
            if self.textures.len() == MOST_TEXTURES {
                self.draw_batch();
            }
            let bound = bind_texture(&self.device, pass, texture, self.textures.len() as u32);
            self.require(bound);
            self.textures.push(texture.clone());
            self.textures.len() - 1
        });
        texture.storage.unit.set(slot);
        slot
    }

    /// A game's own shader is bound at once, with the uniforms that it has now.
    fn open(&mut self, pass: &Pass, texture: Option<&Texture>) {
        self.flush();
        if pass.is_empty() {
            self.open = Some(Open { pass: pass.clone(), valid: false });
            return;
        }
        pass.bind(&self.device, pass.bounds());
        pass.apply_blend(&self.device);
        pass.begin_stencil(&self.device);
        self.open = Some(Open { pass: pass.clone(), valid: true });
        if let Some(shader) = &pass.shader {
            let (texture, size) = (texture.unwrap_or(&self.white).clone(), pass.size.as_vec2());
            let mvp = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0))
                * Mat4::from_scale(Vec3::new(2.0 / size.x, -2.0 / size.y, 1.0));
            let (model, texel) = (Mat4::IDENTITY, texture.size().recip());
            let built_ins = BuiltIns { mvp, model, tint: [1.0; 4], texel, light: Vec4::W };
            let bind = |texture: &Texture, unit| bind_texture(&self.device, pass, texture, unit);
            let bound = shader
                .bind(&self.device, &built_ins, pass.draws_mask(), bind)
                .and_then(|()| bind(&texture, 0));
            self.require(bound);
            self.textures.push(texture);
        }
    }

    /// Without it, the open pass draws no more.
    fn require(&mut self, result: Result<()>) {
        let met = self.check(result).is_some();
        self.open.iter_mut().for_each(|open| open.valid &= met);
    }

    pub(crate) fn bind_for_mesh(
        &mut self,
        pass: &Pass,
        view: Rect,
        texture: &Texture,
        built_ins: &BuiltIns,
        cutout: f32,
    ) -> Result<()> {
        self.flush();
        let device = &*self.device;
        let bind = |texture: &Texture, unit| bind_texture(device, pass, texture, unit);
        pass.bind(device, view);
        pass.apply_blend(device);
        if let Some(shader) = &pass.shader {
            shader.bind(device, built_ins, pass.draws_mask(), bind)?;
        } else {
            let program = match &mut self.mesh_program {
                Some(program) => program,
                none => none.insert(Program::built_in(device, engine_shaders::VERTEX, engine_shaders::MESH)?),
            };
            program.bind(device, built_ins);
            // SAFETY: current.
            unsafe { device.gl.uniform_1_f32(program.locate("u_cutout"), cutout) };
        }
        bind(texture, 0)
    }

    fn draw_batch(&mut self) {
        let Some(Open { pass, valid }) = &self.open else { return };
        let (built_in, mut ready) = (pass.shader.is_none(), *valid && !self.batch.is_empty());
        if ready && built_in {
            if self.textures.is_empty() {
                self.white.bind(&self.device, 0);
            }
            let bound = self.programs.bind(&self.device, pass.size, &self.textures, pass.draws_mask());
            ready = self.check(bound).is_some();
        }
        if ready {
            self.batch.draw(&self.device);
            self.draw_calls += 1;
        }
        self.batch.clear();
        if built_in {
            self.textures.clear();
        }
    }

    /// Draws what is waiting. Anything that changes GL's state calls this first.
    pub(crate) fn flush(&mut self) {
        self.draw_batch();
        self.open.take().into_iter().for_each(|open| open.pass.end_stencil(&self.device));
        self.open_for = 0;
        self.textures.clear();
    }

    /// A stencil bit that is clear all over the pass's clip.
    pub(crate) fn new_mask(&mut self, pass: &Pass) -> Result<Rc<u8>> {
        self.flush();
        let free = self.masks.iter().find(|bit| Rc::strong_count(bit) == 1);
        let bit = free.ok_or_else(|| Error::misuse("more than 8 masks are in use at once"))?;
        pass.clear_mask(&self.device, **bit);
        Ok(Rc::clone(bit))
    }

    pub(crate) fn masks_in_use(&self) -> u8 {
        self.masks.iter().filter(|bit| Rc::strong_count(bit) > 1).map(|bit| **bit).sum()
    }

    /// Keeps an error for the end of the frame.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    pub(crate) fn take_error(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Copies the pass's clip rectangle into a texture. Under a render scale that the engine has lowered, the texture
    /// keeps the size that it has at the full one, so that a change allocates nothing.
    pub(crate) fn snapshot(&mut self, pass: &Pass) -> Result<Texture> {
        self.flush();
        let format_of = |target: &RenderTarget| target.texture().storage.format;
        let (format, whole) = pass
            .target
            .as_ref()
            .map_or((Format::Color, pass.size), |target| (format_of(target), target.size()));
        let stretch = whole.as_vec2() / pass.size.as_vec2();
        let (size, slack) =
            ((pass.clip.size() * stretch).round(), 2.0 * (stretch.max_element() - 1.0).ceil());
        let fits = |spare: &RenderTarget| {
            spare.size().as_vec2().abs_diff_eq(size, slack) && format_of(spare) == format
        };
        let copy = match self.spares.iter().position(fits) {
            Some(index) => self.spares.remove(index),
            None => RenderTarget::with_format(&self.device, size.as_uvec2(), format, 0)?,
        };
        copy.copy_from(
            &self.device,
            pass.target.as_ref().map(|target| target.resolve(&self.device)),
            pass.gl_rect(pass.clip),
        );
        self.spares.truncate(SPARE_TARGETS - 1);
        self.spares.insert(0, copy.clone());
        Ok(copy.texture().clone().filter(self.default_filter()))
    }

    /// The last frame, if it was drawn off-screen.
    pub(crate) fn screenshot(&mut self) -> Result<Image> {
        self.flush();
        let screen = self
            .screen
            .as_ref()
            .ok_or_else(|| Error::misuse("there is no picture before the first frame"))?;
        screen.read_pixels(&self.device, true)
    }
}

fn bind_texture(device: &Device, pass: &Pass, texture: &Texture, unit: u32) -> Result<()> {
    device.owns(&texture.storage.object)?;
    if pass.target.as_ref().is_some_and(|target| target.texture().raw() == texture.raw()) {
        return Err(Error::misuse("a render target was drawn into itself: draw it into a second one"));
    }
    texture.bind(device, unit);
    Ok(())
}

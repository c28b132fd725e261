//! Turns drawing into draw calls: as few as keep its order.

use std::rc::Rc;

use glam::{Mat4, UVec2, Vec3, Vec4};

use super::flat::{Batch, Scratch};
use super::gl::{BuiltIns, Device, Pass, Program, Reloader, RenderTarget, Texture};
use super::space::Rect;
use super::text::{Atlas, Shaper};
use crate::assets::Image;
use crate::error::{Error, Result};

/// Off-screen pictures of this many sizes are kept for reuse.
const SPARE_TARGETS: usize = 4;

/// What GL is set up for, while quads may be waiting.
struct Open {
    pass: Pass,
    texture: Texture,
    /// Whether the pass can be drawn at all.
    valid: bool,
}

pub(crate) struct Renderer {
    batch: Batch,
    open: Option<Open>,
    /// The `Frame` that is known to match `open`, which spares comparing passes for each sprite.
    open_for: u64,
    frames_made: u64,
    sprite_program: Program,
    mesh_program: Option<Program>,
    pub(crate) white: Texture,
    pub(crate) atlas: Option<Atlas>,
    pub(crate) shaper: Shaper,
    pub(crate) scratch: Scratch,
    /// Stands in for the window when its picture must be read back or multisampled.
    pub(crate) screen: Option<RenderTarget>,
    /// The game's picture, when it has another resolution than the window.
    pub(crate) canvas: Option<RenderTarget>,
    spares: Vec<RenderTarget>,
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
    pub(crate) fn new(device: Device) -> Result<Self> {
        Ok(Self {
            batch: Batch::new(&device)?,
            open: None,
            open_for: 0,
            frames_made: 0,
            sprite_program: Program::built_in(&device, engine_shaders::SPRITE)?,
            mesh_program: None,
            white: Texture::with_pixels(&device, UVec2::ONE, Some(&[255; 4]))?,
            atlas: None,
            shaper: Shaper::default(),
            scratch: Scratch::default(),
            screen: None,
            canvas: None,
            spares: Vec::new(),
            reloader: Reloader::default(),
            draw_calls: 0,
            alpha_touched: false,
            error: None,
            device: Rc::new(device),
        })
    }

    pub(crate) fn next_frame_id(&mut self) -> u64 {
        self.frames_made += 1;
        self.frames_made
    }

    /// A batch with room for one more quad of the frame `id`. One with no texture can join a batch of any.
    #[inline(always)]
    pub(crate) fn batch_for(&mut self, id: u64, pass: &Pass, texture: Option<&Texture>) -> &mut Batch {
        if self.open_for != id || !self.fits(pass, texture) || self.batch.is_full() {
            self.make_room(id, pass, texture);
        }
        &mut self.batch
    }

    #[inline(always)]
    fn fits(&self, pass: &Pass, texture: Option<&Texture>) -> bool {
        self.open.as_ref().is_some_and(|open| match &pass.shader {
            None => texture.is_none_or(|texture| *texture == open.texture),
            Some(shader) => !shader.has_changed() && *texture.unwrap_or(&self.white) == open.texture,
        })
    }

    #[cold]
    fn make_room(&mut self, id: u64, pass: &Pass, texture: Option<&Texture>) {
        if !self.fits(pass, texture) || self.open.as_ref().is_none_or(|open| open.pass != *pass) {
            self.flush();
            let texture = texture.unwrap_or(&self.white).clone();
            let size = pass.size.as_vec2();
            let mvp = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0))
                * Mat4::from_scale(Vec3::new(2.0 / size.x, -2.0 / size.y, 1.0));
            let (model, texel) = (Mat4::IDENTITY, texture.size().recip());
            let built_ins = BuiltIns { mvp, model, tint: [1.0; 4], texel, light: Vec4::W };
            let bound = self.bind(pass, pass.bounds(), &texture, &built_ins, &self.sprite_program);
            self.open = Some(Open { pass: pass.clone(), texture, valid: self.check(bound).is_some() });
        } else if self.batch.is_full() {
            self.draw_batch();
        }
        self.open_for = id;
    }

    /// Sets all the state for a draw call. `default` serves if the pass has no shader.
    fn bind(
        &self,
        pass: &Pass,
        view: Rect,
        texture: &Texture,
        built_ins: &BuiltIns,
        default: &Program,
    ) -> Result<()> {
        let device = &*self.device;
        let bind_texture = |texture: &Texture, unit: u32| {
            device.owns(&texture.storage.object)?;
            if pass.target.as_ref().is_some_and(|target| target.texture().raw() == texture.raw()) {
                return Err(Error::misuse(
                    "a render target was drawn into itself: draw it into a second one",
                ));
            }
            texture.bind(device, unit);
            Ok(())
        };
        pass.bind(device, view);
        pass.apply_blend(device);
        match &pass.shader {
            Some(shader) => shader.bind(device, built_ins, bind_texture)?,
            None => default.bind(device, built_ins),
        }
        bind_texture(texture, 0)
    }

    pub(crate) fn bind_for_mesh(
        &mut self,
        pass: &Pass,
        view: Rect,
        texture: &Texture,
        built_ins: &BuiltIns,
    ) -> Result<()> {
        self.flush();
        let program = self
            .mesh_program
            .take()
            .map_or_else(|| Program::built_in(&self.device, engine_shaders::MESH), Ok)?;
        let bound = self.bind(pass, view, texture, built_ins, &program);
        self.mesh_program = Some(program);
        bound
    }

    fn draw_batch(&mut self) {
        match &self.open {
            Some(open) if open.valid => self.draw_calls += u32::from(self.batch.draw(&self.device)),
            _ => self.batch.discard(),
        }
    }

    /// Draws what is waiting. Anything that changes GL's state calls this first.
    pub(crate) fn flush(&mut self) {
        self.draw_batch();
        self.open = None;
    }

    /// Keeps an error for the end of the frame.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    pub(crate) fn take_error(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Copies the pass's clip rectangle into a texture.
    pub(crate) fn snapshot(&mut self, pass: &Pass) -> Result<Texture> {
        self.flush();
        let size = pass.clip.size().as_uvec2();
        let copy = match self.spares.iter().position(|spare| spare.size() == size) {
            Some(index) => self.spares.remove(index),
            None => RenderTarget::with_samples(&self.device, size, 0)?,
        };
        let [x, y, ..] = pass.gl_rect(pass.clip);
        copy.copy_from(&self.device, pass.target.as_ref().map(|target| target.resolve(&self.device)), [x, y]);
        self.spares.truncate(SPARE_TARGETS - 1);
        self.spares.insert(0, copy.clone());
        Ok(copy.texture().clone())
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

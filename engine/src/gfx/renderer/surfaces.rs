//! The renderer's operations on whole pictures: a frame's start and end, targets, copies and post passes.

use glam::{UVec2, Vec2, uvec2};

use super::Renderer;
use crate::assets::Image;
use crate::error::{Error, Result};
use crate::gfx::color::Color;
use crate::gfx::flat::{Patch, Quad};
use crate::gfx::gl::{Blend, Clear, Filter, Format, Pass, RenderTarget, Shader, TargetKind, Texture};
use crate::gfx::space::Rect;

impl Renderer {
    /// MSAA samples for what the game draws on. Pixel art has none.
    pub(crate) fn samples(&self) -> u32 {
        if self.pixel_art { 0 } else { self.batch.gpu.door.device.info.samples }
    }

    /// Starts a frame for a window of `size`. With `samples`, it is drawn off-screen, into the target that is returned.
    /// Also returns whether the last frame ran a post pass, for [`begin_game`](Self::begin_game).
    pub(crate) fn begin_frame(
        &mut self,
        size: UVec2,
        samples: Option<u32>,
    ) -> Result<(Option<RenderTarget>, bool)> {
        self.batch.flush();
        self.batch.gpu.draw_calls = 0;
        self.batch.alpha_touched = false;
        self.masks.forget();
        self.screen = None;
        let expects_post = self.batch.gpu.detour.restart();
        self.pool.next_frame();
        if std::mem::replace(&mut self.window_size, size) != size {
            self.pool.shrink();
        }
        self.screen = samples.map(|samples| self.take_target(size, samples)).transpose()?;
        Ok((self.screen.clone(), expects_post))
    }

    /// Says where the game draws in this frame, which is already cleared: in this `area` of `pass`.
    pub(crate) fn begin_game(&mut self, pass: &Pass, area: Rect, expects_post: bool) -> Result<()> {
        let pass = Pass { clip: pass.clip.intersection(area), ..pass.clone() };
        let needs_copy = self.has_shaders && !pass.is_empty() && !(pass.is_whole() && pass.is_multisampled());
        // Taken in every frame, so that the first post pass finds it made.
        let spare = needs_copy.then(|| self.take_copy_of(&pass)).transpose()?;
        let stand_in = spare.filter(|_| expects_post && pass.is_whole());
        let is_diverted = stand_in.is_some();
        self.batch.gpu.detour.begin(pass.target.clone(), stand_in);
        if is_diverted {
            self.clear(&pass, Some(Color::BLACK));
        }
        Ok(())
    }

    /// Comes before the game's picture in `pass` is read or shown.
    pub(crate) fn end_game(&mut self, pass: &Pass) {
        self.batch.flush();
        if let Some(stand_in) = self.batch.gpu.detour.end() {
            self.masks.forget();
            self.cover(pass, pass.bounds(), stand_in.texture(), Patch::WHOLE);
            self.batch.flush();
        }
    }

    /// Clears the depth of the game's surface, if anything has used it.
    pub(crate) fn renew_depth(&mut self, pass: &Pass) {
        if self.batch.gpu.detour.has_depth() {
            self.clear(pass, None);
        }
    }

    /// Sends all that is waiting, and makes a `window` of this size opaque, if the game may have made it otherwise.
    pub(crate) fn finish(&mut self, window: Option<UVec2>) {
        self.batch.flush();
        if let Some(size) = window.filter(|_| self.batch.alpha_touched) {
            self.batch.gpu.clear(&Pass::over(None, size), Clear::Alpha);
        }
    }

    /// Returns the first mistake in the frame's drawing.
    pub(crate) fn end_frame(&mut self) -> Result<()> {
        self.masks.forget();
        let device = self.device();
        device.empty_trash();
        if device.errors.are_waiting() {
            device.errors.check(&device.gl, None);
        }
        drop(device);
        self.batch.error.take().map_or(Ok(()), Err)
    }

    /// Comes after a game has failed, perhaps in the middle of its drawing or of its raw GL.
    pub(crate) fn abandon_frame(&mut self) {
        self.take_back(None);
        self.batch.gpu.detour.restart();
        self.end_frame().ok();
    }

    /// Fills the texture of `copy` with the pass's clip.
    pub(crate) fn copy_pixels(&mut self, pass: &Pass, copy: &RenderTarget) {
        self.batch.flush();
        let gpu = &self.batch.gpu;
        copy.copy_from(&gpu.door.open(), gpu.detour.target_of(pass), pass.gl_rect(pass.clip));
    }

    /// The last frame, if it was drawn off-screen.
    pub(crate) fn screen(&self) -> Option<RenderTarget> {
        self.screen.clone()
    }

    pub(crate) fn screenshot(&mut self) -> Result<Image> {
        let screen =
            self.screen().ok_or_else(|| Error::misuse("there is no picture before the first frame"))?;
        screen.read_pixels(&self.device(), true)
    }

    /// One of the engine's targets, which holds any picture. It is lent until the handle is dropped.
    pub(crate) fn take_target(&mut self, size: UVec2, samples: u32) -> Result<RenderTarget> {
        self.pool.take(&self.batch.gpu.door.open(), size, 0, TargetKind { samples, ..TargetKind::PLAIN })
    }

    /// A transparent target for the game, multisampled as the window is.
    pub(crate) fn new_target(&mut self, size: UVec2, format: Format) -> Result<RenderTarget> {
        let samples = self.samples().min(format.max_samples(&self.device()));
        self.make_target(size, TargetKind { format, samples, has_depth: true })
    }

    /// A transparent target that is in no pool.
    pub(crate) fn make_target(&mut self, size: UVec2, kind: TargetKind) -> Result<RenderTarget> {
        let filter = self.default_filter();
        let target = RenderTarget::blank(&self.device(), size, kind, filter)?;
        self.batch.gpu.clear(&Pass::whole(&target), Clear::All(Color::TRANSPARENT, !0));
        if kind.samples > 0 {
            self.batch.gpu.multisampled.push(target.clone());
        }
        Ok(target)
    }

    /// Whether this context made `target`. If not, that is the frame's error.
    pub(crate) fn accepts(&mut self, target: &RenderTarget) -> bool {
        self.batch.check(target.belongs_to(&self.batch.gpu.door.device)).is_some()
    }

    /// Lets go of the multisampled targets that the game has dropped. It may have kept their textures.
    pub(super) fn release_targets(&mut self) {
        self.batch.flush();
        let gpu = &mut self.batch.gpu;
        for target in gpu.multisampled.extract_if(.., |target| !target.is_shared()) {
            target.resolve(&gpu.door.open());
        }
    }

    /// `corner` counts from the top left.
    pub(crate) fn update_texture(&mut self, texture: &Texture, corner: UVec2, image: &Image) {
        let target = self.batch.gpu.multisampled_behind(texture).cloned();
        let device = self.device();
        if let Some(target) = &target {
            target.resolve(&device);
        }
        texture.storage.write_image(&device, corner, image.width(), image.pixels());
        drop(device);
        // The samples must follow, or the next resolve would bring the old pixels back.
        if let Some(target) = target {
            let area = Rect::at(corner.as_vec2(), uvec2(image.width(), image.height()).as_vec2());
            let pass = Pass { reads_target: true, ..Pass::whole(&target) };
            self.cover(
                &pass,
                area,
                &texture.clone().filter(Filter::Nearest),
                Patch::new(area, texture.size()),
            );
            self.batch.flush();
        }
    }

    /// Draws the picture of `from` over an `area` of `to`.
    pub(crate) fn copy(&mut self, from: &Pass, filter: Filter, to: &Pass, area: Rect) {
        let Some(target) = &from.target else { return };
        target.resolve(&self.device());
        let drawn = Rect { y: (target.size().y - from.size.y) as f32, ..from.bounds() };
        self.cover(
            to,
            area,
            &target.texture().clone().filter(filter),
            Patch::new(drawn, target.texture().size()),
        );
    }

    pub(crate) fn prepare_for_post_processing(&mut self) {
        self.has_shaders = true;
    }

    /// Runs `shader` over the pass's clip.
    pub(crate) fn post_process(&mut self, pass: &Pass, shader: &Shader) {
        self.batch.flush();
        let source = self.picture_of(pass, shader);
        let Some(source) = self.batch.check(source) else { return };
        let reads_target = pass.target.as_ref() == Some(&source);
        let pass = Pass { shader: Some(shader.clone()), reads_target, ..pass.clone() };
        self.cover(&pass, pass.clip, &source.texture().clone().filter(self.default_filter()), Patch::WHOLE);
    }

    /// A target whose texture is the pass's clip, and which `shader` can read while it draws there.
    fn picture_of(&mut self, pass: &Pass, shader: &Shader) -> Result<RenderTarget> {
        // Drawing goes to the samples, so the texture is a copy already.
        if let Some(target) = pass.target.as_ref().filter(|_| pass.is_whole() && pass.is_multisampled()) {
            target.resolve(&self.device());
            return Ok(target.clone());
        }
        let replaces_all = pass.is_whole() && shader.covers_all() && self.masks.free() == !0;
        if replaces_all && let Some(stand_in) = self.batch.gpu.detour.arrive(pass) {
            self.masks.forget();
            return Ok(stand_in);
        }
        let copy = self.take_copy_of(pass)?;
        self.copy_pixels(pass, &copy);
        Ok(copy)
    }

    /// A target for a copy of the pass's clip. Under a render scale that the engine has lowered, it keeps the size that it
    /// has at the full one, so that a change makes no new target.
    fn take_copy_of(&mut self, pass: &Pass) -> Result<RenderTarget> {
        let (format, whole) =
            pass.target.as_ref().map_or((Format::Color, pass.size), |it| (it.kind().format, it.size()));
        let stretch = whole.as_vec2() / pass.size.as_vec2();
        let (size, slack) =
            ((pass.clip.size() * stretch).round(), 2 * (stretch.max_element() - 1.0).ceil() as u32);
        self.pool.take(
            &self.batch.gpu.door.open(),
            size.as_uvec2(),
            slack,
            TargetKind { format, ..TargetKind::PLAIN },
        )
    }

    /// Comes before `pass` uses depth or stencil, which a post pass may have left behind in a stand-in.
    pub(crate) fn use_buffers(&mut self, pass: &Pass, writes_depth: bool) {
        if self.batch.gpu.detour.must_go_back(pass) {
            self.batch.flush();
            self.masks.forget();
        }
        let gpu = &mut self.batch.gpu;
        if let Some(stand_in) = gpu.detour.use_buffers(pass, writes_depth) {
            stand_in.copy_from(&gpu.door.open(), pass.target.as_ref(), pass.gl_rect(pass.bounds()));
        }
    }

    /// Replaces the pixels of an `area` with a texture's.
    fn cover(&mut self, pass: &Pass, area: Rect, texture: &Texture, patch: Patch) {
        let places = Quad::places(area.position(), Vec2::X * area.w, Vec2::Y * area.h);
        let (id, pass) = (self.next_frame_id(), Pass { blend: Blend::Replace, ..pass.clone() });
        self.batch.quad(id, &pass, texture, Quad { places, patch, color: [255; 4] });
    }
}

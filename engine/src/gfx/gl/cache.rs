//! What GL's state is, so that no call sets what is set already. The engine changes this state only through here.

use std::cell::Cell;

use glow::HasContext;

use super::owned::Owned;

/// The texture units that every driver has.
pub(crate) const UNITS: usize = 16;

/// The value that GL was last given, if that is known.
#[derive(Default)]
pub(crate) struct Sent<T>(Cell<Option<T>>);

impl<T: Copy + PartialEq> Sent<T> {
    /// Notes `value`, and returns whether GL has yet to be told.
    #[inline]
    pub(crate) fn changes_to(&self, value: T) -> bool {
        self.0.replace(Some(value)) != Some(value)
    }

    fn forget(&self) {
        self.0.set(None);
    }
}

/// What drawing does with depth.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Depth {
    #[default]
    Ignore,
    /// What is as near as the pixel so far is drawn too, so that a mesh can take a second coat.
    Test,
    /// Writes the far plane.
    Reset,
}

/// A pixel is drawn if its stencil equals `value` in these `bits`, and `action` is then done to its stencil.
#[derive(Clone, Copy)]
pub(super) struct StencilTest {
    pub value: u8,
    pub bits: u8,
    pub action: u32,
}

/// A `Cell` starts at GL's default, and a [`Sent`] as unknown. Objects are known by their serial numbers.
#[derive(Default)]
pub(crate) struct Cache {
    framebuffer: Sent<u64>,
    program: Sent<u64>,
    vertex_array: Sent<u64>,
    textures: [Sent<u64>; UNITS],
    samplers: [Sent<Option<glow::Sampler>>; UNITS],
    active_unit: Cell<usize>,
    viewport: Sent<[i32; 4]>,
    scissor: Sent<[i32; 4]>,
    is_scissored: Cell<bool>,
    blend: Sent<[u32; 4]>,
    is_blended: Cell<bool>,
    stencil_test: Sent<[u8; 2]>,
    stencil_action: Sent<u32>,
    is_stenciled: Cell<bool>,
    stencil_kept: Cell<u8>,
    colors_kept: Cell<[bool; 4]>,
    depth: Cell<Depth>,
}

impl Cache {
    /// Comes after GL's state has been put back to its defaults.
    pub(super) fn reset(&self) {
        let objects = [&self.framebuffer, &self.program, &self.vertex_array];
        objects.into_iter().chain(&self.textures).for_each(Sent::forget);
        self.samplers.iter().for_each(Sent::forget);
        [&self.viewport, &self.scissor].into_iter().for_each(Sent::forget);
        self.blend.forget();
        self.stencil_test.forget();
        self.stencil_action.forget();
        [&self.is_scissored, &self.is_blended, &self.is_stenciled]
            .into_iter()
            .for_each(|switch| switch.set(false));
        self.active_unit.take();
        self.stencil_kept.take();
        self.colors_kept.take();
        self.depth.take();
    }

    /// `None` is the window.
    pub(super) fn framebuffer(&self, gl: &glow::Context, framebuffer: Option<&Owned<glow::Framebuffer>>) {
        if self.framebuffer.changes_to(framebuffer.map_or(0, |object| object.serial)) {
            // SAFETY: current.
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer.map(|object| object.name)) }
        }
    }

    /// Reads from another framebuffer than the one that is drawn into, until that is next set.
    pub(super) fn read_from(&self, gl: &glow::Context, framebuffer: Option<&Owned<glow::Framebuffer>>) {
        self.framebuffer.forget();
        // SAFETY: current.
        unsafe { gl.bind_framebuffer(glow::READ_FRAMEBUFFER, framebuffer.map(|object| object.name)) }
    }

    pub(super) fn program(&self, gl: &glow::Context, program: &Owned<glow::Program>) {
        if self.program.changes_to(program.serial) {
            // SAFETY: current.
            unsafe { gl.use_program(Some(program.name)) }
        }
    }

    pub(super) fn vertex_array(&self, gl: &glow::Context, array: &Owned<glow::VertexArray>) {
        if self.vertex_array.changes_to(array.serial) {
            // SAFETY: current.
            unsafe { gl.bind_vertex_array(Some(array.name)) }
        }
    }

    /// Makes `unit` the one that calls about a texture go to.
    pub(super) fn activate(&self, gl: &glow::Context, unit: usize) {
        if self.active_unit.replace(unit) != unit {
            // SAFETY: current.
            unsafe { gl.active_texture(glow::TEXTURE0 + unit as u32) }
        }
    }

    pub(super) fn texture(&self, gl: &glow::Context, unit: usize, texture: &Owned<glow::Texture>) {
        if self.textures[unit].changes_to(texture.serial) {
            self.activate(gl, unit);
            // SAFETY: current.
            unsafe { gl.bind_texture(glow::TEXTURE_2D, Some(texture.name)) }
        }
    }

    pub(super) fn sampler(&self, gl: &glow::Context, unit: usize, sampler: glow::Sampler) {
        if self.samplers[unit].changes_to(Some(sampler)) {
            // SAFETY: current.
            unsafe { gl.bind_sampler(unit as u32, Some(sampler)) }
        }
    }

    pub(super) fn viewport(&self, gl: &glow::Context, [x, y, w, h]: [i32; 4]) {
        if self.viewport.changes_to([x, y, w, h]) {
            // SAFETY: current.
            unsafe { gl.viewport(x, y, w, h) }
        }
    }

    pub(super) fn scissor(&self, gl: &glow::Context, rect: Option<[i32; 4]>) {
        switch(gl, &self.is_scissored, glow::SCISSOR_TEST, rect.is_some());
        if let Some([x, y, w, h]) = rect.filter(|&rect| self.scissor.changes_to(rect)) {
            // SAFETY: current.
            unsafe { gl.scissor(x, y, w, h) }
        }
    }

    /// The factors of the source's and the destination's colour, and then of their alpha.
    pub(super) fn blend(&self, gl: &glow::Context, factors: Option<[u32; 4]>) {
        switch(gl, &self.is_blended, glow::BLEND, factors.is_some());
        if let Some([a, b, c, d]) = factors.filter(|&factors| self.blend.changes_to(factors)) {
            // SAFETY: current.
            unsafe { gl.blend_func_separate(a, b, c, d) }
        }
    }

    pub(super) fn stencil_test(&self, gl: &glow::Context, test: Option<StencilTest>) {
        switch(gl, &self.is_stenciled, glow::STENCIL_TEST, test.is_some());
        let Some(StencilTest { value, bits, action }) = test else { return };
        if self.stencil_test.changes_to([value, bits]) {
            // SAFETY: current.
            unsafe { gl.stencil_func(glow::EQUAL, value.into(), bits.into()) }
        }
        if self.stencil_action.changes_to(action) {
            // SAFETY: current.
            unsafe { gl.stencil_op(glow::KEEP, glow::KEEP, action) }
        }
    }

    /// The stencil bits that drawing and clearing may change.
    pub(super) fn stencil_writes(&self, gl: &glow::Context, bits: u8) {
        if self.stencil_kept.replace(!bits) != !bits {
            // SAFETY: current.
            unsafe { gl.stencil_mask(bits.into()) }
        }
    }

    /// The channels that drawing and clearing may change.
    pub(super) fn color_writes(&self, gl: &glow::Context, [r, g, b, a]: [bool; 4]) {
        let kept = [!r, !g, !b, !a];
        if self.colors_kept.replace(kept) != kept {
            // SAFETY: current.
            unsafe { gl.color_mask(r, g, b, a) }
        }
    }

    pub(super) fn depth(&self, gl: &glow::Context, depth: Depth) {
        if self.depth.replace(depth) == depth {
            return;
        }
        // SAFETY: current.
        unsafe {
            if depth == Depth::Ignore {
                return gl.disable(glow::DEPTH_TEST);
            }
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(if depth == Depth::Test { glow::LEQUAL } else { glow::ALWAYS });
            gl.depth_range(if depth == Depth::Test { 0.0 } else { 1.0 }, 1.0);
        }
    }
}

fn switch(gl: &glow::Context, known: &Cell<bool>, name: u32, on: bool) {
    if known.replace(on) != on {
        set_switch(gl, name, on);
    }
}

pub(super) fn set_switch(gl: &glow::Context, name: u32, on: bool) {
    // SAFETY: current.
    unsafe { if on { gl.enable(name) } else { gl.disable(name) } }
}

use std::fmt;
use std::rc::Rc;

use glow::HasContext;

use super::loaded::Loaded;
use super::program::Feed;
use super::uniform::Uniform;
use crate::assets::Asset;
use crate::context::Context;
use crate::error::Result;

/// A program for [raw GL](crate::Frame::gl), built from a vertex and a fragment shader of your own. It is the `Shader`
/// class of an OpenGL tutorial: the engine sets none of its attributes or uniforms. A clone is the same program.
///
/// ```no_run
/// # use engine::prelude::*;
/// use engine::glow::{self, HasContext};
/// # fn draw(frame: &mut Frame, program: &engine::GlProgram) -> AppResult {
/// frame.gl(|gl| {
///     program.bind(gl);
///     program.set(gl, "brightness", 0.5)?;
///     Ok(unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) })
/// })
/// # }
/// ```
#[derive(Clone)]
pub struct GlProgram(Rc<Loaded>);

impl GlProgram {
    /// Compiles and links two files. The engine supplies their `#version` line, or replaces it. With
    /// [hot reload](crate::Config::hot_reload) they are built again when they change. If that fails, the last good
    /// program stays in use.
    ///
    /// # Errors
    /// If a file is missing or does not compile; the error names the file and the line.
    pub fn load(ctx: &Context, vertex: impl Into<Asset>, fragment: impl Into<Asset>) -> Result<Self> {
        let _timed = crate::timed::timed("GlProgram::load");
        let (assets, mut renderer) = (vec![vertex.into(), fragment.into()], ctx.renderer());
        let loaded = Rc::new(Loaded::new(&renderer.device(), &assets[0], &assets[1], Feed::Game)?);
        renderer.watch(&loaded, assets);
        Ok(Self(loaded))
    }

    /// Makes this the current program. Call it in every frame, since a reload makes a new one.
    pub fn bind(&self, gl: &glow::Context) {
        let mut state = self.0.state.borrow_mut();
        // SAFETY: the engine lends `gl` only while it is current.
        unsafe { gl.use_program(Some(state.program.object.name)) };
        state.take_unsent(|location, value| value.send(gl, location));
    }

    /// Binds the program and sets a uniform, whose value is kept across reloads. A sampler takes the number of a texture unit.
    ///
    /// # Errors
    /// If the program declares no such uniform, or it has another type.
    pub fn set(&self, gl: &glow::Context, name: &str, value: impl Into<Uniform>) -> Result<()> {
        self.0.set(name, value.into().0)?;
        self.bind(gl);
        Ok(())
    }

    /// The GL name, for what [`set`](Self::set) does not do. A reload changes it.
    pub fn raw(&self) -> glow::Program {
        self.0.state.borrow().program.object.name
    }
}

impl fmt::Debug for GlProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GlProgram({})", self.0.path.display())
    }
}

#[cfg(feature = "state")]
serde_as_handle!(GlProgram, |it| crate::state::address_of(&it.0), Vec::new(), it.clone());

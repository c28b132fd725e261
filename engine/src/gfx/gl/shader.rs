use std::fmt;
use std::rc::Rc;

use glow::UniformLocation;

use super::device::Device;
use super::loaded::Loaded;
use super::program::{Feed, Program};
use super::texture::{MAX_TEXTURES, Texture};
use super::uniform::{Uniform, Value};
use crate::assets::Asset;
use crate::context::Context;
use crate::error::{Error, Result};

/// A game's own GLSL, for [`Frame::with_shader`](crate::Frame::with_shader) and
/// [`Frame::post_process`](crate::Frame::post_process). A clone is the same shader.
///
/// One source serves GL 3.3 and GLES 3.0: the engine supplies the `#version` line, or replaces it.
/// A fragment shader declares whichever of these it uses, and writes premultiplied colour:
///
/// ```glsl
/// in vec2 v_uv;                // (0, 0) is the bottom left of the texture, or of a shape's box
/// in vec4 v_color;             // the tint, premultiplied
/// in vec3 v_position;          // world space for a mesh; pixels from the top left in 2D
/// in vec3 v_normal;            // world space, not of unit length; meshes only
/// flat in vec4 v_bounds;       // clamp v_uv to .xy and .zw to stay inside a sheet's tile
/// uniform sampler2D u_texture; // premultiplied; white for a shape
/// out vec4 color;
///
/// void main() { color = v_color * texture(u_texture, v_uv); }
/// ```
#[derive(Clone)]
pub struct Shader(Rc<Loaded>);

impl Shader {
    /// Compiles a fragment shader. With [hot reload](crate::Config::hot_reload) it is compiled again
    /// when the file changes.
    ///
    /// # Errors
    /// If the file is missing or does not compile; the error names the file and the line.
    pub fn load(ctx: &Context, fragment: impl Into<Asset>) -> Result<Self> {
        let vertex = Asset::from_bytes("the built-in vertex shader", engine_shaders::VERTEX.as_bytes());
        Self::load_with_vertex(ctx, vertex, fragment)
    }

    /// Like [`load`](Self::load), with your own vertex shader too. That may read `vec3 a_position`, `vec2 a_uv`, `vec4 a_color` and
    /// `vec3 a_normal`, and the uniforms `mat4 u_mvp`, `mat4 u_model`, `mat3 u_normal` and `vec4 u_tint`.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with_vertex(
        ctx: &Context,
        vertex: impl Into<Asset>,
        fragment: impl Into<Asset>,
    ) -> Result<Self> {
        let _timed = crate::timed::timed("Shader::load");
        let (assets, mut renderer) = (vec![vertex.into(), fragment.into()], ctx.renderer());
        let loaded = Rc::new(Loaded::new(&renderer.device(), &assets[0], &assets[1], Feed::Engine)?);
        renderer.watch(&loaded, assets);
        renderer.prepare_for_post_processing();
        Ok(Self(loaded))
    }

    /// Sets a uniform for what is drawn from now on. An array's elements are `"lights[0]"` and so on.
    ///
    /// # Errors
    /// If the shader declares no such uniform, or it has another type.
    pub fn set(&self, name: &str, value: impl Into<Uniform>) -> Result<()> {
        self.0.set(name, value.into().0)
    }

    /// Whether a uniform has been set since [`capture`](Self::capture).
    #[inline]
    pub(crate) fn has_changed(&self) -> bool {
        self.0.state.borrow().has_changed
    }

    /// Whether things may be drawn elsewhere than they were put.
    pub(crate) fn has_own_vertex(&self) -> bool {
        !self.0.state.borrow().program.has_built_in_vertex
    }

    /// Whether it writes every pixel of a quad.
    pub(crate) fn covers_all(&self) -> bool {
        self.0.state.borrow().covers_all
    }

    /// Takes the shader as it is now, for one draw call. It adds its `textures` for the units from 1 on, and the
    /// `uniforms` that the returned program has yet to get. The caller must send those, even if it draws nothing.
    pub(crate) fn capture(
        &self,
        device: &Device,
        draws_mask: bool,
        textures: &mut Vec<Texture>,
        uniforms: &mut Vec<(UniformLocation, Value)>,
    ) -> Result<Rc<Program>> {
        let state = &mut *self.0.state.borrow_mut();
        device.owns(&state.program.object)?;
        if state.textures().count() >= MAX_TEXTURES {
            return Err(Error::file(
                &self.0.path,
                format!("it has more than {} extra textures", MAX_TEXTURES - 1),
            ));
        }
        state.has_changed = false;
        textures.extend(state.textures().cloned());
        let send =
            |location: &UniformLocation, value| uniforms.push((UniformLocation::clone(location), value));
        if !draws_mask {
            state.take_unsent(send);
            return Ok(Rc::clone(&state.program));
        }
        let program =
            state.for_masks.clone().ok_or_else(|| Error::file(&self.0.path, "it cannot draw a mask"))?;
        state.send_all(&program, send);
        Ok(program)
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shader({})", self.0.path.display())
    }
}

#[cfg(feature = "state")]
serde_as_handle!(
    Shader,
    |it| crate::state::address_of(&it.0),
    crate::state::source(
        "shader",
        std::iter::once(&it.0.path).chain(it.has_own_vertex().then_some(&it.0.vertex_path))
    ),
    it.clone()
);

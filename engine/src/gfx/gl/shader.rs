use std::cell::{Cell, RefCell};
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::HasContext;

use super::device::Device;
use super::program::{BUILT_IN, BuiltIns, Program, default_vertex, type_name};
use super::reload::Reload;
use super::texture::{SPARE_UNIT, Texture};
use crate::assets::Asset;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::Color;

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
pub struct Shader(Rc<Inner>);

struct Inner {
    path: PathBuf,
    /// `None` for the default vertex shader.
    vertex_path: Option<PathBuf>,
    program: RefCell<Program>,
    /// Made when it first draws a mask.
    for_masks: RefCell<Option<Program>>,
    /// Kept by name, so that they outlive a reload.
    values: RefCell<Vec<(String, Value)>>,
    changed: Cell<bool>,
}

/// A value for [`Shader::set`]: made from an `f32`, `i32`, `bool`, `Vec2`, `Vec3`, `Vec4`, `Mat3`,
/// `Mat4`, `&Texture`, or a `Color` (a `vec4` with straight alpha).
#[derive(Clone, Debug)]
pub struct Uniform(Value);

macro_rules! uniforms {
    ($($variant:ident($stored:ty) = $gl:ident,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        enum Value { $($variant($stored),)* }

        impl Value {
            fn gl_type(&self) -> u32 {
                match self { $(Self::$variant(_) => glow::$gl,)* }
            }
        }

        $(impl From<$stored> for Uniform {
            fn from(value: $stored) -> Self { Self(Value::$variant(value)) }
        })*
    };
}

uniforms! {
    Float(f32) = FLOAT,
    Int(i32) = INT,
    Bool(bool) = BOOL,
    Vec2(Vec2) = FLOAT_VEC2,
    Vec3(Vec3) = FLOAT_VEC3,
    Vec4(Vec4) = FLOAT_VEC4,
    Mat3(Mat3) = FLOAT_MAT3,
    Mat4(Mat4) = FLOAT_MAT4,
    Texture(Texture) = SAMPLER_2D,
}

impl From<&Texture> for Uniform {
    fn from(texture: &Texture) -> Self {
        texture.clone().into()
    }
}

impl From<Color> for Uniform {
    fn from(color: Color) -> Self {
        Vec4::new(color.r, color.g, color.b, color.a).into()
    }
}

impl Shader {
    /// Compiles a fragment shader. With [hot reload](crate::Config::hot_reload) it follows the file.
    ///
    /// # Errors
    /// If the file is missing or does not compile; the error names the file and the line.
    pub fn load(ctx: &Context, fragment: impl Into<Asset>) -> Result<Self> {
        Self::load_with_vertex(ctx, default_vertex(), fragment)
    }

    /// The same, with a vertex shader too. It may read `vec3 a_position`, `vec2 a_uv`, `vec4 a_color` and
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
        let (vertex, fragment, mut renderer) = (vertex.into(), fragment.into(), ctx.renderer());
        let program = RefCell::new(Program::load(&renderer.device, &vertex, &fragment)?);
        let inner = Rc::new(Inner {
            path: fragment.path().into(),
            program,
            for_masks: RefCell::default(),
            values: RefCell::default(),
            changed: Cell::new(true),
            vertex_path: (vertex.path() != default_vertex().path()).then(|| vertex.path().into()),
        });
        renderer.reloader.watch(&inner, vec![vertex, fragment]);
        Ok(Self(inner))
    }

    /// Sets a uniform for what is drawn from now on. An array's elements are `"lights[0]"` and so on.
    ///
    /// # Errors
    /// If the shader declares no such uniform, or it has another type.
    pub fn set(&self, name: &str, value: impl Into<Uniform>) -> Result<()> {
        let (Uniform(value), mut values) = (value.into(), self.0.values.borrow_mut());
        match values.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) if *old == value => return Ok(()),
            Some((_, old)) if old.gl_type() == value.gl_type() => *old = value,
            _ => {
                self.0.check(&self.0.program.borrow(), name, &value)?;
                values.retain(|(known, _)| known != name);
                values.push((name.into(), value));
            }
        }
        self.0.changed.set(true);
        Ok(())
    }

    #[inline]
    pub(crate) fn has_changed(&self) -> bool {
        self.0.changed.get()
    }

    /// Whether things may be drawn elsewhere than they were put.
    pub(crate) fn has_own_vertex(&self) -> bool {
        self.0.vertex_path.is_some()
    }

    /// `bind_texture` checks an extra texture and binds it to a unit.
    pub(crate) fn bind(
        &self,
        device: &Device,
        built_ins: &BuiltIns,
        draws_mask: bool,
        bind_texture: impl Fn(&Texture, u32) -> Result<()>,
    ) -> Result<()> {
        let (gl, plain, mut for_masks) = (&device.gl, self.0.program.borrow(), self.0.for_masks.borrow_mut());
        device.owns(&plain.object)?;
        let program = match &mut *for_masks {
            _ if !draws_mask => &plain,
            Some(program) => &*program,
            none => none.insert(plain.for_a_mask(device, &self.0.path)?),
        };
        program.bind(device, built_ins);
        self.0.changed.set(false);
        let mut unit = 0;
        for (name, value) in self.0.values.borrow().iter() {
            let Some(location) = program.locate(name) else { continue };
            if let Value::Texture(texture) = value {
                unit += 1;
                if unit == SPARE_UNIT {
                    return Err(Error::file(
                        &self.0.path,
                        format!("it has more than {} extra textures", unit - 1),
                    ));
                }
                bind_texture(texture, unit)?;
            }
            let at = Some(location);
            // SAFETY: current, and the value has the uniform's type.
            unsafe {
                match value {
                    Value::Float(value) => gl.uniform_1_f32(at, *value),
                    Value::Int(value) => gl.uniform_1_i32(at, *value),
                    Value::Bool(value) => gl.uniform_1_i32(at, i32::from(*value)),
                    Value::Vec2(value) => gl.uniform_2_f32_slice(at, &value.to_array()),
                    Value::Vec3(value) => gl.uniform_3_f32_slice(at, &value.to_array()),
                    Value::Vec4(value) => gl.uniform_4_f32_slice(at, &value.to_array()),
                    Value::Mat3(value) => gl.uniform_matrix_3_f32_slice(at, false, &value.to_cols_array()),
                    Value::Mat4(value) => gl.uniform_matrix_4_f32_slice(at, false, &value.to_cols_array()),
                    Value::Texture(_) => gl.uniform_1_i32(at, unit as i32),
                }
            }
        }
        Ok(())
    }
}

impl Inner {
    fn check(&self, program: &Program, name: &str, value: &Value) -> Result<()> {
        let uniforms = &program.uniforms;
        let problem = match uniforms.iter().find(|uniform| uniform.covers(name)) {
            Some(uniform) => match uniform.active {
                Some((_, kind)) if kind != value.gl_type() => {
                    format!(
                        "the uniform `{name}` is {}, but was given {}",
                        type_name(kind),
                        type_name(value.gl_type())
                    )
                }
                _ => return Ok(()),
            },
            None if BUILT_IN.contains(&name) => format!("the uniform `{name}` is set by the engine"),
            None => {
                let names: Vec<_> = uniforms.iter().map(|uniform| uniform.name.as_str()).collect();
                format!("there is no uniform `{name}`; it has [{}]", names.join(", "))
            }
        };
        Err(Error::file(&self.path, problem))
    }
}

impl Reload for Inner {
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()> {
        let program = Program::load(device, &assets[0], &assets[1])?;
        // A shader that refuses what the game sets is broken too: it would stop the next launch.
        self.values.borrow().iter().try_for_each(|(name, value)| self.check(&program, name, value))?;
        self.program.replace(program);
        self.for_masks.take();
        Ok(())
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
    crate::state::source("shader", std::iter::once(&it.0.path).chain(&it.0.vertex_path)),
    it.clone()
);

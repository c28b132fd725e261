//! The values of uniforms.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::{HasContext, UniformLocation};

use super::texture::Texture;
use crate::gfx::color::Color;

/// A value for [`Shader::set`](crate::Shader::set): made from an `f32`, `i32`, `bool`, `Vec2`, `Vec3`, `Vec4`, `Mat3`,
/// `Mat4`, `&Texture`, or a `Color` (a `vec4` with straight alpha).
#[derive(Clone, Debug)]
pub struct Uniform(pub(super) Value);

macro_rules! uniforms {
    ($($variant:ident($stored:ty) = $gl:ident $glsl:literal,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum Value { $($variant($stored),)* }

        impl Value {
            pub(super) fn gl_type(&self) -> u32 {
                match self { $(Self::$variant(_) => glow::$gl,)* }
            }
        }

        pub(super) fn type_name(gl_type: u32) -> &'static str {
            match gl_type {
                $(glow::$gl => $glsl,)*
                _ => "a type that only raw GL can set",
            }
        }

        $(impl From<$stored> for Uniform {
            fn from(value: $stored) -> Self { Self(Value::$variant(value)) }
        })*
    };
}

uniforms! {
    Float(f32) = FLOAT "float",
    Int(i32) = INT "int",
    Bool(bool) = BOOL "bool",
    Vec2(Vec2) = FLOAT_VEC2 "vec2",
    Vec3(Vec3) = FLOAT_VEC3 "vec3",
    Vec4(Vec4) = FLOAT_VEC4 "vec4",
    Mat3(Mat3) = FLOAT_MAT3 "mat3",
    Mat4(Mat4) = FLOAT_MAT4 "mat4",
    Texture(Texture) = SAMPLER_2D "sampler2D",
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

impl Value {
    /// Sets a uniform of the program in use. A texture is sent as the number of its unit instead.
    pub(crate) fn send(&self, gl: &glow::Context, location: &UniformLocation) {
        let at = Some(location);
        // SAFETY: current, and each slice is as long as its type.
        unsafe {
            match self {
                Self::Float(value) => gl.uniform_1_f32(at, *value),
                Self::Int(value) => gl.uniform_1_i32(at, *value),
                Self::Bool(value) => gl.uniform_1_i32(at, i32::from(*value)),
                Self::Vec2(value) => gl.uniform_2_f32_slice(at, &value.to_array()),
                Self::Vec3(value) => gl.uniform_3_f32_slice(at, &value.to_array()),
                Self::Vec4(value) => gl.uniform_4_f32_slice(at, &value.to_array()),
                Self::Mat3(value) => gl.uniform_matrix_3_f32_slice(at, false, &value.to_cols_array()),
                Self::Mat4(value) => gl.uniform_matrix_4_f32_slice(at, false, &value.to_cols_array()),
                Self::Texture(_) => {}
            }
        }
    }
}

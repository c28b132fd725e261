//! A linked GL program, and the uniforms that the engine sets on every one.

use std::path::Path;

use glam::{Mat3, Mat4, Vec2, Vec4};
use glow::{HasContext, UniformLocation};

use super::device::{Device, Owned};
use super::glsl::{declared, explain, for_a_mask, prepare, unwritten_input};
use crate::assets::{Asset, limit};
use crate::error::{Error, Result};
use crate::timed::timed;

pub(crate) mod attribute {
    pub(crate) const POSITION: u32 = 0;
    pub(crate) const UV: u32 = 1;
    pub(crate) const COLOR: u32 = 2;
    pub(crate) const NORMAL: u32 = 3;
    pub(crate) const BOUNDS: u32 = 4;
    /// In the order of their locations.
    pub(crate) const NAMES: [&str; 5] = ["a_position", "a_uv", "a_color", "a_normal", "a_bounds"];
}

pub(crate) const BUILT_IN: [&str; 7] =
    ["u_mvp", "u_model", "u_normal", "u_tint", "u_texel", "u_light", "u_texture"];

const BUILT_IN_TYPES: [u32; BUILT_IN.len()] = {
    use glow::{FLOAT_MAT3, FLOAT_MAT4, FLOAT_VEC2, FLOAT_VEC4, SAMPLER_2D};
    [FLOAT_MAT4, FLOAT_MAT4, FLOAT_MAT3, FLOAT_VEC4, FLOAT_VEC2, FLOAT_VEC4, SAMPLER_2D]
};

pub(super) fn type_name(gl_type: u32) -> &'static str {
    match gl_type {
        glow::FLOAT => "float",
        glow::INT => "int",
        glow::BOOL => "bool",
        glow::FLOAT_VEC2 => "vec2",
        glow::FLOAT_VEC3 => "vec3",
        glow::FLOAT_VEC4 => "vec4",
        glow::FLOAT_MAT3 => "mat3",
        glow::FLOAT_MAT4 => "mat4",
        glow::SAMPLER_2D => "sampler2D",
        _ => "a type that only raw GL can set",
    }
}

/// The values of `BUILT_IN`. `u_texture` is always unit 0.
pub(crate) struct BuiltIns {
    pub mvp: Mat4,
    pub model: Mat4,
    pub tint: [f32; 4],
    pub texel: Vec2,
    pub light: Vec4,
}

/// A game's own uniform. One that the compiler dropped as unused has no location and no known type.
pub(crate) struct Declared {
    pub name: String,
    pub active: Option<(UniformLocation, u32)>,
}

impl Declared {
    /// A driver lists only the elements and members that are used; those that it lists come first.
    pub(crate) fn covers(&self, name: &str) -> bool {
        let variable = name.split_once('.').map_or(name, |(variable, _)| variable);
        let in_array = |open: &str| variable.starts_with(open) && variable.ends_with(']');
        self.name == name
            || self.active.is_none()
                && (self.name == variable
                    || self.name.strip_suffix("]").is_some_and(|open| open.ends_with('[') && in_array(open)))
    }
}

pub(crate) struct Program {
    pub object: Owned<glow::Program>,
    built_in: [Option<UniformLocation>; BUILT_IN.len()],
    pub uniforms: Vec<Declared>,
    /// The engine's own vertex shaders give every corner of a triangle the same `flat` values.
    has_built_in_vertex: bool,
    /// A game's own, for making its version for masks.
    sources: [String; 2],
}

pub(crate) fn default_vertex() -> Asset {
    Asset::from_bytes("the built-in vertex shader", engine_shaders::VERTEX.as_bytes())
}

/// The source of a vertex or a fragment shader.
#[derive(Clone, Copy)]
struct Stage<'a> {
    path: &'a Path,
    source: &'a str,
}

impl Program {
    /// Apart from `load`, so that a game with no shader of its own links no text decoders.
    pub(crate) fn built_in(device: &Device, vertex: &str, fragment: &str) -> Result<Self> {
        let stage = |source| Stage { path: Path::new("a built-in shader"), source };
        Self::new(device, stage(vertex), stage(fragment))
    }

    pub(crate) fn load(device: &Device, vertex: &Asset, fragment: &Asset) -> Result<Self> {
        // A comment may be in any encoding.
        let sources = [vertex.read_text_lossy(limit::SHADER)?, fragment.read_text_lossy(limit::SHADER)?];
        let program = Self::new(
            device,
            Stage { path: vertex.path(), source: &sources[0] },
            Stage { path: fragment.path(), source: &sources[1] },
        )?;
        Ok(Self { sources, ..program })
    }

    pub(crate) fn for_a_mask(&self, device: &Device, path: &Path) -> Result<Self> {
        let [vertex, fragment] = &self.sources;
        Self::new(device, Stage { path, source: vertex }, Stage { path, source: &for_a_mask(fragment) })
    }

    fn new(device: &Device, vertex: Stage, fragment: Stage) -> Result<Self> {
        let (gl, _timed) = (&device.gl, timed("building a shader"));
        let object = device.create(glow::Context::create_program, glow::Context::delete_program)?;
        let program = object.name;
        compile(device, program, glow::VERTEX_SHADER, vertex)?;
        compile(device, program, glow::FRAGMENT_SHADER, fragment)?;
        if let Some(input) = unwritten_input(vertex.source, fragment.source) {
            let outputs = declared(vertex.source, "out").join(", ");
            let problem = format!(
                "the input `{input}` is not among the outputs of {}: {outputs}",
                vertex.path.display()
            );
            return Err(Error::file(fragment.path, problem));
        }
        // SAFETY: current.
        unsafe {
            (0..)
                .zip(attribute::NAMES)
                .for_each(|(location, name)| gl.bind_attrib_location(program, location, name));
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                let log = explain(&gl.get_program_info_log(program));
                return Err(Error::file(
                    fragment.path,
                    format!("cannot link with {}: {log}", vertex.path.display()),
                ));
            }
        }

        // SAFETY: current, and the names hold no NUL.
        let locate = |name: &str| unsafe { gl.get_uniform_location(program, name) };
        let mut uniforms = Vec::new();
        // SAFETY: current.
        let active =
            unsafe { (0..gl.get_active_uniforms(program)).filter_map(|i| gl.get_active_uniform(program, i)) };
        for uniform in active {
            let built_in = BUILT_IN.into_iter().zip(BUILT_IN_TYPES).find(|(name, _)| *name == uniform.name);
            if let Some((name, kind)) = built_in.filter(|&(_, kind)| kind != uniform.utype) {
                let problem =
                    format!("the engine sets `{name}` as {}: give yours another name", type_name(kind));
                return Err(Error::file(fragment.path, problem));
            }
            let array = uniform.name.strip_suffix("[0]");
            for index in 0..uniform.size {
                let name = array.map_or(uniform.name.clone(), |array| format!("{array}[{index}]"));
                uniforms.push(Declared { active: locate(&name).map(|at| (at, uniform.utype)), name });
            }
        }
        for name in
            [vertex.source, fragment.source].into_iter().flat_map(|source| declared(source, "uniform"))
        {
            if !uniforms.iter().any(|known| known.name.split('.').next() == Some(&name)) {
                uniforms.push(Declared { name, active: None });
            }
        }
        uniforms.retain(|uniform| !BUILT_IN.contains(&uniform.name.as_str()));
        let has_built_in_vertex = vertex.source == engine_shaders::VERTEX;
        Ok(Self {
            built_in: BUILT_IN.map(locate),
            object,
            uniforms,
            has_built_in_vertex,
            sources: Default::default(),
        })
    }

    /// `None` for a uniform that the compiler dropped.
    pub(crate) fn locate(&self, name: &str) -> Option<&UniformLocation> {
        self.uniforms.iter().find(|uniform| uniform.name == name)?.active.as_ref().map(|(at, _)| at)
    }

    pub(crate) fn bind(&self, device: &Device, values: &BuiltIns) {
        let [mvp, model, normal, tint, texel, light, _] = self.built_in.each_ref().map(Option::as_ref);
        let gl = &device.gl;
        device.context.prefer_first_vertex(self.has_built_in_vertex);
        // SAFETY: current, and each slice is as long as its type.
        unsafe {
            gl.use_program(Some(self.object.name));
            gl.uniform_matrix_4_f32_slice(mvp, false, &values.mvp.to_cols_array());
            gl.uniform_matrix_4_f32_slice(model, false, &values.model.to_cols_array());
            gl.uniform_matrix_3_f32_slice(normal, false, &normal_matrix(values.model).to_cols_array());
            gl.uniform_4_f32_slice(tint, &values.tint);
            gl.uniform_2_f32_slice(texel, &values.texel.to_array());
            gl.uniform_4_f32_slice(light, &values.light.to_array());
        }
    }
}

/// The inverse transpose, up to scale. Unlike the inverse it exists for a model flattened to a plane.
fn normal_matrix(model: Mat4) -> Mat3 {
    let model = Mat3::from_mat4(model);
    let (x, y, z) = (model.x_axis, model.y_axis, model.z_axis);
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * model.determinant().signum()
}

/// Attaches one stage to `program`.
fn compile(device: &Device, program: glow::Program, kind: u32, Stage { path, source }: Stage) -> Result<()> {
    let gl = &device.gl;
    if source.trim().is_empty() {
        return Err(Error::file(path, "the file is empty"));
    }
    // SAFETY: current. A deleted shader lives on while it is attached.
    let failure = unsafe {
        let shader = gl.create_shader(kind).map_err(Error::graphics)?;
        gl.shader_source(shader, &prepare(source, device.info.gles));
        gl.compile_shader(shader);
        let failure = (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
        gl.attach_shader(program, shader);
        gl.delete_shader(shader);
        failure
    };
    match failure {
        Some(log) => Err(Error::file(path, explain(&log))),
        None => Ok(()),
    }
}

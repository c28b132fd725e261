//! A linked GL program, and the uniforms that the engine sets on every one.

use std::path::Path;

use glam::{Mat3, Mat4, Vec2, Vec4};
use glow::{HasContext, UniformLocation};

use super::cache::Sent;
use super::device::Device;
use super::glsl::{declared, explain, for_a_mask, prepare, unwritten_inputs, without_input};
use super::owned::Owned;
use super::uniform::{Value, type_name};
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

/// Who gives a program its attributes and its matrices.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feed {
    /// By the names in `attribute` and `BUILT_IN`.
    Engine,
    Game,
}

/// The values of `BUILT_IN`. `u_texture` is always unit 0.
pub(crate) struct BuiltIns {
    pub mvp: Mat4,
    pub model: Mat4,
    pub tint: [f32; 4],
    pub texel: Vec2,
    pub light: Vec4,
}

/// What a program was last sent of them.
#[derive(Default)]
struct SentBuiltIns {
    mvp: Sent<Mat4>,
    model: Sent<Mat4>,
    tint: Sent<[f32; 4]>,
    texel: Sent<Vec2>,
    light: Sent<Vec4>,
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
    sent: SentBuiltIns,
    pub uniforms: Vec<Declared>,
    /// The engine's own vertex shaders give every corner of a triangle the same `flat` values.
    pub(super) has_built_in_vertex: bool,
}

/// The file and the source of a vertex or a fragment shader.
type Stage<'a> = (&'a Path, &'a str);

impl Program {
    pub(crate) fn built_in(device: &Device, vertex: &str, fragment: &str) -> Result<Self> {
        let stages = [vertex, fragment].map(|source| (Path::new("a built-in shader"), source));
        Ok(Self { has_built_in_vertex: true, ..Self::new(device, stages, Feed::Engine)? })
    }

    /// `None` if its colour has no alpha. Of outputs under `#if`, only the compiler knows which there is.
    pub(super) fn for_a_mask(device: &Device, [vertex, (path, fragment)]: [Stage; 2]) -> Option<Self> {
        let mut outputs = declared(fragment, "out").into_iter().chain(["vec4(1.0)".into()]);
        outputs.find_map(|output| {
            Self::new(device, [vertex, (path, &for_a_mask(fragment, &output))], Feed::Engine).ok()
        })
    }

    pub(super) fn new(device: &Device, stages: [Stage; 2], feed: Feed) -> Result<Self> {
        let (gl, _timed) = (&device.gl, timed("building a shader"));
        let [(vertex_path, vertex), (fragment_path, fragment)] = stages;
        let object = device.create(glow::Context::create_program, glow::Context::delete_program)?;
        let program = object.name;
        compile(device, Some(program), glow::VERTEX_SHADER, stages[0])?;
        compile(device, Some(program), glow::FRAGMENT_SHADER, stages[1])?;
        let is_used = |input: &String| {
            compile(device, None, glow::FRAGMENT_SHADER, (fragment_path, &without_input(fragment, input)))
                .is_err()
        };
        if let Some(input) = unwritten_inputs(vertex, fragment).into_iter().find(is_used) {
            let outputs = declared(vertex, "out").join(", ");
            let problem = format!(
                "the input `{input}` is not among the outputs of {}: {outputs}",
                vertex_path.display()
            );
            return Err(Error::file(fragment_path, problem));
        }
        let (attributes, reserved): (&[_], &[_]) =
            if feed == Feed::Engine { (&attribute::NAMES, &BUILT_IN) } else { (&[], &[]) };
        // SAFETY: current.
        unsafe {
            (0..)
                .zip(attributes)
                .for_each(|(location, name)| gl.bind_attrib_location(program, location, name));
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                let log = explain(&gl.get_program_info_log(program));
                return Err(Error::file(
                    fragment_path,
                    format!("cannot link with {}: {log}", vertex_path.display()),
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
            let built_in = reserved.iter().zip(BUILT_IN_TYPES).find(|(name, _)| **name == uniform.name);
            if let Some((name, kind)) = built_in.filter(|&(_, kind)| kind != uniform.utype) {
                let problem =
                    format!("the engine sets `{name}` as {}: give yours another name", type_name(kind));
                return Err(Error::file(fragment_path, problem));
            }
            let array = uniform.name.strip_suffix("[0]");
            for index in 0..uniform.size {
                let name = array.map_or(uniform.name.clone(), |array| format!("{array}[{index}]"));
                uniforms.push(Declared { active: locate(&name).map(|at| (at, uniform.utype)), name });
            }
        }
        for name in [vertex, fragment].into_iter().flat_map(|source| declared(source, "uniform")) {
            if !uniforms.iter().any(|known| known.name.split('.').next() == Some(&name)) {
                uniforms.push(Declared { name, active: None });
            }
        }
        uniforms.retain(|uniform| !reserved.contains(&uniform.name.as_str()));
        let has_built_in_vertex = vertex == engine_shaders::VERTEX;
        Ok(Self {
            built_in: BUILT_IN.map(locate),
            object,
            uniforms,
            has_built_in_vertex,
            sent: SentBuiltIns::default(),
        })
    }

    /// `None` for a uniform that the compiler dropped.
    pub(crate) fn locate(&self, name: &str) -> Option<&UniformLocation> {
        self.uniforms.iter().find(|uniform| uniform.name == name)?.active.as_ref().map(|(at, _)| at)
    }

    pub(crate) fn bind(&self, device: &Device) {
        device.context.prefer_first_vertex(self.has_built_in_vertex);
        device.cache.program(&device.gl, &self.object);
    }

    /// Sends those that the bound program uses, and that have changed.
    pub(crate) fn send_built_ins(&self, device: &Device, values: &BuiltIns) {
        let [mvp, model, normal, tint, texel, light, _] = &self.built_in;
        let send = |location: &Option<UniformLocation>, value: &dyn Fn() -> Value| {
            if let Some(location) = location {
                value().send(&device.gl, location);
            }
        };
        if self.sent.mvp.changes_to(values.mvp) {
            send(mvp, &|| Value::Mat4(values.mvp));
        }
        if self.sent.model.changes_to(values.model) {
            send(model, &|| Value::Mat4(values.model));
            send(normal, &|| Value::Mat3(normal_matrix(values.model)));
        }
        if self.sent.tint.changes_to(values.tint) {
            send(tint, &|| Value::Vec4(values.tint.into()));
        }
        if self.sent.texel.changes_to(values.texel) {
            send(texel, &|| Value::Vec2(values.texel));
        }
        if self.sent.light.changes_to(values.light) {
            send(light, &|| Value::Vec4(values.light));
        }
    }
}

/// The inverse transpose, up to scale. Unlike the inverse it exists for a model flattened to a plane.
fn normal_matrix(model: Mat4) -> Mat3 {
    let model = Mat3::from_mat4(model);
    let (x, y, z) = (model.x_axis, model.y_axis, model.z_axis);
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * model.determinant().signum()
}

/// Compiles one stage, and attaches it to any `program`.
fn compile(device: &Device, program: Option<glow::Program>, kind: u32, (path, source): Stage) -> Result<()> {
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
        if let Some(program) = program {
            gl.attach_shader(program, shader);
        }
        gl.delete_shader(shader);
        failure
    };
    match failure {
        Some(log) => Err(Error::file(path, explain(&log))),
        None => Ok(()),
    }
}

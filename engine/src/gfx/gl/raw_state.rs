//! The GL state of a game's raw calls. It is put aside while the engine draws, so neither disturbs the other.

use glow::HasContext;

use super::bindings::Bindings;
use super::cache::{UNITS, set_switch};
use super::device::Device;

/// Each starts as off.
const SWITCHES: [u32; 23] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::POLYGON_OFFSET_FILL,
    glow::RASTERIZER_DISCARD,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
    glow::STENCIL_TEST,
    glow::COLOR_LOGIC_OP,
    glow::DEPTH_CLAMP,
    glow::FRAMEBUFFER_SRGB,
    glow::POLYGON_SMOOTH,
    glow::PRIMITIVE_RESTART,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_MASK,
    glow::CLIP_DISTANCE0,
    glow::CLIP_DISTANCE1,
    glow::CLIP_DISTANCE2,
    glow::CLIP_DISTANCE3,
    glow::CLIP_DISTANCE4,
    glow::CLIP_DISTANCE5,
    glow::CLIP_DISTANCE6,
    glow::CLIP_DISTANCE7,
];
/// OpenGL ES has only the first so many.
const GLES_SWITCHES: usize = 8;

/// Values that one call sets, each by its name for `glGet` and with its default.
struct Setting {
    values: &'static [(u32, u32)],
    set: unsafe fn(&glow::Context, [u32; 4]),
}

macro_rules! setting {
    ($($name:ident = $default:expr),+ => |$gl:ident, $values:pat_param| $call:expr) => {
        // SAFETY: the caller promises a current context, and the call only sets state.
        Setting { values: &[$((glow::$name, $default)),+], set: |$gl, $values| unsafe { $call } }
    };
}

const SETTINGS: [Setting; 22] = {
    use glow::{ALWAYS, BACK, CCW, FRONT, FUNC_ADD, KEEP, LESS, ONE, ZERO};
    [
        setting!(BLEND_SRC_RGB = ONE, BLEND_DST_RGB = ZERO, BLEND_SRC_ALPHA = ONE, BLEND_DST_ALPHA = ZERO
            => |gl, [a, b, c, d]| gl.blend_func_separate(a, b, c, d)),
        setting!(BLEND_EQUATION_RGB = FUNC_ADD, BLEND_EQUATION_ALPHA = FUNC_ADD
            => |gl, [rgb, alpha, ..]| gl.blend_equation_separate(rgb, alpha)),
        setting!(CULL_FACE_MODE = BACK => |gl, [face, ..]| gl.cull_face(face)),
        setting!(FRONT_FACE = CCW => |gl, [winding, ..]| gl.front_face(winding)),
        setting!(DEPTH_FUNC = LESS => |gl, [test, ..]| gl.depth_func(test)),
        setting!(STENCIL_CLEAR_VALUE = 0 => |gl, [value, ..]| gl.clear_stencil(value as i32)),
        setting!(STENCIL_FUNC = ALWAYS, STENCIL_REF = 0, STENCIL_VALUE_MASK = !0
            => |gl, [test, value, bits, _]| gl.stencil_func_separate(FRONT, test, value as i32, bits)),
        setting!(STENCIL_BACK_FUNC = ALWAYS, STENCIL_BACK_REF = 0, STENCIL_BACK_VALUE_MASK = !0
            => |gl, [test, value, bits, _]| gl.stencil_func_separate(BACK, test, value as i32, bits)),
        setting!(STENCIL_FAIL = KEEP, STENCIL_PASS_DEPTH_FAIL = KEEP, STENCIL_PASS_DEPTH_PASS = KEEP
            => |gl, [a, b, c, _]| gl.stencil_op_separate(FRONT, a, b, c)),
        setting!(STENCIL_BACK_FAIL = KEEP, STENCIL_BACK_PASS_DEPTH_FAIL = KEEP, STENCIL_BACK_PASS_DEPTH_PASS = KEEP
            => |gl, [a, b, c, _]| gl.stencil_op_separate(BACK, a, b, c)),
        setting!(STENCIL_WRITEMASK = !0 => |gl, [bits, ..]| gl.stencil_mask_separate(FRONT, bits)),
        setting!(STENCIL_BACK_WRITEMASK = !0 => |gl, [bits, ..]| gl.stencil_mask_separate(BACK, bits)),
        setting!(UNPACK_ALIGNMENT = 4 => |gl, [n, ..]| gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, n as i32)),
        setting!(UNPACK_ROW_LENGTH = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, n as i32)),
        setting!(UNPACK_SKIP_PIXELS = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::UNPACK_SKIP_PIXELS, n as i32)),
        setting!(UNPACK_SKIP_ROWS = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::UNPACK_SKIP_ROWS, n as i32)),
        setting!(PACK_ALIGNMENT = 4 => |gl, [n, ..]| gl.pixel_store_i32(glow::PACK_ALIGNMENT, n as i32)),
        setting!(PACK_ROW_LENGTH = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::PACK_ROW_LENGTH, n as i32)),
        setting!(PACK_SKIP_PIXELS = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::PACK_SKIP_PIXELS, n as i32)),
        setting!(PACK_SKIP_ROWS = 0 => |gl, [n, ..]| gl.pixel_store_i32(glow::PACK_SKIP_ROWS, n as i32)),
        setting!(POLYGON_MODE = glow::FILL => |gl, [mode, ..]| gl.polygon_mode(glow::FRONT_AND_BACK, mode)),
        setting!(MULTISAMPLE = 1 => |gl, [on, ..]| if on == 0 { gl.disable(glow::MULTISAMPLE) } else { gl.enable(glow::MULTISAMPLE) }),
    ]
};
/// OpenGL ES has only the first so many.
const GLES_SETTINGS: usize = 20;

/// All that could change the engine's drawing, or that the engine changes, but for objects and the frame's own area.
#[derive(Clone)]
struct Values {
    switches: [bool; SWITCHES.len()],
    settings: [[u32; 4]; SETTINGS.len()],
    color_mask: [bool; 4],
    depth_mask: bool,
    clear_color: [f32; 4],
    clear_depth: f32,
    depth_range: [f32; 2],
    active_texture: u32,
}

impl Default for Values {
    fn default() -> Self {
        let default =
            |setting: &Setting, at: usize| setting.values.get(at).map_or(0, |&(_, default)| default);
        Self {
            switches: [false; SWITCHES.len()],
            settings: SETTINGS.each_ref().map(|setting| std::array::from_fn(|at| default(setting, at))),
            color_mask: [true; 4],
            depth_mask: true,
            clear_color: [0.0; 4],
            clear_depth: 1.0,
            depth_range: [0.0, 1.0],
            active_texture: glow::TEXTURE0,
        }
    }
}

/// The switches and the settings that this API has.
fn offered(device: &Device) -> (&'static [u32], &'static [Setting]) {
    match device.info.gles {
        true => (&SWITCHES[..GLES_SWITCHES], &SETTINGS[..GLES_SETTINGS]),
        false => (&SWITCHES, &SETTINGS),
    }
}

impl Values {
    fn read(&mut self, device: &Device) {
        let (gl, (switches, settings)) = (&device.gl, offered(device));
        // SAFETY: current, and each slice has room for all that its name gives: `POLYGON_MODE` may give two numbers.
        unsafe {
            for (on, &name) in self.switches.iter_mut().zip(switches) {
                *on = gl.is_enabled(name);
            }
            for (values, setting) in self.settings.iter_mut().zip(settings) {
                for (value, &(name, _)) in values.iter_mut().zip(setting.values) {
                    let mut numbers = [0; 2];
                    gl.get_parameter_i32_slice(name, &mut numbers);
                    *value = numbers[0] as u32;
                }
            }
            self.color_mask = gl.get_parameter_bool_array(glow::COLOR_WRITEMASK);
            self.depth_mask = gl.get_parameter_bool(glow::DEPTH_WRITEMASK);
            self.clear_depth = gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE);
            self.active_texture = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            gl.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut self.clear_color);
            gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut self.depth_range);
        }
    }

    fn apply(&self, device: &Device) {
        let (gl, (switches, settings)) = (&device.gl, offered(device));
        let ([r, g, b, a], [red, green, blue, alpha]) = (self.color_mask, self.clear_color);
        switches.iter().zip(self.switches).for_each(|(&name, on)| set_switch(gl, name, on));
        // SAFETY: current, and these calls only set state.
        unsafe {
            settings.iter().zip(self.settings).for_each(|(setting, values)| (setting.set)(gl, values));
            gl.color_mask(r, g, b, a);
            gl.depth_mask(self.depth_mask);
            gl.clear_color(red, green, blue, alpha);
            gl.clear_depth(self.clear_depth.into());
            gl.depth_range(self.depth_range[0].into(), self.depth_range[1].into());
            gl.active_texture(self.active_texture);
        }
    }
}

pub(crate) struct RawState {
    values: Values,
    bindings: Box<dyn Bindings>,
}

impl RawState {
    pub(crate) fn new(device: &Device) -> Self {
        Self { values: Values::default(), bindings: device.context.bindings() }
    }

    /// Puts back what the game left, but for the framebuffer, the viewport and the scissor.
    pub(crate) fn enter(&self, device: &Device) {
        unbind(&device.gl);
        self.bindings.restore(&device.gl);
        self.values.apply(device);
        device.context.prefer_first_vertex(false);
    }

    /// Keeps what the game has left, and returns to GL's defaults.
    pub(crate) fn leave(&mut self, device: &Device) {
        self.values.read(device);
        self.bindings.save(&device.gl);
        unbind(&device.gl);
        Values::default().apply(device);
        set_switch(&device.gl, glow::SCISSOR_TEST, false);
        device.cache.reset();
    }
}

fn unbind(gl: &glow::Context) {
    // SAFETY: current.
    unsafe {
        gl.use_program(None);
        gl.bind_vertex_array(None);
        for buffer in [glow::ARRAY_BUFFER, glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER] {
            gl.bind_buffer(buffer, None);
        }
        for unit in 0..UNITS as u32 {
            gl.bind_sampler(unit, None);
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, None);
        }
    }
}

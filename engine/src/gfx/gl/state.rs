//! GL's default state, which raw calls start from and may leave.

use glow::HasContext;

use super::device::Device;
use super::texture::SPARE_UNIT;

const SWITCHES: &[u32] = &[
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::POLYGON_OFFSET_FILL,
    glow::RASTERIZER_DISCARD,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
];
const DESKTOP_SWITCHES: &[u32] = &[
    glow::COLOR_LOGIC_OP,
    glow::DEPTH_CLAMP,
    glow::FRAMEBUFFER_SRGB,
    glow::POLYGON_SMOOTH,
    glow::PRIMITIVE_RESTART,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_MASK,
];
const PIXEL_STORE: &[(u32, i32)] = &[
    (glow::UNPACK_ALIGNMENT, 4),
    (glow::UNPACK_ROW_LENGTH, 0),
    (glow::UNPACK_SKIP_PIXELS, 0),
    (glow::UNPACK_SKIP_ROWS, 0),
    (glow::PACK_ALIGNMENT, 4),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_PIXELS, 0),
    (glow::PACK_SKIP_ROWS, 0),
];

/// This is the state of the bound framebuffer, not of the context.
pub(crate) fn select_color_buffer(device: &Device, buffer: u32) {
    let gl = &device.gl;
    // SAFETY: current. Each API takes `BACK` only in its own call.
    unsafe {
        if device.info.gles {
            gl.draw_buffers(&[buffer])
        } else {
            gl.draw_buffer(buffer)
        }
        gl.read_buffer(buffer);
    }
}

/// Returns to its default everything that could change the engine's drawing or surprise a tutorial.
pub(crate) fn reset_state(device: &Device) {
    let gl = &device.gl;
    // SAFETY: current, and only desktop GL gets the desktop calls.
    unsafe {
        SWITCHES.iter().for_each(|&switch| gl.disable(switch));
        PIXEL_STORE.iter().for_each(|&(name, value)| gl.pixel_store_i32(name, value));
        if !device.info.gles {
            DESKTOP_SWITCHES.iter().for_each(|&switch| gl.disable(switch));
            (0..8).for_each(|plane| gl.disable(glow::CLIP_DISTANCE0 + plane));
            gl.enable(glow::MULTISAMPLE);
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            gl.depth_range_f64(0.0, 1.0);
            gl.clear_depth_f64(1.0);
        } else {
            gl.depth_range_f32(0.0, 1.0);
            gl.clear_depth_f32(1.0);
        }
    }
    // SAFETY: current.
    unsafe {
        gl.blend_equation(glow::FUNC_ADD);
        gl.blend_func(glow::ONE, glow::ZERO);
        gl.color_mask(true, true, true, true);
        gl.clear_color(0.0, 0.0, 0.0, 0.0);
        gl.clear_stencil(0);
        gl.cull_face(glow::BACK);
        gl.front_face(glow::CCW);
        gl.depth_func(glow::LESS);
        gl.depth_mask(true);
        gl.stencil_func(glow::ALWAYS, 0, !0);
        gl.stencil_op(glow::KEEP, glow::KEEP, glow::KEEP);
        gl.stencil_mask(!0);
    }
    // SAFETY: current.
    unsafe {
        gl.use_program(None);
        gl.bind_framebuffer(glow::FRAMEBUFFER, None);
        gl.bind_vertex_array(None);
        for buffer in [glow::ARRAY_BUFFER, glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER] {
            gl.bind_buffer(buffer, None);
        }
        // Backwards, to end on unit 0.
        for unit in (0..=SPARE_UNIT).rev() {
            gl.bind_sampler(unit, None);
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, None);
        }
    }
}

//! Meeting the pixel grid.

use glam::Vec2;

/// Moves an edge off the pixel centres that round numbers put it on, so that rounding errors cannot decide
/// its side. It is too small to see, and no simple fraction.
pub(crate) const NUDGE: f32 = 0.0137;

/// The nearest corner of a pixel.
#[inline(always)]
pub(crate) fn to_pixel(point: Vec2) -> Vec2 {
    // An `f32` this large has no fraction. `round` would be a function call on most x86 builds.
    const WHOLE: f32 = 1.5 * (1 << 23) as f32;
    point + NUDGE + WHOLE - WHOLE
}

/// Whether two sides lie along the pixel grid, either way round.
#[inline(always)]
pub(crate) fn is_upright(across: Vec2, down: Vec2) -> bool {
    let along_an_axis = |side: Vec2| side.abs().min_element() <= side.abs().max_element() * 1e-5;
    along_an_axis(across) && along_an_axis(down)
}

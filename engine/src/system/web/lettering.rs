//! Has the browser write text into a texture.

use glam::UVec2;
use glow::{HasContext, RGBA, TEXTURE_2D, UNSIGNED_BYTE};
use web_sys::WebGl2RenderingContext as WebGl;

use super::page;

/// White on transparent, into `area` at the top left of a texture that is `height` high. The browser copies its canvas
/// straight there, since Firefox's anti-fingerprinting scrambles any pixels that a page reads.
///
/// # Safety
/// `texture` must be of `gl`, and hold `area`.
pub(crate) unsafe fn write_in_monospace(
    gl: &glow::Context,
    (texture, height): (glow::Texture, u32),
    text: &str,
    size: f32,
    area: UVec2,
) {
    let Some(canvas) = page::write_in_monospace(text, size, area.x, area.y) else { return };
    // SAFETY: the caller's promise.
    unsafe {
        // The engine's textures are bottom row first, and premultiplied.
        let convert = |on| {
            gl.pixel_store_bool(WebGl::UNPACK_FLIP_Y_WEBGL, on);
            gl.pixel_store_bool(WebGl::UNPACK_PREMULTIPLY_ALPHA_WEBGL, on);
        };
        gl.bind_texture(TEXTURE_2D, Some(texture));
        convert(true);
        gl.tex_sub_image_2d_with_html_canvas(
            TEXTURE_2D,
            0,
            0,
            (height - area.y) as i32,
            RGBA,
            UNSIGNED_BYTE,
            &canvas,
        );
        convert(false);
    }
}

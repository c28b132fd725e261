//! The engine's own text. A browser writes it, so that a site holds no font or shaper unless its game draws text.

use glam::{Vec2, vec2};

use crate::assets::Image;
use crate::context::Context;
use crate::gfx::{Color, Frame, Rect, Sprite, Texture};
use crate::system::{IS_WEB, write_in_monospace};

/// In ems, as the built-in font's.
const CELL: Vec2 = vec2(0.6, 1.17);
/// Scripts and symbols from here on take two cells.
const FIRST_WIDE: char = '\u{2600}';
/// Past so many, a label takes an old one's texture where it can: to make a new one waits for the GPU.
const REUSED_FROM: usize = 16;
const MOST_KEPT: usize = 64;

pub(super) fn measure(ctx: &Context, text: &str, size: f32) -> Vec2 {
    if !IS_WEB {
        return ctx.measure_text(text, size);
    }
    let cells = |line: &str| line.chars().map(|character| if character < FIRST_WIDE { 1 } else { 2 }).sum();
    let widest: u32 = text.lines().map(cells).max().unwrap_or(0);
    vec2(widest as f32, text.lines().count() as f32) * CELL * size
}

/// A unit of `frame` is `scale` pixels.
pub(super) fn draw_scaled(frame: &mut Frame, text: &str, at: Vec2, size: f32, scale: f32, color: Color) {
    if !IS_WEB {
        frame.text(text, at, size, color);
    } else if let Some(texture) = written(frame.ctx(), text, (size * scale).round()) {
        let source = Rect::at(Vec2::ZERO, measure(frame.ctx(), text, (size * scale).round()).ceil());
        frame.sprite(
            Sprite::new(&texture).source(source).scale(Vec2::splat(scale.recip())).tint(color),
            (at * scale).round() / scale,
        );
    }
}

pub(super) fn draw(frame: &mut Frame, text: &str, at: Vec2, size: f32, color: Color) {
    draw_scaled(frame, text, at, size, 1.0, color);
}

fn written(ctx: &Context, text: &str, size: f32) -> Option<Texture> {
    let is_it = |(kept, its_size, _): &&(String, f32, Texture)| kept == text && *its_size == size;
    if let Some((.., texture)) = ctx.labels.borrow().iter().find(is_it) {
        return Some(texture.clone());
    }
    let area = Some(measure(ctx, text, size).ceil().as_uvec2()).filter(|area| area.min_element() > 0)?;
    let blank = || Image::new(area.x, area.y, vec![0; 4 * area.x as usize * area.y as usize]).ok();
    let has_room = |(.., texture): &(String, f32, Texture)| texture.pixel_size().cmpge(area).all();
    let old = ctx.labels.borrow().iter().skip(REUSED_FROM).rposition(has_room);
    let old = old.map(|index| ctx.labels.borrow_mut().remove(REUSED_FROM + index).2);
    let texture = match old {
        Some(texture) => texture,
        None => Texture::from_image(ctx, &blank()?).ok()?,
    };
    // SAFETY: the texture is of this context, and has room.
    ctx.gl(|gl| unsafe { write_in_monospace(gl, (texture.raw(), texture.pixel_size().y), text, size, area) });
    let mut labels = ctx.labels.borrow_mut();
    labels.truncate(MOST_KEPT);
    labels.insert(0, (text.into(), size, texture.clone()));
    Some(texture)
}

//! A glyph's bare shape, made wider: for outlines and shadows.

use glam::{IVec2, UVec2, ivec2};

/// Replaces `pixels`, of `size`, by a white shape that reaches `radius` pixels further. A `hard` one has no partial pixels, and
/// at a radius of 1 takes in the diagonal neighbours, as pixel art does.
pub(super) fn widen(size: UVec2, pixels: &mut Vec<[u8; 4]>, radius: f32, hard: bool) {
    let (size, margin) = (size.as_ivec2(), radius.ceil() as i32);
    let wide = size + 2 * margin;
    let is_inside = |at: IVec2| at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all();
    let alpha = |at: IVec2| if is_inside(at) { pixels[(at.y * size.x + at.x) as usize][3] } else { 0 };
    let mut shape = vec![0_u8; wide.element_product() as usize];
    for at in grid(IVec2::ZERO, size).filter(|&at| alpha(at) > 0) {
        // Only the edge needs to spread.
        let is_edge =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().any(|way| alpha(at + way) < 255);
        let (reach, covered) = (IVec2::splat(if is_edge { margin } else { 0 }), f32::from(alpha(at)) / 255.0);
        for step in grid(-reach, reach + 1) {
            let distance = step.as_vec2().length();
            let share = if hard {
                covered * f32::from(distance <= radius + 0.5)
            } else {
                radius + covered - distance
            };
            let to = at + step + margin;
            let level = &mut shape[(to.y * wide.x + to.x) as usize];
            *level = (*level).max((share * 255.0 + 0.5) as u8);
        }
    }
    pixels.clear();
    pixels.extend(shape.into_iter().map(|level| [level; 4]));
}

fn grid(start: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| ivec2(x, y)))
}

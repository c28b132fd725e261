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
        let (reach, covered) = (if is_edge { margin } else { 0 }, f32::from(alpha(at)) / 255.0);
        let level_at = |step: IVec2| {
            let distance = step.as_vec2().length();
            let share = if hard {
                covered * f32::from(distance <= radius + 0.5)
            } else {
                radius + covered - distance
            };
            (share * 255.0 + 0.5) as u8
        };
        for down in -reach..=reach {
            let middle = ((at.y + margin + down) * wide.x + at.x + margin) as usize;
            // Each row of the disc is solid but for its two ends.
            let solid = match hard && covered < 1.0 {
                true => 0,
                false => (((radius - 1.0).max(0.0).powi(2) - (down * down) as f32).max(0.0).sqrt() as i32)
                    .min(reach),
            };
            shape[middle - solid as usize..middle + solid as usize].fill(255);
            let rim = (solid..=reach).map(|across| (across as usize, level_at(ivec2(across, down))));
            for (across, level) in rim.take_while(|&(_, level)| level > 0) {
                for index in [middle - across, middle + across] {
                    shape[index] = shape[index].max(level);
                }
            }
        }
    }
    pixels.clear();
    pixels.extend(shape.into_iter().map(|level| [level; 4]));
}

fn grid(start: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| ivec2(x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pixel_grows_to_a_disc_with_a_soft_edge() {
        for radius in [0.5_f32, 1.0, 2.5, 17.3] {
            let (mut pixels, margin) = (vec![[128; 4]], radius.ceil() as i32);
            widen(UVec2::ONE, &mut pixels, radius, false);
            let level = |at: IVec2| ((radius - at.as_vec2().length()) * 255.0 + 128.5) as u8;
            let disc = grid(IVec2::splat(-margin), IVec2::splat(margin + 1)).map(level);
            assert!(disc.zip(pixels).all(|(wanted, [found, ..])| wanted.abs_diff(found) <= 1), "{radius}");
        }
    }
}

//! A line of one pixel as pixel art has it: one pixel in each column, or in each row where it is steep.

use glam::{IVec2, Vec2};

use crate::gfx::space::Rect;

/// Gives the pixels of `path` within `visible`, each once. A closed path ends with its first point again.
pub(crate) fn hairline(path: &[Vec2], visible: Rect, pixels: &mut Vec<IVec2>) {
    pixels.clear();
    let mut plot = |point: Vec2| {
        let pixel = point.floor().as_ivec2();
        // Where it turns from flat to steep, the two rules can leave one out.
        if let Some(&last) = pixels.last().filter(|last| last.chebyshev_distance(pixel) == 2) {
            pixels.push(((last + pixel).as_vec2() / 2.0).lerp(point - 0.5, 0.01).round().as_ivec2());
        }
        pixels.push(pixel);
    };
    let is_closed = path.len() > 2 && path.first() == path.last();
    let mut before = if is_closed { path[0] - path[path.len() - 2] } else { Vec2::ZERO };
    for (&from, &to) in path.iter().zip(path.iter().skip(1)).filter(|(from, to)| from != to) {
        let (along, bounds) = (to - from, visible.inflate(1.0));
        // A corner keeps its tip.
        if before != Vec2::ZERO && before.dot(along) <= 0.0 && bounds.contains(from) {
            plot(from);
        }
        let axis = usize::from(along.y.abs() > along.x.abs());
        let [first, end] = [from[axis].min(to[axis]), from[axis].max(to[axis])]
            .map(|edge| (edge.max(bounds.position()[axis]).min(bounds.end()[axis]) - 0.5).ceil() as i32);
        let centers = (first..end).map(|step| if along[axis] > 0.0 { step } else { first + end - 1 - step });
        let points = centers.map(|center| from + along * ((center as f32 + 0.5 - from[axis]) / along[axis]));
        points.filter(|&point| bounds.contains(point)).for_each(&mut plot);
        before = along;
    }
    pixels.sort_unstable_by_key(IVec2::to_array);
    pixels.dedup();
}

//! Shapes as pixel art has them, pixel by pixel, so that no GPU's rounding makes them lopsided.

use glam::{IVec2, Vec2};

use crate::gfx::space::Rect;

/// Gives the pixels of a line of one pixel within `visible`, each once: one in each column, or in each row where it is
/// steep. A closed `path` ends with its first point again.
pub(super) fn hairline(path: &[Vec2], visible: Rect, pixels: &mut Vec<IVec2>) {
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

/// Gives the rows of pixels whose centres are inside a convex `outline` and outside a convex `hole`. `spans` is scratch.
pub(super) fn rows(outline: &[Vec2], hole: &[Vec2], spans: &mut Vec<[Span; 2]>, mut row: impl FnMut(Rect)) {
    let next_pixel = |edge: f32| (edge - 0.5).ceil();
    let around = Rect::around(outline.iter().copied());
    let top = next_pixel(around.y);
    spans.clear();
    spans.resize(around.h as usize + 1, [(f32::MAX, f32::MIN); 2]);
    for (kind, points) in [outline, hole].into_iter().enumerate() {
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let [first, end] = [from.y.min(to.y), from.y.max(to.y)].map(|y| (next_pixel(y) - top) as usize);
            for (y, spans) in spans.iter_mut().enumerate().take(end).skip(first) {
                let x =
                    next_pixel(from.x + (to.x - from.x) * (top + y as f32 + 0.5 - from.y) / (to.y - from.y));
                spans[kind] = (spans[kind].0.min(x), spans[kind].1.max(x));
            }
        }
    }
    let mut y = top;
    for alike in spans.chunk_by(|a, b| a == b) {
        let ([(left, right), hole], height) = (alike[0], alike.len() as f32);
        let (hole_left, hole_right) = if hole.0 < hole.1 { hole } else { (right, right) };
        for (from, to) in [(left, hole_left), (hole_right, right)] {
            if from < to {
                row(Rect::new(from, y, to - from, height));
            }
        }
        y += height;
    }
}

/// The first pixel of a row, and the one after its last.
pub(super) type Span = (f32, f32);

//! Proves that a shape's triangles do not overlap. They do not if none is folded over and its edge does not cross itself.

use glam::Vec2;

/// In pixels. A fold that is no deeper than this is rounding.
const ROUNDING: f32 = 2e-3;
/// An outline that needs more comparisons than this for each edge is a tangle, and quicker to rasterise than to check.
const MAX_COMPARISONS: usize = 64;

/// Whether every triangle between two spokes faces the way of `sign`: 1 if they follow each other clockwise.
#[inline]
pub(super) fn is_unfolded<const N: usize>(from: &[Vec2; N], to: &[Vec2; N], sign: f32) -> bool {
    (0..N - 1).fold(true, |all, at| {
        let diagonal = to[at + 1] - from[at];
        let slack = -ROUNDING * diagonal.abs().element_sum();
        all & (diagonal.perp_dot(from[at + 1] - from[at]) * sign >= slack)
            & ((to[at] - from[at]).perp_dot(diagonal) * sign >= slack)
    })
}

/// The same for each band of a closed shape.
pub(super) fn are_unfolded<const N: usize>(spokes: &[[Vec2; N]], sign: f32) -> bool {
    edges(spokes).all(|(from, to)| is_unfolded(from, to, sign))
}

/// Each item of a loop, after the one before it.
pub(super) fn edges<T>(points: &[T]) -> impl Iterator<Item = (&T, &T)> {
    points.last().into_iter().chain(points).zip(points)
}

/// Whether the loop goes once round `center`, always the way of `sign`. It is then simple, and a fan fills it.
pub(super) fn surrounds(points: &[Vec2], center: Vec2, sign: f32) -> bool {
    let mut passes = 0;
    let turns_one_way = edges(points).all(|(from, to)| {
        passes += usize::from(from.y < center.y && to.y >= center.y);
        (*from - center).perp_dot(*to - center) * sign >= 0.0
    });
    turns_one_way && passes == 1
}

/// Whether the loop goes out along an axis and comes back only once. It then winds round no point twice.
pub(super) fn is_monotone(points: &[Vec2]) -> bool {
    (0..2).any(|axis| {
        let mut ways =
            edges(points).map(|(from, to)| to[axis] - from[axis]).filter(|step| step.abs() > ROUNDING);
        let mut way = ways.next().unwrap_or(0.0) > 0.0;
        ways.filter(|&step| std::mem::replace(&mut way, step > 0.0) != way).nth(2).is_none()
    })
}

pub(super) fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}

/// Finds edges that meet. Its memory is reused.
#[derive(Default)]
pub(super) struct Crossings {
    points: Vec<Vec2>,
    /// Each edge's least coordinate along the sweep, and its first point.
    order: Vec<(f32, u32)>,
}

impl Crossings {
    /// Whether no two edges of the loop cross or touch, other than neighbours at their shared point.
    pub(super) fn is_simple(&mut self, outline: &[Vec2]) -> bool {
        let Self { points, order } = self;
        points.clear();
        points.extend(edges(outline).filter(|(from, to)| from != to).map(|(_, to)| *to));
        let count = points.len();
        let (min, max) =
            points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let length: Vec2 = edges(points).map(|(from, to)| (*to - *from).abs()).sum();
        // Sweep along the axis on which fewer edges lie side by side.
        if length.x * (max.y - min.y) > length.y * (max.x - min.x) {
            points.iter_mut().for_each(|point| *point = point.perp());
        }
        points.extend(points.first().copied());
        order.clear();
        order.extend(points.windows(2).zip(0..).map(|(edge, index)| (edge[0].x.min(edge[1].x), index)));
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut allowance = MAX_COMPARISONS * count;
        for (rank, &(_, one)) in order.iter().enumerate() {
            let (a, b) = (points[one as usize], points[one as usize + 1]);
            for &(_, other) in order[rank + 1..].iter().take_while(|(left, _)| *left <= a.x.max(b.x)) {
                let (c, d) = (points[other as usize], points[other as usize + 1]);
                let are_level = a.y.min(b.y) <= c.y.max(d.y) && c.y.min(d.y) <= a.y.max(b.y);
                let are_neighbours = [1, count - 1].contains(&(one.abs_diff(other) as usize));
                allowance -= 1;
                if allowance == 0 || (are_level && !are_neighbours && parts(a, b, c, d) && parts(c, d, a, b))
                {
                    return false;
                }
            }
        }
        count >= 3
    }
}

/// Whether the line through `a` and `b` passes between `c` and `d`, or through either.
fn parts(a: Vec2, b: Vec2, c: Vec2, d: Vec2) -> bool {
    (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
}

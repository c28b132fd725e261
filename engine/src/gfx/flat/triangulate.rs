use glam::Vec2;

/// Covers a polygon, clockwise on the screen, with quads of its points. A triangle repeats its last point.
pub(crate) fn triangulate(points: &[Vec2], remaining: &mut Vec<usize>, mut quad: impl FnMut([usize; 4])) {
    let count = points.len();
    let turn = |a: usize, b: usize, c: usize| (points[b] - points[a]).perp_dot(points[c] - points[b]);
    if (0..count).all(|i| turn(i, (i + 1) % count, (i + 2) % count) >= 0.0) {
        return (1..count.saturating_sub(1))
            .step_by(2)
            .for_each(|i| quad([0, i, i + 1, (i + 2).min(count - 1)]));
    }

    // Cuts off one ear at a time. A polygon whose edges cross runs out of ears, and the rest stays empty.
    remaining.clear();
    remaining.extend(0..count);
    let (mut at, mut tried) = (0, 0);
    while remaining.len() >= 3 && tried < remaining.len() {
        let [a, b, c] = [0, 1, 2].map(|step| remaining[(at + step) % remaining.len()]);
        let inside = |&p: &usize| {
            [a, b, c].iter().all(|&corner| points[corner] != points[p])
                && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| turn(from, to, p) >= 0.0)
        };
        if turn(a, b, c) >= 0.0 && !remaining.iter().any(inside) {
            quad([a, b, c, c]);
            remaining.remove((at + 1) % remaining.len());
            tried = 0;
        } else {
            tried += 1;
        }
        at = (at + 1) % remaining.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quads_cover_exactly_the_area_of_any_star() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 3..60 {
            let spikiness = if count % 5 == 0 { 0.0 } else { 50.0 };
            let spoke = |i| Vec2::from_angle(std::f32::consts::TAU * i as f32 / count as f32);
            let star: Vec<_> = (0..count).map(|i| spoke(i) * (10.0 + spikiness * random.f32())).collect();
            let triangle =
                |a: usize, b: usize, c: usize| (star[b] - star[a]).perp_dot(star[c] - star[a]).abs();
            let mut covered = 0.0;
            triangulate(&star, &mut Vec::new(), |[a, b, c, d]| {
                covered += triangle(a, b, c) + triangle(a, c, d)
            });
            let area: f32 = (0..count).map(|i| star[i].perp_dot(star[(i + 1) % count])).sum();
            assert!((covered / area - 1.0).abs() < 1e-4, "{count} points");
        }
    }
}

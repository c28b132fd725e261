//! Convex outlines, whose edges can fade out over one pixel without any two fades meeting.

use glam::Vec2;

use super::batch::MOST_CORNERS;

/// A ring has four corners for each point.
const MOST_POINTS: usize = MOST_CORNERS / 4;
/// The cosine of the sharpest turn: the fade of a sharper tip would reach over two pixels past it.
const SHARPEST_TURN: f32 = -0.875;
/// In pixels. The sides of a ring of one pixel are a little closer than its curves.
const THINNEST_RING: f32 = 0.95;
/// For rounding, in pixels or radians.
const SLACK: f32 = 1e-3;
/// In pixels. A hollow that is no deeper than this is rounding too.
const DEEPEST_HOLLOW: f32 = 0.05;

#[derive(Default)]
pub(crate) struct Contour {
    /// In pixels, either way round.
    pub points: Vec<Vec2>,
    /// Moving each point by its miter moves both of its edges outwards by half a pixel.
    pub miters: Vec<Vec2>,
}

impl Contour {
    /// Finds the miters. False if the outline is not convex, or too thin or sharp for them.
    pub(crate) fn feather(&mut self) -> bool {
        let Self { points, miters } = self;
        let ([first, second, .., last], ..=MOST_POINTS) = (&points[..], points.len()) else { return false };
        let clockwise = (*first - *last).perp_dot(*second - *first).signum();
        let edge = |from: Vec2, to: Vec2| (to - from).normalize_and_length();
        let (mut before, mut spare) = edge(*last, *first);
        let (closing, mut first_bite, mut reversals) = (spare, 0.0, 0);
        // Many turns inwards, each as slight as rounding, add up to a hollow.
        let (mut turned_in, mut hollow) = (0.0_f32, 0.0);
        miters.clear();
        for (index, &point) in points.iter().enumerate() {
            let (after, length) = edge(point, *points.get(index + 1).unwrap_or(first));
            let (sin, cos) = (before.perp_dot(after) * clockwise, before.dot(after));
            // Moving inwards takes this much from each of the two edges. None may turn inside out.
            let scale = 0.5 / (1.0 + cos);
            let bite = sin * scale;
            turned_in = (turned_in - sin).max(0.0);
            hollow = if turned_in > 0.0 { hollow + turned_in * length } else { 0.0 };
            let is_convex = sin > -SLACK && hollow < DEEPEST_HOLLOW;
            if !(length > 0.0 && is_convex && cos > SHARPEST_TURN && spare - bite > -SLACK) {
                return false;
            }
            miters.push((before + after).perp() * (-clockwise * scale));
            first_bite = if index == 0 { bite } else { first_bite };
            reversals += usize::from((before.x > 0.0) != (after.x > 0.0));
            (before, spare) = (after, length - bite);
        }
        // A star turns one way only too, but goes round more than once.
        reversals <= 2 && closing.is_finite() && spare - first_bite > -SLACK
    }

    /// The same for a hole, which must also follow `outline` point for point, about a pixel or more inside.
    pub(crate) fn feather_within(&mut self, outline: &Self) -> bool {
        let pairs = self.points.iter().zip(&outline.points).zip(&outline.miters);
        let mut gaps =
            pairs.map(|((&inner, &outer), &miter)| (outer - inner).dot(miter) / miter.length_squared() / 2.0);
        self.points.is_empty()
            || (self.points.len() == outline.points.len()
                && gaps.all(|gap| gap > THINNEST_RING)
                && self.feather())
    }
}

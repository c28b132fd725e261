//! How a line through points is drawn, and its outline.

use std::f32::consts::PI;

use glam::Vec2;

use super::curves::arc;

/// A miter's tip reaches at most this many half-widths beyond its point.
pub(super) const MITER_LIMIT: f32 = 4.0;

/// The shape of a line's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Join {
    /// The corner is pointed. One that is sharper than 29° is cut off, as with `Bevel`.
    #[default]
    Miter,
    /// The corner is cut off.
    Bevel,
    /// The corner is rounded.
    Round,
}

/// The shape of a line's ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cap {
    /// The line ends square, exactly at its last point.
    #[default]
    Butt,
    /// The line ends square, half its width past its last point.
    Square,
    /// The line ends in a half circle.
    Round,
}

/// How [`Frame::polyline`](crate::Frame::polyline) draws. You can pass a plain width in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Stroke {
    pub(super) width: f32,
    pub(super) join: Join,
    pub(super) cap: Cap,
}

impl Stroke {
    /// A line of this `width`, in the frame's units, with pointed corners and no caps.
    pub const fn new(width: f32) -> Self {
        Self { width, join: Join::Miter, cap: Cap::Butt }
    }

    /// Sets the corners. Defaults to [`Join::Miter`].
    pub const fn join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Sets the ends. Defaults to [`Cap::Butt`].
    pub const fn cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// Goes out along one side of `path` and back along the other. What the non-zero rule fills of that is
    /// the line. No two neighbours in `path` may be equal; it is left reversed.
    pub(super) fn outline(self, path: &mut [Vec2], closed: bool, zoom: f32, outline: &mut Vec<Vec2>) {
        for way in [Vec2::Y, Vec2::NEG_Y] {
            let (count, start) = (path.len(), outline.len());
            // From the edge that begins at a point to the side being walked.
            let side = |index: usize| {
                let across = (path[index % count] - path[(index + 1) % count]).perp().normalize_or(way);
                across * self.width / 2.0
            };
            if closed {
                (0..count).for_each(|at| self.turn(path[at], side(at + count - 1), side(at), zoom, outline));
                outline.push(outline[start]);
            } else {
                outline.push(path[0] + side(0));
                (1..count - 1).for_each(|at| self.turn(path[at], side(at - 1), side(at), zoom, outline));
                self.end(path[count - 1], side(count.max(2) - 2), zoom, outline);
            }
            // A closed path starts both ways from one point, so the two sides are linked inside the line.
            path[usize::from(closed)..].reverse();
        }
    }

    fn turn(self, point: Vec2, before: Vec2, after: Vec2, zoom: f32, outline: &mut Vec<Vec2>) {
        let middle = before.midpoint(after);
        let miter_squared = before.length_squared() / middle.length_squared();
        match self.join {
            // The inner side. Going by the point keeps edges that are shorter than the width from leaving holes.
            _ if before.perp_dot(after) < 0.0 => outline.extend([point + before, point, point + after]),
            Join::Miter if miter_squared <= MITER_LIMIT * MITER_LIMIT => {
                outline.push(point + middle * miter_squared)
            }
            Join::Miter | Join::Bevel => outline.extend([point + before, point + after]),
            Join::Round => outline.extend(arc(
                point,
                before,
                before.perp_dot(after).abs().atan2(before.dot(after)),
                zoom,
            )),
        }
    }

    fn end(self, point: Vec2, side: Vec2, zoom: f32, outline: &mut Vec<Vec2>) {
        match self.cap {
            Cap::Butt => outline.push(point + side),
            Cap::Square => outline.extend([side, -side].map(|corner| point + corner + side.perp())),
            Cap::Round => outline.extend(arc(point, side, PI, zoom)),
        }
    }
}

impl From<f32> for Stroke {
    fn from(width: f32) -> Self {
        Self::new(width)
    }
}

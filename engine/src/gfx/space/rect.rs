use glam::{Affine2, Vec2, vec2};

use super::pixels::to_pixel;

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

impl Rect {
    /// Makes a rectangle from its top left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    /// Makes a rectangle from its centre and its size.
    #[inline]
    pub fn from_center(center: Vec2, size: Vec2) -> Self {
        Self::at(center - size / 2.0, size)
    }

    /// The top left corner.
    #[inline]
    pub fn position(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.w, self.h)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.position() + self.size() / 2.0
    }

    /// Whether `point` is inside. The left and top edges count as inside, and the right and bottom edges do not.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.position()).all() && point.cmplt(self.end()).all()
    }

    /// Whether the two share any area.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.position().max(other.position()).cmplt(self.end().min(other.end())).all()
    }

    /// Moves every edge outwards by `by`, or inwards if it is negative.
    #[must_use]
    #[inline]
    pub fn inflate(self, by: f32) -> Self {
        Self::at(self.position() - by, self.size() + 2.0 * by)
    }

    #[inline]
    pub(crate) fn at(position: Vec2, size: Vec2) -> Self {
        Self::new(position.x, position.y, size.x, size.y)
    }

    #[inline]
    pub(crate) fn end(self) -> Vec2 {
        self.position() + self.size()
    }

    pub(crate) fn corners(self) -> [Vec2; 4] {
        let end = self.end();
        [self.position(), vec2(end.x, self.y), end, vec2(self.x, end.y)]
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let start = self.position().max(other.position());
        Self::at(start, (self.end().min(other.end()) - start).max(Vec2::ZERO))
    }

    /// Whether all of `other` is inside.
    #[inline]
    pub(crate) fn encloses(self, other: Self) -> bool {
        (other.position().cmpge(self.position()) & other.end().cmple(self.end())).all()
    }

    /// The upright box around the transformed corners.
    #[inline]
    pub(crate) fn transformed(self, transform: Affine2) -> Self {
        let start = transform.transform_point2(self.position());
        let (across, down) = (transform.x_axis * self.w, transform.y_axis * self.h);
        Self::at(start + across.min(Vec2::ZERO) + down.min(Vec2::ZERO), across.abs() + down.abs())
    }

    #[inline(always)]
    pub(crate) fn around(points: impl Iterator<Item = Vec2>) -> Self {
        let (mut start, mut end) = (Vec2::MAX, Vec2::MIN);
        for point in points {
            start = start.min(point);
            end = end.max(point);
        }
        Self::at(start, end - start)
    }

    /// The same area, with no negative size.
    pub(crate) fn upright(self) -> Self {
        Self::at(self.position().min(self.end()), self.size().abs())
    }

    /// With each edge on the nearest whole number.
    pub(crate) fn rounded(self) -> Self {
        Self::at(to_pixel(self.position()), to_pixel(self.end()) - to_pixel(self.position()))
    }
}

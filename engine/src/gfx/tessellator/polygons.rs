//! Any outline, with or without a hole.

use earcut::Earcut;
use glam::Vec2;

use super::bands::{Filling, seamless_inset};
use super::overlap::{Crossings, are_unfolded, edges, is_monotone, mean, surrounds};
use super::{OFF_CENTER, Scratch, Tessellator, remove_repeats};
use crate::gfx::flat::MAX_CORNERS;

/// The cosine of the sharpest turn that gets a miter, which then reaches two pixels past its point.
const SHARPEST_MITER: f32 = -0.875;
/// A shape with less area than this for each pixel of its edge is thinner than a pixel.
const MIN_AREA_PER_EDGE: f32 = 0.4;
/// Each point gives up to two spokes of four corners.
const MAX_POINTS: usize = MAX_CORNERS / 8;
/// In pixels. The sides of a ring of one pixel are a little closer than its curves.
const THINNEST_RING: f32 = 0.95;

impl Tessellator<'_> {
    pub(crate) fn polygon(&mut self, points: &[Vec2]) {
        self.trace(points.iter().copied());
        self.fill_polygon(self.brush.seam_alpha);
    }

    /// Fills the outline. With a `seam_alpha`, it leaves no seam against another.
    pub(super) fn fill_polygon(&mut self, seam_alpha: Option<f32>) {
        remove_repeats(&mut self.scratch.outline, true);
        if self.scratch.outline.len() >= 3
            && self.begin_outline()
            && self.polygon_as_bands(seam_alpha).is_none()
        {
            self.fill_by_coverage();
        }
    }

    fn polygon_as_bands(&mut self, seam_alpha: Option<f32>) -> Option<()> {
        let Scratch { outline, spokes: [spokes, _], path: points, filler, crossings, .. } = self.scratch;
        let inset = if self.brush.is_hard() { 0.0 } else { seam_alpha.map_or(0.5, seamless_inset) };
        let sign = find_spokes(outline, inset, spokes)?;
        if self.brush.is_hard() {
            let filling = filler.fill(outline, sign, crossings)?;
            self.out.solid(outline.iter().map(|&point| point + OFF_CENTER), filling);
            return Some(());
        }
        // With no inset the filling is the polygon itself, and only its fade can overlap.
        if inset > 0.0 || !self.brush.may_overlap {
            points.clear();
            points.extend(spokes.iter().map(|[outer, _]| outer));
            let winds_once =
                is_monotone(points) || surrounds(points, mean(points), sign) || crossings.is_simple(points);
            (winds_once && are_unfolded(spokes, sign)).then_some(())?;
        }
        points.clear();
        points.extend(spokes.iter().map(|[_, inner]| inner));
        let filling = filler.fill(points, sign, crossings)?;
        self.out.seamless(spokes.iter().copied(), seam_alpha, filling);
        Some(())
    }

    /// Fills between a convex outline and a convex hole that follows it point for point.
    pub(super) fn fill_ring(&mut self) {
        if self.begin_outline() && self.ring_as_bands().is_none() {
            self.fill_by_coverage();
        }
    }

    fn ring_as_bands(&mut self) -> Option<()> {
        let Scratch { outline, hole, spokes: [outer, inner], ribs, .. } = self.scratch;
        let sign = find_spokes(outline, 0.5, outer)?;
        find_spokes(hole, 0.5, inner)?;
        (outer.len() == outline.len() && inner.len() == outline.len()).then_some(())?;
        ribs.clear();
        for (&[a, b], &[c, d]) in outer.iter().zip(&*inner) {
            // In pixels, between the two edges.
            let width = 1.0 + (c - b).dot(b - a) / a.distance_squared(b);
            (width > THINNEST_RING).then_some(())?;
            ribs.push(match (self.brush.is_hard(), width > 1.0) {
                (true, _) => [a.midpoint(b), a.midpoint(b), c.midpoint(d), c.midpoint(d)],
                (false, true) => [a, b, c, d],
                (false, false) => [a, b.midpoint(c), b.midpoint(c), d],
            });
        }
        are_unfolded(ribs, sign).then(|| self.out.ring(ribs.iter().copied()))
    }
}

/// Finds spokes from half a pixel outside `outline` to `inset` pixels inside it. Returns 1 if it runs clockwise and -1
/// if not, or `None` if it is too thin or too long for spokes.
fn find_spokes(outline: &[Vec2], inset: f32, spokes: &mut Vec<[Vec2; 2]>) -> Option<f32> {
    let (&first, &last) = (outline.first()?, outline.last()?);
    let area = edges(outline).map(|(from, to)| (*from - first).perp_dot(*to - first)).sum::<f32>() / 2.0;
    let (sign, mut perimeter) = (area.signum(), 0.0);
    let mut before = (last - first).normalize().perp() * sign;
    spokes.clear();
    for (index, &point) in outline.iter().enumerate() {
        let (along, length) = (point - *outline.get(index + 1).unwrap_or(&first)).normalize_and_length();
        let after = along.perp() * sign;
        let cos = before.dot(after);
        let miter = (before + after) / (1.0 + cos);
        if cos > SHARPEST_MITER {
            spokes.push([point + miter * 0.5, point - miter * inset]);
        } else if inset == 0.0 {
            spokes.extend([before, after].map(|normal| [point + normal * 0.5, point]));
        } else if before.perp_dot(after) * sign > 0.0 {
            // A sharp tip fades out along the part of it that is thinner than a pixel.
            spokes.extend([before, after].map(|normal| [point + normal * 0.5, point - miter * inset]));
        } else {
            spokes.extend([before, after].map(|normal| [point + miter * 0.5, point - normal * inset]));
        }
        (length > 0.0 && cos > -1.0).then_some(())?;
        perimeter += length;
        before = after;
    }
    (outline.len() <= MAX_POINTS && area.abs() >= MIN_AREA_PER_EDGE * perimeter).then_some(sign)
}

/// Triangulates a loop. Its memory is reused.
#[derive(Default)]
pub(super) struct Filler {
    earcut: Earcut<f32>,
    triangles: Vec<u16>,
}

impl Filler {
    /// `None` if the loop touches or crosses itself.
    fn fill(&mut self, points: &[Vec2], sign: f32, crossings: &mut Crossings) -> Option<Filling<'_>> {
        let center = mean(points);
        if surrounds(points, center, sign) {
            return Some(if points.len() == 3 { Filling::Fan } else { Filling::FanFrom(center) });
        }
        let area: f32 = edges(points).map(|(from, to)| (*from - center).perp_dot(*to - center)).sum();
        (area * sign > 0.0 && crossings.is_simple(points)).then(|| {
            self.earcut.earcut(points.iter().map(Vec2::to_array), &[], &mut self.triangles);
            Filling::Triangles(&self.triangles)
        })
    }
}

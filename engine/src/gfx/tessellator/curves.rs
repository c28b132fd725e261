//! Curves as points. `zoom` is pixels per unit, and decides how many.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, Vec2};

use crate::gfx::space::Rect;

/// A curve's sides stray about this many pixels from it.
const FLATNESS: f32 = 0.1;
/// In a quarter circle: enough to keep `FLATNESS` up to a radius of a million pixels.
const MAX_SIDES: usize = 2048;

/// The sides for a quarter circle of this radius in pixels.
pub(super) fn sides(radius: f32) -> usize {
    round_up(FRAC_PI_2 * (radius * (1.0 / (12.0 * FLATNESS))).sqrt()).clamp(2, MAX_SIDES)
}

/// The sides for `sweep` radians of a circle that has so many in a `quarter`.
pub(super) fn sides_of_arc(quarter: usize, sweep: f32) -> usize {
    round_up(quarter as f32 * sweep.abs() / FRAC_PI_2).max(1)
}

/// `ceil` would be a function call on most x86 builds.
fn round_up(count: f32) -> usize {
    (count + 0.999) as u32 as usize
}

/// `count` unit vectors from `first` on, `step` radians apart.
pub(super) fn spokes(first: DVec2, step: f32, count: usize) -> impl Iterator<Item = Vec2> {
    let turn = DVec2::from_angle(step.into());
    (0..count).scan(first, move |spoke, _| Some(std::mem::replace(spoke, turn.rotate(*spoke)).as_vec2()))
}

/// A polygon through a curve's points is smaller than the curve. This much larger, it has the same area.
pub(super) fn swell(step: f32) -> f32 {
    1.0 + step * step / 12.0
}

pub(super) fn ellipse(center: Vec2, radii: Vec2, sides: usize) -> impl Iterator<Item = Vec2> {
    let step = FRAC_PI_2 / sides as f32;
    spokes(DVec2::X, step, 4 * sides).map(move |spoke| center + spoke * radii * swell(step))
}

/// The points of a circle of radius 1, clockwise from the right. It is made again only for another number of sides.
#[derive(Default)]
pub(super) struct UnitCircle(Vec<Vec2>);

impl UnitCircle {
    /// Ends with its first point again.
    pub(super) fn with_sides(&mut self, sides: usize) -> &[Vec2] {
        if self.0.len() != 4 * sides + 1 {
            self.0.clear();
            self.0.extend(spokes(DVec2::X, FRAC_PI_2 / sides as f32, sides));
            for index in 0..=3 * sides {
                self.0.push(self.0[index].perp());
            }
        }
        &self.0
    }
}

/// From `center + from`, through `sweep` radians, with both ends.
pub(super) fn arc(center: Vec2, from: Vec2, sweep: f32, zoom: f32) -> impl Iterator<Item = Vec2> {
    let sweep = sweep.clamp(-TAU, TAU);
    let count = sides_of_arc(sides(from.length() * zoom), sweep);
    let step = sweep / count as f32;
    // The ends stay on the circle, where other edges meet them.
    let reach = move |index: usize| if index.is_multiple_of(count) { 1.0 } else { swell(step) };
    spokes(DVec2::X, step, count + 1)
        .enumerate()
        .map(move |(index, spoke)| center + spoke.rotate(from) * reach(index))
}

/// The corners' sides touch the true curve from outside, so that the straight ones lie exactly on `rect`.
pub(super) fn rounded_rect(rect: Rect, radius: f32, sides: usize) -> impl Iterator<Item = Vec2> {
    let step = FRAC_PI_2 / sides as f32;
    let (centers, reach) = (rect.inflate(-radius).corners(), radius / (step / 2.0).cos());
    let spokes = spokes(-DVec2::from_angle(f64::from(step) / 2.0), step, 4 * sides);
    spokes.enumerate().map(move |(index, spoke)| centers[index / sides] + spoke * reach)
}

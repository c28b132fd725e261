//! Turns shapes into triangles. It knows no GL.
//!
//! - A *fade* is the band of one pixel along an edge, in which alpha falls to 0. It makes the edge smooth.
//! - A *miter* is the vector that moves a point so that both of its edges move outwards by 1.
//! - A *spoke* is the corners that one point of an outline gives, from the outside of the fade inwards. A *rib* is a
//!   spoke right across a line: fade, inside, fade. The triangles between two spokes are a *band*.
//!
//! A shape becomes bands, and a filling for what they surround, so its cost does not grow with its area. Where a
//! translucent line overlaps itself, the sink is asked to paint each pixel once. For a polygon that crosses itself, or is
//! thinner than a pixel, `coverage` finds the pixels instead.

mod bands;
mod brush;
mod coverage;
mod curves;
mod lines;
mod overlap;
mod pixel_art;
mod polygons;
mod rectangles;
mod round;
mod stroke;
#[cfg(test)]
mod tests;

pub(crate) use bands::Sink;
use bands::Writer;
pub(crate) use brush::{Brush, Edges};
use glam::{Affine2, IVec2, Vec2, vec2};
pub use stroke::{Cap, Join, Stroke};

use super::color::Color;
use super::space::{NUDGE, Rect};

/// With hard edges, moves an outline off the pixel centres that round numbers put it on.
const OFF_CENTER: Vec2 = vec2(NUDGE, 2.0 * NUDGE);

/// Memory that is reused from shape to shape.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The shape's true edge, and its hole's, in pixels.
    outline: Vec<Vec2>,
    hole: Vec<Vec2>,
    /// A line's points, in the frame's coordinates.
    path: Vec<Vec2>,
    spokes: [Vec<[Vec2; 2]>; 2],
    ribs: Vec<[Vec2; 4]>,
    circle: curves::UnitCircle,
    filler: polygons::Filler,
    crossings: overlap::Crossings,
    coverage: coverage::Coverage,
    pixels: Vec<IVec2>,
    spans: Vec<[pixel_art::Span; 2]>,
}

/// Draws one shape, in the frame's coordinates. Each method is that of `Frame` with the same name.
pub(crate) struct Tessellator<'a> {
    brush: &'a Brush,
    scratch: &'a mut Scratch,
    out: Writer<'a>,
}

impl<'a> Tessellator<'a> {
    pub(crate) fn new(
        brush: &'a Brush,
        color: Color,
        scratch: &'a mut Scratch,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self { brush, scratch, out: Writer::new(brush, color, sink) }
    }

    /// Sets the outline from points in the frame's coordinates, with no hole.
    fn trace(&mut self, outline: impl Iterator<Item = Vec2>) {
        to_pixels(outline, &self.brush.transform, &mut self.scratch.outline);
        self.scratch.hole.clear();
    }

    /// Whether anything of the outline can be seen. If so, what follows is drawn for it.
    fn begin_outline(&mut self) -> bool {
        let Scratch { outline, hole, .. } = &*self.scratch;
        self.out.map_uv(outline);
        outline.iter().chain(hole).all(|point| point.is_finite())
            && self.out.begin(Rect::around(outline.iter().copied()))
    }

    /// Fills the outline, less the hole, pixel by pixel.
    fn fill_by_coverage(&mut self) {
        let Scratch { outline, hole, coverage, .. } = self.scratch;
        if let [first, ..] = hole[..] {
            // One outline does for both: over to the hole, round it backwards, and back again.
            outline.extend([outline[0], first]);
            outline.extend(hole.drain(..).rev());
        }
        if self.brush.is_hard() {
            // Or a line of one pixel between two rows would cover exactly half of each.
            outline.iter_mut().for_each(|point| *point += NUDGE);
        }
        coverage.runs(outline, self.brush.visible, self.brush.is_hard(), |pixels, share| {
            self.out.quad(pixels.corners(), share);
        });
    }

    /// Draws a line of one hard pixel. `nudge` keeps a line that lies between two rows of pixels to one of them.
    fn hairline(&mut self, path: impl Iterator<Item = Vec2>, closed: bool, nudge: Vec2) {
        self.trace(path);
        let outline = &mut self.scratch.outline;
        outline.extend(outline.first().copied().filter(|_| closed));
        outline.iter_mut().for_each(|point| *point += nudge);
        if self.begin_outline() {
            pixel_art::hairline(&self.scratch.outline, self.brush.visible, &mut self.scratch.pixels);
            for pixel in &self.scratch.pixels {
                self.out.quad(Rect::at(pixel.as_vec2(), Vec2::ONE).corners(), 1.0);
            }
        }
    }

    /// The width to draw a line with. One thinner than a pixel is drawn that wide and faded, so that it does not flicker.
    fn widen(&mut self, width: f32) -> f32 {
        let drawn = width.max(self.brush.zoom.max_element().recip());
        self.out.fade(if width >= drawn { 1.0 } else { width / drawn });
        drawn
    }
}

fn to_pixels(points: impl Iterator<Item = Vec2>, transform: &Affine2, pixels: &mut Vec<Vec2>) {
    pixels.clear();
    pixels.extend(points.map(|point| transform.transform_point2(point)));
}

/// Leaves out each point that repeats the one before it.
fn remove_repeats(points: &mut Vec<Vec2>, closed: bool) {
    points.dedup();
    if closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
}

//! Writes a shape's corners and indices.

use glam::{Affine2, Vec2, vec2};

use super::brush::Brush;
use crate::gfx::color::Color;
use crate::gfx::flat::{Corner, MAX_CORNERS, Triangles, UNTEXTURED};
use crate::gfx::space::Rect;

const CLEAR: [u8; 4] = [0; 4];
/// A longer line is written in parts.
const MAX_RIBS: usize = 2048;
/// Indices are copied from a pattern for so many spokes, which is quicker than working each one out.
const PATTERN_SPOKES: usize = 64;

/// Where a shape's triangles go.
pub(crate) trait Sink {
    /// Triangles with room for more `corners`, which will all lie `within` these pixels.
    fn triangles(&mut self, within: Rect, corners: usize) -> &mut Triangles;

    /// From now on, a pixel keeps the first triangle of this shape that covers it. Returns whether that can be done.
    fn paint_each_pixel_once(&mut self) -> bool;
}

/// The triangles that fill the inside of a shape's spokes.
#[derive(Clone, Copy)]
pub(super) enum Filling<'a> {
    None,
    /// A fan from the first spoke, for a convex shape.
    Fan,
    /// A fan from a point that can see every spoke.
    FanFrom(Vec2),
    /// Three spokes for each triangle.
    Triangles(&'a [u16]),
}

pub(super) struct Writer<'a> {
    brush: &'a Brush,
    sink: &'a mut dyn Sink,
    color: Color,
    /// The pixels that the shape may touch.
    within: Rect,
    to_uv: Option<Affine2>,
    /// The shape was widened to be seen, and has this share of its colour's alpha.
    share: f32,
}

impl<'a> Writer<'a> {
    pub(super) fn new(brush: &'a Brush, color: Color, sink: &'a mut dyn Sink) -> Self {
        Self { brush, sink, color, within: Rect::default(), to_uv: None, share: 1.0 }
    }

    pub(super) fn fade(&mut self, share: f32) {
        self.share = share;
    }

    /// Starts a shape whose edges lie in this box. Returns whether it can be seen.
    #[inline]
    pub(super) fn begin(&mut self, around: Rect) -> bool {
        // The fade of a sharp corner reaches this far.
        self.begin_exactly(around.inflate(2.0))
    }

    #[inline]
    pub(super) fn begin_exactly(&mut self, within: Rect) -> bool {
        self.within = within;
        self.share > 0.0 && within.end().is_finite() && within.overlaps(self.brush.visible)
    }

    /// For a game's own shader, makes uv run across the box that the frame's axes put around these pixels.
    #[inline]
    pub(super) fn map_uv(&mut self, outline: &[Vec2]) {
        if self.brush.maps_uv {
            let to_frame = self.brush.transform.inverse();
            let around = Rect::around(outline.iter().map(|&point| to_frame.transform_point2(point)));
            let size = around.size().max(Vec2::splat(1e-6)) * vec2(1.0, -1.0);
            let to_box = Affine2::from_translation(-vec2(around.x, around.end().y));
            self.to_uv = Some(Affine2::from_scale(size.recip()) * to_box * to_frame);
        }
    }

    /// The shape's colour, with this share of its alpha.
    #[inline]
    fn color(&self, share: f32) -> [u8; 4] {
        let share = if self.brush.is_hard() { share } else { share * self.share };
        let [r, g, b, a] = self.color.with_alpha(self.color.a.min(1.0) * share).premultiplied_bytes();
        [r, g, b, if self.brush.adds { 0 } else { a }]
    }

    /// With hard edges.
    pub(super) fn quad(&mut self, corners: [Vec2; 4], share: f32) {
        let color = self.color(share);
        let mut corners = corners.map(|corner| untextured(corner, color));
        set_uv(&mut corners, self.to_uv);
        self.sink.triangles(self.within, 4).push(corners);
    }

    /// A shape with hard edges.
    pub(super) fn solid(&mut self, points: impl ExactSizeIterator<Item = Vec2>, filling: Filling) {
        self.closed(points.map(|point| [point]), [self.color(1.0)], filling);
    }

    /// A shape whose spokes run from the outside of its fade to the inside.
    #[inline]
    pub(super) fn smooth(&mut self, spokes: impl ExactSizeIterator<Item = [Vec2; 2]>, filling: Filling) {
        self.closed(spokes, [CLEAR, self.color(1.0)], filling);
    }

    /// The same for a shape that may touch another, and whose fade runs inwards by [`seamless_inset`]. Two even fades
    /// would let the background through, so these are such that together they blend to any `alpha`.
    pub(super) fn seamless(
        &mut self,
        spokes: impl ExactSizeIterator<Item = [Vec2; 2]>,
        alpha: Option<f32>,
        filling: Filling,
    ) {
        let Some(alpha) = alpha.filter(|&alpha| seamless_inset(alpha) > 0.0) else {
            return self.smooth(spokes, filling);
        };
        let clear = 1.0 - alpha;
        let on_edge = 1.0 / (1.0 + clear.sqrt());
        let further_in = (1.0 - on_edge / 2.0) / (1.0 - alpha * on_edge / 2.0);
        let spokes =
            spokes.map(|[outer, inner]| [outer, outer.midpoint(inner), outer.lerp(inner, 0.75), inner]);
        self.closed(spokes, [CLEAR, self.color(on_edge), self.color(further_in), self.color(1.0)], filling);
    }

    /// A ring, from its ribs.
    #[inline]
    pub(super) fn ring(&mut self, ribs: impl ExactSizeIterator<Item = [Vec2; 4]>) {
        let color = self.color(1.0);
        match self.brush.is_hard() {
            true => self.closed(ribs.map(|[_, a, b, _]| [a, b]), [color; 2], Filling::None),
            false => self.closed(ribs, [CLEAR, color, color, CLEAR], Filling::None),
        }
    }

    /// A line of any length. A `closed` one ends with its first rib again, and an open one fades out across its end ribs.
    pub(super) fn ribbon(&mut self, ribs: &[[Vec2; 4]], closed: bool) {
        let color = self.color(1.0);
        for start in (0..ribs.len() - 1).step_by(MAX_RIBS) {
            let end = ribs.len().min(start + MAX_RIBS + 1);
            let part = ribs[start..end].iter().copied();
            if self.brush.is_hard() {
                self.open(part.map(|[_, a, b, _]| [a, b]), [color; 2], None);
                continue;
            }
            let (first, indices) = self.open(part, [CLEAR, color, color, CLEAR], None);
            let last = first + 4 * (end - start - 1) as u16;
            for (rib, is_end) in [(first, start == 0), (last, end == ribs.len())] {
                if is_end && !closed {
                    indices.extend_from_slice(&[rib, rib + 1, rib + 2, rib, rib + 2, rib + 3]);
                }
            }
        }
    }

    /// A line whose bands overlap. Its strongest parts come first, so that each pixel gets about the most that any band
    /// covers of it. Returns false, and draws nothing, if the sink cannot keep the later ones off those pixels.
    pub(super) fn tangled_ribbon(&mut self, ribs: &[[Vec2; 4]], closed: bool) -> bool {
        let total = 6 * ribs.len();
        if total > MAX_CORNERS || !self.sink.paint_each_pixel_once() {
            return false;
        }
        let (whole, half) = (self.color(1.0), self.color(0.5));
        let colors = if self.brush.is_hard() { [whole; 6] } else { [CLEAR, half, whole, whole, half, CLEAR] };
        let (corners, first, indices) = self.sink.triangles(self.within, total).reserve(total);
        for (corners, &[a, b, c, d]) in corners.as_chunks_mut::<6>().0.iter_mut().zip(ribs) {
            let places = [a, a.midpoint(b), b, c, c.midpoint(d), d];
            *corners = std::array::from_fn(|i| untextured(places[i], colors[i]));
        }
        set_uv(corners, self.to_uv);
        let last = first + total as u16 - 6;
        for left in [2, 1, 0] {
            let right = 4 - left;
            for rib in (first..last).step_by(6) {
                indices.extend_from_slice(&quad_between(rib + left, rib + 6 + left));
                if right != left {
                    indices.extend_from_slice(&quad_between(rib + right, rib + 6 + right));
                }
            }
            for rib in [first, last].into_iter().filter(|_| !closed && right != left) {
                indices.extend([left, left + 1, right, left, right, right + 1].map(|corner| rib + corner));
            }
        }
        true
    }

    #[inline(always)]
    fn closed<const N: usize>(
        &mut self,
        spokes: impl ExactSizeIterator<Item = [Vec2; N]>,
        colors: [[u8; 4]; N],
        filling: Filling,
    ) {
        let (count, step) = (spokes.len() as u16, N as u16);
        let center = if let Filling::FanFrom(center) = filling { Some(center) } else { None };
        let (first, indices) = self.open(spokes, colors, center);
        for band in 0..step - 1 {
            indices.extend_from_slice(&quad_between(first + step * (count - 1) + band, first + band));
        }
        let inner = |spoke: u16| first + step * spoke + step - 1;
        match filling {
            Filling::None => {}
            Filling::Fan => fan::<N>(indices, inner(0), inner(1), count - 2),
            Filling::FanFrom(_) => {
                let center = first + step * count;
                fan::<N>(indices, center, inner(0), count - 1);
                indices.extend_from_slice(&[center, inner(count - 1), inner(0)]);
            }
            Filling::Triangles(spokes) => indices.extend(spokes.iter().map(|&spoke| inner(spoke))),
        }
    }

    /// Writes the spokes, then any `center`, and the bands between neighbours. Returns the first corner's index.
    #[inline(always)]
    fn open<const N: usize>(
        &mut self,
        spokes: impl ExactSizeIterator<Item = [Vec2; N]>,
        colors: [[u8; 4]; N],
        center: Option<Vec2>,
    ) -> (u16, &mut Vec<u16>) {
        let count = spokes.len();
        let total = N * count + usize::from(center.is_some());
        let (corners, first, indices) = self.sink.triangles(self.within, total).reserve(total);
        for (corners, spoke) in corners.as_chunks_mut::<N>().0.iter_mut().zip(spokes) {
            *corners = std::array::from_fn(|i| untextured(spoke[i], colors[i]));
        }
        if let Some(center) = center {
            corners[total - 1] = untextured(center, colors[N - 1]);
        }
        set_uv(corners, self.to_uv);
        let bands = &const { band_pattern(N as u16) };
        for done in (0..count - 1).step_by(PATTERN_SPOKES) {
            let (part, offset) =
                (&bands[..6 * (N - 1) * PATTERN_SPOKES.min(count - 1 - done)], first + (N * done) as u16);
            indices.extend(part.iter().map(|index| index + offset));
        }
        (first, indices)
    }
}

/// How many pixels the fade of a shape that may touch another reaches inside its edge. An opaque one must cover each
/// pixel whose centre is inside it, which makes it a quarter of a pixel bolder.
pub(super) fn seamless_inset(alpha: f32) -> f32 {
    if alpha >= 1.0 { 0.0 } else { 0.5 }
}

/// The two triangles between a corner and its next, on each of two spokes.
#[inline(always)]
const fn quad_between(from: u16, to: u16) -> [u16; 6] {
    [from, from + 1, to + 1, from, to + 1, to]
}

/// The indices of the bands between spokes of so many corners, which is at most four.
const fn band_pattern(corners: u16) -> [u16; 18 * PATTERN_SPOKES] {
    let (mut pattern, mut at) = ([0; 18 * PATTERN_SPOKES], 0);
    while at < 6 * (corners as usize - 1) * PATTERN_SPOKES {
        let quad = (at / 6) as u16;
        let from = quad + quad / (corners - 1);
        pattern[at] = quad_between(from, from + corners)[at % 6];
        at += 1;
    }
    pattern
}

/// The indices of a fan whose rim has every `step`th corner. `u16::MAX` stands for its centre.
const fn fan_pattern(step: u16) -> [u16; 3 * PATTERN_SPOKES] {
    let (mut pattern, mut triangle) = ([u16::MAX; 3 * PATTERN_SPOKES], 0);
    while triangle < PATTERN_SPOKES {
        pattern[3 * triangle + 1] = triangle as u16 * step;
        pattern[3 * triangle + 2] = (triangle as u16 + 1) * step;
        triangle += 1;
    }
    pattern
}

/// `count` triangles around `center`, whose rim starts at `first` and has every `N`th corner.
#[inline(always)]
fn fan<const N: usize>(indices: &mut Vec<u16>, center: u16, first: u16, count: u16) {
    let (pattern, count) = (&const { fan_pattern(N as u16) }, usize::from(count));
    for done in (0..count).step_by(PATTERN_SPOKES) {
        let (part, offset) = (&pattern[..3 * PATTERN_SPOKES.min(count - done)], first + (N * done) as u16);
        indices.extend(part.iter().map(|&index| if index == u16::MAX { center } else { index + offset }));
    }
}

#[inline(always)]
fn untextured(position: Vec2, color: [u8; 4]) -> Corner {
    Corner { position, uv: Vec2::ZERO, color, bounds: UNTEXTURED }
}

#[inline(always)]
fn set_uv(corners: &mut [Corner], to_uv: Option<Affine2>) {
    if let Some(to_uv) = to_uv {
        corners.iter_mut().for_each(|corner| corner.uv = to_uv.transform_point2(corner.position));
    }
}

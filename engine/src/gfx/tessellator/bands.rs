//! Writes a shape's corners and indices.

use glam::{Affine2, Vec2, vec2};

use super::brush::Brush;
use crate::gfx::color::Color;
use crate::gfx::flat::{Corner, Triangles, UNTEXTURED};
use crate::gfx::space::Rect;

const CLEAR: [u8; 4] = [0; 4];
/// A longer line is written in parts.
const MAX_RIBS: usize = 2048;

/// Where a shape's triangles go.
pub(crate) trait Sink {
    /// Triangles with room for more `corners`, which will all lie `within` these pixels.
    fn triangles(&mut self, within: Rect, corners: usize) -> &mut Triangles;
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
    /// would let the background through, so these are such that together they blend to `alpha`.
    pub(super) fn seamless(
        &mut self,
        spokes: impl ExactSizeIterator<Item = [Vec2; 2]>,
        alpha: f32,
        filling: Filling,
    ) {
        if seamless_inset(alpha) == 0.0 {
            return self.smooth(spokes, filling);
        }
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
        indices.extend_from_slice(&band::<N>(first + step * (count - 1), first)[..6 * (N - 1)]);
        let inner = |spoke: u16| first + step * spoke + step - 1;
        match filling {
            Filling::None => {}
            Filling::Fan => fan(indices, inner(0), inner(1), step, count - 2),
            Filling::FanFrom(_) => {
                let center = first + step * count;
                fan(indices, center, inner(0), step, count - 1);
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
        let (count, step) = (spokes.len(), N as u16);
        let total = N * count + usize::from(center.is_some());
        let (corners, first, indices) = self.sink.triangles(self.within, total).reserve(total);
        for (corners, spoke) in corners.as_chunks_mut::<N>().0.iter_mut().zip(spokes) {
            *corners = std::array::from_fn(|i| untextured(spoke[i], colors[i]));
        }
        if let Some(center) = center {
            corners[total - 1] = untextured(center, colors[N - 1]);
        }
        set_uv(corners, self.to_uv);
        let (start, length) = (indices.len(), 6 * (N - 1));
        if length > 0 {
            indices.resize(start + length * (count - 1), 0);
            let mut next = band::<N>(first, first + step);
            for band in indices[start..].chunks_exact_mut(length) {
                band.copy_from_slice(&next[..length]);
                next = next.map(|index| index.wrapping_add(step));
            }
        }
        (first, indices)
    }
}

/// How many pixels the fade of a shape that may touch another reaches inside its edge. An opaque one must cover each
/// pixel whose centre is inside it, which makes it a quarter of a pixel bolder.
pub(super) fn seamless_inset(alpha: f32) -> f32 {
    if alpha >= 1.0 { 0.0 } else { 0.5 }
}

/// The triangles between two spokes of `N` corners, from their first indices. Only 6 × (`N` − 1) indices count.
#[inline(always)]
fn band<const N: usize>(from: u16, to: u16) -> [u16; 18] {
    let quad = [from, from + 1, to + 1, from, to + 1, to];
    std::array::from_fn(|index| quad[index % 6].wrapping_add((index / 6) as u16))
}

/// `count` triangles around `center`, whose rim starts at `first` and has every `step`th corner.
#[inline(always)]
fn fan(indices: &mut Vec<u16>, center: u16, first: u16, step: u16, count: u16) {
    let start = indices.len();
    indices.resize(start + 3 * usize::from(count), center);
    let mut rim = first;
    for triangle in indices[start..].as_chunks_mut::<3>().0 {
        triangle[1] = rim;
        rim += step;
        triangle[2] = rim;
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

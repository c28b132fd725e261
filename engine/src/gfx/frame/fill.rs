//! Fills an outline, so that it covers its true area and no pixel twice.

use glam::{Affine2, Vec2, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::{Corner, UNTEXTURED, hairline};
use crate::gfx::gl::Blend;
use crate::gfx::renderer::Scratch;
use crate::gfx::space::{NUDGE, Rect};

const CLEAR: [u8; 4] = [0; 4];

impl Frame<'_> {
    /// A mask has no partial pixels, and what a shader makes of one cannot be told from its coverage.
    pub(super) fn has_hard_shapes(&self) -> bool {
        self.hard_edges
            || self.pass.draws_mask()
            || (self.pass.blend == Blend::Replace && self.pass.shader.is_some())
    }

    /// `trace` gives the outline, and perhaps a hole's that runs the same way, in the frame's coordinates.
    /// A shape that was widened to be seen has a `share` below 1, and fades by it.
    pub(super) fn fill(&self, color: Color, share: f32, trace: impl FnOnce(&mut Vec<Vec2>, &mut Vec<Vec2>)) {
        self.fill_pixels(color, share, |outline, hole| {
            trace(outline, hole);
            for contour in [outline, hole] {
                contour.iter_mut().for_each(|point| *point = self.transform.transform_point2(*point));
            }
        });
    }

    pub(super) fn fill_pixels(
        &self,
        color: Color,
        share: f32,
        trace: impl FnOnce(&mut Vec<Vec2>, &mut Vec<Vec2>),
    ) {
        let mut scratch = self.renderer.borrow_mut().scratch.take().unwrap_or_default();
        let (outline, hole) = (&mut scratch.outline.points, &mut scratch.hole.points);
        outline.clear();
        hole.clear();
        trace(outline, hole);
        let is_finite = outline.iter().chain(&*hole).all(|point| point.is_finite());
        if is_finite
            && share > 0.0
            && Rect::around(outline.iter().copied()).inflate(1.0).overlaps(self.visible())
        {
            let (to_uv, hard) = (self.uv_mapping(outline), self.has_hard_shapes());
            let is_convex = scratch.outline.feather() && scratch.hole.feather_within(&scratch.outline);
            let mut draw = |frame: &Self, color: Color| match is_convex {
                true => frame.fill_convex(&scratch, color, to_uv),
                false => frame.fill_runs(&mut scratch, color, to_uv),
            };
            match hard {
                true => draw(self, color),
                false => self.with_soft_edges(color, |frame, color| draw(frame, faded(color, share))),
            }
        }
        self.renderer.borrow_mut().scratch = Some(scratch);
    }

    /// Whether a line of this width is one hard pixel wide, and so for [`hairline`](Self::hairline).
    pub(super) fn is_hairline(&self, width: f32) -> bool {
        self.has_hard_shapes() && width > 0.0 && width * self.zoom().max_element() < 1.5
    }

    /// `path` is in the frame's coordinates. A `nudge` keeps one that lies between two rows of pixels to one of them.
    pub(super) fn hairline(&self, path: impl Iterator<Item = Vec2>, closed: bool, nudge: f32, color: Color) {
        let mut scratch = self.renderer.borrow_mut().scratch.take().unwrap_or_default();
        let points = &mut scratch.outline.points;
        points.clear();
        points.extend(path.map(|point| self.transform.transform_point2(point) + vec2(nudge, 2.0 * nudge)));
        points.extend(points.first().copied().filter(|_| closed));
        if points.iter().all(|point| point.is_finite()) {
            let to_uv = self.uv_mapping(points);
            hairline(points, self.visible(), &mut scratch.pixels);
            scratch
                .pixels
                .iter()
                .for_each(|pixel| self.quad(Rect::at(pixel.as_vec2(), Vec2::ONE).corners(), color, to_uv));
        }
        self.renderer.borrow_mut().scratch = Some(scratch);
    }

    /// As [`fill_known`](Self::fill_known), for a shape that may touch another. Two edges that each cover a part of a
    /// pixel would leave a seam, so these fade such that together they blend to the colour's own alpha.
    pub(super) fn fill_seamless(
        &self,
        center: Vec2,
        color: Color,
        points: impl ExactSizeIterator<Item = (Vec2, Vec2)> + Clone,
        to_uv: Option<Affine2>,
    ) {
        if self.pass.blend == Blend::Replace {
            // What is replaced twice is no different, so each covers its edge whole.
            let spokes = points.map(|(point, out)| [center + point + out, center + point]);
            return self.with_soft_edges(color, |frame, color| {
                frame.loops(spokes.clone(), [CLEAR, color.premultiplied_bytes()], true, to_uv)
            });
        }
        let clear = 1.0 - color.a.clamp(0.0, 1.0);
        let on_edge = 1.0 - clear.sqrt();
        let alphas = [0.0, on_edge, 1.0 - clear / (1.0 - on_edge / 2.0), 1.0 - clear];
        let spokes = points.map(|(point, out)| [1.0, 0.0, -0.5, -1.0].map(|way| center + point + out * way));
        self.loops(spokes, alphas.map(|alpha| color.with_alpha(alpha).premultiplied_bytes()), true, to_uv);
    }

    /// Whether [`fill_known`](Self::fill_known) can serve.
    pub(super) fn has_plain_shapes(&self) -> bool {
        self.pass.shader.is_none() && self.pass.blend != Blend::Replace && !self.has_hard_shapes()
    }

    /// The short way, for the commonest shapes. Each point comes with its miter, and lies within `reach`
    /// of `center`, from which it is measured in pixels.
    #[inline]
    pub(super) fn fill_known(
        &self,
        center: Vec2,
        reach: f32,
        color: Color,
        share: f32,
        points: impl ExactSizeIterator<Item = (Vec2, Vec2)>,
    ) {
        let around = Rect::from_center(center, Vec2::splat(2.0 * reach + 2.0));
        if share > 0.0 && around.end().is_finite() && around.overlaps(self.pass.clip) {
            let spokes = points.map(|(point, out)| [center + point + out, center + point - out]);
            self.loops(spokes, [CLEAR, faded(color, share).premultiplied_bytes()], true, None);
        }
    }

    fn fill_convex(&self, Scratch { outline, hole, .. }: &Scratch, color: Color, to_uv: Option<Affine2>) {
        let color = color.premultiplied_bytes();
        let outer = outline.points.iter().copied().zip(outline.miters.iter().copied());
        let inner = hole.points.iter().copied().zip(hole.miters.iter().copied());
        match (hole.points.is_empty(), self.has_hard_shapes()) {
            (true, true) => self.loops(outer.map(|(point, _)| [point]), [color], true, to_uv),
            (true, false) => {
                self.loops(outer.map(|(point, out)| [point + out, point - out]), [CLEAR, color], true, to_uv)
            }
            (false, true) => self.loops(outer.zip(inner).map(|(a, b)| [a.0, b.0]), [color; 2], false, to_uv),
            (false, false) => {
                let across = |((a, a_out), (b, b_out)): ((Vec2, Vec2), (Vec2, Vec2))| {
                    let (from, to) = (a - a_out, b + b_out);
                    // In a ring of just one pixel, the two fades meet.
                    let [from, to] =
                        if (from - to).dot(a_out) < 0.0 { [from.midpoint(to); 2] } else { [from, to] };
                    [a + a_out, from, to, b - b_out]
                };
                self.loops(outer.zip(inner).map(across), [CLEAR, color, color, CLEAR], false, to_uv);
            }
        }
    }

    /// Fills the bands between `N` loops that lie in each other, and with `core` also the inside of the last.
    fn loops<const N: usize>(
        &self,
        spokes: impl ExactSizeIterator<Item = [Vec2; N]>,
        colors: [[u8; 4]; N],
        core: bool,
        to_uv: Option<Affine2>,
    ) {
        let (count, mut renderer) = (spokes.len(), self.renderer.borrow_mut());
        let (corners, first, indices) =
            renderer.batch_for(self.id, &self.pass, None, N * count).0.reserve(N * count);
        for (corners, spoke) in corners.as_chunks_mut::<N>().0.iter_mut().zip(spokes) {
            *corners = std::array::from_fn(|i| untextured(spoke[i], colors[i], to_uv));
        }
        let (step, last) = (N as u16, N as u16 - 1);
        let mut before = first + step * (count as u16 - 1);
        for spoke in (0..count as u16).map(|index| first + step * index) {
            for (a, b) in (0..last).map(|band| (before + band, spoke + band)) {
                indices.extend_from_slice(&[a, a + 1, b + 1, a, b + 1, b]);
            }
            if core && spoke > first + step {
                indices.extend_from_slice(&[first + last, before + last, spoke + last]);
            }
            before = spoke;
        }
    }

    fn fill_runs(
        &self,
        Scratch { outline, hole, coverage, .. }: &mut Scratch,
        color: Color,
        to_uv: Option<Affine2>,
    ) {
        let outline = &mut outline.points;
        if let [first, ..] = hole.points[..] {
            // One outline does for both: over to the hole, round it backwards, and back again.
            outline.extend([outline[0], first]);
            outline.extend(hole.points.drain(..).rev());
        }
        if self.has_hard_shapes() {
            // Or a line of one pixel between two rows would cover exactly half of each.
            outline.iter_mut().for_each(|point| *point += NUDGE);
        }
        coverage.runs(outline, self.visible(), self.has_hard_shapes(), |pixels, share| {
            self.quad(pixels.corners(), faded(color, share), to_uv);
        });
    }

    /// In pixels, with hard edges.
    pub(super) fn quad(&self, corners: [Vec2; 4], color: Color, to_uv: Option<Affine2>) {
        let (color, mut renderer) = (color.premultiplied_bytes(), self.renderer.borrow_mut());
        renderer
            .batch_for(self.id, &self.pass, None, 4)
            .0
            .push(corners.map(|corner| untextured(corner, color, to_uv)));
    }

    /// From pixels to a uv that runs across the box around `outline`. Only a game's own shader reads it.
    pub(super) fn uv_mapping(&self, outline: &[Vec2]) -> Option<Affine2> {
        self.pass.shader.as_ref()?;
        let to_frame = self.transform.inverse();
        let around = Rect::around(outline.iter().map(|&point| to_frame.transform_point2(point)));
        let size = around.size().max(Vec2::splat(1e-6)) * vec2(1.0, -1.0);
        Some(
            Affine2::from_scale(size.recip())
                * Affine2::from_translation(-vec2(around.x, around.end().y))
                * to_frame,
        )
    }
}

fn faded(color: Color, share: f32) -> Color {
    color.with_alpha(color.a.min(1.0) * share)
}

fn untextured(position: Vec2, color: [u8; 4], to_uv: Option<Affine2>) -> Corner {
    let uv = to_uv.map_or(Vec2::ZERO, |to_uv| to_uv.transform_point2(position));
    Corner { position, uv, color, bounds: UNTEXTURED }
}

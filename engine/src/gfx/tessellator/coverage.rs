//! How much of each pixel an outline covers, by the non-zero rule. zeno, which draws the glyphs, finds that.

use glam::{DVec2, Vec2, vec2};
use swash::zeno::{Command, Mask, Scratch};

use crate::gfx::space::Rect;

/// zeno searches along a row for each pixel that an edge touches. So an outline whose edges touch this many
/// in an average row…
const CROWDED: f32 = 256.0;
/// …is done in strips of this width.
const STRIP: f32 = 32.0;
/// An edge that is walked there and back may leave this much of 255.
const ROUNDING: u8 = 3;

/// Its memory is reused.
#[derive(Default)]
pub(super) struct Coverage {
    rasteriser: Scratch,
    clipped: Vec<Vec2>,
    path: Vec<Command>,
    mask: Vec<u8>,
}

impl Coverage {
    /// Gives each run of pixels within `visible` that are covered alike, and its share. With `hard`, a
    /// pixel is covered wholly or not at all.
    pub(super) fn runs(
        &mut self,
        outline: &[Vec2],
        visible: Rect,
        hard: bool,
        mut run: impl FnMut(Rect, f32),
    ) {
        let around = Rect::around(outline.iter().copied());
        let (start, end) =
            (around.position().floor().max(visible.position()), around.end().ceil().min(visible.end()));
        if !start.cmplt(end).all() {
            return;
        }
        let touched: f32 =
            outline.windows(2).map(|edge| (edge[1] - edge[0]).abs().min(end - start).element_sum()).sum();
        let width = if touched / (end.y - start.y) > CROWDED { STRIP } else { end.x - start.x };
        for left in (start.x as i32..end.x as i32).step_by(width as usize).map(|left| left as f32) {
            let strip = Rect::new(left, start.y, width.min(end.x - left), end.y - start.y);
            self.rasterise(outline, strip);
            for (y, row) in self.mask.chunks_exact(strip.w as usize).enumerate() {
                let mut x = 0;
                while let Some(&level) = row.get(x) {
                    let (first, share) = (x, share(level, hard));
                    while row.get(x).is_some_and(|&next| self::share(next, hard) == share) {
                        x += run_length(&row[x..]);
                    }
                    if share > 0 {
                        let pixels = Rect::at(
                            strip.position() + vec2(first as f32, y as f32),
                            vec2((x - first) as f32, 1.0),
                        );
                        run(pixels, f32::from(share) / 255.0);
                    }
                }
            }
        }
    }

    fn rasterise(&mut self, outline: &[Vec2], area: Rect) {
        clip(outline, area, &mut self.clipped);
        let mut points = self.clipped.iter().map(|&point| (point - area.position()).to_array().into());
        self.path.clear();
        self.path.extend(points.next().map(Command::MoveTo));
        self.path.extend(points.map(Command::LineTo));
        self.mask.clear();
        self.mask.resize(area.w as usize * area.h as usize, 0);
        Mask::with_scratch(&self.path, &mut self.rasteriser)
            .size(area.w as u32, area.h as u32)
            .render_into(&mut self.mask, None);
    }
}

fn share(level: u8, hard: bool) -> u8 {
    match level {
        _ if hard => (level / 128) * 255,
        ..=ROUNDING => 0,
        _ if level >= 255 - ROUNDING => 255,
        _ => level,
    }
}

/// How many bytes equal the first.
fn run_length(row: &[u8]) -> usize {
    let whole = 16 * row.as_chunks::<16>().0.iter().take_while(|chunk| **chunk == [row[0]; 16]).count();
    whole + row[whole..].iter().take_while(|&&level| level == row[0]).count()
}

/// Presses what lies outside `area` onto its border, which changes nothing inside. zeno would walk all of
/// it, in 24 bits.
fn clip(outline: &[Vec2], area: Rect, clipped: &mut Vec<Vec2>) {
    let (start, end) = (area.position(), area.end());
    let side = |point: Vec2| point.cmplt(start).bitmask() | point.cmpgt(end).bitmask() << 2;
    clipped.clear();
    let mut push = |point: Vec2| {
        let point = point.clamp(start, end);
        match clipped[..] {
            [.., a, ref mut b] if (a.cmpeq(*b) & point.cmpeq(*b)).any() => *b = point,
            _ => clipped.push(point),
        }
    };
    for (&from, &to) in outline.iter().cycle().skip(outline.len() - 1).zip(outline) {
        if side(from) != side(to) {
            let (from, along): (DVec2, _) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
            let [[a, b], [c, d]] = [start, end].map(|corner| ((corner.as_dvec2() - from) / along).to_array());
            let mut crossings = [a, b, c, d];
            crossings.sort_by(f64::total_cmp);
            let within = crossings.into_iter().filter(|share| (0.0..=1.0).contains(share));
            within.for_each(|share| push((from + along * share).as_vec2()));
        }
        push(to);
    }
}

//! Works out the sound between its frames, with a low-pass filter: a windowed sinc, kept as a table.
//!
//! Without the filter, a change of rate adds tones that are not in the file. The filter removes all above half of the lower
//! of the two rates. It has no state, so a voice's place is only a number, and can be copied.

use std::f64::consts::PI;
use std::sync::OnceLock;

use crate::system::{Stereo, with_simd};

/// How many frames go into each output frame, for a step of 1 or less. A longer step needs more, in proportion.
const MIN_WIDTH: usize = 24;
/// The first four filters. Each further four are twice as wide.
const WIDTHS: [usize; 4] = [MIN_WIDTH, 28, 32, 40];
/// The last is for a step of 64: the highest pitch of a 192 kHz file.
const FILTERS: usize = 25;
/// How many frames the narrowest filter and the widest read on each side of a place.
pub(super) const MIN_REACH: usize = taps(0) / 2;
pub(super) const MAX_REACH: usize = taps(FILTERS - 1) / 2;
/// The narrowest filter has a row of weights for this many places between two frames. Rounding a place to its row then adds
/// noise below -60 dB. A wider filter is smoother, and needs fewer rows.
const MAX_ROWS: usize = 1024;
/// With `MIN_WIDTH`, these two make the filter flat up to 0.34 of the lower rate, and 61 dB down from 0.5 on.
const CUTOFF: f64 = 0.415;
const WINDOW_SHAPE: f64 = 6.0;
/// The inner loop counts in 2⁻³² of a frame, because turning a float into an index is slow.
const ONE: f64 = (1_u64 << 32) as f64;

pub(super) struct Filter {
    /// The weights in a row.
    pub taps: usize,
    /// Row `n` is for a place `n / rows` past a frame. The table has one more row, for a place that rounds up.
    rows: u64,
    weights: Vec<[f32; 8]>,
}

/// Buffers that are kept only so that mixing need not allocate.
#[derive(Default)]
pub(super) struct Scratch {
    /// The input of [`Filter::resample`].
    pub frames: Vec<Stereo>,
    left: Vec<f32>,
    right: Vec<f32>,
    /// Four partial sums for each ear of each output frame.
    sums: Vec<[[f32; 4]; 2]>,
}

const fn width(index: usize) -> usize {
    WIDTHS[index % 4] << (index / 4)
}

/// The inner loop takes eight at a time.
const fn taps(index: usize) -> usize {
    width(index).next_multiple_of(8)
}

fn index_for(step: f64) -> usize {
    (0..FILTERS).find(|&index| width(index) as f64 >= step * MIN_WIDTH as f64).unwrap_or(FILTERS - 1)
}

/// How many input frames the filter for `step` reads on each side of the position that it samples.
pub(super) fn reach(step: f64) -> usize {
    taps(index_for(step)) / 2
}

impl Filter {
    /// Each table is made when it is first needed.
    pub(super) fn for_step(step: f64) -> &'static Self {
        static CACHE: [OnceLock<Filter>; FILTERS] = [const { OnceLock::new() }; FILTERS];
        let index = index_for(step);
        CACHE[index].get_or_init(|| Self::new(width(index), taps(index)))
    }

    fn new(width: usize, taps: usize) -> Self {
        let (rows, mut weights) = (MAX_ROWS * MIN_WIDTH / width, Vec::new());
        for row in 0..=rows {
            let place = (taps / 2 - 1) as f64 + row as f64 / rows as f64;
            let row = Vec::from_iter((0..taps).map(|tap| weight(2.0 * (tap as f64 - place) / width as f64)));
            let sum: f64 = row.iter().sum();
            weights
                .extend(row.as_chunks::<8>().0.iter().map(|eight| eight.map(|weight| (weight / sum) as f32)));
        }
        Self { taps, rows: rows as u64, weights }
    }

    /// Fills `out` with the sound at a series of places in `scratch.frames`. The first is `start` frames past frame
    /// `taps / 2 - 1`. The step from each to the next moves in a straight line between the two `steps`.
    pub(super) fn resample(&self, scratch: &mut Scratch, start: f64, steps: [f64; 2], out: &mut [Stereo]) {
        let Scratch { frames, left, right, sums } = scratch;
        left.resize(frames.len(), 0.0);
        right.resize(frames.len(), 0.0);
        sums.resize(out.len(), Default::default());
        let change = (steps[1] - steps[0]) / out.len() as f64;
        let motion = [start, steps[0] + change / 2.0, change].map(|frames| (frames * ONE) as i64);
        with_simd(
            #[inline(always)]
            move || {
                let mut is_stereo = false;
                for ((left, right), frame) in left.iter_mut().zip(right.iter_mut()).zip(frames.iter()) {
                    *left = frame.x;
                    *right = frame.y;
                    is_stereo |= frame.x != frame.y;
                }
                // Most effects are mono, which takes half of the work.
                match is_stereo {
                    true => self.add_up::<true>(left, right, motion, sums),
                    false => self.add_up::<false>(left, left, motion, sums),
                }
                for (frame, [l, r]) in out.iter_mut().zip(sums.iter()) {
                    *frame = Stereo { x: l[0] + l[1] + l[2] + l[3], y: r[0] + r[1] + r[2] + r[3] };
                }
            },
        );
    }

    /// Nearly all of the mixer's time is spent here. The products are written out, because a debug build would make calls
    /// for each turn of a loop. The sums stay apart, because only then does an optimised build use SIMD.
    #[inline(always)]
    fn add_up<const IS_STEREO: bool>(
        &self,
        left: &[f32],
        right: &[f32],
        motion: [i64; 3],
        sums: &mut [[[f32; 4]; 2]],
    ) {
        let ([mut place, mut step, change], count) = (motion, self.taps / 8);
        for sum in sums {
            let row = ((place as u32 as u64 * self.rows + (1 << 31)) >> 32) as usize;
            let first = (place >> 32) as usize;
            let weights = &self.weights[row * count..row * count + count];
            let left = left[first..first + 8 * count].as_chunks().0;
            let right = if IS_STEREO { right[first..first + 8 * count].as_chunks().0 } else { left };
            let (mut l, mut r, mut index) = ([0.0; 4], [0.0; 4], 0);
            while index < count {
                add_products(&mut l, &left[index], &weights[index]);
                if IS_STEREO {
                    add_products(&mut r, &right[index], &weights[index]);
                }
                index += 1;
            }
            *sum = [l, if IS_STEREO { r } else { l }];
            place += step;
            step += change;
        }
    }
}

#[inline(always)]
fn add_products(sums: &mut [f32; 4], a: &[f32; 8], b: &[f32; 8]) {
    sums[0] += a[0] * b[0] + a[4] * b[4];
    sums[1] += a[1] * b[1] + a[5] * b[5];
    sums[2] += a[2] * b[2] + a[6] * b[6];
    sums[3] += a[3] * b[3] + a[7] * b[7];
}

/// The filter's shape, which reaches from an `x` of -1 to 1. The window is close to Kaiser's, but needs no Bessel function.
fn weight(x: f64) -> f64 {
    let angle = PI * CUTOFF * MIN_WIDTH as f64 * x;
    let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
    if x.abs() <= 1.0 { sinc * (WINDOW_SHAPE * (1.0 - x * x).sqrt()).cosh() } else { 0.0 }
}

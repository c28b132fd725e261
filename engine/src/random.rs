//! Random numbers that are the same on every platform and in every version.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

/// A small generator of random numbers, for games and not for cryptography.
/// A seed gives the same numbers on every platform.
///
/// [`Context::random`](crate::Context::random) is the run's own generator. It gives the same numbers in a replay, and
/// after going back in time.
///
/// ```
/// # let random = &engine::Random::new(7);
/// // In a game: `let random = ctx.random();`
/// let damage = random.range(1..=6);
/// let angle = random.range(0.0..std::f32::consts::TAU);
/// let loot = if random.chance(0.25) { random.choose(&["sword", "potion"]) } else { None };
/// let mut deck = [1, 2, 3, 4];
/// random.shuffle(&mut deck);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
pub struct Random(Cell<u64>);

pack_as!(Random as u64, |random| random.0.get(), |seed| Some(Random::new(seed)));

impl Random {
    /// Makes a generator of your own, for example for a level that must depend only on its seed.
    pub const fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    /// A number in `range`: `0..10`, `1..=6` or `-1.0..1.0`. Each is equally likely. An empty range gives its start.
    pub fn range<T>(&self, range: impl Bounds<T>) -> T {
        range.pick(self)
    }

    /// True with this `probability`, from 0 (never) to 1 (always).
    pub fn chance(&self, probability: f32) -> bool {
        self.fraction() < f64::from(probability)
    }

    /// One of `items`, or `None` if there are none.
    pub fn choose<'a, T>(&self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// Puts `items` in a random order. Each order is equally likely.
    pub fn shuffle<T>(&self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.range(0..=index));
        }
    }

    /// The SplitMix64 algorithm.
    fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
        mix(mix(mix(self.0.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
    }

    /// A number from 0 to `max`, both included. A larger one is thrown away, since scaling it would favour some numbers.
    fn up_to(&self, max: u64) -> u64 {
        loop {
            let drawn = self.bits().checked_shr(max.leading_zeros()).unwrap_or(0);
            if drawn <= max {
                return drawn;
            }
        }
    }

    /// A number that is at least 0, and below 1.
    fn fraction(&self) -> f64 {
        (self.bits() >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / (1_u64 << f64::MANTISSA_DIGITS) as f64
    }
}

/// Runs a game's `code` with this thread's `fastrand` set to `state`, and then stores the new state there. So the game's
/// numbers replay, even if other crates use that generator between two hooks.
pub(crate) fn with_fastrand<T>(state: &Cell<u64>, code: impl FnOnce() -> T) -> T {
    let outer = fastrand::get_seed();
    fastrand::seed(state.get());
    let result = code();
    state.set(fastrand::get_seed());
    fastrand::seed(outer);
    result
}

/// A range of integers or floats. It is public only so that [`Random::range`] can name it.
#[allow(unreachable_pub)]
pub trait Bounds<T> {
    fn pick(self, random: &Random) -> T;
}

/// An integer or a float. [`Bounds`] is generic over this trait,
/// so that Rust infers a literal's type from how the result is used.
#[allow(unreachable_pub)]
pub trait Number: Copy + PartialOrd {
    /// A number from `start` to `end`. The caller ensures that `start` is less than `end`.
    fn between(start: Self, end: Self, includes_end: bool, random: &Random) -> Self;
}

impl<T: Number> Bounds<T> for Range<T> {
    fn pick(self, random: &Random) -> T {
        if self.is_empty() { self.start } else { T::between(self.start, self.end, false, random) }
    }
}

impl<T: Number> Bounds<T> for RangeInclusive<T> {
    fn pick(self, random: &Random) -> T {
        let (start, end) = self.into_inner();
        if start < end { T::between(start, end, true, random) } else { start }
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            fn between(start: Self, end: Self, includes_end: bool, random: &Random) -> Self {
                // Always use 64 bits, so that a browser gives the same numbers although its `usize` has only 32.
                let max = end.abs_diff(start) as u64 - u64::from(!includes_end);
                start.wrapping_add(random.up_to(max) as Self)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Number for $type {
            fn between(start: Self, end: Self, includes_end: bool, random: &Random) -> Self {
                let share = random.fraction();
                let number = (f64::from(start) * (1.0 - share) + f64::from(end) * share) as Self;
                // Clamp it, since rounding can reach either end.
                number.min(if includes_end { end } else { end.next_down() }).max(start)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
floats!(f32 f64);

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_numbers_are_pinned_and_do_not_depend_on_the_width_of_a_type() {
        // SplitMix64's published first number for the seed 0.
        assert_eq!(Random::new(0).range(0..=u64::MAX), 0xe220_a839_7b1d_cdaf);
        let (narrow, wide) = (Random::new(9), Random::new(9));
        assert!((1..200).all(|end| narrow.range(0..end) as u64 == wide.range(0..u64::from(end as u32))));
        let mut deck = [0, 1, 2, 3, 4, 5];
        Random::new(1).shuffle(&mut deck);
        assert_eq!((deck, Random::new(0).range(0.0..1.0_f32)), ([0, 1, 2, 5, 3, 4], 0.883_310_8));
    }

    #[test]
    fn every_number_of_a_range_comes_about_as_often_and_no_other_does() {
        let (random, mut counts) = (Random::new(3), BTreeMap::new());
        for _ in 0..60_000 {
            let mut order = [0_i8, 1, 2];
            random.shuffle(&mut order);
            *counts.entry(format!("{order:?}")).or_insert(0) += 1;
            *counts.entry(random.range(-3..3_i8).to_string()).or_insert(0) += 1;
            *counts.entry("a sixth".into()).or_insert(0) += u32::from(random.chance(1.0 / 6.0));
            assert!((1.0..1.000_000_2).contains(&random.range(1.0..1.000_000_2_f32)));
        }
        assert!(
            counts.len() == 13 && counts.values().all(|count| (9_600..10_400).contains(count)),
            "{counts:?}"
        );
    }

    #[test]
    fn empty_and_extreme_ranges_do_not_panic() {
        let (random, low) = (Random::new(0), 3);
        assert_eq!([random.range(5..5), random.range(5..low), random.range(7..=7)], [5, 5, 7]);
        assert_eq!(
            (random.choose::<u8>(&[]), random.chance(f32::NAN), random.chance(1.0)),
            (None, false, true)
        );
        assert!(random.range(f64::MIN..f64::MAX).is_finite() && random.range(i64::MIN..i64::MAX) < i64::MAX);
    }
}

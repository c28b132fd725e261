//! Moments and spans, in whole nanoseconds. They can hold 292 years.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use std::time::Duration;

/// A length of time. Unlike a `Duration` it is signed, so "early" needs no special case.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span(i64);

/// A point on a platform's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(Span);

impl Span {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) const fn nanos(nanos: i64) -> Self {
        Self(nanos)
    }

    pub(crate) const fn micros(micros: i64) -> Self {
        Self(micros.saturating_mul(1_000))
    }

    pub(crate) const fn millis(millis: i64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    pub(crate) const fn secs(secs: i64) -> Self {
        Self(secs.saturating_mul(1_000_000_000))
    }

    pub(crate) fn from_secs(secs: f64) -> Self {
        Self::secs(1) * secs
    }

    pub(crate) fn period_of(hertz: f64) -> Self {
        Self::from_secs(hertz.recip())
    }

    pub(crate) const fn as_nanos(self) -> i64 {
        self.0
    }

    pub(crate) fn as_secs_f64(self) -> f64 {
        self / Self::secs(1)
    }

    pub(crate) fn as_secs(self) -> f32 {
        self.as_secs_f64() as f32
    }

    /// The same span as a `Duration`. A negative span gives zero.
    #[allow(dead_code, reason = "a browser never sleeps")]
    pub(crate) fn as_duration(self) -> Duration {
        Duration::from_nanos(self.0.max(0) as u64)
    }

    pub(crate) fn abs(self) -> Self {
        self.max(-self)
    }

    /// The nearest whole number of periods. A negative span gives 0.
    pub(crate) fn in_periods(self, period: Self) -> u32 {
        (self / period).round() as u32
    }
}

impl Moment {
    /// Where the clock starts.
    pub(crate) const ORIGIN: Self = Self(Span::ZERO);
}

/// Every operation saturates, because drivers and recordings can give any time at all.
macro_rules! operators {
    ($($trait:ident::$method:ident($a:ident: $left:ty, $b:ident: $right:ty) -> $output:ty = $body:expr;)*) => {$(
        impl $trait<$right> for $left {
            type Output = $output;

            fn $method(self, $b: $right) -> $output {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    Add::add(a: Span, b: Span) -> Span = Span(a.0.saturating_add(b.0));
    Sub::sub(a: Span, b: Span) -> Span = Span(a.0.saturating_sub(b.0));
    Mul::mul(a: Span, count: u32) -> Span = Span(a.0.saturating_mul(count.into()));
    Mul::mul(a: Span, factor: f64) -> Span = Span((a.0 as f64 * factor).round() as i64);
    Div::div(a: Span, count: u32) -> Span = Span(a.0 / i64::from(count));
    Div::div(a: Span, b: Span) -> f64 = a.0 as f64 / b.0 as f64;
    Add::add(a: Moment, b: Span) -> Moment = Moment(a.0 + b);
    Sub::sub(a: Moment, b: Span) -> Moment = Moment(a.0 - b);
    Sub::sub(a: Moment, b: Moment) -> Span = a.0 - b.0;
}

impl Neg for Span {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Span {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Span {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Span {
    fn sum<I: Iterator<Item = Self>>(spans: I) -> Self {
        spans.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ms", self.as_secs_f64() * 1e3)
    }
}

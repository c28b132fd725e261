//! A digest of what a game draws in one frame, by which a replay that has become another game is noticed.
//!
//! It is taken from the calls' arguments, so it is the same on every driver, and for a frame that is not seen. The
//! order of the calls does not count, and neither does text, which may show such things as the frame rate.

use std::cell::Cell;

use glam::Vec2;

use super::Frame;
use crate::gfx::color::Color;

#[derive(Default)]
pub(crate) struct Tally {
    is_on: Cell<bool>,
    sum: Cell<u64>,
    /// The game has read its frame times, which differ in each replay.
    pub has_read_stats: Cell<bool>,
}

/// While this lives, nothing is added: one public drawing call may make others.
pub(super) struct Muted<'a>(&'a Tally);

impl Drop for Muted<'_> {
    fn drop(&mut self) {
        self.0.is_on.set(true);
    }
}

impl Tally {
    pub(crate) fn set_on(&self, is_on: bool) {
        self.is_on.set(is_on);
    }

    /// Returns the digest, and starts the next.
    pub(crate) fn take(&self) -> u64 {
        self.sum.take()
    }

    /// What follows in this hook is probably a graph of the frame times, unless nothing has been drawn yet.
    pub(crate) fn note_stats(&self) {
        self.has_read_stats.set(true);
        if self.sum.get() != 0 {
            self.is_on.set(false);
        }
    }

    #[cold]
    fn add(&self, numbers: &mut dyn Iterator<Item = Vec2>) {
        let mix = |hash: u64, pair: Vec2| {
            let bits = u64::from(pair.x.to_bits()) << 32 | u64::from(pair.y.to_bits());
            let product = (hash ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 32
        };
        self.sum.set(self.sum.get().wrapping_add(numbers.fold(1, mix)));
    }
}

impl<'a> Frame<'a> {
    /// Each public drawing call starts with this, before it looks at the clip, and keeps the result until it returns.
    #[inline(always)]
    #[must_use]
    pub(super) fn tally<I: IntoIterator<Item = Vec2>>(
        &self,
        color: Color,
        arguments: impl FnOnce() -> I,
    ) -> Option<Muted<'a>> {
        let muted = self.untallied()?;
        let (axes, Color { r, g, b, a }) = (self.transform.matrix2, color);
        let common = [axes.x_axis, axes.y_axis, self.transform.translation, Vec2::new(r, g), Vec2::new(b, a)];
        muted.0.add(&mut common.into_iter().chain(arguments()));
        Some(muted)
    }

    /// The same for a call that does not count.
    #[inline(always)]
    #[must_use]
    pub(super) fn untallied(&self) -> Option<Muted<'a>> {
        let tally = &self.ctx.tally;
        tally.is_on.get().then(|| {
            tally.is_on.set(false);
            Muted(tally)
        })
    }
}

//! A digest of what a game draws in one frame, by which a replay that has become another game is noticed.
//!
//! It is taken from the calls' arguments, so it is the same on every driver, and for a frame that is not seen. The
//! order of the calls does not count, and neither does text, which may show such things as the frame rate.

use std::cell::{Cell, RefCell};

use glam::Vec2;

use super::{Frame, Sighting};
use crate::gfx::color::Color;
use crate::gfx::space::Rect;

#[derive(Default)]
pub(crate) struct Tally {
    is_on: Cell<bool>,
    sum: Cell<u64>,
    /// The game has read its frame times, which differ in each replay.
    pub has_read_stats: Cell<bool>,
    /// `None` unless a playtest is looking at this frame.
    sightings: RefCell<Option<Vec<Sighting>>>,
}

/// While this lives, nothing is added: one public drawing call may make others.
pub(super) struct Muted<'a>(&'a Tally);

impl Muted<'_> {
    pub(super) fn wants_sightings(&self) -> bool {
        self.0.wants_sightings()
    }
}

impl Drop for Muted<'_> {
    fn drop(&mut self) {
        self.0.is_on.set(true);
    }
}

impl Tally {
    pub(crate) fn set_on(&self, is_on: bool) {
        self.is_on.set(is_on);
    }

    pub(crate) fn wants_sightings(&self) -> bool {
        cfg!(debug_assertions) && self.sightings.borrow().is_some()
    }

    /// Starts a new digest too.
    pub(crate) fn begin_sightings(&self) {
        self.take();
        self.sightings.replace(Some(Vec::new()));
    }

    pub(crate) fn end_sightings(&self) -> Vec<Sighting> {
        self.sightings.take().unwrap_or_default()
    }

    pub(super) fn add_sighting(&self, sighting: Sighting) {
        if let Some(sightings) = &mut *self.sightings.borrow_mut() {
            sightings.push(sighting);
        }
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

    /// Like `tally`, for a shape that lies within `area`.
    #[inline(always)]
    #[must_use]
    pub(super) fn tally_shape<I: IntoIterator<Item = Vec2>>(
        &self,
        color: Color,
        area: impl FnOnce() -> Rect,
        arguments: impl FnOnce() -> I,
    ) -> Option<Muted<'a>> {
        let muted = self.tally(color, arguments)?;
        if muted.wants_sightings() {
            self.sight_shape(area(), color);
        }
        Some(muted)
    }

    /// Like `tally`, for a shape that is made of `points`.
    #[inline(always)]
    #[must_use]
    pub(super) fn tally_points<I: Iterator<Item = Vec2>>(
        &self,
        color: Color,
        points: impl Fn() -> I,
    ) -> Option<Muted<'a>> {
        self.tally_shape(color, || Rect::around(points()), &points)
    }

    /// Like `tally`, for a drawing call that is left out of the checksum.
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

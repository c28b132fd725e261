//! The part of each period in which a compositor may take its frames. It is assumed when there are no frame
//! timestamps.
//!
//! A frame that is ready near the latch may be just before it or just after it, and so may be shown one period early
//! or late.

use crate::pacer::Latch;
use crate::time::Span;

/// The guard after a vblank on Windows. Its compositor starts at the vblank, but its thread may wake this late.
const AFTER_ON_WAKING: Span = Span::micros(1500);
/// The guard after a vblank elsewhere. Mutter on X11 starts 2 ms after the vblank.
const AFTER: Span = Span::micros(2500);
/// The guard before a vblank. A compositor that draws just in time starts about this long before it.
const BEFORE: Span = Span::micros(3200);
/// The max guards, as shares of a period, so that a fast display still has some time left to swap in.
const MAX_AFTER_SHARE: f64 = 0.4;
const MAX_BEFORE_SHARE: f64 = 0.2;
/// After a late frame, the needed slack becomes that frame's slack plus this share of a period. It rises by at most
/// two such steps at once, since the frame may have been late for another reason.
const STEP: f64 = 0.125;
/// Each frame shortens the needed slack by this share of a period, in case the compositor has gone. That undoes one
/// step in a minute or two.
const DECAY: f64 = STEP / 4096.0;

/// How far a frame's swap, and the end of its drawing, must stay from each vblank.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::pacer) struct Guard {
    pub before: Span,
    pub after: Span,
}

impl Guard {
    pub(super) fn new(latch: Latch, period: Span) -> Self {
        let (before, after) = (BEFORE.min(period * MAX_BEFORE_SHARE), AFTER.min(period * MAX_AFTER_SHARE));
        match latch {
            Latch::AfterVblank => Self { before: Span::ZERO, after: after.min(AFTER_ON_WAKING) },
            Latch::BeforeVblank => Self { before, after: Span::ZERO },
            Latch::EitherSide => Self { before, after },
        }
    }
}

/// Learns how long before its vblank a frame that the driver holds must be ready.
///
/// A frame that misses the latch delays all later frames equally, so motion stays smooth. But if the driver's queue
/// is short, their swaps then block, and that costs frames.
#[derive(Debug, Default)]
pub(super) struct QueueSlack(Span);

impl QueueSlack {
    pub(super) fn get(&self, guard: Guard) -> Span {
        self.0.max(guard.before)
    }

    pub(super) fn on_time(&mut self, period: Span) {
        self.0 -= period * DECAY;
    }

    /// Takes the news that a recent frame was late, although each was ready at least `min_slack` before its vblank.
    pub(super) fn late(&mut self, min_slack: Span, guard: Guard, period: Span) {
        let (slack, step) = (self.get(guard), period * STEP);
        self.0 = match slack.min(min_slack) > period - step / 2 {
            // A latch is never more than a period before its vblank. So the grid has moved, and the slack was not the
            // cause.
            true => Span::ZERO,
            false => (min_slack.min(slack + step) + step).clamp(slack.min(period), period),
        };
        log::debug!(
            "queued frames must now be ready {:?} before their vblank: one was late",
            self.get(guard)
        );
    }
}

//! Keeps game time to real time while passing none of real time's wobble on.

use crate::time::{Recent, Span, Tick};

/// Lateness must last this many frames to count as lost time. Jitter passes in one frame, and a hitch
/// that the driver's queue absorbed passes in a few.
const MEMORY: usize = 12;
/// Each frame repays this fraction of the lost time: one missed refresh speeds the game up by a tenth at most.
const INSTALMENTS: u32 = 10;
/// No driver's queue hides a stall of more frames than this, so a longer one is settled at once.
const HIDDEN_FRAMES: u32 = 4;
/// On fast displays, scheduling jitter alone outlasts `HIDDEN_FRAMES`.
const HIDDEN_AT_LEAST: Span = Span::millis(20);
/// A game that has got ahead slows to this share of its speed, and never freezes.
const SLOWEST: f64 = 0.75;

/// How far the screen will move on with a frame.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// As far as recent frames did, and at least this far.
    Typical { at_least: Span },
    /// By `span`, to a refresh that is `lead` after the frame's start.
    Aimed { span: Span, lead: Span },
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// Real time, less game time, less dropped time. Negative when the game is ahead.
    lag: Span,
    lags: Recent<Span, MEMORY>,
    intervals: Recent<Span, MEMORY>,
    /// While frames are aimed: the lead at which no time is owed. A frame that starts later than that,
    /// for the same refresh, has lost nothing.
    even_lead: Option<Span>,
}

impl Ledger {
    /// Books a tick's `raw_dt`, and fills in its `dt` and the time dropped.
    pub(super) fn book(&mut self, tick: Tick, step: Step) -> Tick {
        let Tick { raw_dt, min_dt, max_dt, .. } = tick;
        self.lag += raw_dt;
        self.intervals.push(raw_dt.min(max_dt));
        let hidden = (min_dt * HIDDEN_FRAMES).max(HIDDEN_AT_LEAST);
        let (wanted, dropped) = match step {
            Step::Typical { at_least } => self.typical(tick, at_least, hidden),
            Step::Aimed { span, lead } => {
                let even_lead = self.even_lead.unwrap_or(lead + self.lag - span).min(lead + hidden);
                self.even_lead = Some(even_lead);
                let owed = self.lag + lead - even_lead - span;
                // Frequent misses pile up faster than instalments repay them.
                let instalment = owed / INSTALMENTS + (owed - hidden / 2).max(Span::ZERO) / 2;
                let wanted = span + if owed.min(raw_dt) > hidden { owed } else { instalment };
                (wanted, (wanted - max_dt).max(Span::ZERO))
            }
        };
        let dt = wanted.clamp(min_dt, max_dt);
        self.lag -= dt + dropped;
        self.lags.push(self.lag);
        Tick { dt, dropped, ..tick }
    }

    fn typical(&mut self, tick: Tick, at_least: Span, hidden: Span) -> (Span, Span) {
        self.even_lead = None;
        let dropped = (self.lag.min(tick.raw_dt) - tick.max_dt).max(Span::ZERO);
        let (lag, step) = (self.lag - dropped, self.intervals.typical().max(at_least));
        if dropped > Span::ZERO || lag > step + hidden || tick.min_dt == Span::ZERO {
            return (lag, dropped);
        }
        let lost = self.lags.iter().min().unwrap_or_default();
        // Just after a slow spell `step` is still long, and must not carry the game ahead.
        let wanted = (step + lost / INSTALMENTS).min(lag + step.min(tick.period) / 2);
        (wanted.max(step.min(tick.raw_dt) * SLOWEST).max(at_least), dropped)
    }

    /// How far game time is ahead of real time.
    pub(super) fn ahead(&self) -> Span {
        -self.lag
    }

    /// Frames at the old rate say nothing about frames at a new one.
    pub(super) fn forget_rate(&mut self) {
        self.intervals.clear();
    }

    /// After a pause, the screen's time starts afresh.
    pub(super) fn forget_lead(&mut self) {
        self.even_lead = None;
    }
}

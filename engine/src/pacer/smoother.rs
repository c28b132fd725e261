//! Makes each frame's dt. Game time follows real time, but without real time's jitter.

use super::period::{DEEPEST_QUEUE, allowance};
use crate::time::{Moment, Recent, Span, Tick};

/// Lateness counts as lost time only after it has lasted this many frames. Jitter is gone after one frame, and a
/// hitch that the driver's queue absorbed is gone after a few.
const MEMORY: usize = 12;
/// Each frame makes up 1/`INSTALMENTS` of the lost time. So a missed vblank speeds the game up by at most a tenth.
const INSTALMENTS: u32 = 10;
/// A game that is ahead of real time slows down to this share of its speed, and never stops.
pub(super) const SLOWEST: f64 = 0.75;

/// How far the screen will advance with a frame.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// As far as it did with recent frames.
    Typical,
    /// By `span`. The frame's vblank comes `lead` after the frame's start.
    Aimed { span: Span, lead: Span },
}

#[derive(Debug, Default)]
pub(super) struct Smoother {
    /// When the last frame began, unless a pause came after it.
    began: Option<Moment>,
    pub last: Option<Tick>,
    /// Real time minus game time minus dropped time. It is negative when the game is ahead.
    lag: Span,
    lags: Recent<Span, MEMORY>,
    frame_times: Recent<Span, MEMORY>,
    /// While frames are aimed, the lead that a frame has if no time was lost. Time is counted up to each frame's
    /// vblank, so a frame that starts late but still reaches its vblank has lost none.
    even_lead: Option<Span>,
}

impl Smoother {
    /// Returns `limits` with the dt, the raw dt and the dropped time of a frame that starts `now`.
    pub(super) fn tick(&mut self, now: Moment, limits: Tick, step: Step) -> Tick {
        let tick = match (self.began.replace(now), self.last) {
            (Some(began), Some(last)) => {
                // The rate has changed, so the old frame times no longer predict the next one.
                if (limits.min_dt - last.min_dt).abs() > limits.min_dt / 10 {
                    self.frame_times.clear();
                }
                self.book(Tick { raw_dt: now - began, ..limits }, step)
            }
            (_, last) => {
                let dt = last.map_or(Span::ZERO, |_| limits.period.clamp(limits.min_dt, limits.max_dt));
                Tick { dt, raw_dt: dt, ..limits }
            }
        };
        *self.last.insert(tick)
    }

    /// Adds a frame's real time to the lag, and subtracts the frame's dt and dropped time.
    fn book(&mut self, tick: Tick, step: Step) -> Tick {
        let Tick { raw_dt, min_dt, max_dt, .. } = tick;
        self.lag += raw_dt;
        self.frame_times.push(raw_dt.min(max_dt));
        // No driver's queue can absorb a longer stall than this. So the frame after such a stall makes it all up at
        // once.
        let absorbable = allowance(DEEPEST_QUEUE, min_dt);
        let (wanted, dropped) = match step {
            Step::Typical => self.typical(tick, absorbable),
            Step::Aimed { span, lead } => {
                let even_lead = self.even_lead.unwrap_or(lead + self.lag - span).min(lead + absorbable);
                self.even_lead = Some(even_lead);
                let owed = self.lag + lead - even_lead - span;
                // With frequent misses, a tenth in each frame would not keep up, so a large debt is repaid faster.
                let instalment = owed / INSTALMENTS + (owed - absorbable / 2).max(Span::ZERO) / 2;
                let wanted = span + if owed.min(raw_dt) > absorbable { owed } else { instalment };
                (wanted, (wanted - max_dt).max(Span::ZERO))
            }
        };
        let dt = wanted.clamp(min_dt, max_dt);
        self.lag -= dt + dropped;
        self.lags.push(self.lag);
        Tick { dt, dropped, ..tick }
    }

    /// Returns the wanted dt and the time dropped, for a frame that is not aimed.
    fn typical(&mut self, tick: Tick, absorbable: Span) -> (Span, Span) {
        self.even_lead = None;
        let dropped = (self.lag.min(tick.raw_dt) - tick.max_dt).max(Span::ZERO);
        let (lag, step) = (self.lag - dropped, self.frame_times.typical().max(tick.min_dt));
        if dropped > Span::ZERO || lag.min(tick.raw_dt) > step + absorbable || tick.min_dt == Span::ZERO {
            return (lag, dropped);
        }
        let overdue = (lag - step - absorbable).max(Span::ZERO);
        let instalment = overdue.max(self.lags.iter().min().unwrap_or_default() / INSTALMENTS);
        // Just after some slow frames, `step` is still long. It must not put the game ahead of real time.
        let wanted = (step + instalment).min(lag + step.min(tick.period) / 2);
        (wanted.max(step.min(tick.raw_dt) * SLOWEST), dropped)
    }

    /// How far game time is ahead of real time.
    pub(super) fn ahead(&self) -> Span {
        -self.lag
    }

    pub(super) fn raw_dt(&self) -> Span {
        self.last.map_or(Span::ZERO, |tick| tick.raw_dt)
    }

    pub(super) fn pause(&mut self) {
        self.began = None;
        self.even_lead = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Span = Span::millis(10);

    fn dts(raw_millis: impl IntoIterator<Item = i64>) -> Vec<Span> {
        let limits = Tick { min_dt: PERIOD, max_dt: Span::millis(100), period: PERIOD, ..Tick::default() };
        let (mut smoother, mut now) = (Smoother::default(), Moment::ORIGIN);
        smoother.tick(now, limits, Step::Typical);
        let tick = |raw| {
            now = now + Span::millis(raw);
            smoother.tick(now, limits, Step::Typical).dt
        };
        [10; MEMORY].into_iter().chain(raw_millis).map(tick).skip(MEMORY).collect()
    }

    #[test]
    fn a_hitch_that_a_queue_made_up_for_never_reaches_the_game() {
        assert!(dts([25, 2, 3].into_iter().chain([10; 50])).iter().all(|&dt| dt == PERIOD));
    }

    #[test]
    fn a_stall_is_repaid_at_once_or_gradually_and_never_both() {
        for stall in 11..100 {
            let dts = dts([stall].into_iter().chain([9, 11].repeat(100)));
            assert!(dts[1..].iter().all(|&dt| dt < PERIOD * 1.5), "{stall}: {dts:?}");
            let lost = Span::millis(stall + 2000) - dts.into_iter().sum::<Span>();
            assert!(lost.abs() < PERIOD, "{stall}: {lost:?}");
        }
    }
}

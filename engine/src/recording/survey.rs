//! Looks through a recording before it is played: how long it is, how it ends, and where a game can start.

use std::io::BufReader;
use std::path::Path;

use super::decode::{Decoder, Fault};
use super::{End, Entry, State};
use crate::system::{can_reopen, open};
use crate::time::Span;

/// A run that failed is resumed this long before its end.
const BEFORE_FAILURE: Span = Span::secs(1);

/// A step is an update or a render.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub steps: u64,
    /// The last state that is wanted, and the steps before it.
    pub state: Option<(u64, State)>,
    /// For how long the game had run at that state.
    pub state_time: Span,
    pub frames: u64,
    duration: Span,
    end: End,
}

impl Survey {
    /// Up to the end of the frame `until`, or to any damage, which playing will report.
    pub(crate) fn of(path: &Path, until: u64, is_wanted: fn(&State) -> bool) -> Self {
        let Some(Ok(file)) = can_reopen(path).then(|| open(path)) else {
            return Self { steps: u64::MAX, ..Self::default() };
        };
        let (mut decoder, mut survey) = (Decoder::new(BufReader::new(file)), Self::default());
        decoder.header().ok();
        survey.end = loop {
            match decoder.entry() {
                Ok(Some(Entry::Update(_) | Entry::Event(_))) if survey.frames == until => break End::Stopped,
                Ok(Some(Entry::Update(tick))) => {
                    survey.steps += 1;
                    survey.frames += 1;
                    survey.duration += tick.dt + tick.dropped;
                }
                Ok(Some(Entry::Render)) => survey.steps += 1,
                Ok(Some(Entry::State(state))) if is_wanted(&state) => {
                    (survey.state, survey.state_time) = (Some((survey.steps, state)), survey.duration);
                }
                Ok(Some(_)) => {}
                Ok(None) => break decoder.end,
                // An abort, or a hang that was killed, leaves no end mark.
                Err(Fault::CutOff) => break End::Failed,
                // One more step reaches the damage.
                Err(_) => return Self { steps: survey.steps + 1, ..survey },
            }
        };
        survey
    }

    /// The same, less the frames that ended the run, which would end a resumed one too.
    pub(crate) fn to_resume(path: &Path, until: u64, is_wanted: fn(&State) -> bool) -> Self {
        let whole = Self::of(path, until, is_wanted);
        let spared = match whole.end {
            End::Stopped => return whole,
            End::Quit => 1,
            End::Failed => {
                1 + (whole.frames as f64 * (BEFORE_FAILURE / whole.duration.max(BEFORE_FAILURE))) as u64
            }
        };
        Self::of(path, whole.frames.saturating_sub(spared), is_wanted)
    }
}

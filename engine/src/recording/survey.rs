//! Looks through a recording before it is played: which saves it began with, how it ends, and where a game can start.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::Entries;
use super::{Contents, Cursor, End, Entry};
use crate::time::Span;

/// A run that failed is resumed this long before its end.
const BEFORE_FAILURE: Span = Span::secs(1);

#[derive(Default)]
pub(crate) struct Survey {
    /// Each save that the recording shows as it was when the run began.
    pub saves: BTreeMap<String, Contents>,
    /// Each state that the game was started from, with the place after it.
    pub states: Vec<(Cursor, Entry)>,
    /// After the last entry.
    pub last: Cursor,
    pub end: End,
}

impl Survey {
    /// Goes as far as any damage, which playing will report.
    pub(crate) fn of(mut entries: Entries) -> Self {
        let (mut survey, mut written) = (Self::default(), BTreeSet::new());
        while let Some(entry) = entries.next() {
            match entry {
                Entry::SaveFound(name, contents) | Entry::SaveRead(name, contents)
                    if !written.contains(&name) =>
                {
                    survey.saves.entry(name).or_insert(contents);
                }
                Entry::SaveWritten(name, Ok(())) => _ = written.insert(name),
                Entry::State(ref state) if !state.was_loaded => {}
                Entry::State(_) | Entry::Snapshot(_) => survey.states.push((entries.cursor, entry)),
                _ => {}
            }
        }
        Self { last: entries.cursor, end: entries.outcome().unwrap_or_default(), ..survey }
    }

    /// The frame at which to go live. It leaves out the frames that ended the run, which would end a resumed one too.
    /// `frame_at` gives the last frame that was over by a time.
    pub(crate) fn frame_to_resume(&self, frame_at: impl FnOnce(Span) -> u64) -> u64 {
        match self.end {
            End::Stopped => u64::MAX,
            End::Quit => self.last.frame.saturating_sub(1),
            End::Failed => frame_at(self.last.time - BEFORE_FAILURE).min(self.last.frame.saturating_sub(1)),
        }
    }
}

impl Entries {
    /// The last frame that was over by `time`.
    pub(crate) fn frame_at(mut self, time: Span) -> u64 {
        let mut frame = self.cursor.frame;
        while self.next().is_some() && self.cursor.time <= time {
            frame = self.cursor.frame;
        }
        frame
    }
}

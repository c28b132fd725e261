//! Notices when a replay differs from the game that was played. It compares fingerprints that were recorded during
//! play.

use std::collections::HashMap;
use std::path::Path;

use super::suspects::{CURE, suspects, suspects_and_cure};
use crate::app::App;
use crate::context::Context;
use crate::recording::{Cursor, Entry, Fingerprint, digest};
use crate::system::{files_under, find_asset, modified, program_stamp};
use crate::time::Span;

/// The min game time between two fingerprints, or two snapshots.
const INTERVAL: Span = Span::millis(500);
/// A large state is stored less often: at most this many bytes a second. That takes about a hundredth of the game's
/// time.
const STATE_BYTES_A_SECOND: f64 = 2e6;

pub(super) fn interval_for(state_bytes: usize) -> Span {
    INTERVAL.max(Span::from_secs(state_bytes as f64 / STATE_BYTES_A_SECOND))
}

#[derive(Default)]
pub(super) struct Witness {
    /// A warning to show on the screen. A longer one has been printed to the terminal.
    pub message: Option<String>,
    /// Whether the lines that may not replay should still be listed. They are listed once, under `cargo pageflip
    /// dev`.
    pub may_name_suspects: bool,
    /// A checksum of the program, its arguments and its assets. It is cached until the next seek.
    build: Option<u64>,
    /// When the next fingerprint is due, in unscaled game time.
    due: Span,
    /// Whether the game is expected to differ from the tape, until the next seek.
    expects_difference: bool,
    is_from_state: bool,
    /// The game started from a state, and an edit has made it differ since. So no recorded fingerprint can match.
    has_strayed: bool,
    has_warned: bool,
    /// This build's own fingerprints, where the tape has another build's. The key is the offset on the tape.
    own: HashMap<u64, Fingerprint>,
}

impl Witness {
    pub(super) fn new(may_name_suspects: bool) -> Self {
        Self { may_name_suspects, ..Self::default() }
    }

    /// Call this at each seek. A game that starts from its own `save_state` is not comparable, because whatever those
    /// bytes leave out has been reset.
    pub(super) fn rewind(&mut self, is_from_state: bool, is_comparable: bool) {
        self.build = None;
        self.due = Span::ZERO;
        self.expects_difference = !is_comparable;
        self.is_from_state = is_from_state;
        self.has_strayed = false;
    }

    /// Forgets this build's fingerprints from `offset` on, because the run has changed there.
    pub(super) fn forget_from(&mut self, offset: u64) {
        self.own.retain(|&place, _| place < offset);
    }

    /// A checksum that identifies this build and its assets. It is 0 where that cannot be known, as in a browser.
    pub(super) fn build(&mut self, ctx: &Context) -> u64 {
        *self.build.get_or_insert_with(|| {
            let assets =
                find_asset(Path::new("assets")).map(|folder| files_under(&folder)).unwrap_or_default();
            let watched = ctx.watchers.paths().into_iter().filter_map(|path| find_asset(&path).ok());
            let last_saved = assets.into_iter().chain(watched).filter_map(|file| modified(&file)).max();
            program_stamp().map_or(0, |program| digest((program, last_saved)))
        })
    }

    pub(super) fn is_due(&mut self, ctx: &Context) -> bool {
        ctx.tape.is_recording() && ctx.time.unscaled_elapsed >= self.due && self.build(ctx) != 0
    }

    /// Records the fingerprint of the frame that was just drawn, or compares it with the `recorded` one.
    pub(super) fn look(&mut self, app: &mut dyn App, ctx: &Context, recorded: Option<(Cursor, Fingerprint)>) {
        let (drawn, _scope) = (ctx.tally.take(), ctx.scope("state"));
        if recorded.is_some() && self.expects_difference {
            return;
        }
        let fields = Fields::of(app);
        let print =
            Fingerprint { build: self.build(ctx), drawn, state: fields.as_ref().map(Fields::digests) };
        let Some((cursor, recorded)) = recorded else {
            self.due = ctx.time.unscaled_elapsed + interval_for(fields.map_or(0, |fields| fields.tree.len()));
            return ctx.tape.record(&Entry::Fingerprint(print));
        };
        // The first time that this build plays frames that another build recorded, it keeps fingerprints of its own
        // for later.
        let is_foreign = recorded.build != print.build || self.has_strayed;
        let own = if is_foreign { self.own.insert(cursor.offset, print.clone()) } else { None };
        let Some(earlier) = own.or(Some(recorded).filter(|_| !self.has_strayed)) else { return };
        if !differs(&earlier, &print, ctx) {
            return;
        }
        // An asset may have been saved since the seek.
        self.build = self.build.filter(|&build| build != earlier.build);
        let second = ctx.time.unscaled_elapsed().floor();
        if earlier.build == self.build(ctx) {
            self.expects_difference = true;
            self.warn(
                second,
                fields.zip(earlier.state).and_then(|(fields, (_, digests))| fields.first_unlike(&digests)),
            );
        } else {
            self.has_strayed = self.is_from_state;
            self.name_suspects(&format!("After this edit, the run differs from second {second} on."));
        }
    }

    fn warn(&mut self, second: f64, field: Option<String>) {
        let sign = field.map_or("what is drawn differs".into(), |field| format!("`{field}` differs first"));
        let message = format!("This is another game from second {second} on, with no edit: {sign}.");
        if !std::mem::replace(&mut self.has_warned, true) {
            warn!("{message}\n{}", suspects_and_cure());
        }
        self.message = Some(format!("{message} The terminal has the cure."));
    }

    /// Warns that the difference in `news` may come from source lines that do not replay, and not from the edit. It
    /// warns only once, and only if the game has such lines.
    pub(super) fn name_suspects(&mut self, news: &str) {
        let suspects = if self.may_name_suspects { suspects() } else { String::new() };
        if !suspects.is_empty() {
            self.may_name_suspects = false;
            warn!("{news} If the edit should not have done that, this is another game.\n{suspects}{CURE}");
            self.message = Some(format!("{news} It may be another game: the terminal names the suspects."));
        }
    }
}

fn differs(one: &Fingerprint, other: &Fingerprint, ctx: &Context) -> bool {
    match one.state.as_ref().zip(other.state.as_ref()) {
        // A game may keep the frame rate in its state only to display it. So if it reads the statistics, the drawing
        // must differ too.
        Some((one_state, other_state)) => {
            one_state != other_state && (!ctx.tally.has_read_stats.get() || one.drawn != other.drawn)
        }
        None => one.drawn != other.drawn,
    }
}

/// A derived state, field by field.
struct Fields {
    tree: Vec<u8>,
}

#[cfg(feature = "state")]
impl Fields {
    fn of(app: &mut dyn App) -> Option<Self> {
        Some(Self { tree: crate::state::tree_of(app.state()?).ok()? })
    }

    fn for_each(&self, mut visit: impl FnMut(&str, u16)) {
        crate::state::for_each_field(&self.tree, &mut |path, bytes| {
            visit(path, crc32fast::hash(bytes) as u16)
        });
    }
}

#[cfg(not(feature = "state"))]
impl Fields {
    fn of(_: &mut dyn App) -> Option<Self> {
        None
    }

    fn for_each(&self, _: impl FnMut(&str, u16)) {}
}

impl Fields {
    fn digests(&self) -> (u32, Vec<u16>) {
        let mut digests = Vec::new();
        self.for_each(|_, digest| digests.push(digest));
        (crc32fast::hash(&self.tree), digests)
    }

    fn first_unlike(&self, recorded: &[u16]) -> Option<String> {
        let (mut recorded, mut first) = (recorded.iter(), None);
        self.for_each(|path, digest| {
            if recorded.next() != Some(&digest) && first.is_none() {
                first = Some(path.to_owned());
            }
        });
        first.filter(|path| !path.is_empty())
    }
}

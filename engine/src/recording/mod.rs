//! The file behind `ENGINE_RECORD`, `ENGINE_REPLAY` and `ENGINE_RESUME`, as docs/recording-format.md describes it.
//!
//! The *tape* is a recording as a running game uses it. A *step* is an entry that makes the runner call a hook, or
//! comes between hooks: an event, an update, a render. An *aside* is one that a hook asks for, such as a save.

mod decode;
mod digest;
mod encode;
mod entries;
mod reader;
mod survey;
mod tape;
#[cfg(test)]
mod tests;
mod writer;

use std::rc::Rc;

use glam::UVec2;

use crate::input::Event;
use crate::time::{Pacing, Span, Tick};
pub(crate) use decode::SCALES;
pub(crate) use digest::digest;
pub(crate) use entries::Entries;
pub(crate) use reader::Reader;
pub(crate) use survey::Survey;
pub(crate) use tape::{Fit, Mode, Tape};
pub(crate) use writer::Writer;

const SIGNATURE: &[u8] = b"pageflip-recording\n";
const VERSION: u64 = 4;

/// By their codes in the header. These are in players' files: add to the end.
const PACINGS: [Option<Pacing>; 6] = [
    None,
    Some(Pacing::Smooth),
    Some(Pacing::LowLatency),
    Some(Pacing::Even),
    Some(Pacing::Vrr),
    Some(Pacing::Uncapped),
];

/// What a game can read before its first frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub seed: u64,
    pub pixel_size: UVec2,
    pub scale_factor: f32,
    pub fullscreen: bool,
    /// The mode that `ENGINE_PACING` set.
    pub pacing: Option<Pacing>,
    pub tick: Tick,
    pub saves_will_last: bool,
    /// For the player of a version 1, a tap shorter than a frame did not count in `Bindings::direction`.
    pub ignores_taps: bool,
}

/// One thing that reached the game from outside.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Event(Event),
    Update(Tick),
    Render,
    /// With the save's name, which is empty if it comes from before version 3.
    SaveRead(String, Contents),
    /// A save was written or removed, or else why not.
    SaveWritten(String, Result<(), String>),
    /// The names of the saves, or why they could not be listed.
    SavesListed(Result<Vec<String>, String>),
    /// A save as it was when the run began. These come first.
    SaveFound(String, Contents),
    /// By the order in which the game started them, from 0.
    JobDone(u64),
    /// By the order in which the game began to watch them, with the new bytes.
    FileChanged(u64, Vec<u8>),
    /// Of what the game gave to `check_state`.
    Digest(u64),
    Fingerprint(Fingerprint),
    /// All that is needed to start the game at this point. The runner knows its bytes.
    Snapshot(Rc<[u8]>),
    /// What version 3 had in place of a snapshot.
    State(State),
    /// The share of the game's own render scale that the engine chose.
    RenderScale(f32),
}

impl Entry {
    fn is_step(&self) -> bool {
        use Entry::{Event, FileChanged, JobDone, Render, RenderScale, Update};
        matches!(self, Event(_) | Update(_) | Render | JobDone(_) | FileChanged(..) | RenderScale(_))
    }
}

/// A save's bytes, `None` if there is no such save, or why it cannot be read.
pub(crate) type Contents = Result<Option<Rc<[u8]>>, String>;

/// Digests that the engine takes of a game by itself, to notice a replay that has become another game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fingerprint {
    /// Of the program, its arguments and its assets.
    pub build: u64,
    /// Of the frame's drawing calls.
    pub drawn: u64,
    /// Of a derived state as a whole, and of each of its fields.
    pub state: Option<(u32, Vec<u16>)>,
}

pack!(Fingerprint { build, drawn, state });

/// A place between two entries of a file, with all that is needed to read or write on from there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    /// In bytes.
    pub offset: u64,
    /// The updates so far, and the sum of their dts.
    pub frame: u64,
    pub time: Span,
    /// An update's times are stored as changes from this.
    last_tick: Tick,
    /// The CRC-32 of all the bytes so far, less the checks.
    crc: u32,
}

pack!(Cursor { offset, frame, time, last_tick, crc });

impl Cursor {
    fn pass(&mut self, bytes: &[u8]) {
        let mut crc = crc32fast::Hasher::new_with_initial(self.crc);
        crc.update(bytes);
        self.crc = crc.finalize();
        self.offset += bytes.len() as u64;
    }

    /// The two bytes that show that all before them are whole.
    fn check(&self) -> [u8; 2] {
        (self.crc as u16).to_le_bytes()
    }

    fn count(&mut self, update: Tick) {
        self.frame += 1;
        self.time += update.dt;
    }
}

/// What `App::save_state` gave, with what the engine cannot work out from the other entries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub bytes: Rc<[u8]>,
    /// The game was started from it, so what comes before may be by other rules.
    pub was_loaded: bool,
    pub elapsed: Span,
    pub time_scale: f32,
    pub jobs_started: u64,
}

/// How a game has come to a snapshot that is being loaded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// It has not been started again, so what it holds is of the run.
    InPlace,
    Started,
    /// It has been started by another build than the snapshot's, whose start may have been different.
    Edited,
}

/// How the recorded run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum End {
    /// From outside, between two frames.
    #[default]
    Stopped,
    /// The game quit in its last frame.
    Quit,
    /// By a panic or an error.
    Failed,
}

/// By their codes in the end mark.
const ENDS: [End; 3] = [End::Stopped, End::Quit, End::Failed];

/// The first byte of an entry. These are in players' files: add to them, and never change one.
mod tag {
    pub(super) const END: u8 = 0x01;
    pub(super) const RENDER: u8 = 0x02;
    pub(super) const SAVE_MISSING: u8 = 0x03;
    pub(super) const SAVE_READ: u8 = 0x04;
    pub(super) const SAVE_READ_FAILED: u8 = 0x05;
    pub(super) const SAVE_WRITTEN: u8 = 0x06;
    pub(super) const SAVE_WRITE_FAILED: u8 = 0x07;
    pub(super) const JOB_DONE: u8 = 0x08;
    pub(super) const FILE_CHANGED: u8 = 0x09;
    pub(super) const DIGEST: u8 = 0x0A;
    pub(super) const STATE: u8 = 0x0B;
    pub(super) const RENDER_SCALE: u8 = 0x0C;
    pub(super) const SNAPSHOT: u8 = 0x0D;
    pub(super) const FINGERPRINT: u8 = 0x0E;
    pub(super) const SAVE_FOUND: u8 = 0x0F;
    pub(super) const KEY_PRESSED: u8 = 0x10;
    pub(super) const KEY_REPEATED: u8 = 0x11;
    pub(super) const KEY_RELEASED: u8 = 0x12;
    pub(super) const TEXT: u8 = 0x13;
    /// Added to a key's tag if its meaning and modifiers follow.
    pub(super) const WITH_MEANING: u8 = 0x04;
    pub(super) const KEY_LABELED: u8 = 0x17;
    pub(super) const COMPOSING: u8 = 0x18;
    pub(super) const PASTED: u8 = 0x19;
    pub(super) const MOUSE_PRESSED: u8 = 0x20;
    pub(super) const MOUSE_RELEASED: u8 = 0x21;
    pub(super) const MOUSE_MOVED: u8 = 0x22;
    pub(super) const MOUSE_MOTION: u8 = 0x23;
    pub(super) const WHEEL: u8 = 0x24;
    pub(super) const TOUCH: u8 = 0x25;
    pub(super) const MOUSE_LEFT: u8 = 0x26;
    pub(super) const BUTTON_CANCELLED: u8 = 0x27;
    pub(super) const TOUCH_SCREEN_FOUND: u8 = 0x28;
    pub(super) const GAMEPAD_CONNECTED: u8 = 0x30;
    pub(super) const GAMEPAD_DISCONNECTED: u8 = 0x31;
    pub(super) const GAMEPAD_PRESSED: u8 = 0x32;
    pub(super) const GAMEPAD_RELEASED: u8 = 0x33;
    pub(super) const GAMEPAD_MOVED: u8 = 0x34;
    pub(super) const RESIZED: u8 = 0x40;
    pub(super) const FULLSCREEN_CHANGED: u8 = 0x41;
    pub(super) const FOCUS_GAINED: u8 = 0x42;
    pub(super) const FOCUS_LOST: u8 = 0x43;
    pub(super) const HIDDEN: u8 = 0x44;
    pub(super) const SHOWN: u8 = 0x45;
    pub(super) const CLOSE_REQUESTED: u8 = 0x46;
    pub(super) const SAVES_LISTED: u8 = 0x50;
    /// The low six bits say which of the tick's times changed.
    pub(super) const UPDATE: u8 = 0xC0;
}

/// A tick's times in nanoseconds, in the order of the bits in an update's tag.
fn times(tick: Tick) -> [i64; 6] {
    let Tick { dt, raw_dt, min_dt, max_dt, period, dropped } = tick;
    [dt, raw_dt, min_dt, max_dt, period, dropped].map(Span::as_nanos)
}

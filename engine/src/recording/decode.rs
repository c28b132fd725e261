//! Bytes to entries. The bytes come from a stranger's bug report, so every value is checked.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, uvec2, vec2};

use super::{Cursor, ENDS, End, Entry, Header, SIGNATURE, State, VERSION, tag, times};
use crate::input::{Event, GamepadAxis, GamepadButton, Key, Keystroke, Modifiers, MouseButton, TouchPhase};
use crate::pack::Pack;
use crate::time::{Span, Tick};

const MAX_SIDE: u64 = 16_384;
const MAX_BLOB: u64 = 1 << 30;
pub(crate) const SCALES: RangeInclusive<f32> = 1.0 / 64.0..=64.0;
const DAY: i64 = Span::secs(86_400).as_nanos();
/// In the order of [`times`]. The engine holds a dt to a day, but a process can be stopped for longer.
const TIME_LIMITS: [(&str, i64); 6] = [
    ("dt", DAY),
    ("raw_dt", 3650 * DAY),
    ("min_dt", DAY),
    ("max_dt", DAY),
    ("period", DAY),
    ("dropped", 3650 * DAY),
];

/// Why decoding stopped.
pub(super) enum Fault {
    CutOff,
    Refused(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            _ => Self::Refused(format!("cannot read the recording: {error}")),
        }
    }
}

type Decoded<T> = Result<T, Fault>;

pub(super) struct Decoder<R> {
    pub source: R,
    /// After the bytes that were decoded.
    pub cursor: Cursor,
    version: u64,
    /// As its mark says, once that is reached.
    pub end: End,
    /// It is reused, so that a steady frame allocates nothing.
    scratch: Vec<u8>,
}

impl<R: Read> Decoder<R> {
    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn new(source: R) -> Self {
        Self { source, cursor: Cursor::default(), version: 0, end: End::Stopped, scratch: Vec::new() }
    }

    pub(super) fn header(&mut self) -> Decoded<Header> {
        for &expected in SIGNATURE {
            if self.byte()? != expected {
                return Err(Fault::Refused("this is not a Pageflip recording".into()));
            }
        }
        match self.varint()? {
            version @ 1..=VERSION => self.version = version,
            0 => return Err(self.damaged("the version is 0")),
            newer => {
                let reason = format!("the recording is of version {newer}, newer than this game's {VERSION}");
                return Err(Fault::Refused(reason));
            }
        }
        let header = Header {
            seed: u64::from_le_bytes(self.array()?),
            pixel_size: self.size()?,
            scale_factor: self.scale()?,
            fullscreen: self.flag()?,
            pacing: *super::PACINGS
                .get(usize::from(self.byte()?))
                .ok_or_else(|| self.damaged("an unknown pacing mode"))?,
            tick: match self.byte()? {
                changed @ tag::UPDATE.. => self.tick(changed)?,
                _ => return Err(self.damaged("the header has no times")),
            },
            saves_will_last: self.version < 3 || self.flag()?,
            ignores_taps: if self.version < 3 { self.version == 1 } else { self.flag()? },
        };
        self.check().map(|()| header)
    }

    /// `None` at the end mark.
    pub(super) fn entry(&mut self) -> Decoded<Option<Entry>> {
        let mut entry = match self.byte()? {
            tag::END => return self.end().map(|()| None),
            changed @ tag::UPDATE.. => Entry::Update(self.tick(changed)?),
            tag::RENDER => Entry::Render,
            tag::JOB_DONE => Entry::JobDone(self.varint()?),
            tag::FILE_CHANGED => Entry::FileChanged(self.varint()?, self.blob()?),
            tag::DIGEST => Entry::Digest(u64::from_le_bytes(self.array()?)),
            tag::FINGERPRINT => Entry::Fingerprint(self.packed("a fingerprint")?),
            tag::SNAPSHOT => Entry::Snapshot(self.blob()?.into()),
            tag::SAVE_FOUND => {
                self.packed("a save").map(|(name, contents)| Entry::SaveFound(name, contents))?
            }
            tag::SAVES_LISTED => Entry::SavesListed(self.packed("a list of saves")?),
            tag::STATE => Entry::State(State {
                was_loaded: self.flag()?,
                elapsed: Span::nanos(self.at_most("the time elapsed", u64::MAX / 4)?.cast_signed()),
                time_scale: self.float_within("the time scale", 0.0..=f32::MAX)?,
                jobs_started: self.at_most("a number of jobs", u64::MAX / 2)?,
                bytes: self.blob()?.into(),
            }),
            tag::RENDER_SCALE => {
                Entry::RenderScale(self.float_within("the render scale", f32::MIN_POSITIVE..=1.0)?)
            }
            tag::SAVE_MISSING => Entry::SaveRead(String::new(), Ok(None)),
            tag::SAVE_READ => Entry::SaveRead(String::new(), Ok(Some(self.blob()?.into()))),
            tag::SAVE_READ_FAILED => Entry::SaveRead(String::new(), Err(self.text()?)),
            tag::SAVE_WRITTEN => Entry::SaveWritten(String::new(), Ok(())),
            tag::SAVE_WRITE_FAILED => Entry::SaveWritten(String::new(), Err(self.text()?)),
            other => Entry::Event(self.event(other)?),
        };
        if let (Entry::SaveRead(name, _) | Entry::SaveWritten(name, _), 3..) = (&mut entry, self.version) {
            *name = self.text()?;
        }
        self.check()?;
        if let Entry::Update(tick) = entry {
            self.cursor.count(tick);
        }
        Ok(Some(entry))
    }

    fn end(&mut self) -> Decoded<()> {
        if self.version >= 3 {
            self.end = self.coded("ending", |code| ENDS.get(usize::from(code)).copied())?;
            self.array::<{ SIGNATURE.len() }>()?;
        }
        self.check()?;
        self.byte().map_or(Ok(()), |_| Err(self.damaged("there is more after the end mark")))
    }

    fn check(&mut self) -> Decoded<()> {
        if self.version < 3 {
            return Ok(());
        }
        let mut stored = [0; 2];
        self.source.read_exact(&mut stored)?;
        self.cursor.offset += 2;
        if stored == self.cursor.check() { Ok(()) } else { Err(self.damaged("the checksum is wrong")) }
    }

    fn packed<T: Pack>(&mut self, what: &str) -> Decoded<T> {
        let scratch = std::mem::take(&mut self.scratch);
        self.scratch = self.blob_in(scratch)?;
        T::unpacked(&self.scratch).ok_or_else(|| self.damaged(format!("{what} makes no sense")))
    }

    fn event(&mut self, tag: u8) -> Decoded<Event> {
        Ok(match tag {
            _ if tag & !tag::WITH_MEANING == tag::KEY_PRESSED => self.keystroke(Keystroke::Press, tag)?,
            _ if tag & !tag::WITH_MEANING == tag::KEY_REPEATED => self.keystroke(Keystroke::Repeat, tag)?,
            _ if tag & !tag::WITH_MEANING == tag::KEY_RELEASED => self.keystroke(Keystroke::Release, tag)?,
            tag::KEY_LABELED => Event::KeyLabeled { key: self.key()?, character: self.character()? },
            tag::COMPOSING => Event::Composing { text: self.text()? },
            tag::PASTED => Event::Pasted { text: self.text()? },
            tag::BUTTON_CANCELLED => Event::ButtonCancelled { button: self.packed("a button")? },
            tag::TOUCH_SCREEN_FOUND => Event::TouchScreenFound,
            tag::MOUSE_LEFT => Event::MouseLeft,
            tag::TEXT => Event::Text { character: self.character()? },
            tag::MOUSE_PRESSED => {
                Event::MousePressed { button: self.mouse_button()?, position: self.vector()? }
            }
            tag::MOUSE_RELEASED => {
                Event::MouseReleased { button: self.mouse_button()?, position: self.vector()? }
            }
            tag::MOUSE_MOVED => Event::MouseMoved { position: self.vector()? },
            tag::MOUSE_MOTION => Event::MouseMotion { delta: self.vector()? },
            tag::WHEEL => Event::Wheel { delta: self.vector()? },
            tag::TOUCH => Event::Touch {
                id: self.varint()?,
                phase: self.coded("touch phase", |code| TouchPhase::ALL.get(usize::from(code)).copied())?,
                position: self.vector()?,
            },
            tag::GAMEPAD_CONNECTED => Event::GamepadConnected { gamepad: self.gamepad()? },
            tag::GAMEPAD_DISCONNECTED => Event::GamepadDisconnected { gamepad: self.gamepad()? },
            tag::GAMEPAD_PRESSED => {
                Event::GamepadPressed { gamepad: self.gamepad()?, button: self.gamepad_button()? }
            }
            tag::GAMEPAD_RELEASED => {
                Event::GamepadReleased { gamepad: self.gamepad()?, button: self.gamepad_button()? }
            }
            tag::GAMEPAD_MOVED => Event::GamepadMoved {
                gamepad: self.gamepad()?,
                axis: self.coded("gamepad axis", GamepadAxis::from_code)?,
                value: self.float()?,
            },
            tag::RESIZED => Event::Resized { pixel_size: self.size()?, scale_factor: self.scale()? },
            tag::FULLSCREEN_CHANGED => Event::FullscreenChanged { fullscreen: self.flag()? },
            tag::FOCUS_GAINED => Event::FocusGained,
            tag::FOCUS_LOST => Event::FocusLost,
            tag::HIDDEN => Event::Hidden,
            tag::SHOWN => Event::Shown,
            tag::CLOSE_REQUESTED => Event::CloseRequested,
            _ => return Err(self.damaged(format!("no entry has the tag {tag:#04x}"))),
        })
    }

    fn tick(&mut self, changed: u8) -> Decoded<Tick> {
        let mut times = times(self.cursor.last_tick);
        for (bit, (time, (name, limit))) in times.iter_mut().zip(TIME_LIMITS).enumerate() {
            if changed & (1 << bit) != 0 {
                let zigzag = self.varint()?;
                *time = time.saturating_add((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
                if !(0..=limit).contains(time) {
                    return Err(self.damaged(format!("{name} is {time} ns, outside 0 to {limit}")));
                }
            }
        }
        let [dt, raw_dt, min_dt, max_dt, period, dropped] = times.map(Span::nanos);
        self.cursor.last_tick = Tick { dt, raw_dt, min_dt, max_dt, period, dropped };
        Ok(self.cursor.last_tick)
    }

    fn keystroke(&mut self, stroke: Keystroke, tag: u8) -> Decoded<Event> {
        Ok(match tag & tag::WITH_MEANING {
            0 => Event::plain_key(stroke, self.key()?),
            _ => Event::key(
                stroke,
                self.key()?,
                self.key()?,
                self.coded("set of modifiers", Modifiers::from_code)?,
            ),
        })
    }

    fn key(&mut self) -> Decoded<Key> {
        self.coded("key", Key::from_code)
    }

    fn mouse_button(&mut self) -> Decoded<MouseButton> {
        self.coded("mouse button", MouseButton::from_code)
    }

    fn gamepad_button(&mut self) -> Decoded<GamepadButton> {
        self.coded("gamepad button", GamepadButton::from_code)
    }

    fn flag(&mut self) -> Decoded<bool> {
        self.coded("flag", |code| (code <= 1).then_some(code == 1))
    }

    fn coded<T>(&mut self, what: &str, from_code: fn(u8) -> Option<T>) -> Decoded<T> {
        let code = self.byte()?;
        from_code(code).ok_or_else(|| self.damaged(format!("no {what} has the code {code}")))
    }

    fn gamepad(&mut self) -> Decoded<usize> {
        Ok(self.at_most("a gamepad's id", u16::MAX.into())? as usize)
    }

    fn character(&mut self) -> Decoded<char> {
        let code = self.at_most("a character", char::MAX.into())? as u32;
        char::from_u32(code).ok_or_else(|| self.damaged(format!("no character has the code {code}")))
    }

    fn size(&mut self) -> Decoded<UVec2> {
        Ok(uvec2(self.at_most("the width", MAX_SIDE)? as u32, self.at_most("the height", MAX_SIDE)? as u32))
    }

    fn scale(&mut self) -> Decoded<f32> {
        self.float_within("the scale factor", SCALES)
    }

    fn float_within(&mut self, what: &str, range: RangeInclusive<f32>) -> Decoded<f32> {
        match self.float()? {
            value if range.contains(&value) => Ok(value),
            value => Err(self.damaged(format!("{what} is {value}, outside {range:?}"))),
        }
    }

    fn text(&mut self) -> Decoded<String> {
        String::from_utf8(self.blob()?).map_err(|_| self.damaged("a text is not UTF-8"))
    }

    /// Memory grows with the bytes that are there, not with the length that is claimed.
    fn blob(&mut self) -> Decoded<Vec<u8>> {
        self.blob_in(Vec::new())
    }

    fn blob_in(&mut self, mut bytes: Vec<u8>) -> Decoded<Vec<u8>> {
        let length = self.at_most("a length", MAX_BLOB)?;
        self.check()?;
        bytes.clear();
        let found = self.source.by_ref().take(length).read_to_end(&mut bytes)? as u64;
        self.cursor.pass(&bytes);
        if found == length { Ok(bytes) } else { Err(Fault::CutOff) }
    }

    fn vector(&mut self) -> Decoded<Vec2> {
        Ok(vec2(self.float()?, self.float()?))
    }

    fn float(&mut self) -> Decoded<f32> {
        self.array().map(f32::from_le_bytes)
    }

    fn at_most(&mut self, what: &str, limit: u64) -> Decoded<u64> {
        match self.varint()? {
            value if value <= limit => Ok(value),
            value => Err(self.damaged(format!("{what} is {value}, over {limit}"))),
        }
    }

    fn varint(&mut self) -> Decoded<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            if shift == 63 && byte > 1 {
                break;
            }
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(self.damaged("a number has more than 64 bits"))
    }

    fn byte(&mut self) -> Decoded<u8> {
        self.array().map(|[byte]| byte)
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let mut bytes = [0; N];
        self.source.read_exact(&mut bytes)?;
        self.cursor.pass(&bytes);
        Ok(bytes)
    }

    fn damaged(&self, reason: impl Display) -> Fault {
        Fault::Refused(format!("the recording is damaged at byte {}: {reason}", self.cursor.offset))
    }
}

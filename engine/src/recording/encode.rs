//! Entries to bytes.

use glam::{UVec2, Vec2};

use super::{Cursor, End, Entry, Header, SIGNATURE, VERSION, tag, times};
use crate::input::{Event, Key, Modifiers};
use crate::pack::Pack;
use crate::time::Tick;

pub(super) struct Encoder {
    pub bytes: Vec<u8>,
    /// After those bytes.
    pub cursor: Cursor,
    /// It is reused, so that a steady frame allocates nothing.
    scratch: Vec<u8>,
}

impl Encoder {
    pub(super) fn at(cursor: Cursor) -> Self {
        Self { bytes: Vec::with_capacity(16 << 10), cursor, scratch: Vec::with_capacity(256) }
    }

    /// Starts with the bytes of `header`.
    pub(super) fn new(header: &Header) -> Self {
        let mut encoder = Self::at(Cursor::default());
        encoder.raw(SIGNATURE).varint(VERSION).raw(&header.seed.to_le_bytes());
        encoder.size(header.pixel_size).float(header.scale_factor).byte(header.fullscreen.into());
        encoder.byte(super::PACINGS.iter().position(|&mode| mode == header.pacing).unwrap_or(0) as u8);
        encoder
            .tick(header.tick)
            .byte(header.saves_will_last.into())
            .byte(header.ignores_taps.into())
            .check();
        encoder
    }

    pub(super) fn entry(&mut self, entry: &Entry) {
        match entry {
            Entry::Event(event) => self.event(event),
            Entry::Update(tick) => {
                self.cursor.count(*tick);
                self.tick(*tick)
            }
            Entry::JobDone(job) => self.byte(tag::JOB_DONE).varint(*job),
            Entry::FileChanged(file, bytes) => self.byte(tag::FILE_CHANGED).varint(*file).blob(bytes),
            Entry::Digest(digest) => self.byte(tag::DIGEST).raw(&digest.to_le_bytes()),
            Entry::Fingerprint(print) => self.byte(tag::FINGERPRINT).packed(print),
            Entry::Snapshot(bytes) => self.byte(tag::SNAPSHOT).blob(bytes),
            Entry::SaveFound(name, contents) => {
                self.byte(tag::SAVE_FOUND).packed(&(name.clone(), contents.clone()))
            }
            Entry::SavesListed(names) => self.byte(tag::SAVES_LISTED).packed(names),
            Entry::State(state) => {
                self.byte(tag::STATE)
                    .byte(state.was_loaded.into())
                    .varint(state.elapsed.as_nanos().cast_unsigned());
                self.float(state.time_scale).varint(state.jobs_started).blob(&state.bytes)
            }
            Entry::RenderScale(scale) => self.byte(tag::RENDER_SCALE).float(*scale),
            Entry::Render => self.byte(tag::RENDER),
            Entry::SaveRead(_, Ok(None)) => self.byte(tag::SAVE_MISSING),
            Entry::SaveRead(_, Ok(Some(bytes))) => self.byte(tag::SAVE_READ).blob(bytes),
            Entry::SaveRead(_, Err(reason)) => self.byte(tag::SAVE_READ_FAILED).blob(reason.as_bytes()),
            Entry::SaveWritten(_, Ok(())) => self.byte(tag::SAVE_WRITTEN),
            Entry::SaveWritten(_, Err(reason)) => self.byte(tag::SAVE_WRITE_FAILED).blob(reason.as_bytes()),
        };
        if let Entry::SaveRead(name, _) | Entry::SaveWritten(name, _) = entry {
            self.blob(name.as_bytes());
        }
        self.check();
    }

    /// The signature keeps a damaged last entry from reading past the end, and so from passing for a cut.
    pub(super) fn end(&mut self, end: End) {
        self.byte(tag::END).byte(end as u8).raw(SIGNATURE).check();
    }

    fn event(&mut self, event: &Event) -> &mut Self {
        match *event {
            Event::KeyPressed { key, meaning, modifiers } => {
                self.key(tag::KEY_PRESSED, key, meaning, modifiers)
            }
            Event::KeyRepeated { key, meaning, modifiers } => {
                self.key(tag::KEY_REPEATED, key, meaning, modifiers)
            }
            Event::KeyReleased { key, meaning, modifiers } => {
                self.key(tag::KEY_RELEASED, key, meaning, modifiers)
            }
            Event::KeyLabeled { key, character } => {
                self.byte(tag::KEY_LABELED).byte(key.code()).varint(character.into())
            }
            Event::Composing { ref text } => self.byte(tag::COMPOSING).blob(text.as_bytes()),
            Event::Pasted { ref text } => self.byte(tag::PASTED).blob(text.as_bytes()),
            Event::ButtonCancelled { button } => self.byte(tag::BUTTON_CANCELLED).packed(&button),
            Event::TouchScreenFound => self.byte(tag::TOUCH_SCREEN_FOUND),
            Event::MouseLeft => self.byte(tag::MOUSE_LEFT),
            Event::Text { character } => self.byte(tag::TEXT).varint(character.into()),
            Event::MousePressed { button, position } => {
                self.byte(tag::MOUSE_PRESSED).byte(button.code()).vector(position)
            }
            Event::MouseReleased { button, position } => {
                self.byte(tag::MOUSE_RELEASED).byte(button.code()).vector(position)
            }
            Event::MouseMoved { position } => self.byte(tag::MOUSE_MOVED).vector(position),
            Event::MouseMotion { delta } => self.byte(tag::MOUSE_MOTION).vector(delta),
            Event::Wheel { delta } => self.byte(tag::WHEEL).vector(delta),
            Event::Touch { id, phase, position } => {
                self.byte(tag::TOUCH).varint(id).byte(phase as u8).vector(position)
            }
            Event::GamepadConnected { gamepad } => self.byte(tag::GAMEPAD_CONNECTED).varint(gamepad as u64),
            Event::GamepadDisconnected { gamepad } => {
                self.byte(tag::GAMEPAD_DISCONNECTED).varint(gamepad as u64)
            }
            Event::GamepadPressed { gamepad, button } => {
                self.byte(tag::GAMEPAD_PRESSED).varint(gamepad as u64).byte(button.code())
            }
            Event::GamepadReleased { gamepad, button } => {
                self.byte(tag::GAMEPAD_RELEASED).varint(gamepad as u64).byte(button.code())
            }
            Event::GamepadMoved { gamepad, axis, value } => {
                self.byte(tag::GAMEPAD_MOVED).varint(gamepad as u64).byte(axis.code()).float(value)
            }
            Event::Resized { pixel_size, scale_factor } => {
                self.byte(tag::RESIZED).size(pixel_size).float(scale_factor)
            }
            Event::FullscreenChanged { fullscreen } => {
                self.byte(tag::FULLSCREEN_CHANGED).byte(fullscreen.into())
            }
            Event::FocusGained => self.byte(tag::FOCUS_GAINED),
            Event::FocusLost => self.byte(tag::FOCUS_LOST),
            Event::Hidden => self.byte(tag::HIDDEN),
            Event::Shown => self.byte(tag::SHOWN),
            Event::CloseRequested => self.byte(tag::CLOSE_REQUESTED),
        }
    }

    fn key(&mut self, tag: u8, key: Key, meaning: Key, modifiers: Modifiers) -> &mut Self {
        if (meaning, modifiers) == (key, Modifiers::default()) {
            return self.byte(tag).byte(key.code());
        }
        self.byte(tag + tag::WITH_MEANING).raw(&[key.code(), meaning.code(), modifiers.code()])
    }

    fn tick(&mut self, tick: Tick) -> &mut Self {
        let (now, before) = (times(tick), times(self.cursor.last_tick));
        let changed = (0..now.len()).filter(|&bit| now[bit] != before[bit]);
        self.byte(changed.clone().fold(tag::UPDATE, |tag, bit| tag | 1 << bit));
        for change in changed.map(|bit| now[bit].wrapping_sub(before[bit])) {
            // Zigzag, so that a small change of either sign is short.
            self.varint(((change << 1) ^ (change >> 63)).cast_unsigned());
        }
        self.cursor.last_tick = tick;
        self
    }

    fn size(&mut self, size: UVec2) -> &mut Self {
        self.varint(size.x.into()).varint(size.y.into())
    }

    fn vector(&mut self, vector: Vec2) -> &mut Self {
        self.float(vector.x).float(vector.y)
    }

    fn float(&mut self, value: f32) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    fn packed(&mut self, value: &impl Pack) -> &mut Self {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        value.pack(&mut scratch);
        self.blob(&scratch);
        self.scratch = scratch;
        self
    }

    fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.varint(bytes.len() as u64).check().raw(bytes)
    }

    fn varint(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8)
    }

    fn byte(&mut self, byte: u8) -> &mut Self {
        self.raw(&[byte])
    }

    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self.cursor.pass(bytes);
        self
    }

    fn check(&mut self) -> &mut Self {
        self.bytes.extend(self.cursor.check());
        self.cursor.offset += 2;
        self
    }
}

use glam::{uvec2, vec2};
use proptest::prelude::*;
use tempfile::NamedTempFile;

use super::*;
use crate::input::tests::{any_event, seeded};
use crate::input::{GamepadAxis, GamepadButton, Key, Keystroke, Modifiers, MouseButton, TouchPhase};
use crate::time::Span;

pub(super) const TICK: Tick = Tick {
    dt: Span::nanos(0),
    raw_dt: Span::nanos(0),
    min_dt: Span::nanos(1),
    max_dt: Span::nanos(100),
    period: Span::nanos(2),
    dropped: Span::nanos(0),
};
pub(super) const HEADER: Header = Header {
    seed: 0x0102,
    saves_will_last: true,
    ignores_taps: false,
    pixel_size: uvec2(800, 100),
    scale_factor: 1.5,
    fullscreen: true,
    pacing: Some(crate::Pacing::Even),
    tick: TICK,
};
/// Of version 2.
const HEADER_BYTES: &[u8] =
    b"pageflip-recording\n\x02\x02\x01\0\0\0\0\0\0\xa0\x06\x64\0\0\xc0\x3f\x01\x03\xdc\x02\xc8\x01\x04";

fn record(entries: &[Entry]) -> Vec<u8> {
    let file = NamedTempFile::new().unwrap();
    let mut writer = Writer::create(file.path(), &HEADER).unwrap();
    entries.iter().for_each(|entry| writer.write(entry));
    drop(writer);
    std::fs::read(file.path()).unwrap()
}

fn play(bytes: &[u8]) -> Result<(Header, Vec<Entry>), String> {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let played = Entries::open(file.path(), None).and_then(|mut entries| {
        let all = entries.by_ref().collect();
        entries
            .outcome()
            .map(|_| (entries.header, all))
            .map_err(|damage| crate::Error::file(file.path(), damage))
    });
    played.map_err(|error| {
        assert!(matches!(&error, crate::Error::File { path, .. } if path == file.path()), "{error}");
        error.to_string()
    })
}

/// With their bytes in version 2.
fn every_kind() -> Vec<(Entry, &'static [u8])> {
    let (position, gamepad, event) = (vec2(1.0, -2.0), 3, Entry::Event);
    vec![
        (Entry::Update(TICK), b"\xc0"),
        (
            Entry::Update(Tick {
                dt: Span::nanos(64),
                raw_dt: Span::nanos(3),
                max_dt: Span::nanos(99),
                dropped: Span::nanos(1),
                ..TICK
            }),
            b"\xeb\x80\x01\x06\x01\x02",
        ),
        (Entry::Render, b"\x02"),
        (Entry::SaveRead(String::new(), Ok(None)), b"\x03"),
        (Entry::SaveRead(String::new(), Ok(Some([0, 255].into()))), b"\x04\x02\0\xff"),
        (Entry::SaveRead(String::new(), Err("no".into())), b"\x05\x02no"),
        (Entry::SaveWritten(String::new(), Ok(())), b"\x06"),
        (Entry::SaveWritten(String::new(), Err("full".into())), b"\x07\x04full"),
        (event(Event::plain_key(Keystroke::Press, Key::A)), b"\x10\x04"),
        (event(Event::plain_key(Keystroke::Repeat, Key::Space)), b"\x11\x2c"),
        (event(Event::plain_key(Keystroke::Release, Key::RightSuper)), b"\x12\xe7"),
        (Entry::SavesListed(Ok(vec!["a".into()])), b"\x50\x04\x01\x01\x01a"),
        (Entry::JobDone(300), b"\x08\xac\x02"),
        (Entry::FileChanged(1, vec![7]), b"\x09\x01\x01\x07"),
        (Entry::Digest(0x0102), b"\x0a\x02\x01\0\0\0\0\0\0"),
        (
            event(Event::key(
                Keystroke::Release,
                Key::W,
                Key::Z,
                Modifiers { ctrl: true, ..Default::default() },
            )),
            b"\x16\x1a\x1d\x02",
        ),
        (event(Event::KeyLabeled { key: Key::W, character: 'z' }), b"\x17\x1az"),
        (event(Event::Composing { text: "é".into() }), b"\x18\x02\xc3\xa9"),
        (event(Event::Pasted { text: "hi".into() }), b"\x19\x02hi"),
        (event(Event::MouseLeft), b"\x26"),
        (event(Event::ButtonCancelled { button: MouseButton::Right.into() }), b"\x27\x02\x01\x01"),
        (event(Event::TouchScreenFound), b"\x28"),
        (event(Event::Text { character: 'é' }), b"\x13\xe9\x01"),
        (event(Event::MousePressed { button: MouseButton::Left, position }), b"\x20\0\0\0\x80\x3f\0\0\0\xc0"),
        (
            event(Event::MouseReleased { button: MouseButton::Back, position }),
            b"\x21\x03\0\0\x80\x3f\0\0\0\xc0",
        ),
        (event(Event::MouseMoved { position }), b"\x22\0\0\x80\x3f\0\0\0\xc0"),
        (event(Event::MouseMotion { delta: position }), b"\x23\0\0\x80\x3f\0\0\0\xc0"),
        (event(Event::Wheel { delta: position }), b"\x24\0\0\x80\x3f\0\0\0\xc0"),
        (
            event(Event::Touch { id: 300, phase: TouchPhase::Ended, position }),
            b"\x25\xac\x02\x02\0\0\x80\x3f\0\0\0\xc0",
        ),
        (event(Event::GamepadConnected { gamepad }), b"\x30\x03"),
        (event(Event::GamepadDisconnected { gamepad }), b"\x31\x03"),
        (event(Event::GamepadPressed { gamepad, button: GamepadButton::Start }), b"\x32\x03\x09"),
        (event(Event::GamepadReleased { gamepad, button: GamepadButton::DpadRight }), b"\x33\x03\x10"),
        (
            event(Event::GamepadMoved { gamepad, axis: GamepadAxis::LeftY, value: 0.5 }),
            b"\x34\x03\x01\0\0\0\x3f",
        ),
        (
            event(Event::Resized { pixel_size: uvec2(16_384, 1), scale_factor: 2.0 }),
            b"\x40\x80\x80\x01\x01\0\0\0\x40",
        ),
        (event(Event::FullscreenChanged { fullscreen: false }), b"\x41\0"),
        (event(Event::FocusGained), b"\x42"),
        (event(Event::FocusLost), b"\x43"),
        (event(Event::Hidden), b"\x44"),
        (event(Event::Shown), b"\x45"),
        (event(Event::CloseRequested), b"\x46"),
    ]
}

#[test]
fn versions_1_and_2_play() {
    let (entries, bytes): (Vec<_>, Vec<_>) = every_kind().into_iter().unzip();
    for version in [1, 2] {
        let mut file = [HEADER_BYTES, &bytes.concat(), b"\x01"].concat();
        file[SIGNATURE.len()] = version;
        assert_eq!(play(&file).unwrap(), (Header { ignores_taps: version == 1, ..HEADER }, entries.clone()));
    }
}

#[test]
fn version_3_plays() {
    let entries = vec![Entry::Render, Entry::SaveRead("best".into(), Ok(Some(b"7"[..].into())))];
    let file = b"pageflip-recording\x0a\x03\x02\x01\x00\x00\x00\x00\x00\x00\xa0\x06d\x00\x00\xc0\x3f\x01\x03\xdc\x02\
        \xc8\x01\x04\x01\x00\xad\x4b\x02\xbf\x18\x04\x01\x62\x59\x37\x04\x24\xb4best\x95\x11\x01\x00pageflip-recording\x0a\x55\x7e";
    assert_eq!(play(file), Ok((HEADER, entries)));
}

#[test]
fn the_format_is_pinned() {
    let entries = vec![
        Entry::SaveFound("best".into(), Ok(Some(b"7"[..].into()))),
        Entry::Fingerprint(Fingerprint { build: 1, drawn: 300, state: Some((2, vec![3])) }),
        Entry::Snapshot([9].into()),
    ];
    let file = b"pageflip-recording\n\x04\x02\x01\0\0\0\0\0\0\xa0\x06d\0\0\xc0?\x01\x03\xdc\x02\xc8\x01\x04\x01\0\x05\xb7\
        \x0f\t\xe7\xef\x04best\x01\x01\x017\xb0\n\x0e\x07\xc1u\x01\xac\x02\x01\x02\x01\x03\xe8\xb4\r\x01\xc4\xa5\t%\x8a\
        \x01\0pageflip-recording\nty";
    assert_eq!(record(&entries), file);
    assert_eq!(play(file), Ok((HEADER, entries)));
}

#[test]
fn a_file_can_be_read_and_written_on_from_any_cursor() {
    let entries: Vec<_> = every_kind().into_iter().map(|(entry, _)| entry).collect();
    let (file, whole) = (NamedTempFile::new().unwrap(), record(&entries));
    for done in 0..entries.len() {
        std::fs::write(&file, &whole).unwrap();
        let mut first = Entries::open(file.path(), None).unwrap();
        first.by_ref().take(done).for_each(drop);
        assert!(Entries::open(file.path(), Some(first.cursor)).unwrap().eq(entries[done..].iter().cloned()));
        Writer::from(file.path(), first.cursor).unwrap().write(&entries[1]);
        assert_eq!(std::fs::read(&file).unwrap(), record(&[&entries[..done], &entries[1..2]].concat()));
    }
}

#[test]
fn states_and_render_scales_come_back() {
    let state = State {
        bytes: [1, 2].into(),
        was_loaded: true,
        elapsed: Span::secs(9),
        time_scale: 0.5,
        jobs_started: 3,
    };
    let entries = vec![Entry::State(state), Entry::RenderScale(0.75)];
    assert_eq!(play(&record(&entries)), Ok((HEADER, entries)));
    assert!(play(&record(&[Entry::RenderScale(f32::NAN)])).unwrap_err().contains("the render scale is NaN"));
}

#[test]
fn a_file_cut_anywhere_plays_its_whole_entries() {
    let entries: Vec<_> = every_kind().into_iter().map(|(entry, _)| entry).collect();
    let file = record(&entries);
    let end_mark = SIGNATURE.len() + 4;
    let ends: Vec<_> = (0..=entries.len()).map(|count| record(&entries[..count]).len() - end_mark).collect();
    for cut in 0..file.len() {
        match ends.iter().rposition(|&end| end <= cut) {
            Some(whole) => assert_eq!(play(&file[..cut]).unwrap().1, entries[..whole]),
            None => assert!(play(&file[..cut]).unwrap_err().contains("too short")),
        }
    }
}

#[test]
fn any_flipped_bit_is_an_error_that_names_the_place() {
    let entries: Vec<_> = every_kind().into_iter().map(|(entry, _)| entry).collect();
    assert_eq!(play(&record(&entries)), Ok((HEADER, entries.clone())));
    let file = record(&entries);
    for bit in 8 * SIGNATURE.len()..8 * file.len() {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let error = play(&damaged).unwrap_err();
        assert!(error.contains("damaged at byte") || error.contains("newer"), "bit {bit}: {error}");
    }
}

#[test]
fn what_is_flushed_is_there_while_the_writer_lives() {
    let file = NamedTempFile::new().unwrap();
    let mut writer = Writer::create(file.path(), &HEADER).unwrap();
    writer.write(&Entry::Render);
    writer.flush();
    writer.write(&Entry::Update(TICK));
    assert!(Entries::open(file.path(), None).unwrap().eq([Entry::Render]));
}

#[test]
fn an_ordinary_frame_takes_about_nine_bytes() {
    let (mut random, dt) = (fastrand::Rng::with_seed(1), Span::secs(1) / 60);
    let frames = (0..1000).flat_map(|_| {
        let raw_dt = dt + Span::nanos(random.i64(-500_000..500_000));
        [Entry::Update(Tick { dt, raw_dt, ..TICK }), Entry::Render]
    });
    assert!(record(&frames.collect::<Vec<_>>()).len() < 9100);
}

#[test]
fn floats_keep_their_bits() {
    let bits = [0x8000_0000, 0x7FC0_1234];
    let delta = bits.map(f32::from_bits).into();
    let played = play(&record(&[Entry::Event(Event::Wheel { delta })])).unwrap().1;
    assert!(
        matches!(played[..], [Entry::Event(Event::Wheel { delta })] if delta.to_array().map(f32::to_bits) == bits)
    );
}

#[test]
fn foreign_newer_and_missing_files_are_refused_by_name() {
    assert!(play(b"\x89PNG").unwrap_err().contains("not a Pageflip recording"));
    assert!(play(b"pageflip-recording\n\x05").unwrap_err().contains("version 5, newer"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent/bug.rec");
    for error in [Entries::open(&path, None).err(), Writer::create(&path, &HEADER).err()] {
        assert!(error.unwrap().to_string().contains("bug.rec"));
    }
}

#[test]
fn impossible_values_are_errors() {
    let cases: &[(&[u8], &str)] = &[
        (b"\0", "tag 0x00"),
        (b"\xc1\x01", "dt is -1 ns"),
        (b"\xc8\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01", "max_dt is 9223372036854775807 ns"),
        (b"\xc1\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", "more than 64 bits"),
        (b"\x40\x81\x80\x01", "width is 16385"),
        (b"\x40\x01\x01\0\0\0\0", "scale factor is 0"),
        (b"\x40\x01\x01\0\0\xc0\x7f", "scale factor is NaN"),
        (b"\x04\xff\xff\xff\xff\x7f", "length is 34359738367"),
        (b"\x05\x01\xff", "not UTF-8"),
        (b"\x10\xff", "no key has the code 255"),
        (b"\x13\x80\xb0\x03", "no character has the code 55296"),
        (b"\x30\x80\x80\x04", "id is 65536"),
        (b"\x41\x02", "no flag has the code 2"),
    ];
    for &(bytes, reason) in cases {
        let error = play(&[HEADER_BYTES, bytes].concat()).unwrap_err();
        assert!(error.contains("damaged at byte") && error.contains(reason), "{error}");
    }
}

fn any_entry() -> impl Strategy<Value = Entry> {
    let time =
        prop_oneof![Just(0), 0..1_000_000_000_i64, 0..=Span::secs(86_400).as_nanos()].prop_map(Span::nanos);
    let tick = prop::array::uniform6(time).prop_map(|[dt, raw_dt, min_dt, max_dt, period, dropped]| Tick {
        dt,
        raw_dt,
        min_dt,
        max_dt,
        period,
        dropped,
    });
    prop_oneof![
        any_event().prop_map(Entry::Event),
        tick.prop_map(Entry::Update),
        Just(Entry::Render),
        any::<(String, Result<Option<Vec<u8>>, String>)>()
            .prop_map(|(name, read)| Entry::SaveRead(name, read.map(|bytes| bytes.map(Into::into)))),
        any::<(String, Result<(), String>)>().prop_map(|(name, written)| Entry::SaveWritten(name, written)),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_recorded_is_played(entries in prop::collection::vec(any_entry(), 0..40)) {
        prop_assert_eq!(play(&record(&entries)), Ok((HEADER, entries)));
    }

    #[test]
    fn a_damaged_file_is_an_error_or_plays_possible_values(
        entries in prop::collection::vec(any_entry(), 0..10),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut file = record(&entries);
        for (at, byte) in damage {
            *at.get_mut(&mut file[SIGNATURE.len()..]) = byte;
        }
        if let Ok((header, entries)) = play(&file) {
            prop_assert!(header.pixel_size.max_element() <= 16_384 && header.scale_factor > 0.0);
            for entry in entries {
                if let Entry::Update(tick) = entry {
                    prop_assert!(times(tick).iter().all(|&time| time >= 0) && tick.dt <= Span::secs(86_400));
                }
            }
        }
    }
}

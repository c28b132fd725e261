//! Loading good files and bad ones.

use glam::Vec2;

use super::*;
use crate::Error;
use crate::audio::repair::repair;
use crate::audio::stream::Reader;

const LONG_OGG: &[u8] = include_bytes!("fixtures/long.ogg");

fn both_ways(name: &'static str, bytes: &[u8]) -> [crate::Result<Sound>; 2] {
    let asset = || Asset::from_bytes(name, bytes.to_vec());
    [Sound::load(asset()), Sound::stream(asset())]
}

#[track_caller]
fn assert_refused(name: &'static str, bytes: &[u8], cause: &str) {
    for (way, result) in ["load", "stream"].into_iter().zip(both_ways(name, bytes)) {
        let Err(error @ Error::File { .. }) = result else {
            panic!("{way} took {} bytes of {name}", bytes.len())
        };
        let message = error.to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

fn lap(reader: &mut Reader) -> Vec<Vec2> {
    read_from(reader, 0)
}

fn read_from(reader: &mut Reader, start: u64) -> Vec<Vec2> {
    reader.seek(start);
    reader.get(start, 1 << 30).into()
}

#[test]
fn every_lap_of_a_stream_is_the_whole_file_to_the_sample() {
    let others = [("bare.mp3", include_bytes!("fixtures/bare.mp3").into()), ("long.ogg", LONG_OGG.into())];
    for (name, bytes) in tone_files().into_iter().chain(others) {
        let sources = both_ways(name, &bytes).map(|sound| sound.unwrap().file.get());
        let [Source::Decoded { frames, sample_rate }, Source::Streamed(stream)] = sources else { panic!() };
        match name {
            "bare.mp3" => assert!(frames.len() > sample_rate as usize / 2),
            "long.ogg" => assert_eq!(frames.len(), sample_rate as usize * 8),
            _ => assert_eq!(frames.len(), sample_rate as usize / 2, "{name}"),
        }
        let mut reader = Reader::new(&stream, None);
        assert_eq!(stream.sample_rate, sample_rate, "{name}");
        assert!((0..3).all(|_| lap(&mut reader) == *frames), "{name}");
    }
}

/// The frames of a file, which must be the same loaded and streamed.
#[track_caller]
fn frames_of(name: &'static str, bytes: &[u8]) -> Vec<Vec2> {
    let sources = both_ways(name, bytes).map(|sound| sound.unwrap().file.get());
    assert!((sources[0].seconds() - sources[1].seconds()).abs() < 0.005, "{name}");
    let [Source::Decoded { frames, .. }, Source::Streamed(stream)] = sources else { panic!() };
    assert!(lap(&mut Reader::new(&stream, None)) == *frames, "{name}");
    frames.to_vec()
}

#[test]
fn a_stream_seeks_to_the_sample() {
    for (name, bytes) in tone_files().into_iter().chain([("long.ogg", LONG_OGG.into())]) {
        let (frames, Ok(Source::Streamed(stream))) = (
            frames_of(name, &bytes),
            Sound::stream(Asset::from_bytes(name, bytes)).map(|sound| sound.file.get()),
        ) else {
            panic!()
        };
        for start in [1, 1151, frames.len() / 2, frames.len() - 1, frames.len(), usize::MAX] {
            let (mut reader, rest) = (Reader::new(&stream, None), &frames[start.min(frames.len())..]);
            let read = read_from(&mut reader, start as u64);
            assert!(
                read.len() == rest.len() && read.iter().zip(rest).all(|(a, b)| (a.x - b.x).abs() < 1e-4),
                "{name} at {start}"
            );
        }
    }
}

#[test]
fn a_wav_plays_whole_whatever_sizes_it_states() {
    let tagged = [tone_wav(1, 8000), b"LIST\x04\0\0\0INFO".into()].concat();
    assert_eq!(frames_of("tagged.wav", &tagged).len(), 4000);
    for (file, samples) in [
        (u32::MAX, u32::MAX),
        (0, 0),
        (36, 0),
        (8032, 8000),
        (8044, 8044),
        (0x7fff_f024, 0x7fff_f000),
        (0, 100),
    ] {
        let mut bytes = tone_wav(1, 8000);
        bytes[4..8].copy_from_slice(&file.to_le_bytes());
        bytes[40..44].copy_from_slice(&samples.to_le_bytes());
        assert!(!repair(bytes.clone().into()).1.is_cut_short);
        assert_eq!(frames_of("wrong.wav", &bytes).len(), 4000, "{file} {samples}");
    }
    assert!(repair(tone_wav(1, 8000)[..4000].to_vec().into()).1.is_cut_short);
}

#[test]
fn what_follows_a_valid_wavs_samples_is_never_played() {
    let (plain, junk) = (tone_wav(1, 8000), [0x7f; 999]);
    let inside = |chunk: &[u8]| {
        let mut bytes = [&plain, chunk].concat();
        let size = bytes.len() as u32 - 8;
        bytes[4..8].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    for bytes in
        [inside(b"\xa9art\x02\0\0\0me"), inside(&[0; 64]), [&plain[..], &junk].concat(), plain.repeat(2)]
    {
        assert!(frames_of("valid.wav", &bytes) == frames_of("plain.wav", &plain));
    }
}

#[test]
fn cover_art_of_any_size_is_passed_over() {
    let (mp3, size) = (include_bytes!("fixtures/mono.mp3"), 3 << 20);
    let header = [&b"ID3\x03\0\0"[..], &[21, 14, 7, 0].map(|shift| (size >> shift & 0x7f) as u8)].concat();
    assert!(
        frames_of("cover.mp3", &[header, vec![0xff; size], mp3.into()].concat())
            == frames_of("mono.mp3", mp3)
    );
}

#[test]
fn files_joined_end_to_end_play_one_after_the_other() {
    let files = tone_files();
    for (first, second) in
        [(2, 2), (2, 3), (3, 2), (4, 4), (4, 5), (5, 4)].map(|(a, b)| (&files[a], &files[b]))
    {
        let (alone, both) =
            (frames_of(first.0, &first.1).len(), frames_of(first.0, &[&first.1[..], &second.1].concat()));
        // Only the first MP3's padding is known.
        assert!(
            (1.99..2.4).contains(&(both.len() as f32 / alone as f32)),
            "{} and {}: {}",
            first.0,
            second.0,
            both.len()
        );
        let late: Vec<_> =
            both[alone * 7 / 5..alone * 9 / 5].iter().map(|frame| [frame.x, frame.y]).collect();
        assert!(
            is_tone(&late, 440.0 * SECOND as f32 / (2 * alone) as f32, [0.5; 2]),
            "{} and {}",
            first.0,
            second.0
        );
    }
}

/// Which ears hear a file: `L`, `R`, `B` for both alike, or `-` for neither.
fn ears(name: &'static str, bytes: &[u8]) -> char {
    let sum: Vec2 = frames_of(name, bytes).iter().map(|frame| frame.abs()).sum();
    match [sum.x > 100.0 * sum.y, sum.y > 100.0 * sum.x] {
        [true, _] => 'L',
        [_, true] => 'R',
        _ if sum == Vec2::ZERO => '-',
        _ if (sum.x / sum.y - 1.0).abs() < 0.01 => 'B',
        _ => '?',
    }
}

/// A plain WAV, made into one of the extensible kind.
fn with_channel_mask(wav: &[u8], mask: u32) -> Vec<u8> {
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    [&wav[..16], b"\x28\0\0\0\xfe\xff", &wav[22..36], b"\x16\0\x10\0", &mask.to_le_bytes(), pcm, &wav[36..]]
        .concat()
}

#[test]
fn surround_is_mixed_down_with_each_channel_on_its_speakers_side() {
    let plain =
        ["B", "LR", "LRB", "LRLR", "LRBLR", "LRB-LR", "LRB-BLR", "LRB-LRLR"].map(|sides| (None, sides));
    let masks = [
        (0x1, "B"),
        (0xc, "B-"),
        (0xb, "LR-"),
        (0xf, "LRB-"),
        (0x107, "LRBB"),
        (0x60f, "LRB-LR"),
        (0, "LRLR"),
    ];
    let masks =
        masks.into_iter().chain([(0x13f, "LRB-LRB"), (0x3f, "LRB"), (0x3_ffff, "LRB-LRLRBLRBLBRLBR")]);
    for (mask, sides) in plain.into_iter().chain(masks.map(|(mask, sides)| (Some(mask), sides))) {
        let heard = (0..sides.len()).map(|loud| {
            let samples =
                (0..sides.len()).flat_map(|channel| (i16::from(channel == loud) * 16384).to_le_bytes());
            let bytes = wav(1, sides.len() as u16, 8000, 16, &Vec::from_iter(samples));
            ears("surround.wav", &mask.map_or(bytes.clone(), |mask| with_channel_mask(&bytes, mask)))
        });
        assert_eq!(String::from_iter(heard), sides, "{mask:x?}");
    }
    assert_eq!(ears("6.1.ogg", include_bytes!("fixtures/surround-6.1.ogg")), 'L');
    assert_eq!(ears("4.0.flac", include_bytes!("fixtures/surround-4.0.flac")), 'B');
    assert_refused("theme.ogg", include_bytes!("fixtures/surround-5.1.ogg"), "5.1 surround");
}

/// Where each page of an Ogg file lies.
fn pages(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let page_at = |start: usize| {
        let lengths = &file.get(start + 27..)?[..file[start + 26].into()];
        Some(start..lengths.iter().fold(start + 27, |end, &length| end + 1 + usize::from(length)))
    };
    std::iter::successors(page_at(0), |page| page_at(page.end)).collect()
}

#[test]
fn an_ogg_plays_whole_whatever_positions_its_pages_state() {
    let (whole, pages) = (frames_of("long.ogg", LONG_OGG), pages(LONG_OGG));
    let changes: [fn(i64) -> i64; 4] = [|at| at - 100, |at| at + 5000, |_| 0, |_| -1];
    // The first two pages are headers.
    for (page, change) in pages[2..].iter().flat_map(|page| changes.map(|change| (page.clone(), change))) {
        let mut file = LONG_OGG.to_vec();
        let bytes = &mut file[page.clone()];
        let position = change(i64::from_le_bytes(bytes[6..14].try_into().unwrap()));
        bytes[6..14].copy_from_slice(&position.to_le_bytes());
        bytes[22..26].fill(0);
        let add = |sum: u32, &byte| {
            (0..8).fold(sum ^ u32::from(byte) << 24, |sum, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7))
        };
        let checksum = bytes.iter().fold(0, add);
        bytes[22..26].copy_from_slice(&checksum.to_le_bytes());
        let frames = frames_of("wrong.ogg", &file);
        // Only the last page tells where the last packet's padding begins.
        let slack = if page.end == file.len() { 256 } else { 0 };
        let is_whole =
            frames.len().abs_diff(whole.len()) <= slack && frames.starts_with(&whole[..whole.len() - slack]);
        assert!(is_whole, "{} frames, with position {position} in the page at {page:?}", frames.len());
    }
}

#[test]
fn files_that_are_not_sound_are_refused_by_name() {
    assert_refused("empty.ogg", b"", "is empty");
    assert_refused("text.mp3", &b"not a sound ".repeat(100), "MP3");
    assert_refused("hollow.wav", &wav(1, 1, 8000, 16, &[]), "no samples");
    assert_refused("small.wav", &wav(0x11, 1, 8000, 4, &[0; 64]), "ADPCM");
    assert_refused("still.wav", &wav(1, 1, 0, 16, &[0; 64]), "");
    assert_refused("fast.wav", &wav(1, 1, 2_000_000_000, 16, &[0; 64]), "sample rate");
}

#[test]
fn a_file_cut_anywhere_plays_up_to_there_or_is_refused_by_name() {
    for (name, bytes) in tone_files().into_iter().chain([("long.ogg", LONG_OGG.into())]) {
        let (whole, mut played) = (frames_of(name, &bytes), 0);
        for cut in (1..=20).map(|part| &bytes[..bytes.len() * part / 20 - 1]) {
            if Sound::load(Asset::from_bytes(name, cut.to_vec())).is_err() {
                assert_refused(name, cut, "");
            } else {
                played += 1;
                assert!(whole.starts_with(&frames_of(name, cut)), "{name} at {}", cut.len());
            }
        }
        // The short Ogg files have all their sound on one page.
        assert!(played > 0 || name.ends_with("o.ogg"), "{name}");
    }
}

#[test]
fn random_damage_is_an_error_or_safe_samples() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, good) in tone_files() {
        for round in 0..60 {
            let mut bytes = good.clone();
            let reach = if round % 2 == 0 { 64 } else { bytes.len() };
            (0..3).for_each(|_| bytes[random.usize(..reach)] = random.u8(..));
            for result in both_ways(name, &bytes) {
                let frames = match result.map(|sound| sound.file.get()) {
                    Ok(Source::Decoded { frames, .. }) => frames.to_vec(),
                    Ok(Source::Streamed(stream)) => lap(&mut Reader::new(&stream, None)),
                    Err(error) => {
                        assert!(error.to_string().contains(name), "{error}");
                        continue;
                    }
                };
                assert!(frames.iter().all(|frame| frame.x.abs() <= 1.0 && frame.y.abs() <= 1.0));
            }
        }
    }
}

#[test]
fn wild_floating_point_samples_are_tamed_and_sides_are_kept() {
    let data = [f32::NAN, 0.25, f32::INFINITY, -1e30].map(f32::to_le_bytes).concat();
    let sound = Sound::load(Asset::from_bytes("wild.wav", wav(3, 2, 8000, 32, &data))).unwrap();
    let Source::Decoded { frames, .. } = sound.file.get() else { panic!() };
    assert_eq!(*frames, [Vec2::new(0.0, 0.25), Vec2::new(1.0, -1.0)]);
}

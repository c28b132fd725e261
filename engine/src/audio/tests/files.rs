//! Loading good files and bad ones.

use super::*;
use crate::Error;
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

fn lap(reader: &mut Reader) -> Vec<kira::Frame> {
    reader.rewind();
    reader.collect()
}

#[test]
fn every_lap_of_a_stream_is_the_whole_file_to_the_sample() {
    let others = [("bare.mp3", include_bytes!("fixtures/bare.mp3").into()), ("long.ogg", LONG_OGG.into())];
    for (name, bytes) in tone_files().into_iter().chain(others) {
        let sources = both_ways(name, &bytes).map(|sound| sound.unwrap().source);
        let [Source::Decoded { frames, sample_rate }, Source::Streamed(stream)] = sources else { panic!() };
        match name {
            "bare.mp3" => assert!(frames.len() > sample_rate as usize / 2),
            "long.ogg" => assert_eq!(frames.len(), sample_rate as usize * 8),
            _ => assert_eq!(frames.len(), sample_rate as usize / 2, "{name}"),
        }
        let mut reader = stream.reader();
        assert_eq!(stream.sample_rate, sample_rate, "{name}");
        assert!((0..3).all(|_| lap(&mut reader) == *frames), "{name}");
    }
}

#[test]
fn a_wav_that_states_no_length_plays_to_its_end() {
    let mut bytes = tone_wav(1, 8000);
    bytes[4..8].fill(0xff);
    bytes[40..44].fill(0xff);
    let sources = both_ways("piped.wav", &bytes).map(|sound| sound.unwrap().source);
    let [Source::Decoded { frames, .. }, Source::Streamed(stream)] = sources else { panic!() };
    assert_eq!((frames.len(), stream.reader().count()), (4000, 4000));
}

#[test]
fn files_that_are_not_sound_are_refused_by_name() {
    assert_refused("empty.ogg", b"", "is empty");
    assert_refused("text.mp3", &b"not a sound ".repeat(100), "MP3");
    assert_refused("hollow.wav", &wav(1, 1, 8000, 16, &[]), "no samples");
    assert_refused("surround.wav", &tone_wav(6, 8000), "6 channels");
    assert_refused("still.wav", &wav(1, 1, 0, 16, &[0; 64]), "");
    assert_refused("fast.wav", &wav(1, 1, 2_000_000_000, 16, &[0; 64]), "sample rate");
}

#[test]
fn a_file_cut_anywhere_is_refused_by_name() {
    for (name, bytes) in tone_files().into_iter().chain([("long.ogg", LONG_OGG.into())]) {
        let pages = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"OggS"));
        for length in (1..40).map(|part| bytes.len() * part / 40).chain(pages).chain([bytes.len() - 1]) {
            assert_refused(name, &bytes[..length], "");
        }
    }
}

#[test]
fn an_ogg_damaged_in_the_middle_is_refused() {
    let mut bytes = LONG_OGG.to_vec();
    let pages: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"OggS")).collect();
    bytes[pages[pages.len() - 1] - 10] ^= 0xff;
    assert_refused("long.ogg", &bytes, "crc mismatch");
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
                let frames = match result.map(|sound| sound.source) {
                    Ok(Source::Decoded { frames, .. }) => frames.to_vec(),
                    Ok(Source::Streamed(stream)) => lap(&mut stream.reader()),
                    Err(error) => {
                        assert!(error.to_string().contains(name), "{error}");
                        continue;
                    }
                };
                assert!(frames.iter().all(|frame| frame.left.abs() <= 1.0 && frame.right.abs() <= 1.0));
            }
        }
    }
}

#[test]
fn wild_floating_point_samples_are_tamed_and_sides_are_kept() {
    let data = [f32::NAN, 0.25, f32::INFINITY, -1e30].map(f32::to_le_bytes).concat();
    let sound = Sound::load(Asset::from_bytes("wild.wav", wav(3, 2, 8000, 32, &data))).unwrap();
    let Source::Decoded { frames, .. } = sound.source else { panic!() };
    assert_eq!(*frames, [kira::Frame::new(0.0, 0.25), kira::Frame::new(1.0, -1.0)]);
}

//! Test sounds, and measurements of what comes out.

mod crowds;
mod fades;
mod files;
mod mixing;
mod reloading;
mod resampling;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod server;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Sound;
use super::samples::Source;
use crate::Asset;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Frames in a second of the mix.
const SECOND: usize = 48_000;

type Stereo = [f32; 2];

fn wav(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (block, size) = (channels * bits / 8, data.len() as u32);
    let parts: [&[u8]; 12] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &rate.wrapping_mul(block.into()).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
        data,
    ];
    parts.concat()
}

/// Half a second of 440 Hz at half amplitude, like the fixtures.
fn tone_wav(channels: u16, rate: u32) -> Vec<u8> {
    let sample =
        |i| (16384.0 * (f64::from(i) * 440.0 * std::f64::consts::TAU / f64::from(rate)).sin()) as i16;
    let data: Vec<u8> = (0..rate / 2).flat_map(|i| sample(i).to_le_bytes().repeat(channels.into())).collect();
    wav(1, channels, rate, 16, &data)
}

fn tone() -> Sound {
    Sound::load(Asset::from_bytes("tone.wav", tone_wav(1, 44_100))).unwrap()
}

fn streamed_tone() -> Sound {
    Sound::stream(Asset::from_bytes("tone.wav", tone_wav(1, 44_100))).unwrap()
}

/// The same tone in every format.
fn tone_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("mono.wav", tone_wav(1, 8_000)),
        ("stereo.wav", tone_wav(2, 96_000)),
        ("mono.ogg", include_bytes!("fixtures/mono.ogg").into()),
        ("stereo.ogg", include_bytes!("fixtures/stereo.ogg").into()),
        ("mono.mp3", include_bytes!("fixtures/mono.mp3").into()),
        ("stereo.mp3", include_bytes!("fixtures/stereo.mp3").into()),
        ("mono.flac", include_bytes!("fixtures/mono.flac").into()),
    ]
}

/// The amplitude of a sine with the same power, in each channel.
fn amplitude(frames: &[Stereo]) -> Stereo {
    let energy = |side: usize| frames.iter().map(|frame| frame[side].powi(2)).sum::<f32>();
    [0, 1].map(|side| (2.0 * energy(side) / frames.len() as f32).sqrt())
}

fn frequency(frames: &[Stereo]) -> f32 {
    let sum = |frame: Stereo| frame[0] + frame[1];
    let rises = (1..frames.len()).filter(|&i| sum(frames[i - 1]) < 0.0 && sum(frames[i]) >= 0.0);
    let rises: Vec<usize> = rises.collect();
    match rises[..] {
        [first, .., last] => ((rises.len() - 1) * SECOND) as f32 / (last - first) as f32,
        _ => 0.0,
    }
}

fn is_tone(frames: &[Stereo], hertz: f32, level: Stereo) -> bool {
    let near = |found: f32, wanted: f32, share: f32| (found - wanted).abs() <= wanted * share + 0.001;
    let [left, right] = amplitude(frames);
    near(frequency(frames), hertz, 0.01) && near(left, level[0], 0.06) && near(right, level[1], 0.06)
}

fn is_silent(frames: &[Stereo]) -> bool {
    frames.iter().all(|frame| *frame == [0.0; 2])
}

/// Whether the mixer still holds this streamed sound's file.
fn is_being_decoded(sound: &Sound) -> bool {
    let Source::Streamed(packets) = sound.file.get() else { panic!("{sound:?} is not streamed") };
    Arc::strong_count(&packets) > 2
}

#[track_caller]
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

//! A change of rate or pitch keeps the file's tones, and adds none.

use std::f64::consts::TAU;

use super::mixing::Bench;
use super::*;

/// 60 dB below a tone of amplitude 0.5.
const FAINT: f64 = 0.0005;

fn sine(rate: u32, hertz: f64) -> Asset {
    let sample = |i| (0.5 * (f64::from(i) * hertz * TAU / f64::from(rate)).sin()) as f32;
    // The filter treats stereo and mono apart, so some of the files are of each kind.
    let channels = if rate == 44_100 { 2 } else { 1 };
    let frame = |i| [sample(i), -sample(i)].into_iter().take(channels).flat_map(f32::to_le_bytes);
    Asset::from_bytes(
        "sine.wav",
        wav(3, channels as u16, rate, 32, &Vec::from_iter((0..rate / 4).flat_map(frame))),
    )
}

/// The amplitude of the sine that fits best, and that of all the rest together. `phase` gives each frame's, in turns.
fn tone_and_rest(frames: &[Stereo], phase: impl Fn(f64) -> f64) -> (f64, f64) {
    let points = Vec::from_iter(frames.iter().enumerate().map(|(index, frame)| {
        let (sin, cos) = (TAU * phase(index as f64)).sin_cos();
        [sin, cos, f64::from(frame[1])]
    }));
    let dot = |a: usize, b: usize| points.iter().map(|point| point[a] * point[b]).sum::<f64>();
    let products = glam::DMat2::from_cols_array(&[dot(0, 0), dot(0, 1), dot(0, 1), dot(1, 1)]);
    let fit = products.inverse() * glam::dvec2(dot(0, 2), dot(1, 2));
    let rest: f64 =
        points.iter().map(|[sin, cos, sample]| (sample - fit.x * sin - fit.y * cos).powi(2)).sum();
    (fit.length(), (2.0 * rest / frames.len() as f64).sqrt())
}

#[test]
fn no_rate_or_pitch_adds_a_tone_within_60_db() {
    let plays = [(44_100, 1.0), (22_050, 1.0), (8000, 1.0), (96_000, 1.0), (48_000, 0.37), (48_000, 1.01)];
    for (rate, pitch) in
        plays.into_iter().chain([(44_100, 1.3), (48_000, 2.0), (44_100, 5.3), (96_000, 16.0)])
    {
        for share in [0.01, 0.03, 0.11, 0.19, 0.26, 0.33, 0.39, 0.43, 0.47, 0.495] {
            // A whole number of waves, so that the loop has no seam.
            let hertz = (share * f64::from(rate) / 100.0).floor().max(1.0) * 100.0;
            let hertz = (hertz * f64::from(rate / 4) / f64::from(rate)).round() * f64::from(rate)
                / f64::from(rate / 4);
            let mut bench = Bench::new();
            bench.audio.play(&Sound::load(sine(rate, hertz)).unwrap().looping(true).pitch(pitch));
            let turns = hertz * f64::from(pitch) / SECOND as f64;
            let (tone, rest) = tone_and_rest(&bench.render(0.03)[480..], |frame| frame * turns);
            let case = format!("{hertz} Hz at {rate} Hz and pitch {pitch}: {tone} and {rest}");
            assert!(rest < FAINT && (turns < 0.5 || tone < FAINT), "{case}");
            assert!(share > 0.34 || turns > 0.27 || (tone - 0.5).abs() < 0.005, "{case}");
        }
    }
}

#[test]
fn a_gliding_pitch_adds_none_either() {
    let mut bench = Bench::new();
    let voice = bench.audio.play(&Sound::stream(sine(44_100, 3000.0)).unwrap().looping(true).pitch(0.5));
    voice.set_pitch(4.0, 0.2);
    let turns = |frame: f64| {
        let seconds = (frame + 480.0) / SECOND as f64;
        3000.0 * (0.5 * seconds + 3.5 / 0.2 * seconds * seconds / 2.0)
    };
    let (tone, rest) = tone_and_rest(&bench.render(0.19)[480..], turns);
    assert!((tone - 0.5).abs() < 0.005 && rest < FAINT, "{tone} and {rest}");
}

#[test]
fn a_file_of_the_speakers_rate_is_played_as_it_is() {
    let (mut bench, sound) = (Bench::new(), Sound::load(sine(48_000, 23_000.0)).unwrap());
    bench.audio.play(&sound);
    let Source::Decoded { frames, .. } = sound.file.get() else { panic!() };
    assert!(bench.render(0.25).into_iter().eq(frames.iter().map(|frame| frame.to_array())));
}

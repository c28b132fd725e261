//! A file that changes while it plays.

use std::path::PathBuf;

use super::mixing::Bench;
use super::*;
use crate::audio::Voice;

const LOADS: [fn(&PathBuf) -> crate::Result<Sound>; 2] =
    [|file| Sound::load(file), |file| Sound::stream(file)];

/// Each sample is a quarter of its own time, times `sign`.
fn ramp(seconds: f32, sign: f32) -> Vec<u8> {
    let samples = (0..(8000.0 * seconds) as u32).map(|i| sign * i as f32 / 32_000.0);
    wav(3, 1, 8000, 32, &Vec::from_iter(samples.flat_map(f32::to_le_bytes)))
}

impl Bench {
    fn save(&self, file: &PathBuf, bytes: &[u8]) {
        std::fs::write(file, bytes).unwrap();
        self.followers.poll();
    }

    /// After playing for `seconds`, both the voice and the mixer must be at `position`, which has the ramp's sign.
    #[track_caller]
    fn expect(&mut self, seconds: f32, voice: &Voice, position: f32) {
        let (heard, said) = (4.0 * self.play(seconds).last().unwrap()[0], voice.position());
        assert!(
            (heard - position).abs() < 0.01 && (said - position.abs()).abs() < 0.01,
            "{heard} and {said}"
        );
        assert!(voice.is_playing());
    }
}

#[test]
fn a_sound_follows_its_file_while_it_plays_and_keeps_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tone.wav");
    for load in LOADS {
        let mut bench = Bench::new();
        bench.save(&file, &tone_wav(1, 8000));
        bench.audio.play(&load(&file).unwrap().looping(true));
        let mut higher = tone_wav(2, 8000);
        higher[24..32].copy_from_slice(&[16_000_u32, 64_000].map(u32::to_le_bytes).concat());
        for (bytes, hertz, is_broken) in [(b"junk".to_vec(), 440.0, true), (higher, 880.0, false)] {
            bench.save(&file, &bytes);
            assert!(is_tone(&bench.settled(), hertz, [0.5; 2]));
            assert_eq!(bench.followers.errors().len(), usize::from(is_broken));
        }
    }
}

#[test]
fn music_keeps_its_place_through_a_slow_export() {
    let folder = tempfile::tempdir().unwrap();
    let (file, whole) = (folder.path().join("theme.wav"), ramp(3.0, -1.0));
    // An exporter writes the sizes first, or fills them in at the end.
    let mut without_sizes = whole.clone();
    without_sizes[4..8].fill(0);
    without_sizes[40..44].fill(0);
    for (load, looping, draft) in
        [(0, false, &whole), (1, true, &whole), (0, true, &without_sizes), (1, false, &without_sizes)]
    {
        let mut bench = Bench::new();
        bench.save(&file, &ramp(4.0, 1.0));
        let voice = bench.audio.play(&LOADS[load](&file).unwrap().start_at(1.0).looping(looping));
        // The first draft ends before the voice's place, and the second just after it.
        for (seconds, position) in [(0.5, 1.2), (1.3, 1.4)] {
            bench.save(&file, &draft[..(seconds * 32_000.0) as usize]);
            bench.expect(0.2, &voice, position);
        }
        bench.save(&file, &whole);
        bench.expect(0.2, &voice, -1.6);
    }
}

#[test]
fn a_voice_takes_the_new_length_also_in_a_run_that_can_go_back() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("theme.wav");
    for (load, can_go_back) in LOADS.into_iter().zip([false, true]) {
        let mut bench = Bench::new();
        if can_go_back {
            bench.audio.reset();
        }
        bench.save(&file, &ramp(0.5, 1.0));
        let sound = load(&file).unwrap();
        let ended = bench.audio.play(&sound.clone().start_at(0.45));
        let once = bench.audio.play(&sound.clone().volume(0.0));
        let music = bench.audio.play(&sound.clone().loop_from(0.2));
        bench.expect(0.6, &music, 0.3);
        let later = bench.audio.play(&sound.clone().volume(0.0));
        bench.save(&file, &ramp(2.0, 1.0));
        bench.expect(0.7, &music, 1.0);
        assert_eq!(
            (sound.length(), [&ended, &once, &later].map(Voice::is_playing)),
            (2.0, [false, false, true])
        );
        bench.save(&file, &ramp(0.6, 1.0));
        bench.expect(0.1, &music, 0.3);
        assert!(!later.is_playing());
    }
}

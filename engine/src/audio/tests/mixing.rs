//! The mix itself, rendered by the test with no device and no clock.

use glam::Vec2;

use super::*;
use crate::assets::Followers;
use crate::audio::Audio;
use crate::audio::mixer::Mixer;
use crate::system::Mix;
use crate::time::Span;

const RATE: u32 = SECOND as u32;

pub(super) struct Bench {
    pub audio: Audio,
    mixer: Mixer,
    pub followers: Arc<Followers>,
}

impl Bench {
    pub(super) fn new() -> Self {
        let followers = Followers::new(true);
        let (audio, mixer) = Audio::unplugged(Arc::clone(&followers));
        Self { audio, mixer, followers }
    }

    pub(super) fn render(&mut self, seconds: f32) -> Vec<Stereo> {
        let mut frames = vec![Vec2::ZERO; (seconds * SECOND as f32) as usize];
        frames.chunks_mut(480).for_each(|period| self.mixer.play(period, RATE));
        frames.into_iter().map(Stereo::from).collect()
    }

    /// Renders, and moves the game's clock by as much.
    pub(super) fn play(&mut self, seconds: f32) -> Vec<Stereo> {
        self.audio.advance(Span::from_secs(seconds.into()));
        self.render(seconds)
    }

    /// A tenth of a second, after the short fades are over.
    pub(super) fn settled(&mut self) -> Vec<Stereo> {
        self.render(0.1);
        self.render(0.1)
    }
}

/// Two seconds in which each sample is a quarter of its own time: loaded, and streamed.
pub(super) fn ramps() -> [Sound; 2] {
    let ramp: Vec<_> = (0..16_000).flat_map(|i| (i as f32 / 32_000.0).to_le_bytes()).collect();
    let ramp = Asset::from_bytes("ramp.wav", wav(3, 1, 8000, 32, &ramp));
    [Sound::load(&ramp), Sound::stream(&ramp)].map(Result::unwrap)
}

#[test]
fn every_format_plays_once_at_its_pitch_and_level() {
    for (name, bytes) in tone_files() {
        let mut bench = Bench::new();
        bench.audio.play(&Sound::load(Asset::from_bytes(name, bytes)).unwrap());
        assert!(is_tone(&bench.render(0.5), 440.0, [0.5; 2]), "{name}");
        assert!(is_silent(&bench.settled()), "{name}");
    }
}

#[test]
fn a_stream_sounds_as_the_loaded_file_does_also_across_a_loop_and_at_another_pitch() {
    for (name, bytes) in tone_files() {
        let asset = Asset::from_bytes(name, bytes);
        let [loaded, streamed] = [Sound::load(&asset), Sound::stream(&asset)].map(|sound| {
            let mut bench = Bench::new();
            bench.audio.play(&sound.unwrap().looping(true).pitch(1.5));
            bench.render(1.0)
        });
        assert!(loaded == streamed && is_tone(&streamed[..SECOND / 4], 660.0, [0.5; 2]), "{name}");
    }
}

#[test]
fn the_volume_is_kept_for_the_first_sound() {
    let mut bench = Bench::new();
    bench.audio.set_volume(0.5);
    bench.audio.set_paused(false);
    bench.audio.play(&tone());
    assert!(is_tone(&bench.render(0.05), 440.0, [0.25; 2]));
}

#[test]
fn a_forecast_is_what_then_plays_and_skipping_it_leaves_no_seam() {
    let [mut played, mut stalled] = [(); 2].map(|()| {
        let mut bench = Bench::new();
        bench.audio.play(&streamed_tone().loop_from(0.1).pitch(1.5).fade_in(0.5));
        bench.audio.play(&tone().volume(2.0));
        bench.render(0.1);
        bench
    });
    let (mut expected, mut forecast) = (vec![Vec2::ZERO; SECOND], vec![Vec2::ZERO; SECOND]);
    played.mixer.play(&mut expected, RATE);
    assert_eq!([(); 2].map(|()| stalled.mixer.forecast(&mut forecast, RATE)), [SECOND; 2]);
    assert!(forecast == expected);
    stalled.mixer.skip(SECOND, RATE);
    assert!(stalled.render(0.5) == played.render(0.5));
}

#[test]
fn a_forecast_of_many_voices_is_shorter_and_of_none_is_empty() {
    let (mut bench, mut forecast) = (Bench::new(), vec![Vec2::ZERO; SECOND]);
    assert_eq!(bench.mixer.forecast(&mut forecast, RATE), 0);
    (0..32).for_each(|_| drop(bench.audio.play(&tone().looping(true))));
    bench.render(0.01);
    assert!((1..SECOND / 8).contains(&bench.mixer.forecast(&mut forecast, RATE)));
}

#[test]
fn music_waits_for_the_speakers_and_effects_do_not() {
    let mut bench = Bench::new();
    bench.audio.play(&tone().pitch(2.0));
    bench.audio.play(&streamed_tone());
    bench.mixer.drop_effects();
    assert!(is_tone(&bench.render(0.5), 440.0, [0.5; 2]));
}

#[test]
fn an_effect_that_has_begun_waits_with_a_hidden_tab() {
    let mut bench = Bench::new();
    bench.audio.play(&tone());
    bench.render(0.1);
    bench.mixer.drop_effects();
    assert!(is_tone(&bench.render(0.2), 440.0, [0.5; 2]));
}

#[test]
fn going_back_moves_the_music_keeps_its_fade_and_ends_what_began_later() {
    for sound in ramps() {
        let mut bench = Bench::new();
        bench.audio.reset();
        let music = bench.audio.play(&sound);
        music.set_volume(0.0, 2.0);
        bench.audio.advance(Span::millis(500));
        let voices = bench.audio.voices().unwrap();
        music.stop(0.0);
        let later = bench.audio.play(&tone().looping(true));
        bench.render(0.3);

        bench.audio.set_muted(true);
        bench.audio.restore(&voices, crate::recording::Arrival::InPlace);
        bench.audio.set_muted(false);
        assert_eq!((music.is_playing(), music.position(), later.is_playing()), (true, 0.5, false));
        // One second into the ramp, at half the volume.
        assert!((4.0 * bench.render(0.5).last().unwrap()[0] - 0.5).abs() < 0.01);
    }
}

#[test]
fn a_paused_voice_comes_back_paused_and_can_be_resumed() {
    let mut bench = Bench::new();
    bench.audio.reset();
    let voice = bench.audio.play(&tone().looping(true));
    voice.pause(0.0);
    bench.audio.advance(Span::millis(100));
    [true, false].into_iter().for_each(|is_muted| bench.audio.set_muted(is_muted));
    assert!(is_silent(&bench.settled()));
    voice.resume(0.0);
    assert!(is_tone(&bench.settled(), 440.0, [0.5; 2]));
}

#[test]
fn silent_audio_decodes_nothing() {
    let (audio, music) = (Audio::new("Silent", true, Arc::default()), streamed_tone().looping(true));
    audio.play(&music).set_volume(0.5, 0.0);
    assert!(!is_being_decoded(&music));
}

#[test]
fn the_games_pause_keeps_each_sounds_place_and_own_pause() {
    let mut bench = Bench::new();
    bench.audio.play(&tone());
    let held = bench.audio.play(&tone().looping(true));
    held.pause(0.0);
    bench.render(0.1);
    bench.audio.set_paused(true);
    let fading = bench.render(0.06);
    assert!((0.1..0.4).contains(&amplitude(&fading)[0]));
    assert!(is_silent(&bench.render(2.0)));
    bench.audio.set_paused(false);
    assert!(is_tone(&bench.settled(), 440.0, [0.5; 2]));
    bench.render(0.1);
    assert!(is_silent(&bench.settled()));
}

#[test]
fn wild_numbers_stay_within_the_limits() {
    let quiet: Vec<u8> = [1000_i16; 100].map(i16::to_le_bytes).concat();
    let quiet =
        Sound::load(Asset::from_bytes("quiet.wav", wav(1, 1, 8000, 16, &quiet))).unwrap().looping(true);
    // Twice the amplitude, all on one side, and the resampler's overshoot at the start.
    let loudest = 1000.0 / 32768.0 * 2.0 * 2.0_f32.sqrt() * 1.15;
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 1e-40];
    for (a, b) in wild.into_iter().flat_map(|a| wild.map(|b| (a, b))) {
        let mut bench = Bench::new();
        let voice = bench.audio.play(&quiet.clone().volume(a).pitch(b).pan(a).fade_in(b));
        let mut heard = bench.render(0.02);
        bench.audio.set_volume(a);
        voice.set_volume(b, a);
        voice.set_pitch(a, b);
        voice.set_pan(b, a);
        voice.pause(a);
        heard.extend(bench.render(0.02));
        voice.resume(b);
        heard.extend(bench.render(0.02));
        voice.stop(a);
        heard.extend(bench.render(0.02));
        assert!(heard.as_flattened().iter().all(|sample| sample.abs() <= loudest), "{a} and {b}");
    }
}

#[test]
fn a_stream_is_let_go_with_its_sound() {
    let mut bench = Bench::new();
    let [once, stopped, abandoned] =
        [streamed_tone(), streamed_tone().looping(true), streamed_tone().looping(true)];
    bench.audio.play(&once);
    bench.audio.play(&stopped).stop(0.1);
    bench.audio.play(&abandoned).pause(0.1);
    wait_until("the streams end", || {
        bench.render(0.05);
        ![&once, &stopped, &abandoned].into_iter().any(is_being_decoded)
    });

    let [playing, queued] = [(); 2].map(|()| streamed_tone().looping(true));
    let _voice = bench.audio.play(&playing);
    bench.render(0.05);
    bench.audio.play(&queued);
    assert!(is_being_decoded(&playing) && is_being_decoded(&queued));
    drop(bench);
    wait_until("the streams end with the mixer", || {
        !is_being_decoded(&playing) && !is_being_decoded(&queued)
    });
}

#[test]
fn a_group_has_its_own_volume_under_that_of_all() {
    let mut bench = Bench::new();
    bench.audio.set_group_volume("music", 0.5);
    bench.audio.play(&tone().looping(true).group("music").pan(-1.0));
    bench.audio.play(&tone().looping(true).group("effects").pan(1.0));
    let full = 0.5 * 2.0_f32.sqrt();
    assert!(is_tone(&bench.render(0.1), 440.0, [0.5 * full, full]));
    bench.audio.set_group_volume("effects", 0.0);
    bench.audio.set_volume(0.5);
    assert!(is_tone(&bench.settled(), 440.0, [0.25 * full, 0.0]));
}

#[test]
fn many_copies_are_turned_down_and_not_clipped_and_the_level_comes_back() {
    let mut bench = Bench::new();
    (0..8).for_each(|_| drop(bench.audio.play(&tone())));
    let loud = bench.render(0.4);
    assert!(loud.iter().all(|frame| frame[0].abs() < 0.999));
    assert!(is_tone(&loud[480..], 440.0, [0.98; 2]), "a clipped sine would have more power");
    bench.render(3.0);
    bench.audio.play(&tone());
    assert!(is_tone(&bench.render(0.2), 440.0, [0.5; 2]));
}

#[test]
fn what_a_voice_says_of_its_place_is_where_the_mixer_is() {
    for sound in ramps() {
        let mut bench = Bench::new();
        assert_eq!(sound.length(), 2.0);
        let voice = bench.audio.play(&sound.clone().start_at(0.25).loop_from(1.0));
        let steps: [(&dyn Fn(), f32); 7] = [
            (&|| {}, 0.75),
            (&|| voice.set_pitch(3.0, 0.25), 1.0),
            (&|| voice.set_pitch(1.0, 0.0), 1.505),
            (&|| voice.seek(0.1), 0.6),
            (&|| voice.pause(0.2), 0.8),
            (&|| voice.seek(1.7), 1.7),
            (&|| voice.resume(0.0), 1.2),
        ];
        for (order, position) in steps {
            order();
            bench.audio.advance(Span::millis(510));
            let (heard, said) = (4.0 * bench.render(0.51).last().unwrap()[0], voice.position());
            assert_eq!(voice.is_playing(), heard > 0.0, "at {position}");
            assert!(
                (said - position).abs() < 0.06 && (heard == 0.0 || (heard - said).abs() < 0.01),
                "{heard}, {said}, {position}"
            );
        }
        let once = bench.audio.play(&sound.start_at(1.9));
        voice.stop(0.05);
        assert!(once.is_playing() && voice.is_playing());
        bench.audio.advance(Span::millis(110));
        once.seek(0.0);
        assert_eq!((once.is_playing(), once.position(), voice.is_playing()), (false, 2.0, false));
    }
}

#[test]
fn a_seek_does_not_click() {
    for sound in ramps() {
        let mut bench = Bench::new();
        let mut heard = bench.render(0.01);
        let voice = bench.audio.play(&sound.start_at(1.7));
        heard.extend(bench.render(0.1));
        for seconds in [1.9, 0.0, 1.5, 2.0] {
            voice.seek(seconds);
            heard.extend(bench.render(0.05));
        }
        assert_eq!(heard.windows(2).position(|pair| (pair[1][0] - pair[0][0]).abs() >= 0.003), None);
    }
}

#[test]
fn muted_sounds_are_unheard_and_then_go_on_from_where_the_game_is() {
    for sound in ramps() {
        let mut bench = Bench::new();
        bench.audio.reset();
        bench.audio.set_muted(true);
        bench.audio.play(&tone());
        let music = bench.audio.play(&sound.loop_from(1.0));
        music.set_pitch(2.0, 0.0);
        (0..260).for_each(|_| bench.audio.advance(Span::millis(10)));
        assert!(is_silent(&bench.settled()));
        bench.audio.set_muted(false);
        assert!((4.0 * bench.render(0.1).last().unwrap()[0] - 1.4).abs() < 0.01);
    }
}

#[test]
fn a_loop_goes_back_at_its_end_point_also_after_a_seek_and_after_going_back() {
    for sound in ramps() {
        let mut bench = Bench::new();
        bench.audio.reset();
        let voice = bench.audio.play(&sound.loop_until(0.5).loop_from(0.25));
        let go_back = |audio: &Audio| {
            let voices = audio.voices().unwrap();
            audio.set_muted(true);
            audio.restore(&voices, crate::recording::Arrival::InPlace);
            audio.set_muted(false);
        };
        for (step, position) in [0.4, 0.3, 0.4, 0.3].into_iter().enumerate() {
            match step {
                2 => voice.seek(1.5),
                3 => go_back(&bench.audio),
                _ => {}
            }
            let heard = 4.0 * bench.play(0.4).last().unwrap()[0];
            assert!(
                (heard - position).abs() < 0.001 && (voice.position() - position).abs() < 0.001,
                "{step}: {heard}"
            );
        }
    }
}

#[test]
fn any_loop_points_sound_the_same_loaded_and_streamed() {
    let asset = Asset::from_bytes("tone.ogg", &include_bytes!("fixtures/mono.ogg")[..]);
    let points = [
        (0.1, 0.2),
        (0.0, 0.45),
        (0.1, 0.100_001),
        (0.0, 1e-9),
        (0.3, 0.1),
        (0.499_999, 9.0),
        (9.0, f32::NAN),
    ];
    for (from, until) in points {
        let [loaded, streamed] = [Sound::load(&asset), Sound::stream(&asset)].map(|sound| {
            let mut bench = Bench::new();
            let voice = bench.audio.play(&sound.unwrap().loop_from(from).loop_until(until).pitch(2.0));
            let heard = bench.play(0.5);
            assert_eq!(voice.is_playing(), from < 0.5);
            heard
        });
        assert!(loaded == streamed, "from {from} until {until}");
    }
}

#[test]
fn with_no_device_sounds_go_on_to_where_they_would_be() {
    for sound in ramps() {
        let mut bench = Bench::new();
        bench.audio.play(&tone());
        bench.audio.play(&sound.loop_from(1.0)).set_pitch(3.0, 1.0);
        (0..110).for_each(|_| bench.mixer.pass_unheard(0.01));
        assert!((4.0 * bench.render(0.1).last().unwrap()[0] - 1.6).abs() < 0.01);
    }
}

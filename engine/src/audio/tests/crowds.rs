//! More voices than can be mixed.

use super::mixing::Bench;
use super::*;
use crate::audio::limits::{MAX_HEARD, MAX_KEPT};

/// It has the speakers' rate, which makes it cheap to mix, and is on the left only.
fn effect() -> Sound {
    Sound::load(Asset::from_bytes("effect.wav", tone_wav(1, 48_000))).unwrap().pan(-1.0)
}

/// The amplitude on the right, once the voices have faded in or out.
fn right_side(bench: &mut Bench) -> f32 {
    amplitude(&bench.render(0.04)[1440..])[1]
}

#[test]
fn quiet_music_is_heard_among_any_number_of_louder_effects() {
    let cases = [(tone().looping(true), false, MAX_HEARD), (streamed_tone(), true, 3 * MAX_KEPT)];
    for (music, effects_loop, count) in cases {
        let (mut bench, effect) = (Bench::new(), effect().volume(0.003).looping(effects_loop));
        (0..count).for_each(|_| drop(bench.audio.play(&effect)));
        let voice = bench.audio.play(&music.volume(0.0));
        (0..count).for_each(|_| drop(bench.audio.play(&effect)));
        bench.render(0.01);
        voice.set_volume(0.002, 0.0);
        assert!((0.0009..0.0011).contains(&right_side(&mut bench)), "among {count}");
    }
}

#[test]
fn the_least_audible_voice_gives_way_and_comes_back_in_its_place() {
    let faint_file =
        Asset::from_bytes("faint.wav", wav(3, 1, 48_000, 32, &0.001_f32.to_le_bytes().repeat(9600)));
    let on_the_right = effect().pan(1.0);
    let quiet_ones = [
        on_the_right.clone().volume(0.002),
        on_the_right.group("far"),
        Sound::load(faint_file).unwrap().pan(1.0),
    ];
    for quiet in quiet_ones {
        let [mut bench, mut alone] = [(); 2].map(|()| {
            let bench = Bench::new();
            bench.audio.set_group_volume("far", 0.002);
            bench.audio.play(&quiet);
            bench
        });
        let effect = effect().volume(0.003);
        (1..MAX_HEARD).for_each(|_| drop(bench.audio.play(&effect)));
        assert!(right_side(&mut bench) > 0.0);
        let last = bench.audio.play(&effect.fade_in(1.0));
        assert_eq!(right_side(&mut bench), 0.0);
        last.stop(0.0);
        alone.render(0.08);
        assert_eq!(right_side(&mut bench), right_side(&mut alone));
    }
}

#[test]
fn voices_do_not_pile_up_while_the_mixer_is_not_running() {
    let (bench, sound) = (Bench::new(), streamed_tone());
    (0..5 * MAX_KEPT).for_each(|_| drop(bench.audio.play(&sound)));
    let Source::Streamed(packets) = sound.file.get() else { panic!() };
    // Each voice holds them twice.
    assert!(Arc::strong_count(&packets) <= 2 * 2 * MAX_KEPT + 2);
}

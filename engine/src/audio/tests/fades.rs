//! Fades, and orders that follow one another on one voice.

use super::mixing::{Bench, ramps};
use super::*;
use crate::audio::Voice;
use crate::time::Span;

#[test]
fn fades_take_their_time() {
    let mut bench = Bench::new();
    let voice = bench.audio.play(&tone().looping(true).fade_in(1.0));
    let rising = [(); 10].map(|()| amplitude(&bench.render(0.1))[0]);
    assert!(rising.is_sorted() && rising[0] < 0.03 && rising[9] < 0.48, "{rising:?}");
    assert!(is_tone(&bench.render(0.1), 440.0, [0.5; 2]));
    voice.stop(1.0);
    let falling = [(); 10].map(|()| amplitude(&bench.render(0.1))[0]);
    assert!(falling.is_sorted_by(|a, b| a > b) && falling[0] > 0.3, "{falling:?}");
    assert!(is_silent(&bench.settled()));
}

#[test]
fn the_last_order_wins_but_a_stop_is_final() {
    let mut bench = Bench::new();
    let voice = bench.audio.play(&tone().looping(true));
    voice.resume(0.0);
    voice.pause(0.0);
    assert!(is_silent(&bench.settled()));
    voice.pause(0.0);
    voice.resume(0.0);
    assert!(is_tone(&bench.settled(), 440.0, [0.5; 2]));
    voice.stop(0.1);
    bench.render(0.05);
    voice.resume(0.0);
    assert!(is_silent(&bench.settled()));
}

#[test]
fn a_fade_starts_from_a_change_at_once_in_the_same_frame() {
    let orders: [fn(&Voice); 2] = [
        |voice| [(0.0, 0.0), (1.0, 1.0)].into_iter().for_each(|(to, fade)| voice.set_volume(to, fade)),
        |voice| {
            voice.pause(0.0);
            voice.resume(1.0);
        },
    ];
    for order in orders {
        let mut bench = Bench::new();
        let voice = bench.audio.play(&tone().looping(true));
        bench.settled();
        order(&voice);
        bench.render(0.45);
        assert!(is_tone(&bench.render(0.1), 440.0, [0.25; 2]));
    }
    let mut bench = Bench::new();
    let voice = bench.audio.play(&ramps()[0]);
    voice.set_pitch(2.0, 0.0);
    voice.set_pitch(1.0, 1.0);
    bench.audio.advance(Span::secs(1));
    assert_eq!(voice.position(), 1.5);
    assert!((4.0 * bench.render(1.0).last().unwrap()[0] - 1.5).abs() < 0.01);
}

#[test]
fn a_sound_that_is_silenced_as_it_starts_is_never_heard() {
    let mut bench = Bench::new();
    bench.audio.play(&tone()).set_volume(0.0, 0.0);
    assert!(is_silent(&bench.render(0.1)));
}

#[test]
fn a_crossfade_dips_by_no_more_than_3_db() {
    let crossfades: [fn(&Voice, &Voice); 2] = [
        |old, new| {
            old.stop(1.0);
            new.pause(0.0);
            new.resume(1.0);
        },
        |old, new| {
            old.set_volume(0.0, 1.0);
            new.set_volume(0.0, 0.0);
            new.set_volume(1.0, 1.0);
        },
    ];
    for crossfade in crossfades {
        let mut bench = Bench::new();
        let old = bench.audio.play(&tone().looping(true));
        bench.settled();
        let new = bench.audio.play(&tone().looping(true).pitch(1.5));
        crossfade(&old, &new);
        assert!((0..10).all(|_| (0.35..0.51).contains(&amplitude(&bench.render(0.1))[0])));
    }
}

#[test]
fn a_fade_that_is_asked_for_again_and_again_still_ends_on_time() {
    type Fade = (fn(&Voice), f32, Stereo);
    let fades: [Fade; 6] = [
        (|voice| voice.stop(0.2), 0.0, [0.0; 2]),
        (|voice| voice.pause(0.2), 0.0, [0.0; 2]),
        (|voice| voice.resume(0.2), 440.0, [0.5; 2]),
        (|voice| voice.set_volume(0.1, 0.2), 440.0, [0.05; 2]),
        (|voice| voice.set_pitch(2.0, 0.2), 880.0, [0.5; 2]),
        (|voice| voice.set_pan(1.0, 0.2), 440.0, [0.0, 0.7]),
    ];
    for (fade, hertz, level) in fades {
        let mut bench = Bench::new();
        // Only a voice that is still fading in has anything to resume.
        let fade_in = if (hertz, level) == (440.0, [0.5; 2]) { 9.0 } else { 0.0 };
        let voice = bench.audio.play(&tone().looping(true).fade_in(fade_in));
        let mut heard = Vec::new();
        for frame in 0..26 {
            assert!(frame == 20 || voice.is_playing() == (frame < 20 || hertz > 0.0), "in frame {frame}");
            fade(&voice);
            heard.extend(bench.play(0.01));
        }
        assert!(is_tone(&heard[SECOND * 21 / 100..], hertz, level), "{hertz} Hz at {level:?}");
    }
}

#[test]
fn a_second_fade_to_the_same_value_can_only_shorten_the_first() {
    for fades in [[0.1, 5.0], [5.0, 0.1]] {
        let mut bench = Bench::new();
        let voice = bench.audio.play(&tone().looping(true));
        fades.into_iter().for_each(|fade| voice.stop(fade));
        assert!(!is_silent(&bench.play(0.09)[4000..]) && voice.is_playing());
        assert!(is_silent(&bench.play(0.05)[960..]) && !voice.is_playing());
    }
}

use std::collections::VecDeque;

use super::*;

const BUDGET: f32 = 1.0 / 60.0;

/// Times are milliseconds.
#[derive(Clone, Copy, Default)]
struct Scene {
    cpu: f32,
    /// The GPU's time for every pixel, and what it needs whatever the pixels.
    fill: f32,
    fixed: f32,
    untimed: bool,
    /// The CPU's work in `render`, and whether `render` also waits for the GPU, as in WebKit.
    render: f32,
    render_waits: bool,
}

#[derive(Debug)]
struct Played {
    pixels: f32,
    changes: usize,
    late_share: f32,
}

/// A change reaches the times three frames later, and a frame that misses a refresh waits for the next.
fn play(scaler: &mut Scaler, scene: Scene, seconds: f32) -> Played {
    let (mut random, mut shares) = (fastrand::Rng::with_seed(1), VecDeque::from([scaler.share(); 3]));
    let (mut elapsed, mut frames, mut late, mut changes) = (0.0, 0.0, 0.0, 0);
    while elapsed < seconds {
        let gpu = (scene.fixed + scene.fill * shares.pop_front().unwrap().powi(2))
            * (0.9 + 0.2 * random.f32())
            / 1e3;
        let mut frame = FrameTiming::default();
        frame.update = scene.cpu / 1e3;
        frame.gpu = (!scene.untimed).then_some(gpu);
        frame.render = (scene.render / 1e3).max(if scene.render_waits { gpu - frame.update } else { 0.0 });
        frame.total = (gpu.max(frame.update + frame.render) / BUDGET).ceil() * BUDGET;
        let before = scaler.share();
        scaler.add(&frame, BUDGET);
        shares.push_back(scaler.share());
        changes += usize::from(scaler.share() != before);
        late += f32::from(frame.total > BUDGET);
        elapsed += frame.total;
        frames += 1.0;
    }
    Played { pixels: scaler.share().powi(2), changes, late_share: late / frames }
}

fn scene(cpu: f32, fill: f32, fixed: f32, untimed: bool) -> Scene {
    Scene { cpu, fill, fixed, untimed, ..Scene::default() }
}

#[test]
fn it_drops_within_a_second_to_what_fits_and_stays_there() {
    for fill in [18.0, 21.0, 35.0, 50.0] {
        let (mut scaler, heavy) = (Scaler::new(1.0, 0.5), scene(2.0, fill, 0.5, false));
        play(&mut scaler, heavy, 1.0);
        let played = play(&mut scaler, heavy, 120.0);
        assert!(
            played.late_share == 0.0 && played.changes <= 1 && played.pixels * fill > 11.0,
            "{fill}: {played:?}"
        );
    }
}

#[test]
fn with_no_timer_it_goes_by_missed_frames_and_tries_ever_less_often_to_rise() {
    for fill in [21.0, 35.0, 50.0] {
        let (mut scaler, heavy) = (Scaler::new(1.0, 0.5), scene(2.0, fill, 0.5, true));
        play(&mut scaler, heavy, 120.0);
        let played = play(&mut scaler, heavy, 120.0);
        assert!(
            played.late_share < 0.01 && played.changes <= 4 && played.pixels * fill > 11.0,
            "{fill}: {played:?}"
        );
    }
}

#[test]
fn it_drops_where_the_wait_for_the_gpu_is_in_render() {
    for fill in [21.0, 35.0, 50.0] {
        let mut scaler = Scaler::new(1.0, 0.5);
        let heavy = Scene { render_waits: true, ..scene(2.0, fill, 0.5, true) };
        assert!(play(&mut scaler, heavy, 4.0).pixels * fill < 16.0, "{fill}");
        play(&mut scaler, heavy, 120.0);
        let played = play(&mut scaler, heavy, 120.0);
        assert!(played.late_share < 0.02 && played.pixels * fill > 10.0, "{fill}: {played:?}");
        assert_eq!(play(&mut scaler, Scene { fill: 4.0, ..heavy }, 240.0).pixels, 1.0);
    }
}

#[test]
fn a_render_that_is_the_cpus_work_costs_one_short_trial_and_none_with_a_timer() {
    for (untimed, changes) in [(true, 2), (false, 0)] {
        let mut scaler = Scaler::new(1.0, 0.5);
        let busy = Scene { render: 25.0, ..scene(2.0, 3.0, 0.0, untimed) };
        let played = play(&mut scaler, busy, 2.0);
        assert_eq!((played.changes, played.pixels), (changes, 1.0));
        assert_eq!(play(&mut scaler, busy, 120.0).changes, 0);
    }
}

#[test]
fn it_leaves_alone_a_game_that_fits_and_one_that_the_cpu_holds_back() {
    for (cpu, fill) in [(2.0, 14.5), (21.0, 3.0), (30.0, 25.0)] {
        for untimed in [false, true] {
            assert_eq!(
                play(&mut Scaler::new(1.0, 0.5), scene(cpu, fill, 0.0, untimed), 60.0).changes,
                0,
                "{cpu}"
            );
        }
    }
}

#[test]
fn drops_that_do_not_help_are_undone_and_not_tried_again() {
    for untimed in [false, true] {
        let (mut scaler, stubborn) = (Scaler::new(1.0, 0.5), scene(2.0, 0.5, 24.0, untimed));
        assert_eq!(play(&mut scaler, stubborn, 5.0).pixels, 1.0);
        assert_eq!(play(&mut scaler, stubborn, 120.0).changes, 0);
        assert!(
            play(&mut scaler, scene(2.0, 55.0, 0.0, untimed), 5.0).pixels < 0.3,
            "another scene gets a new try"
        );
    }
}

#[test]
fn it_stops_at_the_floor_and_rises_slowly_when_the_load_has_gone() {
    for untimed in [false, true] {
        let mut scaler = Scaler::new(1.0, 0.7);
        play(&mut scaler, scene(2.0, 90.0, 0.0, untimed), 10.0);
        assert_eq!(scaler.share(), 0.7);
        assert!(play(&mut scaler, scene(2.0, 4.0, 0.0, untimed), 4.0).pixels < 0.75);
        assert_eq!(play(&mut scaler, scene(2.0, 4.0, 0.0, untimed), 12.0).pixels, 1.0);
    }
}

#[test]
fn it_is_never_under_the_floor_whenever_the_game_changes_its_own_scale() {
    let mut random = fastrand::Rng::with_seed(1);
    for untimed in [false, true] {
        let mut scaler = Scaler::new(1.0, 0.5);
        for _ in 0..500 {
            let ceiling = random.choice([0.3, 0.6, 0.8, 1.0, 2.0]).unwrap();
            let scene = scene(2.0, random.choice([4.0, 30.0, 200.0]).unwrap(), 0.0, untimed);
            scaler.set_ceiling(ceiling);
            for _ in 0..random.usize(..200) {
                assert!(scaler.share() * ceiling >= ceiling.min(0.5) - 1e-6 && scaler.share() <= 1.0);
                play(&mut scaler, scene, BUDGET / 2.0);
            }
        }
    }
}

#[test]
fn a_spike_changes_nothing() {
    let mut scaler = Scaler::new(1.0, 0.5);
    for untimed in [false, true].repeat(10) {
        play(&mut scaler, scene(2.0, 8.0, 0.0, untimed), 1.0);
        assert_eq!(play(&mut scaler, scene(2.0, 80.0, 0.0, untimed), 0.15).pixels, 1.0);
    }
}

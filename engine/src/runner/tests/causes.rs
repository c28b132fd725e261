//! The overlay on a machine that is too slow already, with two more causes planted in it.

use fastrand::Rng;

use super::*;
use crate::overlay::Report;
use crate::profile::Bottleneck;

const PERIOD_MS: f64 = 1e3 / 60.0;

/// A cause, by the word with which a hitch names it, and its length.
#[derive(Clone, Copy, Debug)]
struct Plant(&'static str, f64);

impl Plant {
    fn added_to(self, mut world: World) -> World {
        *match self.0 {
            "update" => &mut world.update_ms,
            "render" => &mut world.cpu.least_ms,
            "GPU" => &mut world.gpu.least_ms,
            "swap" => &mut world.swap_ms,
            _ => &mut world.stall_ms,
        } += self.1;
        world
    }

    fn bottleneck(self) -> Bottleneck {
        match self.0 {
            "update" | "render" => Bottleneck::Cpu,
            "GPU" => Bottleneck::Gpu,
            _ => Bottleneck::System,
        }
    }
}

fn any_machine(random: &mut Rng) -> World {
    let light = |world| World { gpu: Work::of(2.0, 3.0), ..world };
    let (desktop, browser) =
        (light(World::queued(60.0)), World { has_gpu_timer: false, ..light(browser(60.0)) });
    let machines = [
        World { queue: 1, ..desktop },
        desktop,
        desktop.stamped(),
        windows(desktop),
        wayland(desktop),
        World { has_gpu_timer: false, ..desktop.clocked() },
        World { reported_hz: None, longest_interval: 0, ..desktop },
        browser,
        browser,
        World { timestamps: Stamps::Coarse { late_ms: 3.0 }, ..browser },
    ];
    random.choice(machines).unwrap()
}

/// Two different causes, the longer first.
fn any_pair(random: &mut Rng, machine: World, ms: [std::ops::Range<u32>; 2]) -> [Plant; 2] {
    let mut causes = vec!["update", "render", "GPU", "sleep"];
    causes.extend((machine.blocking != Blocking::AnimationFrame).then_some("swap"));
    random.shuffle(&mut causes);
    let mut pair = ms.map(|ms| Plant(causes.pop().unwrap(), random.u32(ms).into()));
    pair.sort_by(|a, b| b.1.total_cmp(&a.1));
    pair
}

/// The text of the full panel.
fn panel(simulation: &Simulation) -> String {
    let mut report = Report::default();
    report.write(simulation.ctx(), simulation.ctx().stats(), true, false, None);
    report.summary + &report.details
}

/// The numbers in the row of the panel that has these `words`.
fn figures(panel: &str, words: &str) -> Vec<f64> {
    let row =
        panel.lines().find(|row| row.contains(words)).unwrap_or_else(|| panic!("no {words} in\n{panel}"));
    row.split([' ', '-']).filter_map(|word| word.parse().ok()).collect()
}

/// `seconds` is how long the game has run.
fn assert_consistent(simulation: &Simulation, seconds: f64) {
    let (panel, stats) = (panel(simulation), simulation.ctx().stats());
    let check = |is_true: bool, what: &str| assert!(is_true, "{what} on {:?}\n{panel}", simulation.world);
    let (rate, missed) = (figures(panel.lines().nth(1).unwrap(), ""), figures(&panel, "missed"));
    check(rate.last() == figures(&panel, "refresh  reported").last(), "the two rates differ");
    check(rate.iter().all(|hz| (hz / 60.0 - 1.0).abs() < 0.03), "the rate is not the display's");
    check(rate.len() == missed.len(), "missed refreshes are known only with the rate");
    if let Some(missed) = missed.first() {
        let truth = 60.0 * seconds - simulation.ctx().time().frame_count() as f64;
        check(missed * PERIOD_MS >= 0.9 * figures(&panel, "dropped")[0], "dropped time was not missed");
        check((missed - truth).abs() < 0.1 * truth + 20.0, &format!("{truth:.0} refreshes were missed"));
    }
    let (times, low) = (figures(&panel, "median"), figures(&panel, "1% low")[0]);
    check(times[0] <= times[1] && 1e3 / (low - 0.05) >= times[1] - 0.01, "the percentiles are out of order");
    let worst = stats.worst_hitches().next().map_or(0.0, |hitch| f64::from(hitch.frame.total) * 1e3);
    check(times[1] <= (1.5 * worst).max(2.0 * times[0] + 5.0 * PERIOD_MS), "a long frame is no hitch");
    check(!panel.contains("by the display") || stats.fps() > 54.0, "the display is blamed for a slow game");
    check(panel.lines().all(|row| row.len() <= 56 && !row.contains("...")), "a row does not fit");
    check(!panel.contains("unknown  vsync is pacing"), "vsync has no rate");
}

/// Returns whether the planted cause was named. Otherwise it was unknown.
fn check_a_slow_machine(seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let machine = any_machine(&mut random);
    let base = any_pair(&mut random, machine, [25..130, 0..40]);
    let slow = base[0].added_to(base[1].added_to(machine));
    let mut simulation =
        Simulation::new(if random.bool() { slow } else { machine }, config(Pacing::Smooth), seed);
    let start = now();
    simulation.run(1.0);
    simulation.world = slow;
    simulation.run(70.0 * (base[0].1 + base[1].1 + PERIOD_MS) / 1e3);
    // The GPU works while the other cause runs, and each cause may be rounded up to a refresh.
    let headline = simulation.ctx().stats().bottleneck();
    let largest = if base[0].0 == "GPU" { base[0].1 - base[1].1 } else { base[0].1 };
    let mut possible = base.into_iter().filter(|plant| plant.1 + 2.0 * PERIOD_MS > largest);
    assert!(
        headline == Bottleneck::Unknown || possible.any(|plant| plant.bottleneck() == headline),
        "seed {seed}: {headline} for {base:?} on {machine:?}"
    );
    assert_consistent(&simulation, (now() - start).as_secs_f64());

    let (pair, before) =
        (any_pair(&mut random, machine, [300..900, 20..600]), simulation.ctx().time().frame_count());
    // The system's delay before a frame counts towards the frame before that one.
    for is_delay in [false, true] {
        let due = pair.into_iter().filter(|plant| (plant.0 == "sleep") == is_delay);
        simulation.world = due.fold(slow, |world, plant| plant.added_to(world));
        simulation.run(0.0);
    }
    simulation.world = slow;
    simulation.run(2.0);
    let worst = simulation.ctx().stats().worst_hitches().find(|hitch| hitch.frame.number >= before);
    let said = worst.map(|hitch| hitch.to_string()).unwrap_or_default();
    // Of two causes, the largest has at least half. The GPU's time may be spread over two frames.
    let lost = worst.map_or(0.0, |hitch| f64::from(hitch.frame.total) * 1e3) - base[0].1 - base[1].1;
    let mut possible = pair.into_iter().filter(|plant| plant.1 + 2.0 * PERIOD_MS > lost / 2.0);
    let is_right = possible.any(|plant| said.starts_with(plant.0));
    let is_planted = |cause| pair.iter().any(|plant| plant.0 == cause);
    let may_be_unknown = match machine.has_gpu_timer {
        true => is_planted("GPU") && is_planted("swap"),
        false => is_planted("GPU") || is_planted("swap"),
    };
    assert!(
        is_right || may_be_unknown && said.starts_with("unknown"),
        "seed {seed}: {said:?} for {pair:?} over {base:?} on {machine:?}"
    );
    assert_eq!(said.starts_with("update"), said.ends_with("in `rules`"), "seed {seed}");
    assert_consistent(&simulation, (now() - start).as_secs_f64());
    is_right
}

#[test]
fn the_named_cause_has_the_largest_share_of_the_lost_time_and_the_panel_agrees_with_itself() {
    const CASES: usize = 200;
    let named = (0..CASES as u64).filter(|&seed| check_a_slow_machine(seed)).count();
    assert!(10 * named >= 9 * CASES, "only {named} of {CASES} causes were named");
}

#[test]
fn a_slow_first_frame_is_a_hitch() {
    let mut simulation =
        Simulation::new(Plant("update", 300.0).added_to(World::at(60.0)), config(Pacing::Smooth), 1);
    simulation.run(0.0);
    simulation.world = World::at(60.0);
    simulation.run(1.0);
    let hitches = simulation.ctx().stats().hitches().map(|hitch| (hitch.frame.number, hitch.to_string()));
    assert_eq!(Vec::from_iter(hitches), [(1, "update 300 ms, in `rules`".into())]);
}

#[test]
fn a_browsers_rate_is_shown_once_the_game_has_kept_up_with_it() {
    for (hz, work_ms, shown) in
        [(60.0, 12.0, true), (144.0, 3.0, true), (30.0, 3.0, true), (60.0, 25.0, false)]
    {
        let world = World { has_gpu_timer: false, cpu: Work::of(work_ms, work_ms), ..browser(hz) };
        let mut simulation = settled(world, Pacing::Smooth);
        simulation.run(2.0);
        let panel = panel(&simulation);
        assert!(!shown || figures(&panel, "missed")[0] < 3.0, "{panel}");
        let rates = Vec::from_iter(figures(&panel, "vsync").into_iter().map(f64::round));
        assert_eq!(rates, Vec::from_iter(shown.then_some(hz)), "{panel}");
        assert!(panel.contains(if shown { "by the display" } else { "by the CPU" }), "{panel}");
    }
}

#[test]
fn the_panel_names_the_overlays_own_key_and_every_scope_with_its_time() {
    let mut simulation = settled(World::at(60.0), Pacing::Smooth);
    let names = [
        "Saves::update_in_background",
        "Texture::from_image",
        "a name that is longer than a whole row of the panel",
    ];
    for _ in 0..20 {
        for (name, ms) in names.into_iter().zip([30.0, 20.0, 10.0]) {
            let _scope = simulation.ctx().scope(name);
            simulation.wait(ms);
        }
        simulation.run(0.0);
    }
    let mut report = Report::default();
    report.write(simulation.ctx(), simulation.ctx().stats(), true, true, Some(crate::input::Key::F1));
    let rows = "scopes   `Saves::update_in_background` 30.0 ms\n         `Texture::from_image` 20.0 ms\n         \
                `a name that is longer than a who...` 10.0 ms\n";
    assert!(report.details.contains(rows), "{}", report.details);
    assert!(report.details.contains("Shift+F1 ") && report.notice.contains("Shift+F1 "));
    assert!(!panel(&simulation).contains("Shift"));
}

//! Starts the game in bin/window_probe.rs, and reads what it prints.

use std::process::Command;

use engine::Image;

use crate::{Desktop, Process};

/// The window's logical size.
pub const SIZE: (u32, u32) = (400, 300);
/// The clear colour.
pub const BACKGROUND: [u8; 4] = [10, 60, 110, 255];
/// The colour of the marker: a square in the bottom right corner.
pub const MARKER: [u8; 4] = [250, 120, 0, 255];
/// The marker's side, in logical pixels.
pub const MARKER_SIDE: u32 = 40;
/// A logical point inside the sprite that shows the probe's assets.
pub const SPRITE_POINT: (u32, u32) = (20, 20);

/// Starts the probe, and waits for its first frame.
#[track_caller]
pub fn start(command: &mut Command) -> Process {
    let mut probe = Process::spawn(command);
    probe.expect("render ");
    probe
}

/// Starts the probe, and waits until it runs with the focus and can be typed into.
#[track_caller]
pub fn start_focused(desktop: &impl Desktop, command: &mut Command) -> Process {
    let mut probe = start(command);
    desktop.focus(&probe);
    probe.drain();
    read_count(&mut probe, "update", 3);
    probe
}

/// The number after `name=` in one of the probe's lines.
#[track_caller]
pub fn number(line: &str, name: &str) -> f64 {
    let value = line.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
    let Some(value) = value else { panic!("no number {name} in {line:?}") };
    value
}

/// The lines of one kind: `event`, `update` or `render`.
pub fn only<S: AsRef<str>>(kind: &str, lines: impl IntoIterator<Item = S>) -> Vec<S> {
    lines.into_iter().filter(|line| line.as_ref().split(' ').next() == Some(kind)).collect()
}

/// Reads on, up to and including the `count`th line of one kind.
#[track_caller]
pub fn read_count(probe: &mut Process, kind: &str, count: usize) -> Vec<String> {
    let mut seen = 0;
    probe.read_until(&format!("{count} {kind} lines"), |line| {
        seen += only(kind, [line]).len();
        seen == count
    })
}

/// Reads on to the first update whose `min_dt` is one period at `hz`.
#[track_caller]
pub fn expect_rate(probe: &mut Process, hz: f64) {
    probe.read_until(&format!("a min_dt of 1/{hz}"), |line| {
        line.starts_with("update ") && (number(line, "min_dt") * hz - 1.0).abs() < 0.005
    });
}

/// Checks the loop's contract over four seconds of a probe that has just been spawned: dt within its
/// bounds, and game time plus dropped time equal to the time on a clock of the probe's own.
#[track_caller]
pub fn assert_keeps_real_time(probe: &mut Process) {
    assert_eq!(number(&probe.expect("update "), "dt"), 0.0, "the first dt");
    let started = number(&probe.expect("render "), "clock");
    let (mut game, mut real, mut least_late_gap) = (0.0, 0.0, f64::INFINITY);
    while real < 4.0 || least_late_gap.is_infinite() {
        let update = probe.expect("update ");
        let render = probe.expect("render ");
        let [dropped, clock] = ["dropped", "clock"].map(|name| number(&render, name));
        let [dt, min_dt, max_dt] = ["dt", "min_dt", "max_dt"].map(|n| number(&update, n));
        assert!(min_dt > 0.0 && (min_dt..=max_dt).contains(&dt), "{update}");
        (game, real) = (game + dt, clock - started);
        // A hitch is repaid over the frames after it, so no single frame has to be level.
        if real > 3.0 {
            least_late_gap = least_late_gap.min((game + dropped - real).abs());
        }
    }
    assert!(least_late_gap < 0.06, "game time stayed {least_late_gap:.3} s or more from real time");
}

/// Whether the screen shows, to the pixel, a marker of `side` in the corner of a window of this size.
pub fn shows_marker(screen: &Image, (width, height): (u32, u32), side: u32) -> bool {
    let (left, top) = (width - side, height - side);
    let all = |points: [(u32, u32); 2], color| points.iter().all(|&(x, y)| screen.pixel(x, y) == Some(color));
    all([(left, top), (width - 1, height - 1)], MARKER) && all([(left - 1, top), (left, top - 1)], BACKGROUND)
}

//! The estimator on samples from real systems. `tests/bench/run traces` records them.

use super::*;
use crate::pacer::Latch;

/// Plays a trace. Once the estimator has `source`, it must keep it, and foretell each vblank to within `tolerance`.
fn assert_follows(trace: &str, intervals: Intervals, source: Source, tolerance: Span) {
    let abilities =
        Abilities { intervals, latch: Latch::EitherSide, ..Abilities::without_swaps(Presents::OnSwap) };
    let mut display = Estimator::new(abilities, Some(60.0));
    let mut cost = Cost::default();
    let mut vblanks = Vec::new();
    for line in trace.lines().filter(|line| !line.starts_with('#')) {
        let (kind, numbers) = line.split_once(' ').unwrap();
        let numbers: Vec<i64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
        let moment = |index: usize| Moment::ORIGIN + Span::micros(numbers[index]);
        let report = match kind {
            "shown" => Report::Shown { swap: numbers[2].cast_unsigned(), at: moment(1), on_vblank: true },
            "vblank" => Report::Vblank { at: moment(1) },
            _ => {
                let [began, flushed, ready, swapped, released] = [1, 2, 3, 4, 5].map(moment);
                let timeline = Timeline { began, flushed, ready, swapped, released, swap_cpu: Span::ZERO };
                let timed_by = match kind {
                    "probe" => TimedBy::Probe,
                    "driver" => TimedBy::Driver,
                    "aim" => TimedBy::Aim(Purpose::Plain),
                    _ => panic!("unknown line: {line}"),
                };
                let plan = SwapPlan { timed_by, divisor: Some(1), ..SwapPlan::at_once(numbers[6] as u32) };
                cost.add_frame(&timeline);
                display.add_swap(numbers[0].cast_unsigned(), &timeline, plan, Span::ZERO, &cost);
                continue;
            }
        };
        if !vblanks.is_empty() || display.source() >= source {
            let foretold = display.vblank_after(moment(1) - display.period() / 2);
            assert!(
                display.source() >= source && (foretold - moment(1)).abs() < tolerance,
                "{foretold:?}: {line}"
            );
            vblanks.push(moment(1));
        }
        display.add_report(report, moment(0), &cost);
    }
    assert!(display.vsync().works() && !display.vsync().wants_probe());
    // Each trace lasts five seconds or more, and the lock may take two.
    let span = vblanks[vblanks.len() - 1] - vblanks[0];
    assert!(span > Span::secs(3), "{span:?}");
    let true_period = span / span.in_periods(Span::period_of(60.0));
    assert!(
        (display.period() - true_period).abs() < Span::micros(10),
        "{:?}, not {true_period:?}",
        display.period()
    );
}

#[test]
fn xorgs_frame_timestamps() {
    let trace = include_str!("traces/xorg.txt");
    assert_follows(trace, Intervals::PerFrame, Source::FrameTimestamps, Span::micros(100));
}

#[test]
fn westons_presentation_times() {
    let trace = include_str!("traces/weston.txt");
    assert_follows(trace, Intervals::One, Source::FrameTimestamps, Span::micros(100));
}

/// They are whole milliseconds, and the game is too heavy for every refresh.
#[test]
fn kwins_frame_callbacks() {
    let trace = include_str!("traces/kwin.txt");
    assert_follows(trace, Intervals::One, Source::UncheckedClock, Span::micros(1100));
}

//! The estimator alone, on samples with the lateness of a real thread.

use super::*;
use crate::pacer::Latch;

/// In microseconds: how late a thread woke from sleeps on a busy two-core machine.
const LATENESS: [i64; 31] = [
    99, 114, 100, 98, 99, 95, 93, 91, 130, 142, 91, 90, 90, 97, 87, 87, 119, 101, 93, 264, 91, 86, 87, 89,
    89, 83, 90, 2714, 89, 89, 86,
];

const ABILITIES: Abilities = Abilities {
    presents: Presents::OnSwap,
    intervals: Intervals::PerFrame,
    latch: Latch::EitherSide,
    claims_buffer: true,
};

fn vblank(hz: f64, count: u32) -> Moment {
    Moment::ORIGIN + Span::from_secs(1.0 + f64::from(count) / hz)
}

fn woken(hz: f64, count: u32) -> Moment {
    vblank(hz, count) + Span::micros(LATENESS[count as usize % LATENESS.len()])
}

/// Five seconds of a light game on a display of `hz` that is said to have 60, with a clock that ticks at `clock_hz`.
fn estimate(hz: f64, clock_hz: Option<f64>) -> Estimator {
    let (mut display, mut cost, mut ticks) = (Estimator::new(ABILITIES, Some(60.0)), Cost::default(), 0);
    for swap in 1..(5.0 * hz) as u32 {
        let (began, released) = (woken(hz, swap - 1), woken(hz, swap));
        let timeline = Timeline { began, released, ..Timeline::instant(began + Span::millis(2)) };
        let timed_by = if display.vsync().wants_probe() { TimedBy::Probe } else { TimedBy::Driver };
        cost.add_frame(&timeline);
        let plan = SwapPlan { timed_by, divisor: Some(1), ..SwapPlan::at_once(1) };
        display.add_swap(swap.into(), &timeline, plan, Span::ZERO, &cost);
        while let Some(at) = clock_hz.map(|hz| woken(hz, ticks)).filter(|&at| at <= released) {
            display.add_report(Report::ClockTick { at }, released, &cost);
            ticks += 1;
        }
    }
    display
}

#[test]
fn swaps_alone_give_the_period() {
    for hz in [59.5, 59.94, 60.0, 60.5] {
        let display = estimate(hz, None);
        assert!(display.is_locked() && display.vsync().works() && display.source() == Source::Swaps);
        assert!((display.period() - Span::period_of(hz)).abs() < Span::micros(1), "{hz}: {display:?}");
    }
}

#[test]
fn a_clock_that_the_swaps_agree_with_gives_the_phase_too() {
    let display = estimate(59.94, Some(59.94));
    assert_eq!(display.source(), Source::Clock);
    let next = vblank(59.94, 305);
    assert!((display.vblank_after(next - Span::millis(8)) - next).abs() < Span::micros(200));
}

#[test]
fn a_clock_of_another_rate_is_not_believed() {
    for hz in [59.5, 59.94, 60.5] {
        let display = estimate(hz, Some(60.0));
        assert_eq!(display.source(), Source::Swaps, "{hz}");
        assert!((display.period() - Span::period_of(hz)).abs() < Span::micros(1));
    }
}

#[test]
fn another_reported_rate_starts_afresh_but_other_last_digits_do_not() {
    let mut display = estimate(60.0, Some(60.0));
    assert!(!display.set_reported_rate(Some(60.001)) && display.is_locked());
    assert!(display.set_reported_rate(Some(144.0)) && !display.is_locked());
    assert_eq!(display.period(), Span::period_of(144.0));
}

#[test]
fn a_discarded_frame_is_not_waited_for_and_a_timestamp_from_before_its_swap_is_dropped() {
    let (mut display, cost) = (Estimator::new(ABILITIES, Some(60.0)), Cost::default());
    for swap in 1..=3 {
        let frame = Timeline::instant(vblank(60.0, swap));
        display.add_swap(swap.into(), &frame, SwapPlan::at_once(1), Span::ZERO, &cost);
    }
    let (at, now) = (vblank(60.0, 2), vblank(60.0, 4));
    let shown = |swap| Report::Shown { swap, at, on_vblank: true };
    for report in [shown(3), shown(1), Report::Discarded { swap: 2 }] {
        display.add_report(report, now, &cost);
    }
    let fates = [1, 2, 3].map(|swap| display.fate(swap).unwrap());
    assert_eq!(fates, [Fate::Measured(at), Fate::Estimated(at), Fate::Pending]);
}

//! The overlay's words.

use std::fmt::{self, Write};

use super::style::COLUMNS;
use crate::context::{Context, Overlay};
use crate::profile::{Bottleneck, FrameTiming, Hitch, Stats};

/// Of the latest hitches and of the worst, so that the panel fits a small window.
const HITCHES_EACH: usize = 2;

pub(super) struct Report {
    pub summary: String,
    pub notice: String,
    pub details: String,
}

impl Default for Report {
    fn default() -> Self {
        let [summary, notice, details] = [256, 256, 2048].map(String::with_capacity);
        Self { summary, notice, details }
    }
}

impl Report {
    pub(super) fn write(&mut self, ctx: &Context, stats: &Stats, full: bool, frozen: bool) {
        [&mut self.summary, &mut self.notice, &mut self.details].into_iter().for_each(String::clear);
        // Writing to a string cannot fail.
        summary(&mut self.summary, ctx, stats).ok();
        if ctx.gl_info().software {
            self.notice.push_str("software renderer: no GPU is in use\n");
        }
        if frozen {
            self.notice.push_str("frozen: Shift+F3 goes on\n");
        }
        if !full && ctx.overlay() == Overlay::Full {
            self.notice.push_str("a larger window shows more\n");
        }
        if full {
            details(&mut self.details, stats).and_then(|()| hitches(&mut self.details, stats)).ok();
        }
    }
}

fn summary(out: &mut String, ctx: &Context, stats: &Stats) -> fmt::Result {
    writeln!(
        out,
        "{:.1} updates/s  {:.1} frames/s  {}",
        stats.ups(),
        stats.fps(),
        ctx.time().pacing().name()
    )?;
    writeln!(out, "{:.2} Hz  {}", ctx.time().refresh_rate(), stats.pacer_state())?;
    match stats.bottleneck() {
        Bottleneck::Unknown => writeln!(out, "held back, but the cause is unknown"),
        known => writeln!(out, "held back by the {known}"),
    }
}

fn details(out: &mut String, stats: &Stats) -> fmt::Result {
    let recent = || stats.frames().rev().take(60).filter(|frame| frame.dt > 0.0);
    let range = |value: fn(FrameTiming) -> f32| {
        let values = || recent().map(|frame| value(frame) * 1e3);
        (values().reduce(f32::min).unwrap_or(0.0), values().reduce(f32::max).unwrap_or(0.0))
    };
    let (raw, paced) = (range(|frame| frame.raw_dt), range(|frame| frame.dt));
    let [median, p99] = [50.0, 99.0].map(|percent| stats.percentile(percent) * 1e3);
    let last = stats.frames().next_back().unwrap_or_default();
    let [reported, measured] =
        [stats.reported_rate(), stats.measured_rate()].map(|rate| Known(rate, "Hz", "none"));
    let gpu = Known(last.gpu.map(|gpu| gpu * 1e3), "ms", "unavailable");

    writeln!(out, "frame    median {median:.2} ms, 99th percentile {p99:.2} ms")?;
    writeln!(out, "1% low   {:.1} fps (mean time of the slowest 1%)", stats.low_fps())?;
    writeln!(out, "dt       raw {:.2}-{:.2} ms, paced {:.2}-{:.2} ms", raw.0, raw.1, paced.0, paced.1)?;
    writeln!(out, "refresh  reported {reported}, measured {measured}")?;
    let source = if stats.has_timestamps() { "measured" } else { "estimated" };
    let [error, latency] = [stats.animation_error(), stats.latency()].map(|seconds| seconds * 1e3);
    writeln!(out, "missed   {} refreshes ({source})", stats.missed_refreshes())?;
    writeln!(out, "screen   error {error:.2} ms, latency {latency:.1} ms ({source})")?;
    writeln!(out, "dropped  {:.0} ms, by max_dt", stats.dropped_time() * 1e3)?;
    writeln!(out, "drawing  calls {}, {:.2} Mpixels, GPU {gpu}", last.draw_calls, last.pixels as f64 / 1e6)?;
    write_line(out, |out| {
        out.push_str(if stats.scopes().next().is_some() { "scopes  " } else { "scopes   none" });
        stats.scopes().try_for_each(|(name, usual)| write!(out, " `{name}` {:.1} ms", usual * 1e3))
    })
}

fn hitches(out: &mut String, stats: &Stats) -> fmt::Result {
    if stats.hitches().len() == 0 {
        return writeln!(out, "hitches  none");
    }
    writeln!(out, "latest hitches (Shift+F3 freezes the graph)")?;
    stats.hitches().rev().take(HITCHES_EACH).try_for_each(|hitch| write_hitch(out, hitch))?;
    writeln!(out, "worst hitches (frame, its length, the cause)")?;
    stats.worst_hitches().take(HITCHES_EACH).try_for_each(|hitch| write_hitch(out, hitch))
}

fn write_hitch(out: &mut String, hitch: Hitch) -> fmt::Result {
    write_line(out, |out| {
        write!(out, "{:>6} {:>4.0} ms  {hitch}", hitch.frame.number, hitch.frame.total * 1e3)
    })
}

/// Cut to fit the panel.
fn write_line(out: &mut String, write: impl FnOnce(&mut String) -> fmt::Result) -> fmt::Result {
    let start = out.len();
    write(out)?;
    out.truncate(out[start..].char_indices().nth(COLUMNS[0]).map_or(out.len(), |(at, _)| start + at));
    writeln!(out)
}

/// A figure, its unit, and what to say without one.
struct Known(Option<f32>, &'static str, &'static str);

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => write!(f, "{value:.2} {}", self.1),
            None => f.write_str(self.2),
        }
    }
}

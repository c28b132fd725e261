//! The overlay's words. A figure that is not known is never shown as a number.

use std::fmt::{self, Write};

use super::style::COLUMNS;
use crate::context::{Context, Overlay};
use crate::input::Key;
use crate::pacer::PacerState;
use crate::profile::{Bottleneck, FrameTiming, Hitch, Stats};

/// The panel shows this many of the latest hitches and of the worst, so that it fits a small window.
const HITCHES_EACH: usize = 2;
/// The width of the names of the rows, in characters.
const HEADING: usize = 9;

pub(crate) struct Report {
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
    /// `key` is the overlay's own, and `frozen` says that Shift and that key have frozen it.
    pub(crate) fn write(&mut self, ctx: &Context, stats: &Stats, full: bool, frozen: bool, key: Option<Key>) {
        [&mut self.summary, &mut self.notice, &mut self.details].into_iter().for_each(String::clear);
        // Writing to a string cannot fail.
        summary(&mut self.summary, ctx, stats).ok();
        if ctx.gl_info().software {
            self.notice.push_str("software renderer: no GPU is in use\n");
        }
        if let Some(key) = key.filter(|_| frozen) {
            writeln!(self.notice, "frozen: Shift+{key:?} unfreezes").ok();
        }
        if !full && ctx.overlay() == Overlay::Full {
            self.notice.push_str("a larger window shows more\n");
        }
        if let Some(last) = stats.frames().next_back().filter(|_| full) {
            let out = &mut self.details;
            details(out, stats, last)
                .and_then(|()| scopes(out, stats))
                .and_then(|()| hitches(out, stats, key))
                .ok();
        }
    }
}

fn is_replay(stats: &Stats) -> bool {
    stats.pacer_state() == PacerState::Replay
}

fn refresh_rate(stats: &Stats) -> Option<f32> {
    stats.measured_rate().or(stats.reported_rate())
}

fn summary(out: &mut String, ctx: &Context, stats: &Stats) -> fmt::Result {
    if stats.frames().len() == 0 {
        return writeln!(out, "no frame has been timed yet");
    }
    // A replay's dts and pacing mode are the player's, and say nothing of this machine.
    if stats.ups() > 0.0 && !is_replay(stats) {
        write!(out, "{:.1} updates/s  ", stats.ups())?;
    }
    let mode = if is_replay(stats) { "replay" } else { ctx.time().pacing().name() };
    writeln!(out, "{:.1} frames/s  {mode}", stats.fps())?;
    let state = match stats.pacer_state() {
        // The pacer has found a grid, but the statistics do not believe that it is the display's.
        PacerState::Vsync if stats.measured_rate().is_none() => PacerState::Unlocked,
        state => state,
    };
    writeln!(out, "{}  {}", Figure(refresh_rate(stats), "Hz", "refresh unknown"), state)?;
    match stats.bottleneck() {
        Bottleneck::Unknown => writeln!(out, "held back, but the cause is unknown"),
        Bottleneck::Display if is_replay(stats) => writeln!(out, "keeping up with the recording"),
        known => writeln!(out, "held back by the {known}"),
    }
}

fn details(out: &mut String, stats: &Stats, last: FrameTiming) -> fmt::Result {
    let [median, p99] = [50.0, 99.0].map(|percent| stats.percentile(percent) * 1e3);
    writeln!(out, "frame    median {median:.2} ms, 99th percentile {p99:.2} ms")?;
    writeln!(out, "1% low   {:.1} fps (mean time of the slowest 1%)", stats.low_fps())?;
    if is_replay(stats) {
        writeln!(out, "dt       from the recording, so no pacing is measured")?;
    } else {
        pacing(out, stats)?;
    }
    let gpu = Figure(last.gpu.map(|gpu| gpu * 1e3), "ms", "unknown");
    writeln!(out, "drawing  calls {}, {:.2} Mpixels, GPU {gpu}", last.draw_calls, last.pixels as f64 / 1e6)
}

fn pacing(out: &mut String, stats: &Stats) -> fmt::Result {
    let range = |value: fn(FrameTiming) -> f32| {
        let recent = stats.frames().rev().take(60).filter(|frame| frame.dt > 0.0);
        recent.map(|frame| [value(frame) * 1e3; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    };
    match range(|frame| frame.raw_dt).zip(range(|frame| frame.dt)) {
        Some(([a, b], [c, d])) => writeln!(out, "dt       raw {a:.2}-{b:.2} ms, paced {c:.2}-{d:.2} ms")?,
        None => writeln!(out, "dt       none yet")?,
    }
    let [reported, measured] =
        [stats.reported_rate(), stats.measured_rate()].map(|rate| Figure(rate, "Hz", "none"));
    writeln!(out, "refresh  reported {reported}, measured {measured}")?;
    let source = if stats.has_timestamps() { "measured" } else { "estimated" };
    match refresh_rate(stats) {
        Some(_) => writeln!(out, "missed   {} refreshes ({source})", stats.missed_refreshes())?,
        None => writeln!(out, "missed   unknown without a refresh rate")?,
    }
    // An estimate rests on the refresh rate, and on a swap to a real screen.
    if stats.has_timestamps() || refresh_rate(stats).is_some() && stats.latency() > 0.0 {
        let [error, latency] = [stats.animation_error(), stats.latency()].map(|seconds| seconds * 1e3);
        writeln!(out, "screen   error {error:.2} ms, latency {latency:.1} ms ({source})")?;
    } else {
        writeln!(out, "screen   error and latency unknown")?;
    }
    writeln!(out, "dropped  {:.0} ms, by max_dt", stats.dropped_time() * 1e3)
}

/// Takes as many rows as the scopes need.
fn scopes(out: &mut String, stats: &Stats) -> fmt::Result {
    const MAX_NAME: usize = COLUMNS[0] - HEADING - "`` 1000.0 ms".len();
    let mut row = out.len();
    out.push_str(if stats.scopes().next().is_some() { "scopes  " } else { "scopes   none" });
    for (name, usual) in stats.scopes() {
        let entry = out.len();
        write!(out, " `{name}")?;
        shorten(out, entry + " `".len(), MAX_NAME);
        write!(out, "` {:.1} ms", usual * 1e3)?;
        if out[row..].chars().count() > COLUMNS[0] && entry - row >= HEADING {
            out.insert_str(entry, "\n        ");
            row = entry + 1;
        }
    }
    writeln!(out)
}

fn hitches(out: &mut String, stats: &Stats, key: Option<Key>) -> fmt::Result {
    if stats.hitches().len() == 0 {
        return writeln!(out, "hitches  none");
    }
    match key {
        Some(key) => writeln!(out, "latest hitches (Shift+{key:?} freezes the graph)")?,
        None => writeln!(out, "latest hitches")?,
    }
    stats.hitches().rev().take(HITCHES_EACH).try_for_each(|hitch| write_hitch(out, hitch))?;
    writeln!(out, "worst hitches (frame, its length, the cause)")?;
    stats.worst_hitches().take(HITCHES_EACH).try_for_each(|hitch| write_hitch(out, hitch))
}

fn write_hitch(out: &mut String, hitch: Hitch) -> fmt::Result {
    let row = out.len();
    write!(out, "{:>6} {:>4.0} ms  {hitch}", hitch.frame.number, hitch.frame.total * 1e3)?;
    shorten(out, row, COLUMNS[0]);
    writeln!(out)
}

/// Cuts the text from byte `start` on to at most `max` characters, and marks the cut.
fn shorten(out: &mut String, start: usize, max: usize) {
    const MARK: &str = "...";
    let offset_of = |character| out[start..].char_indices().nth(character).map(|(at, _)| start + at);
    if let Some(cut) = offset_of(max).and(offset_of(max - MARK.len())) {
        out.truncate(cut);
        out.push_str(MARK);
    }
}

/// A value, its unit, and what to say if there is no value.
struct Figure(Option<f32>, &'static str, &'static str);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => write!(f, "{value:.2} {}", self.1),
            None => f.write_str(self.2),
        }
    }
}

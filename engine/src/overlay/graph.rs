//! The scrolling graph of frame times.

use std::io::Write;

use glam::{Vec2, vec2};

use super::label;
use super::style::{Metrics, TEXT};
use crate::context::Context;
use crate::gfx::{Color, Frame, Rect};
use crate::pacer::PacerState;
use crate::profile::{FrameTiming, Stats};

/// In the order of a frame's phases. From the Okabe-Ito palette, which stays distinct in colour blindness.
const PHASES: [Color; 5] = [
    Color::hex(0xcc79a7),
    Color::hex(0xe69f00),
    Color::hex(0x56b4e9),
    Color::hex(0x0072b2),
    Color::hex(0x4a4f5a),
];
const GRID: Color = Color::rgba8(255, 255, 255, 110);

pub(super) struct Graph<'a> {
    stats: &'a Stats,
    metrics: Metrics,
    pub bar_width: f32,
    longest: f32,
    /// The time at the top edge.
    pub top: f32,
}

impl<'a> Graph<'a> {
    pub(super) fn new(ctx: &Context, stats: &'a Stats, metrics: Metrics) -> Self {
        let bar_width = (metrics.text_size / 4.0).round();
        let graph = Self { stats, metrics, bar_width, longest: 0.0, top: 0.0 };
        let longest = graph.shown().map(|timing| timing.total).fold(0.0, f32::max);
        Self { longest, top: longest.max(ctx.time().max_dt().min(1.0) * 1.1), ..graph }
    }

    /// Newest first.
    fn shown(&self) -> impl Iterator<Item = FrameTiming> {
        self.stats.frames().rev().take((self.metrics.graph.x / self.bar_width) as usize)
    }

    pub(super) fn newest_frame(&self) -> u64 {
        self.shown().next().map_or(0, |timing| timing.number)
    }

    pub(super) fn bars_after(&self, frame: u64) -> usize {
        self.shown().take_while(|timing| timing.number > frame).count()
    }

    /// The scale is the square root of time, so that a 2 ms phase and a 2 s stall both show.
    fn y(&self, area: Rect, seconds: f32) -> f32 {
        area.end().y - ((seconds / self.top).min(1.0).sqrt() * area.h + 0.5) as u32 as f32
    }

    /// Draws the newest `count` bars, from the right.
    pub(super) fn draw_bars(&self, frame: &mut Frame, area: Rect, count: usize) {
        let (time, y) = (frame.ctx().time(), |seconds| self.y(area, seconds));
        for (age, timing) in self.shown().take(count).enumerate() {
            let x = area.end().x - (age + 1) as f32 * self.bar_width;
            let mut column = |from: f32, to: f32, color: Color| {
                let (from, to) = (from.min(area.end().y), to.max(area.y));
                if to < from {
                    frame.rect(Rect::new(x, to, self.bar_width, from - to), color);
                }
            };
            if self.metrics.full {
                let (mut sum, mut below) = (0.0, area.end().y);
                for ((_, seconds), color) in timing.phases().into_iter().zip(PHASES) {
                    sum += seconds;
                    column(std::mem::replace(&mut below, y(sum)), y(sum), color);
                }
                if self.is_live() {
                    column(y(timing.dt) + 1.0, y(timing.dt) - 1.0, TEXT);
                }
            } else {
                let slow = timing.total > 1.5 * time.min_dt().max(timing.dt.min(time.refresh_rate().recip()));
                column(area.end().y, y(timing.total), PHASES[if slow { 1 } else { 3 }]);
            }
        }
    }

    /// Draws the lines at `min_dt` and `max_dt`. `frame` is the size of the graph.
    pub(super) fn draw_lines(&self, frame: &mut Frame) {
        let area = frame.bounds();
        for (_, seconds) in self.lines(frame.ctx()) {
            frame.rect(Rect::new(0.0, self.y(area, seconds), area.w, 1.0), GRID);
        }
    }

    /// Draws the lines' values and the longest bar's, in a row of their own.
    pub(super) fn draw_caption(&self, frame: &mut Frame, at: Vec2) {
        let mut buffer = std::io::Cursor::new([0; 64]);
        for (name, seconds) in self.lines(frame.ctx()) {
            write!(buffer, "{name} {:.1}  ", seconds * 1e3).ok();
        }
        write!(buffer, "tallest {:.0} ms", self.longest * 1e3).ok();
        let text = str::from_utf8(&buffer.get_ref()[..buffer.position() as usize]).unwrap_or_default();
        label::draw(frame, text, at, self.metrics.text_size, TEXT);
    }

    fn lines(&self, ctx: &Context) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        let (lines, top) = ([("min_dt", ctx.time().min_dt()), ("max_dt", ctx.time().max_dt())], self.top);
        let is_live = self.is_live();
        lines.into_iter().filter(move |&(_, seconds)| is_live && seconds > 0.0 && seconds <= top)
    }

    /// In a replay, dt and its limits come from the recording. They are not drawn over this machine's bars.
    fn is_live(&self) -> bool {
        self.stats.pacer_state() != PacerState::Replay
    }

    pub(super) fn draw_legend(&self, frame: &mut Frame, mut at: Vec2) {
        let (names, text_size) =
            (FrameTiming::default().phases().map(|(name, _)| name), self.metrics.text_size);
        for (name, color) in names.into_iter().zip(PHASES).chain(self.is_live().then_some(("dt", TEXT))) {
            frame.rect(
                Rect::new(at.x, at.y + text_size * 0.2, text_size * 0.75, text_size * 0.75).rounded(),
                color,
            );
            label::draw(frame, name, at + vec2(text_size, 0.0), text_size, TEXT);
            at.x += label::measure(frame.ctx(), name, text_size).x + 2.0 * text_size;
        }
    }
}

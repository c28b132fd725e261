//! The frame-time overlay, drawn through the public drawing API.

mod graph;
mod report;

use glam::vec2;

use crate::{Color, Context, Event, Frame, Key, Rect, Stats, TextStyle};
use report::Report;

/// Figures that changed every frame could not be read.
const REFRESH_SECONDS: f64 = 0.25;
const TEXT_SIZE: f32 = 12.0;
const PADDING: f32 = 8.0;
/// Nearly opaque, so that the text is legible over any game.
const PANEL: Color = Color::rgba8(10, 12, 18, 235);
const TEXT: Color = Color::hex(0xf0f0f0);
const NOTICE: Color = Color::hex(0xf0e442);

/// How much of the frame-time overlay shows. F3 cycles it, and Shift+F3 freezes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// Nothing.
    #[default]
    Off,
    /// The rates, what is pacing, and the graph.
    Compact,
    /// Also each frame's phases, the statistics and the latest hitches.
    Full,
}

#[derive(Default)]
pub(crate) struct OverlayView {
    report: Report,
    /// When the report was written, and for which overlay.
    written: Option<(f64, Overlay)>,
    frozen: Option<Stats>,
    shift: bool,
}

impl OverlayView {
    /// Gets live events only, so that it answers the viewer of a replay and not the recorded player.
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) {
        match *event {
            Event::KeyPressed { key: Key::LeftShift | Key::RightShift } => self.shift = true,
            Event::KeyReleased { key: Key::LeftShift | Key::RightShift } | Event::FocusLost => {
                self.shift = false
            }
            Event::KeyPressed { key: Key::F3 } if self.shift && ctx.overlay() != Overlay::Off => {
                self.frozen = self.frozen.is_none().then(|| ctx.stats.clone());
                self.written = None;
            }
            Event::KeyPressed { key: Key::F3 } => ctx.set_overlay(match ctx.overlay() {
                Overlay::Off => Overlay::Compact,
                Overlay::Compact => Overlay::Full,
                Overlay::Full => Overlay::Off,
            }),
            _ => {}
        }
    }

    /// `frame` counts in the display's own pixels, so that every bar can cover whole ones.
    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        let ctx = frame.ctx();
        let unit = ctx.window().scale_factor();
        draw_reload_error(frame, unit);
        let (overlay, now) = (ctx.overlay(), ctx.time().unscaled_elapsed());
        if overlay == Overlay::Off {
            self.frozen = None;
            return;
        }
        let (size, padding, full) =
            ((TEXT_SIZE * unit).round(), (PADDING * unit).round(), overlay == Overlay::Full);
        let stats = self.frozen.as_ref().unwrap_or(&ctx.stats);
        if self.written.is_none() {
            // Rasterised now, no later figure or hitch allocates.
            frame.with_clip(Rect::default()).text(&String::from_iter('!'..='~'), vec2(0.0, 0.0), size, TEXT);
        }
        let just_started = stats.frames().len() < 4;
        if just_started
            || self.written.is_none_or(|(at, shown)| shown != overlay || now - at >= REFRESH_SECONDS)
        {
            self.report.write(ctx, stats, full, self.frozen.is_some());
            self.written = Some((now, overlay));
        }

        let (cell, Report { summary, notice, details }) = (ctx.measure_text("0", size), &self.report);
        let height = |text: &str| (text.lines().count() as f32 * cell.y).round();
        let width = (cell.x * if full { 54.0 } else { 44.0 }).round();
        let legend = if full { (cell.y + padding).round() } else { 0.0 };
        let graph_height = (unit * if full { 96.0 } else { 64.0 }).round();
        let graph =
            Rect::new(2.0 * padding, 2.5 * padding + height(summary) + height(notice), width, graph_height)
                .rounded();
        let bottom = graph.end().y + legend + height(details);

        frame.rect(Rect::new(graph.x, graph.x, width, bottom - graph.x).inflate(padding), PANEL);
        frame.text(summary, vec2(graph.x, graph.x), size, TEXT);
        frame.text(notice, vec2(graph.x, graph.x + height(summary)), size, NOTICE);
        graph::draw(frame, graph, stats, full, size);
        if full {
            graph::draw_legend(frame, vec2(graph.x, graph.end().y + padding / 2.0), size);
            frame.text(details, vec2(graph.x, graph.end().y + legend), size, TEXT);
        }
    }
}

fn draw_reload_error(frame: &mut Frame, unit: f32) {
    let Some(error) = frame.ctx().renderer().reloader.error().map(String::from) else { return };
    let (padding, window) = (PADDING * unit, frame.size());
    let style = TextStyle::new(14.0 * unit).wrap(window.x - 2.0 * padding);
    // The first lines of a long log matter most.
    let top =
        (window.y - frame.ctx().measure_text(&error, style).y - 2.0 * padding).max(window.y / 2.0).round();
    frame.rect(Rect::new(0.0, top, window.x, window.y - top), Color::rgba8(110, 10, 20, 240));
    frame.text(&error, vec2(padding, top + padding), style, TEXT);
}

//! The frame-time overlay: its keys, and when it is repainted.

mod caption;
mod graph;
mod label;
mod panel;
mod report;
mod style;
mod touch;

pub(crate) use caption::draw_caption;
use glam::vec2;
pub(crate) use touch::draw_touch_controls;

use self::panel::Panel;
use self::report::Report;
use self::style::{Metrics, PADDING, TEXT};
use crate::context::{Context, Overlay};
use crate::error::Result;
use crate::gfx::{Color, Frame, Rect, TextStyle};
use crate::input::{Event, Key};
use crate::profile::Stats;
use crate::system::IS_WEB;

/// Figures that changed every frame could not be read.
const REFRESH_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(crate) struct OverlayView {
    report: Report,
    written_at: Option<f64>,
    panel: Option<Panel>,
    frozen: Option<Stats>,
    shift: bool,
    key: Option<Key>,
    /// The engine's other keys in this run, as lines of text.
    more_keys: &'static str,
    pub build_error: Option<String>,
}

impl OverlayView {
    pub(crate) fn new(key: Option<Key>, more_keys: &'static str) -> Self {
        Self { key, more_keys, ..Self::default() }
    }

    /// Gets live events only, so that it answers the viewer of a replay and not the recorded player.
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) {
        match *event {
            Event::KeyPressed { key: Key::LeftShift | Key::RightShift, .. } => self.shift = true,
            Event::KeyReleased { key: Key::LeftShift | Key::RightShift, .. } | Event::FocusLost => {
                self.shift = false
            }
            Event::KeyPressed { key, .. } if Some(key) != self.key => {}
            Event::KeyPressed { .. } if self.shift && ctx.overlay() != Overlay::Off => {
                self.frozen = self.frozen.is_none().then(|| ctx.stats.clone());
                self.written_at = None;
            }
            Event::KeyPressed { .. } => ctx.set_overlay(match ctx.overlay() {
                Overlay::Off => Overlay::Compact,
                Overlay::Compact => Overlay::Full,
                Overlay::Full => Overlay::Off,
            }),
            _ => {}
        }
    }

    /// Comes before the game draws: changing target in mid-frame stalls tiled and software renderers.
    pub(crate) fn paint(&mut self, ctx: &Context) -> Result<()> {
        if ctx.overlay() == Overlay::Off {
            (self.frozen, self.panel) = (None, None);
            return Ok(());
        }
        let (metrics, now) =
            (Metrics::to_fit(ctx, self.more_keys.lines().count()), ctx.time().unscaled_elapsed());
        let panel = match &mut self.panel {
            Some(panel) if panel.metrics == metrics => panel,
            outdated => {
                self.written_at = None;
                outdated.insert(Panel::new(ctx, metrics)?)
            }
        };
        let stats = self.frozen.as_ref().unwrap_or(&ctx.stats);
        let just_started = stats.frames().len() < 4;
        let due = just_started || self.written_at.is_none_or(|at| (now - at).abs() >= REFRESH_SECONDS);
        if due {
            self.report.write(ctx, stats, metrics.full, self.frozen.is_some());
            self.report.notice.push_str(self.more_keys);
            self.written_at = Some(now);
        }
        panel.refresh(ctx, stats, &self.report, due);
        Ok(())
    }

    /// `frame` counts in the display's own pixels.
    pub(crate) fn draw(&self, frame: &mut Frame) {
        // A page's files never change.
        if !IS_WEB {
            draw_error(frame, self.build_error.clone());
        }
        if let Some(panel) = &self.panel {
            panel.draw(frame, self.frozen.as_ref().unwrap_or(&frame.ctx().stats));
        }
    }
}

/// Of the build, and of every file that was saved.
fn draw_error(frame: &mut Frame, build_error: Option<String>) {
    let (ctx, unit) = (frame.ctx(), frame.ctx().window().scale_factor());
    let of_files = [ctx.renderer().reloader.errors(), ctx.followers.errors(), ctx.watchers.errors()];
    let error = Vec::from_iter(build_error.into_iter().chain(of_files.concat())).join("\n");
    if error.is_empty() {
        return;
    }
    let (padding, window) = (PADDING * unit, frame.size());
    let style = TextStyle::new(14.0 * unit).wrap(window.x - 2.0 * padding);
    // The first lines of a long log matter most.
    let top =
        (window.y - frame.ctx().measure_text(&error, style).y - 2.0 * padding).max(window.y / 2.0).round();
    frame.rect(Rect::new(0.0, top, window.x, window.y - top), Color::rgba8(110, 10, 20, 240));
    frame.text(&error, vec2(padding, top + padding), style, TEXT);
}

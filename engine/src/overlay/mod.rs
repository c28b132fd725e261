//! The frame-time overlay: its keys, and when it is repainted.

mod caption;
mod errors;
mod graph;
mod label;
mod panel;
mod report;
mod style;
mod touch;

use std::cell::Cell;

pub(crate) use report::Report;
pub(crate) use touch::draw_touch_controls;

use self::errors::draw_errors;
use self::panel::Panel;
use self::style::Metrics;
use crate::context::{Context, Overlay};
use crate::error::Result;
use crate::gfx::Frame;
use crate::input::{Event, Key};
use crate::profile::Stats;
use crate::system::IS_WEB;

/// The text is rewritten this often. Figures that changed in every frame could not be read.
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
    /// The errors of the game and of its build, under `cargo pageflip dev`.
    pub errors: Vec<String>,
    /// The height of the red bar when it was last drawn, in the display's pixels.
    bar_height: Cell<f32>,
}

impl OverlayView {
    pub(crate) fn new(key: Option<Key>, more_keys: &'static str) -> Self {
        Self { key, more_keys, ..Self::default() }
    }

    /// Gets live events only, so that it answers the viewer of a replay and not the recorded player.
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) {
        match *event {
            Event::KeyPressed { key: Key::LeftShift | Key::RightShift, .. } => self.shift = true,
            Event::KeyReleased { key: Key::LeftShift | Key::RightShift, .. }
            | Event::ButtonCancelled {
                button: crate::input::Button::Key(Key::LeftShift | Key::RightShift),
            }
            | Event::FocusLost => self.shift = false,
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

    /// Call this before the game draws: changing target in mid-frame stalls tiled and software renderers.
    pub(crate) fn paint(&mut self, ctx: &Context) -> Result<()> {
        if ctx.overlay() == Overlay::Off {
            self.frozen = None;
            self.panel = None;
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
            self.report.write(ctx, stats, metrics.full, self.frozen.is_some(), self.key);
            self.report.notice.push_str(self.more_keys);
            self.written_at = Some(now);
        }
        panel.refresh(ctx, stats, &self.report, due);
        Ok(())
    }

    /// `frame` counts in the display's own pixels.
    pub(crate) fn draw(&self, frame: &mut Frame) {
        // A page's files never change, and only a debug build tells GL's errors.
        if !IS_WEB || cfg!(debug_assertions) {
            self.bar_height.set(draw_errors(frame, &self.errors));
        }
        if let Some(panel) = &self.panel {
            panel.draw(frame, self.frozen.as_ref().unwrap_or(&frame.ctx().stats));
        }
    }
}

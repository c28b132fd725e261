//! Lays the overlay out, and keeps it painted on a sheet, so that most frames draw only three sprites
//! and the newest bars.

use glam::{Vec2, vec2};

use super::graph::Graph;
use super::label;
use super::report::Report;
use super::style::{Metrics, NOTICE, PANEL, TEXT};
use crate::context::Context;
use crate::error::Result;
use crate::gfx::{Color, Frame, Rect, RenderTarget, Sprite, TargetKind};
use crate::profile::{OVERLAY_SCOPE, Stats};
use crate::timed::timed;

/// With more new bars than this, it is cheaper to paint the whole sheet again.
const MOST_NEW_BARS: usize = 32;

pub(super) struct Panel {
    pub metrics: Metrics,
    sheet: RenderTarget,
    painted: Painted,
}

#[derive(Clone, Copy, Default)]
struct Painted {
    newest_frame: u64,
    top: f32,
    /// Where the panel is on the sheet.
    panel: Rect,
    /// Where the graph is, from the panel's corner.
    graph: Vec2,
}

impl Panel {
    pub(super) fn new(ctx: &Context, metrics: Metrics) -> Result<Self> {
        let _timed = timed(OVERLAY_SCOPE);
        let Metrics { graph, size, text_size, .. } = metrics;
        let sheet =
            ctx.renderer().make_target(vec2(size.x, 2.0 * graph.y + size.y).as_uvec2(), TargetKind::PLAIN)?;
        // Rasterise every ASCII glyph now, so that no later figure or hitch allocates.
        label::draw(
            &mut Frame::over(ctx, &sheet),
            &String::from_iter('!'..='~'),
            Vec2::ZERO,
            text_size,
            TEXT,
        );
        Ok(Self { metrics, sheet, painted: Painted::default() })
    }

    pub(super) fn refresh(&mut self, ctx: &Context, stats: &Stats, report: &Report, report_changed: bool) {
        let (graph, Painted { top, newest_frame, .. }) = (Graph::new(ctx, stats, self.metrics), self.painted);
        if report_changed || top != graph.top || graph.bars_after(newest_frame) > MOST_NEW_BARS {
            let _timed = timed(OVERLAY_SCOPE);
            self.painted = self.paint(&mut Frame::over(ctx, &self.sheet), &graph, report);
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, stats: &Stats) {
        let (metrics, painted) = (self.metrics, self.painted);
        let graph = Graph::new(frame.ctx(), stats, metrics);
        let (corner, new_bars) = (Vec2::splat(metrics.padding), graph.bars_after(painted.newest_frame));
        let part = |source: Rect| Sprite::new(self.sheet.texture()).source(source);
        let (area, scrolled) =
            (Rect::at(corner + painted.graph, metrics.graph), new_bars as f32 * graph.bar_width);
        frame.sprite(part(painted.panel), corner);
        frame.sprite(part(Rect::new(scrolled, 0.0, area.w - scrolled, area.h)), area.position());
        graph.draw_bars(frame, area, new_bars);
        frame.sprite(part(metrics.strip(1.0)), area.position());
    }

    fn paint(&self, sheet: &mut Frame, graph: &Graph, report: &Report) -> Painted {
        let (metrics, Report { summary, notice, details }) = (self.metrics, report);
        let Metrics { full, text_size, line, padding, .. } = metrics;
        sheet.clear(Color::TRANSPARENT);
        graph.draw_bars(sheet, metrics.strip(0.0), usize::MAX);
        graph.draw_lines(&mut sheet.with_viewport(metrics.strip(1.0)));

        let notice_y = padding + metrics.height_of(summary);
        let caption_y = notice_y + metrics.height_of(notice);
        let graph_y = (caption_y + line + padding / 2.0).round();
        let legend_y = graph_y + metrics.graph.y;
        let details_y = legend_y + if full { (line + padding).round() } else { 0.0 };
        let size = vec2(metrics.graph.x + 2.0 * padding, details_y + metrics.height_of(details) + padding);
        let panel = Rect::at(metrics.strip(2.0).position(), size);

        let mut frame = sheet.with_viewport(panel);
        frame.rect(frame.bounds(), PANEL);
        label::draw(&mut frame, summary, vec2(padding, padding), text_size, TEXT);
        label::draw(&mut frame, notice, vec2(padding, notice_y), text_size, NOTICE);
        graph.draw_caption(&mut frame, vec2(padding, caption_y));
        if full {
            graph.draw_legend(&mut frame, vec2(padding, legend_y + padding / 2.0));
            label::draw(&mut frame, details, vec2(padding, details_y), text_size, TEXT);
        }
        Painted { newest_frame: graph.newest_frame(), top: graph.top, panel, graph: vec2(padding, graph_y) }
    }
}

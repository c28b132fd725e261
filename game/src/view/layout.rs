//! Where the HUD and the menus are. Drawing and the mouse both ask here.

use engine::prelude::*;

use crate::Screen;

/// The HUD grows with a window that is larger than this.
const DESIGN: Vec2 = vec2(800.0, 600.0);
/// It shrinks only below these, so that on a phone it can be read and its rows can be hit.
const LEAST_SIDEWAYS: Vec2 = vec2(560.0, 320.0);
const LEAST_UPRIGHT: Vec2 = vec2(360.0, 560.0);
const ROW_HEIGHT: f32 = 44.0;
const ROW_PITCH: f32 = 48.0;
const MARGIN: f32 = 12.0;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The window, in the HUD's units.
    pub(super) size: Vec2,
    scale: f32,
}

impl Layout {
    pub(crate) fn new(ctx: &Context) -> Self {
        let fit = |design: Vec2| (ctx.size() / design).min_element();
        let scale = fit(LEAST_SIDEWAYS).max(fit(LEAST_UPRIGHT)).min(1.0).max(fit(DESIGN));
        Self { size: ctx.size() / scale, scale }
    }

    pub(super) fn camera(self) -> Camera {
        Camera::new(self.size / 2.0, self.size)
    }

    pub(crate) fn to_hud(self, point: Vec2) -> Vec2 {
        point / self.scale
    }

    pub(super) fn to_window(self, area: Rect) -> Rect {
        Rect::from_center(area.center() * self.scale, area.size() * self.scale)
    }

    /// `wanted`, or as much as leaves a margin.
    pub(super) fn width(self, wanted: f32) -> f32 {
        wanted.min(self.size.x - 2.0 * MARGIN)
    }

    /// A menu's row.
    pub(crate) fn row(self, screen: Screen, row: usize) -> Rect {
        let (below_middle, width) = match screen {
            Screen::Options { .. } => (-70.0, 420.0),
            Screen::Paused => (-20.0, 260.0),
            _ => (60.0, 260.0),
        };
        let lowest = self.size.y - MARGIN - ROW_PITCH * (screen.items().len() as f32 - 0.5);
        let y = lowest.min(self.size.y / 2.0 + below_middle) + ROW_PITCH * row as f32;
        Rect::from_center(vec2(self.size.x / 2.0, y), vec2(self.width(width), ROW_HEIGHT))
    }

    /// The part of a setting's row that shows its value, between two arrows.
    pub(crate) fn value_box(row: Rect) -> Rect {
        let width = (row.w - 170.0).min(200.0);
        Rect::new(row.x + row.w - 20.0 - width, row.y, width, row.h)
    }

    /// The bar of a volume's row.
    pub(crate) fn bar(row: Rect) -> Rect {
        let value = Self::value_box(row);
        Rect::from_center(value.center(), vec2(value.w - 60.0, 10.0))
    }
}

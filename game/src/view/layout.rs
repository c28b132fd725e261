//! Where the HUD and the menus are. Drawing and the mouse both ask here.

use engine::prelude::*;

use crate::Screen;

/// The HUD is laid out for this size, and scaled to fit the window.
const DESIGN: Vec2 = vec2(800.0, 600.0);
const ROW_PITCH: f32 = 48.0;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The window, in the HUD's units.
    pub(super) size: Vec2,
    scale: f32,
}

impl Layout {
    pub(crate) fn new(ctx: &Context) -> Self {
        let scale = (ctx.size() / DESIGN).min_element();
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

    /// A menu's row.
    pub(crate) fn row(self, screen: Screen, row: usize) -> Rect {
        let (top, width) = match screen {
            Screen::Options { .. } => (-70.0, 420.0),
            Screen::Paused => (-20.0, 260.0),
            _ => (60.0, 260.0),
        };
        Rect::from_center(self.size / 2.0 + vec2(0.0, top + ROW_PITCH * row as f32), vec2(width, 40.0))
    }

    /// The part of a setting's row that shows its value, between two arrows.
    pub(crate) fn value_box(row: Rect) -> Rect {
        Rect::new(row.x + row.w - 220.0, row.y, 200.0, row.h)
    }
}

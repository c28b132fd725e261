//! Where the HUD and the menus are, in *HUD units*: logical pixels, scaled for a large or a tiny window.
//! Drawing, pointing and the camera all use these places.

use engine::prelude::*;

use super::is_upright;
use crate::Screen;

/// The HUD grows with a window that is larger than this.
const DESIGN_SIZE: Vec2 = vec2(800.0, 600.0);
/// The HUD shrinks only in a window that is smaller than these. So on a phone its text can be read and its rows can be hit.
const MIN_SIDEWAYS: Vec2 = vec2(560.0, 320.0);
const MIN_UPRIGHT: Vec2 = vec2(360.0, 560.0);
const ROW_HEIGHT: f32 = 44.0;
const ROW_PITCH: f32 = 48.0;
const MENU_MARGIN: f32 = 12.0;
const SCORE_SIZE: Vec2 = vec2(176.0, 102.0);
const METER_HEIGHT: f32 = 22.0;
const MAX_METERS: usize = 4;
const HINT_HEIGHT: f32 = 44.0;
/// `cargo pageflip dev` writes its caption of one or two lines at the bottom. The hints stay above this height.
const CAPTION_HEIGHT: f32 = 54.0;
/// The ship's centre stays this far from every panel.
const SHIP_CLEARANCE: f32 = 28.0;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The window's size, in HUD units.
    pub(super) size: Vec2,
    /// Logical pixels for each HUD unit.
    scale: f32,
    is_upright: bool,
    /// With touch, the sticks have the lower corners, and the pause button has the top left.
    uses_touch: bool,
}

impl Layout {
    pub(crate) fn new(ctx: &Context) -> Self {
        Self::of(ctx.size(), ctx.input().uses_touch())
    }

    fn of(window: Vec2, uses_touch: bool) -> Self {
        let fit = |size: Vec2| (window / size).min_element();
        let scale = fit(MIN_SIDEWAYS).max(fit(MIN_UPRIGHT)).min(1.0).max(fit(DESIGN_SIZE));
        Self { size: window / scale, scale, is_upright: is_upright(window), uses_touch }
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

    /// The gap between a panel and the window's edge.
    fn margin(self) -> f32 {
        if self.uses_touch { 6.0 } else { 16.0 }
    }

    /// The panel with the score, the wave and the lives.
    pub(super) fn score(self) -> Rect {
        rect_at(vec2(self.size.x - self.margin() - SCORE_SIZE.x, self.margin()), SCORE_SIZE)
    }

    /// The panel of one meter. The meters hang under the score, unless the Dash button needs that place.
    pub(super) fn meter(self, index: usize) -> Rect {
        let (score, offset) = (self.score(), METER_HEIGHT * index as f32);
        let corner = if self.uses_touch && !self.is_upright {
            vec2((self.size.x - score.w) / 2.0, self.size.y - self.margin() - METER_HEIGHT - offset)
        } else {
            vec2(score.x, score.y + score.h + offset)
        };
        rect_at(corner, vec2(score.w, METER_HEIGHT))
    }

    pub(super) fn minimap(self) -> Rect {
        if self.uses_touch {
            // It stands beside the pause button, which grows with the window's shorter side.
            return Rect::new((0.2 * self.size.min_element()).max(68.0), 8.0, 88.0, 66.0);
        }
        let size = vec2(128.0, 96.0);
        rect_at(self.size - self.margin() - size, size)
    }

    /// The strip that the key hints may fill.
    pub(super) fn hints(self, screen: Screen) -> Rect {
        let right = if screen == Screen::Title { self.size.x } else { self.minimap().x };
        let top = self.size.y - CAPTION_HEIGHT - HINT_HEIGHT;
        Rect::new(self.margin(), top, right - 2.0 * self.margin(), HINT_HEIGHT)
    }

    /// The part of the window in which no panel can hide the ship, in logical pixels.
    pub(super) fn room_for_the_ship(self) -> Rect {
        let (score, last_meter, map) = (self.score(), self.meter(MAX_METERS - 1), self.minimap());
        let (top_left, bottom_right) = if self.is_upright {
            // The lowest third has the touch controls, or the hints and the minimap.
            (vec2(0.0, last_meter.y + last_meter.h), self.size * vec2(1.0, 0.68))
        } else if self.uses_touch {
            (vec2(map.x + map.w, 0.0), vec2(score.x, last_meter.y))
        } else {
            (Vec2::ZERO, vec2(score.x, self.hints(Screen::Playing).y))
        };
        self.to_window(rect_at(top_left, bottom_right - top_left).inflate(-SHIP_CLEARANCE))
    }

    /// The height that a menu's heading needs above the middle of the first row.
    fn heading(screen: Screen) -> f32 {
        match screen {
            Screen::Title => 300.0,
            Screen::GameOver => 210.0,
            Screen::Paused => 146.0,
            _ => 116.0,
        }
    }

    /// The share of its full height that a menu's heading gets. It is less than 1 in a low window.
    pub(super) fn squeeze(self, screen: Screen) -> f32 {
        ((self.row(screen, 0).center().y - 4.0) / Self::heading(screen)).min(1.0)
    }

    /// The panel behind a menu and its heading, if the screen has a menu.
    pub(super) fn card(self, screen: Screen) -> Option<Rect> {
        let last = self.row(screen, screen.items().len().checked_sub(1)?);
        let top = self.row(screen, 0).center().y - Self::heading(screen) * self.squeeze(screen);
        let bottom = (last.y + last.h + 22.0).min(self.size.y - 4.0);
        let width = self.width(480.0) + 12.0;
        Some(Rect::new((self.size.x - width) / 2.0, top, width, bottom - top))
    }

    /// `wanted`, or less if the window is too narrow for that.
    pub(super) fn width(self, wanted: f32) -> f32 {
        wanted.min(self.size.x - 2.0 * MENU_MARGIN)
    }

    /// A menu's row.
    pub(crate) fn row(self, screen: Screen, row: usize) -> Rect {
        let (below_middle, width) = match screen {
            Screen::Options { .. } => (-70.0, 420.0),
            Screen::Paused => (-20.0, 260.0),
            _ => (60.0, 260.0),
        };
        let lowest = self.size.y - MENU_MARGIN - ROW_PITCH * (screen.items().len() as f32 - 0.5);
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

fn rect_at(top_left: Vec2, size: Vec2) -> Rect {
    Rect::new(top_left.x, top_left.y, size.x, size.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_panel_covers_another_or_the_ship_in_any_usual_window() {
        let sides = [
            (320, 568),
            (360, 560),
            (390, 664),
            (280, 653),
            (430, 932),
            (768, 1024),
            (600, 800),
            (1080, 1920),
        ];
        let upright = sides.map(|(width, height)| vec2(width as f32, height as f32));
        for window in upright.into_iter().flat_map(|size| [size, vec2(size.y, size.x)]) {
            for uses_touch in [false, true] {
                let layout = Layout::of(window, uses_touch);
                let mut panels = vec![layout.score(), layout.minimap()];
                panels.extend((0..MAX_METERS).map(|index| layout.meter(index)));
                panels.extend((!uses_touch).then(|| layout.hints(Screen::Playing)));
                // Panels may share an edge.
                let mut areas: Vec<_> =
                    panels.iter().map(|panel| layout.to_window(panel.inflate(-0.1))).collect();
                let room = layout.room_for_the_ship();
                assert!(room.contains(window / 2.0), "{window} {uses_touch}: {room:?}");
                areas.push(room.inflate(20.0 * layout.scale));
                for (index, area) in areas.iter().enumerate() {
                    let covered = areas[..index].iter().find(|other| other.overlaps(*area));
                    assert_eq!(covered, None, "{window} {uses_touch}: {area:?}");
                }
            }
        }
    }
}

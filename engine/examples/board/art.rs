//! Draws tiles and cards out of plain shapes.

use engine::prelude::*;

use crate::rules::{Island, Kind, Kind::*};
use crate::ui::{self, ACCENT, INK, PAPER};

pub(crate) const POINTS: TextStyle = TextStyle::new(30.0);

/// While a card is `dragged`, each meadow shows the points that the card would get there.
pub(crate) fn island(frame: &mut Frame, island: &Island, dragged: Option<Kind>, target: Option<usize>) {
    frame.clear(Color::hex(0x2a7ea3));
    let corners = [0, 1, 2, 3, 4, 5].map(|side| Vec2::from_angle((60.0 * side as f32 + 30.0).to_radians()));
    for (tile, &(center, kind)) in island.tiles.iter().enumerate() {
        let hexagon =
            |radius: f32, down: f32| corners.map(|corner| center + corner * radius + vec2(0.0, down));
        if kind == Water {
            frame.polygon(&hexagon(44.0, 6.0), PAPER.with_alpha(0.3 - center.length() / 1500.0));
            continue;
        }
        let grass = Color::hex(0x9ccc65).lerp(Color::hex(0xb5d872), (tile as f32).sin().abs());
        frame.polygon(&hexagon(47.0, 9.0), Color::hex(0xb98d5c));
        frame.polygon(&hexagon(47.0, 0.0), Color::hex(0x7fb257));
        frame.polygon(&hexagon(44.0, 0.0), if dragged.and(target) == Some(tile) { ACCENT } else { grass });
        icon(frame, kind, center, 1.0);
        if let Some(card) = dragged.filter(|_| kind == Meadow) {
            ui::label(frame, &island.points(card, center).to_string(), center, POINTS, INK.with_alpha(0.7));
        }
    }
}

/// Draws what stands on a tile, out of blocks and peaks. Their places are `[middle, bottom, width, height]`.
fn icon(frame: &mut Frame, kind: Kind, center: Vec2, scale: f32) {
    let block = |place: [i8; 4], color: u32| (4, place, color);
    let peak = |place: [i8; 4], color: u32| (3, place, color);
    let tree = |x, y| peak([x, y, 26, 36], 0x2f8457);
    let (white, red, door) = (0xffffff, 0xe2583e, block([0, 20, 10, 14], 0x4a3428));
    let parts: &[_] = match kind {
        Water | Meadow => &[],
        Forest => &[tree(0, 4), tree(-16, 17), tree(15, 21)],
        Mountain => &[peak([0, 20, 60, 50], 0x97a0b0), peak([0, -10, 24, 20], white)],
        House => &[block([0, 20, 34, 22], white), peak([0, -1, 48, 24], red), door],
        Farm => &[-10, 0, 10, 20].map(|y| block([0, y, 46, 7], 0xf0b429)),
        Cabin => &[tree(17, 6), block([0, 20, 32, 16], 0xc08448), peak([0, 5, 44, 20], 0x7a4f30), door],
        Mine => &[peak([0, 20, 56, 40], 0x7d7490), block([0, 20, 18, 18], 0xd9a05b), door],
        Beacon => &[block([0, 20, 16, 40], white), block([0, 2, 16, 9], red), peak([0, -19, 24, 14], red)],
    };
    for &(corner_count, place, color) in parts {
        let [x, y, width, height] = place.map(f32::from);
        // The right half is in the shade.
        for (side, shade) in [(x - width / 2.0, 0.0), (x + width / 2.0, 0.2)] {
            let corners = [vec2(x, y - height), vec2(x, y), vec2(side, y), vec2(side, y - height)];
            let corners = corners.map(|corner| center + corner * scale);
            frame.polygon(&corners[..corner_count], Color::hex(color).lerp(INK, shade));
        }
    }
}

pub(crate) fn card(frame: &mut Frame, kind: Kind, area: Rect) {
    let picture = Rect::new(area.x + 6.0, area.y + 6.0, area.w - 12.0, area.h - 36.0);
    frame.rounded_rect(Rect { y: area.y + 4.0, ..area }, 10.0, INK.with_alpha(0.4));
    frame.rounded_rect(area, 10.0, PAPER);
    frame.rounded_rect(picture, 6.0, Color::hex(0xa8d26b));
    icon(frame, kind, picture.center() + vec2(0.0, 3.0), picture.w / 70.0);
    ui::label(frame, &format!("{kind:?}"), vec2(area.center().x, area.y + area.h - 15.0), 16.0.into(), INK);
}

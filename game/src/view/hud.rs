//! The score, the lives, the minimap and the hints. The top left is left to the engine's overlay.

use engine::Align;
use engine::prelude::*;

use super::art::{self, CYAN, Cell, GOLD, INK, MIST, PINK};
use super::{Layout, View, visible};
use crate::controls::Device;
use crate::menu::Menu;
use crate::rules::{POWER_SECONDS, STREAK_SECONDS, World};
use crate::{Profile, Screen};

const MARGIN: f32 = 16.0;
const MAP: Vec2 = vec2(132.0, 99.0);
const PANEL: Color = INK.with_alpha(0.75);

/// Everything that the picture shows.
pub(crate) struct Hud<'a> {
    pub(crate) world: &'a World,
    pub(crate) menu: &'a Menu,
    pub(crate) profile: &'a Profile,
    pub(crate) device: Device,
    pub(crate) new_record: bool,
    pub(crate) trouble: Option<&'a str>,
}

impl View {
    pub(crate) fn draw_hud(&self, window: &Frame, hud: &Hud) {
        let visible = visible(self.shaken_camera(window.ctx()), window.ctx());
        let (layout, screen) = (Layout::new(window.ctx()), hud.menu.screen);
        let frame = &mut window.with_camera(layout.camera());
        if screen == Screen::Demo || !screen.plays_itself() {
            self.draw_status(frame, hud, vec2(layout.size.x - MARGIN - 10.0, MARGIN + 8.0));
            // The thumbs have the lower corners.
            let map = match hud.device {
                Device::Touch => Rect::new(80.0, MARGIN, 100.0, 75.0),
                _ => Rect::from_center(layout.size - MARGIN - MAP / 2.0, MAP),
            };
            self.draw_minimap(&window.with_viewport(layout.to_window(map)), hud.world, visible);
            frame.rect_outline(map.inflate(1.5), 1.5, CYAN.with_alpha(0.6));
        }
        draw_hints(frame, hud, layout);
        if !screen.items().is_empty() {
            return self.draw_menu(frame, hud, layout);
        }
        if self.effects.banner > 0.0 {
            let color = Color::WHITE.with_alpha((self.effects.banner * 4.0).min(1.0));
            let position = layout.size / 2.0
                - vec2(0.0, (0.25 * layout.size.y).min(150.0) - 30.0 * self.effects.banner.powi(8));
            label(frame, &format!("WAVE {}", hud.world.wave), position, 48.0, Align::Center, color);
        }
        if screen == Screen::Playing && hud.device == Device::Mouse {
            let mouse = layout.to_hud(frame.ctx().input().mouse_position());
            frame.circle_outline(mouse, 10.0, 2.0, Color::WHITE);
            frame.circle(mouse, 2.5, PINK);
        }
    }

    fn draw_status(&self, frame: &mut Frame, hud: &Hud, corner: Vec2) {
        let world = hud.world;
        let best = format!("WAVE {}  BEST {}", world.wave, hud.profile.high_score);
        let width = frame.ctx().measure_text(&best, 14.0).x.max(140.0);
        frame.rect(Rect::new(corner.x - width - 10.0, corner.y - 8.0, width + 20.0, 102.0), PANEL);
        label(frame, &world.score.to_string(), corner - vec2(0.0, 6.0), 36.0, Align::Right, Color::WHITE);
        label(
            frame,
            &best,
            corner + vec2(0.0, 38.0),
            14.0,
            Align::Right,
            if hud.new_record { GOLD } else { MIST },
        );
        for life in 0..world.lives {
            frame.sprite(self.art.sprite(Cell::Heart, 32.0), corner + vec2(-12.0 - 28.0 * life as f32, 76.0));
        }

        let streak = if world.multiplier() > 1 { world.streak_left / STREAK_SECONDS } else { 0.0 };
        let meters = [
            ("DASH", world.ship.dash_charge().max(0.01), CYAN),
            (&format!("SCORE ×{}", world.multiplier()), streak, GOLD),
            ("SPREAD", world.ship.spread / POWER_SECONDS, Color::WHITE),
            ("RAPID", world.ship.rapid / POWER_SECONDS, Color::WHITE),
        ];
        for (row, (name, level, color)) in meters.into_iter().filter(|meter| meter.1 > 0.0).enumerate() {
            let at = corner + vec2(-64.0, 106.0 + 22.0 * row as f32);
            frame.rect(Rect::new(corner.x - width - 10.0, at.y - 12.0, width + 20.0, 22.0), PANEL);
            label(frame, name, at - vec2(8.0, 8.0), 13.0, Align::Right, color);
            meter(frame, Rect::new(at.x, at.y - 3.0, 64.0, 6.0), level, color);
        }
    }

    /// The same world again, through a second viewport and camera.
    fn draw_minimap(&self, viewport: &Frame, world: &World, visible: Rect) {
        let mut map = viewport.with_camera(Camera::new(world.arena.center(), world.arena.size()));
        let dot = |width: f32| self.art.sprite(Cell::Dot, width.max(world.arena.w / 100.0));
        map.rect(world.arena, INK.with_alpha(0.85));
        map.rect(visible, CYAN.with_alpha(0.1));
        for critter in &world.critters {
            let sprite = dot(critter.body.radius * 2.5).tint(art::critter(critter.kind).1);
            map.sprite(sprite, critter.body.at(self.alpha));
        }
        for gift in &world.gifts {
            map.sprite(self.art.sprite(art::gift(gift.power).0, world.arena.w / 12.0), gift.position);
        }
        if world.lives > 0 {
            let ship =
                self.art.sprite(Cell::Ship, world.arena.w / 8.0).rotation(world.ship.facing.to_angle());
            map.sprite(ship, world.ship.body.at(self.alpha));
        }
    }
}

/// Says how to play with the device in use, as far as there is room.
fn draw_hints(frame: &mut Frame, hud: &Hud, layout: Layout) {
    let screen = hud.menu.screen;
    let buttons = match hud.device {
        Device::Gamepad => ["Left stick", "Right stick", "Left bumper", "Start", "F3"],
        Device::Keyboard | Device::Mouse => ["WASD", "Mouse or IJKL", "Shift", "Esc", "F3"],
        // The buttons on the screen have their names on them.
        Device::Touch if screen == Screen::Playing && hud.menu.age < 6.0 => {
            let at = layout.size / 2.0 + vec2(0.0, 50.0);
            return label(frame, "Left stick moves\nRight stick shoots", at, 16.0, Align::Center, MIST);
        }
        Device::Touch => return,
    };
    let mut at = vec2(MARGIN + 10.0, layout.size.y - MARGIN - 39.0);
    let last_row = screen.items().len().checked_sub(1).map(|row| layout.row(screen, row));
    if last_row.is_some_and(|row| row.y + row.h > at.y - 10.0) {
        return;
    }
    let end = layout.size.x - if screen == Screen::Title { 0.0 } else { MAP.x } - MARGIN;
    for (button, action) in buttons.into_iter().zip(["move", "shoot", "dash", "pause", "frame times"]) {
        let width = frame.ctx().measure_text(button, 13.0).max(frame.ctx().measure_text(action, 13.0)).x;
        if at.x + width + 10.0 > end {
            return;
        }
        frame.rect(Rect::new(at.x - 10.0, at.y - 5.0, width + 20.0, 44.0), PANEL);
        frame.text(button, at, 13.0, CYAN);
        frame.text(action, at + vec2(0.0, 17.0), 13.0, MIST);
        at.x += width + 24.0;
    }
}

/// Text with a shadow, so that it can be read over anything.
pub(super) fn label(frame: &mut Frame, text: &str, at: Vec2, size: f32, align: Align, color: Color) {
    let style = TextStyle::new(size).align(align).shadow(Vec2::splat((size / 16.0).ceil()), INK);
    frame.text(text, at, style, color);
}

pub(super) fn meter(frame: &mut Frame, area: Rect, level: f32, color: Color) {
    frame.rect(area, color.with_alpha(0.25));
    frame.rect(Rect::new(area.x, area.y, area.w * level, area.h), color);
}

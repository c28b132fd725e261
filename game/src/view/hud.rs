//! The score, the lives, the minimap and the hints. The top left stays free for the engine's overlay.

use engine::Align;
use engine::prelude::*;

use super::art::{self, CYAN, Cell, GOLD, INK, MIST, PINK};
use super::{Layout, View, visible};
use crate::controls::Device;
use crate::menu::Menu;
use crate::rules::{POWER_SECONDS, STREAK_SECONDS, World};
use crate::{FullscreenState, Profile, Screen};

const PANEL: Color = INK.with_alpha(0.75);
/// The gap between a panel's edge and its text.
const PADDING: f32 = 10.0;

/// Everything that the HUD and the menus show.
pub(crate) struct Hud<'a> {
    pub(crate) world: &'a World,
    pub(crate) menu: &'a Menu,
    pub(crate) profile: &'a Profile,
    pub(crate) device: Device,
    pub(crate) fullscreen: FullscreenState,
    pub(crate) has_high_score: bool,
    pub(crate) warning: Option<&'a str>,
}

impl View {
    pub(crate) fn draw_hud(&self, window: &Frame, hud: &Hud) {
        let (layout, screen) = (Layout::new(window.ctx()), hud.menu.screen);
        let frame = &mut window.with_camera(layout.camera());
        let card = layout.card(screen);
        // In a small window, a panel gives way to a menu's card.
        let is_free = |panel: Rect| !card.is_some_and(|card| card.overlaps(panel));

        if screen == Screen::Demo || !screen.plays_itself() {
            if is_free(layout.score()) {
                self.draw_score(frame, hud, layout.score());
            }
            let map = layout.minimap();
            if is_free(map) {
                let visible = visible(self.shaken_camera(window.ctx()), window.ctx());
                self.draw_minimap(&window.with_viewport(layout.to_window(map)), hud.world, visible);
                frame.rect_outline(map.inflate(1.5), 1.5, CYAN.with_alpha(0.6));
            }
        }
        if is_free(layout.hints(screen)) {
            draw_hints(frame, hud, layout);
        }
        match card {
            Some(card) => self.draw_menu(frame, hud, layout, card),
            None => self.draw_over_play(frame, hud, layout),
        }
    }

    /// Draws what is shown only while there is no menu: the meters, the wave's banner and the crosshair.
    fn draw_over_play(&self, frame: &mut Frame, hud: &Hud, layout: Layout) {
        draw_meters(frame, hud.world, layout);
        if self.effects.banner > 0.0 {
            let color = Color::WHITE.with_alpha((self.effects.banner * 4.0).min(1.0));
            let height = (0.25 * layout.size.y).min(150.0) - 30.0 * self.effects.banner.powi(8);
            let position = layout.size / 2.0 - vec2(0.0, height);
            label(frame, &format!("WAVE {}", hud.world.wave), position, 48.0, Align::Center, color);
        }
        if hud.menu.screen == Screen::Playing && hud.device == Device::Mouse {
            let mouse = layout.to_hud(frame.ctx().input().mouse_position());
            frame.circle_outline(mouse, 10.0, 2.0, Color::WHITE);
            frame.circle(mouse, 2.5, PINK);
        }
    }

    fn draw_score(&self, frame: &mut Frame, hud: &Hud, panel: Rect) {
        let world = hud.world;
        let corner = vec2(panel.x + panel.w - PADDING, panel.y);
        frame.rect(panel, PANEL);
        let mut line = |text: &str, top: f32, size: f32, color: Color| {
            // A long number shrinks to fit.
            let fit = ((panel.w - 2.0 * PADDING) / frame.ctx().measure_text(text, size).x).min(1.0);
            label(frame, text, corner + vec2(0.0, top), size * fit, Align::Right, color);
        };
        line(&world.score.to_string(), 2.0, 36.0, Color::WHITE);
        let best = format!("WAVE {}  BEST {}", world.wave, hud.profile.high_score);
        line(&best, 46.0, 14.0, if hud.has_high_score { GOLD } else { MIST });
        for life in 0..world.lives {
            frame.sprite(self.art.sprite(Cell::Heart, 32.0), corner + vec2(-12.0 - 28.0 * life as f32, 84.0));
        }
    }

    /// Draws the whole world again, through a second viewport and camera.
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

fn draw_meters(frame: &mut Frame, world: &World, layout: Layout) {
    let streak = if world.multiplier() > 1 { world.streak_left / STREAK_SECONDS } else { 0.0 };
    let meters = [
        ("DASH", world.ship.dash_charge().max(0.01), CYAN),
        (&format!("SCORE ×{}", world.multiplier()), streak, GOLD),
        ("SPREAD", world.ship.spread / POWER_SECONDS, Color::WHITE),
        ("RAPID", world.ship.rapid / POWER_SECONDS, Color::WHITE),
    ];
    let running = meters.into_iter().filter(|&(_, level, _)| level > 0.0);
    for (index, (name, level, color)) in running.enumerate() {
        let panel = layout.meter(index);
        let bar = Rect::new(panel.x + panel.w - PADDING - 64.0, panel.center().y - 3.0, 64.0, 6.0);
        frame.rect(panel, PANEL);
        label(frame, name, vec2(bar.x - 8.0, panel.y + 3.0), 13.0, Align::Right, color);
        meter(frame, bar, level, color);
    }
}

/// Says how to play with the device that is in use. Hints that do not fit are left out.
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
    let strip = layout.hints(screen);
    let mut left = strip.x;
    for (button, action) in buttons.into_iter().zip(["move", "shoot", "dash", "pause", "frame times"]) {
        let text_size = frame.ctx().measure_text(button, 13.0).max(frame.ctx().measure_text(action, 13.0));
        let panel = Rect { x: left, w: text_size.x + 2.0 * PADDING, ..strip };
        if panel.x + panel.w > strip.x + strip.w {
            return;
        }
        frame.rect(panel, PANEL);
        frame.text(button, panel.position() + vec2(PADDING, 5.0), 13.0, CYAN);
        frame.text(action, panel.position() + vec2(PADDING, 22.0), 13.0, MIST);
        left += panel.w + 4.0;
    }
}

/// Draws text with a shadow, so that it can be read over anything.
pub(super) fn label(frame: &mut Frame, text: &str, at: Vec2, size: f32, align: Align, color: Color) {
    let style = TextStyle::new(size).align(align).shadow(Vec2::splat((size / 16.0).ceil()), INK);
    frame.text(text, at, style, color);
}

pub(super) fn meter(frame: &mut Frame, area: Rect, level: f32, color: Color) {
    frame.rect(area, color.with_alpha(0.25));
    frame.rect(Rect::new(area.x, area.y, area.w * level, area.h), color);
}

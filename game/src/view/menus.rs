//! The title, pause, options and game-over screens.

use engine::Align;
use engine::prelude::*;

use super::art::{CYAN, GOLD, INK, MIST, PINK};
use super::hud::{label, meter};
use super::{Hud, Layout, View};
use crate::menu::Item;
use crate::{FullscreenState, Screen};

impl View {
    pub(super) fn draw_menu(&self, frame: &mut Frame, hud: &Hud, layout: Layout, card: Rect) {
        let screen = hud.menu.screen;
        if screen != Screen::Title {
            frame.rect(card, INK.with_alpha(0.8));
            frame.rect_outline(card, 1.5, CYAN.with_alpha(0.35));
        }
        self.draw_heading(frame, hud, layout);
        if hud.menu.is_ready() {
            for (row, &item) in screen.items().iter().enumerate() {
                draw_item(frame, hud, item, layout.row(screen, row), row == hud.menu.selected);
            }
        }
        if let Some(warning) = hud.warning {
            let style = TextStyle::new(13.0).align(Align::Center).wrap(layout.width(720.0));
            let size = frame.ctx().measure_text(warning, style);
            let top = vec2(layout.size.x / 2.0, layout.size.y - size.y);
            frame.rect(Rect::from_center(top + vec2(0.0, size.y / 2.0), size + vec2(16.0, 0.0)), INK);
            frame.text(warning, top, style, GOLD);
        }
    }

    fn draw_heading(&self, frame: &mut Frame, hud: &Hud, layout: Layout) {
        let screen = hud.menu.screen;
        let squeeze = layout.squeeze(screen);
        let above = |height: f32| layout.row(screen, 0).center() - vec2(0.0, height * squeeze);
        let line = |frame: &mut Frame, text: &str, height: f32, size: f32, color: Color| {
            label(frame, text, above(height), size, Align::Center, color);
        };
        let result = format!("{} points, wave {}", hud.world.score, hud.world.wave);
        match screen {
            Screen::Title => {
                let scale = (0.75 * squeeze).min(layout.width(f32::MAX) / self.art.logo.size().x);
                let logo = Sprite::new(&self.art.logo).centered().scale(Vec2::splat(scale));
                frame.sprite(logo, above(225.0 + 4.0 * self.swing(1.6, 0.0)));
                frame.rounded_rect(
                    Rect::from_center(above(132.0), vec2(layout.width(350.0), 32.0)),
                    16.0,
                    INK,
                );
                let (motto, color) = match hud.profile.high_score {
                    0 => ("Pop them before they get you".into(), Color::WHITE),
                    best => (format!("High score {best}"), GOLD),
                };
                label(frame, &motto, above(132.0) - vec2(0.0, 11.0), 18.0, Align::Center, color);
            }
            Screen::GameOver => {
                line(frame, "GAME OVER", 190.0, 56.0 * squeeze, PINK);
                line(frame, &result, 112.0, 24.0, Color::WHITE);
                if hud.has_high_score {
                    line(frame, "A new high score!", 74.0, 20.0, GOLD);
                } else {
                    line(frame, &format!("High score {}", hud.profile.high_score), 74.0, 20.0, MIST);
                }
            }
            Screen::Paused => {
                line(frame, "PAUSED", 130.0, 48.0 * squeeze, Color::WHITE);
                line(frame, &result, 64.0, 20.0, MIST);
            }
            _ => line(frame, "OPTIONS", 100.0, 48.0 * squeeze, Color::WHITE),
        }
    }
}

fn draw_item(frame: &mut Frame, hud: &Hud, item: Item, row: Rect, selected: bool) {
    let (paper, ink) = if selected { (CYAN, INK) } else { (Color::hex(0x1b4266), MIST) };
    frame.rounded_rect(row, row.h / 2.0, paper);
    let text = |frame: &mut Frame, text: &str, x: f32, align: Align| {
        let top = row.center().y - frame.ctx().measure_text(text, 20.0).y / 2.0;
        frame.text(text, vec2(x, top), TextStyle::new(20.0).align(align), ink);
    };
    if !item.is_setting() {
        return text(frame, name(item), row.center().x, Align::Center);
    }
    let (value, bar, ctx) = (Layout::value_box(row), Layout::bar(row), frame.ctx());
    text(frame, name(item), row.x + 22.0, Align::Left);
    text(frame, "<", value.x, Align::Left);
    text(frame, ">", value.x + value.w, Align::Right);
    match item {
        Item::Volume => meter(frame, bar, hud.profile.volume as f32 / 100.0, ink),
        Item::Music => meter(frame, bar, hud.profile.music as f32 / 100.0, ink),
        Item::Pacing => text(frame, ctx.time().pacing().name(), value.center().x, Align::Center),
        _ => {
            let state = match hud.fullscreen {
                FullscreenState::Off => "off",
                FullscreenState::On => "on",
                FullscreenState::AtStart => "at start",
                FullscreenState::Refused => "not allowed",
            };
            text(frame, state, value.center().x, Align::Center);
        }
    }
}

fn name(item: Item) -> &'static str {
    match item {
        Item::Play => "Play",
        Item::PlayAgain => "Play again",
        Item::Pause => "Pause",
        Item::Resume => "Resume",
        Item::Options => "Options",
        Item::ToTitle => "Quit to title",
        Item::Quit => "Quit",
        Item::Volume => "Volume",
        Item::Music => "Music",
        Item::Fullscreen => "Fullscreen",
        Item::Pacing => "Pacing",
        Item::Back => "Back",
    }
}

//! The title, pause, options and game-over screens.

use engine::Align;
use engine::prelude::*;

use super::art::{CYAN, GOLD, INK, MIST, PINK};
use super::hud::{label, meter};
use super::{Hud, Layout, View};
use crate::Screen;
use crate::menu::Item;

impl View {
    pub(super) fn draw_menu(&self, frame: &mut Frame, hud: &Hud, layout: Layout) {
        let screen = hud.menu.screen;
        let first = layout.row(screen, 0).center();
        // In a low window, what stands above the rows is squeezed into the room that there is.
        let heading = match screen {
            Screen::Title => 300.0,
            Screen::GameOver => 210.0,
            _ => 116.0,
        };
        let squeeze = ((first.y - 4.0) / heading).min(1.0);
        let above = |height: f32| first - vec2(0.0, height * squeeze);
        let line = |frame: &mut Frame, text: &str, height: f32, size: f32, color: Color| {
            label(frame, text, above(height), size, Align::Center, color);
        };
        if screen != Screen::Title {
            let (last, width) = (layout.row(screen, screen.items().len() - 1), layout.width(480.0) + 12.0);
            let (top, bottom) = (above(heading).y, (last.y + last.h + 26.0).min(layout.size.y - 4.0));
            let card = Rect::new(first.x - width / 2.0, top, width, bottom - top);
            frame.rect(card, INK.with_alpha(0.8));
            frame.rect_outline(card, 1.5, CYAN.with_alpha(0.35));
        }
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
                let result = format!("{} points, wave {}", hud.world.score, hud.world.wave);
                line(frame, "GAME OVER", 190.0, 56.0 * squeeze, PINK);
                line(frame, &result, 112.0, 24.0, Color::WHITE);
                if hud.new_record {
                    line(frame, "A new high score!", 74.0, 20.0, GOLD);
                }
            }
            Screen::Paused => line(frame, "PAUSED", 96.0, 48.0 * squeeze, Color::WHITE),
            _ => line(frame, "OPTIONS", 100.0, 48.0 * squeeze, Color::WHITE),
        }
        for (row, &item) in screen.items().iter().enumerate().filter(|_| hud.menu.is_ready()) {
            draw_item(frame, hud, item, layout.row(screen, row), row == hud.menu.selected);
        }
        let forgetful =
            (!frame.ctx().saves().will_last()).then_some("Your high score will not be kept here.");
        if let Some(trouble) = hud.trouble.or(forgetful) {
            let style = TextStyle::new(13.0).align(Align::Center).wrap(layout.width(720.0));
            let size = frame.ctx().measure_text(trouble, style);
            let top = vec2(first.x, (layout.size.y / 2.0 + 190.0).min(layout.size.y - size.y));
            frame.rect(Rect::from_center(top + vec2(0.0, size.y / 2.0), size).inflate(4.0), INK);
            frame.text(trouble, top, style, GOLD);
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
            let state = match (ctx.window().is_fullscreen(), hud.profile.fullscreen) {
                (true, _) => "on",
                (false, true) => "at start",
                (false, false) => "off",
            };
            text(frame, state, value.center().x, Align::Center);
        }
    }
}

fn name(item: Item) -> &'static str {
    match item {
        Item::Play => "Play",
        Item::PlayAgain => "Play again",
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

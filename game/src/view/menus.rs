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
        let line = |frame: &mut Frame, text: &str, above: f32, size: f32, color: Color| {
            label(frame, text, first - vec2(0.0, above), size, Align::Center, color);
        };
        if screen != Screen::Title {
            let last = layout.row(screen, screen.items().len() - 1);
            let top = first.y - if screen == Screen::GameOver { 210.0 } else { 116.0 };
            let card = Rect::new(first.x - 240.0, top, 480.0, last.y + last.h + 28.0 - top);
            frame.rect(card, INK.with_alpha(0.8));
            frame.rect_outline(card, 1.5, CYAN.with_alpha(0.35));
        }
        match screen {
            Screen::Title => {
                let logo = Sprite::new(&self.art.logo).centered().scale(Vec2::splat(0.75));
                frame.sprite(logo, first - vec2(0.0, 225.0 + 4.0 * self.swing(1.6, 0.0)));
                pill(frame, Rect::from_center(first - vec2(0.0, 132.0), vec2(350.0, 32.0)), INK);
                match hud.profile.high_score {
                    0 => line(frame, "Pop them before they get you", 143.0, 18.0, Color::WHITE),
                    best => line(frame, &format!("High score {best}"), 143.0, 18.0, GOLD),
                }
            }
            Screen::GameOver => {
                let result = format!("{} points, wave {}", hud.world.score, hud.world.wave);
                line(frame, "GAME OVER", 190.0, 56.0, PINK);
                line(frame, &result, 112.0, 24.0, Color::WHITE);
                if hud.new_record {
                    line(frame, "A new high score!", 74.0, 20.0, GOLD);
                }
            }
            Screen::Paused => line(frame, "PAUSED", 96.0, 48.0, Color::WHITE),
            _ => line(frame, "OPTIONS", 96.0, 48.0, Color::WHITE),
        }
        for (row, &item) in screen.items().iter().enumerate().filter(|_| hud.menu.is_ready()) {
            draw_item(frame, hud, item, layout.row(screen, row), row == hud.menu.selected);
        }
        if let Some(trouble) = hud.trouble {
            let style = TextStyle::new(13.0).align(Align::Center).wrap(720.0);
            let (size, top) =
                (frame.ctx().measure_text(trouble, style), layout.size / 2.0 + vec2(0.0, 190.0));
            frame.rect(Rect::from_center(top + vec2(0.0, size.y / 2.0), size).inflate(6.0), INK);
            frame.text(trouble, top, style, GOLD);
        }
    }
}

fn draw_item(frame: &mut Frame, hud: &Hud, item: Item, row: Rect, selected: bool) {
    let (paper, ink) = if selected { (CYAN, INK) } else { (Color::hex(0x1b4266), MIST) };
    pill(frame, row, paper);
    let text = |frame: &mut Frame, text: &str, x: f32, align: Align| {
        let top = row.center().y - frame.ctx().measure_text(text, 20.0).y / 2.0;
        frame.text(text, vec2(x, top), TextStyle::new(20.0).align(align), ink);
    };
    if !item.is_setting() {
        return text(frame, name(item), row.center().x, Align::Center);
    }
    let value = Layout::value_box(row);
    let bar = Rect::from_center(value.center(), vec2(140.0, 10.0));
    text(frame, name(item), row.x + 22.0, Align::Left);
    text(frame, "<", value.x, Align::Left);
    text(frame, ">", value.x + value.w, Align::Right);
    match item {
        Item::Volume => meter(frame, bar, hud.profile.volume as f32 / 100.0, ink),
        Item::Music => meter(frame, bar, hud.profile.music as f32 / 100.0, ink),
        Item::Pacing => text(frame, frame.ctx().time().pacing().name(), value.center().x, Align::Center),
        _ => text(frame, if hud.profile.fullscreen { "on" } else { "off" }, value.center().x, Align::Center),
    }
}

fn pill(frame: &mut Frame, area: Rect, color: Color) {
    let cap = vec2((area.w - area.h) / 2.0, 0.0);
    frame.circle(area.center() - cap, area.h / 2.0, color);
    frame.circle(area.center() + cap, area.h / 2.0, color);
    frame.rect(Rect::from_center(area.center(), vec2(area.w - area.h, area.h)), color);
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

//! The scrolling graph of frame times.

use std::io::Write;

use glam::{Vec2, vec2};

use super::{PANEL, TEXT};
use crate::{Align, Color, Frame, Rect, Stats, TextStyle};

/// In the order of a frame's phases. From the Okabe-Ito palette, which stays distinct in colour blindness.
const PHASES: [Color; 5] = [
    Color::hex(0xcc79a7),
    Color::hex(0xe69f00),
    Color::hex(0x56b4e9),
    Color::hex(0x0072b2),
    Color::hex(0x4a4f5a),
];
const GRID: Color = Color::rgba8(255, 255, 255, 110);

/// The scale is the square root of time, so that a 2 ms phase and a 2 s stall both show.
pub(super) fn draw(frame: &mut Frame, area: Rect, stats: &Stats, phases: bool, text_size: f32) {
    let (time, bar) = (frame.ctx().time(), (text_size / 4.0).round());
    let shown = || stats.frames().rev().take((area.w / bar) as usize);
    let longest = shown().map(|timing| timing.total).fold(0.0, f32::max);
    let top = longest.max(time.max_dt().min(1.0) * 1.1);
    let y = |seconds: f32| area.end().y - ((seconds / top).min(1.0).sqrt() * area.h + 0.5) as u32 as f32;

    for (age, timing) in shown().enumerate() {
        let x = area.end().x - (age + 1) as f32 * bar;
        let mut column = |from: f32, to: f32, color: Color| {
            if to < from {
                frame.rect(Rect::new(x, to, bar, from - to), color);
            }
        };
        if phases {
            let (mut sum, mut below) = (0.0, area.end().y);
            for ((_, seconds), color) in timing.phases().into_iter().zip(PHASES) {
                sum += seconds;
                column(std::mem::replace(&mut below, y(sum)), y(sum), color);
            }
            column(y(timing.dt) + 1.0, y(timing.dt) - 1.0, TEXT);
        } else {
            let slow = timing.total > 1.5 * time.min_dt().max(timing.dt.min(time.refresh_rate().recip()));
            column(area.end().y, y(timing.total), PHASES[if slow { 1 } else { 3 }]);
        }
    }

    // A long stall presses both lines to the bottom, where their labels stack.
    let (line_height, mut floor) = (frame.ctx().measure_text("0", text_size).y.ceil(), area.end().y);
    for (name, seconds) in [("min_dt", time.min_dt()), ("max_dt", time.max_dt())] {
        if seconds > 0.0 && seconds <= top {
            frame.rect(Rect::new(area.x, y(seconds), area.w, 1.0), GRID);
            floor = (y(seconds) + 2.0).min(floor - line_height);
            label(frame, vec2(area.x, floor), Align::Left, text_size, name, seconds);
        }
    }
    if longest > 2.0 * time.min_dt() {
        label(frame, vec2(area.end().x, area.y), Align::Right, text_size, "longest", longest);
    }
}

fn label(frame: &mut Frame, at: Vec2, align: Align, text_size: f32, name: &str, seconds: f32) {
    let mut buffer = std::io::Cursor::new([0; 32]);
    write!(buffer, "{name} {:.1} ms", seconds * 1e3).ok();
    let text = str::from_utf8(&buffer.get_ref()[..buffer.position() as usize]).unwrap_or(name);
    let style = TextStyle::new(text_size).align(align);
    let size = frame.ctx().measure_text(text, style).ceil();
    let left = if align == Align::Right { at.x - size.x } else { at.x };
    frame.rect(Rect::new(left, at.y, size.x, size.y), PANEL.with_alpha(0.7));
    frame.text(text, at, style, TEXT);
}

pub(super) fn draw_legend(frame: &mut Frame, mut at: Vec2, text_size: f32) {
    let names = crate::FrameTiming::default().phases().map(|(name, _)| name);
    for (name, color) in names.into_iter().zip(PHASES).chain([("dt", TEXT)]) {
        frame.rect(
            Rect::new(at.x, at.y + text_size * 0.2, text_size * 0.75, text_size * 0.75).rounded(),
            color,
        );
        frame.text(name, at + vec2(text_size, 0.0), text_size, TEXT);
        at.x += frame.ctx().measure_text(name, text_size).x + 2.0 * text_size;
    }
}

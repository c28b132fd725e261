//! A box in which a line types itself out.

use engine::prelude::*;

const CHARACTERS_A_SECOND: f32 = 35.0;
const GOLD: Color = Color::hex(0xffcd75);

pub(super) struct Dialogue {
    /// Each with the words in it that stand out.
    lines: &'static [(&'static str, &'static str)],
    typed: f32,
}

impl Dialogue {
    pub(super) fn new(lines: &'static [(&'static str, &'static str)]) -> Self {
        Self { lines, typed: 0.0 }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.lines.is_empty()
    }

    /// A press finishes the line, and another goes on to the next.
    pub(super) fn update(&mut self, pressed: bool, dt: f32) {
        let Some(((line, _), rest)) = self.lines.split_first() else { return };
        let length = line.chars().count() as f32;
        match (pressed, self.typed < length) {
            (false, _) => self.typed += CHARACTERS_A_SECOND * dt,
            (true, true) => self.typed = length,
            (true, false) => *self = Self::new(rest),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, panel: Sprite) {
        let Some((line, stressed)) = self.lines.first() else { return };
        let area = Rect::new(12.0, 22.0, frame.size().x - 24.0, 50.0);
        frame.nine_slice_tiled(panel, Rect::new(4.0, 4.0, 8.0, 8.0), area);
        let spans =
            Vec::from_iter(line.match_indices(stressed).map(|(at, words)| (at..at + words.len(), GOLD)));
        let style =
            TextStyle::new(12.0).wrap(area.w - 16.0).line_height(1.2).outline(1.0, Color::hex(0x1a1c2c));
        frame.text(
            line,
            area.position() + 8.0,
            style.spans(&spans).reveal(self.typed as usize),
            Color::WHITE,
        );
    }
}

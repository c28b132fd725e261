//! A text field of one line. It works with input methods, the clipboard and a phone's keyboard.

use super::*;

const MAX_CHARACTERS: usize = 24;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Field {
    pub text: String,
    pub has_focus: bool,
}

impl Field {
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) {
        match event {
            _ if !self.has_focus => {}
            Event::Text { character, .. } => self.text.push(*character),
            Event::Pasted { text, .. } => self.text += text.lines().next().unwrap_or_default(),
            Event::KeyPressed { meaning, modifiers, .. } | Event::KeyRepeated { meaning, modifiers, .. } => {
                match meaning {
                    Key::Backspace => _ = self.text.pop(),
                    Key::V if modifiers.ctrl || modifiers.logo => ctx.window().paste(),
                    _ => {}
                }
            }
            _ => {}
        }
        self.text = self.text.chars().take(MAX_CHARACTERS).collect();
    }

    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect) {
        let caret = if self.has_focus { "_" } else { "" };
        let text = format!("{}{}{caret}", self.text, frame.ctx().input().composition());
        frame.rounded_rect(area, 8.0, PAPER);
        frame.with_clip(area).text(&text, area.position() + 11.0, TEXT, INK);
    }
}

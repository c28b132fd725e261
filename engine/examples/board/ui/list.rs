//! A list of texts that scrolls, by the wheel or by dragging.

use super::*;

const ROW_HEIGHT: f32 = 44.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct List {
    pub items: Vec<String>,
    /// In pixels from the top.
    scroll: f32,
}

impl List {
    /// Returns the item that was clicked, if any.
    pub(crate) fn input(&mut self, gesture: Gesture, area: Rect) -> Option<&String> {
        let (top, row_at) = (self.top(area), |y: f32| (y / ROW_HEIGHT) as usize);
        match gesture {
            Gesture::Drag { start, from, to } if area.contains(start) => self.scroll = top + from.y - to.y,
            Gesture::Wheel { at, lines } if area.contains(at) => self.scroll = top - lines * ROW_HEIGHT,
            Gesture::Click(at) if area.contains(at) => return self.items.get(row_at(at.y - area.y + top)),
            _ => {}
        }
        None
    }

    fn top(&self, area: Rect) -> f32 {
        self.scroll.min(self.items.len() as f32 * ROW_HEIGHT - area.h).max(0.0)
    }

    pub(crate) fn draw(&self, frame: &mut Frame, area: Rect, chosen: &str) {
        let mut frame = frame.with_clip(area);
        for (index, item) in self.items.iter().enumerate() {
            let y = area.y + index as f32 * ROW_HEIGHT - self.top(area);
            let row = Rect::new(area.x, y, area.w - 10.0, ROW_HEIGHT - 4.0);
            frame.rounded_rect(row, 8.0, PAPER.with_alpha(if item == chosen { 0.3 } else { 0.08 }));
            frame.text(item, row.position() + 10.0, TEXT, PAPER);
        }
        let shown = (area.h / (self.items.len() as f32 * ROW_HEIGHT)).min(1.0);
        let bar = Rect::new(area.x + area.w - 4.0, area.y + self.top(area) * shown, 4.0, area.h * shown);
        frame.rounded_rect(bar, 2.0, PAPER.with_alpha(0.3));
    }
}

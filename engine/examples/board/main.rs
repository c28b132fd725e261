//! A card game for the mouse and touch: a map to pan and zoom, drag and drop, widgets and save slots.

mod art;
mod rules;
mod slots;
#[cfg(test)]
mod tests;
mod ui;

use engine::prelude::*;
use serde::{Deserialize, Serialize};

use rules::{BONUS_AT, HAND_SIZE, Island, SPACING};
use slots::Slots;
use ui::{Gesture, INK, PAPER, Pointer, Tween};

const MAP_SIZE: Vec2 = vec2(9.5 * SPACING, 11.0 * SPACING);
const TRAY_HEIGHT: f32 = 140.0;
const NEW: Rect = Rect::new(12.0, 12.0, 72.0, 42.0);
const SAVES: Rect = Rect::new(92.0, 12.0, 72.0, 42.0);

#[derive(Serialize, Deserialize)]
struct Board {
    island: Island,
    camera: Camera,
    pointer: Pointer,
    /// Where each card of the hand is drawn.
    cards: [Tween; HAND_SIZE],
    /// The points of the last move, their tile's centre, and where they are drawn as they float up.
    last_move: Option<(i32, Vec2, Tween)>,
    /// `None` while the dialog is closed.
    slots: Option<Slots>,
}

/// The place of the hand's card at `index`. Cards are narrower on a phone.
fn card_area(screen: Rect, index: usize) -> Rect {
    let step = (screen.w / HAND_SIZE as f32).min(108.0);
    let x = screen.w / 2.0 + step * (index as f32 - HAND_SIZE as f32 / 2.0);
    Rect::new(x + 6.0, screen.h - TRAY_HEIGHT + 8.0, step - 12.0, TRAY_HEIGHT - 20.0)
}

impl Board {
    fn new(ctx: &Context) -> Self {
        let (island, cards) = (Island::new(ctx.random()), [Tween::at(ctx.size()); HAND_SIZE]);
        let camera = Camera::new(vec2(0.0, SPACING), MAP_SIZE);
        Self { island, camera, pointer: Pointer::default(), cards, last_move: None, slots: None }
    }

    fn card_at(&self, screen: Rect, point: Option<Vec2>) -> Option<usize> {
        let point = point.filter(|_| self.slots.is_none())?;
        (0..self.island.hand().len()).find(|&index| card_area(screen, index).contains(point))
    }

    /// The meadow that a card would land on. A card that is put back among the others lands on none.
    fn target(&self, screen: Rect, point: Vec2) -> Option<usize> {
        let is_on_map = Rect { h: screen.h - TRAY_HEIGHT, ..screen }.contains(point);
        self.island.meadow_at(self.camera.to_world(point, screen)).filter(|_| is_on_map)
    }

    fn obey(&mut self, ctx: &Context, gesture: Gesture) {
        let screen = ctx.bounds();
        let holds_a_card = self.card_at(screen, self.pointer.drag_start).is_some();
        match (gesture, &mut self.slots) {
            (Gesture::Click(at), Some(_)) if !slots::layout(screen)[0].contains(at) => self.slots = None,
            (_, Some(slots)) => slots.input(ctx, gesture, &mut self.island),
            (Gesture::Click(at), None) if NEW.contains(at) => *self = Self::new(ctx),
            (Gesture::Click(at), None) if SAVES.contains(at) => self.slots = Some(Slots::open(ctx)),
            (Gesture::Drop { start, at }, None) => {
                if let Some((card, tile)) = self.card_at(screen, Some(start)).zip(self.target(screen, at)) {
                    let (center, _) = self.island.tiles[tile];
                    let points = self.island.play(card, tile, ctx.random());
                    self.last_move = Some((points, center, Tween::at(center)));
                    // The cards to the right close the gap, and a new one flies in from the corner.
                    self.cards[card] = Tween::at(screen.size());
                    self.cards[card..].rotate_left(1);
                }
            }
            _ if holds_a_card => {}
            _ => ui::pan_and_zoom(&mut self.camera, gesture, screen, MAP_SIZE),
        }
    }
}

impl App for Board {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        if let Some(gesture) = self.pointer.input(ctx, event) {
            self.obey(ctx, gesture);
        } else if let Some(slots) = &mut self.slots {
            slots.name.input(ctx, event);
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.pointer.still_for += dt;
        self.slots.take_if(|_| ctx.input().was_pressed(Key::Escape));
        let dragged = self.card_at(ctx.bounds(), self.pointer.drag_start);
        for (index, card) in self.cards.iter_mut().enumerate() {
            match self.pointer.position.filter(|_| dragged == Some(index)) {
                // The card floats above the pointer, so that it does not hide its target.
                Some(at) => card.glide(at - vec2(0.0, 90.0), 0.08, dt),
                None => card.glide(card_area(ctx.bounds(), index).center(), 0.4, dt),
            }
        }
        if let Some((_, center, label)) = &mut self.last_move {
            label.glide(*center - vec2(0.0, 70.0), 1.5, dt);
        }
        // This brings up a phone's keyboard, and lets input methods work.
        let [_, name, ..] = slots::layout(ctx.bounds());
        ctx.window().set_text_input(self.slots.as_ref().filter(|slots| slots.name.has_focus).map(|_| name));
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let (screen, hand) = (frame.bounds(), self.island.hand());
        let dragged = self.card_at(screen, self.pointer.drag_start).map(|index| hand[index]);
        let target = self.pointer.position.and_then(|at| self.target(screen, at));
        let mut map = frame.with_camera(self.camera);
        art::island(&mut map, &self.island, dragged, target);
        if let Some((points, _, label)) = self.last_move {
            let color = PAPER.with_alpha((4.0 - 4.0 * label.progress).min(1.0));
            ui::label(&mut map, &format!("{points:+}"), label.point(), art::POINTS.outline(3.0, INK), color);
        }
        frame.rect(Rect { y: screen.h - TRAY_HEIGHT / 2.0, ..screen }, INK.with_alpha(0.8));
        let status = Rect::new(screen.w - 172.0, 12.0, 160.0, 54.0);
        frame.rounded_rect(status, 8.0, INK);
        ui::label(frame, &self.island.status(), status.center(), ui::TEXT, PAPER);
        if self.last_move.is_none() {
            let hint = format!("Drag a card onto a meadow.\n{BONUS_AT} points earn another card.");
            ui::label(frame, &hint, vec2(screen.w / 2.0, 96.0), ui::TEXT.outline(2.0, INK), PAPER);
        }
        ui::button(frame, &self.pointer, NEW, "New");
        ui::button(frame, &self.pointer, SAVES, "Saves");
        for (&kind, card) in hand.iter().zip(&self.cards) {
            art::card(frame, kind, Rect::from_center(card.point(), card_area(screen, 0).size()));
        }
        if let Some(slots) = &self.slots {
            slots.draw(frame, &self.pointer);
        } else if let Some(index) = self.card_at(screen, self.pointer.position) {
            ui::tooltip(frame, &self.pointer, card_area(screen, index), &hand[index].explain());
        } else {
            ui::tooltip(frame, &self.pointer, NEW, "Leave this island for a new one");
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Isle").id("pageflip-isle").size(960, 720), |ctx| Ok(Board::new(ctx)))
}

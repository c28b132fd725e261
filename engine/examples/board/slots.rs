//! The dialog of save slots. Each slot is a save that the player names.

use engine::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rules::Island;
use crate::ui::{self, Field, Gesture, INK, List, PAPER, Pointer};

/// The end of each slot's file name. It holds the format's version.
const SUFFIX: &str = ".v1.json";
const PROMPT: &str = "Type a name, or choose one.";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Slots {
    pub name: Field,
    list: List,
    message: String,
    /// Delete was the last thing clicked, so a second click on it deletes the slot.
    is_deleting: bool,
}

/// The places of the panel, the name, the list, and the buttons Save, Load and Delete.
pub(crate) fn layout(screen: Rect) -> [Rect; 6] {
    let panel = Rect::from_center(screen.center(), vec2(380.0, 440.0).min(screen.size() - 16.0));
    let Rect { x, y, w, h } = panel.inflate(-16.0);
    let button = |index: f32| Rect::new(x + index * (w + 8.0) / 3.0, y + 100.0, (w - 16.0) / 3.0, 42.0);
    let list = Rect::new(x, y + 154.0, w, h - 154.0);
    [panel, Rect::new(x, y + 50.0, w, 42.0), list, button(0.0), button(1.0), button(2.0)]
}

impl Slots {
    pub(crate) fn open(ctx: &Context) -> Self {
        let mut slots = Self::default();
        slots.name.has_focus = !ctx.input().uses_touch();
        slots.refresh(ctx, Ok(PROMPT));
        slots
    }

    /// Reads the list of slots again, and shows what happened. An error, such as a full disk, does not end the game.
    fn refresh(&mut self, ctx: &Context, outcome: AppResult<&str>) {
        let files = ctx.saves().list();
        let names = files.iter().flatten().filter_map(|file| file.strip_suffix(SUFFIX));
        self.list.items = names.map(String::from).collect();
        let outcome = files.map_err(Into::into).and(outcome);
        self.message = outcome.map_or_else(|error| error.to_string(), String::from);
    }

    pub(crate) fn input(&mut self, ctx: &Context, gesture: Gesture, island: &mut Island) {
        let [_, name, list, ..] = layout(ctx.bounds());
        if let Some(chosen) = self.list.input(gesture, list) {
            self.name.text.clone_from(chosen);
        }
        if let Gesture::Click(at) = gesture {
            self.name.has_focus = name.contains(at);
            let outcome = self.click(ctx, at, island);
            self.refresh(ctx, outcome);
        }
    }

    fn click(&mut self, ctx: &Context, at: Vec2, island: &mut Island) -> AppResult<&'static str> {
        let [.., save, load, delete] = layout(ctx.bounds()).map(|area| area.contains(at));
        let file = format!("{}{SUFFIX}", self.name.text.trim());
        let was_deleting = std::mem::take(&mut self.is_deleting);
        if file == SUFFIX || !(save || load || delete) {
            Ok(PROMPT)
        } else if save {
            Ok(ctx.saves().write(&file, serde_json::to_vec(island)?).map(|()| "Saved.")?)
        } else if load {
            let loaded = ctx.saves().load(&file, |bytes| Ok(serde_json::from_slice(bytes)?))?;
            *island = loaded.ok_or("No slot has that name.")?;
            Ok("Loaded.")
        } else if was_deleting {
            Ok(ctx.saves().remove(&file).map(|()| "Deleted.")?)
        } else {
            self.is_deleting = true;
            Ok("Press Delete again if you are sure.")
        }
    }

    pub(crate) fn draw(&self, frame: &mut Frame, pointer: &Pointer) {
        let [panel, name, list, buttons @ ..] = layout(frame.bounds());
        frame.rect(frame.bounds(), Color::BLACK.with_alpha(0.4));
        frame.rounded_rect(panel, 14.0, INK);
        let style = TextStyle::new(13.0).wrap(list.w);
        ui::label(frame, &self.message, name.center() - vec2(0.0, 54.0), style, PAPER);
        self.name.draw(frame, name);
        self.list.draw(frame, list, &self.name.text);
        for (area, text) in buttons.into_iter().zip(["Save", "Load", "Delete"]) {
            ui::button(frame, pointer, area, text);
        }
    }
}

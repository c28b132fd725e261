//! Actions that the player can rebind, to keys, mouse buttons or a gamepad, and that are saved.

use engine::prelude::*;
use engine::{Bindings, Button, GamepadAxis, GamepadButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Left,
    Right,
    Up,
    Down,
    Grow,
}

const ACTIONS: [Action; 5] = [Action::Left, Action::Right, Action::Up, Action::Down, Action::Grow];
const SAVE: &str = "bindings.txt";

fn defaults() -> Bindings<Action> {
    Bindings::new()
        .with(Action::Left, Key::A)
        .with(Action::Left, Button::AxisNegative(GamepadAxis::LeftX))
        .with(Action::Right, Key::D)
        .with(Action::Right, Button::AxisPositive(GamepadAxis::LeftX))
        .with(Action::Up, Key::W)
        .with(Action::Up, Button::AxisNegative(GamepadAxis::LeftY))
        .with(Action::Down, Key::S)
        .with(Action::Down, Button::AxisPositive(GamepadAxis::LeftY))
        .with(Action::Grow, Key::Space)
        .with(Action::Grow, GamepadButton::South)
}

fn row(index: usize) -> Rect {
    Rect::new(16.0, 52.0 + 36.0 * index as f32, 520.0, 32.0)
}

struct Rebinding {
    bindings: Bindings<Action>,
    waiting: Option<Action>,
    /// A save that fails is no reason to end the game.
    trouble: Option<engine::Error>,
    ball: Vec2,
}

impl App for Rebinding {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        match (self.waiting, event.pressed_button()) {
            (Some(_), Some(Button::Key(Key::Escape))) => self.waiting = None,
            (Some(action), Some(button)) => {
                self.bindings.unbind(action);
                self.bindings.bind(action, button);
                self.waiting = None;
                self.trouble = ctx.saves().write(SAVE, self.bindings.to_text()).err();
            }
            (None, Some(Button::Mouse(MouseButton::Left))) => {
                let clicked = (0..ACTIONS.len()).find(|&i| row(i).contains(ctx.input().mouse_position()));
                self.waiting = clicked.map(|index| ACTIONS[index]);
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let way = self.bindings.direction(ctx.input(), Action::Left, Action::Right, Action::Up, Action::Down);
        self.ball = (self.ball + way * 300.0 * dt).clamp(Vec2::ZERO, ctx.size());
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let input = frame.ctx().input();
        frame.clear(Color::hex(0x10121c));
        frame.circle(self.ball, 20.0 + 20.0 * self.bindings.value(input, Action::Grow), Color::YELLOW);
        frame.text("Click an action to rebind it.", vec2(16.0, 16.0), 20.0, Color::WHITE);
        for (index, action) in ACTIONS.into_iter().enumerate() {
            let buttons = if self.waiting == Some(action) {
                "press something, or Escape".into()
            } else {
                self.bindings
                    .buttons(action)
                    .iter()
                    .map(|&button| input.label(button))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let lit = self.bindings.is_down(input, action);
            frame.rect(row(index), Color::WHITE.with_alpha(if lit { 0.3 } else { 0.1 }));
            frame.text(&format!("{action:?}: {buttons}"), row(index).position() + 6.0, 18.0, Color::WHITE);
        }
        if let Some(trouble) = &self.trouble {
            let style = TextStyle::new(16.0).wrap(frame.size().x - 32.0);
            frame.text(&trouble.to_string(), row(ACTIONS.len()).position(), style, Color::RED);
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Rebinding").id("pageflip-rebinding"), |ctx| {
        let mut bindings = defaults();
        let trouble = ctx
            .saves()
            .load(SAVE, |bytes| {
                Ok(bindings.load_text(&engine::Asset::from_bytes(SAVE, bytes.to_vec()).read_text()?)?)
            })
            .err();
        Ok(Rebinding { bindings, waiting: None, trouble, ball: ctx.bounds().center() })
    })
}

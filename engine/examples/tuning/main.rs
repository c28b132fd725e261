//! An egui panel that tunes a pixel-art game while it runs, sharp at the window's own resolution.

mod bridge;

use bridge::Egui;
use engine::prelude::*;
use engine::{Align, FixedStep, Scaling};

const FLOOR: f32 = 100.0;

struct Tuning {
    egui: Egui,
    physics: FixedStep,
    gravity: f32,
    jump: f32,
    name: String,
    height: f32,
    /// The height a step ago. The ball is drawn between the two.
    height_before: f32,
    speed: f32,
}

impl Tuning {
    fn new(_ctx: &mut Context) -> AppResult<Self> {
        Ok(Self {
            egui: Egui::default(),
            physics: FixedStep::new(120.0)?,
            gravity: 400.0,
            jump: 180.0,
            name: "Bob".into(),
            height: 0.0,
            height_before: 0.0,
            speed: 0.0,
        })
    }

    fn ball_on_screen(&self) -> Vec2 {
        let height = self.height_before + (self.height - self.height_before) * self.physics.alpha();
        vec2(110.0, FLOOR - 8.0 - height)
    }
}

impl App for Tuning {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        self.egui.input(ctx, event);
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        for (step, input) in self.physics.advance_with(ctx.input(), dt) {
            let jumps = input.was_pressed(Key::Space) && !self.egui.ui.wants_keyboard_input();
            self.speed = if jumps { self.jump } else { self.speed - self.gravity * step };
            self.height_before = self.height;
            self.height = (self.height + self.speed * step).max(0.0);
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x29366f));
        frame.rect(Rect::new(0.0, FLOOR, 160.0, 12.0), Color::hex(0x38b764));
        let ball = self.ball_on_screen();
        frame.circle(ball, 8.0, Color::hex(0xffcd75));
        frame.text(
            &self.name,
            ball - vec2(0.0, 22.0),
            TextStyle::new(10.0).align(Align::Center),
            Color::WHITE,
        );
        Ok(())
    }

    fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
        self.egui.show(frame, |egui| {
            egui::Window::new("Tuning").show(egui, |ui| {
                ui.add(egui::Slider::new(&mut self.gravity, 50.0..=1000.0).text("gravity"));
                ui.add(egui::Slider::new(&mut self.jump, 50.0..=300.0).text("jump"));
                ui.text_edit_singleline(&mut self.name);
                ui.label("Space jumps.");
            });
        })
    }
}

fn config() -> Config {
    Config::new("Tuning").canvas(160, 112, Scaling::PixelPerfect).pixel_art(true)
}

fn main() -> engine::Result<()> {
    engine::run(config(), Tuning::new)
}

#[cfg(test)]
mod tests {
    use engine::{CursorShape, Harness};

    use super::*;

    /// Moves the mouse to a point of the panel, and lets egui see it.
    fn point(game: &mut Harness<Tuning>, x: f32, y: f32) -> engine::Result<()> {
        game.move_mouse(game.ctx().from_ui(vec2(x, y)));
        game.step(3)
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_ball_is_drawn_evenly_at_any_refresh_rate() -> engine::Result<()> {
        for hz in [60.0, 75.0, 144.0, 165.0] {
            let mut game = Harness::new(config(), Tuning::new)?;
            game.set_refresh_rate(hz)?;
            game.tap(Key::Space);
            game.run_for(0.1)?;
            for _ in 0..20 {
                // In each frame, since the slider puts it back in its range.
                game.app_mut().gravity = 0.0;
                let before = game.app().ball_on_screen();
                game.step(1)?;
                let seconds = (before - game.app().ball_on_screen()).y / game.app().speed;
                assert!((seconds - 1.0 / hz).abs() < 5e-5, "{seconds} s of motion at {hz} Hz");
            }
        }
        Ok(())
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_slider_is_dragged_at_any_window_size() -> engine::Result<()> {
        for (width, height, scale_factor) in [(800, 600, 1.0), (2000, 1100, 2.0)] {
            let mut game = Harness::new(config(), Tuning::new)?;
            game.resize(width, height, scale_factor);
            game.step(3)?;
            point(&mut game, 60.0, 66.0)?;
            game.press(MouseButton::Left);
            game.step(1)?;
            point(&mut game, 200.0, 66.0)?;
            assert_eq!((game.app().gravity, game.app().jump), (1000.0, 180.0));
        }
        Ok(())
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_text_field_types_composes_copies_and_pastes() -> engine::Result<()> {
        let mut game = Harness::new(config(), Tuning::new)?;
        game.step(3)?;
        point(&mut game, 200.0, 108.0)?;
        game.tap(MouseButton::Left);
        game.step(2)?;
        assert!(game.cursor_shape() == Some(CursorShape::Text) && game.text_input().is_some());
        for (composed, typed, name) in [("", "b", "Bobb"), ("ni", "", "Bobbni"), ("", "你", "Bobb你")] {
            game.compose(composed);
            game.type_text(typed);
            game.step(1)?;
            assert_eq!(game.app().name, name);
        }

        game.press(Key::LeftCtrl);
        game.tap(Key::A);
        game.tap(Key::C);
        game.step(1)?;
        assert_eq!(std::mem::replace(game.clipboard(), "Ann".into()), "Bobb你");
        game.tap(Key::V);
        game.step(2)?;
        assert_eq!(game.app().name, "Ann");
        Ok(())
    }
}

//! The screens, with no game behind them.

use engine::prelude::*;
use engine::{Button, GamepadAxis, GamepadButton as Pad, Harness, Sound, TouchPhase};
use serde_json::Value;

use crate::controls::Action;
use crate::saves;
use crate::screens::{Screen, Screens};

struct Menus(Screens, Sound);

impl App for Menus {
    fn input(&mut self, _: &mut Context, event: &Event) -> AppResult {
        self.0.input(event);
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.0.update(ctx, &self.1).map(drop)
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

fn start(options: &[u8]) -> Harness<Menus> {
    let click = Sound::load("examples/platformer/assets/click.wav").unwrap();
    let start = |ctx: &mut Context| Ok(Menus(Screens::new(ctx), click));
    Harness::with_saves(Config::new("Menus").size(320, 180), &[("options.json", options)], start).unwrap()
}

fn tap(game: &mut Harness<Menus>, buttons: &[impl Into<Button> + Copy]) -> Screen {
    for &button in buttons {
        game.tap(button);
        game.step(2).unwrap();
    }
    game.app().0.current
}

fn row(index: u8, x: f32) -> Vec2 {
    vec2(x, 86.0 + 20.0 * f32::from(index))
}

fn touch(game: &mut Harness<Menus>, phase: TouchPhase, position: Vec2) -> Screen {
    game.touch(0, phase, position);
    game.step(2).unwrap();
    game.app().0.current
}

fn saved(game: &Harness<Menus>) -> Value {
    saves::load(game.ctx(), "options.json").unwrap()
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn keys_and_a_gamepad_set_the_options_which_last_after_a_damaged_save() {
    let keys = [Key::Down, Key::Enter, Key::Right, Key::Left, Key::Escape].map(Button::from);
    let pad = [Pad::DpadDown, Pad::South, Pad::DpadRight, Pad::DpadLeft, Pad::East].map(Button::from);
    let stick = [
        Button::AxisPositive(GamepadAxis::LeftY),
        pad[1],
        pad[2],
        Button::AxisNegative(GamepadAxis::LeftX),
        pad[4],
    ];
    for [down, choose, right, left, back] in [keys, pad, stick] {
        let mut game = start(b"damaged");
        assert_eq!(
            tap(&mut game, &[down, choose, left, down, right, right, right, down, choose]),
            Screen::Options
        );
        let options = saved(&game);
        assert_eq!([&options["music"], &options["effects"]], [0.5, 1.0]);
        assert_eq!(tap(&mut game, &[back, choose]), Screen::Playing);

        let mut next =
            start(&game.ctx().saves().load("options.json", |it| Ok(it.to_vec())).unwrap().unwrap());
        next.step(2).unwrap();
        assert!(next.ctx().window().is_fullscreen());
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_options_go_back_to_the_screen_that_opened_them() {
    let mut game = start(b"");
    // The window opens with the pointer over Quit.
    game.move_mouse(row(2, 100.0));
    assert_eq!(tap(&mut game, &[Key::Enter, Key::Escape, Key::Down, Key::Down, Key::Enter]), Screen::Options);
    assert_eq!(tap(&mut game, &[Key::Up, Key::Up, Key::Enter]), Screen::Controls);
    assert_eq!(tap(&mut game, &[Key::Escape, Key::Escape]), Screen::Paused);
    assert_eq!(tap(&mut game, &[Pad::Start]), Screen::Playing);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_finger_chooses_when_it_lifts_from_the_row_that_it_landed_on() {
    let (mut game, options) = (start(b""), row(1, 100.0));
    for (phase, position) in [(TouchPhase::Cancelled, options), (TouchPhase::Ended, row(0, 100.0))] {
        assert_eq!(touch(&mut game, TouchPhase::Began, options), Screen::Title);
        assert_eq!(touch(&mut game, phase, position), Screen::Title);
    }
    touch(&mut game, TouchPhase::Began, options);
    game.send(Event::FocusLost);
    game.send(Event::FocusGained);
    assert_eq!(tap(&mut game, &[Key::X]), Screen::Title);
    touch(&mut game, TouchPhase::Began, options);
    assert_eq!(touch(&mut game, TouchPhase::Ended, options), Screen::Options);

    touch(&mut game, TouchPhase::Began, row(0, 230.0));
    touch(&mut game, TouchPhase::Moved, row(3, 20.0));
    assert_eq!(touch(&mut game, TouchPhase::Ended, row(3, 20.0)), Screen::Options);
    assert_eq!(saved(&game)["music"], 0.0);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn rebinding_keeps_the_other_device_takes_the_button_from_other_actions_and_can_be_cancelled() {
    let mut game = start(b"");
    for index in [1, 3, 2] {
        game.move_mouse(row(index, 100.0));
        tap(&mut game, &[MouseButton::Left]);
    }
    let buttons = |game: &Harness<Menus>, action| game.app().0.bindings.buttons(action).to_vec();
    // The first key is for the action, and does not also move in the menu. The next tries are cancelled.
    assert_eq!(tap(&mut game, &[Key::A, Key::Enter, Key::Escape, Key::Enter]), Screen::Controls);
    tap(&mut game, &[MouseButton::Left]);
    assert_eq!(buttons(&game, Action::Jump), [Pad::South.into(), Key::A.into()]);
    assert!(!buttons(&game, Action::Left).contains(&Key::A.into()));
    assert_eq!(tap(&mut game, &[Pad::South, Pad::East]), Screen::Controls);

    let next = start(&game.ctx().saves().load("options.json", |it| Ok(it.to_vec())).unwrap().unwrap());
    assert_eq!(buttons(&next, Action::Jump), [Key::A.into(), Pad::East.into()]);
    tap(&mut game, &[Key::Down, Key::Enter]);
    assert_eq!(game.app().0.bindings, crate::controls::defaults());
}

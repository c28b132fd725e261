//! Input in fixed steps, and through bindings.

use std::cell::RefCell;
use std::rc::Rc;

use engine::prelude::*;
use engine::{Bindings, Button, FixedStep, GamepadAxis, GamepadButton};

use crate::common::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn fixed_steps_see_each_press_once_at_any_rate() {
    for (hz, rate) in [(144.0, 60.0), (30.0, 60.0), (60.0, 60.0), (240.0, 50.0), (24.0, 500.0)] {
        let (seen, mut fixed) = (Rc::new(RefCell::new([0.0; 5])), FixedStep::new(rate).unwrap());
        let counts = Rc::clone(&seen);
        let mut game = start_with(config(), move |call, ctx| {
            let Call::Update(dt) = call else { return Ok(()) };
            for (_, input) in fixed.advance_with(ctx.input(), dt) {
                let on_pad = input.gamepad(0).is_some_and(|pad| pad.was_pressed(GamepadButton::South));
                let edges =
                    [input.was_pressed(Key::Space), input.was_released(Key::Space), on_pad].map(f32::from);
                let news = edges.into_iter().chain([input.wheel().y, input.text().len() as f32]);
                counts.borrow_mut().iter_mut().zip(news).for_each(|(count, more)| *count += more);
            }
            Ok(())
        });
        game.set_refresh_rate(hz).unwrap();
        game.step(1).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            game.press(Key::Space);
            game.tap(GamepadButton::South);
            game.wheel(Vec2::Y);
            game.type_text("a");
            game.step(random.u64(..3)).unwrap();
            game.release(Key::Space);
            game.step(random.u64(1..6)).unwrap();
        }
        game.run_for(1.0).unwrap();
        assert_eq!(*seen.borrow(), [100.0; 5], "{rate} steps at {hz} Hz");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Right,
    Unbound,
}

/// Whether the action was pressed and is down, and its direction, in each update.
type Seen = Rc<RefCell<Vec<(bool, bool, f32)>>>;

fn watch(bindings: Bindings<Action>) -> (engine::Harness<Probe>, Seen) {
    use Action::*;
    let seen = Rc::new(RefCell::new(Vec::new()));
    let noted = Rc::clone(&seen);
    let game = start_with(config(), move |call, ctx| {
        let (input, right) =
            (ctx.input(), bindings.direction(ctx.input(), Unbound, Right, Unbound, Unbound).x);
        let state = (bindings.was_pressed(input, Right), bindings.is_down(input, Right), right);
        noted.borrow_mut().extend(matches!(call, Call::Update(_)).then_some(state));
        Ok(())
    });
    (game, seen)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_direction_sees_a_tap_shorter_than_a_frame() {
    let (mut game, seen) = watch(Bindings::new().with(Action::Right, Key::D));
    game.tap(Key::D);
    game.step(2).unwrap();
    assert_eq!(*seen.borrow(), [(true, false, 1.0), (false, false, 0.0)]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn bindings_can_serve_one_gamepad_of_several() {
    let stick = Button::AxisPositive(GamepadAxis::LeftX);
    let (mut game, seen) =
        watch(Bindings::new().with(Action::Right, stick).with(Action::Right, Key::D).gamepad(1));
    for gamepad in [0, 1] {
        game.connect_gamepad(gamepad);
        game.press(stick);
        game.step(1).unwrap();
    }
    game.disconnect_gamepad(1);
    game.step(1).unwrap();
    game.press(Key::D);
    game.step(1).unwrap();
    assert_eq!(
        *seen.borrow(),
        [(false, false, 0.0), (true, true, 1.0), (false, false, 0.0), (true, true, 1.0)]
    );
}

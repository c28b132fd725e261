//! Sticks and buttons on the screen.

use engine::TouchPhase::{Began, Ended, Moved};
use engine::prelude::*;
use engine::{Bindings, GamepadButton, Harness, Scaling, TouchControls};

use crate::common::{Call, Probe, assert_near, config, start_with};

/// In a window of 400×320, where a stick's radius is 48.
const STICK: Vec2 = vec2(60.0, 260.0);
const JUMP: Vec2 = vec2(360.0, 280.0);
const FIRE: Vec2 = vec2(292.0, 280.0);

fn stick() -> TouchControls {
    TouchControls::new().stick([Key::A, Key::D, Key::W, Key::S])
}

fn start(config: Config) -> Harness<Probe> {
    let controls = stick().button("Jump", Key::Space).button("Fire", GamepadButton::South);
    let game = Harness::new(config.size(400, 320), |ctx| {
        ctx.set_touch_controls(controls);
        Ok(Probe::new(|_, _| Ok(())))
    });
    game.unwrap()
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_stick_feeds_bindings_for_keys_with_its_angle_and_length() {
    let bindings =
        (0..).zip([Key::A, Key::D, Key::W, Key::S]).fold(Bindings::new(), |b, (i, key)| b.with(i, key));
    let (bindings, mut game) = (bindings.dead_zone(0.0), start(config()));
    for (phase, offset, direction, is_down) in [
        (Began, vec2(12.0, 0.0), vec2(0.25, 0.0), false),
        (Moved, vec2(300.0, -400.0), vec2(0.6, -0.8), true),
        (Moved, vec2(21.6, 0.0), vec2(0.45, 0.0), true),
        (Ended, vec2(48.0, 0.0), Vec2::ZERO, false),
    ] {
        game.touch(7, phase, STICK + offset);
        game.step(1).unwrap();
        let input = game.ctx().input();
        assert_near(bindings.direction(input, 0, 1, 2, 3).distance(direction), 0.0, 1e-4);
        assert_eq!((input.is_down(Key::D), input.touches().len()), (is_down, 0), "{offset}");
    }
    let is_a_key = |event: &Event| matches!(event, Event::KeyPressed { .. } | Event::KeyReleased { .. });
    assert!(game.app().events().len() == 4 && game.app().events().iter().all(is_a_key));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn buttons_are_held_together_and_another_finger_is_still_the_mouse() {
    let mut game = start(config().canvas(100, 100, Scaling::Letterbox));
    for (id, at) in [JUMP, FIRE, vec2(200.0, 160.0)].into_iter().enumerate() {
        game.touch(id as u64, Began, game.ctx().from_ui(at));
    }
    game.step(1).unwrap();
    let input = game.ctx().input();
    assert!(
        input.is_down(Key::Space) && input.is_down(GamepadButton::South) && input.is_down(MouseButton::Left)
    );
    assert_eq!((input.mouse_position(), input.gamepads().count()), (vec2(50.0, 50.0), 0));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn nothing_stays_held_when_the_controls_change_or_the_focus_goes() {
    let changes: [fn(&mut Harness<Probe>); 2] =
        [|game| game.ctx().set_touch_controls(TouchControls::new()), |game| game.send(Event::FocusLost)];
    for change in changes {
        let mut game = start(config());
        game.touch(1, Began, STICK + vec2(48.0, 0.0));
        game.touch(2, Began, FIRE);
        game.step(1).unwrap();
        change(&mut game);
        game.touch(1, Moved, STICK + vec2(47.0, 0.0));
        game.step(1).unwrap();
        let input = game.ctx().input();
        assert_eq!([input.value(Key::D), input.value(GamepadButton::South)], [0.0; 2]);
        assert!(!input.is_down(Key::D) && !input.is_down(MouseButton::Left));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn they_show_from_a_finger_until_a_key_and_the_same_in_a_replay() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = start(config().record(file.path()));
    let is_shown = |game: &mut Harness<Probe>| {
        game.step(1).unwrap();
        let is_drawn = game.screenshot().unwrap().pixel(60, 225) != Some([255; 4]);
        assert_eq!(is_drawn, game.ctx().input().uses_touch());
        is_drawn
    };
    assert!(!is_shown(&mut game));
    game.send(Event::TouchScreenFound);
    assert!(is_shown(&mut game));
    game.tap(MouseButton::Left);
    assert!(!is_shown(&mut game));
    game.touch(1, Began, vec2(200.0, 20.0));
    game.touch(1, Ended, vec2(200.0, 20.0));
    assert!(is_shown(&mut game));
    game.tap(Key::Q);
    assert!(!is_shown(&mut game));
    game.touch(1, Began, STICK + vec2(30.0, 30.0));
    assert!(is_shown(&mut game));

    let (picture, events) = (game.screenshot().unwrap(), game.finish().unwrap().events());
    let mut replay = start(config().replay(file.path()));
    replay.run_to_end().unwrap();
    assert!(replay.screenshot().unwrap() == picture && replay.app().events() == events);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_thumb_keeps_its_control_when_labels_or_other_controls_change() {
    let mut game = start(config());
    game.touch(1, Began, STICK + vec2(48.0, 0.0));
    game.touch(2, Began, JUMP);
    game.step(1).unwrap();
    let events = game.app().events();
    for controls in [
        stick().button("Jump 2", Key::Space),
        stick().button("Talk", Key::E).button("Jump", Key::Space),
        stick().right_stick([Key::J, Key::L, Key::I, Key::K]).top_button("Jump", Key::Space),
    ] {
        game.ctx().set_touch_controls(controls);
        game.step(1).unwrap();
        game.touch(1, Moved, STICK + vec2(60.0, 0.0));
        game.step(1).unwrap();
        assert_eq!([Key::D, Key::Space, Key::E].map(|key| game.ctx().input().value(key)), [1.0, 1.0, 0.0]);
        assert_eq!(game.app().events(), events);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn after_a_pause_a_stick_follows_the_thumb_on_it_and_a_button_waits_for_a_new_press() {
    for lands_in_the_pause in [false, true] {
        let mut game = start(config());
        let land = |game: &mut Harness<Probe>| {
            game.touch(1, Began, STICK + vec2(48.0, 0.0));
            game.touch(2, Began, JUMP);
            game.step(1).unwrap();
        };
        if !lands_in_the_pause {
            land(&mut game);
        }
        game.ctx().set_touch_controls(TouchControls::new());
        if lands_in_the_pause {
            land(&mut game);
        }
        game.touch(1, Moved, STICK - vec2(48.0, 0.0));
        game.step(1).unwrap();
        let held =
            |game: &Harness<Probe>| [Key::A, Key::D, Key::Space].map(|key| game.ctx().input().is_down(key));
        assert_eq!(held(&game), [false; 3]);

        game.ctx().set_touch_controls(stick().button("Jump", Key::Space));
        game.step(1).unwrap();
        assert_eq!(held(&game), [true, false, false]);
        let input = game.ctx().input();
        assert!(!input.is_down(MouseButton::Left) && input.touches().iter().all(|touch| touch.id != 1));
        game.touch(1, Ended, STICK);
        game.step(1).unwrap();
        assert_eq!(held(&game), [false; 3]);
        assert!(!game.app().events().iter().any(|event| matches!(event, Event::MouseReleased { .. })));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_touch_that_brings_a_stick_can_push_it_and_leaves_the_mouse_up() {
    let mut game = start_with(config().size(400, 320), |call, ctx| {
        if let Call::Input(Event::Touch { .. }) = call {
            ctx.set_touch_controls(stick());
        }
        Ok(())
    });
    game.touch(1, Began, STICK + vec2(48.0, 0.0));
    game.step(1).unwrap();
    assert!(game.ctx().input().is_down(Key::D) && !game.ctx().input().is_down(MouseButton::Left));
}

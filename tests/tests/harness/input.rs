//! Injected input, as `update` polls it and as `input` hears it.

use std::cell::RefCell;
use std::rc::Rc;

use engine::prelude::*;
use engine::{
    Button, FixedStep, GamepadAxis, GamepadButton, Harness, Input, Scaling, TouchControls, TouchPhase,
};

use crate::common::*;

/// A game, and a function that runs one frame of it and gives what `poll` saw in its `update`.
fn polling<T: 'static>(
    config: Config,
    poll: impl Fn(&Input) -> T + 'static,
) -> (Harness<Probe>, impl Fn(&mut Harness<Probe>) -> T) {
    let seen = Rc::new(RefCell::new(None));
    let noted = Rc::clone(&seen);
    let game = start_with(config, move |call, ctx| {
        if let Call::Update(_) = call {
            noted.replace(Some(poll(ctx.input())));
        }
        Ok(())
    });
    (game, move |game: &mut Harness<Probe>| game.step(1).map(|()| seen.take().unwrap()).unwrap())
}

const BUTTONS: [Button; 5] = [
    Button::Key(Key::W),
    Button::Mouse(MouseButton::Right),
    Button::Gamepad(GamepadButton::South),
    Button::AxisNegative(GamepadAxis::LeftX),
    Button::AxisPositive(GamepadAxis::RightTrigger),
];

fn edges(input: &Input, button: Button) -> &'static str {
    match (input.was_pressed(button), input.is_down(button), input.was_released(button)) {
        (false, false, false) => "up",
        (true, true, false) => "pressed",
        (false, true, false) => "held",
        (false, false, true) => "released",
        (true, false, true) => "tapped",
        _ => "something else",
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn every_kind_of_button_has_edges_that_last_one_frame() {
    for button in BUTTONS {
        let (mut game, frame) = polling(config(), move |input| edges(input, button));
        game.press(button);
        assert_eq!([frame(&mut game), frame(&mut game)], ["pressed", "held"], "{button}");
        game.press(button);
        assert_eq!(frame(&mut game), "held", "{button}");
        game.release(button);
        assert_eq!([frame(&mut game), frame(&mut game)], ["released", "up"], "{button}");
        game.tap(button);
        assert_eq!([frame(&mut game), frame(&mut game)], ["tapped", "up"], "{button}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn losing_focus_cancels_everything_and_coming_back_presses_nothing() {
    let all = |input: &Input| BUTTONS.map(|button| edges(input, button));
    let (mut game, frame) = polling(config().pause_in_background(false), all);
    BUTTONS.into_iter().for_each(|button| game.press(button));
    assert_eq!(frame(&mut game), ["pressed"; 5]);
    game.send(Event::FocusLost);
    assert_eq!(frame(&mut game), ["up"; 5]);
    let events = game.app().events();
    assert_eq!(events[5], Event::FocusLost);
    assert_eq!(cancelled(&events[6..11]), BUTTONS);
    let releases = matches!(
        events[11..],
        [
            Event::KeyReleased { key: Key::W, .. },
            Event::GamepadReleased { .. },
            Event::GamepadMoved { value: 0.0, .. },
            Event::GamepadMoved { value: 0.0, .. }
        ]
    );
    assert!(releases, "all but the mouse get their release events too: {events:?}");

    // A gamepad is now playing some other window's game.
    game.press(GamepadButton::South);
    game.send(Event::FocusGained);
    game.release(Key::W);
    assert_eq!(frame(&mut game), ["up"; 5]);
    assert_eq!(game.app().events()[15..], [Event::FocusGained]);
}

fn cancelled(events: &[Event]) -> Vec<Button> {
    let button = |event: &Event| match *event {
        Event::ButtonCancelled { button, .. } => Some(button),
        _ => None,
    };
    events.iter().filter_map(button).collect()
}

/// Holds `button` to drag a card, and counts the drops that it sees by events, by polling and in fixed steps.
struct Hand {
    button: Button,
    steps: FixedStep,
    is_dragging: bool,
    drops: [u32; 3],
}

impl App for Hand {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        match event {
            Event::KeyPressed { key: Key::P, .. } => ctx.set_touch_controls(TouchControls::new()),
            _ if event.pressed_button() == Some(self.button) => self.is_dragging = true,
            // The mouse needs no guard.
            Event::MouseReleased { .. } => self.drops[0] += 1,
            Event::ButtonCancelled { .. } => self.is_dragging = false,
            Event::KeyReleased { .. } | Event::GamepadReleased { .. } => {
                self.drops[0] += u32::from(self.is_dragging);
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.drops[1] += u32::from(ctx.input().was_released(self.button));
        for (_, input) in self.steps.advance_with(ctx.input(), dt) {
            self.drops[2] += u32::from(input.was_released(self.button));
        }
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn only_the_player_can_drop_what_they_drag_live_or_in_a_replay() {
    type Act = fn(&mut Harness<Hand>);
    let (key, mouse, pad) = (Key::Space.into(), MouseButton::Left.into(), GamepadButton::South.into());
    let press: Act = |game| game.press(game.app().button);
    let release: Act = |game| game.release(game.app().button);
    let land: Act = |game| game.touch(1, TouchPhase::Began, vec2(200.0, 20.0));
    let thumb: Act = |game| game.touch(1, TouchPhase::Began, vec2(35.0, 35.0));
    let lift: Act = |game| game.touch(1, TouchPhase::Ended, vec2(200.0, 20.0));
    let take_finger: Act = |game| game.touch(1, TouchPhase::Cancelled, vec2(200.0, 20.0));
    let lose_focus: Act = |game| game.send(Event::FocusLost);
    let cases: [(Button, Act, Act, u32); 14] = [
        (key, press, release, 1),
        (mouse, press, release, 1),
        (pad, press, release, 1),
        (mouse, land, lift, 1),
        (key, thumb, lift, 1),
        (key, press, lose_focus, 0),
        (mouse, press, lose_focus, 0),
        (pad, press, lose_focus, 0),
        (mouse, land, lose_focus, 0),
        (key, thumb, lose_focus, 0),
        (mouse, land, take_finger, 0),
        (key, thumb, take_finger, 0),
        (pad, press, |game| game.disconnect_gamepad(0), 0),
        (key, thumb, |game| game.press(Key::P), 0),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    let hand = |config: Config, button| {
        let start = |ctx: &mut Context| {
            ctx.set_touch_controls(TouchControls::new().top_button("Bow", Key::Space));
            Ok(Hand { button, steps: FixedStep::new(30.0)?, is_dragging: false, drops: [0; 3] })
        };
        Harness::new(config.size(400, 320).pause_in_background(false), start).unwrap()
    };
    for (case, (button, begin, end, drops)) in cases.into_iter().enumerate() {
        let mut game = hand(config().record(file.path()), button);
        begin(&mut game);
        game.step(3).unwrap();
        assert!(game.app().is_dragging, "case {case}");
        end(&mut game);
        game.step(3).unwrap();
        assert!(!game.ctx().input().is_down(button), "case {case}");
        assert_eq!(game.finish().unwrap().drops, [drops; 3], "case {case}");

        let mut replay = hand(config().replay(file.path()), button);
        replay.run_to_end().unwrap();
        assert_eq!(replay.app().drops, [drops; 3], "the replay of case {case}");
    }

    for button in [key, mouse, pad] {
        let mut game = hand(config().record(file.path()), button);
        game.press(button);
        game.step(3).unwrap();
        game.finish().unwrap();
        let mut resumed = hand(config().resume(file.path()), button);
        resumed.step(3).unwrap();
        assert_eq!((resumed.app().is_dragging, resumed.app().drops), (false, [0; 3]), "{button}, going live");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn events_arrive_in_order_and_before_update() {
    let mut game = start(config());
    game.press(Key::A);
    game.type_text("é");
    game.release(Key::A);
    assert!(matches!(
        calls(&mut game, 1)[..],
        [
            Call::Input(Event::KeyPressed { key: Key::A, .. }),
            Call::Input(Event::Text { character: 'é', .. }),
            Call::Input(Event::KeyReleased { key: Key::A, .. }),
            Call::Update(_),
            Call::Render
        ]
    ));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_wheel_and_motion_add_up_for_one_frame() {
    let sums = |input: &Input| (input.text().to_owned(), input.wheel(), input.mouse_motion());
    let (mut game, frame) = polling(config(), sums);
    for _ in 0..2 {
        game.type_text("Ωk");
        game.wheel(vec2(0.0, 1.5));
        game.mouse_motion(vec2(3.0, -4.0));
    }
    assert_eq!(frame(&mut game), ("ΩkΩk".into(), vec2(0.0, 3.0), vec2(6.0, -8.0)));
    assert_eq!(frame(&mut game), (String::new(), Vec2::ZERO, Vec2::ZERO));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_test_cannot_send_what_no_device_would() {
    let (stick, trigger) = (GamepadAxis::LeftX, GamepadAxis::LeftTrigger);
    let mut game = start(config());
    game.type_text("a\n\tb");
    [(stick, -7.0), (stick, f32::NAN), (trigger, -1.0)].into_iter().for_each(|(a, v)| game.move_axis(a, v));
    game.step(1).unwrap();
    let sent = game.app().events().into_iter().map(|event| match event {
        Event::Text { character, .. } => character.to_string(),
        Event::GamepadMoved { value, .. } => value.to_string(),
        other => format!("{other:?}"),
    });
    assert_eq!(sent.collect::<Vec<_>>(), ["a", "b", "-1", "0", "0"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_mouse_is_in_the_games_coordinates_at_any_size_and_scale() {
    for config in [config(), config().canvas(40, 40, Scaling::Letterbox)] {
        let (mut game, frame) = polling(config, Input::mouse_position);
        game.resize(300, 100, 1.25);
        game.step(1).unwrap();
        game.move_mouse(vec2(10.0, 30.0));
        game.tap(MouseButton::Left);
        assert_eq!(frame(&mut game), vec2(10.0, 30.0));
        let click = game.app().events()[2].clone();
        assert!(matches!(click, Event::MousePressed { position, .. } if position == vec2(10.0, 30.0)));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn gamepads_come_and_go_and_can_be_told_apart() {
    let (fire, right) = (GamepadButton::South, Button::AxisPositive(GamepadAxis::LeftX));
    let (mut game, frame) = polling(config(), move |input| {
        let pad = |id| input.gamepad(id).map(|pad| (id, pad.is_down(fire), pad.value(right)));
        (input.gamepads().filter_map(pad).collect::<Vec<_>>(), edges(input, fire.into()))
    });
    game.connect_gamepad(3);
    game.press(fire);
    game.connect_gamepad(1);
    game.move_axis(GamepadAxis::LeftX, 0.25);
    assert_eq!(frame(&mut game), (vec![(1, false, 0.25), (3, true, 0.0)], "pressed"));
    game.disconnect_gamepad(3);
    assert_eq!(frame(&mut game), (vec![(1, false, 0.25)], "up"));
    assert_eq!(cancelled(&game.app().events()), [fire.into()]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn only_a_finger_that_comes_down_alone_is_the_mouse() {
    let (mut game, frame) = polling(config().canvas(100, 50, Scaling::Stretch), |input| {
        let fingers: Vec<_> =
            input.touches().iter().map(|touch| (touch.id, touch.position.x.round())).collect();
        (fingers, edges(input, MouseButton::Left.into()), input.mouse_position().x.round())
    });
    let mut after = |id, phase, x| {
        game.touch(id, phase, vec2(x, 5.0));
        frame(&mut game)
    };
    assert_eq!(after(7, TouchPhase::Began, 10.0), (vec![(7, 10.0)], "pressed", 10.0));
    assert_eq!(after(2, TouchPhase::Began, 80.0), (vec![(7, 10.0), (2, 80.0)], "held", 10.0));
    assert_eq!(after(7, TouchPhase::Moved, 20.0), (vec![(7, 20.0), (2, 80.0)], "held", 20.0));
    assert_eq!(after(7, TouchPhase::Ended, 25.0), (vec![(2, 80.0)], "released", 25.0));
    assert_eq!(after(2, TouchPhase::Moved, 90.0), (vec![(2, 90.0)], "up", 25.0));
    assert_eq!(after(7, TouchPhase::Began, 30.0), (vec![(2, 90.0), (7, 30.0)], "up", 25.0));
    assert_eq!(after(5, TouchPhase::Ended, 40.0), (vec![(2, 90.0), (7, 30.0)], "up", 25.0));
    [Event::FocusLost, Event::FocusGained].into_iter().for_each(|event| game.send(event));
    assert_eq!(frame(&mut game), (vec![], "up", 25.0));
}

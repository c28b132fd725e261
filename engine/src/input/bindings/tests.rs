use proptest::prelude::*;

use super::*;
use crate::input::GamepadAxis::{LeftX, LeftY};
use crate::input::Keystroke;
use crate::input::tests::{any_event, frame, seeded, stick};
use crate::input::{Event, GamepadButton, Key, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Left,
    Right,
    Up,
    Down,
    Fire,
    Slot(u8),
}
use Action::*;

fn defaults() -> Bindings<Action> {
    Bindings::new()
        .with(Left, Button::AxisNegative(LeftX))
        .with(Right, Button::AxisPositive(LeftX))
        .with(Right, Key::D)
        .with(Up, Button::AxisNegative(LeftY))
        .with(Down, Button::AxisPositive(LeftY))
        .with(Down, Key::S)
        .with(Fire, Key::A)
        .with(Fire, Key::B)
        .with(Fire, MouseButton::Left)
        .with(Fire, GamepadButton::South)
}

fn direction(events: &[Event]) -> Vec2 {
    let mut input = Input::default();
    frame(&mut input, events);
    defaults().dead_zone(0.2).direction(&input, Left, Right, Up, Down)
}

#[test]
fn two_buttons_make_one_press_and_one_release() {
    let (bindings, mut input) = (defaults(), Input::default());
    let (down, up) =
        (|key| Event::plain_key(Keystroke::Press, key), |key| Event::plain_key(Keystroke::Release, key));
    let seen = [down(Key::A), down(Key::B), up(Key::A), up(Key::B)].map(|event| {
        frame(&mut input, &[event]);
        (bindings.was_pressed(&input, Fire), bindings.was_released(&input, Fire))
    });
    assert_eq!(seen, [(true, false), (false, false), (false, false), (false, true)]);
}

#[test]
fn the_dead_zone_is_round_and_leaves_no_step() {
    assert_eq!(direction(&[stick(LeftX, 0.14), stick(LeftY, 0.14)]), Vec2::ZERO);
    assert!((0.001..0.02).contains(&direction(&[stick(LeftX, 0.15), stick(LeftY, 0.15)]).length()));
    assert!(direction(&[stick(LeftX, -0.36), stick(LeftY, 0.48)]).abs_diff_eq(vec2(-0.3, 0.4), 1e-6));
}

#[test]
fn keys_are_as_fast_on_a_diagonal() {
    let [right, down] = [Key::D, Key::S].map(|key| Event::plain_key(Keystroke::Press, key));
    assert_eq!(direction(std::slice::from_ref(&right)), Vec2::X);
    assert!(direction(&[right, down]).abs_diff_eq(Vec2::ONE.normalize(), 1e-6));
}

#[test]
fn any_dead_zone_gives_a_value_in_range() {
    let mut input = Input::default();
    frame(&mut input, &[stick(LeftX, 0.75)]);
    let values = [0.5, -1.0, f32::NAN, 1.0].map(|share| defaults().dead_zone(share).value(&input, Right));
    assert_eq!(values, [0.5, 0.75, 0.75, 0.0]);
}

#[test]
fn version_1_of_the_text_is_pinned() {
    let mut bindings = defaults();
    bindings.unbind(Slot(1));
    let text = "pageflip-bindings 1\nLeft = Gamepad LeftX-\nRight = Gamepad LeftX+, D\nUp = Gamepad LeftY-\n\
                Down = Gamepad LeftY+, S\nFire = A, B, Mouse Left, Gamepad South\nSlot(1) =\n";
    assert_eq!(bindings.to_text(), text);
}

#[test]
fn every_button_and_odd_action_names_survive_saving() {
    let (mut saved, mut loaded) = (Bindings::new(), Bindings::new());
    for action in [("a = b", '#'), ("A = B", '#'), ("it's \"#1\"\n", '\''), ("", '"')] {
        Button::all().for_each(|button| saved.bind(action, button));
        loaded.unbind(action);
    }
    loaded.load_text(&saved.to_text()).unwrap();
    assert_eq!(loaded, saved);
}

#[test]
fn edited_text_loads_and_missing_actions_keep_their_defaults() {
    for newline in ["\n", "\r\n", "\r"] {
        let lines = [
            "\u{feff}# Mine",
            "Pageflip-Bindings  1 ",
            "",
            "\tFIRE=left_shift ,mouse  RIGHT, # it's = fast",
            "up =",
        ];
        let mut bindings = defaults();
        bindings.load_text(&lines.join(newline)).unwrap();
        assert_eq!(bindings.buttons(Fire), [Key::LeftShift.into(), MouseButton::Right.into()]);
        assert_eq!(bindings.buttons(Up), []);
        assert_eq!(bindings.buttons(Right), defaults().buttons(Right));
    }
}

#[test]
fn a_players_comments_and_order_outlast_a_rebinding() {
    let text = |fire| {
        format!(
            "# Mine\npageflip-bindings 1 # don't touch\n\nUp = W\n# Fire = K\nFire = {fire}   # was #1\n# End\n"
        )
    };
    let mut bindings = Bindings::new().with(Fire, Key::A).with(Up, Key::B);
    bindings.load_text(&text("J").replace('\n', "\r\n")).unwrap();
    bindings.bind(Fire, Key::L);
    assert_eq!(bindings.to_text(), text("J, L"));
}

#[test]
fn a_bad_line_is_named_and_changes_nothing() {
    for (text, line, value) in [
        ("", 1, "must start with"),
        ("Fire = W", 1, "\"Fire = W\""),
        ("pageflip-bindings 2\nFire = W", 1, "version 2 is newer"),
        ("pageflip-bindings 1\r\nDash = W\r\nUp = W\r\n\r\nFire = Spcae", 5, "\"Spcae\""),
        ("pageflip-bindings 1\nFire: W", 2, "\"Fire: W\""),
        ("pageflip-bindings 1\n= W", 2, "\"= W\""),
        ("pageflip-bindings 1\nFire = W\nfire = Q", 3, "also on line 2"),
    ] {
        let mut bindings = defaults();
        let error = bindings.load_text(text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line} ")) && error.contains(value), "{error}");
        assert_eq!(bindings, defaults());
    }
}

#[test]
fn an_unknown_action_is_kept_until_the_game_binds_it() {
    let mut bindings = Bindings::new().with(Fire, Key::A);
    for _ in 0..2 {
        bindings.load_text("pageflip-bindings 1\nSlot(2) = Pedal 3").unwrap();
    }
    assert_eq!(bindings.to_text(), "pageflip-bindings 1\nSlot(2) = Pedal 3\nFire = A\n");
    bindings.bind(Slot(2), Key::Q);
    assert_eq!(bindings.to_text(), "pageflip-bindings 1\nSlot(2) = Q\nFire = A\n");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn edges_are_the_changes_of_is_down(frames in prop::collection::vec(prop::collection::vec(any_event(), 0..12), 1..30)) {
        let (bindings, mut input) = (defaults(), Input::default());
        for events in frames {
            input.end_frame();
            let (mut was_pressed, mut was_released) = (false, false);
            for event in &events {
                let before = bindings.is_down(&input, Fire);
                input.apply(event);
                let after = bindings.is_down(&input, Fire);
                let cancels = matches!(event, Event::ButtonCancelled { .. } | Event::GamepadDisconnected { .. });
                was_pressed |= !before && after;
                was_released |= before && !after && !cancels;
            }
            prop_assert_eq!(bindings.was_pressed(&input, Fire), was_pressed);
            prop_assert_eq!(bindings.was_released(&input, Fire), was_released);
        }
    }

    #[test]
    fn a_direction_keeps_its_angle_and_is_never_too_long(x in -1.0..=1.0f32, y in -1.0..=1.0f32) {
        let direction = direction(&[stick(LeftX, x), stick(LeftY, y)]);
        prop_assert!(direction.length() <= 1.0);
        prop_assert!(direction.perp_dot(vec2(x, y)).abs() < 1e-6 && direction.dot(vec2(x, y)) >= 0.0);
    }

    #[test]
    fn whatever_loads_can_be_saved_and_loaded_again(body in "((Fire|up|é|'#'|\"|) ?=? ?(w|mouse left|,|#|\"|\\\\|é){0,2}\r?\n){0,3}") {
        let mut bindings = defaults();
        if bindings.load_text(&format!("pageflip-bindings 1\n{body}")).is_ok() {
            let mut again = defaults();
            again.load_text(&bindings.to_text()).unwrap();
            prop_assert_eq!(again, bindings);
        } else {
            prop_assert_eq!(bindings, defaults());
        }
    }
}

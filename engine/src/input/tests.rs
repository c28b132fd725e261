use glam::{Vec2, uvec2, vec2};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const SOUTH: GamepadButton = GamepadButton::South;
const RIGHT: Button = Button::AxisPositive(GamepadAxis::LeftX);
const LEFT: Button = Button::AxisNegative(GamepadAxis::LeftX);

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Every kind of event, over few enough buttons and pads that they meet.
pub(crate) fn any_event() -> impl Strategy<Value = Event> {
    let buttons = (select(&Key::ALL[..3]), select(MouseButton::ALL), select(&GamepadButton::ALL[..2]));
    let stick = (0..3usize, select(&GamepadAxis::ALL[..2]), -1.2..1.2f32);
    let rest = (any::<char>(), [-1e4..1e4f32, -1e4..1e4f32], 0..=16_384u32, any::<bool>());
    (buttons, stick, rest).prop_flat_map(|((key, mouse, button), (gamepad, axis, value), rest)| {
        let (character, position, side, fullscreen) = (rest.0, Vec2::from(rest.1), rest.2, rest.3);
        select(vec![
            Event::plain_key(Keystroke::Press, key),
            Event::plain_key(Keystroke::Repeat, key),
            Event::plain_key(Keystroke::Release, key),
            Event::Text { character },
            Event::key(Keystroke::Press, key, Key::Escape, Modifiers::from_code(side as u8 % 16).unwrap()),
            Event::KeyLabeled { key, character },
            Event::Composing { text: character.into() },
            Event::Pasted { text: character.into() },
            Event::MouseLeft,
            Event::TouchScreenFound,
            Event::ButtonCancelled { button: [key.into(), mouse.into(), button.into()][gamepad] },
            Event::MousePressed { button: mouse, position },
            Event::MouseReleased { button: mouse, position },
            Event::MouseMoved { position },
            Event::MouseMotion { delta: position },
            Event::Wheel { delta: position },
            Event::Touch { id: gamepad as u64, phase: TouchPhase::ALL[side as usize % 4], position },
            Event::GamepadConnected { gamepad },
            Event::GamepadDisconnected { gamepad },
            Event::GamepadPressed { gamepad, button },
            Event::GamepadReleased { gamepad, button },
            Event::GamepadMoved { gamepad, axis, value },
            Event::Resized { pixel_size: uvec2(side, side / 2), scale_factor: 2.0 + value },
            Event::FullscreenChanged { fullscreen },
            Event::FocusGained,
            Event::FocusLost,
            Event::Hidden,
            Event::Shown,
            Event::CloseRequested,
        ])
    })
}

/// Starts a new frame with these events.
pub(super) fn frame(input: &mut Input, events: &[Event]) {
    input.end_frame();
    events.iter().for_each(|event| input.apply(event));
}

pub(super) fn stick(axis: GamepadAxis, value: f32) -> Event {
    Event::GamepadMoved { gamepad: 0, axis, value }
}

/// Pressed, down, released.
fn state(input: &Input, button: impl Into<Button> + Copy) -> (bool, bool, bool) {
    (input.was_pressed(button), input.is_down(button), input.was_released(button))
}

#[test]
fn a_tap_shorter_than_a_frame_is_seen_once() {
    let (mut input, key) = (Input::default(), Key::Space);
    frame(&mut input, &[Event::plain_key(Keystroke::Press, key), Event::plain_key(Keystroke::Release, key)]);
    assert_eq!(state(&input, key), (true, false, true));
    frame(&mut input, &[]);
    assert_eq!(state(&input, key), (false, false, false));
}

#[test]
fn a_repeat_is_not_a_press_and_unpaired_events_are_not_news() {
    let (mut input, key) = (Input::default(), Key::Space);
    let events = [
        Event::plain_key(Keystroke::Press, key),
        Event::plain_key(Keystroke::Repeat, key),
        Event::plain_key(Keystroke::Release, key),
    ];
    assert_eq!(events.each_ref().map(|event| input.is_news(event)), [true, false, false]);
    frame(&mut input, &events[..1]);
    assert_eq!(events.each_ref().map(|event| input.is_news(event)), [false, true, true]);
    frame(&mut input, &events[..2]);
    assert_eq!(state(&input, key), (false, true, false));
}

#[test]
fn motion_wheel_and_text_add_up_for_one_frame() {
    let (mut input, delta) = (Input::default(), vec2(1.0, 2.0));
    let moved = Event::MouseMoved { position: delta }.map_position(|position| position * 10.0);
    let motion = Event::MouseMotion { delta }.map_position(|position| position * 10.0);
    frame(
        &mut input,
        &[moved, motion, Event::Wheel { delta: -delta }, Event::Text { character: 'é' }]
            .into_iter()
            .cycle()
            .take(8)
            .collect::<Vec<_>>(),
    );
    assert_eq!((input.mouse_motion(), input.wheel(), input.text()), (delta * 2.0, delta * -2.0, "éé"));
    frame(&mut input, &[]);
    assert_eq!((input.mouse_motion(), input.wheel(), input.text()), (Vec2::ZERO, Vec2::ZERO, ""));
    assert_eq!(input.mouse_position(), vec2(10.0, 20.0));
}

#[test]
fn a_trembling_stick_is_one_press() {
    let mut input = Input::default();
    let seen = [0.49, 0.51, 0.45, 0.55, 0.39, 0.45].map(|value| {
        frame(&mut input, &[stick(GamepadAxis::LeftX, value)]);
        state(&input, RIGHT)
    });
    let (up, held) = ((false, false, false), (false, true, false));
    assert_eq!(seen, [up, (true, true, false), held, held, (false, false, true), up]);
}

#[test]
fn a_wild_axis_value_is_tamed() {
    let mut input = Input::default();
    frame(&mut input, &[stick(GamepadAxis::LeftX, -7.0)]);
    assert_eq!((input.value(LEFT), input.value(RIGHT)), (1.0, 0.0));
    frame(&mut input, &[stick(GamepadAxis::LeftX, f32::NAN)]);
    assert_eq!((input.gamepad(0).unwrap().axis(GamepadAxis::LeftX), input.is_down(LEFT)), (0.0, false));
}

#[test]
fn pads_are_merged_and_apart_and_unplugging_cancels() {
    let mut input = Input::default();
    frame(&mut input, &[Event::GamepadPressed { gamepad: 4, button: SOUTH }]);
    frame(&mut input, &[Event::GamepadPressed { gamepad: 1, button: SOUTH }]);
    assert_eq!(input.gamepads().collect::<Vec<_>>(), [1, 4]);
    assert_eq!([1, 4].map(|id| input.gamepad(id).unwrap().was_pressed(SOUTH)), [true, false]);
    frame(&mut input, &[Event::GamepadReleased { gamepad: 1, button: SOUTH }]);
    assert!(input.gamepad(1).unwrap().was_released(SOUTH));
    assert_eq!(state(&input, SOUTH), (false, true, false));
    frame(&mut input, &[Event::GamepadDisconnected { gamepad: 4 }]);
    assert_eq!(state(&input, SOUTH), (false, false, false));
    assert!(input.gamepad(4).is_none());
}

#[test]
fn a_prompt_takes_presses_and_firm_pushes_only() {
    assert_eq!(Event::plain_key(Keystroke::Press, Key::Q).pressed_button(), Some(Key::Q.into()));
    assert_eq!(Event::plain_key(Keystroke::Repeat, Key::Q).pressed_button(), None);
    let pushes = [0.9, 0.2, -0.9].map(|value| stick(GamepadAxis::LeftX, value).pressed_button());
    assert_eq!(pushes, [Some(RIGHT), None, Some(LEFT)]);
}

#[test]
fn a_key_that_is_let_go_for_the_player_means_what_its_press_did() {
    let caps_as_escape = |stroke| Event::key(stroke, Key::CapsLock, Key::Escape, Default::default());
    let mut input = Input::default();
    frame(&mut input, &[caps_as_escape(Keystroke::Press)]);
    assert_eq!(input.cancellations().last(), Some(caps_as_escape(Keystroke::Release)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_cancellations_bring_everything_to_rest_and_release_nothing(events in prop::collection::vec(any_event(), 0..80)) {
        let mut input = Input::default();
        frame(&mut input, &events);
        let cancellations: Vec<_> = input.cancellations().collect();
        frame(&mut input, &cancellations);
        prop_assert!(Button::all().all(|button| state(&input, button) == (false, false, false)));
        prop_assert!(Button::all().all(|button| input.value(button) == 0.0) && input.touches().is_empty());
    }

    #[test]
    fn dropping_what_is_not_news_changes_no_button(events in prop::collection::vec(any_event(), 0..80)) {
        let (mut all, mut news) = (Input::default(), Input::default());
        for event in &events {
            all.apply(event);
            if news.is_news(event) {
                news.apply(event);
            }
        }
        prop_assert!(Button::all().all(|button| state(&all, button) == state(&news, button)));
    }
}

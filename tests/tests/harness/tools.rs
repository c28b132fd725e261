//! The layer over a canvas, text entry, and the rest that a tool inside a game needs.

use engine::prelude::*;
use engine::{CursorShape, Harness, Image, Overlay, Scaling};

use crate::common::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_ui_layer_covers_the_whole_window_at_its_resolution_and_has_the_mouse() {
    struct Dot;
    impl App for Dot {
        fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
            Ok(())
        }

        fn render(&mut self, frame: &mut Frame) -> AppResult {
            frame.clear(Color::BLUE);
            Ok(())
        }

        fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
            assert_eq!(frame.size(), vec2(100.0, 40.0));
            frame.rect(
                Rect::from_center(frame.ctx().ui_mouse_position() + 0.25, Vec2::splat(0.5)),
                Color::RED,
            );
            Ok(())
        }
    }
    for scaling in [Scaling::PixelPerfect, Scaling::Letterbox] {
        let mut game = Harness::new(config().canvas(10, 10, scaling), |_| Ok(Dot)).unwrap();
        game.resize(200, 80, 2.0);
        game.step(1).unwrap();
        assert_eq!(
            (game.ctx().to_ui(Vec2::ZERO), game.ctx().from_ui(vec2(70.0, 40.0))),
            (vec2(30.0, 0.0), Vec2::splat(10.0))
        );
        for x in [10, 100] {
            game.move_mouse(game.ctx().from_ui(vec2(x as f32 / 2.0, 20.0)));
            game.step(1).unwrap();
            let picture = game.screenshot().unwrap();
            assert_eq!([x - 1, x, x + 1].map(|x| picture.pixel(x, 40).unwrap()[0]), [0, 255, 0]);
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_entry_is_injected_recorded_and_replayed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let paste_on_v = |call: Call, ctx: &Context| {
        if matches!(call, Call::Input(Event::KeyPressed { meaning: Key::V, modifiers, .. }) if modifiers.ctrl)
        {
            ctx.window().paste();
        }
        Ok(())
    };
    let mut game = start_with(config().record(file.path()), paste_on_v);
    *game.clipboard() = "a\r\nb".into();
    game.map_key(Key::CapsLock, Key::LeftCtrl);
    game.label_key(Key::Period, 'v');
    game.press(Key::CapsLock);
    game.tap(Key::Period);
    game.compose("ni");
    game.send(Event::MouseLeft);
    game.step(2).unwrap();
    let live = game.finish().unwrap().calls;
    assert!(
        live.iter().any(|call| matches!(call, Call::Input(Event::Pasted { text, .. }) if text == "a\nb"))
    );

    let mut replay = start_with(config().replay(file.path()), paste_on_v);
    replay.run_to_end().unwrap();
    let input = replay.ctx().input();
    assert_eq!([Key::Period, Key::Minus, Key::Space].map(|key| input.label(key)), ["V", "-", "Space"]);
    assert_eq!(input.composition(), "ni");
    assert_eq!(replay.finish().unwrap().calls, live);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_cursor_is_a_shape_or_a_small_image() {
    let game = start(config());
    let (window, image) =
        (game.ctx().window(), |side: u32| Image::new(side, 1, vec![0; 4 * side as usize]).unwrap());
    assert_says(window.set_cursor_image(&image(129), 0, 0).unwrap_err(), &["[129, 1]", "128"]);
    assert_says(window.set_cursor_image(&image(8), 8, 0).unwrap_err(), &["(8, 0)"]);
    assert_eq!(game.cursor_shape(), Some(CursorShape::Arrow));
    window.set_cursor_image(&image(8), 7, 0).unwrap();
    assert_eq!(game.cursor_shape(), None);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn one_gamepad_rumbles_for_its_time() {
    let mut game = start(config());
    game.ctx().rumble(1, 7.0, 0.5);
    game.run_for(0.4).unwrap();
    assert_eq!([game.rumble_strength(0), game.rumble_strength(1)], [0.0, 1.0]);
    game.run_for(0.2).unwrap();
    assert_eq!(game.rumble_strength(1), 0.0);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_overlays_key_can_be_another_or_none() {
    for (key, after) in [(Some(Key::F1), Overlay::Compact), (None, Overlay::Off)] {
        let mut game = start(config().overlay_key(key));
        [Key::F3, Key::F3, Key::F1].into_iter().for_each(|key| game.tap(key));
        game.step(1).unwrap();
        assert_eq!(game.ctx().overlay(), after);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn pausing_in_the_background_is_changed_at_run_time_and_the_pause_never_reaches_the_game() {
    let mut game = start(config());
    game.send(Event::FocusLost);
    for (pause, updates) in [(false, 30), (true, 30), (false, 60)] {
        game.ctx().set_pause_in_background(pause);
        game.step(30).unwrap();
        assert_eq!(game.app().dts().len(), updates);
    }
    assert!(game.app().dts().iter().all(|&dt| dt < 0.017));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_voices_place_follows_the_games_clock_and_its_pauses() {
    let mut game = start(config());
    let sound = engine::Sound::load(engine::embed!("../engine/src/audio/tests/fixtures/long.ogg")).unwrap();
    let voice = game.ctx().audio().play(&sound);
    game.run_for(1.0).unwrap();
    game.send(Event::FocusLost);
    game.run_for(3.0).unwrap();
    assert_near(voice.position(), 1.0, 0.02);
    game.send(Event::FocusGained);
    game.run_for(7.1).unwrap();
    assert!(!voice.is_playing());
}

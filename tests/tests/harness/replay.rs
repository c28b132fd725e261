//! A replay gives the same game, bit for bit.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use engine::prelude::*;
use engine::{Button, GamepadAxis, GamepadButton, Harness, Image};
use tempfile::NamedTempFile;

use crate::common::{Call, Probe, assert_near, assert_says, config, start, start_with};
use crate::process::warnings;

/// Writes down all that it can read in every hook, and draws from it.
#[derive(Default)]
struct Witness {
    diary: Vec<String>,
    x: f32,
    typed: String,
    best: Option<u8>,
}

impl Witness {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let mut witness = Self { best: ctx.saves().load("best", |bytes| Ok(bytes[0]))?, ..Self::default() };
        witness.note(format_args!("start {} {:?}", ctx.seed(), witness.best.clone()), ctx);
        Ok(witness)
    }

    fn note(&mut self, what: std::fmt::Arguments, ctx: &Context) {
        let window = (ctx.window(), ctx.window().has_focus(), ctx.window().is_fullscreen(), ctx.is_paused());
        self.diary.push(format!("{what} {:?} {:?} {window:?}", ctx.time(), ctx.input()));
    }
}

impl App for Witness {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        if *event == Event::CloseRequested && ctx.input().is_down(Key::Right) {
            ctx.cancel_quit();
        }
        self.note(format_args!("{event:?}"), ctx);
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.x += ctx.input().value(Key::Right) * 20.0 * dt;
        self.typed.push_str(ctx.input().text());
        if ctx.input().was_pressed(Key::S) {
            ctx.saves().write("best", [self.x as u8])?;
            self.best = ctx.saves().load("best", |bytes| Ok(bytes[0]))?;
        }
        self.note(format_args!("update {dt:?} {:?}", self.best.clone()), ctx);
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(frame.ctx().seed() as u32));
        frame.circle(vec2(self.x, 20.0), 9.0, Color::WHITE);
        frame.text(&self.typed, frame.ctx().input().mouse_position(), 14.0, Color::YELLOW);
        self.note(format_args!("render"), frame.ctx());
        Ok(())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        ctx.saves().write("last", &self.typed)?;
        let length = ctx.saves().load("last", |bytes| Ok(bytes.len()))?;
        self.note(format_args!("exit {length:?}"), ctx);
        Ok(())
    }
}

fn witness(config: Config) -> Harness<Witness> {
    Harness::with_saves(config, &[("best", &[200])], Witness::new).unwrap()
}

fn ending(game: Harness<Witness>) -> (Image, Witness) {
    (game.screenshot().unwrap(), game.finish().unwrap())
}

/// Records `play`, then replays it for a player with other saves, seed, window and display.
fn assert_replays(config: Config, play: impl FnOnce(&mut Harness<Witness>)) {
    let file = NamedTempFile::new().unwrap();
    let mut game = witness(config.clone().seed(0x1234_5678_9abc).record(file.path()));
    play(&mut game);
    let (picture, recorded) = ending(game);

    let mut replay = Harness::new(config.size(10, 10).seed(1).replay(file.path()), Witness::new).unwrap();
    replay.set_refresh_rate(37.0).unwrap();
    replay.press(Key::Right);
    replay.send(Event::FocusLost);
    replay.stall(1.0);
    replay.run_to_end().unwrap();
    let (replayed_picture, replayed) = ending(replay);
    recorded.diary.iter().zip(&replayed.diary).for_each(|(was, is)| assert_eq!(was, is));
    assert_eq!((recorded.diary.len(), recorded.x.to_bits()), (replayed.diary.len(), replayed.x.to_bits()));
    assert!(picture == replayed_picture);
}

/// This made `version-1.rec`, with the seed 42.
fn short_session(game: &mut Harness<Witness>) {
    game.set_refresh_rate(144.0).unwrap();
    game.press(Key::Right);
    game.run_for(0.5).unwrap();
    game.type_text("hé");
    game.move_mouse(vec2(5.5, 7.25));
    game.tap(MouseButton::Left);
    game.connect_gamepad(2);
    game.move_axis(GamepadAxis::LeftY, -0.75);
    game.stall(2.0);
    game.step(1).unwrap();
    game.send(Event::CloseRequested);
    game.tap(Key::S);
    game.step(1).unwrap();
    game.send(Event::FocusLost);
    game.resize(100, 50, 1.25);
    game.step(3).unwrap();
    game.send(Event::FocusGained);
    game.step(2).unwrap();
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_session_replays_however_it_ended() {
    assert_replays(config(), short_session);
    assert_replays(config().frames(30), short_session);
    for last in [Event::CloseRequested, Event::Hidden, Event::FocusLost] {
        assert_replays(config(), |game| {
            short_session(game);
            game.send(last);
            game.step(2).unwrap();
        });
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn random_sessions_replay() {
    const BUTTONS: [Button; 5] = [
        Button::Key(Key::Right),
        Button::Key(Key::S),
        Button::Mouse(MouseButton::Left),
        Button::Gamepad(GamepadButton::East),
        Button::AxisNegative(GamepadAxis::RightY),
    ];
    const WINDOW: [Event; 4] = [Event::FocusLost, Event::FocusGained, Event::Hidden, Event::Shown];
    for seed in 0..12_u64 {
        let mut state = seed;
        let mut below = move |limit: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as u32 % limit
        };
        assert_replays(config().pause_in_background(seed % 3 != 0), |game| {
            game.step(1).unwrap();
            for _ in 0..300 {
                match below(16) {
                    0 | 1 => game.press(BUTTONS[below(5) as usize]),
                    2 => game.release(BUTTONS[below(5) as usize]),
                    3 | 4 => game.send(WINDOW[below(4) as usize].clone()),
                    5 => game.type_text("ж"),
                    6 => game.move_mouse(vec2(below(500) as f32, below(500) as f32) / 7.0),
                    7 => game.wheel(Vec2::Y),
                    8 => game.stall(below(200) as f32 / 999.0),
                    9 => game.set_refresh_rate(24.0 + below(300) as f32).unwrap(),
                    10 => game.resize(1 + below(99), 1 + below(99), 1.0 + below(5) as f32 / 4.0),
                    11 => game.ctx().window().set_fullscreen(below(2) == 0),
                    12 => game.disconnect_gamepad(0),
                    _ => game.step(below(3).into()).unwrap(),
                }
            }
        });
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_headless_run_replays_to_the_same_last_frame() {
    let (file, folder) = (NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    let mut game = witness(config().seed(77).record(file.path()));
    short_session(&mut game);
    let (picture, last) = (ending(game).0, folder.path().join("last.png"));
    engine::run(config().headless(true).replay(file.path()).screenshot(&last), Witness::new).unwrap();
    assert!(Image::load(last).unwrap() == picture);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_recording_of_version_1_keeps_replaying() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/harness/version-1.rec");
    let mut game = Harness::new(config().replay(path), Witness::new).unwrap();
    assert_eq!(game.app().best, Some(200));
    game.run_to_end().unwrap();
    let ctx = game.ctx();
    assert_eq!((ctx.seed(), ctx.time().frame_count(), ctx.size()), (42, 77, vec2(80.0, 40.0)));
    assert_eq!((ctx.input().mouse_position(), ctx.input().gamepads().next()), (vec2(5.5, 7.25), Some(2)));
    let witness = game.finish().unwrap();
    assert_eq!((witness.typed.as_str(), witness.best), ("hé", Some(12)));
    assert_near(witness.x, 20.0 * (0.5 + 0.1 + 1.0 / 144.0), 1e-4);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_recording_survives_a_panic_whole_and_leads_to_it_again() {
    let file = NamedTempFile::new().unwrap();
    let crashes = |config| {
        let play = || {
            let mut game = start_with(config, |_, ctx| match ctx.time().frame_count() {
                9 if ctx.input().is_down(Key::X) => panic!("boom"),
                _ => Ok(()),
            });
            game.press(Key::X);
            game.step(20).unwrap();
        };
        catch_unwind(AssertUnwindSafe(play)).is_err_and(|panic| panic.downcast_ref() == Some(&"boom"))
    };
    assert!(crashes(config().record(file.path())) && crashes(config().replay(file.path())));
    let warned = warnings(file.path().to_str().unwrap(), || {
        let mut mended = start(config().replay(file.path()));
        mended.run_to_end().unwrap();
        assert_eq!(mended.finish().unwrap().dts().len(), 9);
    });
    assert!(warned.is_empty(), "{warned:?}");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_killed_games_recording_plays_to_its_last_frame_with_one_warning() {
    let [file, copy] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    let mut game = start(config().record(file.path()));
    game.step(10).unwrap();
    game.move_mouse(Vec2::ONE);
    game.step(1).unwrap();
    // What a kill would leave: the file while the game still runs. A power cut may leave less.
    let bytes = fs::read(&file).unwrap();
    let (all, mut played) = (&game.app().calls, Vec::new());
    for lost in 0..8 {
        fs::write(&copy, &bytes[..bytes.len() - lost]).unwrap();
        let warned = warnings(copy.path().to_str().unwrap(), || {
            let mut replay = start(config().replay(copy.path()));
            replay.run_to_end().unwrap();
            let calls = replay.finish().unwrap().calls;
            assert!(all.starts_with(calls.strip_suffix(&[Call::Exit]).unwrap()), "{calls:?}");
            played.push(calls.len() - 1);
        });
        assert!(matches!(&warned[..], [warning] if warning.contains("cut off")), "{warned:?}");
    }
    // Each entry has at least one byte, so a lost byte costs at most one call.
    assert!(played[0] == all.len() && played[1] < all.len(), "{played:?}");
    assert!(played.is_sorted_by(|more, fewer| (*fewer..=fewer + 1).contains(more)), "{played:?}");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_dt_far_past_what_the_game_allows_is_refused_before_the_game_gets_it() {
    let (file, patient) = (NamedTempFile::new().unwrap(), || config().max_dt(40_000.0));
    let mut game = start(patient().record(file.path()));
    game.step(2).unwrap();
    game.stall(9.0 * 3600.0);
    game.step(2).unwrap();
    let dts = game.finish().unwrap().dts();
    assert!(dts[2] > 30_000.0, "{dts:?}");

    let mut replay = start(config().replay(file.path()));
    assert_says(replay.run_to_end().unwrap_err(), &["frame 3 has a dt of 324", "max_dt is 0.1 s"]);
    assert_eq!(replay.app().dts(), dts[..2]);
    start(patient().replay(file.path())).run_to_end().unwrap();
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_foreign_newer_empty_or_missing_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, reason) in [
        ("notes.txt", Some(&b"Remember to buy milk and eggs"[..]), "not a Pageflip recording"),
        ("newer.rec", Some(b"pageflip-recording\n\x7f"), "version 127"),
        ("empty.rec", Some(b""), "too short"),
        ("absent.rec", None, "cannot open"),
    ] {
        let path = folder.path().join(name);
        bytes.inspect(|bytes| fs::write(&path, bytes).unwrap());
        let error = Harness::<Probe>::new(config().replay(path), |_| unreachable!()).unwrap_err();
        assert_says(error, &[name, reason]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_game_may_read_more_saves_than_it_did_and_is_told_if_it_reads_fewer() {
    let [with_saves, without] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    witness(config().record(with_saves.path())).step(3).unwrap();
    start(config().record(without.path())).step(3).unwrap();
    let mut reads_more = Harness::new(config().replay(without.path()), Witness::new).unwrap();
    assert_eq!(reads_more.run_to_end().and_then(|()| reads_more.finish()).unwrap().best, None);
    let mut game = start(config().replay(with_saves.path()));
    let missing = game.run_to_end().and_then(|()| game.finish()).map(drop).unwrap_err();
    assert_says(missing, &["frame 0", "does not read and write its saves"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_viewer_of_a_replay_has_the_overlay_and_can_close_it() {
    let file = NamedTempFile::new().unwrap();
    let mut game = start(config().record(file.path()));
    game.tap(Key::F3);
    game.tap(Key::F3);
    game.step(10).unwrap();
    drop(game);
    let mut replay = start(config().replay(file.path()));
    replay.tap(Key::F3);
    replay.step(2).unwrap();
    assert_eq!(replay.ctx().overlay(), engine::Overlay::Compact);
    replay.send(Event::CloseRequested);
    replay.run_to_end().unwrap();
    assert_eq!(replay.finish().unwrap().dts().len(), 3);
}

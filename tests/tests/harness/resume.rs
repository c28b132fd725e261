//! Running through a recording, and playing on.

use std::cell::Cell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::prelude::*;
use engine::{GamepadButton, Harness, Job, Parsed, RenderTarget, TouchControls, TouchPhase};
use tempfile::TempDir;

use crate::common::{Call, assert_near, assert_says, config, start, start_with};
use crate::process::{in_child, warnings};

thread_local!(static AT_EXIT: Cell<(f32, u32)> = const { Cell::new((0.0, 0)) });

/// Its state is in its fields, in what `render` has counted, and in a target.
struct Painter {
    speed: f32,
    x: f32,
    renders: u32,
    trail: RenderTarget,
    job: Job<u32>,
    got_at: Option<u64>,
    /// In which form it carries its state over, if at all.
    format: Option<u8>,
}

fn painter(speed: f32, format: Option<u8>) -> impl Fn(&mut Context) -> AppResult<Painter> {
    move |ctx| {
        let (trail, job) = (RenderTarget::new(ctx, 64, 48)?, ctx.spawn(|| Ok(7)));
        Ok(Painter { speed, x: 0.0, renders: 0, trail, job, got_at: None, format })
    }
}

impl App for Painter {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.x += self.speed * dt * (0.25 + ctx.input().value(Key::Right));
        self.got_at = self.got_at.or(self.job.take().map(|_| ctx.time().frame_count()));
        if ctx.input().was_pressed(Key::S) {
            ctx.saves().write("x", self.x.to_string())?;
            ctx.rumble(0, 1.0, 5.0);
        }
        Ok(ctx.check_state(self.x.to_bits())?)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.renders += 1;
        frame.with_target(&self.trail).circle(vec2(self.x, (self.renders % 48) as f32), 2.0, Color::RED);
        frame.sprite(self.trail.texture(), Vec2::ZERO);
        frame.text(&self.renders.to_string(), Vec2::ZERO, 12.0, Color::WHITE);
        Ok(())
    }

    fn exit(&mut self, _: &mut Context) -> AppResult {
        AT_EXIT.set((self.x, self.renders));
        Ok(())
    }

    fn save_state(&self) -> Option<Vec<u8>> {
        Some([&[self.format?][..], &self.x.to_le_bytes()].concat())
    }

    fn load_state(&mut self, _: &mut Context, bytes: &[u8]) -> AppResult {
        self.x = f32::from_le_bytes(
            bytes.strip_prefix(self.format.as_slice()).ok_or("another format")?.try_into()?,
        );
        Ok(())
    }
}

fn paint(config: Config, speed: f32) -> Harness<Painter> {
    Harness::new(config, painter(speed, None)).unwrap()
}

fn first_half(game: &mut Harness<Painter>) {
    game.step(20).unwrap();
    game.press(Key::Right);
    game.resize(80, 60, 1.0);
    game.tap(Key::S);
    game.step(40).unwrap();
    game.release(Key::Right);
    game.step(40).unwrap();
}

fn recorded(folder: &TempDir) -> std::path::PathBuf {
    let mut game = paint(config().record(folder.path().join("run.rec")), 20.0);
    first_half(&mut game);
    game.finish().unwrap();
    folder.path().join("run.rec")
}

fn state(game: &Harness<Painter>) -> impl PartialEq + std::fmt::Debug + use<> {
    let (Painter { x, renders, got_at, .. }, time) = (game.app(), game.ctx().time());
    (*x, *renders, *got_at, time.frame_count(), time.elapsed(), game.screenshot().unwrap())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_resumed_run_is_an_unbroken_one_and_records_the_whole_even_over_its_own_file() {
    let (folder, mut unbroken) = (TempDir::new().unwrap(), paint(config(), 20.0));
    let file = recorded(&folder);
    let mut resumed = paint(config().resume(&file).record(&file), 20.0);
    first_half(&mut unbroken);
    assert_eq!(state(&resumed), state(&unbroken));
    assert_eq!((resumed.rumble_strength(0), resumed.ctx().stats().frames().len()), (0.0, 0));
    for game in [&mut unbroken, &mut resumed] {
        game.press(Key::Right);
        game.step(30).unwrap();
    }
    assert_eq!(state(&resumed), state(&unbroken));
    resumed.finish().unwrap();

    let mut replay = paint(config().replay(&file), 20.0);
    replay.run_to_end().unwrap();
    assert_eq!(state(&replay), state(&unbroken));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn frames_count_from_the_recordings_first_and_the_last_of_them_is_seen() {
    let folder = TempDir::new().unwrap();
    let (file, mut unbroken) = (recorded(&folder), paint(config(), 20.0));
    let whole = fs::read(&file).unwrap();
    unbroken.step(15).unwrap();
    for config in [config().resume(&file).record(&file).frames(15), config().replay(&file).go_to(15)] {
        assert_eq!(state(&paint(config, 20.0)), state(&unbroken));
    }
    assert_eq!(fs::read(&file).unwrap(), whole, "it was never played on");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_key_is_stuck_and_the_end_of_the_run_is_not_run_again() {
    // In a process of its own, so that every warning in the log is this test's.
    let name = "resume::no_key_is_stuck_and_the_end_of_the_run_is_not_run_again";
    let Some(folder) = in_child(name, &[]) else { return };
    let file = folder.join("run.rec");
    let save_at_exit = |call, ctx: &Context| match call {
        Call::Exit => Ok(ctx.saves().write("best", "1")?),
        _ => Ok(()),
    };
    let mut game = start_with(config().record(&file), save_at_exit);
    game.press(Key::Right);
    game.connect_gamepad(1);
    game.step(10).unwrap();
    game.send(Event::CloseRequested);
    game.run_to_end().unwrap();
    game.finish().unwrap();

    let mut resumed = None;
    let said = warnings("", || resumed = Some(start_with(config().resume(&file), save_at_exit)));
    let mut game = resumed.unwrap();
    assert_eq!((game.ctx().time().frame_count(), said), (10, Vec::new()));
    game.step(5).unwrap();
    assert!(game.is_running() && !game.ctx().input().is_down(Key::Right));
    assert_eq!((game.ctx().input().gamepads().count(), game.ctx().time().frame_count()), (0, 15));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_game_that_no_longer_fits_goes_live_there_and_says_why() {
    let folder = TempDir::new().unwrap();
    let (file, mut game) = (recorded(&folder), None);
    let whole = fs::read(&file).unwrap();
    let said =
        warnings("Live from frame 2,", || game = Some(paint(config().resume(&file).record(&file), 30.0)));
    assert_says(said.concat(), &["state is not as it was recorded"]);
    game.as_mut().unwrap().step(10).unwrap();
    assert_eq!(game.unwrap().ctx().time().frame_count(), 12);
    assert!(fs::read(&file).unwrap() == whole, "nobody has played on, so the edit can be undone");

    let said = warnings("a job is missing", || assert!(start(config().resume(&file)).is_running()));
    assert_says(said.concat(), &["Live from frame 0,"]);

    let mut damaged = fs::read(&file).unwrap();
    // Near the end, so that the damage is in a frame and not in the header.
    let byte = damaged.len() * 3 / 4;
    damaged[byte] ^= 1;
    fs::write(&file, damaged).unwrap();
    let said = warnings("since the recording is damaged", || {
        assert!(paint(config().resume(&file), 20.0).is_running())
    });
    assert_eq!(said.len(), 1);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_run_that_failed_resumes_a_second_before() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("run.rec");
    for (panics, hook) in [(true, Call::Render), (false, Call::Render), (true, Call::Update(0.0))] {
        let fail = move |call: Call, ctx: &Context| {
            let is_due = ctx.time().frame_count() == 200
                && std::mem::discriminant(&call) == std::mem::discriminant(&hook);
            assert!(!(is_due && panics));
            if is_due { Err("no".into()) } else { Ok(()) }
        };
        let mut game = start_with(config().record(&file), fail.clone());
        assert!(!matches!(catch_unwind(AssertUnwindSafe(|| game.step(300))), Ok(Ok(()))));
        drop(game);
        assert_eq!(start_with(config().resume(&file), fail).ctx().time().frame_count(), 140);
    }
}

struct Gravity(Parsed<u32>, Vec<u32>);

impl App for Gravity {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        self.1.push(*self.0.get());
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_watched_file_gives_its_first_contents_and_as_edited_wins_over_the_recording() {
    let folder = TempDir::new().unwrap();
    let [file, recording] = ["gravity.txt", "run.rec"].map(|name| folder.path().join(name));
    let start = |config: Config| {
        let parse = |file: &engine::Asset| Ok(file.read_text()?.parse()?);
        Harness::new(config, |ctx| Ok(Gravity(ctx.watch(&file).parsed(parse)?, Vec::new())))
    };
    fs::write(&file, "heavy").unwrap();
    assert_says(start(config()).unwrap_err(), &["gravity.txt: invalid digit"]);
    fs::write(&file, "1").unwrap();
    let mut game = start(config().record(&recording)).unwrap();
    for bytes in ["", "2"] {
        game.change_watched(&file, bytes);
        game.step(1).unwrap();
    }
    assert_eq!(game.finish().unwrap().1, [1, 2]);
    fs::write(&file, "3").unwrap();
    assert_eq!(start(config().resume(&recording)).unwrap().app().1, [3, 3]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_resumed_game_counts_on_from_its_recordings_saves_and_knows_its_folder_from_the_start() {
    let name =
        "resume::a_resumed_game_counts_on_from_its_recordings_saves_and_knows_its_folder_from_the_start";
    let Some(home) = in_child(name, &[]) else { return };
    let count = |call: Call, ctx: &Context| {
        let parse = |bytes: &[u8]| Ok(str::from_utf8(bytes)?.parse::<u64>()?);
        if matches!(call, Call::Update(_)) {
            ctx.saves().update("a", parse, |count| (count.unwrap_or(0) + 1).to_string())?;
            ctx.saves().update_in_background("b", parse, |count| (count.unwrap_or(0) + 1).to_string())?;
        } else if call == Call::Exit {
            assert_eq!([ctx.saves().load("a", parse)?, ctx.saves().load("b", parse)?], [Some(12); 2]);
        }
        Ok(())
    };
    start_with(config().record("run.rec"), count).step(10).unwrap();
    let real = home.join("probe");
    engine::run(config().id("probe").headless(true).resume("run.rec").frames(12), move |ctx| {
        assert_eq!(ctx.saves().folder(), Some(&*real));
        Ok(crate::common::Probe::new(count))
    })
    .unwrap();
    assert!(!home.join("probe").exists());
}

/// Version 0.3.0 made it under `cargo pageflip dev`: 121 frames at a speed of 24, an edit, and 60 more at 48.
#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_recording_of_version_3_plays_from_the_state_that_was_loaded() {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/harness/version-3.rec");
    for config in [config().replay(&file), config().resume(&file)] {
        let mut game = Harness::new(config, painter(48.0, Some(1))).unwrap();
        while game.is_running() && game.ctx().time().frame_count() < 181 {
            game.step(1).unwrap();
        }
        assert_near(game.app().x, 24.0, 1e-3);
        assert_near(game.ctx().time().elapsed(), 3.0, 1e-6);
    }
    let refusal = Harness::new(config().replay(&file), painter(48.0, Some(2))).unwrap_err();
    assert_says(refusal, &["version-3.rec", "another format"]);
}

#[test]
#[cfg(debug_assertions)]
#[ignore = "needs OpenGL; run tests/run"]
fn in_development_a_games_own_state_is_carried_over_or_else_it_is_replayed() {
    let name = "resume::in_development_a_games_own_state_is_carried_over_or_else_it_is_replayed";
    let Some(_) = in_child(name, &[("ENGINE_DEV", ".")]) else { return };
    let run = |frames, speed, format| {
        engine::run(config().headless(true).frames(frames), painter(speed, Some(format))).unwrap();
        AT_EXIT.get()
    };
    let (x, _) = run(121, 24.0, 1);
    let (further, renders) = run(181, 48.0, 1);
    assert!((further - x - 12.0).abs() < 1e-3 && renders == 60, "{x}, {further}, {renders}");
    let said = warnings("another format", || assert_eq!(run(100, 24.0, 2).1, 100));
    assert_says(said.concat(), &["Replayed from the start"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_player_gets_the_controls_with_no_thumb_on_them() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let open = |config: Config| {
        let start = |ctx: &mut Context| {
            ctx.set_touch_controls(
                TouchControls::new().stick([Key::A, Key::D, Key::W, Key::S]).button("", GamepadButton::South),
            );
            Ok(crate::common::Probe::new(|_, _| Ok(())))
        };
        Harness::new(config.size(800, 400), start).unwrap()
    };
    let held = |game: &Harness<_>| {
        [game.ctx().input().value(Key::D), game.ctx().input().value(GamepadButton::South)]
    };
    let mut game = open(config().record(file.path()));
    game.touch(1, TouchPhase::Began, vec2(140.0, 325.0));
    game.touch(2, TouchPhase::Began, vec2(750.0, 350.0));
    game.step(5).unwrap();
    assert_eq!(held(&game), [1.0; 2]);
    drop(game);
    assert_eq!(held(&open(config().resume(file.path()))), [0.0; 2]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replay_pauses_steps_and_goes_to_a_frame() {
    let folder = TempDir::new().unwrap();
    let mut game = paint(config().replay(recorded(&folder)), 20.0);
    let mut frame_after = |keys: &[Key], text: &str| {
        game.type_text(text);
        keys.iter().for_each(|&key| game.tap(key));
        game.step(5).unwrap();
        game.ctx().time().frame_count()
    };
    let frames = [
        frame_after(&[], ""),
        frame_after(&[Key::F6], ""),
        frame_after(&[Key::F7], ""),
        frame_after(&[Key::Enter], "70"),
        frame_after(&[Key::F6], ""),
    ];
    assert_eq!(frames, [5, 5, 6, 70, 75]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replay_is_timed_as_it_runs_also_headless() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("run.rec");
    let mut game = start(config().record(&file));
    game.step(10).unwrap();
    game.stall(0.09);
    game.step(20).unwrap();
    game.finish().unwrap();
    let mut replay = start_with(config().replay(&file), |call, ctx| {
        if call == Call::Render && ctx.time().frame_count() == 20 {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        Ok(())
    });
    replay.run_to_end().unwrap();
    let (stats, worst) = (replay.ctx().stats(), replay.ctx().stats().worst_hitches().next().unwrap());
    assert!(worst.frame.number == 20 && worst.frame.render >= 1.0, "{worst}");
    assert!(stats.frames().all(|frame| frame.total >= frame.update + frame.render && frame.total > 0.0));
}

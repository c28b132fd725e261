//! Jobs, watched files, and a replay that goes another way.

use engine::prelude::*;
use engine::{Font, Harness, Image, Job, Watched};

use crate::common::*;

/// Notes the frame on which its job was done.
struct Waiting<T>(Job<T>, Option<(u64, engine::Result<T>)>);

impl<T> App for Waiting<T> {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        if let Some(outcome) = self.0.take() {
            assert!(self.1.replace((ctx.time().frame_count(), outcome)).is_none());
        }
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

fn waiting<T>(config: Config, job: impl FnOnce(&Context) -> Job<T>) -> Harness<Waiting<T>> {
    Harness::new(config, |ctx| Ok(Waiting(job(ctx), None))).unwrap()
}

fn outcome<T>(job: impl FnOnce(&Context) -> Job<T>) -> engine::Result<T> {
    let mut game = waiting(config(), job);
    game.step(2).unwrap();
    game.finish().unwrap().1.unwrap().1
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_job_gives_its_value_its_error_or_its_panic() {
    outcome(|ctx| ctx.spawn(|| Ok(Font::load("tests/pictures/fixtures/squares.otf")?))).unwrap();
    assert!(matches!(
        outcome(|ctx| ctx.spawn(|| Ok(engine::Sound::load("absent.wav")?))),
        Err(engine::Error::NotFound { .. })
    ));
    assert_says(
        outcome(|ctx| Texture::load_in_background(ctx, "Cargo.toml")).unwrap_err(),
        &["Cargo.toml", "PNG"],
    );
    assert_says(
        outcome::<()>(|ctx| ctx.spawn(|| panic!("at level {}", 7))).unwrap_err(),
        &["job", "panicked: at level 7"],
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_texture_from_the_background_is_the_same_texture() {
    let (file, mut random) = (tempfile::NamedTempFile::new().unwrap(), fastrand::Rng::with_seed(1));
    Image::new(301, 700, (0..4 * 301 * 700).map(|_| random.u8(..)).collect())
        .unwrap()
        .save_png(file.path())
        .unwrap();
    struct Both(Texture, Job<Texture>, bool);
    impl App for Both {
        fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
            if let Some(texture) = self.1.take() {
                (self.0, self.2) = (texture?, true);
            }
            Ok(())
        }

        fn render(&mut self, frame: &mut Frame) -> AppResult {
            frame.sprite(&self.0, Vec2::ZERO);
            Ok(())
        }
    }
    let both = |ctx: &mut Context| {
        Ok(Both(Texture::load(ctx, file.path())?, Texture::load_in_background(ctx, file.path()), false))
    };
    let mut game = Harness::new(config().size(301, 700), both).unwrap();
    let pictures = [true, false].map(|hold| {
        game.hold_jobs(hold);
        game.step(1).unwrap();
        assert_eq!(game.app().2, !hold);
        game.screenshot().unwrap()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replay_gets_a_job_on_its_recorded_frame() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut live = waiting(config().record(file.path()), |ctx| ctx.spawn(|| Ok(7)));
    for (hold, frames) in [(true, 11), (false, 5)] {
        live.hold_jobs(hold);
        live.step(frames).unwrap();
    }
    assert!(matches!(live.finish().unwrap().1, Some((12, Ok(7)))));

    let mut replay = waiting(config().replay(file.path()), |ctx| ctx.spawn(|| Ok(7)));
    replay.run_to_end().unwrap();
    assert!(matches!(replay.finish().unwrap().1, Some((12, Ok(7)))));
    assert_says(
        start(config().replay(file.path())).run_to_end().unwrap_err(),
        &["another way at frame 11", "job"],
    );
}

struct Gravity(Watched, u32);

impl App for Gravity {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        self.1 = self.0.reload(|file| Ok(file.read_text()?.trim().parse()?)).unwrap_or(self.1);
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_watched_file_follows_the_disk_keeps_the_last_good_save_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let [file, tape] = ["gravity.txt", "run.rec"].map(|name| folder.path().join(name));
    std::fs::write(&file, "1").unwrap();
    let start = |config: Config| Harness::new(config, |ctx| Ok(Gravity(ctx.watch(&file), 1))).unwrap();
    let (mut game, mut shipped) =
        (start(config().hot_reload(true).record(&tape)), start(config().hot_reload(false)));
    for (saved, gravity, shows_error) in
        [("20", 20, false), ("heavy", 20, true), ("\u{feff}300\r\n", 300, false)]
    {
        std::fs::write(&file, saved).unwrap();
        game.run_for(0.3).unwrap();
        assert_eq!(
            (game.app().1, game.screenshot().unwrap().pixel(0, 47) != Some([0, 0, 0, 255])),
            (gravity, shows_error)
        );
    }
    shipped.run_for(0.3).unwrap();
    assert_eq!(shipped.app().1, 1);
    game.change_watched(&file, "4");
    game.step(1).unwrap();
    assert_eq!(game.finish().unwrap().1, 4);

    let mut replay = start(config().replay(&tape));
    replay.run_to_end().unwrap();
    assert_eq!(replay.app().1, 4);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replay_that_goes_another_way_names_the_frame() {
    let [checked, unchecked] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let checking = |config: Config, wrong_from: u64| {
        start_with(config, move |call, ctx| match call {
            Call::Update(_) => Ok(ctx.check_state(("score", ctx.time().frame_count() >= wrong_from))?),
            _ => Ok(()),
        })
    };
    checking(config().record(checked.path()), 99).step(20).unwrap();
    start(config().record(unchecked.path())).step(20).unwrap();
    let replay = |mut game: Harness<Probe>| {
        game.run_to_end().and_then(|()| game.finish()).map(|probe| probe.dts().len())
    };
    assert_eq!(replay(checking(config().replay(checked.path()), 99)).unwrap(), 20);
    assert_says(
        replay(checking(config().replay(checked.path()), 13)).unwrap_err(),
        &["another way at frame 13"],
    );
    // A game may gain its checks, or lose them.
    assert_eq!(replay(checking(config().replay(unchecked.path()), 13)).unwrap(), 20);
    assert_eq!(replay(start(config().replay(checked.path()))).unwrap(), 20);

    let quitting = start_with(config().replay(unchecked.path()), |_, ctx| {
        if ctx.time().frame_count() == 5 {
            ctx.quit();
        }
        Ok(())
    });
    assert_says(replay(quitting).unwrap_err(), &["at frame 5", "quit before"]);
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_state_that_is_checked_on_exit_is_compared_too() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ending_with = |config: Config, score: u32| {
        start_with(config, move |call, ctx| match call {
            Call::Exit => Ok(ctx.check_state(score)?),
            _ => Ok(ctx.check_state("every other hook")?),
        })
    };
    let mut recorded = ending_with(config().record(file.path()), 7);
    recorded.step(3).and_then(|()| recorded.finish()).unwrap();
    let replay = |score| {
        let mut game = ending_with(config().replay(file.path()), score);
        game.run_to_end().and_then(|()| game.finish()).map(drop)
    };
    replay(7).unwrap();
    assert_says(replay(8).unwrap_err(), &["another way at frame 3"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_ending_waits_for_a_job_that_has_begun() {
    let (sender, told) = std::sync::mpsc::channel();
    let work = move || {
        sender.send("begun")?;
        std::thread::sleep(std::time::Duration::from_millis(200));
        Ok(sender.send("done")?)
    };
    let game = waiting(config(), |ctx| ctx.spawn(work));
    assert_eq!(told.recv(), Ok("begun"));
    game.finish().unwrap();
    assert_eq!(told.try_recv(), Ok("done"));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_jobs_of_a_games_last_moment_are_run() {
    let (sender, done) = std::sync::mpsc::channel();
    let mut game = start(config());
    game.step(1).unwrap();
    let jobs = [(); 64].map(|()| sender.clone()).map(|sender| game.ctx().spawn(move || Ok(sender.send(())?)));
    game.finish().unwrap();
    assert_eq!(done.try_iter().count(), jobs.len());
}

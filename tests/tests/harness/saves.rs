//! Saves in memory, and in a player's real folder.

use engine::{Context, Harness};

use crate::common::*;

fn best(ctx: &Context) -> engine::Result<Option<u32>> {
    ctx.saves().load("best", |bytes| Ok(str::from_utf8(bytes)?.parse()?))
}

fn add_one(ctx: &Context) -> engine::Result<()> {
    ctx.saves().update(
        "best",
        |bytes| Ok(str::from_utf8(bytes)?.parse()?),
        |best: Option<u32>| (best.unwrap_or(0) + 1).to_string(),
    )
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_update_replays_also_where_the_recorded_game_only_wrote() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let play = |config, save: fn(&Context) -> engine::Result<()>| {
        let mut game =
            start_with(config, move |call, ctx| if call == Call::Render { Ok(save(ctx)?) } else { Ok(()) });
        game.step(3).unwrap();
        game.finish().unwrap().calls
    };
    for recorded_with in [add_one, |ctx: &Context| ctx.saves().write("best", "1")] {
        assert_eq!(
            play(config().record(file.path()), recorded_with),
            play(config().replay(file.path()), add_one)
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_harness_has_saves_of_its_own() {
    let veteran =
        Harness::with_saves(config(), &[("best", b"12")], |_| Ok(Probe::new(|_, _| Ok(())))).unwrap();
    let novice = start(config());
    assert_eq!((best(veteran.ctx()).unwrap(), best(novice.ctx()).unwrap()), (Some(12), None));
    veteran.ctx().saves().write("best", "13").unwrap();
    assert_eq!((best(veteran.ctx()).unwrap(), best(novice.ctx()).unwrap()), (Some(13), None));
    assert_eq!(veteran.ctx().saves().folder(), None);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_bad_name_or_bad_contents_is_an_error_that_names_the_save() {
    let game = start(config());
    assert_says(game.ctx().saves().write("levels/1", "").unwrap_err(), &["levels/1", "plain file name"]);
    game.ctx().saves().write("best", "many").unwrap();
    assert_says(best(game.ctx()).unwrap_err(), &["best", "invalid digit"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replay_lets_a_game_read_one_more_save_and_never_hands_it_anothers_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let play = |config, saves: &[(&str, &[u8])], names: &'static [&str]| {
        let read = move |call, ctx: &Context| {
            for &name in names.iter().filter(|_| call == Call::Render) {
                assert_eq!(
                    ctx.saves().load(name, |bytes| Ok(bytes.len()))?,
                    (name == "options").then_some(4)
                );
            }
            Ok(())
        };
        let mut game = Harness::with_saves(config, saves, |_| Ok(Probe::new(read)))?;
        game.step(3).and_then(|()| game.finish()).map(drop)
    };
    play(config().record(file.path()), &[("options", b"loud")], &["options"]).unwrap();
    play(config().replay(file.path()), &[], &["world", "options", "options"]).unwrap();
    assert_says(play(config().replay(file.path()), &[], &["world"]).unwrap_err(), &["frame 1", "options"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_save_that_could_not_be_loaded_is_refused() {
    let game = start(config());
    game.ctx().saves().write("best", "7").unwrap();
    assert_says(game.ctx().saves().write("best", vec![0; (1 << 30) + 1]).unwrap_err(), &["best", "limit"]);
    assert_eq!(best(game.ctx()).unwrap(), Some(7));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_save_is_not_written_inside_its_own_update() {
    let game = start(config());
    let inner = |_| add_one(game.ctx()).unwrap_err().to_string();
    game.ctx().saves().update("best", |_| Ok(()), inner).unwrap();
    let said = game.ctx().saves().load("best", |bytes| Ok(String::from_utf8(bytes.into())?)).unwrap();
    assert_says(said.unwrap(), &["best", "inside its own update"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn saves_are_listed_and_removed_and_a_replay_sees_the_same() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let play = |config, saves: &[(&str, &[u8])]| {
        let menu = |ctx: &mut Context| {
            assert_eq!(ctx.saves().list()?, ["best", "slot 2"]);
            ctx.saves().update_in_background("slot 1", |_| Ok(()), |_| "")?;
            ctx.saves().remove("best")?;
            ctx.saves().remove("absent")?;
            assert_says(ctx.saves().remove("../best").unwrap_err(), &["../best", "plain file name"]);
            assert_eq!(ctx.saves().list()?, ["slot 1", "slot 2"]);
            assert_eq!(best(ctx)?, None);
            Ok(Probe::new(|_, _| Ok(())))
        };
        let mut game = Harness::with_saves(config, saves, menu).unwrap();
        game.step(1).and_then(|()| game.finish()).unwrap();
    };
    play(config().record(file.path()), &[("slot 2", b""), ("best", b"7")]);
    play(config().replay(file.path()), &[]);
    play(config().resume(file.path()), &[("slot 9", b"")]);
}

/// On macOS no variable moves only this folder.
#[cfg(not(target_os = "macos"))]
mod real {
    use std::cell::Cell;
    use std::fs;
    use std::path::Path;
    use std::rc::Rc;

    use engine::Config;

    use super::*;
    use crate::process::in_child;

    /// Reads the best score at the start and writes the next at the end. Returns what it read.
    fn play(config: Config) -> Result<Option<u32>, String> {
        let read = Rc::new(Cell::new(Ok(None)));
        let noted = Rc::clone(&read);
        engine::run(config.id("probe").headless(true).frames(3), move |ctx| {
            let best = best(ctx).map_err(|error| error.to_string());
            let next = best.clone().ok().flatten().unwrap_or(0) + 1;
            noted.set(best);
            Ok(Probe::new(move |call, ctx| match call {
                Call::Exit => Ok(ctx.saves().write("best", next.to_string())?),
                _ => Ok(()),
            }))
        })
        .unwrap();
        read.replace(Ok(None))
    }

    /// Each file as `name=contents`.
    fn files(home: &Path) -> Vec<String> {
        let entries = fs::read_dir(home.join("probe")).into_iter().flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            format!("{}={}", entry.file_name().display(), fs::read_to_string(entry.path()).unwrap())
        };
        // Windows locks through a file.
        let mut files: Vec<_> = entries.filter(|entry| entry.file_name() != ".lock").map(describe).collect();
        files.sort();
        files
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_save_outlasts_the_run_and_an_unreadable_one_is_kept() {
        let name = "saves::real::a_save_outlasts_the_run_and_an_unreadable_one_is_kept";
        let Some(home) = in_child(name, &[]) else { return };
        assert_eq!([play(config()), play(config())], [Ok(None), Ok(Some(1))]);
        assert_eq!(files(&home), ["best=2"]);
        for damage in ["lots", "more"] {
            fs::write(home.join("probe/best"), damage).unwrap();
            assert_says(play(config()).unwrap_err(), &["best", "invalid digit"]);
        }
        assert_eq!(files(&home), ["best.unreadable-1=lots", "best.unreadable-2=more", "best=1"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_list_has_only_saves_and_only_a_live_game_removes_real_ones() {
        let name = "saves::real::a_list_has_only_saves_and_only_a_live_game_removes_real_ones";
        let Some(home) = in_child(name, &[("ENGINE_HEADLESS", "1")]) else { return };
        fs::create_dir_all(home.join("probe/folder")).unwrap();
        let others = [".saving-a-1", "a.unreadable-1", "crash-0000000000007.log", "crash-no-display.log"];
        for name in ["b", "a", "crash-site.log"].iter().chain(&others) {
            fs::write(home.join("probe").join(name), "").unwrap();
        }
        let remove_a = |config: Config| {
            let start = |ctx: &mut Context| {
                assert_eq!(ctx.saves().list()?, ["a", "b", "crash-site.log"]);
                ctx.saves().remove("a")?;
                assert_eq!(ctx.saves().list()?, ["b", "crash-site.log"]);
                assert_eq!(ctx.saves().load("a", |_| Ok(()))?, None);
                Ok(Probe::new(|_, _| Ok(())))
            };
            engine::run(config.id("probe").frames(2), start).unwrap();
            home.join("probe/a").exists()
        };
        assert!(remove_a(config().read_env(true).headless(false).record("run.rec")), "a smoke test");
        assert!(remove_a(config().headless(true).resume("run.rec")));
        assert!(!remove_a(config().headless(true)));
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn no_call_waits_for_another_saves_write_in_the_background() {
        let name = "saves::real::no_call_waits_for_another_saves_write_in_the_background";
        let Some(home) = in_child(name, &[]) else { return };
        engine::run(config().id("probe").headless(true).frames(1), |ctx| {
            let (release, released) = std::sync::mpsc::channel();
            let slow = move |_| format!("{:?}", released.recv_timeout(std::time::Duration::from_secs(30)));
            ctx.saves().update_in_background("a room", |_| Ok(()), slow)?;
            ctx.saves().update_in_background("best", |_| Ok(()), |_| "1")?;
            assert_eq!(best(ctx)?, Some(1));
            add_one(ctx)?;
            ctx.saves().write("other", "")?;
            ctx.saves().update_in_background("other", |_| Ok(()), |_| "")?;
            ctx.saves().remove("other")?;
            assert_eq!(ctx.saves().list()?, ["a room", "best"]);
            release.send(())?;
            Ok(Probe::new(|_, _| Ok(())))
        })
        .unwrap();
        assert_eq!(files(&home), ["a room=Ok(())", "best=2"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_save_that_a_second_parser_reads_is_not_set_aside() {
        let name = "saves::real::a_save_that_a_second_parser_reads_is_not_set_aside";
        let Some(home) = in_child(name, &[]) else { return };
        engine::run(config().id("probe").headless(true).frames(1), |ctx| {
            ctx.saves().write("best", "old format")?;
            assert!(best(ctx).is_err());
            let length = ctx.saves().load("best", |bytes| Ok(bytes.len()))?.unwrap();
            ctx.saves().write("best", length.to_string())?;
            Ok(Probe::new(|_, _| Ok(())))
        })
        .unwrap();
        assert_eq!(files(&home), ["best=10"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_save_in_the_background_is_tried_again_and_keeps_a_file_that_a_load_could_not_read() {
        let name = "saves::real::a_save_in_the_background_is_tried_again_and_keeps_a_file_that_a_load_could_not_read";
        let Some(home) = in_child(name, &[]) else { return };
        let file = home.join("probe/best");
        engine::run(config().id("probe").headless(true).frames(1), move |ctx| {
            ctx.saves().write("best", "newer")?;
            let writable = fs::metadata(&file)?.permissions();
            let mut read_only = writable.clone();
            read_only.set_readonly(true);
            fs::set_permissions(&file, read_only)?;
            assert!(best(ctx).is_err());
            ctx.saves().update_in_background("best", |_| Ok(()), |_| "5")?;
            assert!(best(ctx).is_err());
            fs::set_permissions(&file, writable)?;
            Ok(Probe::new(|_, _| Ok(())))
        })
        .unwrap();
        assert_eq!(files(&home), ["best.unreadable-1=newer", "best=5"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_resumed_game_has_its_recordings_saves_and_never_writes_the_real_ones() {
        let name = "saves::real::a_resumed_game_has_its_recordings_saves_and_never_writes_the_real_ones";
        let Some(home) = in_child(name, &[]) else { return };
        play(config()).unwrap();
        let recorded = play(config().record("run.rec"));
        fs::write(home.join("probe/best"), "900").unwrap();
        assert_eq!(play(config().resume("run.rec").go_to(1)), recorded);
        assert_eq!(files(&home), ["best=900"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn copies_of_a_game_that_update_one_save_lose_nothing() {
        let Some(home) = in_child("saves::real::copies_of_a_game_that_update_one_save_lose_nothing", &[])
        else {
            return;
        };
        let copy = || {
            engine::run(config().id("probe").headless(true).frames(20), |_| {
                Ok(Probe::new(|call, ctx| match call {
                    Call::Render => Ok(add_one(ctx)?),
                    _ => Ok(()),
                }))
            })
        };
        for copy in [(); 3].map(|()| std::thread::spawn(copy)) {
            copy.join().unwrap().unwrap();
        }
        assert_eq!(fs::read_to_string(home.join("probe/best")).unwrap(), "60");
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn a_smoke_test_reads_the_real_saves_and_writes_to_memory() {
        let name = "saves::real::a_smoke_test_reads_the_real_saves_and_writes_to_memory";
        let Some(home) = in_child(name, &[("ENGINE_HEADLESS", "1")]) else { return };
        play(config()).unwrap();
        engine::run(config().id("probe").read_env(true).headless(false).frames(1), |ctx| {
            add_one(ctx)?;
            assert_eq!((best(ctx)?, ctx.saves().folder()), (Some(2), None));
            Ok(Probe::new(|_, _| Ok(())))
        })
        .unwrap();
        assert_eq!(files(&home), ["best=1"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn updates_nest_and_those_in_the_background_keep_their_order_and_outlast_a_panic() {
        let name =
            "saves::real::updates_nest_and_those_in_the_background_keep_their_order_and_outlast_a_panic";
        let Some(home) = in_child(name, &[]) else { return };
        let start = |ctx: &mut Context| -> engine::AppResult<Probe> {
            let parse = |bytes: &[u8]| Ok(str::from_utf8(bytes)?.parse::<u32>()?);
            let add_fifty = || {
                (0..50).try_for_each(|_| {
                    ctx.saves()
                        .update_in_background("best", parse, |best| (best.unwrap_or(0) + 1).to_string())
                })
            };
            ctx.saves().write("best", "damaged")?;
            add_fifty()?;
            ctx.saves().update("outer", |_| Ok(()), |_| format!("{:?}", add_one(ctx)))?;
            add_fifty()?;
            panic!("the game crashes")
        };
        let config = config().id("probe").headless(true).crash_log(false);
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| engine::run(config, start))).is_err()
        );
        assert_eq!(files(&home), ["best.unreadable-1=damaged", "best=101", "outer=Ok(())"]);
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn replays_and_harnesses_never_touch_the_real_folder() {
        let name = "saves::real::replays_and_harnesses_never_touch_the_real_folder";
        let Some(home) = in_child(name, &[]) else { return };
        fs::create_dir(home.join("probe")).unwrap();
        for contents in ["41", "damaged"] {
            fs::write(home.join("probe/best"), contents).unwrap();
            let recorded = play(config().record("run.rec"));
            fs::write(home.join("probe/best"), "900").unwrap();
            let before = files(&home);

            assert_eq!(play(config().replay("run.rec")), recorded, "an error reads the same too");
            let game = start(config().id("probe"));
            assert_eq!(best(game.ctx()).unwrap(), None);
            game.ctx().saves().write("best", "5").unwrap();
            assert_eq!(files(&home), before);
        }
    }
}

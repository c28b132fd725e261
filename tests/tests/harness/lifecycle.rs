//! How a game starts and ends.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use engine::{AppResult, Config, Context, Error, Event, Key};

use crate::common::Call::{Exit, Input, Render, Update};
use crate::common::*;

/// A headless run's result and calls.
fn run(config: Config, react: fn(Call, &Context) -> AppResult) -> (engine::Result<()>, Vec<Call>) {
    let calls = Rc::new(RefCell::new(Vec::new()));
    let noted = Rc::clone(&calls);
    let mut probe = Some(Probe::new(move |call, ctx| {
        noted.borrow_mut().push(call.clone());
        react(call, ctx)
    }));
    (engine::run(config.headless(true), move |_| Ok(probe.take().unwrap())), calls.take())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_frame_limit_ends_a_run_in_order() {
    let (result, calls) = run(config().frames(2), |_, _| Ok(()));
    result.unwrap();
    assert_eq!(calls, [Update(0.0), Render, Update(1.0 / 60.0), Render, Exit]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn quit_lets_the_frame_finish() {
    let mut game = start_with(config(), |call, ctx| {
        if let Input(_) = call {
            ctx.quit();
        }
        Ok(())
    });
    game.tap(Key::Escape);
    game.step(10).unwrap();
    assert!(!game.is_running());
    assert!(matches!(game.finish().unwrap().calls[..], [Input(_), Input(_), Update(_), Render, Exit]));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_close_request_ends_the_game_unless_it_is_refused() {
    let mut refusals = 0..1;
    let mut game = start_with(config(), move |call, ctx| {
        if call == Input(Event::CloseRequested) && refusals.next().is_some() {
            ctx.cancel_quit();
        }
        Ok(())
    });
    for (running, updates) in [(true, 5), (false, 6)] {
        game.send(Event::CloseRequested);
        game.step(5).unwrap();
        assert_eq!((game.is_running(), game.app().dts().len()), (running, updates));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_hooks_error_names_the_hook_and_exit_still_runs() {
    let fail = |react| {
        let (result, calls) = run(config().frames(1), react);
        (result.unwrap_err().to_string(), calls)
    };
    let every_hook = fail(|call, _| Err(format!("{call:?}").into()));
    assert_eq!(every_hook, ("the game's update failed: Update(0.0)".into(), vec![Update(0.0), Exit]));
    let render = fail(|call, _| if call == Render { Err("no ink".into()) } else { Ok(()) });
    assert_eq!(render, ("the game's render failed: no ink".into(), vec![Update(0.0), Render, Exit]));
    let exit = fail(|call, _| if call == Exit { Err("locked".into()) } else { Ok(()) });
    assert_eq!(exit.0, "the game's exit failed: locked");
    let start = engine::run::<Probe>(config().headless(true), |_| Err("no level".into()));
    assert_eq!(start.unwrap_err().to_string(), "the game's start failed: no level");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_engine_error_that_a_hook_passes_on_can_still_be_matched() {
    let (result, _) = run(config(), |_, ctx| Ok(ctx.time().set_scale(-1.0)?));
    assert!(matches!(result, Err(Error::Invalid { .. })), "{result:?}");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_error_ends_a_harnessed_game_as_it_would_a_real_one() {
    let mut game =
        start_with(config(), |call, _| if let Input(_) = call { Err("jam".into()) } else { Ok(()) });
    game.tap(Key::A);
    assert!(matches!(game.step(3), Err(Error::App { hook: "input", .. })));
    assert!(!game.is_running());
    game.step(3).unwrap();
    assert!(matches!(game.finish().unwrap().calls[..], [Input(_), Exit]));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_panic_unwinds_and_leaves_the_thread_fit_for_another_game() {
    let crash = || run(config(), |call, _| if call == Render { panic!("boom") } else { Ok(()) });
    assert_eq!(catch_unwind(AssertUnwindSafe(crash)).unwrap_err().downcast_ref(), Some(&"boom"));
    let mut game = start(config());
    game.step(1).unwrap();
    assert_eq!(game.screenshot().unwrap().pixel(0, 0), Some([255; 4]));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_window_starts_as_configured_and_grants_requests() {
    let mut game = start(config().fullscreen(true).seed(7));
    assert!(game.ctx().window().is_fullscreen());
    assert_eq!((game.ctx().seed(), start(config()).ctx().seed()), (7, 0));
    game.resize(128, 96, 2.0);
    game.step(1).unwrap();
    game.ctx().window().set_fullscreen(false);
    game.ctx().window().set_size(30, 20);
    game.step(1).unwrap();
    let picture = game.screenshot().unwrap();
    assert_eq!((game.ctx().size().to_array(), picture.width(), picture.height()), ([30.0, 20.0], 60, 40));
    assert!(!game.ctx().window().is_fullscreen());
}

//! Losing focus and being hidden.

use engine::{Event, Key};

use crate::common::Call::{Input, Render, Update};
use crate::common::*;

const DT: f32 = 1.0 / 60.0;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn without_focus_only_input_and_render_run() {
    let mut game = start(config());
    game.step(5).unwrap();
    game.send(Event::FocusLost);
    assert_eq!(calls(&mut game, 2), [Input(Event::FocusLost), Render, Render]);
    assert!(game.ctx().is_paused() && !game.ctx().window().has_focus());
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn hidden_only_input_runs() {
    let mut game = start(config());
    game.step(5).unwrap();
    game.send(Event::Hidden);
    assert_eq!(calls(&mut game, 5), [Input(Event::Hidden)]);
    game.send(Event::CloseRequested);
    assert_eq!(calls(&mut game, 5), [Input(Event::CloseRequested)]);
    assert!(!game.is_running());
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn time_away_never_reaches_the_game_or_its_statistics() {
    for (away, back) in [(Event::FocusLost, Event::FocusGained), (Event::Hidden, Event::Shown)] {
        let mut game = start(config());
        game.step(31).unwrap();
        game.send(away);
        game.run_for(1.0).unwrap();
        game.stall(3600.0);
        game.send(back.clone());
        assert_eq!(calls(&mut game, 1), [Input(back), Update(DT), Render]);
        game.step(29).unwrap();
        let stats = game.ctx().stats();
        assert_near(game.ctx().time().elapsed(), 1.0, 1e-6);
        assert_near(stats.percentile(100.0), DT.into(), 1e-6);
        assert_eq!((stats.dropped_time(), stats.hitches().len(), stats.missed_refreshes()), (0.0, 0, 0));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_game_resumes_only_when_it_is_both_shown_and_focused() {
    let mut game = start(config());
    [Event::FocusLost, Event::Hidden].into_iter().for_each(|event| game.send(event));
    game.step(3).unwrap();
    game.send(Event::Shown);
    assert_eq!(calls(&mut game, 1), [Input(Event::Shown), Render]);
    game.send(Event::FocusGained);
    assert_eq!(calls(&mut game, 1), [Input(Event::FocusGained), Update(0.0), Render]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_game_that_runs_on_is_updated_in_both_cases_and_not_drawn_when_hidden() {
    let mut game = start(config().pause_in_background(false));
    game.step(5).unwrap();
    game.send(Event::FocusLost);
    assert_eq!(calls(&mut game, 1), [Input(Event::FocusLost), Update(DT), Render]);
    game.send(Event::Hidden);
    assert_eq!(calls(&mut game, 2), [Input(Event::Hidden), Update(DT), Update(DT)]);
    assert!(!game.ctx().is_paused());
    game.send(Event::Shown);
    assert_eq!(calls(&mut game, 1), [Input(Event::Shown), Update(DT), Render]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_press_while_paused_is_not_kept_for_later() {
    for (away, back) in [(Event::FocusLost, Event::FocusGained), (Event::Hidden, Event::Shown)] {
        let mut game = start_with(config(), |call, ctx| match call {
            Update(_) if ctx.input().was_pressed(Key::Space) => Err("a stale press".into()),
            _ => Ok(()),
        });
        game.send(away);
        game.tap(Key::Space);
        game.step(1).unwrap();
        game.send(back);
        game.step(1).unwrap();
        assert_eq!(game.app().dts().len(), 1);
    }
}

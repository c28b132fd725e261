//! A replay on the same build is the same game, or else the engine says that it is not.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use engine::prelude::*;
use engine::{Harness, Job};
use serde::{Deserialize, Serialize};

use crate::common::{assert_says, config};
use crate::process::{in_child, warnings};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Habit {
    /// It keeps a map and a set, draws in their order, and shows its frame rate.
    Harmless,
    /// From its third second on, the first slime of its map is the one that moves.
    SteeredByAMap,
}

#[derive(Serialize, Deserialize)]
struct Cave {
    habit: Habit,
    has_state: bool,
    frame_time: f32,
    seen: HashSet<u32>,
    slimes: HashMap<u32, Vec2>,
    loot: Vec<u32>,
    job: Job<u32>,
}

impl Cave {
    fn new(ctx: &Context, habit: Habit, has_state: bool) -> AppResult<Self> {
        let slimes: HashMap<_, _> =
            (0..64).map(|id| (id, vec2(fastrand::f32(), ctx.random().range(0.0..9.0)))).collect();
        let (seen, job) = (slimes.keys().copied().collect(), ctx.spawn(|| Ok(fastrand::u32(..))));
        Ok(Self { habit, has_state, frame_time: 0.0, seen, slimes, loot: Vec::new(), job })
    }
}

impl App for Cave {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        if self.has_state { Some(self) } else { None }
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.loot.extend(self.job.take().transpose()?);
        self.loot.push(fastrand::u32(..));
        ctx.saves().write("loot", self.loot.len().to_string())?;
        self.frame_time = ctx.stats().frames().map(|frame| frame.render).sum();
        if self.habit == Habit::SteeredByAMap && ctx.time().elapsed() > 2.2 {
            (1_u8..).zip(self.slimes.values_mut()).for_each(|(place, slime)| slime.x += f32::from(place));
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.slimes.values().for_each(|&slime| frame.circle(slime, 1.0, Color::GREEN));
        let rate = format!("{} {:?}", self.frame_time, Instant::now());
        frame.text(&rate, vec2(rate.len() as f32, 0.0), 8.0, Color::WHITE);
        let graph = frame.ctx().stats().frames().map(|frame| frame.update).sum();
        frame.rect(Rect::new(0.0, 0.0, graph, 1.0), Color::RED);
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn only_what_steers_the_game_is_an_alarm_which_names_the_second_and_the_field() {
    // Other tests edit their games without a rebuild, and share the log.
    let name = "another_game::only_what_steers_the_game_is_an_alarm_which_names_the_second_and_the_field";
    let Some(_) = in_child(name, &[]) else { return };
    let said = |habit, has_state| {
        let play = |config: Config| {
            let mut game = Harness::new(config, |ctx| Cave::new(ctx, habit, has_state)).unwrap();
            for _ in 0..200 {
                // As a crate would, between two hooks.
                (0..Instant::now().elapsed().subsec_nanos() % 7).for_each(|_| _ = fastrand::bool());
                game.step(1).unwrap();
            }
            game.finish().unwrap().loot
        };
        let loot = play(config().seed(5).record("run.rec"));
        warnings("another game", || assert_eq!(play(config().replay("run.rec")), loot))
    };
    assert_eq!([said(Habit::Harmless, false), said(Habit::Harmless, true)], [[""; 0]; 2]);
    assert_says(said(Habit::SteeredByAMap, false).concat(), &["from second 2", "what is drawn", "BTreeMap"]);
    assert_says(said(Habit::SteeredByAMap, true).concat(), &["from second 2", "differs first"]);
}

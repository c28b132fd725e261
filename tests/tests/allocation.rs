//! Steady frames allocate nothing. The driver's own `malloc` is not counted.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Write;

use engine::prelude::*;
use engine::{Blend, GamepadAxis, Harness, Image, Overlay, Scaling};

thread_local! {
    // For each thread, so that tests can run side by side.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator. The default `realloc` goes through these two.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many allocations `run` makes, and of how many bytes in all.
fn allocated(run: impl FnOnce()) -> (usize, usize) {
    let before = (ALLOCATIONS.get(), BYTES.get());
    run();
    (ALLOCATIONS.get() - before.0, BYTES.get() - before.1)
}

/// Draws some of everything, and allocates nothing itself.
struct Busy {
    texture: Texture,
    score: String,
}

impl App for Busy {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        let _outer = ctx.scope("rules");
        let _inner = ctx.scope("score");
        self.score.clear();
        Ok(write!(self.score, "score {} at {:.1} fps", ctx.time().frame_count() * 37, ctx.stats().fps())?)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let turn = frame.ctx().time().elapsed() as f32;
        frame.clear(Color::BLUE);
        let mut world = frame.with_camera(Camera::new(Vec2::ZERO, Vec2::splat(100.0)).rotation(turn));
        for index in 0..50 {
            world.sprite(Sprite::new(&self.texture).centered().rotation(turn), Vec2::splat(index as f32));
        }
        let dart = [vec2(0.0, 0.0), vec2(9.0, 4.0), vec2(0.0, 8.0), vec2(3.0, 4.0)];
        world.polygon(&dart, Color::RED);
        world.polygon_outline(&dart, 1.0, Color::WHITE);
        let round = engine::Stroke::new(3.0).join(engine::Join::Round);
        world.with_mask(|mask| mask.ellipse(Vec2::ZERO, vec2(9.0, 5.0), Color::WHITE)).polyline(
            &dart,
            round,
            Color::GREEN,
        );
        world.triangles(
            &dart.map(|at| engine::Vertex2d::new(at, at, Color::RED)),
            &[0, 1, 3],
            Some(&self.texture),
        );
        let mut glow = frame.with_blend(Blend::Add).with_clip(Rect::new(0.0, 0.0, 40.0, 40.0));
        glow.circle(vec2(20.0, 20.0), 10.0 + turn.sin(), Color::GREEN);
        glow.circle_outline(vec2(20.0, 20.0), 15.0, 2.0, Color::GREEN);
        glow.rect_outline(Rect::new(2.0, 2.0, 30.0, 30.0), 1.0, Color::GRAY);
        glow.line(Vec2::ZERO, Vec2::from_angle(turn) * 30.0, 2.0, Color::WHITE);
        frame.text(&self.score, Vec2::ZERO, TextStyle::new(10.0).wrap(60.0), Color::WHITE);
        Ok(())
    }
}

fn start(config: Config) -> Harness<Busy> {
    Harness::new(config.size(64, 48).read_env(false), |ctx| {
        let texture = Texture::from_image(ctx, &Image::new(2, 2, vec![255; 16])?)?;
        Ok(Busy { texture, score: String::with_capacity(64) })
    })
    .unwrap()
}

/// Fifty frames a round, with input of every kind and, if `hitch`, a stall.
fn play(game: &mut Harness<Busy>, rounds: u16, hitch: bool) {
    for round in 0..rounds {
        game.tap(Key::Space);
        game.tap(MouseButton::Left);
        game.type_text("ab");
        game.move_mouse(Vec2::splat(round.into()));
        game.move_axis(GamepadAxis::LeftX, f32::from(round % 2));
        game.stall(if hitch { 0.03 * f32::from(round) } else { 0.0 });
        game.step(50).unwrap();
    }
}

/// Long enough to see every digit and to fill the caches.
const WARM_UP: u16 = 4;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn steady_frames_allocate_nothing() {
    let plain = || Config::new("Busy");
    for config in [plain(), plain().gles(true).msaa(4), plain().canvas(32, 24, Scaling::PixelPerfect)] {
        let mut game = start(config);
        play(&mut game, WARM_UP, false);
        assert_eq!(allocated(|| play(&mut game, 20, false)), (0, 0));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn nor_do_the_full_overlay_its_hitches_a_trace_and_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    let [trace, recording] = ["trace.csv", "run.rec"].map(|name| folder.path().join(name));
    let mut game = start(Config::new("Busy").overlay(Overlay::Full).trace(trace).record(recording));
    play(&mut game, WARM_UP, false);
    assert_eq!(allocated(|| play(&mut game, 20, true)), (0, 0));
    assert_eq!(game.ctx().stats().hitches().len(), 4);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_long_replay_takes_no_more_memory_than_a_short_one() {
    let replay = |rounds| {
        let file = tempfile::NamedTempFile::new().unwrap();
        play(&mut start(Config::new("Busy").record(file.path())), rounds, true);
        allocated(|| {
            let mut game = start(Config::new("Busy").replay(file.path()));
            game.run_to_end().unwrap();
            assert_eq!(game.ctx().time().frame_count(), u64::from(rounds) * 50);
        })
    };
    let (short, long) = (replay(WARM_UP), replay(15 * WARM_UP));
    assert!(short.0 > 0, "the allocator is counting");
    assert_eq!(long, short);
}

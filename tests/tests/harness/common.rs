//! What these tests share: a game that notes which of its hooks ran, and some assertions.

use engine::Harness;
use engine::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Call {
    Input(Event),
    Update(f32),
    Render,
    Exit,
}

type Reaction = Box<dyn FnMut(Call, &Context) -> AppResult>;

pub(crate) struct Probe {
    pub calls: Vec<Call>,
    react: Reaction,
}

impl Probe {
    /// `react` runs in every hook.
    pub(crate) fn new(react: impl FnMut(Call, &Context) -> AppResult + 'static) -> Self {
        Self { calls: Vec::new(), react: Box::new(react) }
    }

    pub(crate) fn dts(&self) -> Vec<f32> {
        self.calls
            .iter()
            .filter_map(|call| if let Call::Update(dt) = call { Some(*dt) } else { None })
            .collect()
    }

    pub(crate) fn events(&self) -> Vec<Event> {
        let event = |call: &Call| if let Call::Input(event) = call { Some(event.clone()) } else { None };
        self.calls.iter().filter_map(event).collect()
    }

    fn note(&mut self, call: Call, ctx: &Context) -> AppResult {
        self.calls.push(call.clone());
        (self.react)(call, ctx)
    }
}

impl App for Probe {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        self.note(Call::Input(event.clone()), ctx)
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.note(Call::Update(dt), ctx)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::WHITE);
        self.note(Call::Render, frame.ctx())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        self.note(Call::Exit, ctx)
    }
}

/// Small, so that thousands of frames are quick, and kept from the variables and the folders of whoever runs
/// the tests.
pub(crate) fn config() -> Config {
    Config::new("Probe").size(64, 48).read_env(false).crash_log(false)
}

pub(crate) fn start(config: Config) -> Harness<Probe> {
    start_with(config, |_, _| Ok(()))
}

pub(crate) fn start_with(
    config: Config,
    react: impl FnMut(Call, &Context) -> AppResult + 'static,
) -> Harness<Probe> {
    Harness::new(config, |_| Ok(Probe::new(react))).unwrap()
}

/// Runs `frames` frames, and gives only their calls.
pub(crate) fn calls(game: &mut Harness<Probe>, frames: u64) -> Vec<Call> {
    game.app_mut().calls.clear();
    game.step(frames).unwrap();
    game.app().calls.clone()
}

#[track_caller]
pub(crate) fn assert_near(actual: impl Into<f64>, expected: f64, within: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= within, "{actual} is not {expected} ± {within}");
}

#[track_caller]
pub(crate) fn assert_says(error: impl ToString, words: &[&str]) {
    let error = error.to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error:?} lacks one of {words:?}");
}

//! Owns the game on behalf of the runner, which may need to start it again.

use crate::app::App;
use crate::context::Context;
use crate::error::AppResult;
use crate::gfx::Frame;

/// Makes the game.
pub(crate) type Start = Box<dyn FnMut(&mut Context) -> AppResult<Box<dyn App>>>;

const ONLY_ONCE: &str = "a harness cannot start its game a second time";

pub(crate) trait Host {
    fn app(&mut self) -> &mut dyn App;

    fn can_restart(&self) -> bool {
        false
    }

    /// Drops the game, if there is one, and makes it anew.
    fn start(&mut self, _ctx: &mut Context) -> AppResult {
        Err(ONLY_ONCE.into())
    }
}

/// A game that is running already is its own host. It cannot be started again.
impl<A: App> Host for A {
    fn app(&mut self) -> &mut dyn App {
        self
    }
}

/// The host of [`run`](crate::run).
pub(crate) struct Restartable {
    app: Box<dyn App>,
    start: Start,
}

impl Restartable {
    pub(crate) fn new(start: Start) -> Self {
        Self { app: Box::new(NoGame), start }
    }
}

impl Host for Restartable {
    fn app(&mut self) -> &mut dyn App {
        &mut *self.app
    }

    fn can_restart(&self) -> bool {
        true
    }

    fn start(&mut self, ctx: &mut Context) -> AppResult {
        // Drop the old game first, because it may hold a file or a port that the new one needs.
        self.app = Box::new(NoGame);
        self.app = (self.start)(ctx)?;
        Ok(())
    }
}

/// The host of a game that is made once, and keeps its type.
pub(super) struct Once<A, F> {
    pub app: Result<A, NoGame>,
    pub start: Option<F>,
}

impl<A: App, F: FnOnce(&mut Context) -> AppResult<A>> Host for Once<A, F> {
    fn app(&mut self) -> &mut dyn App {
        match &mut self.app {
            Ok(app) => app,
            Err(none) => none,
        }
    }

    fn start(&mut self, ctx: &mut Context) -> AppResult {
        self.app = Ok(self.start.take().ok_or(ONLY_ONCE)?(ctx)?);
        Ok(())
    }
}

/// Stands in for a game that has not started.
pub(super) struct NoGame;

impl App for NoGame {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

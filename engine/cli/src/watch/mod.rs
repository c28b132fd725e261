//! Builds a game, and again whenever its sources are saved.

mod compile;
mod folders;
mod sources;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender, channel};

pub(crate) use compile::{Compiler, Made};
pub(crate) use sources::prerequisites;

use self::compile::Broken;
use self::sources::Sources;
use crate::Result;
use crate::cargo::{Recipe, WEB};

pub(crate) enum News {
    Building,
    Built(Made),
    /// The first errors, in short. The terminal has them all.
    Broken(String),
    /// By Ctrl+C or a signal, or because nothing can be watched.
    Ended(std::result::Result<(), String>),
}

/// Dropping it ends any build.
pub(crate) struct Builds {
    pub news: Receiver<News>,
    /// Whether a saved asset counts as an edit. A site holds its assets, and a running game reloads them by itself.
    pub follows_assets: Arc<AtomicBool>,
    compiler: Arc<Compiler>,
}

impl Builds {
    pub(crate) fn start(recipe: Arc<Recipe>) -> Result<Self> {
        let ((sender, news), compiler) = (channel(), Arc::<Compiler>::default());
        let (interrupts, its_compiler) = (sender.clone(), Arc::clone(&compiler));
        ctrlc::set_handler(move || _ = interrupts.send(News::Ended(Ok(()))))?;
        let follows_assets = Arc::new(AtomicBool::new(recipe.triple == WEB));
        let mut sources = Sources::watch(&recipe, Arc::clone(&follows_assets))?;
        std::thread::spawn(move || {
            let outcome = build_and_watch(&recipe, &mut sources, &its_compiler, &sender);
            sender.send(News::Ended(outcome.map_err(|error| error.to_string()))).ok();
        });
        Ok(Self { news, follows_assets, compiler })
    }
}

impl Drop for Builds {
    fn drop(&mut self) {
        self.compiler.end();
    }
}

fn build_and_watch(
    recipe: &Recipe,
    sources: &mut Sources,
    compiler: &Compiler,
    news: &Sender<News>,
) -> Result {
    loop {
        news.send(News::Building).ok();
        // Cargo itself may fail to run, as while it is being updated.
        let not_run = |error| {
            eprintln!("cannot build: {error}");
            Err(Broken { errors: format!("Cannot build: {error}"), missed: Vec::new() })
        };
        let outcome = match compiler.build(recipe).unwrap_or_else(not_run) {
            Ok(made) => {
                sources.note_success(&made.artifacts);
                News::Built(made)
            }
            Err(broken) => {
                sources.note_failure(&broken)?;
                News::Broken(broken.errors)
            }
        };
        news.send(outcome).map_err(|_| "the tool has ended")?;
        sources.wait_for_a_save(recipe)?;
    }
}

//! `cargo pageflip dev`: keeps the newest good build running, and a window on the screen. The game resumes by itself,
//! as engine/src/runner/dev/mod.rs tells.

mod folder;
mod game;

use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use cargo_metadata::Artifact;

use self::folder::Folder;
use self::game::{Connection, Game, Stage};
use crate::Result;
use crate::cargo::{Recipe, check_engine_version, main_program};
use crate::program::{Program, built_at};
use crate::watch::{Builds, Made, News};

/// How soon a game is heard: usually, and while one is taking over from another.
const POLL: Duration = Duration::from_millis(20);
const POLL_IN_A_HANDOVER: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(crate) struct Options {
    /// For the game.
    pub arguments: Vec<OsString>,
    /// The kept run to go on with: its number, or `last`.
    pub run: Option<String>,
}

pub(crate) fn run(recipe: Recipe, options: Options) -> Result {
    let recipe = Arc::new(recipe);
    let (games, strangers, program, target, status) = Default::default();
    let folder = Folder::new(&recipe.output())?;
    let mut session = Session { games, strangers, program, target, status, options, folder };
    let builds = Builds::start(Arc::clone(&recipe))?;
    loop {
        let is_handing_over = session
            .games
            .last()
            .is_some_and(|game| matches!(game.stage, Stage::Waiting(_)) && game.connection.is_some());
        match builds.news.recv_timeout(if is_handing_over || session.games.len() > 1 {
            POLL_IN_A_HANDOVER
        } else {
            POLL
        }) {
            Ok(News::Building) => session.announce("building".into()),
            // With no run to lose yet, a wrong choice of program is a wrong command.
            Ok(News::Built(made)) if session.target.is_none() && session.choose(&made).is_err() => {
                return session.choose(&made).map(drop);
            }
            Ok(News::Built(made)) => {
                session.replace(&recipe, &made).unwrap_or_else(|error| session.complain(&error.to_string()))
            }
            Ok(News::Broken(errors)) => {
                eprintln!("The build failed. Waiting for the next edit.");
                session.announce(format!("built {errors}"));
            }
            Ok(News::Ended(outcome)) => return Ok(outcome?),
            Err(_) => {}
        }
        if session.tend_games() {
            return Ok(());
        }
        // It may have failed for want of an asset.
        builds.follows_assets.store(!session.is_playing(), Ordering::Relaxed);
    }
}

/// Dropping it ends the games in order, and then removes the folder.
struct Session {
    /// Oldest first. All but the last are making way for it.
    games: Vec<Game>,
    /// Connections that have yet to say which game they are.
    strangers: Vec<Connection>,
    /// The newest build that could be set aside.
    program: Option<Program>,
    /// The name of the program that is being worked on.
    target: Option<String>,
    /// The last message about the build, for a game that starts later.
    status: String,
    options: Options,
    folder: Folder,
}

impl Session {
    fn is_playing(&self) -> bool {
        self.games
            .last()
            .is_some_and(|game| !game.has_failed && game.stage != Stage::Left && game.program.is_none())
    }

    /// A package that gains a second program goes on with the one that it had.
    fn choose<'a>(&self, made: &'a Made) -> Result<&'a Artifact> {
        main_program(&made.artifacts, self.target.as_deref())
    }

    fn replace(&mut self, recipe: &Recipe, made: &Made) -> Result {
        let artifact = self.choose(made)?;
        check_engine_version(&made.artifacts)?;
        self.announce("built".into());
        if self.is_playing()
            && self.program.as_ref().map(|program| program.built_at) == Some(built_at(artifact)?)
        {
            return Ok(());
        }
        let mut program = Program::set_aside(recipe, made, artifact, self.folder.path()?)?;
        program.command.args(&self.options.arguments).env("ENGINE_DEV", self.folder.path()?);
        program.command.envs(self.options.run.as_ref().map(|run| ("ENGINE_DEV_RUN", run)));
        let game = Game::start(&mut program.command, None)?;
        let replaced = self.program.replace(program);
        if let Some(old) = self.games.last_mut().filter(|old| old.program.is_none()) {
            old.program = replaced;
        }
        self.games.push(game);
        if self.target.replace(artifact.target.name.clone()).is_none() {
            eprintln!(
                "Save a change, and the game goes on from where it is. F3 lists its keys, and Ctrl+C ends it."
            );
        }
        Ok(())
    }

    fn announce(&mut self, status: String) {
        self.games.iter_mut().for_each(|game| game.send(&status));
        self.status = status;
    }

    /// Nothing that goes wrong from here on ends the tool: the next edit tries again.
    fn complain(&mut self, trouble: &str) {
        eprintln!("error: {trouble}\nWaiting for the next edit.");
        self.announce(format!("built {trouble}"));
    }

    /// Takes each game a step on. Returns whether the programmer has closed the last window.
    fn tend_games(&mut self) -> bool {
        self.meet_games();
        let Some(mut newest) = self.games.pop() else { return false };
        let exit = newest.poll();
        self.games.retain_mut(|old| old.poll().is_none() && !newest.has_drawn && old.make_way());
        match exit {
            Some(status) if status.success() => return true,
            Some(status) => self.mourn(newest, status),
            None => {
                let has_the_run =
                    newest.connection.is_some() && self.games.iter().all(|old| old.stage == Stage::Left);
                if let (Stage::Waiting(death), true) = (newest.stage.clone(), has_the_run) {
                    newest.send(&self.status);
                    newest.send(&death.map_or("go".into(), |death| format!("go {death}")));
                    newest.stage = Stage::Playing;
                }
                self.games.push(newest);
            }
        }
        false
    }

    fn meet_games(&mut self) {
        self.strangers
            .extend(self.folder.listener.incoming().map_while(|socket| Connection::new(socket.ok()?)));
        for mut connection in std::mem::take(&mut self.strangers) {
            match connection.receive() {
                Some(word) => {
                    if let Some(game) = self.games.iter_mut().find(|game| game.word == word) {
                        game.connection.get_or_insert(connection);
                    }
                }
                None if !connection.is_broken => self.strangers.push(connection),
                None => {}
            }
        }
    }

    /// For a game whose process has died, as by an abort or a stack overflow. Some window stays, to say so.
    fn mourn(&mut self, game: Game, status: ExitStatus) {
        let death = format!("The game has died ({status}). The terminal may say why.");
        eprintln!("{death} After the next edit, it goes on from shortly before that.");
        let had_started = game.stage == Stage::Playing && !game.has_failed;
        match self.program.as_mut().filter(|_| self.games.is_empty() && had_started && game.has_drawn) {
            Some(program) => self.games.extend(Game::start(&mut program.command, Some(death)).ok()),
            None => self.announce(format!("built {death}")),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.games.drain(..).for_each(Game::end);
    }
}

//! One process of the game, and the tool's end of its connection. engine/src/runner/dev/link.rs is the other end.

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::Result;
use crate::program::Program;

/// A game that has not left or ended by then is taken to hang. Its jobs are promised five seconds.
const PATIENCE: Duration = Duration::from_secs(8);
/// No message of a game is longer than a word.
const MAX_UNREAD: usize = 256;

/// Each message ends with a zero byte.
pub(super) struct Connection {
    socket: TcpStream,
    unread: Vec<u8>,
    pub is_broken: bool,
}

impl Connection {
    pub(super) fn new(socket: TcpStream) -> Option<Self> {
        socket.set_nonblocking(true).and_then(|()| socket.set_nodelay(true)).ok()?;
        Some(Self { socket, unread: Vec::new(), is_broken: false })
    }

    /// The next message that has come whole.
    pub(super) fn receive(&mut self) -> Option<String> {
        let room = MAX_UNREAD - self.unread.len();
        let read = (&self.socket).take(room as u64).read_to_end(&mut self.unread);
        self.is_broken = !read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        let end = self.unread.iter().position(|&byte| byte == 0)?;
        let message: Vec<_> = self.unread.drain(..=end).take(end).collect();
        Some(String::from_utf8_lossy(&message).into())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stage {
    /// It waits for the run. With a message, it is only to show how the last process of its program died.
    Waiting(Option<String>),
    Playing,
    /// It was asked, at this instant, to put the run on disk.
    Leaving(Instant),
    /// It only keeps its window on the screen.
    Left,
}

/// Dropping it ends the process.
pub(super) struct Game {
    pub stage: Stage,
    pub has_drawn: bool,
    pub has_failed: bool,
    /// Any program on this machine can connect, so the game first says this.
    pub word: String,
    pub connection: Option<Connection>,
    process: Child,
    /// Kept for as long as it runs, once a newer program has taken its place.
    pub program: Option<Program>,
}

impl Game {
    pub(super) fn start(command: &mut Command, death: Option<String>) -> Result<Self> {
        let word = format!("{:016x}", RandomState::new().hash_one(()));
        let process = command.env("ENGINE_DEV_WORD", &word).spawn();
        let process =
            process.map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?;
        let (has_drawn, has_failed, connection, program) = Default::default();
        Ok(Self { stage: Stage::Waiting(death), has_drawn, has_failed, word, connection, process, program })
    }

    /// A game that has gone is noticed by its exit.
    pub(super) fn send(&mut self, message: &str) {
        if let Some(connection) = &mut self.connection {
            connection.socket.write_all(format!("{}\0", message.replace('\0', "")).as_bytes()).ok();
        }
    }

    /// Hears what it has to say. Returns how it ended, if it has.
    pub(super) fn poll(&mut self) -> Option<ExitStatus> {
        while let Some(message) = self.connection.as_mut().and_then(Connection::receive) {
            match message.as_str() {
                "drawn" => self.has_drawn = true,
                "failed" => self.has_failed = true,
                "retrying" => self.has_failed = false,
                "left" => self.stage = Stage::Left,
                _ => {}
            }
        }
        self.process.try_wait().ok().flatten()
    }

    /// Asks it to leave the run to a newer game. Returns whether it is still worth keeping.
    pub(super) fn make_way(&mut self) -> bool {
        match self.stage {
            Stage::Waiting(_) => return false,
            Stage::Playing => {
                self.send("leave");
                self.stage = Stage::Leaving(Instant::now());
            }
            Stage::Leaving(since) if since.elapsed() > PATIENCE => {
                eprintln!("The old game does not answer, and is ended.");
                return false;
            }
            Stage::Leaving(_) | Stage::Left => {}
        }
        true
    }

    /// Lets it run its `exit` hook, and finish its jobs and its saves.
    pub(super) fn end(mut self) {
        self.send("end");
        let asked = Instant::now();
        while self.connection.is_some() && self.poll().is_none() && asked.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
        // A runner, such as Wine, may have left the game itself running. It must not think that the tool was killed.
        self.send("end");
    }
}

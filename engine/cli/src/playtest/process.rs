//! One process of the game, and the tool's end of its connection. engine/src/platform/playtest/mod.rs is the other end.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::build::{Game, compiled_copy};
use super::failure::Failure;
use super::moves::Buttons;
use crate::{Result, at};

/// The timeout for a new process to call `engine::run` and connect.
const PATIENCE_AT_LAUNCH: Duration = Duration::from_secs(60);
/// The timeout for the last output of a process that is ending.
const PATIENCE_AT_THE_END: Duration = Duration::from_secs(3);
/// This many bytes from the end of the game's stderr are kept, to explain a crash.
const KEPT_OUTPUT: usize = 4096;
/// The memory limit of one process, in bytes. Without it, a loop that allocates for ever could freeze the machine.
#[cfg(target_os = "linux")]
const MAX_MEMORY: u64 = 4 << 30;

/// The environment variables that name a user's own folders, on any system.
const HOMES: [&str; 8] = [
    "HOME",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
];

pub(super) enum Answer {
    /// The command succeeded. The fields are the word after `ok`, and the lines that follow.
    Ok(String, String),
    /// The game has quit, at this game time in seconds.
    Quit(f64),
    Failed(Failure),
    /// The run cannot go on, but the game has not failed. The text says why.
    Refused(String),
}

/// A running game. Dropping this value kills the process.
pub(super) struct Process {
    pub buttons: Buttons,
    pub is_alive: bool,
    child: Child,
    socket: BufReader<TcpStream>,
    output: Output,
    /// The workspace and its copies, each with a final slash.
    roots: [String; 4],
}

impl Process {
    /// Starts the game in the workspace copy `copy`, with `home` in place of all of the user's folders.
    pub(super) fn start(game: &Game, copy: &Path, home: &Path) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        // Any program on this machine can connect, so the game must first send this random token.
        let word = format!("{:016x}", RandomState::new().hash_one(()));
        let mut command = command(game, copy, home)?;
        command.env("ENGINE_PLAYTEST", format!("{} {word}", listener.local_addr()?));
        let mut child = command.spawn().map_err(at(Path::new(command.get_program())))?;
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Pid, Resource, Rlimit, prlimit};
            let limit = Rlimit { current: Some(MAX_MEMORY), maximum: Some(MAX_MEMORY) };
            prlimit(Some(Pid::from_child(&child)), Resource::Data, limit).ok();
        }
        let mut output = Output::of(&mut child);
        let give_up = Instant::now() + PATIENCE_AT_LAUNCH;
        while child.try_wait()?.is_none() && Instant::now() < give_up {
            match listener.accept() {
                Ok((socket, _)) => {
                    if let Some((socket, buttons)) = greet(socket, &word) {
                        let roots = roots(game, copy);
                        return Ok(Self { buttons, is_alive: true, child, socket, output, roots });
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    thread::sleep(Duration::from_millis(2))
                }
                Err(error) => return Err(error.into()),
            }
        }
        child.kill().and_then(|()| child.wait()).ok();
        let printed = output.at_the_end();
        Err(format!("the game cannot be played, since it did not get through `engine::run`\n{printed}")
            .into())
    }

    /// Ignores a write error: if the process has died, reading its answer shows that.
    pub(super) fn send(&mut self, commands: &str) {
        self.socket.get_ref().write_all(commands.as_bytes()).ok();
    }

    pub(super) fn ask(&mut self, command: &str) -> Answer {
        self.send(&format!("{command}\n"));
        self.answer()
    }

    pub(super) fn answer(&mut self) -> Answer {
        let Some(answer) = receive(&mut self.socket) else { return self.death() };
        let (head, rest) = answer.split_once('\n').unwrap_or((&answer, ""));
        match head.split('\t').collect::<Vec<_>>()[..] {
            ["ok"] => Answer::Ok(String::new(), rest.into()),
            ["ok", word] => Answer::Ok(word.into(), rest.into()),
            ["quit", seconds] => Answer::Quit(seconds.parse().unwrap_or(0.0)),
            ["failed", "panic", place] => {
                Answer::Failed(Failure::panic(&self.relative(place), &self.relative(rest)))
            }
            ["failed", _, place] => {
                Answer::Failed(Failure::error(&self.relative(place), &self.relative(rest)))
            }
            ["hung", activity] => self.hang(activity),
            _ => Answer::Refused(rest.into()),
        }
    }

    /// Kills the process, and returns the end of its stderr.
    pub(super) fn last_words(&mut self) -> String {
        self.end();
        self.output.at_the_end()
    }

    /// Makes the file paths in `text` relative to the workspace, so that they are the same in every copy.
    fn relative(&self, text: &str) -> String {
        self.roots.iter().fold(text.into(), |text, root| text.replace(root, ""))
    }

    fn hang(&mut self, activity: &str) -> Answer {
        self.socket.get_ref().set_read_timeout(Some(PATIENCE_AT_THE_END)).ok();
        let place = receive(&mut self.socket).unwrap_or_default();
        self.end();
        match activity {
            "engine" => Answer::Refused(
                "a run was given up, since a job or the driver took too long. A playtest waits for each job"
                    .into(),
            ),
            hook => Answer::Failed(Failure::hang(&self.relative(&place), hook)),
        }
    }

    fn death(&mut self) -> Answer {
        self.is_alive = false;
        match self.child.wait() {
            // A game may quit by `process::exit(0)`.
            Ok(status) if status.success() => Answer::Quit(0.0),
            Ok(status) => Answer::Failed(Failure::death(status, &self.output.at_the_end())),
            Err(error) => Answer::Refused(error.to_string()),
        }
    }

    fn end(&mut self) {
        self.is_alive = false;
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// The ways in which a path of the workspace can begin. A build for players has `~` in place of the home folder.
fn roots(game: &Game, copy: &Path) -> [String; 4] {
    let real = &game.files.root;
    let in_home = dirs::home_dir().and_then(|home| Some(Path::new("~").join(real.strip_prefix(home).ok()?)));
    [copy, &compiled_copy(&game.output), real, in_home.as_ref().unwrap_or(real)]
        .map(|root| root.join("").display().to_string())
}

fn command(game: &Game, copy: &Path, home: &Path) -> Result<Command> {
    let usual = &game.program.command;
    let mut command = Command::new(usual.get_program());
    command.args(usual.get_args()).envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"ENGINE_")) {
        command.env_remove(name);
    }
    fs::create_dir_all(home).map_err(at(home))?;
    command.envs(HOMES.map(|name| (name, home)));
    // Without these, the game's own crates cannot open a dialog or take the clipboard either.
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"] {
        command.env_remove(name);
    }
    let working = game.files.in_copy(&env::current_dir()?, copy);
    command.current_dir(if working.is_dir() { &working } else { copy });
    command.env("CARGO_MANIFEST_DIR", game.files.in_copy(&game.package, copy));
    // File names are made case-sensitive, as they are on many players' systems. Mesa's software renderer gets no
    // threads, because every core is in use already.
    command.env("PAGEFLIP_MIND_CASE", "1").env("LP_NUM_THREADS", "0").env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    // The game gets its own process group, so that Ctrl+C reaches only the tool. Otherwise it would look like a crash.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    }
    Ok(command)
}

/// Reads the game's first message: the token `word`, and then the names of the engine's buttons. Returns `None` if the
/// token is wrong.
fn greet(socket: TcpStream, word: &str) -> Option<(BufReader<TcpStream>, Buttons)> {
    socket.set_nonblocking(false).and_then(|()| socket.set_nodelay(true)).ok()?;
    socket.set_read_timeout(Some(PATIENCE_AT_LAUNCH)).ok()?;
    let mut socket = BufReader::with_capacity(1 << 16, socket);
    let buttons = Buttons::new(receive(&mut socket)?.strip_prefix(word)?.trim().lines());
    socket.get_ref().set_read_timeout(None).ok()?;
    Some((socket, buttons))
}

fn receive(socket: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    socket.read_until(0, &mut bytes).ok()?;
    bytes.pop().filter(|&end| end == 0).and_then(|_| String::from_utf8(bytes).ok())
}

/// The end of a process's stderr. The rest is dropped, because a game that logs at playtest speed would fill a disk.
struct Output {
    tail: Arc<Mutex<Vec<u8>>>,
    reader: thread::JoinHandle<()>,
}

impl Output {
    fn of(child: &mut Child) -> Self {
        let (tail, pipe) = (Arc::<Mutex<Vec<u8>>>::default(), child.stderr.take());
        let own = Arc::clone(&tail);
        let reader = thread::spawn(move || {
            let (mut pipe, mut chunk) = (pipe, [0; KEPT_OUTPUT]);
            while let Some(Ok(length @ 1..)) = pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
                let mut tail = own.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&chunk[..length]);
                let excess = tail.len().saturating_sub(KEPT_OUTPUT);
                tail.drain(..excess);
            }
        });
        Self { tail, reader }
    }

    /// Waits for the pipe to close, and returns the kept output. The wait has a timeout, because a child process of the
    /// game may keep the pipe open.
    fn at_the_end(&mut self) -> String {
        let give_up = Instant::now() + PATIENCE_AT_THE_END;
        while !self.reader.is_finished() && Instant::now() < give_up {
            thread::sleep(Duration::from_millis(1));
        }
        String::from_utf8_lossy(&self.tail.lock().unwrap_or_else(PoisonError::into_inner)).trim().into()
    }
}

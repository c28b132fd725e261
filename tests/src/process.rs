//! Child processes, and what they print.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

use crate::wait::poll;

/// How many of a program's last lines a failure shows.
const TAIL: usize = 25;

/// Runs a program to its end.
#[track_caller]
pub fn run(command: &mut Command) -> Outcome {
    Process::spawn(command).finish()
}

/// A running program. It prints into files, so it never waits for the test to read.
pub struct Process {
    name: String,
    child: Child,
    logs: TempDir,
    stdout: BufReader<File>,
    unfinished_line: String,
}

impl Process {
    /// Starts `command`.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let name = command.get_program().display().to_string();
        let logs = TempDir::with_prefix("pageflip-log-").expect("a temporary folder");
        let create = |log| File::create(logs.path().join(log)).expect("a log file");
        command.stdin(Stdio::piped()).stdout(create("stdout")).stderr(create("stderr"));
        let stdout = BufReader::new(File::open(logs.path().join("stdout")).expect("a log file"));
        match command.spawn() {
            Ok(child) => Self { name, child, logs, stdout, unfinished_line: String::new() },
            Err(error) => panic!("cannot start {name}: {error}; run tests/run"),
        }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Writes a line to its standard input.
    pub fn send(&mut self, line: &str) {
        let stdin = self.child.stdin.as_mut().expect("a piped standard input");
        if let Err(error) = stdin.write_all(format!("{line}\n").as_bytes()) {
            panic!("cannot send {line:?}: {error}\n{}", self.report());
        }
    }

    /// The lines printed since the last one read, without waiting for more.
    pub fn drain(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.next_line()).collect()
    }

    /// Reads on, up to and including the first line that `found` accepts.
    #[track_caller]
    pub fn read_until(&mut self, what: &str, mut found: impl FnMut(&str) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        self.wait_for(what, |process| {
            std::iter::from_fn(|| process.next_line()).find_map(|line| {
                let done = found(&line);
                lines.push(line);
                done.then_some(())
            })
        });
        lines
    }

    /// Reads on to the first line that contains `text`, and returns it.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        self.read_until(&format!("{text:?}"), |line| line.contains(text)).pop().expect("the line found")
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let status = self.wait_for("its end", Self::status);
        Outcome { status, stdout: self.log("stdout"), stderr: self.log("stderr") }
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status();
        assert!(sent.is_ok_and(|status| status.success()), "cannot send {name}\n{}", self.report());
    }

    /// Ends it as `kill -9` does.
    pub fn kill(mut self) -> Outcome {
        self.child.kill().expect("a child can be killed");
        self.finish()
    }

    /// Waits for `check` to answer, but no longer than the process lives.
    #[track_caller]
    pub(crate) fn wait_for<T>(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let answer = poll(|| {
            let ended = self.status().is_some();
            let answer = check(self);
            (ended || answer.is_some()).then_some(answer)
        });
        match answer {
            Some(Some(answer)) => answer,
            Some(None) => panic!("{} ended before {what}\n{}", self.name, self.report()),
            None => panic!("gave up waiting for {what} from {}\n{}", self.name, self.report()),
        }
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().expect("a child's status")
    }

    fn next_line(&mut self) -> Option<String> {
        self.stdout.read_line(&mut self.unfinished_line).expect("a log in UTF-8");
        let line = self.unfinished_line.strip_suffix('\n')?.to_owned();
        self.unfinished_line.clear();
        Some(line)
    }

    fn log(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.logs.path().join(name)).expect("a log file")).into_owned()
    }

    fn report(&self) -> String {
        tails(&self.log("stdout"), &self.log("stderr"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asking first lets a server remove its socket and end its own helpers.
        let ask = |id: u32| Command::new("sh").args(["-c", &format!("kill {id}")]).status();
        if self.status().is_none() && ask(self.id()).is_ok() {
            poll(|| self.status());
        }
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// How a program ended.
pub struct Outcome {
    /// Its exit status.
    pub status: ExitStatus,
    /// All of its standard output.
    pub stdout: String,
    /// All of its standard error.
    pub stderr: String,
}

impl Outcome {
    /// Asserts an exit status of 0.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        assert!(self.status.success(), "{self}");
        self
    }

    /// Asserts a non-zero exit, no panic or crash, and a message that holds each of `words`.
    #[track_caller]
    pub fn assert_refusal(&self, words: &[&str]) -> &Self {
        assert!(self.status.code().is_some_and(|code| code != 0), "not a refusal: {self}");
        assert!(!self.stderr.contains("panicked"), "a panic, not a sentence: {self}");
        for word in words {
            assert!(self.stderr.contains(word), "the message lacks {word:?}: {self}");
        }
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.status, tails(&self.stdout, &self.stderr))
    }
}

fn tails(stdout: &str, stderr: &str) -> String {
    let tail = |log: &str| {
        let mut lines: Vec<_> = log.lines().collect();
        // Thousands of the probe's frames would bury the events that explain a failure.
        let mut lines_left = lines.len();
        lines.retain(|line| {
            lines_left -= 1;
            lines_left < 2 || !(line.starts_with("update ") || line.starts_with("render "))
        });
        lines[lines.len().saturating_sub(TAIL)..].join("\n")
    };
    format!("--- end of stdout\n{}\n--- end of stderr\n{}", tail(stdout), tail(stderr))
}

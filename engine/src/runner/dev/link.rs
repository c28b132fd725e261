//! The connection to `cargo pageflip dev`. It is a socket on this machine, and each message ends with a zero byte.
//! The other end is in engine/cli/src/dev/game.rs.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// A game that still runs this long after the tool has ended is assumed to hang. Its jobs may need five seconds to
/// end.
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Debug, PartialEq)]
pub(crate) enum News {
    /// The previous build has left the run to this one. If there is a message, this build has already died once, and
    /// should only show that message.
    Go(Option<String>),
    Building,
    /// The build has ended, with these errors if it failed.
    Built(Option<String>),
    /// A new build is waiting for the run.
    Leave,
    /// The tool ends, or has been killed.
    End,
}

pub(crate) struct Link {
    pub news: Receiver<News>,
    socket: TcpStream,
}

impl Link {
    /// Connects to the tool, or returns `None` if there is none. The file `tool` holds the address. `ENGINE_DEV_WORD`
    /// holds the token by which the tool recognises this process.
    pub(super) fn connect(folder: &Path) -> Option<Self> {
        let (text, word) =
            (fs::read_to_string(folder.join("tool")).ok()?, std::env::var("ENGINE_DEV_WORD").ok()?);
        let socket = TcpStream::connect(text.trim())
            .inspect_err(|error| warn!("the tool does not answer: {error}"))
            .ok()?;
        socket.set_nodelay(true).ok();
        let ((sender, news), incoming, folder) = (channel(), socket.try_clone().ok()?, folder.to_owned());
        std::thread::Builder::new()
            .name("dev".into())
            .spawn(move || listen(incoming, &sender, folder))
            .ok()?;
        let link = Self { news, socket };
        link.send(&word);
        Some(link)
    }

    /// Errors are ignored here. The listening thread notices if the tool has gone.
    pub(super) fn send(&self, message: &str) {
        (&self.socket).write_all(format!("{message}\0").as_bytes()).ok();
    }
}

fn listen(socket: TcpStream, news: &Sender<News>, folder: PathBuf) {
    let mut messages = BufReader::new(socket).split(0).map_while(Result::ok).map(|bytes| parse(&bytes));
    let was_killed = loop {
        match messages.next() {
            None => break true,
            Some(News::End) => break false,
            Some(message) => _ = news.send(message),
        }
    };
    if was_killed {
        fs::remove_dir_all(folder).ok();
    }
    news.send(News::End).ok();
    std::thread::sleep(PATIENCE);
    // By now the runner should have dropped its end of the channel. If it has not, a hook never returned.
    if news.send(News::End).is_ok() {
        std::process::exit(1);
    }
}

fn parse(message: &[u8]) -> News {
    let message = String::from_utf8_lossy(message);
    let (word, text) =
        message.split_once(' ').map_or((&*message, None), |(word, text)| (word, Some(text.into())));
    match word {
        "go" => News::Go(text),
        "building" => News::Building,
        "built" => News::Built(text),
        "leave" => News::Leave,
        _ => News::End,
    }
}

//! Output to a PulseAudio or PipeWire server over its socket, which needs no system library.

use std::ffi::CString;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, Prop, Props};

use super::Failure;
use super::reconnect::{keep_playing, pass_unheard};
use super::sockets::sockets;
use crate::system::mix::{Mix, Stereo};

const SAMPLE_RATE: u32 = 48_000;
/// Two channels of `f32`.
const FRAME_BYTES: u32 = 8;
const BYTES_PER_MS: u32 = SAMPLE_RATE / 1000 * FRAME_BYTES;
/// The delay asked for, with the device's own. Much less crackles on a busy machine.
const LATENCY_MS: u32 = 40;
/// The server asks for this much at a time, and the mixer takes the game's orders as often.
const PERIOD_MS: u32 = 10;
/// A server that is started on demand can take seconds to answer.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
/// A server that asks for nothing for this long has stalled, or has suspended its device.
const STALL_MS: u32 = 1000;
/// A server refuses a cookie of any other length, even if it needs none.
const COOKIE_BYTES: usize = 256;
/// Far more than any message that a playback client is sent.
const MAX_MESSAGE_BYTES: u32 = 1 << 20;

pub(super) fn run(title: &str, mix: impl Mix) {
    run_on(title, mix, || {
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let sockets = sockets(|name| std::env::var_os(name), |file| std::fs::read_to_string(file).ok());
        (sockets, cookie.unwrap_or_default())
    });
}

/// `find` gives the sockets to try and the cookie, anew for each try: a server that starts makes both.
pub(crate) fn run_on(title: &str, mix: impl Mix, find: impl Fn() -> (Vec<PathBuf>, Vec<u8>)) {
    keep_playing(mix, |mix, connected| {
        let ((sockets, cookie), mut first_failure) = (find(), None);
        for socket in sockets {
            let named = |reason| format!("the sound server at {}: {reason}", socket.display());
            match Connection::open(&socket, cookie.clone()) {
                Ok(server) => return Ok(server.play(title, mix, connected).map_err(named)?),
                Err(reason) => _ = first_failure.get_or_insert(named(reason)),
            }
        }
        Err(first_failure.unwrap_or("sound servers on the network are not supported".into()).into())
    });
}

struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
    message: Vec<u8>,
}

impl Connection {
    fn open(path: &Path, mut cookie: Vec<u8>) -> Result<Self, Failure> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(ANSWER_TIMEOUT))?;
        socket.set_write_timeout(Some(ANSWER_TIMEOUT))?;
        let version = protocol::MAX_VERSION;
        let mut connection = Self { socket: BufReader::new(socket), version, message: Vec::new() };
        cookie.resize(COOKIE_BYTES, 0);
        let auth = protocol::AuthParams { version, supports_shm: false, supports_memfd: false, cookie };
        let reply: protocol::AuthReply = connection.ask(&Command::Auth(auth))?;
        connection.version = version.min(reply.version);
        Ok(connection)
    }

    fn play(mut self, title: &str, mix: &mut impl Mix, connected: &mut bool) -> Result<(), Failure> {
        let stream = self.create_stream(title)?;
        *connected = true;
        self.socket.get_ref().set_read_timeout(Some(Duration::from_millis(STALL_MS.into())))?;
        let mut wanted = stream.requested_bytes;
        while mix.is_wanted() {
            send_mix(mix, wanted, |bytes| {
                Ok(protocol::write_memblock(self.socket.get_mut(), stream.channel, bytes, 0)?)
            })?;
            wanted %= FRAME_BYTES;
            if !self.receive()? {
                pass_unheard(mix, STALL_MS);
                continue;
            }
            match Command::read_tag_prefixed(&mut self.message.as_slice(), self.version) {
                Ok((_, Command::Request(request))) => wanted = wanted.saturating_add(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => return Err("it ended the stream".into()),
                // Underflows, moves to another device and notices unknown to the library need no answer.
                _ => {}
            }
        }
        Ok(())
    }

    fn create_stream(&mut self, title: &str) -> Result<protocol::CreatePlaybackStreamReply, Failure> {
        let title = CString::new(title.replace('\0', ""))?;
        let mut props = Props::new();
        props.set(Prop::ApplicationName, &title);
        self.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props.clone()))?;
        props.set(Prop::MediaName, &title);
        props.set(Prop::MediaRole, c"game");
        let format = if cfg!(target_endian = "little") {
            protocol::SampleFormat::Float32Le
        } else {
            protocol::SampleFormat::Float32Be
        };
        self.ask(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec { format, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: BufferAttr {
                target_length: LATENCY_MS * BYTES_PER_MS,
                minimum_request_length: PERIOD_MS * BYTES_PER_MS,
                ..Default::default()
            },
            flags: StreamFlags { adjust_latency: true, ..Default::default() },
            props,
            ..Default::default()
        }))
    }

    fn ask<Reply: CommandReply>(&mut self, command: &Command) -> Result<Reply, Failure> {
        // One question is open at a time, so they need no numbers.
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        if !self.has_message()? {
            return Err("it does not answer".into());
        }
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Reads a message whole, so that one we cannot parse does not put us out of step. False on a timeout.
    fn receive(&mut self) -> Result<bool, Failure> {
        if !self.has_message()? {
            return Ok(false);
        }
        let length = protocol::read_descriptor(&mut self.socket)?.length;
        if length > MAX_MESSAGE_BYTES {
            return Err(format!("it sent a message of {length} bytes").into());
        }
        self.message.resize(length as usize, 0);
        self.socket.read_exact(&mut self.message)?;
        Ok(true)
    }

    fn has_message(&mut self) -> Result<bool, Failure> {
        loop {
            return match self.socket.fill_buf() {
                Ok([]) => Err("it closed the connection".into()),
                Ok(_) => Ok(true),
                // Stopping and continuing the game interrupts a read that has a timeout.
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
                Err(error) => Err(error.into()),
            };
        }
    }
}

/// Mixes the whole frames that fit in `bytes`, a period at a time.
fn send_mix(
    mix: &mut impl Mix,
    bytes: u32,
    mut send: impl FnMut(&[u8]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    const PERIOD: usize = (PERIOD_MS * SAMPLE_RATE / 1000) as usize;
    let (mut frames, wanted) = ([Stereo::ZERO; PERIOD], (bytes / FRAME_BYTES) as usize);
    for start in (0..wanted).step_by(PERIOD) {
        let count = PERIOD.min(wanted - start);
        mix.play(&mut frames[..count], SAMPLE_RATE);
        send(bytemuck::cast_slice(&frames.map(<[f32; 2]>::from)[..count]))?;
    }
    Ok(())
}

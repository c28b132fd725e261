//! Writes the trace on a thread of its own, so that no frame waits for the disk.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::csv::{Row, write_row};
use crate::system::Sink;

/// A minute of frames at 60 Hz can wait for a slow disk.
const QUEUE: usize = 4096;
/// The writer wakes by itself, so that a frame never pays for waking it.
const WRITE_EVERY: Duration = Duration::from_millis(200);

pub(super) struct Writer(Option<(SyncSender<Row>, JoinHandle<()>)>);

impl Writer {
    pub(super) fn start(file: Sink, heading: Vec<u8>, path: &Path) -> io::Result<Self> {
        let ((sender, rows), name) = (sync_channel(QUEUE), path.display().to_string());
        let thread = std::thread::Builder::new().name("trace".into()).spawn(move || {
            if let Err(error) = write(BufWriter::new(file), &heading, &rows) {
                warn!("{name}: the trace stops here: {error}");
            }
        })?;
        Ok(Self(Some((sender, thread))))
    }

    pub(super) fn push(&self, row: Row) {
        if let Some((sender, thread)) = &self.0
            && let Err(TrySendError::Full(row)) = sender.try_send(row)
        {
            // A headless run can outpace the writer, and loses no row.
            thread.thread().unpark();
            sender.send(row).ok();
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}

fn write(mut out: impl Write, heading: &[u8], rows: &Receiver<Row>) -> io::Result<()> {
    out.write_all(heading)?;
    loop {
        match rows.try_recv() {
            Ok(row) => write_row(&mut out, row)?,
            Err(TryRecvError::Empty) => {
                out.flush()?;
                std::thread::park_timeout(WRITE_EVERY);
            }
            Err(TryRecvError::Disconnected) => return out.flush(),
        }
    }
}

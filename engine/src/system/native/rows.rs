//! Writes rows to a file on a thread of its own, so that no frame waits for the disk.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::files::create;

/// A minute of frames at 60 Hz can wait for a slow disk.
const QUEUE: usize = 4096;
/// The writer wakes by itself, so that a frame never pays for waking it.
const WRITE_EVERY: Duration = Duration::from_millis(200);

type Format<Row> = fn(&mut dyn Write, Row) -> io::Result<()>;

pub(crate) struct RowWriter<Row>(Option<(SyncSender<Row>, JoinHandle<()>)>);

impl<Row: Send + 'static> RowWriter<Row> {
    pub(crate) fn create(path: &Path, heading: Vec<u8>, format: Format<Row>) -> io::Result<Self> {
        let file = create(path)?;
        let ((sender, rows), name) = (sync_channel(QUEUE), path.display().to_string());
        let thread = std::thread::Builder::new().name("trace".into()).spawn(move || {
            if let Err(error) = write(BufWriter::new(file), &heading, &rows, format) {
                warn!("{name}: the trace stops here: {error}");
            }
        })?;
        Ok(Self(Some((sender, thread))))
    }

    pub(crate) fn push(&mut self, row: Row) {
        if let Some((sender, thread)) = &self.0
            && let Err(TrySendError::Full(row)) = sender.try_send(row)
        {
            // A headless run can outpace the writer, and loses no row.
            thread.thread().unpark();
            sender.send(row).ok();
        }
    }
}

impl<Row> Drop for RowWriter<Row> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}

fn write<Row>(
    mut out: impl Write,
    heading: &[u8],
    rows: &Receiver<Row>,
    format: Format<Row>,
) -> io::Result<()> {
    out.write_all(heading)?;
    loop {
        match rows.try_recv() {
            Ok(row) => format(&mut out, row)?,
            Err(TryRecvError::Empty) => {
                out.flush()?;
                std::thread::park_timeout(WRITE_EVERY);
            }
            Err(TryRecvError::Disconnected) => return out.flush(),
        }
    }
}

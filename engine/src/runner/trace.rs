//! `ENGINE_TRACE`: one CSV row a frame, in MangoHud's layout, written by a thread of its own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::time::Nanos;
use crate::{Error, FrameTiming, GlInfo, Result};

const FORMAT_VERSION: u32 = 1;
const COLUMNS: &str =
    "fps,frametime,elapsed,dt,raw_dt,input,update,render,swap,sleep,gpu_time,draw_calls,format";
/// A minute of frames at 60 Hz can wait for a slow disk.
const QUEUE: usize = 4096;
/// The writer wakes by itself, so that a frame never pays for waking it.
const WRITE_EVERY: Duration = Duration::from_millis(200);

type Row = (FrameTiming, Nanos);

pub(super) struct Trace {
    writer: Option<(SyncSender<Row>, JoinHandle<()>)>,
    elapsed: Nanos,
}

impl Trace {
    pub(super) fn create(path: &Path, gl: &GlInfo) -> Result<Self> {
        let cannot = |error: io::Error| Error::file(path, format!("cannot write the trace: {error}"));
        let (file, gl, name) = (File::create(path).map_err(cannot)?, gl.clone(), path.display().to_string());
        let (sender, rows) = sync_channel(QUEUE);
        let thread = std::thread::Builder::new().name("trace".into()).spawn(move || {
            if let Err(error) = write(BufWriter::new(file), &gl, &rows) {
                log::warn!("{name}: the trace stops here: {error}");
            }
        });
        Ok(Self { writer: Some((sender, thread.map_err(cannot)?)), elapsed: 0 })
    }

    pub(super) fn push(&mut self, frame: FrameTiming, length: Nanos) {
        self.elapsed += length;
        if let Some((sender, thread)) = &self.writer
            && let Err(TrySendError::Full(row)) = sender.try_send((frame, self.elapsed))
        {
            // A headless run can outpace the writer, and loses no row.
            thread.thread().unpark();
            sender.send(row).ok();
        }
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}

fn write(mut out: impl Write, gl: &GlInfo, rows: &Receiver<Row>) -> io::Result<()> {
    let system = crate::platform::describe_system(gl).map(|value| value.replace([',', '"', '\n'], " "));
    writeln!(out, "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n{}\n{COLUMNS}", system.join(","))?;
    loop {
        match rows.try_recv() {
            Ok((frame, elapsed)) => {
                write!(out, "{:.3},{:.4},{elapsed}", 1.0 / frame.total.max(1e-6), frame.total * 1e3)?;
                let FrameTiming { dt, raw_dt, input, update, render, swap, sleep, gpu, .. } = frame;
                for seconds in [dt, raw_dt, input, update, render, swap, sleep, gpu.unwrap_or(0.0)] {
                    write!(out, ",{:.4}", seconds * 1e3)?;
                }
                writeln!(out, ",{},{FORMAT_VERSION}", frame.draw_calls)?;
            }
            Err(TryRecvError::Empty) => {
                out.flush()?;
                std::thread::park_timeout(WRITE_EVERY);
            }
            Err(TryRecvError::Disconnected) => return out.flush(),
        }
    }
}

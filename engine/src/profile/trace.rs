//! `ENGINE_TRACE`: one CSV row a frame, in MangoHud's layout, written by a thread of its own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::hitch::Hitch;
use super::timing::FrameTiming;
use crate::error::{Error, Result};
use crate::time::Span;

const FORMAT_VERSION: u32 = 2;
/// New columns go at the end, so that what reads an older version by position still can.
const COLUMNS: &str = "fps,frametime,elapsed,dt,raw_dt,input,update,render,swap,sleep,gpu_time,draw_calls,format,frame,shown,hitch,scope";
/// A minute of frames at 60 Hz can wait for a slow disk.
const QUEUE: usize = 4096;
/// The writer wakes by itself, so that a frame never pays for waking it.
const WRITE_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub timing: FrameTiming,
    pub elapsed: Span,
    /// On the same clock as `elapsed`.
    pub shown: Option<Span>,
    pub hitch: Option<Hitch>,
}

pub(crate) struct Trace {
    writer: Option<(SyncSender<Row>, JoinHandle<()>)>,
}

impl Trace {
    pub(crate) fn create(path: &Path, gpu: &str, driver: &str) -> Result<Self> {
        let cannot = |error: io::Error| Error::file(path, format!("cannot write the trace: {error}"));
        let (file, name) = (File::create(path).map_err(cannot)?, path.display().to_string());
        let system = describe_system(gpu, driver);
        let (sender, rows) = sync_channel(QUEUE);
        let thread = std::thread::Builder::new().name("trace".into()).spawn(move || {
            if let Err(error) = write(BufWriter::new(file), &system, &rows) {
                log::warn!("{name}: the trace stops here: {error}");
            }
        });
        Ok(Self { writer: Some((sender, thread.map_err(cannot)?)) })
    }

    pub(super) fn push(&mut self, row: Row) {
        if let Some((sender, thread)) = &self.writer
            && let Err(TrySendError::Full(row)) = sender.try_send(row)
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

fn write(mut out: impl Write, system: &[String], rows: &Receiver<Row>) -> io::Result<()> {
    writeln!(out, "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n{}\n{COLUMNS}", system.join(","))?;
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

fn write_row(out: &mut impl Write, Row { timing, elapsed, shown, hitch }: Row) -> io::Result<()> {
    let FrameTiming {
        number, total, dt, raw_dt, input, update, render, swap, sleep, gpu, draw_calls, ..
    } = timing;
    write!(out, "{:.3},{:.4},{}", 1.0 / total.max(1e-6), total * 1e3, elapsed.as_nanos())?;
    for seconds in [dt, raw_dt, input, update, render, swap, sleep, gpu.unwrap_or(0.0)] {
        write!(out, ",{:.4}", seconds * 1e3)?;
    }
    write!(out, ",{draw_calls},{FORMAT_VERSION},{number},")?;
    shown.iter().try_for_each(|shown| write!(out, "{}", shown.as_nanos()))?;
    write!(out, ",{},", hitch.map_or("", |hitch| hitch.phase()))?;
    if let Some(scope) = hitch.and_then(|hitch| hitch.scope()) {
        // In the backticks that the overlay shows, no spreadsheet takes a name for a formula, number or date.
        write!(out, "\"`{}`\"", scope.replace('"', "\"\"").replace(char::is_control, " "))?;
    }
    writeln!(out)
}

/// As MangoHud lists them: system, CPU, GPU, memory in KiB, kernel, driver and CPU governor.
fn describe_system(gpu: &str, driver: &str) -> [String; 7] {
    let field = |path: &str, name: &str| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let value = text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("unknown");
        value.trim_matches([' ', '\t', ':']).trim_end_matches(" kB").to_owned()
    };
    [
        std::env::consts::OS.into(),
        field("/proc/cpuinfo", "model name"),
        gpu.into(),
        field("/proc/meminfo", "MemTotal"),
        field("/proc/sys/kernel/osrelease", ""),
        driver.into(),
        field("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
    ]
    .map(|value: String| value.replace([',', '"', '\n'], " "))
}

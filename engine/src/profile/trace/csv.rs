//! The trace's text.

use std::fmt;
use std::io::{self, Write};

use crate::profile::hitch::Hitch;
use crate::profile::scope::Slowest;
use crate::profile::timing::FrameTiming;
use crate::system::{self, Machine};
use crate::time::Span;

const FORMAT_VERSION: u32 = 3;
/// New columns go at the end, so that what reads an older version by position still can.
const COLUMNS: &str = "fps,frametime,elapsed,dt,raw_dt,input,update,render,swap,sleep,gpu_time,draw_calls,format,frame,shown,hitch,scope,cause,scopes";

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub timing: FrameTiming,
    pub elapsed: Span,
    /// On the same clock as `elapsed`.
    pub shown: Option<Span>,
    pub hitch: Option<Hitch>,
    pub scopes: Slowest,
}

pub(super) fn write_heading(out: &mut impl Write, system: &[String]) -> io::Result<()> {
    writeln!(out, "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n{}\n{COLUMNS}", system.join(","))
}

pub(super) fn write_row(
    out: &mut impl Write,
    Row { timing, elapsed, shown, hitch, scopes }: Row,
) -> io::Result<()> {
    let FrameTiming {
        number, total, dt, raw_dt, input, update, render, swap, sleep, gpu, draw_calls, ..
    } = timing;
    write!(out, "{:.3},{:.4},{}", 1.0 / total.max(1e-6), total * 1e3, elapsed.as_nanos())?;
    for seconds in [dt, raw_dt, input, update, render, swap, sleep, gpu.unwrap_or(0.0)] {
        write!(out, ",{:.4}", seconds * 1e3)?;
    }
    write!(out, ",{draw_calls},{FORMAT_VERSION},{number},")?;
    if let Some(shown) = shown {
        write!(out, "{}", shown.as_nanos())?;
    }
    write!(out, ",{},", hitch.map_or("", |_| timing.cause.name()))?;
    if let Some(scope) = hitch.and_then(|hitch| hitch.scope()) {
        write!(out, "\"{}\"", Name(scope))?;
    }
    write!(out, ",{},", timing.cause.name())?;
    for (index, (name, usual)) in scopes.into_iter().flatten().enumerate() {
        write!(out, "{}{} {:.3}", if index > 0 { "; " } else { "\"" }, Name(name), usual * 1e3)?;
    }
    writeln!(out, "{}", if scopes[0].is_some() { "\"" } else { "" })
}

/// In the backticks that the overlay shows, no spreadsheet takes a name for a formula, number or date.
struct Name(&'static str);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.0.replace('"', "\"\"").replace(char::is_control, " "))
    }
}

/// As MangoHud lists them: system, CPU, GPU, memory in KiB, kernel, driver and CPU governor.
pub(super) fn describe_system(gpu: &str, driver: &str) -> [String; 7] {
    let Machine { processor, memory, kernel, governor } = Machine::ask();
    [Some(system::NAME.into()), processor, Some(gpu.into()), memory, kernel, Some(driver.into()), governor]
        .map(|value| value.as_deref().unwrap_or("unknown").trim().replace([',', '"', '\n'], " "))
}

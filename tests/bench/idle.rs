//! Prints the share of a core that a program uses, hidden and visible, on each display.

use std::thread::sleep;
use std::time::{Duration, Instant};

use engine::AppResult;
use engine_tests::{Desktop, Process, Sway, Weston, Xvfb};

const SETTLE: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(10);
/// The unit of the times in `/proc` on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

/// User and system time, of all threads.
fn cpu_seconds(process: &Process) -> AppResult<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.id()))?;
    let fields: Vec<_> = stat.rsplit(") ").next().unwrap_or_default().split(' ').collect();
    if fields[0] == "Z" {
        return Err("the program ended early".into());
    }
    Ok((fields[11].parse::<f64>()? + fields[12].parse::<f64>()?) / TICKS_PER_SECOND)
}

fn measure(label: &str, process: &Process) -> AppResult {
    sleep(SETTLE);
    let (start, before) = (Instant::now(), cpu_seconds(process)?);
    sleep(MEASURED);
    println!("| {label} | {:.1} |", (cpu_seconds(process)? - before) / start.elapsed().as_secs_f64() * 100.0);
    Ok(())
}

fn measure_hidden(label: &str, desktop: &impl Desktop, program: &str) -> AppResult {
    let process = Process::spawn(&mut desktop.command(program));
    desktop.focus(&process);
    desktop.hide(&process);
    measure(label, &process)
}

fn main() -> AppResult {
    let program = std::env::args().nth(1).ok_or("usage: idle PROGRAM, by its full path")?;
    println!("| window | CPU, % of a core |\n| --- | --- |");
    measure_hidden("hidden on X11", &Xvfb::with_openbox(), &program)?;
    measure_hidden("hidden on sway", &Sway::with_devices(), &program)?;
    let sway = Sway::headless(60.0);
    measure("visible on sway at 60 Hz", &Process::spawn(&mut sway.command(&program)))?;
    let weston = Weston::start();
    measure("visible on Weston", &Process::spawn(&mut weston.sandbox().command(&program)))
}

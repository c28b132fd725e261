//! The outside world: winit, glutin and the real clock.

mod clock;
mod gamepads;
mod gl;
mod gl_window;
mod headless;
#[cfg(target_os = "linux")]
mod linux;
mod offscreen;
mod session;
mod translate;
mod windowed;

pub(crate) use headless::{Headless, run_headless};
pub(crate) use windowed::run_windowed;

/// As MangoHud lists them: system, CPU, GPU, memory in KiB, kernel, driver and CPU governor.
pub(crate) fn describe_system(gl: &crate::GlInfo) -> [String; 7] {
    let field = |path: &str, name: &str| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let value = text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("unknown");
        value.trim_matches([' ', '\t', ':']).trim_end_matches(" kB").to_owned()
    };
    [
        std::env::consts::OS.into(),
        field("/proc/cpuinfo", "model name"),
        gl.renderer.clone(),
        field("/proc/meminfo", "MemTotal"),
        field("/proc/sys/kernel/osrelease", ""),
        gl.version.clone(),
        field("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
    ]
}

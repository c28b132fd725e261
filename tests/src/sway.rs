//! A private Wayland compositor that can be scripted.

use engine::Image;

use crate::{Desktop, Process, SCREEN, Sandbox, Xvfb, wait_until};

/// No frames, no bindings, and every window at the top left, in the size that it asks for.
const CONFIG: &str = r#"
xwayland disable
swaybg_command -
focus_follows_mouse no
mouse_warping none
default_floating_border none
floating_minimum_size -1 x -1
for_window [title=".*"] floating enable, border none, move position 0 0
"#;
/// sway will not run as root, so root runs it as `nobody`.
const NOBODY: &str = "65534";

/// sway, drawing in software.
pub struct Sway {
    // In the order in which they must end.
    _compositor: Process,
    host: Option<Xvfb>,
    sandbox: Sandbox,
}

impl Sway {
    /// With a keyboard and a mouse, which it gets by running inside an Xvfb. It reports no refresh rate.
    pub fn with_devices() -> Self {
        Self::start(Some(Xvfb::bare()), "")
    }

    /// With one output, `HEADLESS-1`, at `hz`. It has no input devices, so no window gains focus.
    pub fn headless(hz: f64) -> Self {
        Self::start(None, &format!("@{hz}Hz"))
    }

    fn start(host: Option<Xvfb>, rate: &str) -> Self {
        let mut sandbox = Sandbox::new();
        let (width, height) = SCREEN;
        let config = format!("{CONFIG}output * mode --custom {width}x{height}{rate}\n");
        sandbox.write("run/sway.conf", config);
        let mut command = sandbox.command("sway");
        if sandbox.tool("id", &["-u"]) == "0" {
            sandbox.tool("chown", &["-R", NOBODY, "run"]);
            command = sandbox.command("setpriv");
            command.args(["--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "sway"]);
        }
        command.args(["--unsupported-gpu", "-c", "run/sway.conf"]).env("WLR_RENDERER", "pixman");
        match &host {
            Some(x) => command.env("WLR_BACKENDS", "x11").env("DISPLAY", x.name()),
            None => command.env("WLR_BACKENDS", "headless"),
        };
        let mut compositor = Process::spawn(&mut command);
        for (variable, prefix) in [("WAYLAND_DISPLAY", "wayland-"), ("SWAYSOCK", "sway-ipc.")] {
            let socket = compositor.wait_for("its socket", |_| sandbox.socket(prefix));
            sandbox.set(variable, socket);
        }
        compositor.wait_for("an answer", |_| sandbox.try_tool("swaymsg", &["-t", "get_outputs"]).ok());
        Self { _compositor: compositor, host, sandbox }
    }

    /// Runs a sway command, such as `output * scale 2`.
    pub fn message(&self, command: &str) {
        self.sandbox.tool("swaymsg", &["--", command]);
    }

    /// Runs a sway command on a process's window, once that has opened.
    pub fn message_window(&self, process: &Process, command: &str) {
        let pid = process.id();
        wait_until("a window", || self.tree().contains(&format!("\"pid\": {pid},")));
        self.message(&format!("[pid={pid}] {command}"));
    }

    /// All that sway knows of its windows, as JSON.
    pub fn tree(&self) -> String {
        self.sandbox.tool("swaymsg", &["--raw", "-t", "get_tree"])
    }
}

impl Desktop for Sway {
    fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    fn devices(&self) -> &Xvfb {
        self.host.as_ref().expect("headless sway has no input devices: use Sway::with_devices")
    }

    fn screenshot(&self) -> Image {
        self.sandbox.tool("grim", &["-l", "0", "screen.png"]);
        Image::load(self.sandbox.path("screen.png")).expect("grim's picture")
    }

    fn has_window_titled(&self, title: &str) -> bool {
        self.tree().contains(&format!("\"name\": \"{title}\""))
    }

    fn focus(&self, process: &Process) {
        self.message_window(process, "focus");
    }

    fn place(&self, process: &Process, x: u32, y: u32) {
        self.message_window(process, &format!("move position {x} {y}"));
    }

    fn resize(&self, process: &Process, width: u32, height: u32) {
        self.message_window(process, &format!("resize set {width} px {height} px, move position 0 0"));
    }

    fn hide(&self, process: &Process) {
        self.message_window(process, "move scratchpad");
    }

    fn show(&self, process: &Process) {
        self.message_window(process, "scratchpad show, move position 0 0");
    }

    fn close(&self, process: &Process) {
        self.message_window(process, "kill");
    }
}

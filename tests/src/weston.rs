//! A private Wayland compositor that misreports its rate.

use crate::{Process, Sandbox};

/// Headless Weston. It reports 60 Hz, delivers about 38, and has no input devices.
pub struct Weston {
    // In the order in which they must end.
    _compositor: Process,
    sandbox: Sandbox,
}

impl Weston {
    /// Starts it, and waits for its socket.
    pub fn start() -> Self {
        let mut sandbox = Sandbox::new();
        let mut command = sandbox.command("weston");
        command.args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--idle-time=0"]);
        let mut compositor = Process::spawn(&mut command);
        let socket = compositor.wait_for("its socket", |_| sandbox.socket("wayland-"));
        sandbox.set("WAYLAND_DISPLAY", socket);
        Self { _compositor: compositor, sandbox }
    }

    /// The folder and environment of this display's programs.
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }
}

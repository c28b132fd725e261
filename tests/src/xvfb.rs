//! A private X server.

use engine::Image;

use crate::{Desktop, Process, SCREEN, Sandbox, wait_for, wait_until};

/// No frames, no bindings, and every window at the top left.
const OPENBOX_CONFIG: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
  <keyboard/><mouse/>
  <applications><application class="*">
    <decor>no</decor><focus>yes</focus><position force="yes"><x>0</x><y>0</y></position>
  </application></applications>
</openbox_config>"#;

/// Xvfb: no vsync, and no refresh rate until one is set.
pub struct Xvfb {
    // In the order in which they must end.
    _window_manager: Option<Process>,
    _server: Process,
    sandbox: Sandbox,
    name: String,
}

impl Xvfb {
    /// A server with no window manager: no window gains focus, and none can be hidden or closed.
    pub fn bare() -> Self {
        let mut sandbox = Sandbox::new();
        let screen = format!("{}x{}x24", SCREEN.0, SCREEN.1);
        let mut command = sandbox.command("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen]);
        let mut server = Process::spawn(command.arg("-fbdir").arg(sandbox.path(".")));
        let name = format!(":{}", server.read_until("its display's number", |_| true).concat());
        sandbox.set("DISPLAY", &name);
        Self { _window_manager: None, _server: server, sandbox, name }
    }

    /// A server with the openbox window manager.
    pub fn with_openbox() -> Self {
        Self::with_openbox_config(OPENBOX_CONFIG)
    }

    /// The same with frames, and with windows placed and focused as they ask. Alt+F4 closes one.
    pub fn with_plain_openbox() -> Self {
        let close = r#"<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>"#;
        Self::with_openbox_config(&format!(
            r#"<openbox_config xmlns="http://openbox.org/3.4/rc">{close}</openbox_config>"#
        ))
    }

    fn with_openbox_config(config: &str) -> Self {
        let x = Self::bare();
        let config = x.sandbox.write("openbox.xml", config);
        let mut command = x.command("openbox");
        // openbox runs its start-up command in the home folder.
        command.args(["--sm-disable", "--startup", "touch ready", "--config-file"]).arg(config);
        let mut openbox = Process::spawn(&mut command);
        openbox.wait_for("being ready", |_| x.sandbox.path("home/ready").exists().then_some(()));
        Self { _window_manager: Some(openbox), ..x }
    }

    /// The value of `DISPLAY`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Switches to a new mode, which reports `hz`.
    pub fn set_refresh_rate(&self, hz: f64) {
        let (width, height) = SCREEN;
        // A frame of 2000 × 1000 clocks, blanking included, takes 2 MHz for each hertz.
        for args in [
            format!("--newmode {hz}Hz {} {width} 1100 1200 2000 {height} 800 900 1000", hz * 2.0),
            format!("--addmode screen {hz}Hz"),
            format!("--output screen --mode {hz}Hz"),
        ] {
            self.sandbox.tool("xrandr", &args.split(' ').collect::<Vec<_>>());
        }
    }

    /// Runs xdotool, and returns what it printed.
    pub fn xdotool(&self, args: &[&str]) -> String {
        self.sandbox.tool("xdotool", args)
    }

    /// The id of a process's window, once the window manager has taken it on.
    pub fn window(&self, process: &Process) -> String {
        let pid = process.id().to_string();
        wait_for("a window", || {
            let list = String::from_utf8(self.sandbox.try_tool("wmctrl", &["-lp"]).ok()?).ok()?;
            let line = list.lines().find(|line| line.split_whitespace().nth(2) == Some(&pid))?;
            line.split_whitespace().next().map(str::to_owned)
        })
    }
}

impl Desktop for Xvfb {
    fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    fn devices(&self) -> &Xvfb {
        self
    }

    fn screenshot(&self) -> Image {
        // Xvfb keeps its screen in an XWD file: a header, then BGRX pixels to the end.
        let file = std::fs::read(self.sandbox.path("Xvfb_screen0")).expect("Xvfb's screen");
        let pixels = &file[file.len() - (SCREEN.0 * SCREEN.1 * 4) as usize..];
        let rgba = pixels.chunks_exact(4).flat_map(|bgrx| [bgrx[2], bgrx[1], bgrx[0], 255]).collect();
        Image::new(SCREEN.0, SCREEN.1, rgba).expect("a whole screen")
    }

    fn has_window_titled(&self, title: &str) -> bool {
        self.sandbox.tool("wmctrl", &["-l"]).lines().any(|line| line.ends_with(&format!(" {title}")))
    }

    fn focus(&self, process: &Process) {
        let window = self.window(process);
        let number = u64::from_str_radix(window.trim_start_matches("0x"), 16).expect("a window's id");
        self.xdotool(&["windowactivate", &window]);
        wait_until("the focus", || {
            self.sandbox.try_tool("xdotool", &["getwindowfocus"]) == Ok(format!("{number}\n").into_bytes())
        });
    }

    fn place(&self, process: &Process, x: u32, y: u32) {
        self.xdotool(&["windowmove", &self.window(process), &x.to_string(), &y.to_string()]);
    }

    fn resize(&self, process: &Process, width: u32, height: u32) {
        self.xdotool(&["windowsize", &self.window(process), &width.to_string(), &height.to_string()]);
    }

    fn hide(&self, process: &Process) {
        self.xdotool(&["windowminimize", &self.window(process)]);
    }

    fn show(&self, process: &Process) {
        self.focus(process);
    }

    fn close(&self, process: &Process) {
        self.sandbox.tool("wmctrl", &["-ic", &self.window(process)]);
    }
}

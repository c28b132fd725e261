//! What a player can do to a window, on X11 and on Wayland alike.

use std::ffi::OsStr;
use std::process::Command;

use engine::Image;

use crate::wait::poll;
use crate::{Process, Sandbox, Xvfb};

/// The size in pixels of every test display.
pub const SCREEN: (u32, u32) = (1024, 768);

/// A display with a window manager, a keyboard and a mouse.
///
/// Windows have no frame and open at the top left, so window and screen pixels coincide. A method
/// that takes a process acts on its window, and first waits for that to open. Keys have xdotool's
/// names, such as `w`, `Escape` and `shift+F3`; mouse buttons have its numbers, 1 for the left.
pub trait Desktop {
    /// The folder and environment of this display's programs.
    fn sandbox(&self) -> &Sandbox;

    /// The X server whose keyboard and mouse this display reads.
    fn devices(&self) -> &Xvfb;

    /// The whole screen.
    fn screenshot(&self) -> Image;

    /// Whether a window has this title.
    fn has_window_titled(&self, title: &str) -> bool;

    /// Gives a window the keyboard, and returns once it has it.
    fn focus(&self, process: &Process);

    /// Moves a window.
    fn place(&self, process: &Process, x: u32, y: u32);

    /// Resizes a window.
    fn resize(&self, process: &Process, width: u32, height: u32);

    /// Minimises a window.
    fn hide(&self, process: &Process);

    /// Undoes [`hide`](Self::hide).
    fn show(&self, process: &Process);

    /// Asks a window to close, as its close button does.
    fn close(&self, process: &Process);

    /// A command that runs on this display.
    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.sandbox().command(program)
    }

    /// Presses and releases a key.
    fn tap(&self, key: &str) {
        self.devices().xdotool(&["key", "--delay", "0", key]);
    }

    /// Presses a key and holds it.
    fn press(&self, key: &str) {
        self.devices().xdotool(&["keydown", key]);
    }

    /// Releases a key.
    fn release(&self, key: &str) {
        self.devices().xdotool(&["keyup", key]);
    }

    /// Moves the mouse to a pixel.
    fn move_mouse(&self, x: u32, y: u32) {
        self.devices().xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    /// Clicks a mouse button. Buttons 4 and 5 turn the wheel up and down.
    fn click(&self, button: u8) {
        self.devices().xdotool(&["click", &button.to_string()]);
    }

    /// Takes screenshots until `accept` takes one. Failing that, it saves the last and panics.
    #[track_caller]
    fn wait_for_picture(&self, what: &str, mut accept: impl FnMut(&Image) -> bool) -> Image {
        if let Some(screen) = poll(|| Some(self.screenshot()).filter(&mut accept)) {
            return screen;
        }
        let file = tempfile::Builder::new().prefix("pageflip-").suffix(".png").tempfile();
        let (_, path) = file.expect("a temporary file").keep().expect("a temporary file");
        self.screenshot().save_png(&path).expect("a saved screenshot");
        panic!("the screen never showed {what}; it showed {}", path.display());
    }
}

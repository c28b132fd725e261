//! Private displays for tests of real windows, and the means to drive a program on them.
//!
//! A process has one event loop, so every window is opened by a child process. Nothing here touches
//! the user's own display, sound server or folders. A function that fails panics with the cause, and
//! dropping a value ends the processes that it started.
//!
//! ```no_run
//! use engine_tests::{Desktop, Process, Xvfb};
//!
//! let desktop = Xvfb::with_openbox();
//! let game = Process::spawn(&mut desktop.command("target/debug/game"));
//! desktop.focus(&game);
//! desktop.tap("F3");
//! desktop.wait_for_picture("the overlay", |screen| screen.pixel(12, 12) != screen.pixel(400, 12));
//! desktop.close(&game);
//! game.finish().assert_success();
//! ```

pub mod probe;

mod desktop;
#[cfg(doctest)]
#[path = "../docs.rs"]
mod docs;
mod process;
mod sandbox;
mod sway;
mod wait;
mod weston;
mod xvfb;

pub use desktop::{Desktop, SCREEN};
pub use process::{Outcome, Process, run};
pub use sandbox::Sandbox;
pub use sway::Sway;
pub use wait::{wait_for, wait_until};
pub use weston::Weston;
pub use xvfb::Xvfb;

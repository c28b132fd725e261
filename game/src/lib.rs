//! Critters, the sample game of the Pageflip engine. README.md has a map of the code.
//!
//! ```no_run
//! use game::{Critters, Launch};
//!
//! let launch = Launch { demo: true, ..Launch::default() };
//! engine::run(game::config()?, move |ctx| Critters::new(ctx, launch))?;
//! # Ok::<(), engine::Error>(())
//! ```

mod app;
mod controls;
mod fullscreen;
mod menu;
mod profile;
pub mod rules;
mod save;
mod sounds;
mod view;

pub use app::{Critters, Launch};
pub use fullscreen::FullscreenState;
pub use menu::Screen;
pub use profile::Profile;

/// The game's window and save folder.
///
/// # Errors
/// If the embedded icon is corrupt.
pub fn config() -> engine::Result<engine::Config> {
    let icon = engine::Image::load(engine::embed!("assets/icon.png"))?;
    Ok(engine::Config::new("Critters").id("critters").icon(icon).auto_render_scale(true))
}

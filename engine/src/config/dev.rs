//! What one build of a game leaves for the next, under `cargo pageflip dev`. The tool names a folder for that.

use std::ffi::OsString;
use std::path::PathBuf;

use glam::{IVec2, UVec2};

use super::Config;
use crate::context::Overlay;
use crate::pack::Pack;
use crate::system::IS_WEB;

/// A constant, so that a shipped game holds none of the code behind it.
pub(crate) const HAS_DEV: bool = cfg!(debug_assertions) && !IS_WEB;

/// What the next build needs to go on. It lasts only as long as the tool runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub folder: PathBuf,
    /// What `--continue` asked for: a kept run's number, or `last`.
    pub wanted_run: Option<String>,
    /// The folder of the run that is being played.
    pub run: Option<PathBuf>,
    /// The window's position on the desktop, in physical pixels.
    pub position: Option<IVec2>,
    /// The window's size, in logical pixels.
    pub size: Option<UVec2>,
    /// What `Config` asked for. An edit to that wins over the window's last size.
    configured_size: Option<UVec2>,
    pub overlay: Option<Overlay>,
    /// The programmer is at work in another window.
    pub leaves_focus: bool,
    /// The frame at which a loop begins, and the one at which it ends once that is marked too.
    pub stretch: Option<(u64, Option<u64>)>,
    pub is_paused: bool,
    /// How many steps slower than normal the game runs.
    pub speed: usize,
    pub has_named_suspects: bool,
}

pack!(Overlay: one of [Overlay::Off, Overlay::Compact, Overlay::Full]);
pack!(Plan {
    run, position, size, configured_size, overlay, leaves_focus, stretch, is_paused, speed, has_named_suspects;
    Self::default()
});

impl Plan {
    /// The next build may read it at any moment, so it is replaced whole.
    pub(crate) fn save(&self) -> std::io::Result<()> {
        let (draft, path) = (self.folder.join("plan.part"), self.folder.join("plan"));
        std::fs::write(&draft, self.packed()).and_then(|()| std::fs::rename(draft, path))
    }

    /// Reads the plan again, as the last build has left it.
    pub(crate) fn reloaded(&self) -> Self {
        let saved = std::fs::read(self.folder.join("plan")).ok().and_then(|bytes| Self::unpacked(&bytes));
        let Self { folder, wanted_run, configured_size, .. } = self.clone();
        let saved = saved.unwrap_or_default();
        Self { folder, wanted_run, configured_size: configured_size.or(saved.configured_size), ..saved }
    }
}

impl Config {
    pub(crate) fn join_session(&mut self, folder: PathBuf, wanted_run: Option<OsString>) {
        let wanted_run = wanted_run.map(|run| run.to_string_lossy().into_owned());
        let mut plan = Plan { folder, wanted_run, ..Plan::default() }.reloaded();
        if plan.configured_size.replace(self.size) == Some(self.size) {
            self.size = plan.size.unwrap_or(self.size);
        }
        self.overlay = plan.overlay.unwrap_or(self.overlay);
        // A failure is shown in the window and in the terminal, and the tool waits for its fix.
        self.crash_log = false;
        self.plan = Some(plan);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_keeps_its_size_until_the_configured_one_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let start = |width| {
            let mut config = Config::new("").size(width, 600);
            config.join_session(folder.path().into(), None);
            Plan { size: Some(UVec2::new(333, 222)), ..config.plan.unwrap().reloaded() }.save().unwrap();
            config.size.x
        };
        assert_eq!([800, 800, 900, 900].map(start), [800, 333, 900, 333]);
    }
}

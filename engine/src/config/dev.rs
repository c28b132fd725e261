//! What one build of a game leaves for the next, under `cargo pageflip dev`. The tool names a folder for that.

use std::path::PathBuf;

use glam::{IVec2, UVec2};

use super::Config;
use crate::context::Overlay;
use crate::system::IS_WEB;

/// A constant, so that a shipped game holds none of the code behind it.
pub(crate) const HAS_DEV: bool = cfg!(debug_assertions) && !IS_WEB;

const OVERLAYS: [Overlay; 3] = [Overlay::Off, Overlay::Compact, Overlay::Full];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub folder: PathBuf,
    /// The window's, on the desktop in its pixels, and in logical pixels.
    pub position: Option<IVec2>,
    pub size: Option<UVec2>,
    /// What `Config` asked for. An edit to that wins over the window's last size.
    configured_size: Option<UVec2>,
    pub overlay: Option<Overlay>,
    /// The programmer is at work in another window.
    pub leaves_focus: bool,
    pub starts_afresh: bool,
    /// The frame to go live at, or with a `loop_end` the one at which each lap begins.
    pub until: Option<u64>,
    pub loop_end: Option<u64>,
    /// Where the stretch that is being marked begins.
    pub mark: Option<u64>,
    pub is_paused: bool,
    /// How many times it has been slowed.
    pub speed: usize,
    /// The session did not begin with another run's recording.
    pub is_own_run: bool,
}

impl Plan {
    pub(crate) fn recording(&self) -> PathBuf {
        self.folder.join("run.rec")
    }

    /// One line for each field that is set.
    pub(crate) fn save(&self) {
        let lines = [
            self.position.map(|IVec2 { x, y }| format!("position {x} {y}")),
            self.size.map(|UVec2 { x, y }| format!("size {x} {y}")),
            self.configured_size.map(|UVec2 { x, y }| format!("configured_size {x} {y}")),
            self.overlay.map(|overlay| format!("overlay {}", overlay as u8)),
            self.leaves_focus.then(|| "leaves_focus".into()),
            self.starts_afresh.then(|| "starts_afresh".into()),
            self.until.map(|frame| format!("until {frame}")),
            self.loop_end.map(|frame| format!("loop_end {frame}")),
            self.mark.map(|frame| format!("mark {frame}")),
            self.is_paused.then(|| "paused".into()),
            Some(format!("speed {}", self.speed)),
        ];
        let (path, lines) = (self.folder.join("plan"), Vec::from_iter(lines.into_iter().flatten()));
        std::fs::write(&path, lines.join("\n")).unwrap_or_else(|error| warn!("{}: {error}", path.display()));
    }

    fn load(folder: PathBuf) -> Self {
        let text = std::fs::read_to_string(folder.join("plan")).unwrap_or_default();
        let field = |name: &str| text.lines().find_map(|line| line.strip_prefix(name));
        let number =
            |name: &str, index: usize| field(name)?.split_whitespace().nth(index)?.parse::<i64>().ok();
        let pair = |name: &str| Some(IVec2::new(number(name, 0)? as i32, number(name, 1)? as i32));
        Self {
            position: pair("position"),
            size: pair("size").map(|size| size.as_uvec2()),
            configured_size: pair("configured_size").map(|size| size.as_uvec2()),
            overlay: number("overlay", 0).and_then(|code| OVERLAYS.get(code as usize).copied()),
            leaves_focus: field("leaves_focus").is_some(),
            starts_afresh: field("starts_afresh").is_some(),
            until: number("until", 0).map(i64::cast_unsigned),
            loop_end: number("loop_end", 0).map(i64::cast_unsigned),
            mark: number("mark", 0).map(i64::cast_unsigned),
            is_paused: field("paused").is_some(),
            speed: number("speed", 0).unwrap_or(0) as usize,
            is_own_run: false,
            folder,
        }
    }
}

impl Config {
    pub(super) fn join_session(&mut self, folder: PathBuf) {
        let mut plan = Plan { is_own_run: self.resume.is_none(), ..Plan::load(folder) };
        // From then on it is the session's own, which stays whole until the game has played on.
        if let Some(given) = self.resume.as_ref().filter(|_| !plan.recording().exists())
            && std::fs::read(given).and_then(|bytes| std::fs::write(plan.recording(), bytes)).is_ok()
        {
            plan.until = self.go_to;
        }
        if plan.recording().exists() {
            self.resume = (!plan.starts_afresh).then(|| plan.recording());
            self.go_to = plan.until;
        }
        if plan.configured_size.replace(self.size) == Some(self.size) {
            self.size = plan.size.unwrap_or(self.size);
        }
        self.overlay = plan.overlay.unwrap_or(self.overlay);
        // The panic is in the terminal, and the tool waits for its mending.
        (self.record, self.crash_log) = (Some(plan.recording()), false);
        self.plan = Some(Plan { starts_afresh: false, ..plan });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_comes_back_as_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let empty = Plan { folder: folder.path().into(), ..Plan::default() };
        assert_eq!(Plan::load(empty.folder.clone()), empty);
        let (position, size) = (Some(IVec2::new(-1920, 4)), Some(UVec2::new(640, 480)));
        let full = Plan {
            position,
            size,
            overlay: Some(Overlay::Full),
            leaves_focus: true,
            until: Some(7),
            loop_end: Some(90),
            configured_size: Some(UVec2::new(800, 600)),
            mark: Some(3),
            is_paused: true,
            speed: 2,
            ..empty
        };
        full.save();
        assert_eq!(Plan::load(full.folder.clone()), full);
    }

    #[test]
    fn the_window_keeps_its_size_until_the_configured_one_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let start = |width| {
            let mut config = Config::new("").size(width, 600);
            config.join_session(folder.path().into());
            Plan { size: Some(UVec2::new(333, 222)), ..config.plan.unwrap() }.save();
            config.size.x
        };
        assert_eq!([800, 800, 900, 900].map(start), [800, 333, 900, 333]);
    }
}

//! The `ENGINE_*` environment variables.

use std::ffi::OsString;
use std::path::PathBuf;

use super::dev::HAS_DEV;
use super::{Config, SCALES};
use crate::context::Overlay;
use crate::error::{Error, Result};
use crate::time::Pacing;

impl Config {
    /// Applies the variables that `lookup` finds, and checks the result. An empty variable is unset.
    pub(crate) fn with_variables(mut self, lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        if self.read_env {
            self.apply(|name| lookup(name).filter(|value| !value.is_empty()).map(|value| (name, value)))?;
        }
        if let Some(folder) =
            HAS_DEV.then(|| lookup("ENGINE_DEV")).flatten().filter(|_| self.replay.is_none())
        {
            self.join_session(folder.into(), lookup("ENGINE_DEV_RUN"));
        }
        if HAS_DEV {
            self.playtest = lookup("ENGINE_PLAYTEST").map(|tool| tool.to_string_lossy().into());
        }
        self.checked()
    }

    fn apply(&mut self, get: impl Fn(&'static str) -> Option<(&'static str, OsString)>) -> Result<()> {
        if let Some((name, value)) = get("ENGINE_OVERLAY") {
            let overlays = [("off", Overlay::Off), ("compact", Overlay::Compact), ("full", Overlay::Full)];
            self.overlay = choose(name, &value, &overlays)?;
        }
        if let Some((name, value)) = get("ENGINE_PACING") {
            let modes: Vec<_> = Pacing::ALL.iter().map(|&mode| (mode.name(), mode)).collect();
            self.forced_pacing = Some(choose(name, &value, &modes)?);
        }
        if let Some((name, value)) = get("ENGINE_HEADLESS") {
            let headless = switch(name, &value)?;
            self.is_smoke_test = headless && !self.headless;
            self.headless = headless;
        }
        for (name, count) in [("ENGINE_FRAMES", &mut self.frames), ("ENGINE_GO_TO", &mut self.go_to)] {
            if let Some((name, value)) = get(name) {
                let frames = value.to_string_lossy().trim().parse().ok().filter(|&frames| frames > 0);
                *count =
                    Some(frames.ok_or_else(|| Error::invalid(name, &value, "a whole number, 1 or more"))?);
            }
        }
        if let Some((name, value)) = get("ENGINE_RENDER_SCALE") {
            let fixed = value.to_string_lossy().trim().parse().ok().filter(|scale| SCALES.contains(scale));
            let refusal = |_| Error::invalid(name, &value, "auto, or a number above 0 and at most 1");
            self.scale_share = if fixed.is_some() {
                fixed
            } else {
                choose(name, &value, &[("auto", None)]).map_err(refusal)?
            };
        }
        for (name, path) in [
            ("ENGINE_SCREENSHOT", &mut self.screenshot),
            ("ENGINE_TRACE", &mut self.trace),
            ("ENGINE_RECORD", &mut self.record),
            ("ENGINE_REPLAY", &mut self.replay),
            ("ENGINE_RESUME", &mut self.resume),
        ] {
            *path = get(name).map(|(_, value)| PathBuf::from(value)).or(path.take());
        }
        Ok(())
    }
}

pub(crate) fn switch(name: &str, value: &OsString) -> Result<bool> {
    choose(name, value, &[("1", true), ("0", false)])
}

fn choose<T: Copy>(name: &str, value: &OsString, choices: &[(&str, T)]) -> Result<T> {
    let chosen =
        choices.iter().find(|(choice, _)| value.to_string_lossy().trim().eq_ignore_ascii_case(choice));
    chosen.map(|&(_, chosen)| chosen).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(choice, _)| choice).collect();
        Error::invalid(name, value, format!("one of {}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(config: Config, name: &str, value: &str) -> Result<Config> {
        config.with_variables(|asked| (asked == name).then(|| value.into()))
    }

    #[test]
    fn a_variable_overrides_the_config_unless_turned_off() {
        let config = Config::new("").pacing(Pacing::Even);
        assert_eq!(
            with(config.clone(), "ENGINE_PACING", "Low-Latency ").unwrap().forced_pacing,
            Some(Pacing::LowLatency)
        );
        assert_eq!(with(config.clone(), "ENGINE_PACING", "").unwrap().forced_pacing, None);
        assert_eq!(with(config.read_env(false), "ENGINE_PACING", "fast").unwrap().forced_pacing, None);
    }

    #[test]
    fn the_size_is_raised_to_the_minimum_which_has_the_same_limit() {
        assert_eq!(
            with(Config::new("").min_size(900, 0).size(10, 20), "", "").unwrap().size,
            (900, 20).into()
        );
        let error = with(Config::new("").min_size(1, 99_999), "", "").unwrap_err().to_string();
        assert!(error.contains("minimum size") && error.contains("99999"), "{error}");
    }

    #[test]
    fn a_bad_value_names_itself_and_the_good_ones() {
        let error = |config, name, value| with(config, name, value).unwrap_err().to_string();
        let overlay = error(Config::new(""), "ENGINE_OVERLAY", "on");
        assert_eq!(overlay, r#"ENGINE_OVERLAY is "on", but must be one of off, compact, full"#);
        assert!(error(Config::new(""), "ENGINE_FRAMES", "-1").starts_with("ENGINE_FRAMES is \"-1\""));
        for max_dt in [0.0, -1.0, f32::NAN] {
            assert!(
                error(Config::new("").max_dt(max_dt), "", "").starts_with(&format!("max_dt is {max_dt:?}"))
            );
        }
    }
}

//! `[package.metadata.pageflip]` in a game's Cargo.toml.

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// For the browser's tab, until the game runs.
    pub title: Option<String>,
    /// What to leave out of `assets/`, as in a .gitignore beside Cargo.toml.
    pub exclude: Vec<String>,
}

impl Settings {
    pub(crate) fn read(metadata: &Value) -> Result<Self, String> {
        let settings = metadata.get("pageflip").map_or(Ok(Self::default()), Self::deserialize);
        settings.map_err(|error| format!("in [package.metadata.pageflip]: {error}"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_misspelt_setting_is_refused_by_name() {
        let error = Settings::read(&json!({ "pageflip": { "excludes": [] } })).err().unwrap();
        assert!(error.contains("`excludes`") && error.contains("`exclude`"), "{error}");
        assert!(Settings::read(&Value::Null).unwrap().exclude.is_empty());
    }
}

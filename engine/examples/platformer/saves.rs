//! Saves any value as JSON, with a version.

use engine::{AppResult, Asset, Context};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

const VERSION: u32 = 1;

/// `None` if the save is missing or unreadable. The engine warns of an unreadable one, and keeps it.
pub(crate) fn load<T: DeserializeOwned>(ctx: &Context, name: &str) -> Option<T> {
    ctx.saves().load(name, parse).ok().flatten()
}

/// Saves what `change` makes of the stored value, without holding up the frame.
pub(crate) fn update<T, F>(ctx: &Context, name: &str, change: F) -> AppResult
where
    T: Serialize + DeserializeOwned + 'static,
    F: FnOnce(Option<T>) -> T + Send + 'static,
{
    let write = |old| format!("{:#}\n", json!({ "version": VERSION, "value": change(old) }));
    Ok(ctx.saves().update_in_background(name, parse, write)?)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> AppResult<T> {
    let save: Value = serde_json::from_str(&Asset::from_bytes("the save", bytes.to_vec()).read_text()?)?;
    let value = (save["version"] == VERSION).then_some(&save["value"]).ok_or("it is of another version")?;
    Ok(T::deserialize(value)?)
}

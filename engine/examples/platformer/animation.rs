//! Animations from Aseprite's File > Export Sprite Sheet, with JSON data as an array or a hash, and its tags.

use engine::Asset;
use engine::prelude::*;
use serde_json::Value;

/// A tag's frames: where each is on the sheet, and for how many seconds it shows.
pub(super) struct Animation(Vec<(Rect, f32)>);

impl Animation {
    pub(super) fn load(json: &Asset, tag: &str) -> AppResult<Self> {
        let sheet: Value = serde_json::from_str(&json.read_text()?)?;
        let number = |value: &Value| value.as_f64().unwrap_or(0.0) as f32;
        let mut frames: Vec<&Value> = sheet["frames"].as_array().into_iter().flatten().collect();
        // A hash has the frames' numbers at the ends of its keys.
        let mut named: Vec<_> = sheet["frames"].as_object().into_iter().flatten().collect();
        named.sort_by_key(|(name, _)| (name.len(), *name));
        frames.extend(named.into_iter().map(|(_, frame)| frame));

        let mut tags = sheet["meta"]["frameTags"].as_array().into_iter().flatten();
        let tag = tags.find(|found| found["name"] == tag).ok_or(format!("the sheet has no tag {tag:?}"))?;
        let frames = frames
            .get(number(&tag["from"]) as usize..=number(&tag["to"]) as usize)
            .ok_or("a frame is missing")?;
        if frames.iter().any(|frame| frame["trimmed"] == true || frame["rotated"] == true) {
            return Err("the sheet's frames are trimmed or rotated; export it without that".into());
        }
        let read = |frame: &&Value| {
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|part| number(&frame["frame"][part]));
            (Rect::new(x, y, w, h), number(&frame["duration"]) / 1000.0)
        };
        let (mut frames, direction) =
            (Vec::from_iter(frames.iter().map(read)), tag["direction"].as_str().unwrap_or(""));
        if direction.ends_with("reverse") {
            frames.reverse();
        }
        if direction.starts_with("pingpong") {
            frames.extend(frames.clone().into_iter().skip(1).rev().skip(1));
        }
        Ok(Self(frames))
    }

    /// The part of the sheet to show, so many `seconds` after it began.
    pub(super) fn frame(&self, seconds: f32) -> Rect {
        let mut left = seconds % self.0.iter().map(|(_, shown)| shown).sum::<f32>();
        let current = self.0.iter().find(|(_, shown)| {
            left -= shown;
            left < 0.0
        });
        current.or(self.0.last()).map_or(Rect::default(), |&(source, _)| source)
    }
}

//! Animations from Aseprite: File > Export Sprite Sheet, with JSON Data and Tags turned on.

use std::collections::BTreeMap;

use engine::{Asset, Parsed, prelude::*};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Frames that repeat, each with its duration in seconds.
pub(crate) type Animation<T> = Vec<(T, f32)>;
/// Each tag's frames: where a frame is on the sheet, and its origin.
type Tags = BTreeMap<String, Animation<(Rect, Vec2)>>;

pub(crate) fn frame_at<T>(animation: &Animation<T>, seconds: f32) -> Option<&T> {
    let mut left = seconds % animation.iter().map(|(_, duration)| duration).sum::<f32>();
    let current = animation.iter().find(|(_, duration)| {
        left -= duration;
        left < 0.0
    });
    current.or(animation.last()).map(|(frame, _)| frame)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sheet(Texture, Parsed<Tags>);

impl Sheet {
    /// Loads `name`.png and `name`.json.
    pub(crate) fn load(ctx: &Context, name: &str) -> AppResult<Self> {
        let tags = ctx.watch(format!("{name}.json")).parsed(read_tags)?;
        Ok(Self(Texture::load(ctx, format!("{name}.png"))?, tags))
    }

    /// The tag's frame after `seconds`. Its origin is the bottom center of Aseprite's canvas.
    pub(crate) fn sprite(&mut self, tag: &str, seconds: f32) -> AppResult<Sprite<'_>> {
        let frame = self.1.get().get(tag).and_then(|animation| frame_at(animation, seconds));
        let &(source, origin) = frame.ok_or_else(|| format!("the sprite sheet has no tag {tag:?}"))?;
        Ok(Sprite::new(&self.0).source(source).origin(origin))
    }
}

fn read_tags(file: &Asset) -> AppResult<Tags> {
    let sheet: Value = serde_json::from_str(&file.read_text()?)?;
    let listed = sheet["meta"]["frameTags"].as_array().ok_or("it has no tags; export it with Tags on")?;
    // The frames are an array or a hash. serde_json's feature `preserve_order` keeps a hash in order.
    let array = sheet["frames"].as_array().into_iter().flatten();
    let hash = sheet["frames"].as_object().into_iter().flatten().map(|(name, frame)| (Some(&**name), frame));
    let (mut frames, mut next, mut tags) = (Vec::new(), None, Tags::new());
    for (name, frame) in array.map(|frame| (frame["filename"].as_str(), frame)).chain(hash) {
        // A tag counts frames, so the sheet must have each one once. The numbers in their names show that.
        let name = name.unwrap_or_default();
        let number = name.rsplit(|c: char| !c.is_ascii_digit()).find_map(|part| part.parse::<u16>().ok());
        let may_restart = frames.is_empty() || listed.iter().any(|tag| tag["from"] == frames.len());
        let follows = number == next && (number.is_some() || name.is_empty());
        if frame["rotated"] == true || !(follows || may_restart && number <= Some(1)) {
            let fix = "export all frames of one sprite, without Split Layers and Ignore Empty";
            return Err(format!("frame {name:?} is out of order or rotated; {fix}").into());
        }
        next = number.map(|number| number.wrapping_add(1));
        let [source, trimmed] = ["frame", "spriteSourceSize"].map(|key| Rect::deserialize(&frame[key]));
        let (source, canvas) = (source?, &frame["sourceSize"]);
        let feet = vec2(f32::deserialize(&canvas["w"])? / 2.0, f32::deserialize(&canvas["h"])?);
        let origin = 0.5 + (feet - trimmed?.center()) / source.size();
        frames.push(((source, origin), f32::deserialize(&frame["duration"])? / 1000.0));
    }
    for tag in listed {
        let (name, direction) = (String::deserialize(&tag["name"])?, tag["direction"].as_str().unwrap_or(""));
        let span = usize::deserialize(&tag["from"])?..=usize::deserialize(&tag["to"])?;
        let pass = frames.get(span).filter(|pass| !pass.is_empty() && !tags.contains_key(&name));
        let mut pass = pass.ok_or(format!("tag {name:?} is there twice, or lacks its frames"))?.to_vec();
        if direction.ends_with("reverse") {
            pass.reverse();
        }
        let (mut animation, bounces) = (pass.clone(), direction.starts_with("pingpong") && pass.len() > 1);
        let repeat = tag["repeat"].as_str().map(str::parse::<u16>).transpose()?.filter(|&count| count > 0);
        for _ in 1..repeat.unwrap_or(1 + u16::from(bounces)) {
            if bounces {
                pass.reverse();
            }
            animation.extend(&pass[bounces.into()..]);
        }
        // A tag with a repeat count stays on its last frame. A ping-pong loop has its first frame only once.
        let last = animation.pop().filter(|_| repeat.is_some() || !bounces);
        animation.extend(last.map(|last| if repeat.is_some() { (last.0, f32::INFINITY) } else { last }));
        tags.insert(name, animation);
    }
    Ok(tags)
}

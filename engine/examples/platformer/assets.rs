//! Loads the game's files. Each one reloads when it is saved.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine::{AppResult, Asset, Context, Font, Sound, Watched};
use serde::{Deserialize, Serialize};

use crate::{animation::Sheet, map::Map, tmx, world::CLASSES};

const LEVELS: &[&str] = &["meadow.tmx", "ruins.tmx"];
const SOUNDS: &[&str] = &["click", "jump", "gem", "stomp", "hurt", "fanfare"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Assets {
    pub font: Font,
    pub hero: Sheet,
    pub things: Sheet,
    pub sounds: BTreeMap<String, Sound>,
    /// The maps are not stored in the state: each new build reads their files again.
    #[serde(with = "engine::fresh")]
    pub maps: Vec<Rc<Map>>,
    map_files: Vec<[Watched; 2]>,
}

impl Assets {
    pub(crate) fn load(ctx: &Context) -> AppResult<Self> {
        ctx.audio().play(&Sound::stream(path("music.ogg"))?.looping(true).group("music"));
        let sound = |&name: &&str| Ok((name.into(), Sound::load(path(name) + ".wav")?.group("effects")));
        let read = |name| tmx::load(ctx, &path(name), &path(name).into(), CLASSES).map(Rc::new);
        let map = |&name| read(name).map_err(|error| format!("{name}: {error}"));
        let watch = |&name| [ctx.watch(path(name)), ctx.watch(path("tiles.tsx"))];
        Ok(Self {
            font: Font::load(path("font.fnt"))?.fallback(&Font::default()),
            hero: Sheet::load(ctx, &path("hero"))?,
            things: Sheet::load(ctx, &path("things"))?,
            sounds: SOUNDS.iter().map(sound).collect::<AppResult<_>>()?,
            map_files: LEVELS.iter().map(watch).collect(),
            maps: LEVELS.iter().map(map).collect::<Result<_, _>>()?,
        })
    }

    /// Reads the level again if its file or the tileset was saved, and returns whether it did.
    pub(crate) fn reload(&mut self, ctx: &Context, level: usize) -> bool {
        let read = |saved: &Asset| tmx::load(ctx, &path(LEVELS[level]), saved, CLASSES);
        let map = self.map_files.get_mut(level).into_iter().flatten().find_map(|file| file.reload(read));
        map.map(|map| self.maps[level] = Rc::new(map)).is_some()
    }
}

fn path(name: &str) -> String {
    format!("examples/platformer/assets/{name}")
}

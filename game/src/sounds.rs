//! The music, and a sound for everything that happens.

use engine::{Context, Sound, embed};
use serde::{Deserialize, Serialize};

use crate::Profile;
use crate::rules::{Happening, Kind, World};

/// Full volume is this gain, so that many pops at once do not clip.
const HEADROOM: f32 = 0.7;
const MUSIC: &str = "music";

pub(crate) fn set_volumes(ctx: &Context, profile: &Profile) {
    // The gain is squared, so that the steps sound about equal.
    let gain = |percent: u32| (percent as f32 / 100.0).powi(2);
    ctx.audio().set_volume(HEADROOM * gain(profile.volume));
    ctx.audio().set_group_volume(MUSIC, gain(profile.music));
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sounds {
    shot: Sound,
    hit: Sound,
    pop: Sound,
    dash: Sound,
    hurt: Sound,
    pickup: Sound,
    wave: Sound,
    over: Sound,
    menu: Sound,
}

impl Sounds {
    /// Loads the effects, and starts the music.
    pub(crate) fn start(ctx: &Context, profile: &Profile) -> engine::Result<Self> {
        set_volumes(ctx, profile);
        ctx.audio().play(&Sound::stream(embed!("assets/music.ogg"))?.looping(true).group(MUSIC));
        Ok(Self {
            shot: Sound::load(embed!("assets/shot.wav"))?.volume(0.12),
            hit: Sound::load(embed!("assets/hit.wav"))?.volume(0.3),
            pop: Sound::load(embed!("assets/pop.wav"))?.volume(0.5),
            dash: Sound::load(embed!("assets/dash.wav"))?.volume(0.4),
            hurt: Sound::load(embed!("assets/hurt.wav"))?.volume(0.8),
            pickup: Sound::load(embed!("assets/pickup.wav"))?.volume(0.5),
            wave: Sound::load(embed!("assets/wave.wav"))?.volume(0.4),
            over: Sound::load(embed!("assets/over.wav"))?.volume(0.6),
            menu: Sound::load(embed!("assets/menu.wav"))?.volume(0.25),
        })
    }

    pub(crate) fn play(&self, ctx: &Context, happening: Happening, world: &World) {
        let pan = |x: f32| ((x - world.ship.body.position.x) / 5.0).clamp(-0.7, 0.7);
        let sound = match happening {
            Happening::Fired => self.shot.clone(),
            Happening::Dashed => self.dash.clone(),
            Happening::Hit(at) => self.hit.clone().pan(pan(at.x)),
            Happening::Popped(kind, at, _) => {
                // A big critter pops at a lower pitch, and the pitch rises with the score multiplier.
                let size = if matches!(kind, Kind::BigBlob | Kind::Shell) { 0.6 } else { 0.9 };
                self.pop.clone().pan(pan(at.x)).pitch(size + 0.08 * world.multiplier() as f32)
            }
            Happening::Collected(_) => self.pickup.clone(),
            Happening::Hurt if world.lives == 0 => self.over.clone(),
            Happening::Hurt => self.hurt.clone(),
            Happening::Wave(_) => self.wave.clone(),
        };
        ctx.audio().play(&sound);
    }

    /// For moving to another row of a menu.
    pub(crate) fn play_selection(&self, ctx: &Context) {
        ctx.audio().play(&self.menu);
    }

    /// For choosing a row.
    pub(crate) fn play_choice(&self, ctx: &Context) {
        ctx.audio().play(&self.menu.clone().pitch(1.5));
    }
}

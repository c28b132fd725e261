//! One pad's rumble.

use std::collections::hash_map::{Entry, HashMap};

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Error, Repeat, Replay, Ticks};
use gilrs::{GamepadId, Gilrs};

/// gilrs sets the motors this often.
const TICK_MS: u32 = 50;
/// gilrs plays an effect for this many ticks after its end.
const OVERRUN: u32 = 2;

/// Dropping it stops them.
#[derive(Default)]
pub(super) struct Motors {
    /// By their length in ticks. They are kept, since gilrs never frees the slot of one that is dropped.
    effects: HashMap<u32, Effect>,
    playing: Option<u32>,
}

impl Motors {
    /// Replaces any rumble before. The length is rounded to whole ticks, but only 0 s becomes none.
    pub(super) fn run(
        &mut self,
        gilrs: &mut Gilrs,
        id: GamepadId,
        strength: f32,
        seconds: f32,
    ) -> Result<(), Error> {
        self.stop();
        if seconds <= 0.0 {
            return Ok(());
        }
        let ticks = ((seconds * 1e3 / TICK_MS as f32).round() as u32).max(1);
        let effect = match self.effects.entry(ticks) {
            Entry::Occupied(kept) => kept.into_mut(),
            Entry::Vacant(place) => place.insert(full_strength(ticks).gamepads(&[id]).finish(gilrs)?),
        };
        self.playing = Some(ticks);
        effect.set_gain(strength)?;
        effect.play()
    }

    pub(super) fn stop(&mut self) {
        if let Some(effect) = self.playing.take().and_then(|ticks| self.effects.get(&ticks)) {
            effect.stop().ok();
        }
    }
}

/// The overrun falls into a pause between repeats.
fn full_strength(ticks: u32) -> EffectBuilder {
    let [after, play_for, with_delay] = [0, ticks, OVERRUN].map(|ticks| Ticks::from_ms(ticks * TICK_MS));
    let (scheduling, magnitude) = (Replay { after, play_for, with_delay }, u16::MAX);
    let mut effect = EffectBuilder::new();
    for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
        effect.add_effect(BaseEffect { kind, scheduling, ..Default::default() });
    }
    effect.repeat(Repeat::For(play_for));
    effect
}

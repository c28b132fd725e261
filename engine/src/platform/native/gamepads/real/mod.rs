//! The pads that gilrs has found, under the ids that a game knows them by.

mod hotplug;
mod layout;
mod motors;

use gilrs::ev::filter::Jitter;
use gilrs::{EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use self::hotplug::Hotplug;
use self::layout::Layout;
use self::motors::Motors;
use crate::input::Event;

pub(crate) struct Gamepads {
    gilrs: Option<Gilrs>,
    hotplug: Hotplug,
    /// gilrs sends no event for the pads that it finds at the start.
    unannounced: Vec<GamepadId>,
    slots: Slots<Pad>,
    is_paused: bool,
}

struct Pad {
    id: GamepadId,
    layout: Layout,
    motors: Motors,
}

impl Gamepads {
    pub(crate) fn new() -> Self {
        // gilrs' default filters include a dead zone, which would add to that of `Bindings`.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let (gilrs, hotplug) =
            Hotplug::of(|| builder.build().map_err(|error| warn!("gamepads will not work: {error}")).ok());
        let unannounced = gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| id).collect();
        Self { gilrs, hotplug, unannounced, slots: Slots(Vec::new()), is_paused: false }
    }

    pub(crate) fn poll(&mut self, out: &mut Vec<Event>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        for id in self.unannounced.drain(..) {
            out.push(self.slots.connect(gilrs, id));
        }
        while let Some(event) = gilrs.next_event().filter_ev(&Jitter::new(), gilrs) {
            gilrs.update(&event);
            if matches!(event.event, EventType::Connected | EventType::Disconnected) {
                self.hotplug.ask_for_next();
            }
            match (event.event, self.slots.find(|pad| pad.id == event.id)) {
                (EventType::Connected, None) => out.push(self.slots.connect(gilrs, event.id)),
                (EventType::Disconnected, Some((gamepad, _))) => {
                    self.slots.0[gamepad].pad = None;
                    out.push(Event::GamepadDisconnected { gamepad });
                }
                (change, Some((gamepad, pad))) => pad.layout.translate(gamepad, change, out),
                (_, None) => {}
            }
        }
    }

    pub(crate) fn rumble(&mut self, gamepad: usize, strength: f32, seconds: f32) {
        let pad = self.slots.0.get_mut(gamepad).and_then(|slot| slot.pad.as_mut());
        if let (Some(gilrs), Some(pad), false) = (&mut self.gilrs, pad, self.is_paused)
            && let Err(error) = pad.motors.run(gilrs, pad.id, strength, seconds)
        {
            log::debug!("gamepad {gamepad} does not rumble: {error}");
        }
    }

    /// A pause ends every rumble, and none starts during it.
    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
        if paused {
            self.slots.0.iter_mut().flat_map(|slot| &mut slot.pad).for_each(|pad| pad.motors.stop());
        }
    }
}

/// A slot's index is the pad's id in the game. gilrs' own ids will not do, since macOS gives a new one to a pad that
/// is plugged in again, and `Bindings::gamepad` would lose it.
struct Slots<P>(Vec<Slot<P>>);

struct Slot<P> {
    /// The UUID, which all pads of one model share.
    model: [u8; 16],
    pad: Option<P>,
}

impl<P> Slots<P> {
    /// Takes the first slot that a pad of this model has left, or else a new one.
    fn insert(&mut self, model: [u8; 16], pad: P) -> usize {
        let left = self.0.iter().position(|slot| slot.model == model && slot.pad.is_none());
        let index = left.unwrap_or_else(|| {
            self.0.push(Slot { model, pad: None });
            self.0.len() - 1
        });
        self.0[index].pad = Some(pad);
        index
    }

    fn find(&self, is_it: impl Fn(&P) -> bool) -> Option<(usize, &P)> {
        let mut pads =
            self.0.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.pad.as_ref()?)));
        pads.find(|(_, pad)| is_it(pad))
    }
}

impl Slots<Pad> {
    fn connect(&mut self, gilrs: &Gilrs, id: GamepadId) -> Event {
        let found = gilrs.gamepad(id);
        let pad = Pad { id, layout: Layout::of(&found), motors: Motors::default() };
        Event::GamepadConnected { gamepad: self.insert(found.uuid(), pad) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_that_comes_back_under_a_new_system_id_keeps_its_id_in_the_game() {
        let (xbox, retro, mut slots) = ([1; 16], [2; 16], Slots(Vec::new()));
        assert_eq!([slots.insert(retro, 10), slots.insert(xbox, 11), slots.insert(xbox, 12)], [0, 1, 2]);
        slots.0[0].pad = None;
        slots.0[2].pad = None;
        assert_eq!([slots.insert(xbox, 13), slots.insert(xbox, 14), slots.insert(retro, 15)], [2, 3, 0]);
        assert_eq!(slots.find(|&id| id == 13), Some((2, &13)));
    }
}

//! Real gamepads, through gilrs. Linux has none without the `gamepad` feature.

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
mod real;

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
pub(crate) use real::Gamepads;

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
pub(crate) struct Gamepads;

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
impl Gamepads {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn poll(&mut self, _out: &mut Vec<crate::input::Event>) {}

    pub(crate) fn rumble(&mut self, _gamepad: usize, _strength: f32, _seconds: f32) {}

    pub(crate) fn set_paused(&mut self, _paused: bool) {}
}

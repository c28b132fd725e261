//! Turns whatever numbers a game passes into ones that are safe to mix.

/// This many voices are mixed. The rest play on in silence, and are heard again when there is room.
pub(super) const MAX_HEARD: usize = 256;
/// Voices beyond this many are ended, so that memory and time have a limit.
pub(super) const MAX_KEPT: usize = 512;
/// An amplitude of this or less is not heard at all.
const SILENCE: f32 = 0.001;
/// This is enough to lift a quiet file, but not to hurt anyone's ears.
const MAX_VOLUME: f32 = 2.0;
/// Four octaves each way. Mixing takes time in proportion to the pitch.
const MAX_PITCH: f32 = 16.0;
/// A quicker change than this, in seconds, is heard as a click.
pub(super) const MIN_FADE: f32 = 0.005;
const MAX_FADE: f32 = 3600.0;

fn clamp(value: f32, min: f32, max: f32, if_nan: f32) -> f32 {
    if value.is_nan() { if_nan } else { value.clamp(min, max) }
}

pub(super) fn volume(linear: f32) -> f64 {
    if linear > SILENCE { linear.min(MAX_VOLUME).into() } else { 0.0 }
}

/// The volume of all sounds, or of a group.
pub(super) fn level(linear: f32) -> f32 {
    volume(linear.clamp(0.0, 1.0)) as f32
}

pub(super) fn position(seconds: f32) -> f64 {
    clamp(seconds, 0.0, f32::MAX, 0.0).into()
}

pub(super) fn pitch(factor: f32) -> f64 {
    clamp(factor, 1.0 / MAX_PITCH, MAX_PITCH, 1.0).into()
}

pub(super) fn pan(position: f32) -> f64 {
    clamp(position, -1.0, 1.0, 0.0).into()
}

pub(super) fn fade(seconds: f32) -> f64 {
    clamp(seconds, MIN_FADE, MAX_FADE, MIN_FADE).into()
}

/// A floating-point file can hold any value, and one NaN would silence the whole mix.
pub(super) fn sample(value: f32) -> f32 {
    clamp(value, -1.0, 1.0, 0.0)
}

//! What the speakers ask of the mixer.

/// One sample for each ear: x is the left.
pub(crate) type Stereo = glam::Vec2;

/// Each `rate` is in samples a second.
#[cfg_attr(
    not(any(test, target_family = "wasm")),
    allow(dead_code, reason = "only a browser needs them all")
)]
pub(crate) trait Mix: Send + 'static {
    /// False once the game has ended.
    fn is_wanted(&self) -> bool;

    /// Takes the game's latest orders, and fills `out`.
    fn play(&mut self, out: &mut [Stereo], rate: u32);

    /// Fills `out` with what comes next if no order does, and stays where it is. Many voices cost too much to
    /// forecast far, so it returns how much it filled.
    fn forecast(&mut self, out: &mut [Stereo], rate: u32) -> usize;

    /// Moves past `count` samples of a forecast that was played.
    fn skip(&mut self, count: usize, rate: u32);

    /// Drops the effects, which would all sound at once when the speakers came on. Music waits.
    fn drop_effects(&mut self);
}

//! What the speakers ask of the mixer.

/// One sample for each ear: x is the left.
pub(crate) type Stereo = glam::Vec2;

/// Runs `work` with SIMD instructions allowed. Only a browser's build lacks them by default. `work` must be inlined to gain.
#[cfg_attr(target_family = "wasm", target_feature(enable = "simd128"))]
pub(crate) fn with_simd(work: impl FnOnce()) {
    work();
}

/// Each `rate` is in samples a second.
#[allow(dead_code, reason = "the desktop and a browser each need only some of the methods")]
pub(crate) trait Mix: Send + 'static {
    /// False once the game has ended.
    fn is_wanted(&self) -> bool;

    /// Takes the game's latest orders, and fills `out`.
    fn play(&mut self, out: &mut [Stereo], rate: u32);

    /// Takes the game's latest orders, and moves every voice on without mixing it.
    fn pass_unheard(&mut self, seconds: f64);

    /// Fills `out` with what will play next if the game gives no order, and moves no voice. Returns how much it filled,
    /// which is less when there are many voices.
    fn forecast(&mut self, out: &mut [Stereo], rate: u32) -> usize;

    /// Moves past `count` samples of a forecast that was played.
    fn skip(&mut self, count: usize, rate: u32);

    /// Drops the effects, which would all sound at once when the speakers came on. Music waits.
    fn drop_effects(&mut self);
}

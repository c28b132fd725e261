/// Measures the time between two calls of [`tick`](Self::tick), on any clock.
///
/// ```
/// let mut timer = engine::LapTimer::new();
/// // In a game: `timer.tick(ctx.time().elapsed())`, which pauses and replays with the game.
/// assert_eq!(timer.tick(10.0), 0.0);
/// assert_eq!(timer.tick(10.5), 0.5);
/// assert_eq!(timer.tick(12.5), 2.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
pub struct LapTimer {
    last: Option<f64>,
}

impl LapTimer {
    /// A timer that has not been called yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the seconds from the last call to `now`. The first call returns 0.
    pub fn tick(&mut self, now: f64) -> f32 {
        self.last.replace(now).map_or(0.0, |last| (now - last) as f32)
    }
}

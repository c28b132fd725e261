use crate::error::{Error, Result};
use crate::input::Input;

/// A dt this close to a whole number of steps counts as exactly that, so that 60 steps a second on a
/// 59.94 Hz display is one step every frame. The steps then follow the display, at most this much off.
const SAME_RATE: f64 = 0.005;

/// Turns a variable dt into equal steps, for physics.
///
/// ```
/// # fn main() -> engine::Result<()> {
/// let mut physics = engine::FixedStep::new(100.0)?;
/// let (mut before, mut x) = (0.0, 0.0);
/// for step in physics.advance(0.025) {
///     before = x;
///     x += 2.0 * step;
/// }
/// let drawn_x = before + (x - before) * physics.alpha();
/// assert!((drawn_x - 0.03).abs() < 1e-6);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FixedStep {
    step: f32,
    max_steps: u32,
    /// In steps; always below 1.
    remainder: f64,
    /// What no step has seen yet, and then the input of each step; the last serves all further ones.
    inputs: Vec<Input>,
}

impl FixedStep {
    /// Steps `rate` times a second, and catches up by at most a quarter of a second in one frame.
    ///
    /// # Errors
    /// If `rate` is not above 0 and finite.
    pub fn new(rate: f32) -> Result<Self> {
        if !rate.is_normal() || rate < 0.0 {
            return Err(Error::invalid("the fixed-step rate", rate, "a number of steps per second above 0"));
        }
        Ok(Self {
            step: rate.recip(),
            max_steps: (rate / 4.0).ceil() as u32,
            remainder: 0.0,
            inputs: Vec::new(),
        })
    }

    /// The most steps in one frame. Time beyond them is dropped, so slow steps cannot snowball.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps: max_steps.max(1), ..self }
    }

    /// Adds `dt`, and yields the step's length once for each step that is due. A frame may have none or
    /// several, so for steps that read presses use [`advance_with`](Self::advance_with).
    pub fn advance(&mut self, dt: f32) -> impl ExactSizeIterator<Item = f32> + use<> {
        let steps = if dt.is_finite() { f64::from(dt.max(0.0)) / f64::from(self.step) } else { 0.0 };
        let due = if (steps - steps.round()).abs() <= SAME_RATE * steps {
            steps.round()
        } else {
            let due = self.remainder + steps;
            self.remainder = due.fract();
            due
        };
        std::iter::repeat_n(self.step, (due as u32).min(self.max_steps) as usize)
    }

    /// The same, with an input for each step that shows every press and release, and all motion and text,
    /// exactly once. Call it in every frame. While `dt` is 0, only the latest frame's presses are kept.
    ///
    /// ```no_run
    /// # use engine::prelude::*;
    /// # fn update(physics: &mut engine::FixedStep, speed: &mut f32, ctx: &Context, dt: f32) {
    /// for (step, input) in physics.advance_with(ctx.input(), dt) {
    ///     *speed = if input.was_pressed(Key::Space) { -400.0 } else { *speed + 900.0 * step };
    /// }
    /// # }
    /// ```
    pub fn advance_with<'a>(
        &'a mut self,
        input: &Input,
        dt: f32,
    ) -> impl ExactSizeIterator<Item = (f32, &'a Input)> + use<'a> {
        let (steps, inputs) = (self.advance(dt), &mut self.inputs);
        inputs.resize_with(inputs.len().max(3), Input::default);
        if dt == 0.0 {
            inputs[0].end_frame();
        }
        inputs[0].absorb(input);
        let mut last = 0;
        while last < steps.len() {
            last += 1;
            inputs.resize_with(inputs.len().max(last + 1), Input::default);
            let (unseen, rest) = inputs.split_at_mut(1);
            if !unseen[0].hand_over(&mut rest[last - 1]) {
                break;
            }
        }
        let inputs = &*inputs;
        steps.enumerate().map(move |(index, step)| (step, &inputs[last.min(index + 1)]))
    }

    /// How far to blend from the state before the last step to the state after it, from 0 to 1.
    pub fn alpha(&self) -> f32 {
        self.remainder as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matching_rate_takes_exactly_one_step_a_frame() {
        for hz in [59.94, 60.0, 60.05] {
            let mut fixed = FixedStep::new(60.0).unwrap();
            assert!((0..100_000).all(|_| fixed.advance(1.0 / hz).len() == 1));
        }
    }

    #[test]
    fn other_rates_keep_time() {
        let mut fixed = FixedStep::new(60.0).unwrap();
        let steps: usize = (0..1441).map(|_| fixed.advance(1.0 / 144.0).len()).sum();
        assert_eq!(steps, 600);
    }

    #[test]
    fn catching_up_is_capped_and_leaves_no_debt() {
        let mut fixed = FixedStep::new(100.0).unwrap().max_steps(3);
        assert_eq!([1.0, 0.0, f32::NAN, -1.0, 0.01].map(|dt| fixed.advance(dt).len()), [3, 0, 0, 0, 1]);
    }

    #[test]
    fn a_bad_rate_is_refused() {
        for rate in [0.0, -60.0, f32::NAN, f32::INFINITY] {
            assert!(FixedStep::new(rate).unwrap_err().to_string().contains("fixed-step rate"));
        }
    }
}

use crate::error::{Error, Result};
use crate::input::Input;

/// A dt within this share of a whole number of steps counts as exactly that number. So 60 steps a second on a
/// 59.94 Hz display is one step in every frame. The steps then run fast or slow by at most this share.
const SAME_RATE: f64 = 0.005;

/// Turns a variable dt into equal steps, for physics.
///
/// ```no_run
/// # use engine::prelude::*;
/// # fn update(physics: &mut engine::FixedStep, speed: &mut f32, ctx: &Context, dt: f32) {
/// for (step, input) in physics.advance_with(ctx.input(), dt) {
///     *speed = if input.was_pressed(Key::Space) { -400.0 } else { *speed + 900.0 * step };
/// }
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
pub struct FixedStep {
    step: f32,
    max_steps: u32,
    /// The time that is left over after the last step, as a share of a step. It is always below 1.
    remainder: f64,
    /// The input that no step has seen yet.
    unseen: Input,
}

impl FixedStep {
    /// Makes `rate` steps a second. After a slow frame, it catches up by at most [`max_steps`](Self::max_steps).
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
            unseen: Input::default(),
        })
    }

    /// Sets the max number of steps in one frame. The default is the number in a quarter of a second. Any further time
    /// is dropped, so that slow steps cannot make each frame slower than the last.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps: max_steps.max(1), ..self }
    }

    /// Adds `dt`, and returns the number of steps that are due.
    fn steps_due(&mut self, dt: f32) -> usize {
        let steps = if dt.is_finite() { f64::from(dt.max(0.0)) / f64::from(self.step) } else { 0.0 };
        let due = if (steps - steps.round()).abs() <= SAME_RATE * steps {
            steps.round()
        } else {
            let due = self.remainder + steps;
            self.remainder = due.fract();
            due
        };
        (due as u32).min(self.max_steps) as usize
    }

    /// Adds `dt`, and yields the length in seconds and the input of each step that is due. Call it in every frame.
    ///
    /// Read the step's input, and not the frame's. Each press, release, movement and typed character then shows in
    /// exactly one step, even if a frame has no step or several. While `dt` is 0, only the latest frame's presses are kept.
    pub fn advance_with<'a>(
        &mut self,
        input: &'a Input,
        dt: f32,
    ) -> impl ExactSizeIterator<Item = (f32, &'a Input)> + use<'a> {
        let step = self.step;
        let (steps, inputs) = input.steps.with_leftover(step, |mut leftover| {
            if let Some(restored) = leftover.as_mut().filter(|leftover| leftover.is_restored) {
                self.remainder = restored.remainder;
                self.unseen.clone_from(&restored.unseen);
            }
            let advanced = self.advance_input(input, dt);
            if let Some(leftover) = leftover {
                leftover.remainder = self.remainder;
                leftover.unseen.clone_from(&self.unseen);
                leftover.is_restored = false;
            }
            advanced
        });
        (0..steps).map(move |index| (step, &inputs[index.min(inputs.len() - 1)]))
    }

    /// Returns the number of steps that are due, and their inputs. The last input has no new events, and is
    /// used for all further steps.
    fn advance_input<'a>(&mut self, input: &'a Input, dt: f32) -> (usize, &'a [Input]) {
        let (steps, unseen) = (self.steps_due(dt), &mut self.unseen);
        if dt == 0.0 {
            unseen.end_frame();
        }
        unseen.absorb(input);
        let mut used = 0;
        let fill = |inputs: &mut Vec<Input>| {
            inputs.resize_with(inputs.len().max(2), Input::default);
            while used < steps {
                used += 1;
                inputs.resize_with(inputs.len().max(used), Input::default);
                inputs[used - 1].steps.end_frame();
                if !unseen.hand_over(&mut inputs[used - 1]) {
                    break;
                }
            }
        };
        let inputs = input.steps.lend(fill);
        (steps, &inputs[..used])
    }

    /// Where to draw between the last two steps, from 0 to 1: `before.lerp(after, alpha)`.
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
            assert!((0..100_000).all(|_| fixed.steps_due(1.0 / hz) == 1));
        }
    }

    #[test]
    fn other_rates_keep_time() {
        let mut fixed = FixedStep::new(60.0).unwrap();
        let steps: usize = (0..1441).map(|_| fixed.steps_due(1.0 / 144.0)).sum();
        assert_eq!(steps, 600);
    }

    #[test]
    fn catching_up_is_capped_and_leaves_no_debt() {
        let mut fixed = FixedStep::new(100.0).unwrap().max_steps(3);
        assert_eq!([1.0, 0.0, f32::NAN, -1.0, 0.01].map(|dt| fixed.steps_due(dt)), [3, 0, 0, 0, 1]);
    }

    #[test]
    fn a_bad_rate_is_refused() {
        for rate in [0.0, -60.0, f32::NAN, f32::INFINITY] {
            assert!(FixedStep::new(rate).unwrap_err().to_string().contains("fixed-step rate"));
        }
    }
}

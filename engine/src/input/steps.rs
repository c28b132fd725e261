//! Stores the input of each fixed step inside the frame's input, so that a loop over the steps does not borrow the game.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::Input;

/// A linked list with one node for each `FixedStep`. Cloning or comparing an `Input` ignores it.
#[derive(Default)]
pub(crate) struct StepInputs {
    lent: OnceLock<Vec<Input>>,
    /// The last frame's buffer, which is reused so that a frame does not allocate.
    spare: Mutex<Vec<Input>>,
    next: OnceLock<Box<Self>>,
    /// `None` unless the run can go back in time.
    leftovers: Mutex<Option<Vec<Leftover>>>,
}

/// What one `FixedStep` carries from a frame to the next. The engine keeps a copy, since `App::save_state` cannot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leftover {
    /// A `FixedStep` is known by the length of its step, and by its turn in the frame among those of that length.
    step: f32,
    pub remainder: f64,
    pub unseen: Input,
    /// A state was loaded, and the `FixedStep` has yet to take this over.
    pub is_restored: bool,
    has_had_its_turn: bool,
}

pack!(Leftover { step, remainder, unseen; Self::default() } if |it| (0.0..1.0).contains(&it.remainder));

impl StepInputs {
    pub(crate) fn leftovers(&self) -> Vec<Leftover> {
        self.leftovers.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
    }

    /// Sets the leftovers, and starts to keep them.
    pub(crate) fn set_leftovers(&mut self, leftovers: &[Leftover], is_restored: bool) {
        let restored = leftovers.iter().map(|leftover| Leftover { is_restored, ..leftover.clone() });
        self.leftovers = Mutex::new(Some(restored.collect()));
    }

    /// Calls `advance` with the leftover of the next `FixedStep` of this `step`, if leftovers are kept.
    pub(crate) fn with_leftover<T>(&self, step: f32, advance: impl FnOnce(Option<&mut Leftover>) -> T) -> T {
        let mut leftovers = self.leftovers.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(leftovers) = &mut *leftovers else { return advance(None) };
        let index =
            leftovers.iter().position(|it| it.step == step && !it.has_had_its_turn).unwrap_or_else(|| {
                leftovers.push(Leftover { step, ..Leftover::default() });
                leftovers.len() - 1
            });
        leftovers[index].has_had_its_turn = true;
        advance(Some(&mut leftovers[index]))
    }

    pub(crate) fn lend(&self, fill: impl FnOnce(&mut Vec<Input>)) -> &[Input] {
        let mut link = self;
        while link.lent.get().is_some() {
            link = link.next.get_or_init(Box::default);
        }
        link.lent.get_or_init(|| {
            let mut inputs =
                link.spare.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
            fill(&mut inputs);
            inputs
        })
    }

    pub(crate) fn end_frame(&mut self) {
        for leftover in self.leftovers.get_mut().into_iter().flatten().flatten() {
            leftover.has_had_its_turn = false;
        }
        let mut link = Some(self);
        while let Some(Self { lent, spare, next, .. }) = link {
            if let Some(inputs) = lent.take() {
                *spare = inputs.into();
            }
            link = next.get_mut().map(|next| &mut **next);
        }
    }
}

impl Drop for StepInputs {
    /// A test may step for long with one input, and a chain that long would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut next) = self.next.take() {
            self.next = std::mem::take(&mut next.next);
        }
    }
}

impl std::fmt::Debug for StepInputs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Clone for StepInputs {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for StepInputs {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

//! Room in a frame's input for those of its fixed steps, so that a loop over them borrows nothing of the game.

use std::sync::{Mutex, OnceLock};

use super::Input;

/// A chain with a link for each `FixedStep`. It is no part of an input's value.
#[derive(Debug, Default)]
pub(crate) struct StepInputs {
    lent: OnceLock<Vec<Input>>,
    /// Last frame's, to be filled again without allocating.
    spare: Mutex<Vec<Input>>,
    next: OnceLock<Box<Self>>,
}

impl StepInputs {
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
        let mut link = Some(self);
        while let Some(Self { lent, spare, next }) = link {
            lent.take().into_iter().for_each(|inputs| *spare = inputs.into());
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

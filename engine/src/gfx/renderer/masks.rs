//! The bits of the stencil buffer. Each mask takes one, for as long as a pass holds it.

use std::rc::Rc;

use crate::gfx::gl::Pass;

pub(super) struct Masks {
    bits: [Rc<u8>; 8],
    none: Rc<u8>,
    /// Bits that are known to be clear all over this pass's clip, so that one clear serves several masks.
    clear: Option<(Pass, u8)>,
}

impl Default for Masks {
    fn default() -> Self {
        Self { bits: std::array::from_fn(|bit| Rc::new(1 << bit)), none: Rc::new(0), clear: None }
    }
}

impl Masks {
    /// A mask with no bit, for a pass that draws nothing.
    pub(super) fn none(&self) -> Rc<u8> {
        Rc::clone(&self.none)
    }

    /// The bits that no pass holds.
    pub(super) fn free(&self) -> u8 {
        self.bits.iter().filter(|bit| Rc::strong_count(bit) == 1).map(|bit| **bit).sum()
    }

    /// Notes that the free bits have been cleared within `pass`'s clip.
    pub(super) fn cleared(&mut self, pass: &Pass) {
        self.clear =
            Some((Pass { clip: pass.clip, ..Pass::over(pass.target.clone(), pass.size) }, self.free()));
    }

    pub(super) fn forget(&mut self) {
        self.clear = None;
    }

    /// A bit that is known to be clear all over `pass`'s clip.
    pub(super) fn take(&mut self, pass: &Pass) -> Option<Rc<u8>> {
        let (cleared, bits) = self.clear.as_mut()?;
        (cleared.target == pass.target && cleared.size == pass.size && cleared.clip.encloses(pass.clip))
            .then_some(())?;
        let bit = self.bits.get(bits.trailing_zeros() as usize)?;
        *bits &= !**bit;
        Some(Rc::clone(bit))
    }
}

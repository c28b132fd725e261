//! Who has the GL context: the engine, or a game's raw calls. Each finds its own state there.

use std::cell::RefCell;
use std::ops::Deref;
use std::panic::Location;
use std::rc::Rc;

use crate::gfx::gl::{Device, Pass, RawState, RenderTarget};
use crate::gfx::space::Rect;

/// A closure of raw GL that is running.
pub(crate) struct Loan {
    pub(super) place: &'static Location<'static>,
    /// For a closure in a frame: its pass, the target that the pass draws into, and its viewport.
    pub(super) frame: Option<(Pass, Option<RenderTarget>, Rect)>,
}

pub(super) struct Door {
    loan: RefCell<Option<Loan>>,
    raw: RefCell<RawState>,
    /// For what reads or changes none of GL's state. Everything else goes through [`open`](Self::open).
    pub device: Rc<Device>,
}

/// The device, in the engine's state. A game may call the engine from raw GL, which gets its state back afterwards.
pub(crate) struct Open<'a> {
    door: &'a Door,
    interrupted: Option<Loan>,
}

impl Door {
    pub(super) fn new(device: Device) -> Self {
        Self { loan: RefCell::default(), raw: RawState::new(&device).into(), device: Rc::new(device) }
    }

    pub(super) fn open(&self) -> Open<'_> {
        Open { door: self, interrupted: self.take_back() }
    }

    /// The engine must have the context.
    pub(super) fn lend(&self, loan: Loan) {
        let device = &*self.device;
        match &loan.frame {
            Some((pass, target, view)) => pass.bind_for_raw_gl(device, target.as_ref(), *view),
            None => device.bind_window(),
        }
        device.errors.check(&device.gl, None);
        self.raw.borrow().enter(device);
        self.loan.replace(Some(loan));
    }

    /// Returns the loan that it ended, if there was one.
    #[inline]
    pub(super) fn take_back(&self) -> Option<Loan> {
        let (loan, device) = (self.loan.take()?, &*self.device);
        device.errors.check(&device.gl, Some(loan.place));
        self.raw.borrow_mut().leave(device);
        if let Some((_, target, _)) = &loan.frame {
            RenderTarget::select_color_buffers(device, target.as_ref());
        }
        Some(loan)
    }
}

impl Deref for Open<'_> {
    type Target = Rc<Device>;

    fn deref(&self) -> &Rc<Device> {
        &self.door.device
    }
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        if let Some(loan) = self.interrupted.take() {
            self.door.lend(loan);
        }
    }
}

//! The ownership of GL objects.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

type Deletion = Box<dyn FnOnce(&glow::Context)>;

/// Hands out one context's objects. They may be dropped while another context is current, or none, so deleting waits.
#[derive(Default)]
pub(super) struct Owner {
    trash: RefCell<Vec<Deletion>>,
    made: Cell<u64>,
}

impl Owner {
    pub(super) fn adopt<T: Copy>(self: &Rc<Self>, name: T, delete: unsafe fn(&glow::Context, T)) -> Owned<T> {
        self.made.set(self.made.get() + 1);
        Owned { name, serial: self.made.get(), delete, owner: Rc::clone(self) }
    }

    pub(super) fn owns<T: Copy>(self: &Rc<Self>, object: &Owned<T>) -> bool {
        Rc::ptr_eq(self, &object.owner)
    }

    /// `gl` is the context that made the objects, and is current.
    pub(super) fn empty_trash(&self, gl: &glow::Context) {
        self.trash.borrow_mut().drain(..).for_each(|delete| delete(gl));
    }
}

/// A GL object that is deleted in its own context once dropped.
pub(crate) struct Owned<T: Copy + 'static> {
    pub name: T,
    /// Counts from 1. Unlike a name, it is never given to a second object.
    pub(super) serial: u64,
    delete: unsafe fn(&glow::Context, T),
    owner: Rc<Owner>,
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        let Self { name, delete, .. } = *self;
        // SAFETY: only the device that made `name` empties this trash, while it is current.
        self.owner.trash.borrow_mut().push(Box::new(move |gl| unsafe { delete(gl, name) }));
    }
}

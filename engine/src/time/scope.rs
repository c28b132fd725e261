//! Named spans of a game's own code, so that a hitch can say where its time went.

use std::cell::RefCell;
use std::rc::Rc;

use super::Nanos;

/// Names beyond this many in one hook go untimed, so that memory stays fixed.
const MOST_NAMES: usize = 64;

#[derive(Debug)]
pub(crate) struct Scopes {
    clock: fn() -> Nanos,
    /// Each name's time, without that of the scopes inside it.
    own_times: RefCell<Vec<(&'static str, Nanos)>>,
}

impl Scopes {
    pub(crate) fn new(clock: fn() -> Nanos) -> Rc<Self> {
        Rc::new(Self { clock, own_times: RefCell::new(Vec::with_capacity(MOST_NAMES)) })
    }

    pub(crate) fn enter(self: &Rc<Self>, name: &'static str) -> Scope {
        Scope { scopes: Rc::clone(self), name, began: (self.clock)(), booked_before: self.booked() }
    }

    fn booked(&self) -> Nanos {
        self.own_times.borrow().iter().map(|(_, time)| time).sum()
    }

    /// The scope that took most of a hook lasting `span`, if it took a third or more. Starts afresh.
    pub(crate) fn take_culprit(&self, span: Nanos) -> Option<&'static str> {
        let (name, time) = self.own_times.borrow_mut().drain(..).max_by_key(|&(_, time)| time)?;
        (time >= span / 3).then_some(name)
    }
}

/// Times the code from [`Context::scope`](crate::Context::scope) until it is dropped.
#[derive(Debug)]
#[must_use = "a scope ends when it is dropped: keep it with `let _scope = ...`"]
pub struct Scope {
    scopes: Rc<Scopes>,
    name: &'static str,
    began: Nanos,
    booked_before: Nanos,
}

impl Drop for Scope {
    fn drop(&mut self) {
        let inner = (self.scopes.booked() - self.booked_before).max(0);
        let own = (self.scopes.clock)() - self.began - inner;
        let mut times = self.scopes.own_times.borrow_mut();
        match times.iter().position(|(name, _)| *name == self.name) {
            Some(index) => times[index].1 += own,
            None if times.len() < MOST_NAMES => times.push((self.name, own)),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static NOW: Cell<Nanos> = const { Cell::new(0) });

    #[test]
    fn the_culprit_is_the_scope_with_the_most_time_of_its_own() {
        let scopes = Scopes::new(|| NOW.get());
        let run = || {
            let _outer = scopes.enter("ai");
            NOW.set(NOW.get() + 10);
            for _ in 0..3 {
                let _inner = scopes.enter("pathfinding");
                NOW.set(NOW.get() + 7);
            }
        };
        run();
        assert_eq!(scopes.take_culprit(31), Some("pathfinding"));
        run();
        assert_eq!(scopes.take_culprit(100), None, "most of the time was outside any scope");
    }
}

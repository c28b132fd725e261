//! Named spans of a game's own code, so that a hitch can say where its time went.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::timing::Hook;
use crate::time::{Moment, Recent, Span};
use crate::timed::Timer;

/// The scope of the overlay's own work, so that the game is not blamed for its text and textures.
pub(crate) const OVERLAY_SCOPE: &str = "the overlay";
/// Names beyond this many go untimed, so that memory stays fixed.
const MAX_NAMES: usize = 192;
/// A scope's usual time is the median of this many frames: enough that rare work is never usual.
const USUAL_FRAMES: usize = 15;

/// The scopes that usually take longest, the slowest first, with those times in seconds.
pub(super) type Slowest = [Option<(&'static str, f32)>; 4];

#[derive(Debug)]
struct Timed {
    name: &'static str,
    hook: Hook,
    /// Its time in this frame, without the time of the scopes inside it.
    own: Span,
    earlier: Recent<Span, USUAL_FRAMES>,
}

#[derive(Debug)]
pub(crate) struct Scopes {
    clock: fn() -> Moment,
    hook: Cell<Hook>,
    /// The sum of every scope's own time.
    booked: Cell<Span>,
    timed: RefCell<Vec<Timed>>,
}

impl Scopes {
    pub(crate) fn new(clock: fn() -> Moment) -> Rc<Self> {
        let timed = RefCell::new(Vec::with_capacity(MAX_NAMES));
        Rc::new(Self { clock, hook: Cell::new(Hook::Input), booked: Cell::default(), timed })
    }

    pub(crate) fn enter(self: &Rc<Self>, name: &'static str) -> Scope {
        Scope { scopes: Rc::clone(self), name, began: self.begin() }
    }

    pub(super) fn set_hook(&self, hook: Hook) {
        self.hook.set(hook);
    }

    /// The scope of a phase that is furthest above its usual time in this frame, and by how much.
    pub(super) fn most_grown(&self, hook: Hook) -> Option<(&'static str, Span)> {
        let timed = self.timed.borrow();
        let of_phase = timed.iter().filter(|timed| timed.hook == hook);
        of_phase
            .map(|timed| (timed.name, timed.own - timed.earlier.quantile(0.5)))
            .max_by_key(|&(_, grown)| grown)
    }

    /// Returns a scope's time in this frame, and leaves that time out of the statistics.
    pub(super) fn take(&self, name: &str) -> Span {
        let mut timed = self.timed.borrow_mut();
        timed.iter_mut().filter(|timed| timed.name == name).map(|timed| std::mem::take(&mut timed.own)).sum()
    }

    pub(super) fn slowest(&self) -> Slowest {
        let mut slowest = Slowest::default();
        for timed in self.timed.borrow().iter() {
            let usual = timed.earlier.quantile(0.5).as_secs();
            if let Some(rank) = slowest.iter().position(|slower| usual > slower.map_or(0.0, |(_, time)| time))
            {
                slowest[rank..].rotate_right(1);
                slowest[rank] = Some((timed.name, usual));
            }
        }
        slowest
    }

    /// A name that has not run for a while gives up its place.
    pub(super) fn end_frame(&self) {
        self.timed.borrow_mut().retain_mut(|timed| {
            timed.earlier.push(std::mem::take(&mut timed.own));
            timed.earlier.iter().any(|own| own > Span::ZERO)
        });
    }
}

/// Times your code, from the call of [`Context::scope`](crate::Context::scope) until this value is dropped.
#[derive(Debug)]
#[must_use = "a scope ends when it is dropped: keep it with `let _scope = ...`"]
pub struct Scope {
    scopes: Rc<Scopes>,
    name: &'static str,
    began: i64,
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.scopes.end(self.name, self.began);
    }
}

impl Timer for Scopes {
    /// A clock that leaves out what scopes have booked, and so the scopes inside this one.
    fn begin(&self) -> i64 {
        ((self.clock)() - Moment::ORIGIN - self.booked.get()).as_nanos()
    }

    fn end(&self, name: &'static str, began: i64) {
        let own = Span::nanos(self.begin() - began);
        self.booked.set(self.booked.get() + own);
        let (mut timed, hook) = (self.timed.borrow_mut(), self.hook.get());
        match timed.iter().position(|timed| (timed.hook, timed.name) == (hook, name)) {
            Some(index) => timed[index].own += own,
            None if timed.len() < MAX_NAMES => {
                // It took no time in the frames before.
                let mut earlier = Recent::default();
                (0..USUAL_FRAMES).for_each(|_| earlier.push(Span::ZERO));
                timed.push(Timed { name, hook, own, earlier });
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    thread_local!(static NOW: Cell<Moment> = const { Cell::new(Moment::ORIGIN) });

    #[test]
    fn a_scope_grows_against_its_own_usual_time_without_the_scopes_inside_it() {
        let scopes = Scopes::new(|| NOW.get());
        let frame = |ai, pathfinding| {
            let outer = scopes.enter("ai");
            NOW.set(NOW.get() + Span::millis(ai));
            for _ in 0..3 {
                let _inner = scopes.enter("pathfinding");
                NOW.set(NOW.get() + Span::millis(pathfinding));
            }
            drop(outer);
            (scopes.most_grown(Hook::Input), scopes.end_frame()).0
        };
        assert_eq!(frame(10, 7), Some(("pathfinding", Span::millis(21))));
        assert_eq!(frame(10, 7), Some(("pathfinding", Span::millis(21))), "two frames are not yet usual");
        (0..8).for_each(|_| _ = frame(10, 7));
        assert_eq!(frame(14, 8), Some(("ai", Span::millis(4))));
        assert_eq!(scopes.most_grown(Hook::Update), None);
        assert_eq!(scopes.slowest(), [Some(("pathfinding", 0.021)), Some(("ai", 0.01)), None, None]);
    }
}

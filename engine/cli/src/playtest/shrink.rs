//! Cuts a path that leads to a failure down to the few inputs that matter.

use std::collections::BTreeSet;

use super::moves::{Focus, Move};
use super::path::{Path, Saves, Start};

/// Takes one kind of input out of a move.
type Eraser = Box<dyn Fn(&mut Move)>;

/// Returns a simpler path to the same failure. `fails` plays a path, and returns the part up to the failure, or `None`
/// if the failure did not happen. To stop the shrinking, `fails` can return `None` for every later path.
pub(super) fn shrink(path: Path, fails: impl FnMut(&Path) -> Option<Path>) -> Path {
    let mut shrinker = Shrinker { moves: path.moves(), best: path, fails };
    if let Start::New { seed, saves } = shrinker.best.start().clone()
        && saves != Saves::default()
    {
        shrinker.attempt(Start::New { seed, saves: Saves::default() }, shrinker.moves.clone());
    }
    loop {
        let before = shrinker.best.id();
        for eraser in erasers(&shrinker.moves) {
            shrinker.change(0..shrinker.moves.len(), |moves| moves.iter_mut().for_each(&eraser));
        }
        shrinker.in_ever_smaller_parts(Vec::clear);
        // These two steps remove input but keep the frames, because a failure often needs time to pass.
        shrinker.in_ever_smaller_parts(|moves| moves.iter_mut().for_each(|it| *it = Move::idle(it.frames)));
        for eraser in erasers(&shrinker.moves) {
            shrinker.in_ever_smaller_parts(|moves| moves.iter_mut().for_each(&eraser));
        }
        shrinker
            .in_ever_smaller_parts(|moves| moves.iter_mut().for_each(|it| it.frames = it.frames.div_ceil(2)));
        if shrinker.best.id() == before {
            return shrinker.best;
        }
    }
}

/// Returns an eraser for each button that `moves` use, and one for each other kind of input.
fn erasers(moves: &[Move]) -> Vec<Eraser> {
    let mut erasers: Vec<Eraser> = vec![
        Box::new(|it| it.act = None),
        Box::new(|it| it.focus = Focus::Here),
        Box::new(|it| it.fingers = Default::default()),
        Box::new(|it| it.gamepads = 0),
    ];
    for button in BTreeSet::from_iter(moves.iter().flat_map(|it| &it.held).map(|&(button, _)| button)) {
        erasers.push(Box::new(move |it| it.held.retain(|&(held, _)| held != button)));
    }
    erasers.push(Box::new(|it| it.pointer = None));
    erasers
}

struct Shrinker<F> {
    best: Path,
    /// The moves of `best`.
    moves: Vec<Move>,
    fails: F,
}

impl<F: FnMut(&Path) -> Option<Path>> Shrinker<F> {
    /// Tries `change` on each half of the moves, then on each quarter, and so on. It works from the end to the start,
    /// so that most tries can load a bookmark for their unchanged beginning.
    fn in_ever_smaller_parts(&mut self, change: impl Fn(&mut Vec<Move>)) {
        let mut size = self.moves.len();
        while size > 0 {
            for start in (0..self.moves.len()).step_by(size).rev() {
                self.change(start..start + size, &change);
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
    }

    fn change(&mut self, part: std::ops::Range<usize>, change: impl Fn(&mut Vec<Move>)) {
        let part = part.start.min(self.moves.len())..part.end.min(self.moves.len());
        let mut changed = self.moves[part.clone()].to_vec();
        change(&mut changed);
        let changed = Vec::from_iter(changed.into_iter().map(Move::made_possible));
        if changed != self.moves[part.clone()] {
            let moves = [&self.moves[..part.start], &changed, &self.moves[part.end..]].concat();
            self.attempt(self.best.start().clone(), moves);
        }
    }

    fn attempt(&mut self, start: Start, moves: Vec<Move>) {
        if let Some(path) = (self.fails)(&Path::new(start, joined(moves))) {
            self.moves = path.moves();
            self.best = path;
        }
    }
}

/// Merges consecutive moves that hold the same input into one longer move.
fn joined(mut moves: Vec<Move>) -> Vec<Move> {
    moves.dedup_by(|next, first| {
        let pointer = next.pointer.or(first.pointer);
        let is_same = next.act.is_none()
            && *first == Move { frames: first.frames, act: first.act.clone(), pointer, ..next.clone() };
        if is_same {
            first.frames += next.frames;
        }
        is_same
    });
    moves
}

#[cfg(test)]
mod tests {
    use super::super::moves::{Act, Button, Device};
    use super::*;

    #[test]
    fn a_long_and_noisy_path_shrinks_to_what_the_failure_needs() {
        let [arm, fire] = [3, 5].map(|index| Button { index, device: Device::Keyboard });
        // It fails when `fire` is held after `arm` has been, once 500 frames have passed.
        let fails = |path: &Path| {
            let is_failure = |at: &&Path| {
                at.last().holds(fire)
                    && at.frames() > 500
                    && at.before().unwrap().moves().iter().any(|it| it.holds(arm))
            };
            path.back_to_the_start().filter(is_failure).last().cloned()
        };
        for seed in 0..10 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let noise = (0..150).map(|_| Move {
                held: (0..8)
                    .filter(|_| rng.u8(..5) == 0)
                    .map(|index| (Button { index, ..arm }, 100))
                    .collect(),
                act: Some(Act::Stall(40)).filter(|_| rng.bool()),
                ..Move::idle(rng.u32(1..20))
            });
            let saves = Saves { contents: "00".into(), names: "best".into() };
            let shrunk = shrink(fails(&Path::new(Start::New { seed, saves }, noise)).unwrap(), fails);
            let inputs =
                Vec::from_iter(shrunk.moves().into_iter().flat_map(|it| it.held).map(|(button, _)| button));
            assert_eq!(
                (inputs, shrunk.start()),
                (vec![arm, fire], &Start::New { seed, saves: Saves::default() })
            );
            assert!(shrunk.moves().iter().all(|it| it.act.is_none()));
        }
    }
}

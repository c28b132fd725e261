//! A path leads to one moment of a game: it holds how the game was started, and every move since. Paths are linked
//! lists that share their beginnings.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::moves::Move;

/// The saves that a run has left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Saves {
    /// The save files, packed by the engine and written in hexadecimal.
    pub contents: Arc<str>,
    /// The files' names, for the report. It is empty if there are no saves.
    pub names: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Start {
    New { seed: u64, saves: Saves },
    Recording { file: PathBuf, per_cent: u8 },
}

#[derive(Clone)]
pub(super) struct Path(Arc<Link>);

struct Link {
    start: Arc<Start>,
    /// The path without its last move. It is `None` in the first link, whose `last` is an idle move of no frames.
    before: Option<Path>,
    last: Move,
    id: u64,
    frames: u32,
}

impl Path {
    pub(super) fn new(start: Start, moves: impl IntoIterator<Item = Move>) -> Self {
        let id = FxBuildHasher.hash_one(&start);
        let first = Link { start: start.into(), before: None, last: Move::default(), id, frames: 0 };
        moves.into_iter().fold(Self(first.into()), |path, next| path.then(next))
    }

    pub(super) fn then(&self, next: Move) -> Self {
        let (last, start) = (next.made_possible(), Arc::clone(&self.0.start));
        let (id, frames) = (FxBuildHasher.hash_one((self.id(), &last)), self.frames() + last.frames);
        Self(Link { start, before: Some(self.clone()), last, id, frames }.into())
    }

    pub(super) fn start(&self) -> &Start {
        &self.0.start
    }

    pub(super) fn before(&self) -> Option<&Self> {
        self.0.before.as_ref()
    }

    pub(super) fn last(&self) -> &Move {
        &self.0.last
    }

    /// A hash of the start and of every move.
    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    pub(super) fn frames(&self) -> u32 {
        self.0.frames
    }

    /// This path, then the path without its last move, and so on back to the start.
    pub(super) fn back_to_the_start(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |path| path.before())
    }

    pub(super) fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::from_iter(self.back_to_the_start().map(|path| path.last().clone()));
        moves.pop();
        moves.reverse();
        moves
    }
}

/// Drops the links in a loop. The default drop would recurse once for each move, and overflow the stack.
impl Drop for Link {
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut link) = next.and_then(|path| Arc::into_inner(path.0)) {
            next = link.before.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_long_path_gives_its_moves_back_and_can_be_dropped() {
        let moves = Vec::from_iter((0..200_000).map(|index| Move::idle(index % 3)));
        let path = Path::new(Start::New { seed: 1, saves: Saves::default() }, moves.clone());
        assert!(path.moves() == moves && path.id() != path.before().unwrap().id());
    }
}

//! A game's state: anything that serde derives, stored so that a later build of the game can load it.
//!
//! This module uses no GL and no clock. Its words:
//!
//! - A *tree* is a value as bytes, with the names of its structs, fields and variants.
//! - A *start* is the tree of a game that has just been made. Loading merges three trees: the old build's start, the
//!   old build's state, and the new build's start.
//! - A *handle* is a value that cannot be written down, such as a texture. The tree holds its id and its source.
//! - A *misfit* is a stored value that its field's new type does not accept.
//! - A *zero* is a value made up for a field that has no other: 0, false, an empty list, or an enum's first variant.
//! - A *try* is one attempt to load a state. A *lesson* is what a failed try showed about a field.

mod fields;
#[macro_use]
mod handles;
mod landmarks;
mod loader;
mod merge;
mod problem;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::fields::for_each_field;
pub use self::handles::fresh;
pub(crate) use self::handles::{
    Handles, Object, address_of, deserialize_handle, postpone, serialize_handle, source,
};
pub(crate) use self::landmarks::{Field, Landmark, for_each_landmark};
use self::loader::Loader;
pub(crate) use self::merge::{Change, Merge};
use self::problem::Problem;
use self::writer::Writer;

/// A game's whole state, for [`App::state`](crate::App::state). Every type that derives serde's `Serialize` and
/// `Deserialize` implements this trait.
#[diagnostic::on_unimplemented(note = "add `#[derive(serde::Serialize, serde::Deserialize)]` to `{Self}`")]
pub trait State {
    // The names are long to avoid clashes: nearly every type has these methods wherever the trait is in scope.
    #[doc(hidden)]
    fn write_state_tree(&self, writer: &mut Writer) -> Result<(), Problem>;

    /// Loads the state. If that fails, nothing is changed.
    #[doc(hidden)]
    fn load_state_tree(&mut self, loader: &Loader) -> Result<(), Problem>;
}

impl<T: Serialize + DeserializeOwned> State for T {
    fn write_state_tree(&self, writer: &mut Writer) -> Result<(), Problem> {
        self.serialize(writer)
    }

    fn load_state_tree(&mut self, loader: &Loader) -> Result<(), Problem> {
        *self = T::deserialize(loader)?;
        Ok(())
    }
}

/// A state as it was at one moment of this process.
#[derive(Clone)]
pub(crate) struct Saved {
    pub tree: std::rc::Rc<[u8]>,
    pub handles: std::rc::Rc<Handles>,
}

impl Saved {
    pub(crate) fn of(state: &dyn State) -> Result<Self, String> {
        let (tree, handles) = Handles::collect(|| tree_of(state));
        Ok(Self { tree: tree?.into(), handles: handles.into() })
    }

    /// Makes `state` exactly what was saved.
    pub(crate) fn load(&self, state: &mut dyn State) -> Result<(), String> {
        load(state, Merge::exact(&self.tree, &self.handles)).map(drop)
    }
}

/// The tree of `state`, for comparing. Unlike in [`Saved::of`], every handle has the id 0, so equal states give equal
/// bytes.
pub(crate) fn tree_of(state: &dyn State) -> Result<Vec<u8>, String> {
    let mut writer = Writer::default();
    state.write_state_tree(&mut writer).map_err(|problem| problem.to_string())?;
    Ok(writer.bytes)
}

/// Loads a merged state, and returns the fields that did not get their stored value. serde stops at the first
/// problem, so each problem costs another try.
pub(crate) fn load(state: &mut dyn State, mut merge: Merge) -> Result<Vec<Change>, String> {
    loop {
        match handles::lending(|| state.load_state_tree(&Loader::root(&merge))) {
            Ok(()) => return Ok(merge.into_changes()),
            Err(problem) if merge.learn(&problem) => {}
            Err(problem) => return Err(problem.to_string()),
        }
    }
}

//! Stands in for `derived` without the feature `state`, when no game can have one.

use std::rc::Rc;

use crate::app::App;
use crate::runner::game::Game;

pub(super) enum Derived {}

impl Derived {
    pub(super) fn of(_: &mut dyn App) -> Option<Self> {
        None
    }

    pub(super) fn tree(&self) -> Rc<[u8]> {
        match *self {}
    }

    pub(super) fn is_postponed(&self) -> bool {
        match *self {}
    }

    pub(super) fn load(&self, _: &mut dyn App) -> Result<(), String> {
        match *self {}
    }

    pub(super) fn merge(
        &self,
        _: [&[u8]; 2],
        _: bool,
        _: &mut Game,
        _: &mut dyn App,
    ) -> Result<Vec<String>, String> {
        match *self {}
    }
}

//! A game's own files, under the rules of hot reload.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use super::asset::Asset;
use super::watch::Watch;
use crate::error::{AppResult, Error};

/// A file that the game reads again whenever it is saved, from [`Context::watch`](crate::Context::watch).
///
/// ```no_run
/// # fn update(file: &mut engine::Watched, gravity: &mut f32) {
/// if let Some(saved) = file.reload(|file| Ok(file.read_text()?.trim().parse()?)) {
///     *gravity = saved;
/// }
/// # }
/// ```
#[must_use = "a file is watched only until this is dropped"]
pub struct Watched(Rc<File>);

#[derive(Default)]
struct File {
    path: PathBuf,
    saved: RefCell<Option<Vec<u8>>>,
    error: RefCell<Option<String>>,
}

impl Watched {
    /// What `parse` makes of the file, if it has been saved since the last call. An error gives `None`, and
    /// is shown at the bottom of the window until the file is mended.
    pub fn reload<T>(&mut self, parse: impl FnOnce(&Asset) -> AppResult<T>) -> Option<T> {
        let parsed = parse(&Asset::from_bytes(&self.0.path, self.0.saved.take()?));
        let error = parsed.as_ref().err().map(|error| match error.downcast_ref() {
            Some(error @ Error::File { .. }) => error.to_string(),
            _ => Error::file(&self.0.path, error).to_string(),
        });
        error.iter().for_each(|error| warn!("{error}"));
        self.0.error.replace(error);
        parsed.ok()
    }
}

impl fmt::Debug for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Watched({})", self.0.path.display())
    }
}

type Numbered = (u64, Weak<File>, Option<Watch>);

/// Files are numbered in the order in which the game began to watch them.
#[derive(Default)]
pub(crate) struct Watchers {
    pub reads_disk: bool,
    files: RefCell<Vec<Numbered>>,
    count: Cell<u64>,
    /// Saves that the game has yet to get.
    pub news: Vec<(u64, Vec<u8>)>,
}

impl Watchers {
    pub(crate) fn watch(&self, asset: &Asset) -> Watched {
        let file = Rc::new(File { path: asset.path().into(), ..File::default() });
        let watch = self.reads_disk.then(|| asset.watch()).flatten();
        self.files.borrow_mut().push((self.count.replace(self.count.get() + 1), Rc::downgrade(&file), watch));
        Watched(file)
    }

    pub(crate) fn poll(&mut self) {
        self.files.get_mut().retain(|(_, file, _)| file.strong_count() > 0);
        for (number, _, watch) in self.files.get_mut() {
            let Some(watch) = watch.as_mut().and_then(|watch| watch.changed().then_some(watch)) else {
                continue;
            };
            let bytes = Asset::from(watch.file()).read().inspect_err(|error| warn!("{error}"));
            self.news.extend(bytes.map(|bytes| (*number, bytes.into())));
        }
    }

    /// As if the file had been saved.
    pub(crate) fn pretend(&mut self, path: &Path, bytes: &[u8]) {
        let files = self
            .files
            .get_mut()
            .iter()
            .filter(|(_, file, _)| file.upgrade().is_some_and(|file| file.path == path));
        self.news.extend(files.map(|&(number, ..)| (number, bytes.into())));
    }

    pub(crate) fn deliver(&self, number: u64, bytes: Vec<u8>) {
        let file = self
            .files
            .borrow()
            .iter()
            .find(|(known, ..)| *known == number)
            .and_then(|(_, file, _)| file.upgrade());
        file.map(|file| file.saved.replace(Some(bytes)));
    }

    /// Why a file, as it is now, does not parse.
    pub(crate) fn error(&self) -> Option<String> {
        self.files.borrow().iter().find_map(|(_, file, _)| file.upgrade()?.error.borrow().clone())
    }
}

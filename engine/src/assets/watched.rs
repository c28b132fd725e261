//! Hot reload for a game's own files, such as levels.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use super::asset::Asset;
use super::watch::Watch;
use crate::error::{AppResult, Error, Result};

/// A file that the game reads again whenever it is saved, from [`Context::watch`](crate::Context::watch).
///
/// ```no_run
/// # fn start(ctx: &engine::Context) -> engine::AppResult {
/// let mut gravity = ctx.watch("assets/gravity.txt").parsed(|file| Ok(file.read_text()?.trim().parse()?))?;
/// // In any frame:
/// let pull: f32 = *gravity.get();
/// # Ok(()) }
/// ```
#[must_use = "a file is watched only until this is dropped"]
pub struct Watched {
    asset: Asset,
    file: Rc<File>,
}

/// The parsed contents of a [watched](Watched::parsed) file, from the last version that had no error.
pub struct Parsed<T> {
    value: Rc<T>,
    watched: Watched,
    parse: Parse<T>,
}

type Parse<T> = Rc<dyn Fn(&Asset) -> AppResult<T>>;

#[derive(Default)]
struct File {
    path: PathBuf,
    /// The bytes of the file's last save, until the game takes them.
    saved: RefCell<Option<Vec<u8>>>,
    /// The same bytes, with the value of [`Watchers::saves_seen`] after that save.
    last_save: RefCell<(u64, Vec<u8>)>,
    error: RefCell<Option<String>>,
}

impl Watched {
    /// Reads the file through `parse`, now and each time that it is saved.
    ///
    /// # Errors
    /// If the file cannot be read or parsed now. A later error is shown in the window, as for
    /// [`reload`](Self::reload).
    pub fn parsed<T>(self, parse: impl Fn(&Asset) -> AppResult<T> + 'static) -> Result<Parsed<T>> {
        let value = parse(&self.asset).map_err(|error| self.naming_the_file(error))?;
        Ok(Parsed { value: Rc::new(value), watched: self, parse: Rc::new(parse) })
    }

    /// Returns the result of `parse`, if the file has been saved since the last call. Use it when the game must react
    /// to a change. An error gives `None`, and is shown at the bottom of the window until the file is fixed.
    pub fn reload<T>(&mut self, parse: impl FnOnce(&Asset) -> AppResult<T>) -> Option<T> {
        let parsed = parse(&Asset::from_bytes(&self.file.path, self.file.saved.take()?));
        let parsed =
            parsed.map_err(|error| self.naming_the_file(error)).inspect_err(|error| warn!("{error}"));
        self.file.error.replace(parsed.as_ref().err().map(Error::to_string));
        parsed.ok()
    }

    fn naming_the_file(&self, error: Box<dyn std::error::Error + Send + Sync>) -> Error {
        match Error::from_hook("", error) {
            error @ (Error::File { .. } | Error::NotFound { .. }) => error,
            Error::App { source, .. } => Error::file(&self.file.path, source),
            error => Error::file(&self.file.path, error),
        }
    }
}

impl<T> Parsed<T> {
    /// Returns the contents. It parses the file again if it has been saved.
    pub fn get(&mut self) -> &T {
        if let Some(value) = self.watched.reload(&*self.parse) {
            self.value = Rc::new(value);
        }
        &self.value
    }
}

#[cfg(feature = "state")]
impl Watched {
    fn share(&self) -> Self {
        Self { asset: self.asset.clone(), file: Rc::clone(&self.file) }
    }
}

#[cfg(feature = "state")]
serde_as_handle!(
    Watched,
    |it| crate::state::address_of(&it.file),
    crate::state::source("watched", [&it.file.path]),
    it.share()
);

#[cfg(feature = "state")]
serde_as_handle!(
    Parsed<T> where T,
    |it| crate::state::address_of(&it.watched.file),
    crate::state::source("parsed", [&it.watched.file.path]),
    Parsed { value: Rc::clone(&it.value), watched: it.watched.share(), parse: Rc::clone(&it.parse) }
);

impl fmt::Debug for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Watched({})", self.file.path.display())
    }
}

impl<T> fmt::Debug for Parsed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.watched.fmt(f)
    }
}

type Numbered = (u64, Weak<File>, Option<Watch>);

/// Files are numbered in the order in which the game began to watch them.
#[derive(Default)]
pub(crate) struct Watchers {
    pub reads_disk: bool,
    /// Whether the run is a replay, which gets the recorded versions of each file. A resumed game reads each file as
    /// it is now.
    pub is_replay: bool,
    files: RefCell<Vec<Numbered>>,
    count: Cell<u64>,
    /// The saved files that the game has not got yet.
    pub news: Vec<(u64, Vec<u8>)>,
    /// How many saved files the game has got.
    pub saves_seen: Cell<u64>,
}

impl Watchers {
    pub(crate) fn watch(&self, asset: Asset) -> Watched {
        let file = Rc::new(File { path: asset.path().into(), ..File::default() });
        let watch = self.reads_disk.then(|| asset.watch()).flatten();
        self.files.borrow_mut().push((self.count.replace(self.count.get() + 1), Rc::downgrade(&file), watch));
        Watched { asset, file }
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

    /// Acts as if the file had been saved with these bytes.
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
        if let Some(file) = file {
            self.saves_seen.set(self.saves_seen.get() + 1);
            file.last_save.replace((self.saves_seen.get(), bytes.clone()));
            file.saved.replace(Some(bytes));
        }
    }

    pub(crate) fn deliver_recorded(&self, number: u64, bytes: Vec<u8>) {
        if self.is_replay {
            self.deliver(number, bytes);
        }
    }

    /// Gives the game again each file that was saved after the count was `saves_seen`. So going back does not undo an
    /// edit.
    pub(crate) fn deliver_again(&self, saves_seen: u64) {
        for file in self.files() {
            let (seen_after, bytes) = &*file.last_save.borrow();
            file.saved.replace((*seen_after > saves_seen).then(|| bytes.clone()));
        }
    }

    /// Forgets all files, for a game that starts again.
    pub(crate) fn clear(&mut self) {
        *self = Self { reads_disk: self.reads_disk, is_replay: self.is_replay, ..Self::default() };
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files().iter().map(|file| file.path.clone()).collect()
    }

    /// An error message for each file whose current contents do not parse.
    pub(crate) fn errors(&self) -> Vec<String> {
        self.files().iter().filter_map(|file| file.error.borrow().clone()).collect()
    }

    fn files(&self) -> Vec<Rc<File>> {
        self.files.borrow().iter().filter_map(|(_, file, _)| file.upgrade()).collect()
    }
}

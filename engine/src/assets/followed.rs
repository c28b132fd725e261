//! Hot reload for fonts and sounds. They are loaded without a `Context`, so the engine starts to follow each at its
//! first use.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::asset::Asset;
use super::watch::Watch;
use crate::error::Result;

/// The files that one thing is made from.
pub(crate) struct Files(Vec<(Asset, Option<Watch>)>);

impl Files {
    pub(crate) fn watch(assets: Vec<Asset>) -> Self {
        Self(
            assets
                .into_iter()
                .map(|asset| (asset.watch(), asset))
                .map(|(watch, asset)| (asset, watch))
                .collect(),
        )
    }

    /// Returns all the files, if any of them was saved since the last call.
    pub(crate) fn changed(&mut self) -> Option<Vec<Asset>> {
        let mut changed = false;
        for (asset, watch) in &mut self.0 {
            if let Some(watch) = watch
                && watch.changed()
            {
                *asset = Asset::from(watch.file());
                changed = true;
            }
        }
        changed.then(|| self.0.iter().map(|(asset, _)| asset.clone()).collect())
    }
}

pub(crate) struct Followed<T> {
    /// The path of the first file.
    #[cfg_attr(not(feature = "audio"), allow(dead_code, reason = "a sound is known by it"))]
    pub path: PathBuf,
    current: Mutex<T>,
    version: AtomicU32,
    load: fn(&[Asset]) -> Result<T>,
    /// `None` for bytes that have no file.
    files: Mutex<Option<Files>>,
    error: Mutex<Option<String>>,
    is_known: AtomicBool,
}

impl<T: Clone> Followed<T> {
    pub(crate) fn new(current: T, assets: Vec<Asset>, load: fn(&[Asset]) -> Result<T>) -> Arc<Self> {
        let path = assets.first().map(|asset| asset.path().into()).unwrap_or_default();
        let files =
            Some(Files::watch(assets)).filter(|files| files.0.iter().any(|(_, watch)| watch.is_some()));
        let (version, error, is_known) = Default::default();
        Arc::new(Self { path, current: current.into(), version, load, files: files.into(), error, is_known })
    }

    pub(crate) fn get(&self) -> T {
        lock(&self.current).clone()
    }

    /// How many times the value has been reloaded.
    pub(crate) fn version(&self) -> u32 {
        self.version.load(Ordering::Acquire)
    }
}

trait Follow: Send + Sync {
    fn poll(&self);
    fn error(&self) -> Option<String>;
}

impl<T: Send> Follow for Followed<T> {
    fn poll(&self) {
        let Some(assets) = lock(&self.files).as_mut().and_then(Files::changed) else { return };
        let loaded = (self.load)(&assets).map(|value| {
            *lock(&self.current) = value;
            self.version.fetch_add(1, Ordering::Release);
        });
        *lock(&self.error) = loaded.err().map(|error| error.to_string()).inspect(|error| warn!("{error}"));
    }

    fn error(&self) -> Option<String> {
        lock(&self.error).clone()
    }
}

#[derive(Default)]
pub(crate) struct Followers {
    enabled: bool,
    known: Mutex<Vec<Weak<dyn Follow>>>,
}

impl Followers {
    pub(crate) fn new(enabled: bool) -> Arc<Self> {
        Arc::new(Self { enabled, ..Self::default() })
    }

    pub(crate) fn meet<T: Send + 'static>(&self, followed: &Arc<Followed<T>>) {
        if self.enabled && !followed.is_known.swap(true, Ordering::Relaxed) {
            followed.poll();
            lock(&self.known).push(Arc::<Followed<T>>::downgrade(followed));
        }
    }

    pub(crate) fn poll(&self) {
        lock(&self.known).retain(|known| known.upgrade().inspect(|known| known.poll()).is_some());
    }

    /// An error message for each file whose current contents do not load.
    pub(crate) fn errors(&self) -> Vec<String> {
        lock(&self.known).iter().filter_map(|known| known.upgrade()?.error()).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Hot reload: textures and shaders follow their files.

use std::rc::{Rc, Weak};

use super::device::Device;
use crate::assets::{Asset, Watch};
use crate::error::Result;

pub(crate) trait Reload {
    /// Gets the assets that it was registered with. On an error it must stay as it was.
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()>;
}

struct Watched {
    object: Weak<dyn Reload>,
    assets: Vec<Asset>,
    watches: Vec<Option<Watch>>,
    error: Option<String>,
}

#[derive(Default)]
pub(crate) struct Reloader {
    pub enabled: bool,
    watched: Vec<Watched>,
}

impl Reloader {
    pub(crate) fn watch<T: Reload + 'static>(&mut self, object: &Rc<T>, assets: Vec<Asset>) {
        if self.enabled {
            let watches = assets.iter().map(Asset::watch).collect();
            self.watched.push(Watched { object: Rc::<T>::downgrade(object), assets, watches, error: None });
        }
    }

    pub(crate) fn poll(&mut self, device: &Device) {
        self.watched.retain(|watched| watched.object.strong_count() > 0);
        for Watched { object, assets, watches, error } in &mut self.watched {
            let mut changed = false;
            for (asset, watch) in assets.iter_mut().zip(watches) {
                if let Some(watch) = watch
                    && watch.changed()
                {
                    (*asset, changed) = (Asset::from(watch.file()), true);
                }
            }
            if changed && let Some(object) = object.upgrade() {
                *error = object.reload(device, assets).err().map(|error| error.to_string());
                error.iter().for_each(|error| warn!("{error}"));
            }
        }
    }

    /// Why a file, as it is now, does not load.
    pub(crate) fn error(&self) -> Option<&str> {
        self.watched.iter().find_map(|watched| watched.error.as_deref())
    }
}

//! Hot reload: textures and shaders follow their files.

use std::rc::{Rc, Weak};

use super::device::Device;
use crate::assets::{Asset, Files};
use crate::error::Result;

pub(crate) trait Reload {
    /// Gets the assets that it was registered with. On an error it must stay as it was.
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()>;
}

struct Watched {
    object: Weak<dyn Reload>,
    files: Files,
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
            let files = Files::watch(assets);
            self.watched.push(Watched { object: Rc::<T>::downgrade(object), files, error: None });
        }
    }

    pub(crate) fn poll(&mut self, device: &Device) {
        self.watched.retain(|watched| watched.object.strong_count() > 0);
        for Watched { object, files, error } in &mut self.watched {
            if let Some((assets, object)) = files.changed().zip(object.upgrade()) {
                *error = object.reload(device, &assets).err().map(|error| error.to_string());
                error.iter().for_each(|error| warn!("{error}"));
            }
        }
    }

    /// Why each file that does not load, as it is now, does not.
    pub(crate) fn errors(&self) -> Vec<String> {
        self.watched.iter().filter_map(|watched| watched.error.clone()).collect()
    }
}

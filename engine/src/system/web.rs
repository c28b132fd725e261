//! A page reads the assets that it downloaded before the game started, and writes files to download.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Cursor, Write};
use std::path::Path;
use std::rc::Rc;

use js_sys::{Array, Map, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, Url, UrlSearchParams};

use super::page::{Listener, Page, explain};

pub(crate) type Source = Cursor<Vec<u8>>;

/// A file in memory, behind a link on the page.
pub(crate) struct Sink(Rc<RefCell<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// It never fetches, so no path can reach another site.
pub(crate) fn open(path: &Path) -> io::Result<Source> {
    let (path, mut parts) = (path.to_string_lossy(), Vec::new());
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    let assets = Reflect::get(&Page::get()?.window, &"pageflipAssets".into()).map_err(explain)?;
    let file = assets.dyn_ref::<Map>().and_then(|assets| assets.get(&parts.join("/").into()).dyn_into().ok());
    file.as_ref().map(|file| Cursor::new(Uint8Array::to_vec(file))).ok_or_else(|| {
        Page::suspect(&format!("It could not find {path} among its assets."));
        io::Error::new(io::ErrorKind::NotFound, "it is not among the site's assets")
    })
}

pub(crate) fn create(path: &Path) -> io::Result<Sink> {
    let (page, bytes) = (Page::get()?, Rc::new(RefCell::new(Vec::new())));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let link = page.document.create_element("a").map_err(explain)?;
    link.set_text_content(Some(&format!("Download {name}")));
    link.set_attribute("download", &name).and(link.set_attribute("href", "#")).map_err(explain)?;
    page.element("pageflip-downloads")?.append_child(&link).map_err(explain)?;

    let (file, clicked) = (Rc::clone(&bytes), link.clone());
    let offer = move |_: web_sys::Event| {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&file.borrow()[..])));
        clicked.get_attribute("href").map(|old| Url::revoke_object_url(&old));
        blob.and_then(|blob| clicked.set_attribute("href", &Url::create_object_url_with_blob(&blob)?)).ok();
    };
    // The file stays on offer after the game has ended.
    std::mem::forget(Listener::new(&link, "click", offer));
    Ok(Sink(bytes))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create(path)?.write_all(bytes)
}

/// From the URL's query.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    let query = Page::get().ok()?.window.location().search().ok()?;
    UrlSearchParams::new_with_str(&query).ok()?.get(name).map(OsString::from)
}

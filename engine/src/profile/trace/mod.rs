//! `ENGINE_TRACE`: one CSV row a frame, in MangoHud's layout.

mod csv;
#[cfg(not(target_family = "wasm"))]
mod threaded;

use std::io;
use std::path::Path;

pub(super) use csv::Row;

use self::csv::{describe_system, write_heading};
use crate::error::{Error, Result};
use crate::system::create;

pub(crate) struct Trace {
    #[cfg(not(target_family = "wasm"))]
    out: threaded::Writer,
    /// A page's files are in memory, and keep no frame waiting.
    #[cfg(target_family = "wasm")]
    out: crate::system::Sink,
}

impl Trace {
    pub(crate) fn create(path: &Path, gpu: &str, driver: &str) -> Result<Self> {
        let open = || -> io::Result<Self> {
            let (out, mut heading) = (create(path)?, Vec::new());
            write_heading(&mut heading, &describe_system(gpu, driver))?;
            #[cfg(not(target_family = "wasm"))]
            return Ok(Self { out: threaded::Writer::start(out, heading, path)? });
            #[cfg(target_family = "wasm")]
            {
                let mut out = out;
                io::Write::write_all(&mut out, &heading).map(|()| Self { out })
            }
        };
        open().map_err(|error| Error::file(path, format!("cannot write the trace: {error}")))
    }

    pub(super) fn push(&mut self, row: Row) {
        #[cfg(not(target_family = "wasm"))]
        self.out.push(row);
        #[cfg(target_family = "wasm")]
        csv::write_row(&mut self.out, row).ok();
    }
}

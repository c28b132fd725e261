//! `ENGINE_TRACE`: one CSV row a frame, in MangoHud's layout.

mod csv;
mod threaded;

use std::io::{self, Write};
use std::path::Path;

pub(super) use csv::Row;

use self::csv::{describe_system, write_heading, write_row};
use self::threaded::Writer;
use crate::error::{Error, Result};
use crate::system::{IS_WEB, Sink, create};

pub(crate) struct Trace(Output);

enum Output {
    Disk(Writer),
    /// A page's files are in memory, and keep no frame waiting.
    Memory(Sink),
}

impl Trace {
    pub(crate) fn create(path: &Path, gpu: &str, driver: &str) -> Result<Self> {
        let open = || -> io::Result<Output> {
            let (mut out, mut heading) = (create(path)?, Vec::new());
            write_heading(&mut heading, &describe_system(gpu, driver))?;
            if IS_WEB {
                out.write_all(&heading).map(|()| Output::Memory(out))
            } else {
                Writer::start(out, heading, path).map(Output::Disk)
            }
        };
        open().map(Self).map_err(|error| Error::file(path, format!("cannot write the trace: {error}")))
    }

    pub(super) fn push(&mut self, row: Row) {
        match &mut self.0 {
            Output::Disk(writer) => writer.push(row),
            Output::Memory(out) => _ = write_row(out, row),
        }
    }
}

//! `ENGINE_TRACE`: one CSV row a frame, in MangoHud's layout.

mod csv;

use std::path::Path;

pub(super) use csv::Row;

use self::csv::{describe_system, write_heading, write_row};
use crate::error::{Error, Result};
use crate::system::RowWriter;

pub(crate) struct Trace(RowWriter<Row>);

impl Trace {
    pub(crate) fn create(path: &Path, gpu: &str, driver: &str) -> Result<Self> {
        let mut heading = Vec::new();
        write_heading(&mut heading, &describe_system(gpu, driver))
            .and_then(|()| RowWriter::create(path, heading, |mut out, row| write_row(&mut out, row)))
            .map(Self)
            .map_err(|error| Error::file(path, format!("cannot write the trace: {error}")))
    }

    pub(super) fn push(&mut self, row: Row) {
        self.0.push(row);
    }
}

//! Writes rows to a file at once. A page's files are in memory, and keep no frame waiting.

use std::io::{self, Write};
use std::path::Path;

use super::files::{Sink, create};

type Format<Row> = fn(&mut dyn Write, Row) -> io::Result<()>;

pub(crate) struct RowWriter<Row> {
    file: Sink,
    format: Format<Row>,
}

impl<Row> RowWriter<Row> {
    pub(crate) fn create(path: &Path, heading: Vec<u8>, format: Format<Row>) -> io::Result<Self> {
        let mut file = create(path)?;
        file.write_all(&heading).map(|()| Self { file, format })
    }

    pub(crate) fn push(&mut self, row: Row) {
        (self.format)(&mut self.file, row).ok();
    }
}

//! A run's snapshots: many recent ones and a few old ones, in memory and in files beside the tape.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::rc::Rc;

use super::snapshot::Snapshot;
use crate::pack::Pack;
use crate::recording::Cursor;
use crate::time::Span;

/// The first bytes of each file. After them come the CRC-32 of the rest, the cursor and the snapshot.
const SIGNATURE: &[u8] = b"pageflip-snapshot 1\n";
/// The max number of bytes before the snapshot itself.
const HEAD: u64 = 160;
const MAX_COUNT: usize = 48;
const MAX_BYTES: usize = 96 << 20;
/// The max rate at which snapshots are written during play. Their files are needed only if the process dies.
const BYTES_A_SECOND: f64 = 100_000.0;
/// When a build leaves, it writes its newest snapshots, up to this many bytes, so that the next build can go back.
const BYTES_AT_THE_END: usize = 16 << 20;

struct Kept {
    cursor: Cursor,
    size: usize,
    /// `None` for a snapshot that another process took.
    in_memory: Option<Rc<Snapshot>>,
    is_written: bool,
}

#[derive(Default)]
pub(super) struct Shelf {
    /// `None` for a run that has no folder.
    folder: Option<PathBuf>,
    /// In the order of the tape.
    kept: Vec<Kept>,
    /// The frame at which a loop begins. Its snapshot is never removed.
    pub pinned: Option<u64>,
    /// When the next snapshot may be written, in unscaled game time.
    write_due: Span,
}

impl Shelf {
    /// Finds the snapshots that earlier builds left in `folder`. It drops those that lie past the tape's end.
    pub(super) fn open(folder: PathBuf, tape_length: u64) -> Self {
        let find = |file: fs::DirEntry| {
            let mut head = Vec::new();
            fs::File::open(file.path()).ok()?.take(HEAD).read_to_end(&mut head).ok()?;
            let cursor = Cursor::unpack(&mut head.strip_prefix(SIGNATURE)?.get(4..)?)?;
            let size = file.metadata().ok()?.len() as usize;
            (file.file_name() == *cursor.offset.to_string()).then_some(Kept {
                cursor,
                size,
                in_memory: None,
                is_written: true,
            })
        };
        let mut kept: Vec<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(find).collect();
        kept.sort_by_key(|kept| kept.cursor.offset);
        let mut shelf = Self { folder: Some(folder), kept, ..Self::default() };
        shelf.forget_after(tape_length);
        shelf
    }

    /// The cursor of the last snapshot that `is_early_enough`.
    pub(super) fn cursor(&self, is_early_enough: impl Fn(&Cursor) -> bool) -> Option<Cursor> {
        self.kept.iter().map(|kept| kept.cursor).rfind(is_early_enough)
    }

    /// The last undamaged snapshot at or before `frame`.
    pub(super) fn before(&self, frame: u64) -> Option<Rc<Snapshot>> {
        let mut early_enough = self.kept.iter().rev().filter(|kept| kept.cursor.frame <= frame);
        early_enough.find_map(|kept| kept.in_memory.clone().or_else(|| self.read(kept.cursor)))
    }

    pub(super) fn into_last(mut self) -> Option<Snapshot> {
        Rc::into_inner(self.kept.pop()?.in_memory?)
    }

    fn read(&self, cursor: Cursor) -> Option<Rc<Snapshot>> {
        let bytes = fs::read(self.path(cursor)?).ok()?;
        let (crc, rest) = bytes.strip_prefix(SIGNATURE)?.split_first_chunk()?;
        let (cursor, snapshot) =
            Pack::unpacked(rest).filter(|_| crc32fast::hash(rest).to_le_bytes() == *crc)?;
        Some(Rc::new(Snapshot { cursor, ..snapshot }))
    }

    fn path(&self, cursor: Cursor) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(cursor.offset.to_string()))
    }

    /// Adds a snapshot. It replaces one at the same point of the tape.
    pub(super) fn add(&mut self, snapshot: Rc<Snapshot>) {
        let (cursor, size) = (snapshot.cursor, snapshot.size());
        let index = self.kept.partition_point(|kept| kept.cursor.offset < cursor.offset);
        let replaced = self.kept.get(index).filter(|kept| kept.cursor.offset == cursor.offset);
        // The replaced snapshot's file is as good, so this one need not be written.
        let is_written = replaced.is_some_and(|kept| kept.is_written);
        let end = index + usize::from(replaced.is_some());
        self.kept.splice(index..end, [Kept { cursor, size, in_memory: Some(snapshot), is_written }]);
        if cursor.time >= self.write_due && !is_written {
            self.write(index);
            self.write_due = cursor.time + Span::from_secs(size as f64 / BYTES_A_SECOND);
        }
        while self.kept.len() > MAX_COUNT || self.kept.iter().map(|kept| kept.size).sum::<usize>() > MAX_BYTES
        {
            let Some(index) = self.least_useful() else { break };
            self.remove(index);
        }
    }

    /// The snapshot whose loss leaves the smallest gap for its age. It is never the newest, or the one where a loop
    /// begins.
    fn least_useful(&self) -> Option<usize> {
        let time = |index: usize| self.kept[index].cursor.time.as_secs_f64();
        let newest = self.kept.len().checked_sub(1)?;
        let cost = |&index: &usize| {
            (time(index + 1) - index.checked_sub(1).map_or(0.0, time)) / (time(newest) - time(index) + 1.0)
        };
        let unpinned = (0..newest).filter(|&index| Some(self.kept[index].cursor.frame) != self.pinned);
        unpinned.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Removes the snapshots after `offset` on the tape, because the run has changed there.
    pub(super) fn forget_after(&mut self, offset: u64) {
        while self.kept.last().is_some_and(|kept| kept.cursor.offset > offset) {
            self.remove(self.kept.len() - 1);
        }
    }

    fn remove(&mut self, index: usize) {
        let kept = self.kept.remove(index);
        if let Some(path) = self.path(kept.cursor).filter(|_| kept.is_written) {
            fs::remove_file(path).ok();
        }
    }

    /// Writes what the next build will need.
    pub(super) fn flush(&mut self) {
        let mut written = 0;
        for index in (0..self.kept.len()).rev() {
            let Kept { cursor, size, is_written, .. } = self.kept[index];
            if !is_written && (written < BYTES_AT_THE_END || Some(cursor.frame) == self.pinned) {
                self.write(index);
                written += size;
            }
        }
    }

    /// Writes a snapshot's file in place. It needs no temporary file, since a truncated one fails its checksum.
    fn write(&mut self, index: usize) {
        let Kept { cursor, ref in_memory, .. } = self.kept[index];
        let (Some(snapshot), Some(path)) = (in_memory, self.path(cursor)) else { return };
        let mut bytes = [SIGNATURE, &[0; 4]].concat();
        let head = bytes.len();
        cursor.pack(&mut bytes);
        snapshot.pack(&mut bytes);
        let crc = crc32fast::hash(&bytes[head..]);
        bytes[SIGNATURE.len()..head].copy_from_slice(&crc.to_le_bytes());
        match path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes)) {
            Ok(()) => self.kept[index].is_written = true,
            Err(error) => log::debug!("{}: {error}", path.display()),
        }
    }
}

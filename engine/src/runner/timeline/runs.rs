//! Where `cargo pageflip dev` keeps a game's own saves and its last runs: in a folder beside the real saves.
//!
//! ```text
//! ID.dev/saves/              what the game reads and writes in development
//! ID.dev/runs/7/run.rec      the tape of run 7
//! ID.dev/runs/7/snapshots/   its states
//! ID.dev/runs/7/notes        what else it needs to go on
//! ```

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::pack::Pack;
use crate::recording::Contents;
use crate::saves::check_name;
use crate::system::{SaveFolder, files_under};

/// The newest runs are kept, and also the longest, so that a few presses of F5 do not delete an hour's play.
const NEWEST_KEPT: usize = 5;
const LONGEST_KEPT: usize = 3;
/// The max size of all kept runs together. The last run is kept whatever its size.
const MAX_BYTES: u64 = 512 << 20;
const TAPE: &str = "run.rec";
const NOTES_SIGNATURE: &[u8] = b"pageflip-run 1\n";

/// The folder `ID.dev`.
#[derive(Clone)]
pub(super) struct Home(PathBuf);

impl Home {
    pub(super) fn beside(real_saves: &Path) -> Self {
        let mut folder = real_saves.as_os_str().to_owned();
        folder.push(".dev");
        Self(folder.into())
    }

    pub(super) fn of_run(folder: &Path) -> Self {
        Self(folder.ancestors().nth(2).unwrap_or(folder).into())
    }

    pub(super) fn saves(&self) -> PathBuf {
        self.0.join("saves")
    }

    /// Copies the real saves, unless there are saves here already. The copy is renamed into place, so a kill cannot
    /// leave half of it.
    pub(super) fn copy_saves_from(&self, real: &Path) -> Result<()> {
        if !files_under(&self.saves()).is_empty() {
            return Ok(());
        }
        let draft = self.0.join("saves.part");
        fs::remove_dir_all(&draft).ok();
        fs::create_dir_all(&draft).map_err(|error| Error::file(&draft, error))?;
        for file in files_under(real).iter().filter(|file| file.is_file() && !is_crash_log(file)) {
            let copy = draft.join(file.strip_prefix(real).unwrap_or(file));
            let copied =
                copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(file, &copy));
            copied
                .map(drop)
                .unwrap_or_else(|error| warn!("{}: cannot copy this save: {error}", file.display()));
        }
        fs::remove_dir_all(self.saves()).ok();
        fs::rename(&draft, self.saves()).map_err(|error| Error::file(self.saves(), error))
    }

    /// The current contents of each save.
    pub(super) fn read_saves(&self) -> BTreeMap<String, Contents> {
        let folder = SaveFolder::at(self.saves());
        let names = folder.list().unwrap_or_default().into_iter();
        let read = |name: &str| {
            folder.read(name).map(|bytes| bytes.map(Into::into)).map_err(|error| error.to_string())
        };
        names.filter(|name| check_name(name).is_ok()).map(|name| (name.clone(), read(&name))).collect()
    }

    /// The numbers of the kept runs, oldest first.
    fn kept(&self) -> Vec<u64> {
        let folders = fs::read_dir(self.0.join("runs")).into_iter().flatten().flatten();
        let numbers: BTreeSet<u64> =
            folders.filter_map(|folder| folder.file_name().to_str()?.parse().ok()).collect();
        numbers.into_iter().collect()
    }

    fn folder_of(&self, number: u64) -> PathBuf {
        self.0.join("runs").join(number.to_string())
    }

    /// `wanted` is a run's number, or `last`. `None` if the last is wanted and there is none.
    pub(super) fn find(&self, wanted: &str) -> Result<Option<PathBuf>> {
        let mut kept = self.kept();
        kept.retain(|&number| self.folder_of(number).join(TAPE).is_file());
        match wanted.parse() {
            Err(_) => Ok(kept.last().map(|&number| self.folder_of(number))),
            Ok(number) if kept.contains(&number) => Ok(Some(self.folder_of(number))),
            Ok(number) => {
                Err(Error::invalid("the run to continue", number, format_args!("one that is kept: {kept:?}")))
            }
        }
    }

    /// Makes an empty folder for a run, and removes the old runs that are no longer worth keeping.
    pub(super) fn new_run(&self) -> Result<PathBuf> {
        let (kept, runs) = (self.kept(), self.0.join("runs"));
        self.tidy(&kept);
        fs::create_dir_all(&runs).map_err(|error| Error::file(&runs, error))?;
        // Another session may be making a run too, so try numbers until one is free.
        let mut number = kept.last().copied().unwrap_or(0);
        loop {
            number = number.wrapping_add(1);
            match fs::create_dir(self.folder_of(number)) {
                Ok(()) => return Ok(self.folder_of(number)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(Error::file(self.folder_of(number), error)),
            }
        }
    }

    fn tidy(&self, kept: &[u64]) {
        let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
        let mut by_length = kept.to_vec();
        by_length.sort_by_key(|&number| size(&self.folder_of(number).join(TAPE)));
        let longest = by_length.iter().rev().take(LONGEST_KEPT);
        let (mut wanted, mut bytes) = (BTreeSet::new(), 0);
        // The most valuable come first: the last run, then the longest ones, then the newest.
        for &number in kept.last().into_iter().chain(longest).chain(kept.iter().rev().take(NEWEST_KEPT)) {
            let own: u64 = files_under(&self.folder_of(number)).iter().map(|file| size(file)).sum();
            if (wanted.is_empty() || bytes + own <= MAX_BYTES) && wanted.insert(number) {
                bytes += own;
            }
        }
        for folder in
            kept.iter().filter(|number| !wanted.contains(number)).map(|&number| self.folder_of(number))
        {
            // A run that another session is playing is locked, and stays.
            if !SaveFolder::at(folder.clone()).is_locked() {
                fs::remove_dir_all(folder).ok();
            }
        }
    }
}

fn is_crash_log(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("crash-"))
        && file.extension() == Some("log".as_ref())
}

/// What a run needs beside its tape.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Notes {
    /// The run began as a recording, so it never changes the folder of saves.
    pub is_imported: bool,
    /// The first frame whose checks can be trusted. Before it the game differed from the tape, and the programmer
    /// played on anyway.
    pub trusted_from: u64,
    /// The names of the saves that the run has changed in the folder.
    pub mirrored: BTreeSet<String>,
}

pack!(Notes { is_imported, trusted_from, mirrored });

/// One run's folder. No other process may use it while this value exists.
pub(super) struct Run {
    pub folder: PathBuf,
    /// The notes as they are on disk.
    pub notes: Notes,
    /// `None` once the run has been left to the next build.
    pub lock: Option<Box<dyn Any>>,
}

impl Run {
    pub(super) fn open(folder: PathBuf) -> Result<Self> {
        let busy = |error| {
            Error::file(&folder, format!("cannot take this run, which another `dev` may be playing: {error}"))
        };
        let lock = SaveFolder::at(folder.clone()).lock().map_err(busy)?;
        let notes = fs::read(folder.join("notes"))
            .ok()
            .and_then(|bytes| Notes::unpacked(bytes.strip_prefix(NOTES_SIGNATURE)?));
        Ok(Self { folder, notes: notes.unwrap_or_default(), lock: Some(Box::new(lock)) })
    }

    pub(super) fn tape(&self) -> PathBuf {
        self.folder.join(TAPE)
    }

    pub(super) fn number(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn set_notes(&mut self, notes: Notes) {
        if notes != self.notes {
            let written = SaveFolder::at(self.folder.clone())
                .write("notes", &[NOTES_SIGNATURE, &notes.packed()].concat());
            written.unwrap_or_else(|error| warn!("{}: {error}", self.folder.display()));
            self.notes = notes;
        }
    }
}

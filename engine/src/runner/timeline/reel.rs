//! The files that a run's tape is read from and written to, and how each kind of run gets them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::runs::{Home, Notes, Run};
use super::shelf::Shelf;
use super::snapshot::Snapshot;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::pack::Pack;
use crate::recording::{Contents, Cursor, End, Entries, Entry, Header, Survey, Writer};
use crate::saves::Sandbox;
use crate::system::can_reopen;
use crate::time::Span;

pub(super) enum Reel {
    /// A live run, which may be recorded but never goes back.
    Blank,
    Replay(PathBuf),
    Resume(PathBuf),
    /// A run under `cargo pageflip dev`. Its one file is read, truncated and appended to, but never rewritten.
    Dev(Run),
}

/// A run that is ready for its first seek.
pub(super) struct Opened {
    pub reel: Reel,
    /// How the run starts, unless its tape says otherwise.
    pub header: Header,
    /// `None` if the run uses the player's real saves.
    pub sandbox: Option<Sandbox>,
    pub shelf: Shelf,
    /// The frame to catch up to. `u64::MAX` is the tape's end.
    pub goal: u64,
    pub last_frame: u64,
}

impl Reel {
    pub(super) fn path(&self) -> PathBuf {
        match self {
            Self::Blank => PathBuf::new(),
            Self::Replay(path) | Self::Resume(path) => path.clone(),
            Self::Dev(run) => run.tape(),
        }
    }

    pub(super) fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.path().canonicalize().is_ok_and(|own| own == path))
    }

    /// Opens a run outside `cargo pageflip dev`. `live` is its header, unless it comes from a recording.
    pub(super) fn open(config: &Config, live: Header) -> Result<Opened> {
        let Some(path) = config.replay.as_ref().or(config.resume.as_ref()) else {
            return Ok(Opened {
                reel: Self::Blank,
                header: live,
                sandbox: config.playtest.as_ref().map(|_| Sandbox::default()),
                shelf: Shelf::default(),
                goal: 0,
                last_frame: 0,
            });
        };
        let is_replay = config.replay.is_some();
        let reel = if is_replay { Self::Replay(path.clone()) } else { Self::Resume(path.clone()) };
        let mut opened = Opened {
            reel,
            header: live,
            sandbox: None,
            shelf: Shelf::default(),
            goal: u64::MAX,
            last_frame: 0,
        };
        // A pipe can be read only once, so it cannot be surveyed before it is played.
        let mut survey = Survey::default();
        if can_reopen(path) {
            let entries = Entries::open(path, None)?;
            opened.header = entries.header;
            survey = Survey::of(entries);
            opened.goal =
                survey.frame_to_resume(|time| Entries::open(path, None).map_or(0, |all| all.frame_at(time)));
        }
        opened.goal = config.go_to.unwrap_or(u64::MAX).min(if is_replay { u64::MAX } else { opened.goal });
        // Start from the recording's last state, if it has one. The frames before it may have been played with other
        // rules.
        if let Some((cursor, state)) =
            survey.states.iter().rfind(|(cursor, _)| is_replay || cursor.frame <= opened.goal)
        {
            opened.shelf.add(Rc::new(Snapshot::in_recording(path, *cursor, state)?));
        }
        if is_replay {
            let first = opened.shelf.cursor(|_| true).map_or(0, |cursor| cursor.frame);
            opened.goal = config.go_to.unwrap_or(0).max(first);
        }
        Ok(Opened {
            sandbox: Some(Sandbox::new(survey.saves, !is_replay)),
            last_frame: survey.last.frame,
            ..opened
        })
    }

    /// Opens a run whose files exist already.
    pub(super) fn reopen(run: Run) -> Result<Opened> {
        let (tape, length) = (run.tape(), run.tape().metadata().map_or(0, |file| file.len()));
        let (entries, shelf) =
            (Entries::open(&tape, None)?, Shelf::open(run.folder.join("snapshots"), length));
        let header = entries.header;
        let found = entries.map_while(|entry| {
            if let Entry::SaveFound(name, bytes) = entry { Some((name, bytes)) } else { None }
        });
        let mut sandbox = Sandbox::new(found.collect(), false);
        sandbox.mirrored = (!run.notes.is_imported)
            .then(|| run.notes.mirrored.iter().map(|name| (name.clone(), None)).collect());
        let reel = Self::Dev(run);
        let survey = reel.survey_end(&shelf)?;
        let goal = survey.frame_to_resume(|time| reel.frame_at(&shelf, time));
        Ok(Opened { reel, header, sandbox: Some(sandbox), shelf, goal, last_frame: survey.last.frame })
    }

    /// Begins a run with no frames, on the current saves.
    pub(super) fn begin(home: &Home, header: Header) -> Result<Opened> {
        let run = Run::open(home.new_run()?)?;
        drop(Self::create(&run.tape(), &header, &home.read_saves())?);
        Self::reopen(run)
    }

    /// Begins a run as a copy of the recording that `config` resumes.
    pub(super) fn import(home: &Home, config: &Config, live: Header) -> Result<Opened> {
        let Opened { reel, sandbox, shelf, goal, .. } = Self::open(config, live)?;
        let mut entries = Entries::open(&reel.path(), None)?;
        let (mut run, mut found) = (Run::open(home.new_run()?)?, home.read_saves());
        found.extend(sandbox.into_iter().flat_map(|sandbox| sandbox.found));
        run.set_notes(Notes { is_imported: true, ..Notes::default() });
        let mut writer = Self::create(&run.tape(), &entries.header, &found)?;
        let (mut snapshots, mut snapshot) = (Shelf::open(run.folder.join("snapshots"), 0), shelf.into_last());
        while let Some(entry) = entries.next() {
            if !is_replaced_in_a_copy(&entry) {
                writer.write(&entry);
            }
            if let Some((cursor, moved)) =
                writer.cursor().zip(snapshot.take_if(|it| it.cursor == entries.cursor))
            {
                snapshots.add(Rc::new(Snapshot { cursor, ..moved }));
            }
        }
        writer.end = entries.outcome().unwrap_or_else(|damage| {
            warn!("{}: {damage}", reel.path().display());
            End::Stopped
        });
        drop(writer);
        Ok(Opened { goal, ..Self::reopen(run)? })
    }

    pub(super) fn create(path: &Path, header: &Header, found: &BTreeMap<String, Contents>) -> Result<Writer> {
        let mut writer = Writer::create(path, header)?;
        found
            .iter()
            .for_each(|(name, contents)| writer.write(&Entry::SaveFound(name.clone(), contents.clone())));
        Ok(writer)
    }

    /// Finds the tape's end. It reads only from the last snapshot on, so its cost does not grow with the run.
    pub(super) fn survey_end(&self, shelf: &Shelf) -> Result<Survey> {
        Ok(Survey::of(Entries::open(&self.path(), shelf.cursor(|_| true))?))
    }

    /// The last frame that had ended by `time`.
    pub(super) fn frame_at(&self, shelf: &Shelf, time: Span) -> u64 {
        Entries::open(&self.path(), shelf.cursor(|cursor| cursor.time <= time))
            .map_or(0, |rest| rest.frame_at(time))
    }

    /// Writes the tape up to `part.end` as a recording of its own, and returns its writer.
    pub(super) fn copy_to(&self, path: &Path, part: &Part) -> Result<Writer> {
        // If the copy replaces the tape itself, write it to a temporary file first.
        let is_same = self.is_at(path);
        let draft = if is_same { path.with_extension("part") } else { path.into() };
        let mut entries = Entries::open(&self.path(), None)?;
        let mut writer = Self::create(&draft, &entries.header, &part.found)?;
        while entries.cursor.offset < part.end.offset
            && let Some(entry) = entries.next()
        {
            let is_outdated = matches!(entry, Entry::Digest(_)) && entries.cursor.frame < part.trusted_from;
            if !is_outdated && !is_replaced_in_a_copy(&entry) {
                writer.write(&entry);
            }
            if let Some(snapshot) =
                part.start.as_ref().filter(|start| start.cursor.offset == entries.cursor.offset)
            {
                writer.write(&Entry::Snapshot(snapshot.packed().into()));
            }
        }
        drop(entries);
        writer.flush();
        if is_same {
            fs::rename(&draft, path)
                .map_err(|error| Error::file(&draft, format!("the recording stays here: {error}")))?;
        }
        Ok(writer)
    }
}

/// What goes into a copy of the tape.
pub(super) struct Part {
    pub end: Cursor,
    pub found: BTreeMap<String, Contents>,
    /// The state that a replay of the copy starts from.
    pub start: Option<Rc<Snapshot>>,
    /// The game's `check_state` digests before this frame came from other rules, and are left out.
    pub trusted_from: u64,
}

fn is_replaced_in_a_copy(entry: &Entry) -> bool {
    matches!(entry, Entry::SaveFound(..) | Entry::State(_) | Entry::Snapshot(_))
}

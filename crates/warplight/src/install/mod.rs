//! Putting files where an editor looks for them, and taking exactly those away again.
//!
//! A file is ours while it has a hash that the [`Record`] lists for its path. No other file is ever
//! overwritten or deleted. The record is saved before the first file changes, so an installation
//! that is cut short can be repeated or removed.

mod editor;
mod helix;
mod home;
mod record;
mod server;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
pub use editor::{Editor, Setup};
pub use home::Home;
use record::{Record, hash};

use crate::files::{AtomicFile, cannot};

/// What installing or uninstalling would do. Making it changes nothing.
pub struct Plan {
    pub steps: Vec<Step>,
    record: Record,
}

pub struct Step {
    pub path: PathBuf,
    pub action: Action,
}

pub enum Action {
    Write(Vec<u8>),
    /// The file already has the right contents.
    Leave,
    Remove,
    /// The file is no longer wanted, but the user has edited it.
    KeepEdited,
}

/// What is at a path.
enum Found {
    Nothing,
    File {
        hash: String,
    },
    /// A directory, a link or a device, none of which we ever write.
    Other,
}

impl Plan {
    /// The steps that make `files` all that is installed for `editor`.
    pub fn new(editor: Editor, home: &Home, files: Vec<(PathBuf, Vec<u8>)>) -> Result<Self> {
        let record = record_of(editor, home)?;
        let (mut steps, mut obstacles) = (Vec::new(), Vec::new());
        for (path, contents) in files {
            let action = match find(&path)? {
                Found::File { hash: found } if found == hash(&contents) => Action::Leave,
                Found::File { hash } if record.owns(&path, &hash) => Action::Write(contents),
                Found::Nothing => Action::Write(contents),
                _ => {
                    let is_listed = record.files.contains_key(&path);
                    let why = if is_listed { "has been edited" } else { "is not warplight's" };
                    obstacles.push(format!("{} {why}", path.display()));
                    continue;
                }
            };
            steps.push(Step { path, action });
        }
        if !obstacles.is_empty() {
            let them = if obstacles.len() == 1 { "it" } else { "them" };
            bail!("installed nothing: {}; move {them} away and try again", obstacles.join("; "));
        }
        for path in record.files.keys() {
            if steps.iter().all(|step| step.path != *path) {
                let action = match find(path)? {
                    Found::Nothing => continue,
                    Found::File { hash } if record.owns(path, &hash) => Action::Remove,
                    _ => Action::KeepEdited,
                };
                steps.push(Step { path: path.clone(), action });
            }
        }
        Ok(Self { steps, record })
    }

    /// Whether there is a record of an earlier installation.
    pub fn was_installed(&self) -> bool {
        !self.record.files.is_empty()
    }

    /// Takes the steps. No file changes until every new one has been written in full beside it.
    pub fn carry_out(&mut self) -> Result<()> {
        let outcome = self.stage().and_then(|staged| self.commit(staged));
        let tidied = self.record.settle(|path| match find(path) {
            Ok(Found::File { hash }) => Some(hash),
            _ => None,
        });
        outcome.and(tidied)
    }

    fn stage(&mut self) -> Result<Vec<AtomicFile>> {
        let mut staged = Vec::new();
        for Step { path, action } in &self.steps {
            if let Action::Write(contents) = action {
                self.record.make_directories_for(path)?;
                let file = AtomicFile::holding(path, contents);
                staged.push(file.with_context(|| cannot("write", path))?);
                self.record.files.entry(path.clone()).or_default().insert(hash(contents));
            }
        }
        if !staged.is_empty() {
            self.record.save()?;
        }
        Ok(staged)
    }

    fn commit(&self, staged: Vec<AtomicFile>) -> Result<()> {
        let mut staged = staged.into_iter();
        for Step { path, action } in &self.steps {
            match action {
                Action::Write(_) => {
                    let file = staged.next().expect("every file to write was staged");
                    file.commit().with_context(|| cannot("write", path))?;
                }
                Action::Remove => fs::remove_file(path).with_context(|| cannot("remove", path))?,
                Action::Leave | Action::KeepEdited => {}
            }
        }
        Ok(())
    }
}

fn record_of(editor: Editor, home: &Home) -> Result<Record> {
    Record::load(home.own_data().join(format!("installed/{editor}.json")))
}

/// Whether there is a file at `path` that we did not write for `editor`, or that has been edited.
fn is_users(path: &Path, editor: Editor, home: &Home) -> bool {
    match find(path) {
        Ok(Found::Nothing) => false,
        Ok(Found::File { hash }) => !record_of(editor, home).is_ok_and(|it| it.owns(path, &hash)),
        _ => true,
    }
}

fn find(path: &Path) -> Result<Found> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let found = match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(Found::Nothing),
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Ok(Found::Other),
        Ok(_) => fs::read(path).map(|contents| Found::File { hash: hash(&contents) }),
    };
    found.with_context(|| cannot("read", path))
}

//! The files that answers depend on besides their document: settings, and the project's headers.
//!
//! Few clients can watch files outside their workspace, and some can watch none. So the server
//! remembers what it has looked at, and a client's event is only a reason to look again.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use warplight_check::{Headers, Loader};
use warplight_project::Disk;

/// Paths, each as it was when it was first looked at.
#[derive(Default)]
pub struct Watch {
    stamps: HashMap<PathBuf, Option<Stamp>>,
    /// Globs that match the files among them. Clients bear a few globs better than thousands of paths.
    globs: BTreeSet<String>,
}

#[derive(PartialEq, Eq)]
enum Stamp {
    File(Option<SystemTime>, u64),
    Directory,
}

impl Watch {
    /// Call it before reading the file, so that no change goes unseen.
    pub fn add(&mut self, path: &Path) {
        self.add_probe(path);
        self.globs.extend(glob(path));
    }

    /// Adds a path of which it only matters whether it exists. The client is not asked to watch it.
    fn add_probe(&mut self, path: &Path) {
        self.stamps.entry(path.into()).or_insert_with(|| stamp(path));
    }

    pub fn globs(&self) -> &BTreeSet<String> {
        &self.globs
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, seen)| stamp(path) != *seen)
    }
}

/// The glob of all files with the extension of `path`, or with its name if it has none.
fn glob(path: &Path) -> Option<String> {
    let (prefix, ending) = match path.extension() {
        Some(extension) => ("*.", extension.to_str()?),
        None => ("", path.file_name()?.to_str()?),
    };
    // The protocol's globs have no escapes.
    let is_plain = ending.chars().all(|letter| letter.is_alphanumeric() || "_+-.".contains(letter));
    is_plain.then(|| format!("**/{prefix}{ending}"))
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    let file = Stamp::File(metadata.modified().ok(), metadata.len());
    Some(if metadata.is_dir() { Stamp::Directory } else { file })
}

/// The project's headers as the user sees them, with the edits that are not saved yet.
pub struct Includes {
    headers: Headers,
    loader: Editing,
}

#[derive(Clone, Default)]
struct Editing(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    edited: HashMap<PathBuf, Arc<String>>,
    watch: Watch,
    is_stale: bool,
}

impl Includes {
    pub fn new() -> Self {
        let loader = Editing::default();
        Self { headers: Headers::new(loader.clone()), loader }
    }

    pub fn headers(&self) -> &Headers {
        &self.headers
    }

    /// The globs of the headers that have been looked for.
    pub fn globs(&self) -> BTreeSet<String> {
        self.loader.state().watch.globs.clone()
    }

    /// Has `text` stand for the file at `path`, or with `None` what is on disk again.
    pub fn set_text(&self, path: &Path, text: Option<Arc<String>>) {
        let mut state = self.loader.state();
        let before = match text.clone() {
            Some(text) => state.edited.insert(path.into(), text),
            None => state.edited.remove(path),
        };
        if state.watch.stamps.contains_key(path) && !state.is_stale {
            // Merely opening or closing a header changes nothing.
            let saved = || Disk.read(path);
            state.is_stale = match (before, text) {
                (None, Some(it)) | (Some(it), None) => saved().as_deref() != Some(it.as_bytes()),
                (before, text) => before != text,
            };
        }
    }

    /// Forgets all headers if one has changed, and says whether it did.
    pub fn refresh(&mut self) -> bool {
        let mut state = self.loader.state();
        let has_changed = state.is_stale || state.watch.has_changed();
        if has_changed {
            (state.watch, state.is_stale) = Default::default();
            self.headers = Headers::new(self.loader.clone());
        }
        has_changed
    }
}

impl Editing {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Editing {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        let mut state = self.state();
        state.watch.add(path);
        state.edited.get(path).map(|text| text.as_bytes().into()).or_else(|| Disk.read(path))
    }

    fn exists(&self, path: &Path) -> bool {
        self.state().watch.add_probe(path);
        Disk.exists(path)
    }

    fn files_under(&self, directory: &Path, limit: usize) -> Vec<PathBuf> {
        Disk.files_under(directory, limit)
    }
}

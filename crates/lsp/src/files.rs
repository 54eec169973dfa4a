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

/// When more files than this have changed, as after a checkout, it is quicker to forget all.
const MAX_REREAD: usize = 32;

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

    /// The files that have other contents than when they were last looked at, or `None` if a path
    /// has come or gone.
    fn take_rewritten(&mut self) -> Option<Vec<PathBuf>> {
        let mut rewritten = Vec::new();
        for (path, seen) in &mut self.stamps {
            match (stamp(path), &*seen) {
                (now, _) if now == *seen => {}
                (now @ Some(Stamp::File(..)), Some(Stamp::File(..))) => {
                    *seen = now;
                    rewritten.push(path.clone());
                }
                _ => return None,
            }
        }
        Some(rewritten)
    }
}

/// The files that were found under a directory.
struct Listing {
    root: PathBuf,
    limit: usize,
    files: Vec<PathBuf>,
    /// When each directory on the way to one of them was last changed.
    directories: HashMap<PathBuf, Option<SystemTime>>,
}

impl Listing {
    fn new(root: &Path, limit: usize) -> Self {
        let (mut files, mut directories) = (Disk.files_under(root, limit), HashMap::new());
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let above = files
            .iter()
            .flat_map(|file| file.ancestors().skip(1).take_while(|&above| above != root));
        for directory in above.chain([root]) {
            if !directories.contains_key(directory) {
                directories.insert(directory.to_owned(), modified(directory));
            }
        }
        Self { root: root.into(), limit, files, directories }
    }

    /// Whether a file has come or gone. An editor's own hidden files change a directory too.
    fn has_changed(&mut self) -> bool {
        self.directories.iter().any(|(path, seen)| modified(path) != *seen) && {
            let before = std::mem::replace(self, Self::new(&self.root, self.limit));
            before.files != self.files
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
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
    has_changed: bool,
}

#[derive(Clone, Default)]
struct Editing(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    edited: HashMap<PathBuf, Arc<String>>,
    watch: Watch,
    listings: Vec<Listing>,
    /// The files that have been edited since the headers read them.
    stale: BTreeSet<PathBuf>,
}

impl Includes {
    pub fn new() -> Self {
        let loader = Editing::default();
        Self { headers: Headers::new(loader.clone()), loader, has_changed: false }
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
        if state.watch.stamps.contains_key(path) && !state.stale.contains(path) {
            // Merely opening or closing a header changes nothing.
            let is_stale = match (before, text) {
                (None, Some(text)) | (Some(text), None) => {
                    Disk.read(path).as_deref() != Some(text.as_bytes())
                }
                (before, text) => before != text,
            };
            state.stale.extend(is_stale.then(|| path.to_owned()));
        }
    }

    /// Has the headers read the files that were edited again. All other summaries are kept.
    pub fn take_in_edits(&mut self) {
        let stale = std::mem::take(&mut self.loader.state().stale);
        self.has_changed |= !stale.is_empty();
        stale.iter().for_each(|path| self.headers.reread(path));
    }

    /// Catches up with the disk too, and says whether a file has changed since the last call.
    pub fn refresh(&mut self) -> bool {
        let mut state = self.loader.state();
        match state.watch.take_rewritten().filter(|files| files.len() <= MAX_REREAD) {
            Some(rewritten) if !state.listings.iter_mut().any(Listing::has_changed) => {
                state.stale.extend(rewritten)
            }
            _ => {
                (state.watch, state.stale, state.listings) = Default::default();
                (self.headers, self.has_changed) = (Headers::new(self.loader.clone()), true);
            }
        }
        drop(state);
        self.take_in_edits();
        std::mem::take(&mut self.has_changed)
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
        let listing = Listing::new(directory, limit);
        let files = listing.files.clone();
        self.state().listings.push(listing);
        files
    }
}

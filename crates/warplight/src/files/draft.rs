//! Temporary files beside the files that are being written.
//!
//! On Unix an interrupt leaves none behind. A draft is locked for as long as its process lives, so
//! one that can be locked was left by a killed run, and the next run in its directory removes it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;

use super::{in_place, lock};

/// Whatever has such a name may be removed, so it is one that no user would choose.
const PREFIX: &str = ".warplight-draft-";
const SUFFIX: &str = ".tmp";

/// The drafts that exist. The lock is held while one is made, renamed or removed.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file that is removed unless it is [renamed](Self::rename).
pub struct Draft {
    pub file: File,
    path: PathBuf,
}

impl Draft {
    pub fn create_in(directory: &Path) -> io::Result<Self> {
        remove_abandoned_drafts(directory);
        watch_for_interrupts();
        let mut drafts = lock(&DRAFTS);
        // Opening it ourselves gives the user's usual permissions, and errors without its name.
        let create = |path: &Path| {
            let file = File::create_new(path)?;
            // Another run may have taken it for abandoned. Where there are no locks, none can.
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if is_taken || !path.exists() {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            Ok(file)
        };
        let mut builder = tempfile::Builder::new();
        let (file, path) =
            builder.prefix(PREFIX).suffix(SUFFIX).make_in(directory, create)?.keep()?;
        drafts.insert(path.clone());
        Ok(Self { file, path })
    }

    /// Waits until no other run holds the lock of `directory`, and holds it until the draft is
    /// dropped.
    pub fn lock_in(directory: &Path) -> io::Result<Self> {
        watch_for_interrupts();
        let path = directory.join(format!("{PREFIX}lock{SUFFIX}"));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.lock() {
                // Cluster file systems are often mounted without locks, and one run needs none.
                Err(error) if error.kind() == io::ErrorKind::Unsupported => {}
                locked => locked?,
            }
            // The run before us removes the file, and a third may have made another since.
            if is_at(&file, &path)? {
                lock(&DRAFTS).insert(path.clone());
                return Ok(Self { file, path });
            }
        }
    }

    pub fn rename(self, to: &Path) -> io::Result<()> {
        let mut drafts = lock(&DRAFTS);
        fs::rename(&self.path, to)?;
        drafts.remove(&self.path);
        Ok(())
    }

    /// Runs `work`, which an interrupt must wait for. If it fails, the draft stays on the disk.
    pub fn keep_unless<T>(self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let mut drafts = lock(&DRAFTS);
        work().inspect_err(|_| _ = drafts.remove(&self.path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = lock(&DRAFTS);
        if drafts.remove(&self.path) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Clears up after killed runs in `directory`, the first time that it is asked to.
pub fn remove_abandoned_drafts(directory: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut cleared = lock(&CLEARED);
    if !cleared.insert(directory.into()) {
        return;
    }
    for entry in fs::read_dir(directory.join(".")).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            // One that cannot be removed, such as another user's, is in nobody's way.
            _ = remove_if_abandoned(&entry.path(), directory);
        }
    }
}

fn remove_if_abandoned(path: &Path, directory: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    file.try_lock()?;
    if is_at(&file, path)? {
        in_place::recover(&file, directory)?;
        fs::remove_file(path)?;
    }
    Ok(())
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        named => Ok(named? == Handle::from_file(file.try_clone()?)?),
    }
}

#[cfg(not(unix))]
fn watch_for_interrupts() {}

/// `SIGHUP` is left alone, or `nohup` would stop working.
#[cfg(unix)]
fn watch_for_interrupts() {
    use std::sync::{Once, mpsc};

    use signal_hook::consts::{SIGINT, SIGTERM};

    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        // The thread takes the signals itself, so that they stay as they were if it is refused.
        let (ready, wait) = mpsc::channel::<()>();
        _ = std::thread::Builder::new().spawn(move || {
            let signal =
                signal_hook::iterator::Signals::new([SIGINT, SIGTERM]).map(|mut signals| {
                    drop(ready);
                    signals.forever().next()
                });
            if let Ok(Some(signal)) = signal {
                let drafts = lock(&DRAFTS);
                drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
        _ = wait.recv();
    });
}

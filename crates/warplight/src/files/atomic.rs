//! Replacing a file all at once or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::draft::Draft;

/// A file that takes its place only on [`commit`](Self::commit). Dropped or interrupted, it
/// leaves no trace.
///
/// It keeps the permissions of the file that it replaces, and a symbolic link stays a link. A
/// device or a FIFO cannot be replaced, so it is written directly.
pub struct AtomicFile {
    file: File,
    /// Where the file is now, and where it belongs.
    pending: Option<(Draft, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file that will be `path`. The error does not name the path.
    pub fn create(path: &Path) -> Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            existing => Some(existing?),
        };
        if let Some(existing) = &existing {
            ensure!(!existing.is_dir(), "it is a directory");
            if !existing.is_file() {
                return Ok(Self { file: File::options().write(true).open(path)?, pending: None });
            }
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        let target = follow_links(path);
        let (file, draft) = Draft::create_in(target.parent().unwrap_or(&target))?;
        if let Some(existing) = existing {
            // Only root may give a file away, and only root needs to.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(existing.uid()), Some(existing.gid()))
                    .or_else(|_| fchown(&file, None, Some(existing.gid())));
            }
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, pending: Some((draft, target)) })
    }

    /// Starts a file that will be `path`, and writes all of it.
    pub fn holding(path: &Path, contents: &[u8]) -> Result<Self> {
        let mut file = Self::create(path)?;
        file.write_all(contents)?;
        Ok(file)
    }

    /// Puts the file in its place.
    pub fn commit(self) -> io::Result<()> {
        let Some((draft, target)) = self.pending else { return Ok(()) };
        // A crash, or a full disk that is reported late, must not cost the old contents.
        if target.exists() {
            self.file.sync_data()?;
        }
        drop(self.file);
        draft.rename(&target)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Where `path` leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().expect("the chain begins with the path")
}

//! Replacing a file all at once or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::draft::Draft;
use super::in_place;

/// A file that takes its place only on [`commit`](Self::commit). Dropped or interrupted, it
/// leaves no trace.
///
/// The file that it replaces keeps its owner, permissions, extended attributes and hard links, and
/// a symbolic link stays a link.
pub struct AtomicFile(Destination);

enum Destination {
    /// A device or a FIFO cannot be replaced, so it is written directly.
    Direct(File),
    /// The draft is renamed to the path.
    Renamed(Draft, PathBuf),
    /// The draft cannot be made to equal the file at the path, so its contents are copied there.
    Copied(Draft, PathBuf),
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
                return Ok(Self(Destination::Direct(File::options().write(true).open(path)?)));
            }
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        let target = follow_links(path);
        let draft = Draft::create_in(target.parent().unwrap_or(&target))?;
        let Some(existing) = existing else { return Ok(Self(Destination::Renamed(draft, target))) };
        let is_equal = copy_identity(&target, &existing, &draft.file).unwrap_or(false);
        draft.file.set_permissions(existing.permissions())?;
        Ok(Self(match is_equal {
            true => Destination::Renamed(draft, target),
            false => Destination::Copied(draft, target),
        }))
    }

    /// Starts a file that will be `path`, and writes all of it.
    pub fn holding(path: &Path, contents: &[u8]) -> Result<Self> {
        let mut file = Self::create(path)?;
        file.write_all(contents)?;
        Ok(file)
    }

    /// Puts the file in its place.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Destination::Direct(_) => Ok(()),
            Destination::Copied(draft, target) => in_place::write(draft, &target),
            Destination::Renamed(draft, target) => {
                // A crash, or a full disk that is reported late, must not cost the old contents.
                if target.exists() {
                    draft.file.sync_data()?;
                }
                draft.rename(&target)
            }
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Destination::Direct(file) => file,
            Destination::Renamed(draft, _) | Destination::Copied(draft, _) => &mut draft.file,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

/// Gives `draft` the owner and the extended attributes of the file at `path`, and returns whether
/// it can then stand in for that file. Only root may give a file away.
#[cfg(unix)]
fn copy_identity(path: &Path, existing: &Metadata, draft: &File) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    fchown(draft, Some(existing.uid()), Some(existing.gid()))?;
    let names: Vec<_> = match xattr::list(path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Vec::new(),
        // The draft may have inherited some from its directory, such as an access control list.
        names => names?.chain(draft.list_xattr()?).collect(),
    };
    for name in names {
        match xattr::get(path, &name)? {
            value if value == draft.get_xattr(&name)? => {}
            Some(value) => draft.set_xattr(&name, &value)?,
            None => draft.remove_xattr(&name)?,
        }
    }
    Ok(existing.nlink() == 1)
}

/// The standard library can neither count a file's links here nor copy its owner.
#[cfg(not(unix))]
fn copy_identity(_: &Path, _: &Metadata, _: &File) -> io::Result<bool> {
    Ok(false)
}

/// Where `path` leads, even if nothing is there yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().expect("the chain begins with the path")
}

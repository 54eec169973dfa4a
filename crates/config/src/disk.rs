//! The file system, as the place where a check finds a project's headers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use warplight_check::{Checker, Loader};
use warplight_text::Source;

/// Loads headers from disk, in any encoding that [`Source`] reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// The most files of one project among which a header is looked for by name.
    const MAX_LISTED: usize = 500_000;
}

impl Loader for Disk {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        // Opening anything but a regular file could block.
        let len = fs::metadata(path).ok().filter(|it| it.is_file())?.len();
        let file = File::open(path).ok().filter(|_| len <= Checker::MAX_LEN as u64)?;
        Some(Source::read(file, len).ok()?.bytes().to_vec())
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn files_under(&self, directory: &Path) -> Vec<PathBuf> {
        let walk = WalkBuilder::new(directory).require_git(false).parents(false).build().flatten();
        let files = walk.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        files.take(Self::MAX_LISTED).map(|entry| entry.into_path()).collect()
    }
}

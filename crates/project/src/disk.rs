//! The file system, as the place where a check finds a project's headers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use warplight_check::{Checker, Loader};
use warplight_text::Source;

use crate::{Links, files_under};

/// Loads headers from disk, in any encoding that [`Source`] reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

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

    fn files_under(&self, directory: &Path, limit: usize) -> Vec<PathBuf> {
        files_under(directory, Links::Follow).flatten().take(limit).collect()
    }
}

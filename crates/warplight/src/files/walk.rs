//! Finding the files that paths stand for.
//!
//! Paths keep the order in which they were given, and each directory is listed by name. Inside
//! one, hidden and ignored files are left out, and so is all that could block or loop: devices,
//! FIFOs and links to directories.

use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use ignore::{DirEntry, WalkBuilder};

use super::input::{Input, STDIN};

type Inputs<'a> = Box<dyn Iterator<Item = Result<Input>> + Send + 'a>;

/// The inputs, found only as they are asked for.
pub fn inputs(paths: &[PathBuf]) -> impl Iterator<Item = Result<Input>> + Send {
    paths.iter().flat_map(|path| -> Inputs {
        if path == STDIN {
            Box::new(iter::once(Ok(Input::Stdin)))
        } else if path.is_dir() {
            Box::new(files_under(path))
        } else {
            Box::new(iter::once(Ok(Input::Named(path.clone()))))
        }
    })
}

fn files_under(directory: &Path) -> impl Iterator<Item = Result<Input>> + Send {
    // An unpacked archive has its `.gitignore` but no `.git`.
    let in_repository = directory
        .canonicalize()
        .is_ok_and(|path| path.ancestors().any(|folder| folder.join(".git").exists()));
    let walk = WalkBuilder::new(directory)
        .require_git(in_repository)
        .parents(in_repository)
        // Within a directory this is the order of the names, without parsing a path each time.
        .sort_by_file_path(|first, second| first.as_os_str().cmp(second.as_os_str()))
        .build();
    walk.filter_map(|entry| match entry {
        Ok(entry) => is_file(&entry).then(|| Ok(Input::Found(entry.into_path()))),
        // A pattern that cannot be read ignores nothing, as in Git.
        Err(error) if error.io_error().is_none() => None,
        Err(error) => Some(Err(describe(&error))),
    })
}

fn is_file(entry: &DirEntry) -> bool {
    let kind = entry.file_type();
    kind.is_some_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file())
}

/// The walker's own message gives the path twice.
fn describe(error: &ignore::Error) -> anyhow::Error {
    match (error, error.io_error()) {
        (ignore::Error::WithPath { path, .. }, Some(cause)) => {
            anyhow!("{}: {}", path.display(), cause.kind())
        }
        _ => anyhow!("{error}"),
    }
}

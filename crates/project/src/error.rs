//! Why a file of settings is not read.

use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in a `warplight.toml`, a compilation database or a baseline. It displays as
/// `path:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// What is wrong. It may quote the file, so make it inert before printing it.
    pub message: String,
}

impl Error {
    pub(crate) fn new(path: &Path, line: Option<usize>, message: impl ToString) -> Self {
        Self { path: path.into(), line, message: message.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

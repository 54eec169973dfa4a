//! Reading a syntax file from the disk, and saying what was left out of it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use warplight_packs::{Import, Place};

use crate::files::{STDIN, read_limited};
use crate::report;

pub struct SyntaxFile {
    pub path: PathBuf,
    pub import: Import,
}

impl SyntaxFile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = || path.display().to_string();
        let contents = match path == STDIN {
            true => read_limited(io::stdin()),
            false => File::open(path).and_then(read_limited),
        };
        let load = |relative: &str| {
            let beside = Some(path.with_file_name(relative)).filter(|path| path.is_file())?;
            File::open(beside).and_then(read_limited).ok()
        };
        match warplight_packs::import(path, &contents.with_context(name)?, &load) {
            Ok(import) => Ok(Self { path: path.into(), import }),
            Err(error) => {
                let line = error.line.map(|line| format!(":{line}")).unwrap_or_default();
                Err(anyhow!("{}{line}: {}", name(), error.message))
            }
        }
    }

    /// The file that `place` is in: this one, or one that it loads.
    pub fn name_of(&self, place: &Place) -> String {
        let loaded = place.file.as_ref().map(|relative| self.path.with_file_name(&**relative));
        loaded.as_ref().unwrap_or(&self.path).display().to_string()
    }

    /// Prints each thing that was not carried over.
    pub fn report_omissions(&self) {
        for omission in &self.import.omissions {
            let (name, line) = (self.name_of(&omission.place), omission.place.line);
            report::note(&format!("{name}:{line}: {}", omission.message));
        }
    }

    /// Prints the first thing that was not carried over, and how many more there are.
    pub fn summarize_omissions(&self) {
        let [first, others @ ..] = &self.import.omissions[..] else { return };
        let more = match others.len() {
            0 => String::new(),
            count => format!(" (and {count} more, which `warplight audit` lists)"),
        };
        let (name, line) = (self.name_of(&first.place), first.place.line);
        report::note(&format!("{name}:{line}: {}{more}", first.message));
    }
}

//! `--fix`: applying the renames, and saving a file as it was saved before.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use warplight::Source;
use warplight_check::{Report, Safety, apply_fixes};

use crate::files::{self, AtomicFile};

/// A successor may have a successor, but no chain in the catalog is nearly this long.
const MAX_ROUNDS: usize = 8;

pub struct Fixed {
    pub text: Vec<u8>,
    /// What is still wrong with it.
    pub report: Report,
    /// The number of renames.
    pub count: usize,
}

/// `text`, of which `check` gave `report`, fixed until no fix is left. It is `None` if there was none.
pub fn to_the_end(text: &[u8], report: &Report, check: impl Fn(&[u8]) -> Report) -> Option<Fixed> {
    let round = |text: &[u8], report: &Report| {
        let text = apply_fixes(text, &report.diagnostics, Safety::Safe)?;
        Some((check(&text), text))
    };
    let count = report.diagnostics.iter().filter(|it| it.replacement().is_some()).count();
    let rounds = std::iter::successors(round(text, report), |(report, text)| round(text, report));
    rounds.take(MAX_ROUNDS).last().map(|(report, text)| Fixed { text, report, count })
}

/// Replaces the file at `path`, which was read as `source`, with `fixed`.
pub fn save(path: &Path, source: &Source, fixed: &[u8]) -> Result<()> {
    let encode =
        |text| source.encode(text).context("it is damaged UTF-16, and would lose characters");
    let (before, after) = (encode(source.bytes())?, encode(fixed)?);
    ensure!(path.is_file(), "it is not a regular file");
    let file = AtomicFile::holding(path, &after)?;
    // As late as can be. Through another link, it may have been given the same fixes already.
    let now = files::read(path)?;
    ensure!(now == *before || now == *after, "it changed while it was being checked");
    Ok(file.commit()?)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_as_it_is() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a.cu");
        fs::write(&path, "edited").unwrap();
        let error = save(&path, &Source::new(b"as read").unwrap(), b"fixed").unwrap_err();
        assert_eq!(error.to_string(), "it changed while it was being checked");
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
}

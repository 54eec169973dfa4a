//! `--write-baseline`: adding a run's findings to the stored ones, while other runs may do the same.

use std::fs;
use std::path::Path;

use anyhow::Result;
use warplight_project::Baseline;

use crate::{files, report};

/// An empty baseline to be saved at `path`. If a file of another kind is there, this fails before
/// any work is done.
pub fn draft(path: &Path) -> Result<Baseline> {
    files::with_lock(path, || stored(path))?;
    Ok(Baseline::empty(path))
}

/// Adds `recorded` to the baseline at `path`, which keeps what it has on other files. That is read
/// only now, since other runs may have saved theirs meanwhile.
pub fn save(path: &Path, recorded: Baseline) -> Result<()> {
    files::with_lock(path, || {
        let mut baseline = stored(path)?;
        baseline.update(recorded);
        files::save(path, baseline.to_json().as_bytes())?;
        let findings = report::counted(baseline.count(), "finding");
        report::note(&format!("recorded {findings} in {}", path.display()));
        Ok(())
    })
}

fn stored(path: &Path) -> Result<Baseline> {
    let has_contents = fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0);
    Ok(if has_contents { Baseline::load(path)? } else { Baseline::empty(path) })
}

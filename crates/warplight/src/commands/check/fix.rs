//! `--fix`: applying the fixes, and saving a file as it was saved before.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use warplight::Source;
use warplight_check::{Report, Safety, apply_fixes};

use crate::files::{self, AtomicFile};

/// A successor may have a successor, and a fix that overlaps another waits for the next round.
const MAX_ROUNDS: usize = 16;

pub struct Fixed {
    pub text: Vec<u8>,
    /// What is still wrong with it.
    pub report: Report,
    /// The number of findings that were mended.
    pub count: usize,
}

/// `text`, of which `check` gave `report`, fixed until no fix is left that is as safe as `allowed`.
/// It is `None` if there was none.
pub fn to_the_end(
    text: &[u8],
    report: &Report,
    allowed: Safety,
    check: impl Fn(&[u8]) -> Report,
) -> Option<Fixed> {
    let round = |text: &[u8], report: &Report| {
        let text = apply_fixes(text, &report.diagnostics, allowed)?;
        Some((check(&text), text))
    };
    let fixable = |report: &Report| {
        report.diagnostics.iter().filter_map(|diagnostic| diagnostic.best_fix(allowed)).count()
    };
    let mut fixed = round(text, report)?;
    for _ in 1..MAX_ROUNDS {
        let Some(next) = round(&fixed.1, &fixed.0) else { break };
        fixed = next;
    }
    let (left, text) = fixed;
    Some(Fixed { count: fixable(report).saturating_sub(fixable(&left)), text, report: left })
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

    use warplight_check::{Diagnostic, Edit, Fix, Rule, Severity};

    use super::*;

    /// Each `a` and `b` has a fix that also inserts at the start, and that of `b` is unsafe.
    fn check(text: &[u8]) -> Report {
        let mut report = Report::default();
        for (at, letter) in text.iter().enumerate() {
            let (safety, header, new) = match letter {
                b'a' => (Safety::Safe, "1", "A"),
                b'b' => (Safety::Unsafe, "2", "B"),
                _ => continue,
            };
            let edits = [Edit::new(0..0, header), Edit::new(at..at + 1, new)];
            let finding = Diagnostic::new(Rule::RemovedName, Severity::Error, at..at + 1, "old");
            report.diagnostics.push(finding.with_fix(Fix::new("Renew", safety, edits)));
        }
        report
    }

    #[test]
    fn a_fix_that_overlaps_another_is_made_in_the_next_round() {
        let fix = |allowed| {
            let fixed = to_the_end(b" b a a", &check(b" b a a"), allowed, check).unwrap();
            (String::from_utf8(fixed.text).unwrap(), fixed.count, fixed.report.diagnostics.len())
        };
        assert_eq!(fix(Safety::Safe), ("1 b A A".into(), 2, 1));
        assert_eq!(fix(Safety::Unsafe), ("21 B A A".into(), 3, 0));
    }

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

//! All that decides how one file is checked.

use std::path::PathBuf;
use std::sync::Arc;

use warplight_check::{Checker, File, Headers, Report};
use warplight_syntax::{Dialect, Language, detect};
use warplight_text::Source;

use crate::{Baseline, Config};

/// What governs one file. A [`Project`](crate::Project) makes them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The file.
    pub path: PathBuf,
    /// Its `warplight.toml`, or an empty one.
    pub config: Arc<Config>,
    /// The checker of its profile, which it shares with all files of that profile.
    pub checker: Arc<Checker>,
    /// Its language, if that is not to be detected.
    pub dialect: Option<Dialect>,
    /// Whether `exclude` matches it, so that it has no findings.
    pub is_excluded: bool,
    /// The findings that are put up with.
    pub baseline: Option<Arc<Baseline>>,
    /// Whether a warning fails the check as an error does.
    pub fails_on_warnings: bool,
}

impl Settings {
    /// All findings in `text`, the file's contents, including those that the baseline knows.
    /// Unless the settings give its language, it is taken to be `guess`, or else detected.
    pub fn check(&self, text: &[u8], guess: Option<Dialect>, headers: &Headers) -> Report {
        if self.is_excluded {
            return Report::default();
        }
        // The checker tells for itself whether HIP serves CUDA too, and whether a source includes text.
        let is_settled =
            |guess: &Dialect| !matches!(guess.language, Language::Hip | Language::Text);
        let guess = || guess.unwrap_or_else(|| detect(Some(&self.path), text).into());
        let mut file = File::new(&self.path, text);
        file.dialect = self.dialect.or_else(|| Some(guess()).filter(is_settled));
        self.checker.check(&file, headers)
    }

    /// Drops from `report`, which a check of `source` gave, the findings that the baseline knows.
    /// Returns their number.
    pub fn apply_baseline(&self, source: &Source, report: &mut Report) -> usize {
        let found = report.diagnostics.len();
        if let Some(baseline) = &self.baseline {
            baseline.keep_new(&self.path, source, &mut report.diagnostics);
        }
        found - report.diagnostics.len()
    }

    /// The findings in `text` that the baseline does not know, for callers that hold decoded text.
    pub fn check_new(&self, text: &str, guess: Option<Dialect>, headers: &Headers) -> Report {
        let mut report = self.check(text.as_bytes(), guess, headers);
        // Text that is too long to be a source is too long to have findings.
        if self.baseline.is_some()
            && let Ok(source) = Source::from_text(text)
        {
            self.apply_baseline(&source, &mut report);
        }
        report
    }
}

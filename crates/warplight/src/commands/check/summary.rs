//! What a run came to: findings by rule, what was skipped, and what was assumed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use warplight::catalog::Api;
use warplight_check::{Product, Profile, Report, Rule, Safety, Severity, Skip};
use warplight_project::Settings;
use warplight_text::inert;

use crate::report::{self, counted};

/// The most files that are named for one reason to skip them.
const MAX_NAMED: usize = 3;

#[derive(Default)]
pub struct Summary {
    /// Those that the rules looked at.
    files: usize,
    skipped: BTreeMap<Reason, Skipped>,
    by_rule: BTreeMap<Rule, Counts>,
    fixable: usize,
    /// The findings whose only fixes are unsafe.
    fixable_unsafely: usize,
    pub fixed: usize,
    /// The findings that a baseline excuses.
    pub known: usize,
    fails: bool,
    /// Sentences on the versions that nobody gave, and on targets that do not go together.
    notes: BTreeSet<String>,
    /// Sentences on the targets for which there is no build at all.
    impossible: BTreeSet<String>,
}

/// Why a file is skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unchecked(Skip),
    Excluded,
    /// The rules looked at it, but not to the end.
    Partial,
}

#[derive(Default)]
struct Skipped {
    count: usize,
    first: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    errors: usize,
    warnings: usize,
}

impl Summary {
    /// Notes that no rule looked at the file called `name`.
    pub fn skip(&mut self, reason: Reason, name: &str) {
        let skipped = self.skipped.entry(reason).or_default();
        skipped.count += 1;
        skipped.first.insert(name.into());
        if skipped.first.len() > MAX_NAMED {
            skipped.first.pop_last();
        }
    }

    /// Counts a file that was given to the checker.
    pub fn add(&mut self, settings: &Settings, report: &Report) {
        self.impossible.extend(settings.checker.profile().ensure_buildable().err());
        self.files += usize::from(report.skipped.is_none());
        for diagnostic in &report.diagnostics {
            let counts = self.by_rule.entry(diagnostic.rule).or_default();
            let is_error = diagnostic.severity == Severity::Error;
            *(if is_error { &mut counts.errors } else { &mut counts.warnings }) += 1;
            self.fails |= is_error || settings.fails_on_warnings;
            let safety = diagnostic.best_fix(Safety::Unsafe).map(|fix| fix.safety);
            self.fixable += usize::from(safety == Some(Safety::Safe));
            self.fixable_unsafely += usize::from(safety == Some(Safety::Unsafe));
        }
        let profile = settings.checker.profile();
        for &product in Product::ALL {
            if report.apis.iter().any(|api| Product::of(api) == Some(product)) {
                self.notes.extend(notes(product, profile, report));
            }
        }
    }

    pub fn fails(&self) -> bool {
        self.fails || !self.impossible.is_empty()
    }

    /// Writes all of it, for people.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = self.by_rule.keys().map(|rule| rule.name().len()).max().unwrap_or(0);
        let mut all = Counts::default();
        for (rule, counts) in &self.by_rule {
            writeln!(out, "{rule:width$}  {}", counts.describe())?;
            (all.errors, all.warnings) =
                (all.errors + counts.errors, all.warnings + counts.warnings);
        }
        for targets in &self.impossible {
            writeln!(out, "error: {targets}")?;
            all.errors += 1;
        }
        let mut total = match self.files {
            0 => "Checked no files".into(),
            files => format!("Checked {}: {}", counted(files, "file"), all.describe()),
        };
        let unsafely = match self.fixable {
            0 => "fixable with --fix --unsafe-fixes",
            _ => "more with --fix --unsafe-fixes",
        };
        for (count, what) in [
            (self.fixed, "fixed"),
            (self.known, "in the baseline"),
            (self.fixable, "fixable with --fix"),
            (self.fixable_unsafely, unsafely),
        ] {
            total.extend((count > 0).then(|| format!("; {count} {what}")));
        }
        writeln!(out, "{total}.")?;
        self.skips().try_for_each(|skip| writeln!(out, "Skipped {}.", inert(&skip)))?;
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
    }

    /// Puts on standard error what a format for programs has no place for.
    pub fn note(&self) {
        if self.fixed > 0 {
            report::note(&format!("fixed {}", counted(self.fixed, "finding")));
        }
        self.impossible.iter().for_each(|targets| report::note(&format!("error: {targets}")));
        if self.files == 0 {
            report::note("checked no files");
        }
        self.skips().for_each(|skip| report::note(&format!("skipped {skip}")));
        self.notes.iter().for_each(|note| report::note(note));
    }

    /// Says on standard error how many findings were left for want of `--unsafe-fixes`.
    pub fn note_unsafe_fixes(&self) {
        if self.fixable_unsafely > 0 {
            let findings = counted(self.fixable_unsafely, "more finding");
            report::note(&format!("--unsafe-fixes would fix {findings}"));
        }
    }

    /// For each reason to skip, the files and the reason.
    fn skips(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(reason, Skipped { count, first })| {
            let mut names = Vec::from_iter(first.iter().cloned()).join(", ");
            if *count > first.len() {
                names += &format!(" and {} more", count - first.len());
            }
            let part = if *reason == Reason::Partial { "part of " } else { "" };
            let reason = match reason {
                Reason::Partial => Report::PARTIAL.into(),
                Reason::Unchecked(skip) => skip.to_string(),
                Reason::Excluded => "`exclude` in warplight.toml matches".into(),
            };
            format!("{part}{} ({names}): {reason}", counted(*count, "file"))
        })
    }
}

fn notes(product: Product, profile: &Profile, report: &Report) -> Vec<String> {
    let (versions, option) = (profile.versions(product), product.name().to_lowercase());
    let declared = report.declared_opencl.filter(|_| report.apis.contains(Api::OpenClHost));
    let mut notes = match (profile.given(product), declared) {
        (Some(_), _) => Vec::new(),
        (None, Some(declared)) if product == Product::OpenCl => {
            vec![format!("assumed OpenCL {declared} where CL_TARGET_OPENCL_VERSION says so")]
        }
        _ => vec![format!("assumed {product} {versions}; choose with --{option}")],
    };
    let is_partly_built = product == Product::Cuda && profile.ensure_buildable().is_ok();
    for gpu in profile.architectures.iter().filter(|_| is_partly_built) {
        let lacking = [versions.last, versions.first].into_iter().find(|&it| !gpu.is_in(it));
        notes.extend(lacking.map(|release| format!("CUDA {release} does not build for {gpu}")));
    }
    notes
}

impl Counts {
    fn describe(self) -> String {
        let parts = [(self.errors, "error"), (self.warnings, "warning")];
        let parts = parts.into_iter().filter(|&(count, _)| count > 0);
        let parts = parts.map(|(count, noun)| counted(count, noun));
        parts.reduce(|a, b| format!("{a}, {b}")).unwrap_or_else(|| "no findings".into())
    }
}

#[cfg(test)]
mod tests {
    use warplight_check::{Diagnostic, Edit, Fix};
    use warplight_project::Project;

    use super::*;

    /// The total for one finding with a fix of each of `safeties`.
    fn check(safeties: &[Safety]) -> String {
        let settings = Project::default().settings_alone("a.cu".as_ref());
        let (mut summary, mut report, mut out) =
            (Summary::default(), Report::default(), Vec::new());
        for &safety in safeties {
            let finding = Diagnostic::new(Rule::RemovedName, Severity::Error, 0..1, "old");
            let fix = Fix::new("Renew", safety, [Edit::new(0..1, "new")]);
            report.diagnostics.push(finding.with_fix(fix));
        }
        summary.add(&settings, &report);
        summary.write(&mut out).unwrap();
        String::from_utf8(out).unwrap().lines().last().unwrap().into()
    }

    #[test]
    fn unsafe_fixes_are_counted_apart() {
        assert_eq!(
            check(&[Safety::Safe, Safety::Unsafe, Safety::Unsafe]),
            "Checked 1 file: 3 errors; 1 fixable with --fix; 2 more with --fix --unsafe-fixes."
        );
        assert_eq!(
            check(&[Safety::Unsafe]),
            "Checked 1 file: 1 error; 1 fixable with --fix --unsafe-fixes."
        );
    }
}

//! What a run came to: findings by rule, and what was assumed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use warplight::catalog::Api;
use warplight_check::{Product, Profile, Report, Rule, Severity};

use super::finding::Finding;
use super::project::Settings;
use crate::report::{self, counted};

#[derive(Default)]
pub struct Summary {
    files: usize,
    by_rule: BTreeMap<Rule, Counts>,
    fixable: usize,
    pub fixed: usize,
    /// The findings that a baseline excuses.
    pub known: usize,
    fails: bool,
    /// Sentences on the versions that nobody gave, and on targets that do not go together.
    notes: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    errors: usize,
    warnings: usize,
}

impl Summary {
    /// Counts a file.
    pub fn add(&mut self, settings: &Settings, report: &Report, findings: &[Finding]) {
        self.files += 1;
        for Finding { diagnostic, .. } in findings {
            let counts = self.by_rule.entry(diagnostic.rule).or_default();
            let is_error = diagnostic.severity == Severity::Error;
            *(if is_error { &mut counts.errors } else { &mut counts.warnings }) += 1;
            self.fails |= is_error || settings.fails_on_warnings;
            self.fixable += usize::from(diagnostic.fix.is_some());
        }
        let profile = settings.checker.profile();
        for &product in Product::ALL {
            if report.apis.iter().any(|api| Product::of(api) == Some(product)) {
                self.notes.extend(notes(product, profile, report));
            }
        }
    }

    pub fn fails(&self) -> bool {
        self.fails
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
        let mut total = format!("Checked {}: {}", counted(self.files, "file"), all.describe());
        for (count, what) in [
            (self.fixed, "fixed"),
            (self.known, "in the baseline"),
            (self.fixable, "fixable with --fix"),
        ] {
            total.extend((count > 0).then(|| format!("; {count} {what}")));
        }
        writeln!(out, "{total}.")?;
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
    }

    /// Puts on standard error what a format for programs has no place for.
    pub fn note(&self) {
        if self.fixed > 0 {
            report::note(&format!("fixed {}", counted(self.fixed, "finding")));
        }
        self.notes.iter().for_each(|note| report::note(note));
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
    for gpu in profile.architectures.iter().filter(|_| product == Product::Cuda) {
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

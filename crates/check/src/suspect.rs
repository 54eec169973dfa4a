//! Places that would fail in some builds, and the verdict on them once guards and shims are known.

use std::ops::Range;

use warplight_catalog::Entry;

use crate::builds::{BuildSet, Builds, Reach};
use crate::preprocessor::Unit;
use crate::rules::{advice, opt_in};
use crate::{Diagnostic, Fix, Level, Profile, Rule, Severity};

/// Follows the message of what would be an error but for a guard that stays unknown.
pub const UNCERTAIN: &str = " (if this code is compiled)";

/// What a rule says of a place before the preprocessor has run.
pub struct Suspect<'a> {
    pub rule: Rule,
    /// What it is if the place is certainly compiled.
    pub severity: Severity,
    pub span: Range<usize>,
    /// The builds in which it is at fault, if they compile it.
    pub builds: BuildSet,
    /// The catalog name at fault, which the project may define for itself.
    pub entry: Option<Entry>,
    pub describe: Describe<'a>,
}

/// Words a finding, or withdraws it.
type Describe<'a> = Box<dyn Fn(&Trial) -> Option<Wording> + 'a>;

/// What is known of a suspect that some build compiles.
pub struct Trial<'t> {
    pub builds: &'t Builds,
    pub unit: &'t Unit,
    /// The builds that may compile it and find it at fault. There is at least one.
    pub failing: BuildSet,
    /// The builds that may compile it.
    pub compiled: BuildSet,
    /// Whether one of the `failing` builds certainly compiles it.
    pub is_certain: bool,
}

pub struct Wording {
    pub message: String,
    pub help: Option<String>,
    /// What can stand in the place of the suspect in every build that compiles it.
    pub replacement: Option<String>,
}

impl Wording {
    pub fn new(message: String, help: Option<String>) -> Self {
        Self { message, help, replacement: None }
    }
}

impl Suspect<'_> {
    /// The finding, if any, given the builds that its `guards` let in and those that `reach` it.
    pub fn judge(
        &self,
        (guards, mut reach): (Reach, Reach),
        unit: &Unit,
        builds: &Builds,
        profile: &Profile,
    ) -> Option<Diagnostic> {
        let (mut at_fault, mut is_fallback) = (self.builds, false);
        if let Some(entry) = &self.entry {
            let targets = unit.targets(entry.api, builds, profile);
            reach = reach.and(Reach::certain(targets));
            // Under a guard that may keep out the newest version, an old name may be there on purpose.
            let newest = |set| builds.iter(set).next_back().map(|build| build.version);
            is_fallback = newest(guards.certain & targets) != newest(targets);
            at_fault = at_fault - unit.shims(entry) - opt_in::provided(entry, unit, builds);
        }
        let failing = Some(at_fault & reach.possible).filter(|it| !it.is_empty())?;
        let is_certain = failing.meets(reach.certain);
        let trial = Trial { builds, unit, failing, compiled: reach.possible, is_certain };
        let Wording { mut message, help, replacement } = (self.describe)(&trial)?;
        let mut severity = at_level(self.severity, self.rule, profile)?;
        if severity == Severity::Error && !is_certain {
            severity = Severity::Warning;
            message += UNCERTAIN;
        }
        let help = help.map(|help| advice::with_its_header(help, unit));
        let fix = replacement
            .filter(|_| !is_fallback)
            .map(|text| Fix::replacement(self.span.clone(), text));
        let finding = Diagnostic::new(self.rule, severity, self.span.clone(), message);
        Some(Diagnostic { help, fixes: Vec::from_iter(fix), ..finding })
    }
}

/// What `profile` makes of a finding of `rule`.
pub fn at_level(severity: Severity, rule: Rule, profile: &Profile) -> Option<Severity> {
    match profile.levels.get(&rule) {
        None => Some(severity),
        Some(Level::Off) => None,
        Some(Level::Warning) => Some(Severity::Warning),
        Some(Level::Error) => Some(Severity::Error),
    }
}

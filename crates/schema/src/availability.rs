//! Whether a version has a name, and the grammar of [`Entry::requires`].
//!
//! ```text
//! requires    = clause, { "; ", clause }
//! clause      = [ [ version ], "..", [ version ], ": " ], alternative, { " | ", alternative }
//! alternative = feature, { " + ", feature }
//! ```
//!
//! A clause covers a half-open range of versions, or all of them. In a version that a clause covers,
//! the name exists where all the features of some alternative do. In any other, `since` decides.
//!
//! | `since` | `requires` | Meaning |
//! |---|---|---|
//! | | `cl_khr_subgroup_ballot` | Only ever an extension |
//! | 2.0 | `3.0..: __opencl_c_pipes` | Core in 2.0, optional from 3.0 |
//! | 3.1 | `..3.1: cl_khr_extended_bit_ops` | An extension until it became core |
//!
//! A feature is the macro or query that tells whether it is there, or else the implementation that
//! goes beyond the specification (`Open MPI`, `clang`, `OpenCL-Headers`), or `reserved` for a word
//! that none provides. A macro that announces a feature requires itself.
//!
//! A clause whose one feature is written `-DMACRO` or `<header>` is an [`OptIn`]. It leaves the name
//! absent from the versions that it covers, and says how a program gets it there all the same.

use std::fmt::{self, Display};

use crate::{Entry, Version};

/// What one version of an API says of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Availability<'a> {
    /// The version does not have it.
    Absent,
    /// Nothing is known that would keep an implementation of the version from having it.
    Core,
    /// It exists only where the requirement is met.
    Optional(Requirement<'a>),
}

/// How a program gets a name that the plain headers of its version lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptIn<'a> {
    /// It is built with this macro. Written `-DMACRO`.
    Macro(&'a str),
    /// It includes this header, whose library has its own copy of the others. Written `<header>`.
    Header(&'a str),
}

impl Display for OptIn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Macro(name) => write!(f, "-D{name}"),
            Self::Header(name) => write!(f, "<{name}>"),
        }
    }
}

/// The sets of features that each provide a name. It is displayed as `a and b, or c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement<'a>(&'a str);

impl<'a> Requirement<'a> {
    /// Each alternative, as the features that it needs.
    pub fn alternatives(self) -> impl Iterator<Item = impl Iterator<Item = &'a str>> {
        self.0.split(" | ").map(|alternative| alternative.split(" + "))
    }

    /// Whether an implementation that `has` some features provides the name.
    pub fn is_met(self, has: impl Fn(&str) -> bool) -> bool {
        self.alternatives().any(|mut features| features.all(&has))
    }
}

impl Display for Requirement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or = if self.0.contains(" + ") { ", or " } else { " or " };
        f.write_str(&self.0.replace(" + ", " and ").replace(" | ", or))
    }
}

impl<S: AsRef<str>> Entry<S> {
    /// Whether `version` has the name. Ask this rather than `since`, which knows no extensions.
    pub fn availability(&self, version: Version) -> Availability<'_> {
        if self.removed.is_some_and(|removed| removed <= version) {
            return Availability::Absent;
        }
        let covering =
            self.clauses().find(|clause| clause.covers(version) && clause.opt_in().is_none());
        match (covering.map(|clause| clause.requirement), self.since) {
            (Some(requirement), _) => Availability::Optional(requirement),
            (None, Some(since)) if since.rules_out(version) => Availability::Absent,
            (None, None) if self.requires.is_some() => Availability::Absent,
            (None, _) => Availability::Core,
        }
    }

    /// How a program gets the name in `version`, from which it is otherwise absent.
    pub fn opt_in(&self, version: Version) -> Option<OptIn<'_>> {
        self.clauses().filter(|clause| clause.covers(version)).find_map(|clause| clause.opt_in())
    }

    /// What it requires, in words: `a or b before 2.0; c from 3.0`.
    pub fn describe_requirements(&self) -> Option<String> {
        let describe = |Clause { from, below, requirement }| {
            let from = from.map(|version| format!(" from {version}")).unwrap_or_default();
            let below = below.map(|version| format!(" before {version}")).unwrap_or_default();
            format!("{requirement}{from}{below}")
        };
        self.clauses().map(describe).reduce(|a, b| format!("{a}; {b}"))
    }

    fn clauses(&self) -> impl Iterator<Item = Clause<'_>> {
        let clauses = self.requires.iter().flat_map(|requires| requires.as_ref().split("; "));
        clauses.filter_map(|clause| {
            let (range, features) = clause.split_once(": ").unwrap_or(("..", clause));
            let (from, below) = range.split_once("..")?;
            let (from, below) = (from.parse().ok(), below.parse().ok());
            Some(Clause { from, below, requirement: Requirement(features) })
        })
    }
}

struct Clause<'a> {
    from: Option<Version>,
    below: Option<Version>,
    requirement: Requirement<'a>,
}

impl<'a> Clause<'a> {
    fn covers(&self, version: Version) -> bool {
        self.from.is_none_or(|from| from <= version)
            && self.below.is_none_or(|below| version < below)
    }

    fn opt_in(&self) -> Option<OptIn<'a>> {
        let Requirement(feature) = self.requirement;
        let header = || feature.strip_prefix('<')?.strip_suffix('>');
        feature.strip_prefix("-D").map(OptIn::Macro).or_else(|| header().map(OptIn::Header))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Api;

    /// What 1.2, 2.0 and 3.0 say.
    fn check(since: &str, requires: &str) -> [String; 3] {
        let row = format!("name\t\tfunction\t{since}\t\t\t\t\t\t{requires}");
        let entry: Entry<&str> = Entry::parse(Api::OpenClC, &row).unwrap();
        ["1.2", "2.0", "3.0"].map(|version| match entry.availability(version.parse().unwrap()) {
            Availability::Optional(requirement) => requirement.to_string(),
            other => format!("{other:?}"),
        })
    }

    #[test]
    fn since_decides_where_no_clause_does() {
        assert_eq!(check("2.0", ""), ["Absent", "Core", "Core"]);
        assert_eq!(check("<=2.0", ""), ["Core", "Core", "Core"]);
        assert_eq!(check("2.0", "3.0..: pipes"), ["Absent", "Core", "pipes"]);
        assert_eq!(check("2.0", "..2.0: a; 3.0..: b"), ["a", "Core", "b"]);
    }

    #[test]
    fn an_opt_in_makes_no_version_have_a_name() {
        assert_eq!(check("3.0", "1.2..2.0: -DA; 2.0..3.0: <b.h>"), ["Absent", "Absent", "Core"]);
    }

    #[test]
    fn an_extension_is_never_core() {
        assert_eq!(check("", "a | b"), ["a or b", "a or b", "a or b"]);
        assert_eq!(check("", "2.0..3.0: a + b | c"), ["Absent", "a and b, or c", "Absent"]);
    }

    #[test]
    fn one_whole_alternative_meets_a_requirement() {
        let is_met =
            |features: &[&str]| Requirement("a + b | c").is_met(|it| features.contains(&it));
        assert!(is_met(&["a", "b"]) && is_met(&["c"]) && !is_met(&["a"]));
    }
}

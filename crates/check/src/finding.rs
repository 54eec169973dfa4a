//! A finding while it is being made: first the builds that fail, and then the words.

use std::ops::Range;

use warplight_catalog::Entry;
use warplight_semantics::{Architecture, BuildSet, Builds, Pass};

use crate::{Diagnostic, Fix, Label, Rule, Severity};

/// Follows the message of what would be an error, if it were certain that a build compiles it.
pub const UNCERTAIN: &str = " (if this code is compiled)";

/// A place that some build may compile and find at fault.
pub struct Failure<'f> {
    pub builds: &'f Builds,
    pub span: Range<usize>,
    /// The builds that may compile it and find it at fault. There is at least one.
    pub failing: BuildSet,
    /// The builds that may compile it.
    pub compiled: BuildSet,
    /// Whether one of the `failing` builds certainly compiles it.
    pub is_certain: bool,
    /// Those of the `failing` builds that only an `#if` may keep from it.
    pub if_compiled: BuildSet,
    /// Whether it is in a header's macro, template or device function that nothing in sight uses. A
    /// library has those for every GPU, and a build takes only the ones that it needs.
    pub is_spare: bool,
    /// Whether its guards may keep out the newest version, so that an old name may be there on purpose.
    pub is_fallback: bool,
    /// The catalog's name at fault, which the project may have its own of.
    pub entry: Option<Entry>,
    /// How it comes to be compiled.
    pub labels: Vec<Label>,
}

/// A diagnostic as its rule makes it. Whether it stays an error is decided later.
#[derive(Clone)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub is_certain: bool,
    pub if_compiled: BuildSet,
    pub entry: Option<Entry>,
}

impl Failure<'_> {
    /// Reports it as what will not build. It becomes a warning unless it is certain.
    pub fn error(&self, rule: Rule, message: String) -> Finding {
        self.report(Diagnostic::new(rule, Severity::Error, self.span.clone(), message))
    }

    /// Reports it as what builds, but should be changed.
    pub fn warning(&self, rule: Rule, message: String) -> Finding {
        self.report(Diagnostic::new(rule, Severity::Warning, self.span.clone(), message))
    }

    pub fn report(&self, diagnostic: Diagnostic) -> Finding {
        let diagnostic = Diagnostic { labels: self.labels.clone(), ..diagnostic };
        Finding {
            diagnostic,
            is_certain: self.is_certain,
            if_compiled: self.if_compiled,
            entry: self.entry.clone(),
        }
    }

    /// The GPUs of the failing builds, lowest first. There are none if the user has named none.
    pub fn architectures(&self) -> Vec<Architecture> {
        let passes = self.builds.iter(self.failing).map(|build| build.pass);
        let mut gpus: Vec<_> = passes
            .filter_map(|pass| if let Pass::Device(gpu) = pass { Some(gpu) } else { None })
            .collect();
        gpus.sort();
        gpus.dedup();
        gpus
    }

    /// The names of those GPUs, or else `all` of the failing releases.
    pub fn describe_architectures(&self, all: &str) -> String {
        let names: Vec<&str> = self.architectures().iter().map(|gpu| gpu.name()).collect();
        if names.is_empty() {
            format!("{all} of {}", self.builds.describe(self.failing))
        } else {
            names.join(", ")
        }
    }
}

impl Finding {
    /// With the way forward.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.with_help(help), ..self }
    }

    /// With `fix`, unless the place of `failure` may be a deliberate fallback.
    pub fn fix(self, fix: Fix, failure: &Failure) -> Self {
        if failure.is_fallback {
            self
        } else {
            Self { diagnostic: self.diagnostic.with_fix(fix), ..self }
        }
    }
}

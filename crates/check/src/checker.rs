//! From a file to its diagnostics.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use warplight_catalog::{Api, ApiSet, Version};
use warplight_syntax::{Dialect, Language};

use crate::build_files::BuildFile;
use crate::builds::Builds;
use crate::code::Code;
use crate::facts::Facts;
use crate::preprocessor::Outline;
use crate::{Diagnostic, Headers, Profile, Rule, headers, ptx, rules, source, suppression};

/// The size in bytes of the largest C-family or Python file that is checked.
pub const MAX_LEN: usize = 64 << 20;
/// Each conditional keeps sets of builds, at hundreds of bytes.
pub const MAX_DIRECTIVES: usize = 2_000_000;

/// Checks files against one profile. Threads may share one, and it gets quicker with use.
pub struct Checker {
    pub(crate) profile: Profile,
    pub(crate) builds: Builds,
    pub(crate) facts: Arc<Facts>,
    pub(crate) defines: Outline,
}

/// A file to check.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct File<'a> {
    /// Where it is, from the root of the file system. Its headers are looked for from there.
    pub path: &'a Path,
    /// Its contents, in a form in which ASCII is ASCII.
    pub text: &'a [u8],
    /// Its language, if that is not to be detected.
    pub dialect: Option<Dialect>,
}

impl<'a> File<'a> {
    /// A file whose language is detected.
    pub fn new(path: &'a Path, text: &'a [u8]) -> Self {
        Self { path, text, dialect: None }
    }

    /// Whether `path` names a CMake file, a Makefile or a `setup.py`, whose architectures are checked.
    pub fn is_build_file(path: &Path) -> bool {
        BuildFile::of(path).is_some()
    }
}

/// What a check found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The findings, in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
    /// The APIs that the file uses.
    pub apis: ApiSet,
    /// The OpenCL version that the file declares, if the verdict depends on it.
    pub declared_opencl: Option<Version>,
    /// The limit for which the file was left alone, if it passes one.
    pub passed_limit: Option<Limit>,
    /// Why no rule looked at the file, if none did.
    pub skipped: Option<Skip>,
}

impl Report {
    pub(crate) fn skipping(reason: Skip) -> Self {
        Self { skipped: Some(reason), ..Self::default() }
    }
}

/// A reason for which no rule looks at a file. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    /// It is compiled only as HIP.
    Hip,
    /// It is Fortran.
    Fortran,
    /// It is a copy of a vendor's header.
    VendorHeader,
    /// It is in no language that is checked, and no source includes it.
    OtherLanguage,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hip => "HIP is not checked",
            Self::Fortran => "Fortran is not checked",
            Self::VendorHeader => "a copy of a vendor's header is not checked",
            Self::OtherLanguage => "the language is not one that is checked",
        })
    }
}

/// A limit on the C-family and Python files that are checked. It displays as its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Checker::MAX_LEN`].
    Length,
    /// The number of the preprocessor's directives.
    Directives,
    /// The number of errors, or of warnings, in a PTX module. The first ones are reported.
    Findings,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length => write!(f, "{} MiB", MAX_LEN >> 20),
            Self::Directives => write!(f, "{} million directives", MAX_DIRECTIVES / 1_000_000),
            Self::Findings => write!(f, "{},000 findings", ptx::module::MAX_FINDINGS / 1000),
        }
    }
}

impl Checker {
    /// The size in bytes of the largest C-family or Python file that is checked.
    pub const MAX_LEN: usize = MAX_LEN;

    /// A checker for `profile`.
    pub fn new(profile: Profile) -> Self {
        let mut defines = Outline::default();
        for define in &profile.defines {
            let code = Code::new(define.line.as_bytes(), Language::Cpp.into());
            defines.items.extend(Outline::of_header(&code).items);
        }
        Self { builds: Builds::new(&profile), facts: Arc::default(), defines, profile }
    }

    /// The profile that it checks against.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Checks `file`, which may include some of `headers`.
    pub fn check(&self, file: &File, headers: &Headers) -> Report {
        let detected = || warplight_syntax::detect(Some(file.path), file.text).into();
        let mut dialect = file.dialect.unwrap_or_else(detected);
        let build_file = BuildFile::of(file.path);
        if dialect.language == Language::Text && file.dialect.is_none() && build_file.is_none() {
            dialect.language = self.language_as_included(file, headers);
        }
        let is_fortran = || {
            let endings = ["cuf", "f", "for", "f77", "f90", "f95", "f03", "f08", "f18"];
            warplight_syntax::extension(file.path).is_some_and(|it| endings.contains(&&*it))
        };
        let mut report = match dialect.language {
            Language::Text if build_file.is_none() && is_fortran() => {
                Report::skipping(Skip::Fortran)
            }
            Language::Text if build_file.is_none() => Report::skipping(Skip::OtherLanguage),
            Language::Ptx => {
                let (diagnostics, passed_limit) = ptx::module::check(file.text, &self.profile);
                Report { diagnostics, passed_limit, ..Report::default() }
            }
            _ if file.text.len() > MAX_LEN => {
                return Report { passed_limit: Some(Limit::Length), ..Report::default() };
            }
            Language::Text => Report::default(),
            _ => source::check(self, file, dialect, headers),
        };
        let diagnostics = &mut report.diagnostics;
        if let Some(language) = build_file {
            let found = rules::unsupported_architecture::check(self, language, file.text);
            if !found.is_empty() {
                report.apis = report.apis.with(Api::CudaRuntime);
            }
            diagnostics.extend(found);
        }
        // Of several findings at one place, the gravest says all that is needed.
        diagnostics.sort_by_key(|it| (it.span.start, std::cmp::Reverse(it.severity)));
        diagnostics.dedup_by(|later, first| {
            // A call that is mended for one version would then fail for the other.
            later.span == first.span
                && (later.rule != Rule::ChangedCall || later.rule == first.rule)
        });
        suppression::apply(file.text, diagnostics);
        report
    }

    /// The language of a file whose name tells none: that of its includer, if it has one.
    fn language_as_included(&self, file: &File, headers: &Headers) -> Language {
        let (path, project) = (headers::normal(file.path), headers.project_of(file.path));
        let Some(link) = project.inclusions_of(path, headers, &self.profile.include).next() else {
            return Language::Text;
        };
        match warplight_syntax::detect(Some(&link.includer.path), file.text) {
            Language::Text => warplight_syntax::detect(Some("any.h".as_ref()), file.text),
            language => language,
        }
    }
}

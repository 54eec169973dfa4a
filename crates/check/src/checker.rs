//! From a file to its diagnostics.

use std::cell::{LazyCell, OnceCell};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warplight_catalog::{Api, ApiSet, Version};
use warplight_syntax::{Dialect, Embedded, Language};

use crate::build_files::BuildFile;
use crate::builds::{BuildSet, Builds, Reach};
use crate::code::Code;
use crate::facts::Facts;
use crate::headers::Directory;
use crate::preprocessor::{Compiler, Outline, Surroundings, Unit};
use crate::rules::{self, Context};
use crate::suspect::Suspect;
use crate::{Diagnostic, Headers, Product, Profile, Rule, Severity, headers, ptx, suppression};

/// The size in bytes of the largest C-family or Python file that is checked.
pub const MAX_LEN: usize = 64 << 20;
/// Each conditional keeps sets of builds, at hundreds of bytes.
pub const MAX_DIRECTIVES: usize = 2_000_000;

/// Checks files against one profile. Threads may share one, and it gets quicker with use.
pub struct Checker {
    pub(crate) profile: Profile,
    pub(crate) builds: Builds,
    pub(crate) facts: Arc<Facts>,
    defines: Outline,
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
        let dialect = file.dialect.unwrap_or_else(detected);
        let mut run = Run {
            checker: self,
            file,
            headers,
            directory: OnceCell::new(),
            report: Report::default(),
        };
        let mut diagnostics = match dialect.language {
            Language::Text => Vec::new(),
            Language::Ptx => {
                let (findings, limit) = ptx::module::check(file.text, &self.profile);
                run.report.passed_limit = limit;
                findings
            }
            _ if file.text.len() > MAX_LEN => {
                return Report { passed_limit: Some(Limit::Length), ..run.report };
            }
            _ => run.check_source(dialect),
        };
        if let Some(language) = BuildFile::of(file.path).filter(|_| file.text.len() <= MAX_LEN) {
            let found = rules::unsupported_architecture::check(self, language, file.text);
            if !found.is_empty() {
                run.report.apis = run.report.apis.with(Api::CudaRuntime);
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
        suppression::apply(file.text, &mut diagnostics);
        Report { diagnostics, ..run.report }
    }
}

/// The check of one file.
struct Run<'r> {
    checker: &'r Checker,
    file: &'r File<'r>,
    headers: &'r Headers,
    directory: OnceCell<Arc<Directory>>,
    report: Report,
}

impl<'r> Run<'r> {
    fn check_source(&mut self, mut dialect: Dialect) -> Vec<Diagnostic> {
        let File { path, text, .. } = *self.file;
        let extension = path.extension().and_then(|it| it.to_str()).unwrap_or("");
        // One file may serve both platforms. Its guards then say which parts are CUDA's.
        let may_be_hip = dialect.language == Language::Hip;
        if may_be_hip {
            if extension == "hip" || self.file.dialect.is_some() || !names_cuda(text) {
                return Vec::new();
            }
            dialect.language = Language::Cuda;
        }
        let compiler = match (dialect.language, extension) {
            (Language::OpenCl, _) => Compiler::OpenCl,
            (_, "c") => Compiler::C,
            (Language::C, _) => Compiler::COrCpp,
            (Language::Cuda, "cpp" | "cc" | "cxx" | "c++" | "C") | (Language::Cpp, _) => {
                Compiler::Cpp
            }
            _ => Compiler::Nvcc,
        };
        let code = Code::new(text, dialect);
        if code.directives.len() > MAX_DIRECTIVES {
            self.report.passed_limit = Some(Limit::Directives);
            return Vec::new();
        }
        let kernels: Vec<(&Embedded, Code)> = (code.embedded.iter())
            .filter(|it| matches!(it.language, Language::Cuda | Language::OpenCl))
            .map(|it| (it, Code::of_kernel(it, text)))
            .collect();
        let (checker, file, headers) = (self.checker, self.file, self.headers);
        let preprocess = |code: &Code, compiler, live| {
            let Checker { builds, profile, defines, .. } = checker;
            let (path, include) = (file.path, &profile.include[..]);
            let surroundings =
                Surroundings { builds, live, compiler, path, headers, include, defines };
            Unit::new(&Outline::of_file(code), &surroundings)
        };

        let suspects = self.suspects(&code, compiler);
        let in_kernels: Vec<Vec<Suspect>> =
            kernels.iter().map(|(_, it)| self.suspects(it, kernel_compiler(it))).collect();
        let live = self.live(suspects.iter().chain(in_kernels.iter().flatten()));
        if live.is_empty() || headers::is_vendors(path, text) && !self.directory().is_in_bundle {
            return Vec::new();
        }
        let host = preprocess(&code, compiler, live);
        let mut diagnostics = self.judge(&code, &host, &suspects, &|_| Reach::certain(live));
        self.report.declared_opencl = host.opencl.filter(|_| checker.profile.opencl.is_none());

        // Programs join their strings, so one kernel may use what another defines.
        let siblings =
            LazyCell::new(|| Outline::declarations_of(kernels.iter().map(|(_, code)| code)));
        for ((kernel, code), suspects) in
            kernels.iter().zip(&in_kernels).filter(|(_, it)| !it.is_empty())
        {
            let mut unit = preprocess(code, kernel_compiler(code), live);
            unit.is_hip |= host.is_hip;
            if kernels.len() > 1 {
                unit.adopt(&siblings, &Outline::declarations_of([code].into_iter()));
            }
            let outer = |offset| host.reach(kernel.host_span(offset..offset).start);
            let found = self.judge(code, &unit, suspects, &outer);
            diagnostics.extend(found.into_iter().map(|it| moved_to_host(it, kernel)));
        }
        diagnostics
    }

    fn suspects<'c>(&mut self, code: &'c Code<'c>, compiler: Compiler) -> Vec<Suspect<'c>>
    where
        'r: 'c,
    {
        let mut context = Context::new(self.checker, code, compiler);
        rules::read(&mut context);
        self.report.apis = self.report.apis.union(context.apis);
        // A library's own names are as old or as new as the copy that is checked.
        context.suspects.retain(|suspect| {
            !(suspect.entry.as_ref().is_some_and(|it| headers::is_bundled(it.api))
                && self.directory().is_in_bundle)
        });
        context.suspects
    }

    /// Most files have no suspect, and never need it.
    fn directory(&self) -> &Directory {
        self.directory.get_or_init(|| self.headers.directory_of(self.file.path))
    }

    /// All the builds of the products that `suspects` concern.
    fn live<'s, 'c: 's>(&self, suspects: impl Iterator<Item = &'s Suspect<'c>>) -> BuildSet {
        let failing = suspects.fold(BuildSet::EMPTY, |all, suspect| all | suspect.builds);
        let products = Product::ALL.iter().map(|&product| self.checker.builds.of(product));
        products.filter(|builds| builds.meets(failing)).fold(BuildSet::EMPTY, |all, it| all | it)
    }

    /// The findings among `suspects`. `outer` is the reach of the host at an offset of `code`.
    fn judge(
        &self,
        code: &Code,
        unit: &Unit,
        suspects: &[Suspect],
        outer: &dyn Fn(usize) -> Reach,
    ) -> Vec<Diagnostic> {
        let Checker { builds, profile, .. } = self.checker;
        let uses = LazyCell::new(|| macro_uses(code, unit));
        let judge = |suspect: &Suspect| {
            let offset = suspect.span.start;
            let mut reach = unit.reach(offset).and(outer(offset));
            if unit.is_hip {
                reach = reach.and_not(Reach::certain(builds.of(Product::Cuda)));
            }
            if let Some(definition) = code.definition_at(offset) {
                // A macro is compiled where it is used, and other files may use it.
                let used = uses.get(code.text_of(definition.name)).copied().flatten();
                reach = used.map_or(reach.doubted(), |used| reach.and(used));
            }
            let mut found = suspect.judge(reach, unit, builds, profile)?;
            let api = suspect.entry.as_ref().map(|entry| entry.api);
            // Only the build knows whether it takes the project's copy or the toolkit's.
            if api
                .is_some_and(|api| self.headers.has_bundle(api, self.directory(), &profile.include))
            {
                (found.severity, found.fix) = (Severity::Warning, None);
                found.message += " (unless the project's own copy is used)";
            }
            Some(found)
        };
        suspects.iter().filter_map(judge).collect()
    }
}

/// For each macro of `code`, the builds that compile its uses there, if it has any.
fn macro_uses<'c>(code: &Code<'c>, unit: &Unit) -> FxHashMap<&'c [u8], Option<Reach>> {
    let definitions = code.directives.iter().filter_map(|directive| code.definition(directive));
    let mut uses: FxHashMap<_, Option<Reach>> =
        definitions.map(|it| (code.text_of(it.name), None)).collect();
    // Last first, so that a macro is known to be used before its body is read.
    let bodies = (code.plain_len..code.tokens.len()).rev();
    for index in (0..code.plain_len).chain(bodies).filter(|&index| code.is_name(index)) {
        if uses.contains_key(code.word(index)) {
            let offset = code.tokens[index].span().start;
            let mut reach = unit.reach(offset);
            if let Some(user) = code.definition_at(offset) {
                reach =
                    uses[code.text_of(user.name)].map_or(reach.doubted(), |used| reach.and(used));
            }
            uses.entry(code.word(index))
                .and_modify(|all| *all = Some(all.map_or(reach, |all| all.or(reach))));
        }
    }
    uses
}

fn kernel_compiler(kernel: &Code) -> Compiler {
    if kernel.language == Language::OpenCl { Compiler::OpenCl } else { Compiler::NvccOrNvrtc }
}

fn moved_to_host(mut diagnostic: Diagnostic, kernel: &Embedded) -> Diagnostic {
    let span = kernel.host_span(diagnostic.span.clone());
    // A name that is split over literals cannot be replaced.
    diagnostic.fix.take_if(|fix| fix.span.len() != span.len());
    if let Some(fix) = &mut diagnostic.fix {
        fix.span = span.clone();
    }
    Diagnostic { span, ..diagnostic }
}

/// Whether `text`, which uses HIP, uses the CUDA toolkit too.
fn names_cuda(text: &[u8]) -> bool {
    let apis = warplight_syntax::apis_used(text, Language::Cpp.into());
    apis.iter().any(|api| Product::of(api) == Some(Product::Cuda) && api != Api::CudaDevice)
}

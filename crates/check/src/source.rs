//! Checking a C-family or Python source, with the kernels in its strings.
//!
//! A header is judged as it stands alone, and then as the project's sources include it. What no
//! source would meet is withdrawn: a shim may come first, or only a HIP build may include it.

use std::cell::{LazyCell, OnceCell};
use std::path::Path;

use rustc_hash::FxHashMap;
use warplight_catalog::{Api, ApiSet, Entry};
use warplight_syntax::{Class, Dialect, Embedded, Language};

use crate::builds::{BuildSet, Reach};
use crate::checker::MAX_DIRECTIVES;
use crate::code::Code;
use crate::headers::{self, Inclusion};
use crate::preprocessor::{Compiler, Outline, Surroundings, Unit, VersionMacros};
use crate::rules::{self, Context, stray_character};
use crate::suspect::Suspect;
use crate::{Checker, Diagnostic, File, Headers, Limit, Product, Report, Rule, Skip};

/// The most chains of `#include`s through which a header is judged.
const MAX_CHAINS: usize = 16;

/// Checks `file`, which is written in `dialect`. The findings are in no order.
pub fn check(checker: &Checker, file: &File, mut dialect: Dialect, headers: &Headers) -> Report {
    let is_in_bundle = LazyCell::new(|| headers.directory_of(file.path).is_in_bundle);
    if headers::is_vendors(file.path, file.text) && !*is_in_bundle {
        return Report::skipping(Skip::VendorHeader);
    }
    // One file may serve both platforms. Its guards then say which parts are CUDA's.
    let looks_like_hip = dialect.language == Language::Hip;
    if looks_like_hip {
        dialect.language = Language::Cuda;
    }
    let strays = stray_character::find(file.text, dialect);
    let text = stray_character::blanked(file.text, &strays);
    let code = Code::new(&text, dialect);
    if code.directives.len() > MAX_DIRECTIVES {
        return Report { passed_limit: Some(Limit::Directives), ..Report::default() };
    }
    let kernels: Vec<(&Embedded, Code)> = (code.embedded.iter())
        .filter(|embedded| matches!(embedded.language, Language::Cuda | Language::OpenCl))
        .map(|embedded| (embedded, Code::of_kernel(embedded, &text)))
        .collect();

    let mut apis = ApiSet::EMPTY;
    let mut read = |code, embedded, compiler| {
        let mut context = Context::new(checker, code, compiler);
        rules::read(&mut context);
        apis = apis.union(context.apis);
        let mut suspects = context.suspects;
        // A library's own names are as old or as new as the copy that is checked.
        let is_bundled = |entry: &Entry| headers::is_bundled(entry.api) && *is_in_bundle;
        suspects.retain(|suspect| !suspect.entry.as_ref().is_some_and(is_bundled));
        Part { code, embedded, compiler, suspects, unit: OnceCell::new() }
    };
    let mut host = read(&code, None, compiler_of(file.path, dialect.language));
    let kernels: Vec<Part> =
        kernels.iter().map(|(it, code)| read(code, Some(*it), kernel_compiler(code))).collect();
    host.suspects.extend(stray_character::suspects(checker, &strays, host.compiler, apis));

    let may_be_hip = looks_like_hip || apis.contains(Api::Hip);
    let failing = kernels.iter().chain([&host]).flat_map(|part| &part.suspects);
    let failing = failing.fold(BuildSet::EMPTY, |all, suspect| all | suspect.builds);
    let is_live = |&&product: &&Product| {
        checker.builds.of(product).meets(failing) || product == Product::Cuda && may_be_hip
    };
    let live = Product::ALL.iter().filter(is_live).map(|&product| checker.builds.of(product));
    let Some(live) = live.reduce(|a, b| a | b) else { return Report { apis, ..Report::default() } };

    let outline = Outline::of_file(&code);
    let is_likely_hip = looks_like_hip && !names_cuda(&text);
    let is_called_hip = looks_like_hip && file.dialect.is_some();
    let run =
        Run { checker, file, headers, host, kernels, outline, live, is_likely_hip, is_called_hip };
    run.report(apis)
}

/// The file's own code, or a kernel in one of its strings.
struct Part<'c> {
    code: &'c Code<'c>,
    embedded: Option<&'c Embedded>,
    compiler: Compiler,
    suspects: Vec<Suspect<'c>>,
    /// A kernel's is the same however its file is included.
    unit: OnceCell<Unit>,
}

/// The check of a file that has suspects, or may be HIP.
struct Run<'r> {
    checker: &'r Checker,
    file: &'r File<'r>,
    headers: &'r Headers,
    host: Part<'r>,
    kernels: Vec<Part<'r>>,
    outline: Outline,
    /// All the builds of the products that are in question.
    live: BuildSet,
    /// Whether it names HIP and none of CUDA's host APIs.
    is_likely_hip: bool,
    /// Whether the user says that it is HIP.
    is_called_hip: bool,
}

/// How the file fares when it is compiled in one way.
struct Verdict {
    /// The finding of each suspect, if it has one.
    findings: Vec<Option<Diagnostic>>,
    is_hip: bool,
}

impl Run<'_> {
    fn report(&self, apis: ApiSet) -> Report {
        let (mut verdict, unit) = self.compile(&[]);
        // A guard that tests a version may come out otherwise in a source that lacks the macro.
        let is_settled = unit.assumed_version_macros.is_empty();
        let is_open = verdict.findings.iter().any(Option::is_some)
            || verdict.is_hip && unit.is_hip() != Some(true)
            || !is_settled;
        if is_open
            && !headers::is_source(self.file.path)
            && self.host.code.language != Language::Python
        {
            verdict = self.as_included(verdict, is_settled);
        }
        let is_not_cudas = |api| Product::of(api).is_some_and(|it| it != Product::Cuda);
        if verdict.is_hip && !apis.iter().any(is_not_cudas) {
            return Report::skipping(Skip::Hip);
        }
        let suspects = [&self.host].into_iter().chain(&self.kernels).flat_map(|it| &it.suspects);
        let findings = verdict.findings.into_iter().zip(suspects);
        let findings = findings.filter_map(|(finding, suspect)| match &suspect.entry {
            Some(entry) => self.among_rivals(finding?, entry),
            None => finding,
        });
        Report {
            diagnostics: findings.collect(),
            apis,
            declared_opencl: unit.opencl.filter(|_| self.checker.profile.opencl.is_none()),
            ..Report::default()
        }
    }

    /// The gravest that becomes of a header in any source, given its verdict `alone`.
    fn as_included(&self, alone: Verdict, is_settled: bool) -> Verdict {
        let (mut worst, mut count) = (None::<Verdict>, 0);
        let severity = |finding: &Option<Diagnostic>| finding.as_ref().map(|it| it.severity);
        let (path, include) = (headers::normal(self.file.path), &self.checker.profile.include);
        let project = self.headers.project_of(&path);
        let saw_all = project.visit_chains(&path, self.headers, include, |chain| {
            let (mut verdict, _) = self.compile(chain);
            if let Some(before) = worst.take() {
                verdict.is_hip &= before.is_hip;
                let rank = |it: &Option<Diagnostic>| {
                    it.as_ref().map(|it| (it.severity, !it.fixes.is_empty()))
                };
                for (now, before) in verdict.findings.iter_mut().zip(before.findings) {
                    if rank(&before) >= rank(now) {
                        *now = before;
                    }
                }
            }
            let mut pairs = verdict.findings.iter().zip(&alone.findings);
            let is_confirmed = pairs.all(|(now, alone)| severity(now) >= severity(alone));
            let is_done = is_confirmed && is_settled && !verdict.is_hip;
            (worst, count) = (Some(verdict), count + 1);
            !is_done && count < MAX_CHAINS
        });
        let Some(mut worst) = worst else { return alone };
        for (finding, alone) in worst.findings.iter_mut().zip(alone.findings) {
            match (&mut *finding, alone) {
                (None, Some(alone)) if !saw_all && !worst.is_hip => {
                    *finding = Some(alone.doubted("if a source includes this header so"));
                }
                (Some(found), Some(alone)) if !saw_all && found.severity < alone.severity => {
                    *found = Diagnostic { fixes: Vec::new(), ..alone };
                }
                // The header alone is compiled in every build that any source compiles it in.
                (Some(found), alone) => {
                    if alone.is_none_or(|alone| alone.fixes.is_empty()) {
                        found.fixes.clear();
                    }
                }
                (None, _) => {}
            }
        }
        worst
    }

    /// Judges the file as `chain` includes it, or as it stands alone if that is empty.
    fn compile(&self, chain: &[Inclusion]) -> (Verdict, Unit) {
        let top = chain.first().map_or(self.file.path, |link| &link.includer.path);
        let is_whole = headers::is_source(top);
        let compiler = match self.host.compiler {
            own if own == Compiler::OpenCl || chain.is_empty() || !is_whole => own,
            _ => compiler_of(top, warplight_syntax::detect(Some(top), b"")),
        };
        let preprocess = |lacking| {
            Unit::new(
                &self.outline,
                &Surroundings { chain, lacking, ..self.surroundings(compiler) },
            )
        };
        let lacking = VersionMacros::ALL - VersionMacros::of_compiler(compiler);
        let mut unit =
            preprocess(if compiler == Compiler::OpenCl { VersionMacros::NONE } else { lacking });
        let missed = unit.missed_version_macros();
        let assumed = match missed.is_empty() || !is_whole {
            true => missed,
            false => self.defined_out_of_sight(&unit),
        };
        if missed.meets(assumed) {
            unit = preprocess(if is_whole { lacking - assumed } else { VersionMacros::NONE });
            unit.assumed_version_macros = assumed;
        }

        let extension = warplight_syntax::extension(top).unwrap_or_default();
        let is_hip = self.is_called_hip
            || extension == "hip"
            || unit.is_hip() == Some(true)
            || self.is_likely_hip && !matches!(&*extension, "cu" | "cuh");
        let mut findings = self.judge(&unit, is_hip);
        let missed = unit.missed_version_macros();
        if !missed.is_empty() && findings.iter().any(Option::is_some) {
            let with_macros = self.judge(&preprocess(VersionMacros::NONE), is_hip);
            let caused = findings.iter_mut().zip(with_macros).filter(|(_, with)| with.is_none());
            for finding in caused.filter_map(|(finding, _)| finding.as_mut()) {
                finding.help = Some(rules::advice::to_define(missed));
                finding.fixes.clear();
            }
        }
        (Verdict { findings, is_hip }, unit)
    }

    /// The version macros that the build may give `unit`, though nothing in it shows how.
    fn defined_out_of_sight(&self, unit: &Unit) -> VersionMacros {
        let habits = self.headers.project_of(self.file.path).habits(self.headers);
        let Code { tokens, .. } = self.host.code;
        let has_device_code = tokens.iter().any(|&token| {
            token.class == Class::Launch
                || matches!(self.host.code.text_of(token), b"__global__" | b"__device__")
        });
        let mut macros = unit.implied_version_macros();
        if habits.adds_version_macros {
            macros = macros | VersionMacros::OF_HEADERS;
        }
        if habits.gives_nvcc_host_code || has_device_code {
            macros = macros | VersionMacros::of_compiler(Compiler::Nvcc);
        }
        macros
    }

    fn surroundings(&self, compiler: Compiler) -> Surroundings<'_> {
        let Checker { builds, profile, defines, .. } = self.checker;
        Surroundings {
            builds,
            live: self.live,
            compiler,
            path: self.file.path,
            headers: self.headers,
            include: &profile.include,
            defines,
            chain: &[],
            lacking: VersionMacros::NONE,
        }
    }

    /// The finding of each suspect, where the file's own code comes to `host`.
    fn judge(&self, host: &Unit, is_hip: bool) -> Vec<Option<Diagnostic>> {
        let cuda = self.checker.builds.of(Product::Cuda);
        let everywhere = Reach::certain(if is_hip { self.live - cuda } else { self.live });
        let mut findings = self.judge_part(&self.host, host, &|_| everywhere);
        // Programs join their strings, so one kernel may use what another defines.
        let siblings =
            LazyCell::new(|| Outline::declarations_of(self.kernels.iter().map(|it| it.code)));
        for kernel in self.kernels.iter().filter(|kernel| !kernel.suspects.is_empty()) {
            let embedded = kernel.embedded.expect("a kernel is embedded");
            let unit = kernel.unit.get_or_init(|| {
                let mut unit =
                    Unit::new(&Outline::of_file(kernel.code), &self.surroundings(kernel.compiler));
                if self.kernels.len() > 1 {
                    unit.adopt(&siblings, &Outline::declarations_of([kernel.code].into_iter()));
                }
                unit
            });
            let here = match unit.is_hip() {
                Some(true) => everywhere.and_not(Reach::certain(cuda)),
                _ => everywhere,
            };
            let outer = |offset| here.and(host.reach(embedded.host_span(offset..offset).start));
            let found = self.judge_part(kernel, unit, &outer).into_iter();
            findings.extend(found.map(|finding| Some(moved_to_host(finding?, embedded))));
        }
        findings
    }

    /// `outer` is the reach of what holds `part`, at an offset of its code.
    fn judge_part(
        &self,
        part: &Part,
        unit: &Unit,
        outer: &dyn Fn(usize) -> Reach,
    ) -> Vec<Option<Diagnostic>> {
        let (Checker { builds, profile, .. }, code) = (self.checker, part.code);
        let uses = LazyCell::new(|| macro_uses(code, unit));
        let judge = |suspect: &Suspect| {
            let offset = suspect.span.start;
            let guards = unit.reach(offset).and(outer(offset));
            // A macro is compiled where it is used, and other files may use it.
            let reach = code.definition_at(offset).map_or(guards, |definition| {
                let used = uses.get(code.text_of(definition.name)).copied().flatten();
                used.map_or(guards.doubted(), |used| guards.and(used))
            });
            suspect.judge((guards, reach), unit, builds, profile)
        };
        part.suspects.iter().map(judge).collect()
    }

    /// What is left of `finding` if the project has its own `entry` somewhere out of the file's sight.
    fn among_rivals(&self, finding: Diagnostic, entry: &Entry) -> Option<Diagnostic> {
        let (headers, path) = (self.headers, self.file.path);
        if headers.has_own_copy(entry.api, path, &self.checker.profile.include) {
            // A newer copy than the toolkit's is the usual reason to have one.
            let is_in_doubt = finding.rule != Rule::TooNewName;
            return is_in_doubt.then(|| finding.doubted("unless the project's own copy is used"));
        }
        let matters = !finding.fixes.is_empty() || finding.rule == Rule::RemovedName;
        if matters
            && rules::is_ordinary(entry)
            && headers.project_of(path).declares(entry.name, headers)
        {
            return Some(
                match headers::is_source(path) && self.host.compiler != Compiler::OpenCl {
                    true => Diagnostic { fixes: Vec::new(), ..finding },
                    false => finding.doubted("unless the project's own is meant"),
                },
            );
        }
        Some(finding)
    }
}

/// What compiles the file at `path`, which is written in `language`.
fn compiler_of(path: &Path, language: Language) -> Compiler {
    match (language, path.extension().and_then(|extension| extension.to_str()).unwrap_or("")) {
        (Language::OpenCl, _) => Compiler::OpenCl,
        (_, "c") => Compiler::C,
        (Language::C, _) => Compiler::COrCpp,
        (Language::Cuda, "cpp" | "cc" | "cxx" | "c++" | "C" | "mm" | "cppm" | "ixx")
        | (Language::Cpp, _) => Compiler::Cpp,
        _ => Compiler::Nvcc,
    }
}

fn kernel_compiler(kernel: &Code) -> Compiler {
    if kernel.language == Language::OpenCl { Compiler::OpenCl } else { Compiler::NvccOrNvrtc }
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

fn moved_to_host(mut diagnostic: Diagnostic, kernel: &Embedded) -> Diagnostic {
    let span = kernel.host_span(diagnostic.span.clone());
    // A name that is split over literals cannot be replaced.
    diagnostic.fixes.retain_mut(|fix| {
        fix.edits.iter_mut().all(|edit| {
            let len = edit.span.len();
            edit.span = kernel.host_span(edit.span.clone());
            edit.span.len() == len
        })
    });
    Diagnostic { span, ..diagnostic }
}

/// Whether `text`, which uses HIP, uses the CUDA toolkit too.
fn names_cuda(text: &[u8]) -> bool {
    let apis = warplight_syntax::apis_used(text, Language::Cpp.into());
    apis.iter().any(|api| Product::of(api) == Some(Product::Cuda) && api != Api::CudaDevice)
}

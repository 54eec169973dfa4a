//! PTX inside another language: the templates of `asm` statements, and modules in strings.

use std::cell::OnceCell;
use std::ops::{ControlFlow, Range};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};
use warplight_catalog::ptx::{Support, Target};
use warplight_catalog::{Api, Toolkit, Version};
use warplight_ptx::{Event, Module, Place, Problem, Role, Span, Unit};
use warplight_syntax::{Class, Embedded, Language};

use super::feature::{Feature, Trouble, operands};
use super::reachability::{Reachability, is_asm};
use super::template::Template;
use super::{error, module, names, opcode, quote, syntax, word};
use crate::blocks::Setting;
use crate::builds::{Build, BuildSet, Pass, Reach};
use crate::code::{Code, is_upper_case};
use crate::rules::Context;
use crate::suspect::{Suspect, Trial, UNCERTAIN, Wording};
use crate::{Diagnostic, Product, Rule, Severity};

/// Adds the suspects of all the PTX that the code holds.
pub fn check(context: &mut Context) {
    let code = context.code;
    let held: Vec<&Embedded> = code.embedded.iter().filter(|it| is_ptx(code, it)).collect();
    if held.is_empty() {
        return;
    }
    let templates = held.iter().filter(|it| it.is_asm).count();
    let compiling = match code.language {
        Language::OpenCl => context.checker.builds.of(Product::OpenCl),
        _ => context.checker.builds.such_that(|build| build.pass != Pass::Host),
    };
    context.apis = context.apis.with(Api::Ptx);
    let mut reader = Reader {
        context,
        compiling,
        reachability: OnceCell::new(),
        troubles: FxHashMap::default(),
        declared: FxHashSet::default(),
        undeclared: Vec::new(),
        is_any_unknown: (0..code.tokens.len()).filter(|&at| is_asm(code.word(at))).count()
            > templates,
    };
    for embedded in held {
        match embedded.is_asm {
            true => reader.read_asm(embedded),
            false => reader.read_module(embedded),
        }
    }
    reader.report_undeclared();
}

/// Other assembly can look like PTX, as ARM's `vadd.f32 q0, q1, q2` does, and a misspelt statement
/// may not. Where it stands decides.
fn is_ptx(code: &Code, embedded: &Embedded) -> bool {
    let (text, reads_as_ptx) = (embedded.text(), embedded.language == Language::Ptx);
    if !embedded.is_asm || reads_as_ptx && text.contains(&b';') {
        return reads_as_ptx;
    }
    let setting = code.blocks().setting(token_at(code, embedded));
    // All of AMD's instructions have an underscore, and none of PTX's.
    let mut first_word = text.trim_ascii_start().iter().take_while(|it| !b" .;".contains(it));
    (setting.in_kernel || setting.in_device_function)
        && (reads_as_ptx || text.contains(&b';') && !first_word.any(|&byte| byte == b'_'))
}

struct Reader<'r, 'c> {
    context: &'r mut Context<'c>,
    /// The builds that hand this code's PTX to ptxas.
    compiling: BuildSet,
    /// Most files have no fault, and never need it.
    reachability: OnceCell<Reachability>,
    /// For each support that has been seen, the builds that break each of [`GATE_RULES`].
    troubles: FxHashMap<*const Support, [BuildSet; 4]>,
    /// The names that any template declares, without the digits at their end.
    declared: FxHashSet<String>,
    /// The names that their own template does not declare, each with its finding.
    undeclared: Vec<(String, Site<'c>, Diagnostic)>,
    /// Whether some template has a part that cannot be known, which may declare anything.
    is_any_unknown: bool,
}

/// In the order in which they are told, when one place breaks several.
const GATE_RULES: [Rule; 4] =
    [Rule::PtxTarget, Rule::PtxRemoved, Rule::PtxVersion, Rule::PtxDeprecated];

/// Where a template stands.
#[derive(Clone, Copy)]
struct Site<'c> {
    embedded: &'c Embedded,
    /// The index of its first token.
    index: usize,
    setting: Setting,
}

impl Site<'_> {
    /// `finding`, moved to the file. Only a kernel is certain to be compiled.
    fn place(self, finding: Diagnostic) -> Diagnostic {
        let Setting { in_kernel, in_template, in_target_choice, .. } = self.setting;
        let is_kept = in_kernel && !in_template && !in_target_choice;
        let severity = if is_kept { finding.severity } else { Severity::Warning };
        Diagnostic {
            severity,
            span: self.embedded.host_span(finding.span),
            fixes: Vec::new(),
            ..finding
        }
    }
}

impl<'c> Reader<'_, 'c> {
    fn read_asm(&mut self, embedded: &'c Embedded) {
        let code = self.context.code;
        let index = token_at(code, embedded);
        let site = Site { embedded, index, setting: code.blocks().setting(index) };
        let given = embedded.operands(code.text);
        let (holes, choices) = holes(code, site);
        let template = Template::new(embedded.text(), holes, &choices, given.as_deref());
        let (text, is_in_string) = (&template.text[..], code.holes.is_some());
        // A program may yet format or edit a kernel that is in a string.
        let is_exact = template.is_whole && !is_in_string;

        let (mut faults, mut features, mut unresolved) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_own_target = false;
        let module = warplight_ptx::parse(text, Unit::Inline, |event| {
            let read = match event {
                Event::Instruction(it) if it.name.text(text).starts_with('%') => Ok(None),
                Event::Instruction(it) => opcode::read(text, &it).map(Some),
                Event::Word(span, place) => {
                    has_own_target |= place == Place::LocalTarget;
                    word::read(text, span, place)
                }
                Event::Unresolved(span, role) => {
                    let feature = word::predefined(text, span, role);
                    unresolved.extend(feature.is_none().then_some((span, role)));
                    Ok(feature)
                }
                Event::Duplicate(span, _) if is_exact && choices.is_empty() => {
                    Err(names::duplicate(text, span).into())
                }
                Event::Error(error) if is_exact && !may_go_on(text, error.problem, error.span) => {
                    Err(syntax::describe(text, error).into())
                }
                _ => Ok(None),
            };
            match read {
                Ok(feature) => features.extend(feature),
                Err(fault) => faults.push(*fault),
            }
        });

        if is_in_string {
            faults.retain(|fault| !is_upper_case(&text[fault.span.clone()]));
        } else {
            if given.as_ref().is_some_and(Vec::is_empty) {
                faults.extend(doubled_percent(embedded.text()));
            }
            let count = given.map_or(0, |all| all.len());
            // With no operands, `%0` reaches ptxas as it is, and can be the name of a register.
            let is_declared =
                count == 0 && module.symbols.iter().any(|it| stem(it.name.text(text)) == "%");
            let strays = template.strays.iter().filter(|_| !is_declared);
            faults.extend(strays.map(|it| stray(embedded.text(), it, count)));
        }
        for fault in faults {
            self.report(site, site.place(fault));
        }
        if !site.setting.in_target_choice && !has_own_target {
            features.into_iter().for_each(|feature| self.gate(site, feature));
        }
        self.is_any_unknown |= !is_exact;
        self.note_names(site, text, &module, &unresolved);
    }

    /// A module in a string. The program may add to it or edit it, so nothing is certain.
    fn read_module(&mut self, embedded: &Embedded) {
        let Context { code, checker, .. } = *self.context;
        if !embedded.holes(code.text).is_empty() {
            return;
        }
        let (mut findings, mut is_module) = (Vec::new(), true);
        module::read(
            embedded.text(),
            &checker.profile,
            |_| {},
            |finding| {
                is_module &= finding.rule != Rule::PtxSyntax;
                findings.push(finding);
                if is_module { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        let site = Site { embedded, index: usize::MAX, setting: Setting::default() };
        let builds = Reach::certain(checker.builds.of(Product::Cuda));
        for finding in findings.into_iter().filter(|_| is_module) {
            let wording = wording_of(&finding);
            self.suspect(&site.place(finding), builds, wording);
        }
    }

    fn note_names(&mut self, site: Site<'c>, text: &[u8], module: &Module, used: &[(Span, Role)]) {
        let stems = module.symbols.iter().map(|symbol| stem(symbol.name.text(text)).to_owned());
        self.declared.extend(stems);
        for &(span, role) in used.iter().filter(|(span, _)| !names::is_compilers(span.text(text))) {
            let finding = names::undeclared(text, module, span, role);
            self.undeclared.push((span.text(text).to_owned(), site, site.place(finding)));
        }
    }

    /// Templates share their function's scope, and can name the program's variables and functions.
    fn report_undeclared(&mut self) {
        let (code, words) = (self.context.code, OnceCell::new());
        let names_in_code = || {
            let names = (0..code.tokens.len()).filter(|&index| code.is_name(index));
            names.map(|index| code.word(index)).collect::<FxHashSet<_>>()
        };
        let has_headers = code.directives.iter().any(|directive| match code.parts(directive) {
            (b"include", &[path, ..]) => !code.text_of(path).starts_with(b"<"),
            _ => false,
        });
        for (name, site, mut finding) in std::mem::take(&mut self.undeclared) {
            let is_special = finding.rule == Rule::PtxUnknownWord && name.starts_with('%');
            let may_be_declared = self.declared.contains(stem(&name))
                || self.is_any_unknown && !is_special
                || words.get_or_init(names_in_code).contains(name.as_bytes());
            if has_headers && !is_special {
                finding.severity = Severity::Warning;
            }
            if !may_be_declared {
                self.report(site, finding);
            }
        }
    }

    /// Suspects what is at fault in every build.
    fn report(&mut self, site: Site, finding: Diagnostic) {
        self.suspect(&finding, self.kept(site), wording_of(&finding));
    }

    /// The builds that hand the statement at `site` to ptxas.
    fn kept(&self, site: Site) -> Reach {
        let Context { code, checker, .. } = *self.context;
        let read = || Reachability::new(code, &checker.builds, self.compiling);
        self.reachability.get_or_init(read).of(code, site.index)
    }

    /// Suspects `finding` in the builds `failing`. Where they are not certain, it is a warning.
    fn suspect(
        &mut self,
        &Diagnostic { rule, severity, ref span, .. }: &Diagnostic,
        failing: Reach,
        describe: impl Fn(&Trial) -> Option<Wording> + Clone + 'c,
    ) {
        let certain = if severity == Severity::Error { failing.certain } else { failing.possible };
        let levels =
            [(certain, severity, ""), (failing.possible - certain, Severity::Warning, UNCERTAIN)];
        for (builds, severity, suffix) in levels.into_iter().filter(|level| !level.0.is_empty()) {
            let (span, describe) = (span.clone(), describe.clone());
            let describe = Box::new(move |trial: &Trial| {
                let mut wording = describe(trial)?;
                wording.message += suffix;
                Some(wording)
            });
            let suspect = Suspect { rule, severity, span, builds, entry: None, describe };
            self.context.suspects.push(suspect);
        }
    }

    /// Suspects `feature` in the builds whose PTX version or target lacks it.
    fn gate(&mut self, site: Site, feature: Feature) {
        let (builds, compiling) = (&self.context.checker.builds, self.compiling);
        let troubles = *self.troubles.entry(feature.support).or_insert_with(|| {
            let broken = |build| Some(trouble_in(build, &feature)?.0.rule());
            GATE_RULES.map(|rule| builds.such_that(|it| broken(it) == Some(rule)) & compiling)
        });
        for (rule, builds) in GATE_RULES.into_iter().zip(troubles).filter(|it| !it.1.is_empty()) {
            let mut finding = error(rule, feature.span, String::new(), None);
            if rule == Rule::PtxDeprecated {
                finding.severity = Severity::Warning;
            }
            let (failing, feature) = (self.kept(site).and(Reach::certain(builds)), feature.clone());
            self.suspect(&site.place(finding), failing, move |trial| describe(&feature, trial));
        }
    }
}

/// The words of `finding`, which are the same for every build.
fn wording_of(finding: &Diagnostic) -> impl Fn(&Trial) -> Option<Wording> + Clone + use<> {
    let (message, help) = (finding.message.clone(), finding.help.clone());
    move |_| Some(Wording::new(message.clone(), help.clone()))
}

/// What is wrong with `feature` in `build`, with the target and version that show it. nvcc always
/// writes its newest version. With no architecture given, the target is the kindest of the release.
fn trouble_in(build: Build, feature: &Feature) -> Option<(Trouble, Target, Version)> {
    let toolkit = Toolkit::of(build.version).filter(|_| build.pass != Pass::Host)?;
    let on = |name| {
        let target = Target::named(name)?;
        let version = toolkit.ptx.max(target.since());
        Some((feature.trouble(target, version)?, target, version))
    };
    if let Pass::Device(gpu) = build.pass {
        return on(gpu.name());
    }
    let all: Option<Vec<_>> = toolkit.targets().map(on).collect();
    all?.into_iter().min_by_key(|(trouble, ..)| match trouble {
        Trouble::Deprecated => 0,
        Trouble::Needs(_) => 1,
        _ => 2,
    })
}

fn describe(feature: &Feature, trial: &Trial) -> Option<Wording> {
    let failing = || trial.builds.iter(trial.failing);
    let (trouble, target, version) = trouble_in(failing().next_back()?, feature)?;
    let gpu = |build: Build| if let Pass::Device(gpu) = build.pass { Some(gpu) } else { None };
    let mut gpus: Vec<_> = failing().filter_map(gpu).collect();
    gpus.sort();
    gpus.dedup();
    let releases = trial.builds.describe(trial.failing);
    let lacking = match gpus.iter().map(|gpu| gpu.name()).collect::<Vec<_>>() {
        names if names.is_empty() => format!("the architectures of {releases}"),
        names => names.join(", "),
    };
    let (name, accepted) = (feature.describe(), &feature.support.accepted);
    Some(match trouble {
        Trouble::Needs(first) => {
            let release = module::first_release_with(first)?;
            let message =
                format!("{name} needs PTX {first}, from CUDA {release}, and is not in {releases}");
            let number = u32::from(release.major) * 100 + u32::from(release.minor);
            let guard =
                format!("#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= {number}");
            Wording::new(message, Some(format!("put it under `{guard}`; it is in {accepted}")))
        }
        Trouble::OtherTarget => {
            let targets = accepted.describe_targets();
            let message = format!("{name} needs {targets}, and is not on {lacking}");
            let lowest = accepted.targets().next()?;
            let help = match Target::all().all(|it| it < lowest || accepted.first_on(it).is_some())
            {
                true => format!("put it under `#if __CUDA_ARCH__ >= {}0`", lowest.capability()),
                false => "build for one of those, and keep it from the others with an `#if`".into(),
            };
            Wording::new(message, Some(format!("{help}; it is in {accepted}")))
        }
        Trouble::Removed(_) | Trouble::Deprecated => {
            let message = format!("{name} {}", feature.fate(trouble, &lacking));
            Wording::new(message, feature.advice(target, version))
        }
    })
}

fn stray(written: &[u8], span: &Range<usize>, count: usize) -> Diagnostic {
    let span = Span { start: span.start as u32, end: span.end as u32 };
    let message =
        format!("{} is no operand: the statement has {}", quote(written, span), operands(count));
    let help = count.checked_sub(1).map(|last| format!("operands count from `%0` to `%{last}`"));
    error(Rule::AsmOperand, span, message, help)
}

/// The first `%%` of a template that has no operands, in which nvcc undoes no escape.
fn doubled_percent(written: &[u8]) -> Option<Diagnostic> {
    let start = memmem::find(written, b"%%")?;
    // It would do no harm in a comment or a string.
    if written[..start].iter().any(|byte| b"/\"".contains(byte)) {
        return None;
    }
    let message = "`%%` reaches ptxas unchanged in a statement that has no operands".to_owned();
    let span = Span { start: start as u32, end: start as u32 + 2 };
    Some(error(Rule::PtxSyntax, span, message, Some("write one `%`".to_owned())))
}

/// Whether the template may only have stopped in the middle of what the next one finishes.
fn may_go_on(text: &[u8], problem: Problem, span: Span) -> bool {
    match problem {
        Problem::Truncated(what) => what != "`;`",
        // Such a next one cannot be told from it.
        Problem::Expected("a statement") => text[..span.start as usize].trim_ascii().is_empty(),
        _ => false,
    }
}

/// The offsets in a template of its holes, and of its directives.
fn holes(code: &Code, Site { embedded, index, .. }: Site) -> (Vec<usize>, Vec<usize>) {
    let own = embedded.holes(code.text);
    let offsets = |is_directive| {
        own.iter().filter(|it| it.is_directive == is_directive).map(|it| it.at).collect::<Vec<_>>()
    };
    let (mut holes, text) = (offsets(false), embedded.text());
    // A macro stands before the first literal.
    holes.extend((code.word_before(index, 1) != b"(").then_some(0));
    if let Some(outer) = &code.holes {
        let (span, before) = (embedded.span(), code.tokens.get(index.wrapping_sub(1)));
        let start = before.map_or(span.start, |token| token.span().end);
        let outer = &outer[outer.partition_point(|hole| hole.at < start)..];
        let mut at = 0;
        for hole in outer.iter().take_while(|hole| hole.at < span.end) {
            while at < text.len() && embedded.host_span(at..at + 1).start < hole.at {
                at += 1;
            }
            holes.push(at);
        }
        // As in `.f%d`, for `printf`.
        let is_format = |&at: &usize| text[at] == b'%' && text[at - 1].is_ascii_alphanumeric();
        holes.extend((1..text.len()).filter(is_format));
    }
    (holes, offsets(true))
}

/// The index of the token with which `embedded` begins.
fn token_at(code: &Code, embedded: &Embedded) -> usize {
    let start = embedded.span().start;
    let among = |range: Range<usize>| {
        let index = range.start + code.tokens[range].partition_point(|it| it.span().end <= start);
        let token = code.tokens.get(index)?;
        (token.class == Class::String && token.span().start == start).then_some(index)
    };
    among(0..code.plain_len)
        .or_else(|| among(code.plain_len..code.tokens.len()))
        .unwrap_or(usize::MAX)
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

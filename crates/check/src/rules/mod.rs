//! The rules. Each has a file with its description, what it suspects and how it words a finding.

pub mod advice;
mod calls;
mod changed_call;
mod deprecated_call;
mod deprecated_name;
mod macro_arguments;
mod missing_on_architecture;
pub mod opt_in;
mod optional_feature;
mod removed_field;
mod removed_name;
mod rename;
pub mod stray_character;
mod too_new_name;
pub mod unsupported_architecture;
mod uses;

use std::ops::Range;

pub use calls::Form;
use macro_arguments::Handling;
pub use uses::is_ordinary;
use warplight_catalog::{ApiSet, Entry};
use warplight_syntax::Class;

use crate::builds::BuildSet;
use crate::code::Code;
use crate::facts::Fate;
use crate::preprocessor::Compiler;
use crate::ptx;
use crate::suspect::{Suspect, Trial, Wording};
use crate::{Checker, Severity};

macro_rules! rules {
    ($($(#[doc = $summary:literal])+ $variant:ident = $name:literal in $($module:ident)::+,)+) => {
        warplight_schema::named_enum! {
            /// A kind of finding. Its name never changes.
            pub enum Rule as "rule" {
                $($(#[doc = $summary])+ $variant = $name,)+
            }
        }

        impl Rule {
            /// What it finds, in one sentence.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($summary),+).trim_ascii(),)+
                }
            }

            /// What it finds and leaves alone, and what to do about it, in Markdown.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => $($module)::+::DESCRIPTION,)+
                }
            }
        }
    };
}

rules! {
    /// A name or a header that a version no longer has.
    RemovedName = "removed-name" in removed_name,
    /// A field that a struct no longer has in a version.
    RemovedField = "removed-field" in removed_field,
    /// A call that fits one version's signature and not another's.
    ChangedCall = "changed-call" in changed_call,
    /// A name, a field or a header that a version does not have yet.
    TooNewName = "too-new-name" in too_new_name,
    /// A name, a field or a header that a version deprecates.
    DeprecatedName = "deprecated-name" in deprecated_name,
    /// A call in the one form of a function that a version deprecates.
    DeprecatedCall = "deprecated-call" in deprecated_call,
    /// A device function or type that an architecture lacks.
    MissingOnArchitecture = "missing-on-architecture" in missing_on_architecture,
    /// An architecture in a build file that a CUDA release does not build for.
    UnsupportedArchitecture = "unsupported-architecture" in unsupported_architecture,
    /// A name that only some implementations of a version have.
    OptionalFeature = "optional-feature" in optional_feature,
    /// A character that looks like a space, and that compilers do not take for one.
    StrayCharacter = "stray-character" in stray_character,
    /// PTX that cannot be parsed.
    PtxSyntax = "ptx-syntax" in ptx::rules::syntax,
    /// An instruction, modifier, directive, special register or target that PTX does not have.
    PtxUnknownWord = "ptx-unknown-word" in ptx::rules::unknown_word,
    /// A modifier that a PTX instruction does not take, or lacks.
    PtxModifier = "ptx-modifier" in ptx::rules::modifier,
    /// A PTX instruction with too many or too few operands.
    PtxOperandCount = "ptx-operand-count" in ptx::rules::operand_count,
    /// PTX that needs another version.
    PtxVersion = "ptx-version" in ptx::rules::version,
    /// A PTX module of a newer version than is known.
    PtxUnknownVersion = "ptx-unknown-version" in ptx::rules::unknown_version,
    /// PTX that needs another target.
    PtxTarget = "ptx-target" in ptx::rules::target,
    /// PTX that a version or a target no longer has.
    PtxRemoved = "ptx-removed" in ptx::rules::removed,
    /// PTX that a version deprecates.
    PtxDeprecated = "ptx-deprecated" in ptx::rules::deprecated,
    /// A name in PTX that is undeclared or out of scope.
    PtxUndeclared = "ptx-undeclared" in ptx::rules::undeclared,
    /// A name that a block of PTX declares twice.
    PtxRedeclared = "ptx-redeclared" in ptx::rules::redeclared,
    /// A `%N` in an `asm` statement that has no such operand.
    AsmOperand = "asm-operand" in ptx::rules::asm_operand,
}

/// What the rules read, and where they leave their suspects.
pub struct Context<'c> {
    pub checker: &'c Checker,
    pub code: &'c Code<'c>,
    pub compiler: Compiler,
    pub suspects: Vec<Suspect<'c>>,
    pub apis: ApiSet,
}

/// A place that uses a name of the catalog.
#[derive(Clone)]
pub struct Use {
    pub entry: Entry,
    pub span: Range<usize>,
    /// The index of its token, unless it is a header.
    pub index: Option<usize>,
    /// What must hold for it to be the catalog's name and not the project's.
    proviso: uses::Proviso,
    /// Whether a macro is handed it with a list of arguments, and so only seems to call it.
    is_handed: bool,
}

impl Use {
    /// Whether a name that is in a namespace is written with it.
    fn is_qualified(&self) -> bool {
        self.proviso != uses::Proviso::Unrivalled
    }
}

impl<'c> Context<'c> {
    pub fn new(checker: &'c Checker, code: &'c Code<'c>, compiler: Compiler) -> Self {
        Self { checker, code, compiler, suspects: Vec::new(), apis: ApiSet::EMPTY }
    }

    /// Suspects `place` of breaking `rule` in `builds`, if there are any.
    fn suspect(
        &mut self,
        (rule, severity): (Rule, Severity),
        place: &Use,
        builds: BuildSet,
        describe: impl Fn(&Use, &Trial) -> Option<Wording> + 'c,
    ) {
        if !builds.is_empty() {
            let severity = if place.is_handed { Severity::Warning } else { severity };
            let (span, entry, place) =
                (place.span.clone(), Some(place.entry.clone()), place.clone());
            let code = self.code;
            let describe = Box::new(move |trial: &Trial| {
                let handling = macro_arguments::handling(code, &place, trial.unit);
                let holds = place.proviso.holds(&place.entry, trial.unit)
                    && handling != Handling::NotCompiled;
                let mut wording = holds.then(|| describe(&place, trial))??;
                let may_be_projects = is_ordinary(&place.entry) && trial.unit.has_unseen_headers;
                wording.replacement.take_if(|_| {
                    place.is_handed || handling == Handling::AlsoAsText || may_be_projects
                });
                Some(wording)
            });
            self.suspects.push(Suspect { rule, severity, span, builds, entry, describe });
        }
    }
}

/// Puts the code before every rule.
pub fn read(context: &mut Context) {
    let Context { code, checker: Checker { facts, builds, .. }, .. } = *context;
    for (index, token) in code.tokens.iter().enumerate() {
        if token.class == Class::Name && matches!(code.word_before(index, 1), b"." | b"->") {
            removed_field::check(context, index);
        }
        let Some(api) = token.api else { continue };
        context.apis = context.apis.with(api);
        if let Some(fate) = token.entry().and_then(|id| facts.fate(id, builds))
            && let Some(place) = uses::of_name(code, index, &fate.entry)
        {
            check_name(context, &place, fate);
            if !fate.forms.is_empty()
                && let Some(arguments) = calls::arguments(code, index)
            {
                changed_call::check(context, &place, fate, &arguments);
                deprecated_call::check(context, &place, fate, &arguments);
            }
        }
    }
    for directive in &code.directives {
        if let (b"include", &[token, ..]) = code.parts(directive)
            && token.class == Class::String
            && let Some(fate) = token.entry().and_then(|id| facts.fate(id, builds))
        {
            check_name(context, &uses::of_header(token, &fate.entry), fate);
        }
    }
    ptx::inline::check(context);
}

/// Of findings that are equally grave, the first is kept.
fn check_name(context: &mut Context, place: &Use, fate: &Fate) {
    removed_name::check(context, place, fate);
    too_new_name::check(context, place, fate);
    missing_on_architecture::check(context, place, fate);
    deprecated_name::check(context, place, fate);
    optional_feature::check(context, place, fate);
}

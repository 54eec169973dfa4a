//! `changed-call`.

use warplight_catalog::{self as catalog, Entry, Since, Version};
use warplight_syntax::Class;

use super::calls::{Argument, Form, Parameter, Type};
use super::{Context, Rule, Use, advice};
use crate::Severity;
use crate::builds::{BuildSet, Builds};
use crate::code::Code;
use crate::facts::Fate;
use crate::preprocessor::Compiler;
use crate::suspect::{Trial, Wording};

pub const DESCRIPTION: &str = "\
A call fits the signature that a function has in some version, but not the one that it has in \
another that is checked. The fetches of texture references are among these.

```cuda
#if CUDA_VERSION >= 13000
cuCtxCreate(&context, NULL, 0, device);
#else
cuCtxCreate(&context, 0, device);
#endif
```

The number of arguments counts, and an integer in the place of a struct or a pointer, or the reverse. \
Where a struct is wanted, the argument's type is not in sight and the program nowhere has the struct, \
it is a warning. A call that fits no version at all is left to the compiler.";

/// The longest argument that is quoted in a hint.
const MAX_QUOTED_LEN: usize = 60;

pub fn check<'c>(context: &mut Context<'c>, place: &Use, fate: &'c Fate, given: &[Argument<'c>]) {
    let (code, builds) = (context.code, &context.checker.builds);
    let function = Function { fate, is_c: context.compiler == Compiler::C };
    let (certain, arguments) = (function.misfits(given, builds), given.to_vec());
    context.suspect((Rule::ChangedCall, Severity::Error), place, certain, move |place, trial| {
        describe((code, place), function, &arguments, trial, "does not fit")
    });
    if let Some((wanted, arguments)) = with_likely_integer(code, fate, given) {
        let likely = function.misfits(&arguments, builds) - certain;
        context.suspect(
            (Rule::ChangedCall, Severity::Warning),
            place,
            likely,
            move |place, trial| {
                let is_likely = !trial.unit.has_value_of(wanted);
                is_likely
                    .then(|| describe((code, place), function, &arguments, trial, "may not fit"))?
            },
        );
    }
}

/// A function as one compiler sees it.
#[derive(Clone, Copy)]
struct Function<'f> {
    fate: &'f Fate,
    is_c: bool,
}

impl<'f> Function<'f> {
    fn forms(self) -> impl Iterator<Item = &'f Form> {
        self.fate.forms.iter().filter(move |form| !(self.is_c && form.is_template()))
    }

    /// The builds in which no form takes `arguments`, provided that one of some version does.
    fn misfits(self, arguments: &[Argument], builds: &Builds) -> BuildSet {
        let fitting: Vec<&Form> = self.forms().filter(|form| form.takes(arguments)).collect();
        let fails = |version| {
            self.forms().any(|form| form.is_in(version))
                && !fitting.iter().any(|form| form.is_in(version))
        };
        match fitting.is_empty() {
            true => BuildSet::EMPTY,
            false => self.fate.present & builds.such_that(|build| fails(build.version)),
        }
    }
}

/// Where an integer parameter became a struct that `code` never names: that struct, and the
/// arguments with the unknown one in that place taken for an integer.
fn with_likely_integer<'c>(
    code: &Code,
    fate: &Fate,
    given: &[Argument<'c>],
) -> Option<(&'static str, Vec<Argument<'c>>)> {
    given.iter().enumerate().find_map(|(position, argument)| {
        let parameters = || fate.forms.iter().filter_map(|form| form.parameters.get(position));
        let (wanted, name) = parameters().find_map(|it| match it.kind {
            Type::Struct(wanted) => Some((wanted, it.name.get(..3)?)),
            _ => None,
        })?;
        let text = text_of(code, argument)?.to_ascii_lowercase();
        let is_likely = argument.kind == Type::Unknown
            && parameters().any(|it| it.kind == Type::Integer)
            && !(code.names_type(wanted) || text.contains(name) || text.contains('{'));
        let mut arguments = given.to_vec();
        arguments[position].kind = Type::Integer;
        is_likely.then_some((wanted, arguments))
    })
}

fn describe(
    (code, place): (&Code, &Use),
    function: Function,
    arguments: &[Argument],
    trial: &Trial,
    verdict: &str,
) -> Option<Wording> {
    if has_list_macro(code, arguments, trial) {
        return None;
    }
    let version = trial.builds.iter(trial.failing).next_back()?.version;
    let used = function.forms().filter(|form| form.takes(arguments));
    let used = used.min_by_key(|form| (form.is_template(), form.parameters.len()))?;
    let (name, lacking) = (place.entry.qualified_name(), trial.builds.describe(trial.failing));
    if let Some(gone) = used.parameters.iter().find_map(removed_type) {
        let message = format!("`{name}` takes no `{}` in {lacking}", gone.name);
        let advice = advice::with_successor(message, &Use { entry: gone, ..place.clone() }, trial);
        return Some(Wording { replacement: None, ..advice });
    }
    let wanted = function.forms().filter(|form| form.is_in(version));
    let wanted =
        wanted.min_by_key(|form| form.added_to(used).count() + used.added_to(form).count())?;
    let help = advise(code, function, (used, arguments), wanted, trial);
    Some(Wording::new(format!("this call {verdict} `{name}` in {lacking}"), Some(help)))
}

/// How to write the call so that it fits every build that compiles it.
fn advise(
    code: &Code,
    function: Function,
    (used, given): (&Form, &[Argument]),
    wanted: &Form,
    trial: &Trial,
) -> String {
    let entry = &function.fate.entry;
    let call = |form| rewritten(code, entry, (used, given), form);
    let ideal = wanted.parameters.iter().map(|it| Argument { tokens: 0..0, kind: it.kind });
    let is_enough =
        !function.misfits(&ideal.collect::<Vec<_>>(), trial.builds).meets(trial.compiled);
    let mut help = match boundary(used, wanted).filter(|_| !is_enough) {
        None => format!("call it as `{}`", call(wanted)),
        Some((from, newer, older)) => format!(
            "call it in each version's way:\n#if {}\n{}\n#else\n{}\n#endif",
            advice::condition(entry.api, from, trial.unit),
            call(newer),
            call(older)
        ),
    };
    for Parameter { name, kind, .. } in wanted.added_to(used) {
        if let Type::Struct(owner) = kind {
            let is_lasting = |field: &Entry| {
                field.scope == Some(owner) && !matches!(field.since, Some(Since::Exactly(_)))
            };
            let fields: Vec<String> =
                catalog::fields().filter(is_lasting).map(|it| format!("`{}`", it.name)).collect();
            help += &format!("\nwhere `{name}` is a `{owner}`");
            help.extend(
                (!fields.is_empty()).then(|| format!(" with {} set", fields.join(" and "))),
            );
        }
    }
    help
}

impl Form {
    /// Its parameters that `other` does not have.
    fn added_to(&self, other: &Form) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| other.place_of(it).is_none())
    }

    /// The position of its parameter that means what `other` means in another form.
    fn place_of(&self, other: &Parameter) -> Option<usize> {
        let is_same = |it: &Parameter| it.name == other.name && it.kind == other.kind;
        let is_alike = |it: &Parameter| it.spelling == other.spelling && it.kind != Type::Integer;
        let all = || self.parameters.iter();
        let only_alike =
            || all().position(is_alike).filter(|_| all().filter(|it| is_alike(it)).count() == 1);
        all().position(is_same).or_else(only_alike)
    }
}

/// The call in the `wanted` form, with the arguments that it has in the `used` one.
fn rewritten(
    code: &Code,
    entry: &Entry,
    (used, given): (&Form, &[Argument]),
    wanted: &Form,
) -> String {
    let given = |position: usize| text_of(code, given.get(position)?);
    // What a version only adds may be left empty, but not what it puts in the place of another.
    let is_extension = used.added_to(wanted).next().is_none();
    let mut arguments: Vec<Option<&str>> = (wanted.parameters.iter().enumerate())
        .map(|(position, parameter)| {
            let place =
                if std::ptr::eq(used, wanted) { Some(position) } else { used.place_of(parameter) };
            match (place.and_then(given), parameter.kind) {
                (Some(text), _) => Some(text),
                _ if parameter.has_default => None,
                (_, Type::Pointer) if place.is_none() && is_extension => Some("NULL"),
                (_, Type::Integer) if parameter.name == "flags" => Some("0"),
                _ => Some(parameter.name),
            }
        })
        .collect();
    while arguments.pop_if(|it| it.is_none()).is_some() {}
    let arguments: Vec<&str> = arguments.into_iter().map(|it| it.unwrap_or("0")).collect();
    format!("{}({})", entry.qualified_name(), arguments.join(", "))
}

/// The version that parts two forms, then the newer and the older.
fn boundary<'f>(used: &'f Form, wanted: &'f Form) -> Option<(Version, &'f Form, &'f Form)> {
    let since = |form: &Form| form.signature.since.map(|since| since.version());
    match since(used) > since(wanted) {
        true => Some((since(used)?, used, wanted)),
        false => Some((used.signature.removed.or(since(wanted))?, wanted, used)),
    }
}

fn removed_type(parameter: &Parameter) -> Option<Entry> {
    let Type::Struct(name) = parameter.kind else { return None };
    catalog::named(name).find(|entry| entry.removed.is_some() && entry.scope.is_none())
}

/// Whether one of the project's macros may stand for more or fewer arguments than one.
pub fn has_list_macro(code: &Code, arguments: &[Argument], trial: &Trial) -> bool {
    let ends = arguments.iter().flat_map(|it| [it.tokens.start, it.tokens.end - 1]);
    ends.filter(|&index| matches!(code.class(index), Class::Name | Class::Call)).any(|index| {
        str::from_utf8(code.word(index)).is_ok_and(|name| trial.unit.may_be_list(name))
    })
}

fn text_of<'c>(code: &'c Code, Argument { tokens, .. }: &Argument) -> Option<&'c str> {
    let span = code.tokens[tokens.start].span().start..code.tokens[tokens.end - 1].span().end;
    let text =
        Some(&code.text[span]).filter(|it| it.len() <= MAX_QUOTED_LEN && !it.contains(&b'\n'));
    str::from_utf8(text?).ok()
}

//! `changed-call`.

use std::collections::HashMap;
use std::sync::LazyLock;

use warplight_catalog::{self as catalog, Entry, Since, Version};
use warplight_semantics::{Argument, BuildSet, Compiler, Form, Parameter, Shape};

use super::advice;
use crate::finding::{Failure, Finding};
use crate::uses::Use;
use crate::{Edit, Fix, Rule, Safety};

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

pub fn check(place: &Use) -> Option<Finding> {
    let given = place.arguments()?;
    let mut shapes: Vec<Shape> = given.iter().map(|argument| argument.shape).collect();
    let mut failure = place.failure(misfits(place, &shapes));
    let is_guessed = failure.is_none();
    if is_guessed {
        let position = likely_integer(place, given)?;
        shapes[position] = Shape::Integer;
        failure = place.failure(misfits(place, &shapes));
    }
    let failure = failure.filter(|_| !place.has_list_macro())?;
    let (name, lacking) =
        (place.entry().qualified_name(), place.builds().describe(failure.failing));
    let report = |message| {
        if is_guessed {
            failure.warning(Rule::ChangedCall, message)
        } else {
            failure.error(Rule::ChangedCall, message)
        }
    };

    let used = forms(place)
        .filter(|form| form.takes(&shapes))
        .min_by_key(|form| (form.is_template, form.parameters.len()))?;
    if let Some(gone) = used.parameters.iter().find_map(removed_type) {
        let finding = report(format!("`{name}` takes no `{}` in {lacking}", gone.name));
        return Some(advice::with_help_for(finding, &gone, place, &failure));
    }
    let version = place.builds().iter(failure.failing).next_back()?.version;
    let wanted = forms(place).filter(|form| form.is_in(version));
    let wanted =
        wanted.min_by_key(|form| form.added_to(used).count() + used.added_to(form).count())?;
    let verdict = if is_guessed { "may not fit" } else { "does not fit" };
    let finding = report(format!("this call {verdict} `{name}` in {lacking}"));
    Some(advise(finding, place, (used, wanted), &failure))
}

/// The function's forms that the file's compiler sees.
fn forms<'u>(place: &'u Use) -> impl Iterator<Item = &'u Form> {
    let is_c = place.model.compiler() == Compiler::C;
    place.availability.forms.iter().filter(move |form| !(is_c && form.is_template))
}

/// The builds in which no form takes `arguments`, provided that one of some version does.
fn misfits(place: &Use, arguments: &[Shape]) -> BuildSet {
    let (fitting, others): (Vec<&Form>, Vec<&Form>) =
        forms(place).partition(|form| form.takes(arguments));
    let has = |forms: &[&Form], version| forms.iter().any(|form| form.is_in(version));
    let fails = |version| !fitting.is_empty() && has(&others, version) && !has(&fitting, version);
    place.availability.present & place.builds().such_that(|build| fails(build.version))
}

/// The position of an argument of unknown type, where an integer parameter became a struct that the
/// program nowhere names.
fn likely_integer(place: &Use, given: &[Argument]) -> Option<usize> {
    given.iter().enumerate().position(|(position, argument)| {
        let parameters =
            || place.availability.forms.iter().filter_map(|form| form.parameters.get(position));
        let is_unlikely = |parameter: &Parameter| match (parameter.shape, parameter.name.get(..3)) {
            (Shape::Struct(wanted), Some(stem)) => {
                !argument.text.to_ascii_lowercase().contains(stem) && !place.model.may_name(wanted)
            }
            _ => false,
        };
        argument.shape == Shape::Unknown
            && !argument.is_list
            && parameters().any(|parameter| parameter.shape == Shape::Integer)
            && parameters().any(is_unlikely)
    })
}

/// `finding`, with how to write the call so that it fits every build that compiles it.
fn advise(
    mut finding: Finding,
    place: &Use,
    (used, wanted): (&Form, &Form),
    failure: &Failure,
) -> Finding {
    let (entry, given) = (place.entry(), place.arguments().unwrap_or_default());
    let call = |form| rewritten(entry, (used, given), form);
    let ideal: Vec<Shape> = wanted.parameters.iter().map(|parameter| parameter.shape).collect();
    let mut help =
        match boundary(used, wanted).filter(|_| misfits(place, &ideal).meets(failure.compiled)) {
            Some((from, newer, older)) => {
                let guard = advice::Guard::new(entry.api, from, place);
                format!(
                    "call it in each version's way:\n#if {guard}\n{}\n#else\n{}\n#endif{}",
                    call(newer),
                    call(older),
                    guard.note
                )
            }
            None => {
                if let Some(fix) =
                    with_null_pointers(used, wanted, given).filter(|_| place.is_written_out())
                {
                    finding = finding.fix(fix, failure);
                }
                format!("call it as `{}`", call(wanted))
            }
        };
    for Parameter { name, shape, .. } in wanted.added_to(used) {
        if let Shape::Struct(owner) = shape {
            help += &format!("\nwhere `{name}` is a `{owner}`");
            help.extend(
                LASTING_FIELDS
                    .get(owner)
                    .map(|fields| format!(" with {} set", fields.join(" and "))),
            );
        }
    }
    finding.help(help)
}

/// For each struct, the fields that it has always had, in backquotes.
static LASTING_FIELDS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut all = HashMap::<_, Vec<_>>::new();
    for field in catalog::fields().filter(|field| !matches!(field.since, Some(Since::Exactly(_)))) {
        all.entry(field.scope.unwrap_or_default()).or_default().push(format!("`{}`", field.name));
    }
    all
});

/// The edits that pass a null pointer for each parameter that `wanted` adds, if it only adds pointers.
fn with_null_pointers(used: &Form, wanted: &Form, given: &[Argument]) -> Option<Fix> {
    let (mut edits, mut next) = (Vec::new(), 0);
    for parameter in wanted.parameters.iter().filter(|_| used.added_to(wanted).next().is_none()) {
        match (used.place_of(parameter), given.get(next)) {
            (Some(position), _) if position == next => next += 1,
            (None, None) if parameter.has_default => {}
            (None, Some(Argument { span, .. })) if parameter.shape == Shape::Pointer => {
                edits.push(Edit::new(span.as_ref()?.start..span.as_ref()?.start, "NULL, "));
            }
            _ => return None,
        }
    }
    (!edits.is_empty()).then(|| Fix::new("Pass `NULL` for what is new", Safety::Unsafe, edits))
}

/// The call in the `wanted` form, with the arguments that it has in the `used` one.
fn rewritten(entry: &Entry, (used, given): (&Form, &[Argument]), wanted: &Form) -> String {
    let given = |position: usize| {
        Some(&*given.get(position)?.text)
            .filter(|text| text.len() <= MAX_QUOTED_LEN && !text.contains('\n'))
    };
    // What a version only adds may be left empty, but not what it puts in the place of another.
    let is_extension = used.added_to(wanted).next().is_none();
    let argument = |(position, parameter): (usize, &Parameter)| {
        let place =
            if std::ptr::eq(used, wanted) { Some(position) } else { used.place_of(parameter) };
        match (place.and_then(given), parameter.shape) {
            (Some(text), _) => Some(text),
            _ if parameter.has_default => None,
            (_, Shape::Pointer) if place.is_none() && is_extension => Some("NULL"),
            (_, Shape::Integer) if parameter.name == "flags" => Some("0"),
            _ => Some(parameter.name),
        }
    };
    let mut arguments: Vec<Option<&str>> =
        wanted.parameters.iter().enumerate().map(argument).collect();
    while arguments.pop_if(|last| last.is_none()).is_some() {}
    let arguments: Vec<&str> = arguments.into_iter().map(|text| text.unwrap_or("0")).collect();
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
    let Shape::Struct(name) = parameter.shape else { return None };
    catalog::named(name).find(|entry| entry.removed.is_some() && entry.scope.is_none())
}

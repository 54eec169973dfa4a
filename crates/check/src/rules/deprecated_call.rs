//! `deprecated-call`.

use warplight_semantics::{Form, Shape};

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
A function is not deprecated, but the only form of it that fits this call is.

```c
shmem_sync(0, 0, npes, psync);  // deprecated since OpenSHMEM 1.5
shmem_sync(SHMEM_TEAM_WORLD);
```

A call that also fits a current form is left alone.";

pub fn check(place: &Use) -> Option<Finding> {
    let (entry, forms, builds) = (place.entry(), &place.availability.forms, place.builds());
    let given: Vec<Shape> = place.arguments()?.iter().map(|argument| argument.shape).collect();
    let fitting: Vec<&Form> = forms.iter().filter(|form| form.takes(&given)).collect();
    let deprecated = builds.such_that(|build| {
        let mut forms = fitting.iter().filter(|form| form.is_in(build.version)).peekable();
        let is_name_current = entry.deprecated.is_none_or(|since| build.version < since.version());
        is_name_current
            && forms.peek().is_some()
            && forms.all(|form| form.is_deprecated_in(build.version))
    });
    let failure = place.failure(deprecated & place.availability.present)?;
    let version =
        builds.iter(failure.failing).next_back().filter(|_| !place.has_list_macro())?.version;
    let since = fitting.iter().find(|form| form.is_in(version))?.signature.deprecated?;
    let message = format!(
        "this form of `{}` {}",
        entry.qualified_name(),
        advice::is_deprecated(entry, since)
    );
    let finding = failure.warning(Rule::DeprecatedCall, message);
    let Some(current) =
        forms.iter().rfind(|form| form.is_in(version) && !form.is_deprecated_in(version))
    else {
        return Some(finding);
    };
    let help = format!("use `{}`", current.signature.declaration);
    let is_late = builds
        .iter(failure.compiled & place.availability.present)
        .any(|build| !current.is_in(build.version));
    Some(finding.help(match current.signature.since.filter(|_| is_late) {
        Some(since) => {
            let guard = advice::Guard::new(entry.api, since.version(), place);
            format!("{help} under `#if {guard}`, and keep this under `#else`{}", guard.note)
        }
        None => help,
    }))
}

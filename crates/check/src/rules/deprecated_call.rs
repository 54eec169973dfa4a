//! `deprecated-call`.

use super::calls::{Argument, Form};
use super::{Context, Rule, Use, advice, changed_call, deprecated_name};
use crate::Severity;
use crate::facts::{Fate, has_begun};
use crate::suspect::Wording;

pub const DESCRIPTION: &str = "\
A function is not deprecated, but the only form of it that fits this call is.

```c
shmem_sync(0, 0, npes, psync);  // deprecated since OpenSHMEM 1.5
shmem_sync(SHMEM_TEAM_WORLD);
```

A call that also fits a current form is left alone.";

pub fn check<'c>(context: &mut Context<'c>, place: &Use, fate: &'c Fate, given: &[Argument<'c>]) {
    let (code, builds) = (context.code, &context.checker.builds);
    let fitting: Vec<&Form> = fate.forms.iter().filter(|form| form.takes(given)).collect();
    let deprecated = builds.such_that(|build| {
        let mut forms = fitting.iter().filter(|form| form.is_in(build.version)).peekable();
        !has_begun(fate.entry.deprecated, build.version)
            && forms.peek().is_some()
            && forms.all(|form| form.is_deprecated_in(build.version))
    });
    let (deprecated, given) = (deprecated & fate.present, given.to_vec());
    context.suspect(
        (Rule::DeprecatedCall, Severity::Warning),
        place,
        deprecated,
        move |_, trial| {
            let (entry, version) =
                (&fate.entry, trial.builds.iter(trial.failing).next_back()?.version);
            let since = fitting.iter().find(|form| form.is_in(version))?.signature.deprecated?;
            let is_deprecated = deprecated_name::is_deprecated(entry, since);
            let message = format!("this form of `{}` {is_deprecated}", entry.qualified_name());
            let current =
                fate.forms.iter().rfind(|it| it.is_in(version) && !it.is_deprecated_in(version));
            let help = current.map(|form| {
                let help = format!("use `{}`", form.signature.declaration);
                let is_late = trial
                    .builds
                    .iter(trial.compiled & fate.present)
                    .any(|it| !form.is_in(it.version));
                match form.signature.since.filter(|_| is_late) {
                    Some(since) => {
                        let guard = advice::condition(entry.api, since.version(), trial.unit);
                        format!("{help} under `#if {guard}`, and keep this under `#else`")
                    }
                    None => help,
                }
            });
            (!changed_call::has_list_macro(code, &given, trial))
                .then(|| Wording::new(message, help))
        },
    );
}

//! `too-new-name`.

use warplight_catalog::{self as catalog, Availability, Entry, Successor};

use super::{Context, Rule, Use, advice};
use crate::Severity;
use crate::facts::Fate;
use crate::suspect::{Trial, Wording};

pub const DESCRIPTION: &str = "\
A name, a field or a header came after one of the versions that are checked, so the code will not \
build there.

```cuda
#if CUDART_VERSION >= 13000
double4_32a sum;  // new in CUDA 13.0
#else
double4 sum;
#endif
```

Guard it, or raise the oldest version. With no `--opencl`, a host program is held to its own \
`CL_TARGET_OPENCL_VERSION`.";

pub fn check(context: &mut Context, place: &Use, fate: &Fate) {
    let Context { code, .. } = *context;
    // `NV_IF_TARGET` keeps code from the architectures, and so the releases, that are too old for it.
    let is_chosen =
        |index| !fate.too_new.is_empty() && code.blocks().setting(index).in_target_choice;
    let severity =
        if place.index.is_some_and(is_chosen) { Severity::Warning } else { Severity::Error };
    context.suspect((Rule::TooNewName, severity), place, fate.too_new, describe);
}

pub fn describe(Use { entry, .. }: &Use, trial: &Trial) -> Option<Wording> {
    let (name, product) = (entry.qualified_name(), advice::product(entry));
    let lacking = trial.builds.describe(trial.failing);
    let last = trial.builds.iter(trial.failing).next_back()?;
    let has = |&version: &_| {
        version > last.version && entry.availability(version) != Availability::Absent
    };
    let Some(first) = last.product.versions().into_iter().find(has) else {
        return Some(Wording::new(format!("`{name}` is not in {lacking}"), None));
    };
    let mut help =
        format!("put it under `#if {}`", advice::condition(entry.api, first, trial.unit));
    if let Some(older) = predecessor(entry) {
        help += &format!(", with `{older}` under `#else`");
    }
    Some(Wording::new(
        format!("`{name}` needs {product} {first}, and is not in {lacking}"),
        Some(help),
    ))
}

/// The name that `entry` replaced, if it is that name with a suffix.
fn predecessor(entry: &Entry) -> Option<&'static str> {
    let (stem, _) = entry.name.rsplit_once('_')?;
    let advice = |older: &Entry| older.successor.and_then(Successor::text);
    let is_replaced = |older: &Entry| advice(older).is_some_and(|it| it.contains(entry.name));
    catalog::named(stem).find(is_replaced).map(|older| older.name)
}

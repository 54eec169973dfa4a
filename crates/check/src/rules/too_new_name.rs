//! `too-new-name`.

use warplight_catalog::{self as catalog, Availability, Entry, Successor};

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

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

pub fn check(place: &Use) -> Option<Finding> {
    let (entry, mut failure) = (place.entry(), place.failure(place.availability.too_new)?);
    // A choice of target keeps code from the architectures, and so the releases, that are too old for it.
    failure.is_certain &= !place.is_chosen_by_target();
    let (name, product) = (entry.qualified_name(), advice::product(entry));
    let lacking = place.builds().describe(failure.failing);
    let last = place.builds().iter(failure.failing).next_back()?;
    let has = |&version: &_| {
        version > last.version && entry.availability(version) != Availability::Absent
    };
    let Some(first) = last.product.versions().into_iter().find(has) else {
        return Some(failure.error(Rule::TooNewName, format!("`{name}` is not in {lacking}")));
    };
    let guard = advice::Guard::new(entry.api, first, place);
    let otherwise = predecessor(entry)
        .map(|older| format!(", with `{older}` under `#else`"))
        .unwrap_or_default();
    let finding = failure.error(
        Rule::TooNewName,
        format!("`{name}` needs {product} {first}, and is not in {lacking}"),
    );
    Some(finding.help(format!("put it under `#if {guard}`{otherwise}{}", guard.note)))
}

/// The name that `entry` replaced, if it is that name with a suffix.
fn predecessor(entry: &Entry) -> Option<&'static str> {
    let (stem, _) = entry.name.rsplit_once('_')?;
    let advice = |older: &Entry| older.successor.and_then(Successor::text);
    let is_replaced =
        |older: &Entry| advice(older).is_some_and(|advice| advice.contains(entry.name));
    catalog::named(stem).find(is_replaced).map(|older| older.name)
}

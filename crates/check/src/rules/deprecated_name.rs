//! `deprecated-name`.

use warplight_catalog::{Api, Role, Version, deprecation_opt_out};
use warplight_semantics::{Product, Unit};

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
One of the versions that are checked deprecates a name, a field or a header. The code builds, but \
a later version may remove the name.

```c
shmem_long_finc(&counter, 0);  // deprecated since OpenSHMEM 1.4
shmem_long_atomic_fetch_inc(&counter, 0);
```

`--fix` puts in a successor that needs no other change and that every version has. An OpenCL \
program that defines `CL_USE_DEPRECATED_OPENCL_1_2_APIS` or its like has made its choice, and is \
left alone.";

pub fn check(place: &Use) -> Option<Finding> {
    let (entry, failure) = (place.entry(), place.failure(place.availability.deprecated)?);
    let since = entry.deprecated?;
    if entry.api == Api::OpenClHost && is_accepted(since.version(), place.model.unit()) {
        return None;
    }
    let mut message =
        format!("`{}` {}", entry.qualified_name(), advice::is_deprecated(entry, since));
    if let Some(removed) = entry.removed {
        message += &format!(", and is removed in {removed}");
    }
    Some(advice::with_successor(failure.warning(Rule::DeprecatedName, message), place, &failure))
}

/// Whether the program asks OpenCL's headers for what `version` deprecated.
fn is_accepted(version: Version, unit: &Unit) -> bool {
    let last = Product::OpenCl.versions().into_iter().rfind(|&earlier| earlier < version);
    Role::SilencesDeprecation.names().iter().any(|name| unit.defines(name))
        || last.is_some_and(|last| unit.defines(&deprecation_opt_out(last)))
}

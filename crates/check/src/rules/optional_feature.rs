//! `optional-feature`.

use warplight_catalog::{Api, Availability, Role};

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
A name belongs to an extension, to a feature that OpenCL 3.0 made optional, or to one \
implementation of OpenSHMEM. The code builds on some platforms of that version and not on others.

```opencl
#ifdef __opencl_c_work_group_collective_functions
int sum = work_group_reduce_add(value);
#endif
```

It is reported only when a version is given, and never for `double` or plain images. A file that tests or enables the feature in any \
directive is left alone, and so is code under a guard that stays unknown. If all your platforms \
have a feature, say so with `-D`.";

pub fn check(place: &Use) -> Option<Finding> {
    let (entry, failure) = (place.entry(), place.failure(place.availability.optional)?);
    let has = |feature: &str| {
        place.model.unit().mentions(feature) || Role::GrantedFeature.is_of(feature.as_bytes())
    };
    let mut builds = place.builds().iter(failure.failing).filter(|_| failure.is_certain);
    let (version, requirement) =
        builds.find_map(|build| match entry.availability(build.version) {
            Availability::Optional(requirement) if !requirement.is_met(has) => {
                Some((build.version, requirement))
            }
            _ => None,
        })?;
    let (name, product) = (entry.name, advice::product(entry));
    if entry.api != Api::OpenClC {
        let message =
            format!("`{name}` is not part of {product} {version}; it needs {requirement}");
        return Some(failure.warning(Rule::OptionalFeature, message));
    }
    let tests: Vec<String> =
        requirement.alternatives().next()?.map(|feature| format!("defined({feature})")).collect();
    let message = format!("`{name}` is optional in {product} {version}: it needs {requirement}");
    Some(
        failure
            .warning(Rule::OptionalFeature, message)
            .help(format!("put it under `#if {}`", tests.join(" && "))),
    )
}

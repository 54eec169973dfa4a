//! `optional-feature`.

use warplight_catalog::{Api, Availability, Kind};

use super::{Context, Rule, Use, advice};
use crate::facts::Fate;
use crate::suspect::{Trial, Wording};
use crate::{Product, Severity};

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

/// What the catalog lists as features, though every build has them or no guard could help. A kernel
/// on `double` or on images has no other form, so its host asks the device before it builds it.
const TAKEN_FOR_GRANTED: [&str; 6] =
    ["clang", "OpenCL-Headers", "reserved", "cl_khr_fp64", "__opencl_c_int64", "__opencl_c_images"];

pub fn check(context: &mut Context, place: &Use, fate: &Fate) {
    let entry = &place.entry;
    let is_asked =
        Product::of(entry.api).is_some_and(|it| context.checker.profile.given(it).is_some());
    let is_feature = entry.kind == Kind::Constant && entry.requires == Some(entry.name);
    if is_asked && !is_feature {
        context.suspect((Rule::OptionalFeature, Severity::Warning), place, fate.optional, describe);
    }
}

fn describe(Use { entry, .. }: &Use, trial: &Trial) -> Option<Wording> {
    let has = |feature: &str| TAKEN_FOR_GRANTED.contains(&feature) || trial.unit.mentions(feature);
    let mut builds = trial.builds.iter(trial.failing).filter(|_| trial.is_certain);
    let (version, requirement) =
        builds.find_map(|build| match entry.availability(build.version) {
            Availability::Optional(it) if !it.is_met(has) => Some((build.version, it)),
            _ => None,
        })?;
    let (name, product) = (entry.name, advice::product(entry));
    if entry.api != Api::OpenClC {
        let message =
            format!("`{name}` is not part of {product} {version}; it needs {requirement}");
        return Some(Wording::new(message, None));
    }
    let tests: Vec<String> =
        requirement.alternatives().next()?.map(|it| format!("defined({it})")).collect();
    Some(Wording::new(
        format!("`{name}` is optional in {product} {version}: it needs {requirement}"),
        Some(format!("put it under `#if {}`", tests.join(" && "))),
    ))
}

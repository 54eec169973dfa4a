//! `missing-on-architecture`.

use warplight_semantics::Need;

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
Device code uses something that one of the architectures in `--arch` does not have. With no \
`--arch`, it is reported only if no architecture of a CUDA release has it, as with `__shfl` in 13.0.

```cuda
#if __CUDA_ARCH__ >= 800
sum = __reduce_add_sync(mask, value);  // needs sm_80
#else
sum = reduce_by_shuffles(mask, value);
#endif
```

In a template, a need for a newer architecture is an error only if the project instantiates the \
template for an older one. Code inside `NV_IF_TARGET` is left alone.";

pub fn check(place: &Use) -> Option<Finding> {
    let (builds, range) = (place.availability.wrong_architecture, place.entry().architectures?);
    // Of `wmma::fragment`, the last word says more.
    if builds.is_empty() || place.is_chosen_by_target() || place.is_qualifier() {
        return None;
    }
    // A template may be meant only for the newer GPUs.
    let failure = place
        .failure_if(builds, if range.from.is_some() { Need::Instantiated } else { Need::Read })?;
    if failure.is_spare && range.from.is_some() {
        return None;
    }
    let (name, gpus) = (place.entry().qualified_name(), failure.architectures());
    let lacking = failure.describe_architectures("any architecture");
    let error = |message| failure.error(Rule::MissingOnArchitecture, message);
    Some(match range.from.filter(|&from| gpus.first().is_some_and(|gpu| gpu.capability() < from)) {
        Some(from) => error(format!("`{name}` needs sm_{from} or later, and is not on {lacking}"))
            .help(format!(
                "put it under `#if __CUDA_ARCH__ >= {from}0`, with another way under `#else`"
            )),
        None => {
            let message =
                format!("`{name}` is gone from sm_{} on, and is not on {lacking}", range.below?);
            advice::with_successor(error(message), place, &failure)
        }
    })
}

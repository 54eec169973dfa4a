//! `removed-field`.

use warplight_catalog::Kind;

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
A field is gone from its struct in one of the versions that are checked, so the code will not build \
there.

```cuda
cudaDeviceProp gpu;
int khz = gpu.clockRate;  // removed in CUDA 13.0
cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, device);
```

It is reported only where declarations, in the file or in the project's headers, show the value to \
be of that struct. A field of the same name in a struct of your own is left alone.";

pub fn check(place: &Use) -> Option<Finding> {
    let entry = Some(place.entry()).filter(|entry| entry.kind == Kind::Field)?;
    let failure = place.failure(place.availability.removed)?;
    let (name, owner, product) = (entry.name, entry.scope?, advice::product(entry));
    let message = format!("`{name}` was removed from `{owner}` in {product} {}", entry.removed?);
    Some(advice::with_successor(failure.error(Rule::RemovedField, message), place, &failure))
}

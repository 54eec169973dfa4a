//! `removed-name`.

use warplight_catalog::Kind;

use super::advice;
use crate::Rule;
use crate::finding::Finding;
use crate::uses::Use;

pub const DESCRIPTION: &str = "\
A function, type, constant, macro or header is gone from one of the versions that are checked, so \
the code will not build there. Texture references, and the names of CUB, Thrust and the toolkit's \
libraries, are among them.

```cuda
cudaThreadSynchronize();  // removed in CUDA 13.0
cudaDeviceSynchronize();
```

`--fix` puts in a successor that needs no other change and that every version has. Nothing is \
reported where a guard keeps the code from those versions, or the project defines the name itself.";

pub fn check(place: &Use) -> Option<Finding> {
    let entry = Some(place.entry()).filter(|entry| entry.kind != Kind::Field)?;
    let failure = place.failure(place.availability.removed)?;
    let (name, product) = (entry.qualified_name(), advice::product(entry));
    let finding = failure
        .error(Rule::RemovedName, format!("`{name}` was removed in {product} {}", entry.removed?));
    Some(advice::with_successor(finding, place, &failure))
}

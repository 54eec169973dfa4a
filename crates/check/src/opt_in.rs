//! The builds in which a program may have a name that their plain headers lack.

use warplight_catalog::{Entry, OptIn};
use warplight_semantics::{BuildSet, Builds, Product, Unit};

/// The builds in which `unit` may get `entry` by opting in.
pub fn provided(entry: &Entry, unit: &Unit, builds: &Builds) -> BuildSet {
    if entry.requires.is_none() {
        return BuildSet::EMPTY;
    }
    builds.such_that(|build| {
        Product::of(entry.api) == Some(build.product)
            && entry.opt_in(build.version).is_some_and(|opt_in| match opt_in {
                OptIn::Header(name) => unit.includes(name) || unit.lacks_headers(),
                // Such a macro is nearly always the build system's to define.
                _ => true,
            })
    })
}

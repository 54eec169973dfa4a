//! The way forward from a name, in a form that holds for every build that compiles the place.

use warplight_catalog::{self as catalog, Api, Availability, Entry, Successor, Version};

use super::{Use, rename};
use crate::Product;
use crate::builds::BuildSet;
use crate::preprocessor::{Compiler, Unit, VersionMacros};
use crate::suspect::{Trial, Wording};

/// `message`, with what to use instead of the obsolete name at `place`.
pub fn with_successor(message: String, place: &Use, trial: &Trial) -> Wording {
    let entry = &place.entry;
    let (advice, names): (String, Vec<&str>) = match entry.successor {
        Some(Successor::Rename(name)) => (format!("use `{name}`"), vec![name]),
        Some(Successor::Rewrite(advice)) => (advice.into(), names_in(advice).collect()),
        Some(_) => return Wording::new(message, Some("nothing replaces it".into())),
        None => return Wording::new(message, None),
    };
    let successors = names.iter().filter_map(|name| find(name, entry.api));
    let first = |successor: &Entry| match entry.successor {
        Some(Successor::Rename(_)) => rename::first_version(successor, place, trial),
        _ => first_version(successor, trial.compiled, trial),
    };
    let late = successors.filter_map(|it| Some((first(&it)?, it)));
    if let Some((version, successor)) = late.max_by_key(|(version, _)| *version) {
        let (product, name) = (product(entry), successor.qualified_name());
        let guard = condition(entry.api, version, trial.unit);
        let help = format!(
            "{advice}; `{name}` needs {product} {version}, so put that under `#if {guard}` \
             and keep this under `#else`"
        );
        return Wording::new(message, Some(help));
    }
    let replacement = match entry.successor {
        Some(Successor::Rename(name)) => rename::drop_in(name, place, trial),
        _ => None,
    };
    Wording { message, help: Some(advice), replacement }
}

/// The entry called `name`, which may be qualified, in `api` or else in the same product.
pub fn find(name: &str, api: Api) -> Option<Entry> {
    let (scope, name) =
        name.rsplit_once("::").map_or((None, name), |(scope, name)| (Some(scope), name));
    let fits = |it: &Entry| it.scope == scope && Product::of(it.api) == Product::of(api);
    catalog::named(name).filter(fits).min_by_key(|it| it.api != api)
}

/// The identifiers in the code that `advice` quotes.
fn names_in(advice: &str) -> impl Iterator<Item = &str> {
    let is_part = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == ':';
    advice.split('`').skip(1).step_by(2).flat_map(move |code| code.split(move |it| !is_part(it)))
}

/// The version that brought `entry`, if one of `builds` is too old for it.
fn first_version(entry: &Entry, builds: BuildSet, trial: &Trial) -> Option<Version> {
    let since = entry.since?;
    let mut versions = trial.builds.iter(builds).map(|build| build.version);
    let lacks = |it| since.rules_out(it) && entry.availability(it) == Availability::Absent;
    versions.any(lacks).then_some(since.version())
}

/// The condition that holds from `version` of `api` on, by a macro that `unit` has if it has any.
pub fn condition(api: Api, Version { major, minor }: Version, unit: &Unit) -> String {
    let number = u32::from(major) * 1000 + u32::from(minor) * 10;
    match api {
        Api::OpenClC => format!("__OPENCL_C_VERSION__ >= {major}{minor}0"),
        Api::OpenClHost => format!("defined(CL_VERSION_{major}_{minor})"),
        Api::OpenShmem => {
            format!("SHMEM_MAJOR_VERSION * 100 + SHMEM_MINOR_VERSION >= {major}{minor:02}")
        }
        _ if unit.compiler == Compiler::NvccOrNvrtc => {
            format!("__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 >= {number}")
        }
        _ if api == Api::CudaDriver
            || unit.version_macros & VersionMacros::OF_HEADERS == VersionMacros::DRIVER =>
        {
            format!("CUDA_VERSION >= {number}")
        }
        _ => format!("CUDART_VERSION >= {number}"),
    }
}

/// The version macros that headers define, each with its smallest header.
const HEADERS: [(VersionMacros, &str, &str); 2] = [
    (VersionMacros::DRIVER, "CUDA_VERSION", "cuda.h"),
    (VersionMacros::RUNTIME, "CUDART_VERSION", "cuda_runtime_api.h"),
];

/// `help`, with the `#include` that its guard needs if `unit` may lack it.
pub fn with_its_header(mut help: String, unit: &Unit) -> String {
    for (macros, name, header) in HEADERS {
        if help.contains(&format!("#if {name}")) && !unit.version_macros.meets(macros) {
            help += &format!(
                "
`{name}` needs `#include <{header}>` before it"
            );
        }
    }
    help
}

/// What to do about a guard that fails because the `missed` macros are undefined.
pub fn to_define(missed: VersionMacros) -> String {
    match HEADERS.iter().find(|(macros, ..)| missed.meets(*macros)) {
        Some((_, name, header)) => {
            format!(
                "`{name}` is undefined here, and counts as 0; put `#include <{header}>` before the guard"
            )
        }
        None => {
            "only nvcc defines `__CUDACC_VER_MAJOR__` and its kin, so here they count as 0; test \
                 `CUDART_VERSION`, from `<cuda_runtime_api.h>`"
                .into()
        }
    }
}

/// The name of what `entry`'s versions are versions of.
pub fn product(entry: &Entry) -> &'static str {
    match entry.api {
        Api::OpenClC => "OpenCL C",
        api => Product::of(api).map_or(api.name(), Product::name),
    }
}

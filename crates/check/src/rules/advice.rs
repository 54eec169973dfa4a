//! The way forward from a name, in a form that holds for every build that compiles the place.

use std::fmt::{self, Display};

use warplight_catalog::{self as catalog, Api, Availability, Entry, Since, Successor, Version};
use warplight_semantics::{Code, Compiler, Product, VersionMacros, is_source};

use super::rename;
use crate::finding::{Failure, Finding};
use crate::uses::Use;
use crate::{Diagnostic, Edit, Fix, Safety};

/// `finding`, with what to use instead of the obsolete name at `place`, and the fix if there is one.
pub fn with_successor(finding: Finding, place: &Use, failure: &Failure) -> Finding {
    let (entry, finding) = (place.entry(), with_help_for(finding, place.entry(), place, failure));
    let successor = if let Some(Successor::Rename(name)) = entry.successor {
        find(name, entry.api)
    } else {
        None
    };
    let successor = successor.filter(|new| rename::is_drop_in(new, place, failure.compiled));
    match successor.zip(place.safety_of_renaming()) {
        Some((new, safety)) => {
            finding.fix(Fix { safety, ..Fix::replacement(place.span.clone(), new.name) }, failure)
        }
        None => finding,
    }
}

/// `finding`, with what to use at `place` instead of the `obsolete` name.
pub fn with_help_for(
    finding: Finding,
    obsolete: &Entry,
    place: &Use,
    failure: &Failure,
) -> Finding {
    let (advice, names): (String, Vec<&str>) = match obsolete.successor {
        Some(Successor::Rename(name)) => (format!("use `{name}`"), vec![name]),
        Some(Successor::Rewrite(advice)) => (advice.into(), names_in(advice).collect()),
        Some(_) => return finding.help("nothing replaces it"),
        None => return finding,
    };
    let first_version = |successor: &Entry| match obsolete.successor {
        Some(Successor::Rename(_)) => rename::first_version(successor, place, failure.compiled),
        _ => {
            let since = successor.since?;
            let lacks = |version| {
                since.rules_out(version) && successor.availability(version) == Availability::Absent
            };
            place
                .builds()
                .iter(failure.compiled)
                .any(|build| lacks(build.version))
                .then_some(since.version())
        }
    };
    let successors = names.iter().filter_map(|name| find(name, obsolete.api));
    let late = successors.filter_map(|successor| Some((first_version(&successor)?, successor)));
    let Some((version, successor)) = late.max_by_key(|(version, _)| *version) else {
        return finding.help(advice);
    };
    let (product, name, guard) =
        (product(obsolete), successor.qualified_name(), Guard::new(obsolete.api, version, place));
    finding.help(format!(
        "{advice}; `{name}` needs {product} {version}, so put that under `#if {guard}` and keep this \
         under `#else`{}",
        guard.note
    ))
}

/// The entry called `name`, which may be qualified, in `api` or else in the same product.
fn find(name: &str, api: Api) -> Option<Entry> {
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

/// A condition that holds from one version of an API on. It displays as it follows `#if`.
pub struct Guard {
    condition: String,
    /// A further line on the `#include` that it needs, or nothing.
    pub note: String,
}

impl Guard {
    /// The guard for `version` of `api`, by a macro that the file of `place` has, if it has any.
    pub fn new(api: Api, Version { major, minor }: Version, place: &Use) -> Self {
        let number = u32::from(major) * 1000 + u32::from(minor) * 10;
        let plain = |condition| Self { condition, note: String::new() };
        let has = place.model.unit().version_macros() | VersionMacros::of_apis(place.apis());
        let wanted = match api {
            Api::OpenClC => return plain(format!("__OPENCL_C_VERSION__ >= {major}{minor}0")),
            Api::OpenClHost => return plain(format!("defined(CL_VERSION_{major}_{minor})")),
            Api::OpenShmem => {
                return plain(format!(
                    "SHMEM_MAJOR_VERSION * 100 + SHMEM_MINOR_VERSION >= {major}{minor:02}"
                ));
            }
            _ if place.model.compiler() == Compiler::NvccOrNvrtc => {
                return plain(format!(
                    "__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 >= {number}"
                ));
            }
            _ if api == Api::CudaDriver
                || has & VersionMacros::OF_HEADERS == VersionMacros::DRIVER =>
            {
                VersionMacros::DRIVER
            }
            _ => VersionMacros::RUNTIME,
        };
        let (name, header) = wanted.header().expect("headers define both");
        let note = (!has.meets(wanted))
            .then(|| format!("\n`{name}` needs `#include <{header}>` before it"));
        Self { condition: format!("{name} >= {number}"), note: note.unwrap_or_default() }
    }
}

impl Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.condition)
    }
}

/// Says of `finding`, which is in `code`, that its guard fails because the `missed` macros are undefined.
pub fn blame_guard(finding: &mut Diagnostic, missed: VersionMacros, code: &Code) {
    finding.fixes.clear();
    let Some((name, header)) = [VersionMacros::DRIVER, VersionMacros::RUNTIME]
        .into_iter()
        .find_map(|one| (one & missed).header())
    else {
        let help = "only nvcc defines `__CUDACC_VER_MAJOR__` and its kin, so here they count as 0; test \
                    `CUDART_VERSION`, from `<cuda_runtime_api.h>`";
        return finding.help = Some(help.into());
    };
    finding.help = Some(format!(
        "`{name}` is undefined here, and counts as 0; put `#include <{header}>` before the guard"
    ));
    if let Some(start) = code.first_directive().filter(|_| is_source(code.path())) {
        let line_end =
            if code.text()[start..].windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        let edit = Edit::new(start..start, format!("#include <{header}>{line_end}"));
        finding.fixes.push(Fix::new(format!("Include `<{header}>`"), Safety::Unsafe, [edit]));
    }
}

/// The words that say since when something of `entry`'s is deprecated.
pub fn is_deprecated(entry: &Entry, since: Since) -> String {
    match since {
        Since::Exactly(version) => format!("is deprecated since {} {version}", product(entry)),
        _ => format!("is deprecated since {} {} or earlier", product(entry), since.version()),
    }
}

/// The name of what `entry`'s versions are versions of.
pub fn product(entry: &Entry) -> &'static str {
    match entry.api {
        Api::OpenClC => "OpenCL C",
        api => Product::of(api).map_or(api.name(), Product::name),
    }
}

//! Whether clang and the catalog agree on which OpenCL C names exist, and whether successors compile.
//!
//! The extraction reads declarations, whereas this uses each name in a program. The catalog's side
//! is what [`Entry::availability`] says, given the extensions and features that clang defines.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use regex::Regex;
use warplight_schema::{Api, Availability, Kind, Version};

use super::c_successors::{self, Setting};
use crate::catalog::opencl::{host, language};
use crate::catalog::{self, Entry};
use crate::{probes, process, tools};

/// clang takes `-cl-std=CL1.0` for 1.1 and has no 3.1, so it cannot judge those.
pub const STANDARDS: [(u8, u8); 4] = [(1, 1), (1, 2), (2, 0), (3, 0)];

const PRELUDE: &str = "#include <opencl-c.h>
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable";

/// It describes the device, so drivers define it and a bare compiler cannot judge it.
pub const DRIVER_MACRO: &str = "__OPENCL_VERSION__";

/// The parts of clang's messages that mean it does not have a name, as opposed to a misuse of one.
const UNKNOWN: &[&str] = &[
    "undeclared identifier",
    "unknown type name",
    "unknown attribute",
    "type specifier missing",
    "does not support the",
    "prior to OpenCL C",
    "is supported in the OpenCL version",
    "requires __opencl_c",
    "requires cl_",
];

/// Turns off all that is optional. `opencl-c.h` does not compile without images, so clang's table of
/// built-ins stands in for it.
pub const NO_OPTIONS: &str = "-Xclang -cl-ext=-all -U__SPIR__ \
                          -D_OPENCL_H_ -Xclang -fdeclare-opencl-builtins -include opencl-c-base.h";

/// The names on which clang departs from the specification, and how. All but the first show only
/// when nothing optional is on.
pub const DEPARTURES: &[(&str, &str)] = &[
    ("endian", "clang does not implement this attribute"),
    ("DBL_.*(DIG|EXP|RADIX)|HUGE_VAL", "clang defines these macros even without double precision"),
    ("(read|write)_image(f|i|ui)|get_image_.*", "clang knows these even without image types"),
    ("memory_scope_device", "clang declares it even without the feature"),
    (
        "atomic_(u?intptr|ptrdiff|size)_t",
        "they need 64-bit atomics only on a 64-bit device, as here",
    ),
];

pub fn run(_: &Path) -> Result<()> {
    let mut entries = catalog::committed(Api::OpenClC)?;
    entries.retain(|entry| entry.name != DRIVER_MACRO);
    let credits_clang =
        |entry: &&Entry| entry.requires.as_ref().is_some_and(|it| it.contains("clang"));
    let beyond = entries.iter().filter(credits_clang).count();
    println!("  the catalog marks {beyond} names as clang's where the specification lacks them");
    let mut explained = BTreeSet::new();
    for standard in STANDARDS.map(|(major, minor)| Version::new(major, minor)) {
        let differences = compare(&entries, standard, "")?;
        report(&format!("CL{standard}"), &entries, &differences, &mut explained)?;
        ensure!(differences.len() * 1000 <= entries.len(), "that is under 99.9%");
    }
    // With nothing optional left, a name that lacks a `requires` shows up.
    for standard in [Version::new(1, 2), Version::new(3, 0)] {
        let differences = compare(&entries, standard, NO_OPTIONS)?;
        let title = format!("CL{standard} without options");
        report(&title, &entries, &differences, &mut explained)?;
    }
    for (pattern, _) in DEPARTURES {
        ensure!(explained.contains(pattern), "clang no longer differs on {pattern}");
    }
    successors()
}

/// The names on which clang and the catalog disagree.
fn compare<'a>(entries: &'a [Entry], standard: Version, options: &str) -> Result<Vec<&'a str>> {
    let mut preprocess = Command::new(tools::clang()?);
    preprocess.args(arguments(standard, options));
    preprocess.args(["-include", "opencl-c.h", "-E", "-dM", "/dev/null"]);
    let macros = process::stdout(&mut preprocess)?;
    let mut features: BTreeSet<&str> =
        macros.lines().filter_map(|it| it.split(' ').nth(1)).collect();
    features.insert("clang");

    let probes: Vec<String> = entries.iter().enumerate().map(probe).collect();
    let difference = |(entry, is_lacking): (&'a Entry, bool)| {
        let is_expected = match entry.availability(standard) {
            Availability::Optional(requirement) => requirement.is_met(|it| features.contains(it)),
            other => other == Availability::Core,
        };
        (is_lacking == is_expected).then_some(entry.name.as_str())
    };
    Ok(entries.iter().zip(lacks(standard, options, &probes)?).filter_map(difference).collect())
}

/// For each of `probes`, whether clang lacks the name that it uses.
pub fn lacks(standard: Version, options: &str, probes: &[String]) -> Result<Vec<bool>> {
    let unknown = Regex::new(&UNKNOWN.join("|"))?;
    let complaints = probes::complaints(&arguments(standard, options), PRELUDE, probes)?;
    Ok(complaints.iter().map(|complaint| unknown.is_match(complaint)).collect())
}

fn arguments(standard: Version, options: &str) -> Vec<String> {
    let mut arguments = language::arguments(standard);
    arguments.extend(options.split_whitespace().map(String::from));
    arguments
}

/// A line that uses the name as one of its kind, if perhaps with the wrong arguments.
pub fn probe((index, entry): (usize, &Entry)) -> String {
    let name = &entry.name;
    match entry.kind {
        Kind::Function => format!("void probe{index}(void) {{ {name}(0); }}"),
        Kind::Type => format!("void probe{index}(void) {{ typedef {name} type; }}"),
        Kind::Attribute => format!("void probe{index}(int x __attribute__(({name})));"),
        Kind::Qualifier if name.ends_with("_exec") => {
            format!("{name}(1, int) void probe{index}();")
        }
        Kind::Qualifier if name.ends_with("read_write") => {
            format!("void probe{index}({name} image2d_t x);")
        }
        Kind::Qualifier => format!("void probe{index}({name} int *x);"),
        _ => format!("void probe{index}(void) {{ (void)({name}); }}"),
    }
}

/// Prints the differences by reason, and fails on any that has none.
fn report(
    title: &str,
    entries: &[Entry],
    differences: &[&str],
    explained: &mut BTreeSet<&'static str>,
) -> Result<()> {
    let (agreed, all) = (entries.len() - differences.len(), entries.len());
    println!("  {title}: {agreed} of {all} names ({:.2}%)", 100.0 * agreed as f64 / all as f64);
    let mut left = differences.to_vec();
    for (pattern, reason) in DEPARTURES {
        let names = Regex::new(&format!("^(?:{pattern})$"))?;
        let covered: Vec<&str> = left.extract_if(.., |name| names.is_match(name)).collect();
        if !covered.is_empty() {
            println!("    {}: {reason}", covered.join(", "));
            explained.insert(pattern);
        }
    }
    ensure!(left.is_empty(), "clang disagrees, for no known reason, on {}", left.join(", "));
    Ok(())
}

fn successors() -> Result<()> {
    c_successors::check(&Setting {
        api: Api::OpenClC,
        version: Version::new(2, 0),
        arguments: language::arguments(Version::new(2, 0)),
        prelude: PRELUDE,
        locals: "",
        parameters: Some("global atomic_int *p, int cmp, int val, cl_mem_fence_flags flags"),
    })?;
    let include = format!("-I{}", host::include_directory()?.display());
    c_successors::check(&Setting {
        api: Api::OpenClHost,
        version: Version::new(3, 0),
        arguments: vec!["-xc".into(), "-Wno-deprecated-declarations".into(), include],
        prelude: "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/opencl.h>",
        locals: "cl_platform_id platform; cl_image_desc desc; cl_properties *list; size_t one;",
        parameters: None,
    })
}

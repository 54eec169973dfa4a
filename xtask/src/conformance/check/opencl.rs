//! A use of every name of OpenCL C that depends on the version or on a feature gets the verdict of
//! clang, which has no warnings for what the specification deprecates.

use std::path::Path;

use anyhow::{Result, ensure};
use regex::Regex;
use warplight_schema::{Api, Availability, Kind, Version};

use super::Verdict;
use crate::catalog::{self, Entry};
use crate::conformance::opencl::{DEPARTURES, DRIVER_MACRO, NO_OPTIONS, STANDARDS, lacks, probe};

/// clang knows these in 2.0 even without `cl_khr_subgroups`.
const BUILT_IN: &str = "get_kernel_.*sub_group.*_for_ndrange";

pub fn run(warplight: &Path) -> Result<()> {
    let standards = STANDARDS.map(|(major, minor)| Version::new(major, minor));
    let mut entries = catalog::committed(Api::OpenClC)?;
    let varies = |it: &Entry| standards.iter().any(|&at| it.availability(at) != Availability::Core);
    // A feature's own macro is there to be tested, and is no use of the feature.
    let is_feature = |it: &Entry| {
        it.kind == Kind::Constant && it.requires.as_ref().is_some_and(|all| all.contains(&it.name))
    };
    entries.retain(|it| {
        (varies(it) || it.is_obsolete()) && !is_feature(it) && it.name != DRIVER_MACRO
    });
    ensure!(!entries.is_empty(), "no name depends on the version or on a feature");
    let lines: Vec<String> = entries.iter().enumerate().map(probe).collect();
    let departures = DEPARTURES.iter().map(|(pattern, _)| *pattern).collect::<Vec<_>>().join("|");
    let departs = Regex::new(&format!("^(?:{departures})$"))?;
    let built_in = Regex::new(&format!("^(?:{BUILT_IN})$"))?;

    let (mut faults, mut has_met_built_in) = (Vec::new(), false);
    for standard in standards {
        let with_all = lacks(standard, "", &lines)?;
        let with_none = lacks(standard, NO_OPTIONS, &lines)?;
        let ours = super::verdicts(warplight, "uses.cl", &lines, &format!("--opencl {standard}"))?;
        let (mut agreed, mut granted, mut departed) = (0, 0, 0);
        for (index, entry) in entries.iter().enumerate() {
            let is_deprecated = entry.deprecated.is_some_and(|since| since.version() <= standard);
            // An error builds nowhere, and what lacks a finding builds everywhere.
            let is_right = match ours[index] {
                Verdict::Error => with_all[index],
                Verdict::Warning => with_none[index] || is_deprecated,
                Verdict::Fine => !with_all[index] && !with_none[index] && !is_deprecated,
            };
            let requires = entry.requires.as_deref().unwrap_or("");
            let is_granted = requires.ends_with(": __opencl_c_images")
                || ["fp64", "int64", "clang", "reserved"].iter().any(|it| requires.contains(it));
            if is_right {
                agreed += 1;
            } else if is_granted && !is_deprecated && ours[index] == Verdict::Fine {
                granted += 1;
            } else if departs.is_match(&entry.name) {
                departed += 1;
            } else if built_in.is_match(&entry.name) {
                departed += 1;
                has_met_built_in = true;
            } else {
                faults.push(format!("CL{standard}: {:?} for {}", ours[index], lines[index]));
            }
        }
        let errors = ours.iter().filter(|&&it| it == Verdict::Error).count();
        println!(
            "  CL{standard}: agrees on {agreed} of {} uses ({errors} errors); {granted} are reserved \
             words or need what is taken for granted; on {departed} clang departs from the specification",
            lines.len()
        );
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    ensure!(has_met_built_in, "clang no longer differs on {BUILT_IN}");
    Ok(())
}

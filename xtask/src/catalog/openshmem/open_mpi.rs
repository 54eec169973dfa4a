//! Open MPI's headers as a second opinion on names and types. Open MPI 5 calls itself 1.4 but
//! declares nearly all of 1.5, so that is the version that it is compared with.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use regex::Regex;
use warplight_schema::{Kind, Since, Version};

use crate::catalog::{Entry, Signature};
use crate::{packages, probes, process, tools};

pub const DECLARED: Version = Version::new(1, 5);

/// The names on which Open MPI departs from the specification, and how.
const DEPARTURES: &[(&str, &str)] = &[
    ("p?shmem_team_sync", "returns nothing, where the specification returns int"),
    ("p?shmem_sync_deprecated", "a helper of its `shmem_sync` macro"),
    ("p?shmem_signal_wait_until|_SHMEM_VENDOR_STRING|mpp/shmemx.h", "not provided"),
    ("pshmem_info_get_(name|version)", "no twin"),
    ("pshmem_((set|clear)_cache|udcflush).*", "twins of routines that went as twins came"),
];

/// The arguments with which clang finds `shmem.h` and `pshmem.h`.
pub fn arguments() -> Result<Vec<String>> {
    // Open MPI keeps the `volatile` that 1.4 dropped.
    let include = format!("-I{}", include_directory()?.display());
    Ok(vec!["-xc".into(), "-std=gnu11".into(), "-Dvolatile=".into(), include])
}

/// Fails unless Open MPI has just these names, with these types, but for its known departures.
pub fn check(entries: &[Entry], signatures: &[Signature]) -> Result<()> {
    let mut differences = names(entries)?;
    differences.extend(types(signatures)?);
    for (pattern, reason) in DEPARTURES {
        let names = Regex::new(&format!("^(?:{pattern})$"))?;
        let count = differences.extract_if(.., |(name, _)| names.is_match(name)).count();
        ensure!(count > 0, "Open MPI no longer differs on {pattern} ({reason})");
    }
    let report: String = differences.iter().map(|(name, how)| format!("\n{name}: {how}")).collect();
    ensure!(report.is_empty(), "Open MPI disagrees:{report}");
    Ok(())
}

pub fn include_directory() -> Result<PathBuf> {
    Ok(packages::fetch("openmpi", "5.0")?.join("include"))
}

fn has_arrived(since: Option<Since>) -> bool {
    !since.is_some_and(|since| since.rules_out(DECLARED))
}

fn names(entries: &[Entry]) -> Result<Vec<(String, String)>> {
    let include = include_directory()?;
    let mut preprocess = Command::new(tools::clang()?);
    preprocess.args(arguments()?).args(["-E", "-P", "-dD"]).arg(include.join("pshmem.h"));
    let text = process::stdout(&mut preprocess)?;
    let words: BTreeSet<&str> = text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();

    let is_missing = |entry: &&Entry| match entry.kind {
        Kind::Header => !include.join(&entry.name).is_file(),
        _ => has_arrived(entry.since) && !words.contains(entry.name.as_str()),
    };
    let missing = entries.iter().filter(is_missing).map(|entry| (&*entry.name, "it lacks this"));
    let ours: BTreeSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let routine = Regex::new(r"(?-u)\b(p?shmem_\w+) ?\(")?;
    let theirs: BTreeSet<&str> =
        routine.captures_iter(&text).map(|found| found.extract::<1>().1[0]).collect();
    let extra = theirs.difference(&ours).map(|name| (*name, "only it has this"));
    Ok(missing.chain(extra).map(|(name, how)| (name.into(), how.into())).collect())
}

/// Declares each routine again, which is an error unless the types are the same.
fn types(signatures: &[Signature]) -> Result<Vec<(String, String)>> {
    let mut forms: Vec<_> = signatures.iter().filter(|form| has_arrived(form.since)).collect();
    forms.sort_by_key(|form| &form.name);
    // A generic, like any name with several forms, is a macro and has no type.
    let single = forms.chunk_by(|a, b| a.name == b.name).filter(|forms| forms.len() == 1).flatten();
    let (names, declarations): (Vec<_>, Vec<_>) = single
        .filter(|form| !form.declaration.contains("TYPE"))
        .map(|form| (form.name.clone(), format!("{};", form.declaration)))
        .unzip();
    let complaints = probes::complaints(&arguments()?, "#include <pshmem.h>", &declarations)?;
    Ok(names.into_iter().zip(complaints).filter(|(_, complaint)| !complaint.is_empty()).collect())
}

//! Asking clang many small questions in one run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use regex::Regex;

use crate::{process, tools};

/// Compiles `prelude` and then `probes`, one a line, and returns clang's complaints about each.
///
/// An error anywhere else is a failure, since it could hide the answers.
pub fn complaints(arguments: &[String], prelude: &str, probes: &[String]) -> Result<Vec<String>> {
    complaints_despite(&[], arguments, prelude, probes)
}

/// As [`complaints`], but errors that are not fatal are let pass in the headers under `foreign`,
/// which are written for another compiler.
pub fn complaints_despite(
    foreign: &[PathBuf],
    arguments: &[String],
    prelude: &str,
    probes: &[String],
) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("source");
    fs::write(&source, format!("{prelude}\n#line 1 \"probes\"\n{}\n", probes.join("\n")))?;
    let mut clang = Command::new(tools::clang()?);
    clang.args([
        "-fsyntax-only",
        "-ferror-limit=0",
        "-fno-caret-diagnostics",
        "-fno-spell-checking",
    ]);
    let output = process::ending_with(&[0, 1], clang.args(arguments).arg(&source))?;

    let complaint = Regex::new(r"^probes:([0-9]+):[0-9]+: (?:error|warning): (.*)")?;
    let is_foreign = |line: &str| foreign.iter().any(|root| Path::new(line).starts_with(root));
    let mut complaints = vec![String::new(); probes.len()];
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        if let Some(found) = complaint.captures(line)
            && let Some(slot) = complaints.get_mut(found[1].parse::<usize>()? - 1)
        {
            slot.extend([&found[2], "; "]);
        } else if line.contains("fatal error: ") || line.contains("error: ") && !is_foreign(line) {
            bail!("clang failed outside the probes: {line}");
        }
    }
    Ok(complaints)
}

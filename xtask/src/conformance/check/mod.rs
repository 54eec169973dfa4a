//! `warplight check` beside the compilers, and on real projects.

pub mod cuda;
pub mod examples;
pub mod git;
pub mod opencl;
pub mod renames;
mod snapshot;
pub mod trees;
pub mod version_macros;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::product::{self, Finding};
use crate::{process, workspace};

/// What a compiler or the checker makes of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Fine,
    Warning,
    Error,
}

impl Verdict {
    fn of(finding: &Finding) -> Self {
        if finding.is_error { Self::Error } else { Self::Warning }
    }
}

/// The findings in `path`, with `options` that are split at spaces.
fn findings(warplight: &Path, path: &Path, options: &str) -> Result<Vec<Finding>> {
    let arguments = [path.as_os_str()].into_iter().chain(options.split(' ').map(AsRef::as_ref));
    product::check(warplight, workspace::root(), arguments)
}

/// The checker's verdict on each of `lines`, as a file called `name`.
fn verdicts(warplight: &Path, name: &str, lines: &[String], options: &str) -> Result<Vec<Verdict>> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join(name);
    fs::write(&file, lines.join("\n"))?;
    let mut verdicts = vec![Verdict::Fine; lines.len()];
    for finding in findings(warplight, &file, options)? {
        let verdict = &mut verdicts[finding.line - 1];
        *verdict = Verdict::of(&finding).max(*verdict);
    }
    Ok(verdicts)
}

/// Those of `lines` that `--fix` changes, as it leaves them.
fn fixed(warplight: &Path, name: &str, lines: &[String], options: &str) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join(name);
    fs::write(&file, lines.join("\n"))?;
    process::ending_with(
        &[0, 1],
        Command::new(warplight).args(["check", "--fix"]).arg(&file).args(options.split(' ')),
    )?;
    let after = workspace::read(&file)?;
    Ok(after
        .lines()
        .zip(lines)
        .filter(|(new, old)| new != old)
        .map(|(new, _)| new.into())
        .collect())
}

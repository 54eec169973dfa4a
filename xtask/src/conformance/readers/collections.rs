//! Other people's syntax files, by the hundred. Each must be read, and a file about another
//! language must not be accused of anything.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::vim_keywords;
use crate::conformance::editors::npm;
use crate::workspace;

/// What is in the names of the files that are about one of our APIs. Vim's Fortran has CUDA's.
const OURS: [&str; 5] = ["cuda", "fortran.vim", "opencl", "openshmem", "ptx"];

pub fn run(warplight: &Path) -> Result<()> {
    let mut accused = Vec::new();
    for (name, files) in all()? {
        let mut findings = super::audit(warplight, &files)?;
        findings.retain(|it| it.finding != "missing");
        let count = findings.len();
        findings.retain(|finding| {
            let file = finding.file.rsplit('/').next().unwrap_or_default();
            !OURS.iter().any(|api| file.contains(api))
        });
        let (read, false_alarms) = (files.len(), findings.len());
        println!(
            "  {name}: read {read} files; {count} findings, {false_alarms} in other languages"
        );
        accused
            .extend(findings.iter().map(|it| format!("{}: {} {}", it.file, it.finding, it.name)));
    }
    ensure!(accused.is_empty(), "{}", accused.join("\n"));
    Ok(())
}

/// Each collection's name and files.
pub fn all() -> Result<Vec<(&'static str, Vec<PathBuf>)>> {
    let directories = [
        ("originals", workspace::shared("originals")),
        ("public files", workspace::shared("public")),
        ("Vim's syntax folder", vim_keywords::folder()?),
        ("tm-grammars", npm::project()?.join("node_modules/tm-grammars/grammars")),
    ];
    let list = |(name, directory): (_, PathBuf)| {
        let mut files = workspace::files_under(&directory)?;
        files.retain(|file| file.extension().is_some_and(|it| it != "txt" && it != "tsv"));
        ensure!(!files.is_empty(), "{} has no syntax files", directory.display());
        Ok((name, files))
    };
    directories.into_iter().map(list).collect()
}

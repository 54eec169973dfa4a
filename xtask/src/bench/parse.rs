//! The cost of parsing C and its kin, in process, beside tree-sitter.

use std::path::Path;

use anyhow::Result;

use super::measure::{self, megabytes};
use super::peers;
use super::table::{self, Target};
use crate::corpus::{Language, Tree};
use crate::process;

pub fn run(_warplight: &Path) -> Result<()> {
    for tree in [Tree::Cutlass, Tree::Cccl, Tree::Cupy, Tree::Hashcat] {
        let language = if tree == Tree::Hashcat { Language::OpenCl } else { Language::Cuda };
        let files = tree.sources()?;
        let size: f64 = files.iter().map(|file| megabytes(file)).sum::<Result<_>>()?;
        let times = process::stdout(peers::rival("parsers")?.arg(language.name()).args(&files))?;
        let [ours, theirs] = measure::figures(&times)?;
        table::heading(&format!("Parsing {tree:?} with all bodies, {size:.1} MB"));
        table::figure("warplight", size / ours, "MB/s");
        table::figure("tree-sitter-cuda", size / theirs, "MB/s");
        table::judged("speed against tree-sitter", theirs / ours, "times", Target::AtLeast(10.0));
    }
    Ok(())
}

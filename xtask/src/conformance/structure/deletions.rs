//! In real files, deleting one token of a function changes the tree of no other.
//!
//! Indentation tells which brace is missing, so this cannot always hold where a file is indented
//! oddly. The suite keeps such cases rare.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{facts, list, percent, place};
use crate::corpus::{Language, Tree};

const FLOOR: f64 = 99.8;

pub fn run(_warplight: &Path) -> Result<()> {
    let (mut short, mut places) = (Vec::new(), String::new());
    for tree in [Tree::Cutlass, Tree::Cccl, Tree::Cupy, Tree::Hashcat] {
        let language = if tree == Tree::Hashcat { Language::OpenCl } else { Language::Cuda };
        let (files, mut harmless, mut harmful) = (tree.sources()?, 0, 0);
        for (file, facts) in files.iter().zip(facts("deletions", &files, language)?) {
            harmless += facts.of("harmless").len();
            harmful += facts.of("harmful").len();
            for &(start, _) in facts.of("harmful") {
                places += &place(file, &fs::read(file)?, start);
            }
        }
        let all = harmless + harmful;
        println!("  {tree:?}: {harmful} of {all} deletions change another function");
        short.extend((percent(harmless, all) < FLOOR).then(|| format!("{tree:?}")));
    }
    list("structure-deletions.txt", &places)?;
    ensure!(short.is_empty(), "under {FLOOR}% are harmless in {}", short.join(", "));
    Ok(())
}

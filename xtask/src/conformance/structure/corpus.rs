//! In each project, nearly all bodies of device functions are read with no `Unknown` node.
//!
//! The bodies are found without the parser, so one that it overlooks counts against it. So does one
//! that it ends at another brace.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::device_functions::{self, Body};
use super::{Facts, facts, list, percent, place};
use crate::corpus::{Language, Tree};
use crate::workspace;

const TARGET: f64 = 97.0;

const PROJECTS: [(&str, Tree, Language); 5] = [
    ("CUTLASS", Tree::Cutlass, Language::Cuda),
    ("CCCL", Tree::Cccl, Language::Cuda),
    ("CuPy", Tree::Cupy, Language::Cuda),
    ("CuPy's strings", Tree::Cupy, Language::Python),
    ("hashcat", Tree::Hashcat, Language::OpenCl),
];

pub fn run(_warplight: &Path) -> Result<()> {
    let (mut short, mut places) = (Vec::new(), String::new());
    for (name, tree, language) in PROJECTS {
        let mut files = tree.sources()?;
        if language == Language::Python {
            files = ["cupy", "cupyx"]
                .iter()
                .map(|package| workspace::files_under(&tree.root()?.join(package)))
                .collect::<Result<Vec<_>>>()?
                .concat();
            files.retain(|file| file.extension().is_some_and(|found| found == "py"));
            files.retain(|file| !file.to_string_lossy().contains("include/cupy/_"));
        }
        let texts = files.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        let bodies = device_functions::bodies(&texts, language);
        let (mut unseen, mut spoilt) = (0, 0);
        for (index, facts) in facts("facts", &files, language)?.iter().enumerate() {
            for body in &bodies[index] {
                let (count, label, offset) = match unknown_in(body, facts) {
                    _ if !is_seen(body, facts) => (&mut unseen, "unseen", body.start),
                    Some(offset) => (&mut spoilt, "unknown", offset),
                    None => continue,
                };
                *count += 1;
                places += &format!("{label} {}", place(&files[index], &texts[index], offset));
            }
        }
        let all = bodies.iter().map(Vec::len).sum();
        let share = percent(all - unseen - spoilt, all);
        println!(
            "  {name}: {share:.2}% of {all} bodies are read whole; {spoilt} have an unknown node, \
             and {unseen} are not seen"
        );
        short.extend((share < TARGET).then_some(name));
    }
    list("structure-corpus.txt", &places)?;
    ensure!(short.is_empty(), "these are under {TARGET}%: {}", short.join(", "));
    Ok(())
}

fn is_seen(body: &Body, facts: &Facts) -> bool {
    match body.end {
        Some(end) => facts.of("body").contains(&(body.start, end)),
        None => facts.any_in("body", body.start..body.start + 1),
    }
}

/// The first unknown node between the braces, be it in an arm of an `#if` or in a `#define`.
fn unknown_in(body: &Body, facts: &Facts) -> Option<usize> {
    let &(start, end) = facts.of("body").range((body.start, 0)..).next()?;
    let &(offset, _) = facts.of("unknown").range((start, 0)..).next()?;
    // A closing brace that is missing is an unknown node at the very end.
    (offset < end || offset == end && body.end.is_none()).then_some(offset)
}

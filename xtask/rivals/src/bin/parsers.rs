//! `parsers LANGUAGE FILE...` prints the CPU seconds that warplight takes to lex and parse the files,
//! with the bodies of all functions and macros, and then those that tree-sitter-cuda takes.
//!
//! The two take turns on each file, and each has the least of its runs there. Both drop their trees.

use std::hint::black_box;
use std::{env, fs};

use anyhow::{Result, bail};
use cpu_time::ThreadTime;
use warplight_structure::Tree;
use warplight_syntax::Dialect;

const RUNS: usize = 3;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().collect();
    let [_, language, files @ ..] = &arguments[..] else {
        bail!("usage: parsers LANGUAGE FILE...");
    };
    let dialect: Dialect = language.parse()?;
    let mut tree_sitter = tree_sitter::Parser::new();
    tree_sitter.set_language(&tree_sitter_cuda::LANGUAGE.into())?;
    let (mut ours, mut theirs) = (0.0, 0.0);
    for file in files {
        let source = fs::read(file)?;
        // Bodies are parsed when they are first visited.
        ours += least_seconds(|| Tree::parse(&source[..], dialect).nodes().count());
        theirs += least_seconds(|| tree_sitter.parse(&source, None));
    }
    println!("{ours} {theirs}");
    Ok(())
}

/// The runs follow one another, since the first pays for tidying the heap after the other parser.
fn least_seconds<T>(mut parse: impl FnMut() -> T) -> f64 {
    let seconds = |_| {
        let start = ThreadTime::now();
        black_box(parse());
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(seconds).fold(f64::INFINITY, f64::min)
}

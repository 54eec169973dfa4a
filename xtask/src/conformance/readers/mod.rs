//! The readers of syntax files, judged by the programs that the files are for.

pub mod collections;
pub mod originals;
pub mod vim_keywords;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::{process, product};

/// A line of `audit --format json`.
#[derive(Deserialize)]
struct Finding {
    file: String,
    line: Option<usize>,
    name: String,
    finding: String,
    suggestion: Option<String>,
}

/// What an audit of `files` finds. It is an error if one cannot be read.
fn audit(warplight: &Path, files: &[PathBuf]) -> Result<Vec<Finding>> {
    product::records(Command::new(warplight).arg("audit").args(files))
}

/// The words that the product reads in `file`.
fn words(warplight: &Path, file: &Path) -> Result<BTreeSet<String>> {
    Ok(placed_words(warplight, file)?.into_iter().map(|(_, word)| word).collect())
}

/// Each of the [`words`], after the `FILE:LINE` at which it was read.
fn placed_words(warplight: &Path, file: &Path) -> Result<Vec<(String, String)>> {
    let table = process::stdout(Command::new(warplight).args(["audit", "--words"]).arg(file))?;
    let read = |row: &str| {
        let mut cells = row.split('\t').map(String::from);
        cells.next().zip(cells.next())
    };
    Ok(table.lines().filter_map(read).collect())
}

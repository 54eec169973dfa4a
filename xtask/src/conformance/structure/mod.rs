//! The parser of C and its kin, on real projects. It is met through programs in `xtask/rivals`.

pub mod clang;
pub mod corpus;
pub mod deletions;
mod device_functions;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::bench::peers;
use crate::corpus::Language;
use crate::{process, workspace};

/// The first offset of something, and the offset after its last.
type Span = (usize, usize);

/// What the parser or clang finds in one file, by kind.
#[derive(Default)]
struct Facts(BTreeMap<String, BTreeSet<Span>>);

impl Facts {
    /// The kind and the span that `line` begins with, and the rest of it.
    fn read(line: &str) -> Result<(&str, Span, &str)> {
        let mut fields = line.splitn(4, ' ');
        let mut next = || fields.next().with_context(|| format!("`{line}` is not a fact"));
        let (kind, span) = (next()?, (next()?.parse()?, next()?.parse()?));
        Ok((kind, span, fields.next().unwrap_or_default()))
    }

    fn add(&mut self, kind: &str, span: Span) {
        self.0.entry(kind.into()).or_default().insert(span);
    }

    fn of(&self, kind: &str) -> &BTreeSet<Span> {
        static NONE: BTreeSet<Span> = BTreeSet::new();
        self.0.get(kind).unwrap_or(&NONE)
    }

    /// Whether a fact of `kind` starts in `range`.
    fn any_in(&self, kind: &str, range: Range<usize>) -> bool {
        self.of(kind).range((range.start, 0)..(range.end, 0)).next().is_some()
    }
}

/// What `program` of `xtask/rivals` finds in each of `files`.
fn facts(program: &str, files: &[PathBuf], language: Language) -> Result<Vec<Facts>> {
    let list = tempfile::NamedTempFile::new()?;
    fs::write(&list, files.iter().map(|file| format!("{}\n", file.display())).collect::<String>())?;
    let mut parser = peers::rival(program)?;
    let printed = process::stdout(parser.arg(language.name()).stdin(File::open(&list)?))?;
    let mut all = Vec::new();
    for lines in printed.split_terminator("end\n") {
        let mut facts = Facts::default();
        for line in lines.lines() {
            let (kind, span, _) = Facts::read(line)?;
            facts.add(kind, span);
        }
        all.push(facts);
    }
    ensure!(all.len() == files.len(), "the parser read {} of {} files", all.len(), files.len());
    Ok(all)
}

/// Names the line of `file` that holds `offset`, and shows it.
fn place(file: &Path, text: &[u8], offset: usize) -> String {
    let number = text[..offset].iter().filter(|&&byte| byte == b'\n').count();
    let line = text.split(|&byte| byte == b'\n').nth(number).unwrap_or_default();
    let line = String::from_utf8_lossy(line.trim_ascii());
    format!("{}:{}: {line:.160}\n", file.display(), number + 1)
}

/// Keeps the `places` that count against a suite in the file `name` of `target`.
fn list(name: &str, places: &str) -> Result<()> {
    println!("  target/{name} lists what counts against the parser");
    Ok(fs::write(workspace::root().join("target").join(name), places)?)
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

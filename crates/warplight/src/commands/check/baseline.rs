//! The baseline: findings that a project puts up with, so that only new ones fail.
//!
//! A finding is known by its file, its rule and the text of its line, and not by the line's number
//! or its spacing. Users store this file, so every release reads version 1.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use warplight::Source;

use super::finding::Finding;
use crate::json::to_json;
use crate::{files, report};

const VERSION: u64 = 1;

pub struct Baseline {
    path: PathBuf,
    /// Where it really is. Its files are named from there.
    directory: PathBuf,
    files: BTreeMap<String, Vec<Known>>,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Known>,
}

#[derive(Deserialize, Serialize)]
struct Known {
    file: String,
    /// It is text, since a later release may have written it.
    rule: String,
    code: String,
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Self> {
        let mut baseline = Self::empty(path)?;
        let advice = || format!("{}: no such baseline; --write-baseline makes one", path.display());
        ensure!(path.exists(), advice());
        for known in read(path).with_context(|| path.display().to_string())? {
            baseline.files.entry(known.file.clone()).or_default().push(known);
        }
        Ok(baseline)
    }

    /// An empty baseline to be saved at `path`. If a file of another kind is there, this fails
    /// before any work is done.
    pub fn draft(path: &Path) -> Result<Self> {
        files::with_lock(path, || Self::stored(path))?;
        Self::empty(path)
    }

    /// What is at `path` now, but for the files that are gone.
    fn stored(path: &Path) -> Result<Self> {
        let has_contents = fs::metadata(path).is_ok_and(|it| it.len() > 0);
        let mut stored = if has_contents { Self::load(path)? } else { Self::empty(path)? };
        stored.files.retain(|file, _| stored.directory.join(file).exists());
        Ok(stored)
    }

    fn empty(path: &Path) -> Result<Self> {
        let directory = real(&path::absolute(path)?).with_file_name("");
        Ok(Self { path: path.into(), directory, files: BTreeMap::new() })
    }

    /// Drops the `findings` of the file at `path` that are known. Each record excuses one.
    pub fn keep_new(&self, path: &Path, findings: &mut Vec<Finding>) {
        if findings.is_empty() {
            return;
        }
        let bare = |code: &str| code.split_whitespace().collect::<String>();
        let mut excuses = HashMap::<_, usize>::new();
        for Known { rule, code, .. } in self.files.get(&self.name_of(path)).into_iter().flatten() {
            *excuses.entry((rule.as_str(), bare(code))).or_default() += 1;
        }
        findings.retain(|finding| !excuse(&mut excuses, finding, bare(&finding.line.concat())));

        // A line in a code page may have been recorded as if it were in another, as release 0.1.0
        // did. Such a record still has the line's ASCII bytes.
        let ascii = |code: &str| code.replace(|it: char| !it.is_ascii_graphic(), "");
        let mut garbled = HashMap::<_, usize>::new();
        for ((rule, code), left) in excuses {
            *garbled.entry((rule, ascii(&code))).or_default() += left;
        }
        findings.retain(|finding| {
            let line = finding.undecoded_line.as_deref();
            !line.is_some_and(|line| excuse(&mut garbled, finding, ascii(line)))
        });
    }

    /// Makes `findings` all that is known of the file at `path`.
    pub fn record(&mut self, path: &Path, findings: &[Finding]) {
        let file = self.name_of(path);
        let known = |finding: &Finding| Known {
            file: file.clone(),
            rule: finding.diagnostic.rule.name().into(),
            code: finding.line.concat().split_whitespace().collect::<Vec<_>>().join(" "),
        };
        self.files.insert(file.clone(), findings.iter().map(known).collect());
    }

    /// Adds what was recorded to the stored baseline, which keeps what it has on other files. It is
    /// read only now, since other runs may have saved theirs meanwhile.
    pub fn save(&mut self) -> Result<()> {
        files::with_lock(&self.path, || {
            let mut stored = Self::stored(&self.path)?;
            stored.files.append(&mut self.files);
            stored.write()
        })
    }

    /// Writes a finding a line, in order, so that the file merges well.
    fn write(&self) -> Result<()> {
        let line = |known| Ok(format!("\n    {}", to_json(known)?));
        let lines: Vec<String> = self.files.values().flatten().map(line).collect::<Result<_>>()?;
        let findings = lines.join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{findings}\n  ]\n}}\n");
        files::save(&self.path, text.as_bytes())?;
        let findings = report::counted(lines.len(), "finding");
        report::note(&format!("recorded {findings} in {}", self.path.display()));
        Ok(())
    }

    /// The way from the baseline to `path`, spelt alike on every system.
    fn name_of(&self, path: &Path) -> String {
        let path = real(path);
        let shared = path.components().zip(self.directory.components()).take_while(|(a, b)| a == b);
        let shared = shared.count();
        let up = self.directory.components().skip(shared).map(|_| Component::ParentDir);
        let parts = up.chain(path.components().skip(shared));
        parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

/// Uses up one of `excuses` for `finding`, whose line is `code`, if there is one.
fn excuse(excuses: &mut HashMap<(&str, String), usize>, finding: &Finding, code: String) -> bool {
    let left = excuses.get_mut(&(finding.diagnostic.rule.name(), code));
    left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}

fn read(path: &Path) -> Result<Vec<Known>> {
    const WRONG: &str = "not a baseline";
    let source = Source::read(fs::File::open(path)?, 0)?;
    let stored: serde_json::Value = serde_json::from_str(&source.text()).context(WRONG)?;
    let version = stored["version"]
        .as_u64()
        .context("not a baseline: it has no whole number as `version`")?;
    ensure!(
        version <= VERSION,
        "this release reads baselines up to version {VERSION}, not {version}; upgrade warplight"
    );
    Ok(Stored::deserialize(stored).context(WRONG)?.findings)
}

/// `path` with the links to its directory followed, so that one tree has one set of names.
fn real(path: &Path) -> PathBuf {
    let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| path.into())
}

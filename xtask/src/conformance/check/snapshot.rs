//! The warnings on a real project, held to a list that has been reviewed.
//!
//! A new warning fails the suite until somebody has read the code that it is about. So does a lost one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::product::Finding;
use crate::workspace;

/// The variable that asks for the list to be written anew.
const UPDATE: &str = "UPDATE_SNAPSHOTS";

/// A line for each file, rule and message among `warnings`, with the lines that have it.
pub fn lines(root: &Path, warnings: &[Finding]) -> Vec<String> {
    let key = |it: &Finding| {
        let file = Path::new(&it.file).strip_prefix(root).unwrap_or(it.file.as_ref());
        (file.display().to_string(), format!("{} [{}]", it.message, it.rule))
    };
    let mut all: Vec<_> = warnings.iter().map(|it| (key(it), it.line)).collect();
    all.sort();
    let describe = |same: &[((String, String), usize)]| {
        let ((file, message), _) = &same[0];
        let numbers: Vec<String> = same.iter().map(|(_, line)| line.to_string()).collect();
        format!("{file}:{}: {message}", numbers.join(","))
    };
    all.chunk_by(|a, b| a.0 == b.0).map(describe).collect()
}

/// How the `sections`, each a title and its lines, differ from the list called `name`.
pub fn differences(name: &str, sections: &[(&str, Vec<String>)]) -> Result<Vec<String>> {
    let path = workspace::root().join(format!("xtask/snapshots/{name}.txt"));
    let section = |(title, lines): &(&str, Vec<String>)| {
        lines.iter().fold(format!("# {title}\n"), |text, line| text + line + "\n")
    };
    let found: String = sections.iter().map(section).collect();
    if std::env::var_os(UPDATE).is_some() {
        fs::write(&path, &found)?;
    }
    let reviewed = workspace::read(&path)?;
    let (found, reviewed) = (with_titles(&found), with_titles(&reviewed));
    let tell = |what, (title, line): &(&str, &str)| format!("{what} with {title}: {line}");
    let new = found.difference(&reviewed).map(|it| tell("new", it));
    let mut all: Vec<_> =
        new.chain(reviewed.difference(&found).map(|it| tell("lost", it))).collect();
    if !all.is_empty() {
        all.push(format!("if each is right, run the suite again with {UPDATE}=1"));
    }
    Ok(all)
}

fn with_titles(text: &str) -> BTreeSet<(&str, &str)> {
    let mut title = "";
    let entry = |line| {
        title = str::strip_prefix(line, "# ").unwrap_or(title);
        (title, line)
    };
    text.lines().map(entry).collect()
}

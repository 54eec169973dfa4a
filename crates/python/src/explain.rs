//! The catalog as a reference.

use pyo3::prelude::*;
use warplight::catalog::{self, Successor};
use warplight_explain::{Subject, lookup};

/// The fields of `warplight.Entry`.
#[derive(IntoPyObject)]
pub struct Entry {
    name: &'static str,
    api: &'static str,
    kind: &'static str,
    scope: Option<&'static str>,
    header: Option<&'static str>,
    since: Option<String>,
    deprecated: Option<String>,
    removed: Option<String>,
    successor: Option<&'static str>,
    summary: Option<&'static str>,
    signatures: Vec<String>,
}

/// The entries that `name` stands for, and what `warplight explain` prints of each subject.
#[pyfunction]
pub fn explain(name: &str) -> (Vec<Entry>, Vec<String>) {
    let subjects = lookup(name);
    let articles = subjects.iter().map(|subject| subject.article().to_string());
    (subjects.iter().flat_map(entries).collect(), articles.collect())
}

#[pyfunction]
pub fn suggestions(name: &str) -> Vec<String> {
    warplight_explain::suggestions(name)
}

fn entries(subject: &Subject) -> impl Iterator<Item = Entry> {
    // Those of an opcode belong to its first part, the instruction.
    let mut declarations = subject.article().declarations;
    subject.entries().iter().map(move |entry| Entry {
        name: entry.name,
        api: entry.api.name(),
        kind: entry.kind.name(),
        scope: entry.scope,
        header: entry.header,
        since: entry.since.map(|since| since.to_string()),
        deprecated: entry.deprecated.map(|since| since.to_string()),
        removed: entry.removed.map(|version| version.to_string()),
        successor: entry.successor.and_then(Successor::text),
        summary: catalog::summary(entry),
        signatures: declarations.drain(..).map(|declaration| declaration.code).collect(),
    })
}

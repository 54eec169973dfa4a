//! `warplight explain`: what a name is.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use warplight::catalog::{self, Entry};
use warplight_check::Rule;
use warplight_explain::{Subject, lookup, suggestions};

use super::names::Record;
use crate::files::CANNOT_WRITE;
use crate::json::write_record;
use crate::report::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A name, as in `cuCtxCreate`, `cg::this_grid`, `cudaDeviceProp.clockRate` or
    /// `cp.async.ca.shared.global`, or a rule of `check`, as in `removed-name`
    name: String,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// One object a line for each entry, or each part of an opcode
    Json,
}

pub fn run(Args { name, format }: &Args) -> Result<Status> {
    if let Ok(rule) = name.parse() {
        write_rule(rule, *format, &mut terminal::stdout()).context(CANNOT_WRITE)?;
        return Ok(Status::Success);
    }
    let subjects = lookup(name);
    if subjects.is_empty() {
        // No name in the catalog has a hyphen.
        if name.contains('-') && !name.contains("->") {
            name.parse::<Rule>()?;
        }
        match &suggestions(name)[..] {
            [] => bail!("`{name}` is not in the catalog; `warplight names` lists what is"),
            near => bail!("`{name}` is not in the catalog; did you mean {}?", near.join(", ")),
        }
    }
    write(&subjects, *format, &mut terminal::stdout()).context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

fn write(subjects: &[Subject], format: Format, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Text => {
            let articles: Vec<_> = subjects.iter().map(|it| it.article().to_string()).collect();
            out.write_all(articles.join("\n").as_bytes())?;
        }
        Format::Json => {
            subjects.iter().flat_map(records).try_for_each(|it| write_record(&it, out))?;
        }
    }
    out.flush()
}

fn write_rule(rule: Rule, format: Format, out: &mut impl Write) -> io::Result<()> {
    let (name, summary, description) = (rule.name(), rule.summary(), rule.description());
    match format {
        Format::Text => {
            writeln!(out, "{name}: a rule of `warplight check`\n{summary}\n")?;
            let mut is_code = false;
            for line in description.lines() {
                match (line.starts_with("```"), is_code) {
                    (true, _) => is_code = !is_code,
                    (_, true) => writeln!(out, "    {line}")?,
                    _ => writeln!(out, "{}", wrapped(line))?,
                }
            }
        }
        Format::Json => {
            let record =
                serde_json::json!({ "rule": name, "summary": summary, "description": description });
            write_record(&record, out)?;
        }
    }
    out.flush()
}

fn wrapped(paragraph: &str) -> String {
    const WIDTH: usize = 80;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// An entry with its depth, as scripts see it.
#[derive(Serialize)]
struct FullRecord {
    #[serde(flatten)]
    entry: Record,
    summary: Option<&'static str>,
    signatures: Vec<SignatureRecord>,
    /// Where ptxas accepts the opcode that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forms: Vec<FormRecord>,
}

#[derive(Serialize)]
struct SignatureRecord {
    declaration: &'static str,
    since: Option<String>,
    deprecated: Option<String>,
    removed: Option<String>,
}

#[derive(Serialize)]
struct FormRecord {
    form: String,
    accepted: String,
}

fn records(subject: &Subject) -> Vec<FullRecord> {
    let mut records: Vec<FullRecord> = subject.entries().iter().map(FullRecord::from).collect();
    if let (Subject::Opcode(opcode), [instruction, ..]) = (subject, &mut records[..]) {
        instruction.accepted = opcode.support().ok().map(|support| support.accepted.to_string());
        instruction.forms.extend(opcode.forms().iter().map(|form| FormRecord {
            form: form.to_string(),
            accepted: form.support.accepted.to_string(),
        }));
    }
    records
}

impl From<&Entry> for FullRecord {
    fn from(entry: &Entry) -> Self {
        let signatures = catalog::signatures(entry).map(|signature| SignatureRecord {
            declaration: signature.declaration,
            since: signature.since.map(|since| since.to_string()),
            deprecated: signature.deprecated.map(|since| since.to_string()),
            removed: signature.removed.map(|version| version.to_string()),
        });
        Self {
            entry: entry.into(),
            summary: catalog::summary(entry),
            signatures: signatures.collect(),
            accepted: None,
            forms: Vec::new(),
        }
    }
}

//! `warplight names`: the catalog, one entry a line.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use warplight::catalog::{self, Api, ApiSet, Entry, ParseError, Successor};

use crate::files::CANNOT_WRITE;
use crate::json::write_record;
use crate::report::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Only this API, or those that begin so: `ptx`, `cuda`, `opencl-host`
    #[arg(long, value_name = "PREFIX", value_parser = apis_beginning)]
    api: Option<ApiSet>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Tsv)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Name, API, kind, since, deprecated, removed, successor and scope, between tabs
    Tsv,
    /// One object a line
    Json,
}

pub fn run(args: &Args) -> Result<Status> {
    list(args, &mut terminal::stdout()).context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

fn list(args: &Args, out: &mut impl Write) -> io::Result<()> {
    let wanted = |entry: &Entry| args.api.is_none_or(|apis| apis.contains(entry.api));
    for record in catalog::entries().filter(wanted).map(|entry| Record::from(&entry)) {
        match args.format {
            Format::Tsv => writeln!(out, "{}", record.cells().join("\t"))?,
            Format::Json => write_record(&record, out)?,
        }
    }
    out.flush()
}

/// A whole name means that API alone, or `cub` could not be had without `cublas`.
fn apis_beginning(prefix: &str) -> Result<ApiSet, ParseError> {
    let prefix = prefix.to_ascii_lowercase();
    prefix.parse().map(|api| ApiSet::EMPTY.with(api)).or_else(|unknown| {
        let apis = Api::ALL.iter().copied().filter(|api| api.name().starts_with(&prefix));
        Some(apis.collect()).filter(|&apis| apis != ApiSet::EMPTY).ok_or(unknown)
    })
}

/// An entry as scripts see it.
#[derive(Serialize)]
pub struct Record {
    name: &'static str,
    api: &'static str,
    kind: &'static str,
    since: Option<String>,
    deprecated: Option<String>,
    removed: Option<String>,
    successor: Option<&'static str>,
    successor_kind: Option<&'static str>,
    scope: Option<&'static str>,
    header: Option<&'static str>,
    architectures: Option<String>,
    requires: Option<&'static str>,
}

impl Record {
    fn cells(&self) -> [&str; 8] {
        [
            Some(self.name),
            Some(self.api),
            Some(self.kind),
            self.since.as_deref(),
            self.deprecated.as_deref(),
            self.removed.as_deref(),
            self.successor,
            self.scope,
        ]
        .map(Option::unwrap_or_default)
    }
}

impl From<&Entry> for Record {
    fn from(entry: &Entry) -> Self {
        let successor = entry.successor.map(|successor| match successor {
            Successor::Rename(name) => (name, "rename"),
            Successor::Rewrite(advice) => (advice, "rewrite"),
            _ => ("none", "none"),
        });
        let (successor, successor_kind) = successor.unzip();
        Self {
            name: entry.name,
            api: entry.api.name(),
            kind: entry.kind.name(),
            since: entry.since.map(|since| since.to_string()),
            deprecated: entry.deprecated.map(|since| since.to_string()),
            removed: entry.removed.map(|version| version.to_string()),
            successor,
            successor_kind,
            scope: entry.scope,
            header: entry.header,
            architectures: entry.architectures.map(|range| range.to_string()),
            requires: entry.requires,
        }
    }
}

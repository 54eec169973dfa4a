//! `warplight changes`: what differs between two versions of an API.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use warplight_explain::{Change, Family, changes};

use super::names::Record;
use crate::files::CANNOT_WRITE;
use crate::json::write_record;
use crate::report::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// `cuda`, `opencl`, `openshmem`, `ptx`, or any one API, such as `cub` or `cuda-driver`
    api: Family,
    /// The version that you have
    from: String,
    /// The version that you move to
    to: String,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// For release notes and issues
    #[value(alias = "md")]
    Markdown,
    /// One object a line
    Json,
}

pub fn run(args: &Args) -> Result<Status> {
    let (from, to) = (args.api.version(&args.from)?, args.api.version(&args.to)?);
    let changes = changes(args.api, from, to);
    let title = format!("{} {from} to {to}: {}", args.api.product(), tally(&changes));
    let out = &mut terminal::stdout();
    let written = match args.format {
        Format::Text => write_text(&title, &changes, out),
        Format::Markdown => write_markdown(&title, &changes, out),
        Format::Json => write_json(&changes, out),
    };
    written.and_then(|()| out.flush()).context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

fn sections(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    changes.chunk_by(|a, b| a.verdict == b.verdict)
}

fn heading(section: &[Change]) -> String {
    let (initial, rest) = section[0].verdict.name().split_at(1);
    initial.to_uppercase() + rest
}

fn tally(changes: &[Change]) -> String {
    let counts =
        sections(changes).map(|section| format!("{} {}", section.len(), section[0].verdict));
    counts.reduce(|a, b| format!("{a}, {b}")).unwrap_or("no changes".to_owned())
}

fn write_text(title: &str, changes: &[Change], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{title}")?;
    for section in sections(changes) {
        writeln!(out, "\n{}", heading(section))?;
        for Change { entry, details, .. } in section {
            writeln!(out, "    {} ({}, {})", entry.qualified_name(), entry.kind, entry.api)?;
            details.iter().try_for_each(|detail| writeln!(out, "        {detail}"))?;
        }
    }
    Ok(())
}

fn write_markdown(title: &str, changes: &[Change], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "# {title}")?;
    for section in sections(changes) {
        writeln!(out, "\n## {}\n", heading(section))?;
        section.iter().try_for_each(|change| writeln!(out, "{}", change.markdown()))?;
    }
    Ok(())
}

fn write_json(changes: &[Change], out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct ChangeRecord<'a> {
        change: &'static str,
        #[serde(flatten)]
        entry: Record,
        details: &'a [String],
    }
    for Change { entry, verdict, details, .. } in changes {
        let record = ChangeRecord { change: verdict.name(), entry: entry.into(), details };
        write_record(&record, out)?;
    }
    Ok(())
}

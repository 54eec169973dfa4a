//! `warplight needs`: the lowest `.version` and the targets that a PTX module needs.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::json;
use warplight::Language;
use warplight_check::PtxNeeds;
use warplight_text::inert;

use crate::files::{self, Wanted};
use crate::json::write_record;
use crate::report::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// PTX files, or directories that hold them; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// One object a line for each file
    Json,
}

pub fn run(args: &Args) -> Result<Status> {
    files::for_each(&args.paths, Wanted::Code, &mut terminal::stdout_while_read(), |file, out| {
        match file.language() {
            Language::Ptx => {}
            _ if !file.input.is_named() => return Ok(()),
            _ => bail!("not a PTX module; for inline PTX, use `check` with `--arch` and `--cuda`"),
        }
        let (name, text) = (file.input.name(), file.source.bytes());
        let needs = PtxNeeds::of(text)
            .map_err(|fault| anyhow!("line {}: {}", line(text, fault.span.start), fault.message))?;
        Ok(match args.format {
            Format::Text => write_text(&inert(&name), text, &needs, out),
            Format::Json => write_json(&name, text, &needs, out),
        }?)
    })
}

fn write_text(name: &str, text: &[u8], needs: &PtxNeeds, out: &mut dyn Write) -> io::Result<()> {
    match needs.version() {
        Some(_) => writeln!(out, "{name}: {}", needs.gate)?,
        None => writeln!(out, "{name}: no version and target has all that it uses")?,
    }
    needs.reasons.iter().try_for_each(|it| {
        writeln!(out, "    line {}: `{}` needs {}", line(text, it.span.start), it.name, it.gate)
    })
}

fn write_json(name: &str, text: &[u8], needs: &PtxNeeds, out: &mut dyn Write) -> io::Result<()> {
    let targets = needs
        .targets()
        .map(|(it, first)| json!({ "target": it.name(), "version": first.to_string() }));
    let reasons = needs.reasons.iter().map(|it| {
        json!({ "line": line(text, it.span.start), "name": it.name, "needs": it.gate.to_string() })
    });
    let record = json!({
        "file": name,
        "version": needs.version().map(|version| version.to_string()),
        "targets": targets.collect::<Vec<_>>(),
        "reasons": reasons.collect::<Vec<_>>(),
    });
    write_record(&record, out)
}

fn line(text: &[u8], offset: usize) -> usize {
    let newline = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text[..offset].iter().filter(|&&byte| byte == newline).count() + 1
}

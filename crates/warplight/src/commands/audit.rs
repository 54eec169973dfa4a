//! `warplight audit`: what is wrong with a syntax file, and what it lacks.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use warplight_packs::audit::{Audit, Coverage, Fault, MAX_STRANGERS, audit};
use warplight_packs::{Group, Mention};
use warplight_text::{inert, inert_path};

use crate::files::CANNOT_WRITE;
use crate::json::write_record;
use crate::report::{self, Status};
use crate::syntax_file::SyntaxFile;
use crate::terminal;

const VERSIONS_PER_LINE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Vim syntax files, TextMate grammars, TextPad .syn files or Monkeytype lists
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// List the names that a file lacks, as JSON always does
    #[arg(long)]
    missing: bool,
    /// List the words that were read, in place of auditing them
    #[arg(long, conflicts_with = "missing")]
    words: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line for each finding, then the coverage of each API
    Text,
    /// One object a line
    Json,
}

/// A finding as scripts see it.
#[derive(Serialize)]
struct FindingRecord<'a> {
    file: String,
    line: Option<usize>,
    name: &'a str,
    finding: &'a str,
    suggestion: Option<&'a str>,
    api: Option<&'a str>,
}

/// A word as scripts see it.
#[derive(Serialize)]
struct WordRecord<'a> {
    file: &'a str,
    line: usize,
    name: &'a str,
    group: &'a str,
    class: &'a str,
    deprecated: bool,
    ignore_case: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (mut out, mut status) = (terminal::stdout_while_read(), Status::Success);
    for path in &args.paths {
        let outcome = match SyntaxFile::read(path) {
            Ok(file) => examine(args, &file, &mut out).context(CANNOT_WRITE)?,
            Err(error) => report::failure(&error),
        };
        status = status.max(outcome);
    }
    Ok(status)
}

fn examine(args: &Args, file: &SyntaxFile, out: &mut impl Write) -> io::Result<Status> {
    file.report_omissions();
    if args.words {
        return write_words(args.format, file, out)
            .and_then(|()| out.flush())
            .map(|()| Status::Success);
    }
    let audit = audit(&file.import);
    match args.format {
        Format::Text => write_text(file, &audit, args.missing, out)?,
        Format::Json => write_json(file, &audit, out)?,
    }
    out.flush()?;
    if audit.unjudged > 0 {
        let (name, count) = (file.path.display(), audit.unjudged);
        report::note(&format!(
            "{name}: did not judge {count} names outside the catalog: the limit is {MAX_STRANGERS}"
        ));
    }
    let has_mistake = audit.findings.iter().any(|finding| finding.fault.is_mistake());
    Ok(if has_mistake { Status::Findings } else { Status::Success })
}

fn write_text(
    file: &SyntaxFile,
    audit: &Audit,
    missing: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    for finding in &audit.findings {
        let (name, line) = (file.name_of(&finding.place), finding.place.line);
        writeln!(out, "{}:{line}: {}: {}", inert(&name), finding.fault, finding.message)?;
    }
    let name = inert_path(&file.path);
    if missing {
        for entry in audit.coverage.iter().flat_map(|coverage| &coverage.missing) {
            let since = entry.since.map(|since| format!(" {since}")).unwrap_or_default();
            writeln!(out, "{name}: missing: `{}` ({}{since})", entry.qualified_name(), entry.api)?;
        }
    }

    let count = |fault| audit.findings.iter().filter(|finding| finding.fault == fault).count();
    let counts = Fault::ALL.iter().map(|&fault| (count(fault), fault.name()));
    let counts = counts.chain([(audit.foreign, "in no API and not judged wrong")]);
    write!(out, "{name}: {} words", file.import.mentions.len())?;
    for (count, what) in counts.filter(|&(count, _)| count > 0) {
        write!(out, ", {count} {what}")?;
    }
    writeln!(out)?;
    for (source, mentions) in &audit.extensions {
        let (count, Mention { word, place, .. }) = (mentions.len(), &mentions[0]);
        let example = format!("such as `{word}` on line {}", place.line);
        writeln!(out, "  outside the core specification ({source}): {count}, {example}")?;
    }
    if audit.coverage.is_empty() {
        writeln!(out, "  It is about none of the APIs in the catalog.")?;
    }
    audit.coverage.iter().try_for_each(|coverage| write_coverage(coverage, out))
}

fn write_coverage(coverage: &Coverage, out: &mut impl Write) -> io::Result<()> {
    match coverage.missing.len() {
        0 => writeln!(out, "  {}: has every current name", coverage.api)?,
        count => writeln!(out, "  {}: lacks {count} of the current names", coverage.api)?,
    }
    for versions in coverage.versions.chunks(VERSIONS_PER_LINE) {
        let cells = versions.iter().map(|it| {
            // Rounded down, so that 100% is all.
            let (version, percent) = (it.version.to_string(), 100 * it.present / it.total);
            format!("{version:>6} {percent:>3}% {:<10}", format!("of {}", it.total))
        });
        writeln!(out, "  {}", String::from_iter(cells).trim_end())?;
    }
    Ok(())
}

fn write_json(file: &SyntaxFile, audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    let findings = audit.findings.iter().map(|finding| FindingRecord {
        file: file.name_of(&finding.place),
        line: Some(finding.place.line),
        name: &finding.name,
        finding: finding.fault.name(),
        suggestion: finding.suggestion.as_deref(),
        api: finding.api.map(|api| api.name()),
    });
    let missing = audit.coverage.iter().flat_map(|it| &it.missing).map(|entry| FindingRecord {
        file: file.path.display().to_string(),
        line: None,
        name: entry.name,
        finding: "missing",
        suggestion: None,
        api: Some(entry.api.name()),
    });
    findings.chain(missing).try_for_each(|record| write_record(&record, out))
}

fn write_words(format: Format, file: &SyntaxFile, out: &mut impl Write) -> io::Result<()> {
    let import = &file.import;
    for mentions in import.mentions.chunk_by(|a, b| a.place.file == b.place.file) {
        let file = &*file.name_of(&mentions[0].place);
        let shown = inert(file).to_string();
        for mention in mentions {
            let Group { name: group, class, deprecated, ignore_case, .. } =
                import.group_of(mention);
            let (line, name, class) = (mention.place.line, &*mention.word, class.name());
            let (deprecated, ignore_case) = (*deprecated, *ignore_case);
            let record = WordRecord { file, line, name, group, class, deprecated, ignore_case };
            match format {
                Format::Text => writeln!(out, "{shown}:{line}\t{name}\t{group}\t{class}")?,
                Format::Json => write_record(&record, out)?,
            }
        }
    }
    Ok(())
}

//! The ways of printing a finding. None lets a file's text command a terminal or a CI runner.

mod fingerprint;
mod root;
mod sarif;
mod snippet;

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::Path;

use fingerprint::Fingerprints;
pub use sarif::write_log;
use serde::Serialize;
use warplight_check::Diagnostic;
use warplight_text::{inert, inert_lines};

use super::finding::Finding;
use crate::files::STDIN;
use crate::json::to_json;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Snippets with hints, as a compiler prints them, and a summary
    Text,
    /// One line a finding
    Short,
    /// One object a line
    Json,
    /// A SARIF 2.1.0 log, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub struct Printer {
    format: Format,
    pub has_color: bool,
}

impl Printer {
    pub fn new(format: Format, has_color: bool) -> Self {
        Self { format, has_color }
    }

    /// Writes the `findings` in `text`, the file that is called `name` and is at the absolute `path`.
    pub fn write(
        &self,
        name: &str,
        path: &Path,
        text: &[u8],
        findings: &[Finding],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let from_root = LazyCell::new(|| {
            (name != STDIN).then(|| root::from_root(path)).flatten().unwrap_or_else(|| name.into())
        });
        let fingerprints = LazyCell::new(|| Fingerprints::new(text));
        findings.iter().try_for_each(|finding| {
            let mut text = match self.format {
                Format::Text => snippet::render(name, finding, self.has_color),
                Format::Short => short(name, finding),
                Format::Json => to_json(&Record::new(name, finding))?,
                Format::Sarif => to_json(&sarif::result(&from_root, finding, &fingerprints))?,
                Format::Github => annotation(&from_root, finding),
            };
            text.push('\n');
            out.write_all(text.as_bytes())
        })
    }
}

fn short(name: &str, Finding { diagnostic, start, .. }: &Finding) -> String {
    let Diagnostic { rule, severity, message, .. } = diagnostic;
    inert(&format!("{name}:{}:{}: {severity}: {message} [{rule}]", start.line, start.column)).into()
}

fn annotation(name: &str, Finding { diagnostic, start, end, .. }: &Finding) -> String {
    let Diagnostic { rule, severity, message, help, .. } = diagnostic;
    let escaped = |text: &str| inert_lines(text).replace('%', "%25").replace('\n', "%0A");
    let file = escaped(name).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line.
    let place = match start.line == end.line {
        true => format!("line={},col={},endColumn={}", start.line, start.column, end.column),
        false => format!("line={},endLine={}", start.line, end.line),
    };
    let help = help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    format!(
        "::{severity} file={file},{place},title={rule}::{}",
        escaped(&format!("{message}{help}"))
    )
}

#[derive(Serialize)]
struct Record<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    start: usize,
    end: usize,
    rule: &'static str,
    severity: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    fix: Option<FixRecord<'a>>,
}

#[derive(Serialize)]
struct FixRecord<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

impl<'a> Record<'a> {
    fn new(file: &'a str, finding: &Finding<'a>) -> Self {
        let Finding { diagnostic, start, end, file_span, fix_span, .. } = finding;
        let fix = diagnostic.replacement().zip(fix_span.as_ref());
        Self {
            file,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            start: file_span.start,
            end: file_span.end,
            rule: diagnostic.rule.name(),
            severity: diagnostic.severity.name(),
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            fix: fix.map(|(fix, span)| FixRecord {
                start: span.start,
                end: span.end,
                text: &fix.text,
            }),
        }
    }
}

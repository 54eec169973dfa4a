//! The checker's findings, as the protocol's diagnostics.

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticSeverity, DiagnosticTag, Message, Position, Range,
};
use warplight_check::{self as check, Headers, Rule, Severity};

use crate::client::Client;
use crate::document::Document;
use crate::project::Fault;

/// The most findings that are shown in one document. Editors slow down under more.
const MAX_SHOWN: usize = 1000;

pub fn diagnostics(document: &Document, headers: &Headers, client: &Client) -> Vec<Diagnostic> {
    let report = document.report(headers);
    let (shown, rest) = report.diagnostics.split_at(report.diagnostics.len().min(MAX_SHOWN));
    let mut diagnostics: Vec<_> =
        shown.iter().map(|finding| of_finding(document, finding, client)).collect();
    if let Some(next) = rest.first() {
        let message =
            format!("{} more findings from here on; `warplight check` lists all", rest.len());
        let range = document.text.range(next.span.clone());
        diagnostics.push(new(range, DiagnosticSeverity::Information, message));
    }
    if let Some(limit) = report.passed_limit {
        let message = format!("not checked: the file is larger than the limit of {limit}");
        diagnostics.push(new(Range::default(), DiagnosticSeverity::Information, message));
    }
    diagnostics
}

pub fn of_finding(document: &Document, finding: &check::Diagnostic, client: &Client) -> Diagnostic {
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::Error,
        _ => DiagnosticSeverity::Warning,
    };
    let lines = finding.message.lines().chain(finding.help.iter().flat_map(|help| help.lines()));
    let message = lines.map(warplight_text::inert).collect::<Vec<_>>().join("\n");
    let is_deprecation =
        matches!(finding.rule, Rule::DeprecatedName | Rule::DeprecatedCall | Rule::PtxDeprecated);
    Diagnostic {
        code: Some(Code::String(finding.rule.name().into())),
        tags: (is_deprecation && client.takes_diagnostic_tags)
            .then(|| vec![DiagnosticTag::Deprecated]),
        ..new(document.text.range(finding.span.clone()), severity, message)
    }
}

/// A fault in `warplight.toml`, over its whole line.
pub fn of_fault(fault: &Fault) -> Diagnostic {
    let line = fault.line.unwrap_or(1).saturating_sub(1) as u32;
    let range = Range { start: Position::new(line, 0), end: Position::new(line + 1, 0) };
    new(range, DiagnosticSeverity::Error, warplight_text::inert(&fault.message).into())
}

fn new(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("warplight".into()),
        message: Message::String(message),
        code: None,
        code_description: None,
        tags: None,
        related_information: None,
        data: None,
    }
}

//! SARIF 2.1.0, the format of code-scanning services.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Value, json};
use warplight_check::{Diagnostic, Rule};

use super::{Finding, Fingerprints};
use crate::json::to_json;
use crate::report;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub rejects a whole log that has more results in a run.
const MAX_RESULTS: usize = 25_000;

/// Writes the log around `results`, which has one [`result`] a line.
pub fn write_log(results: &[u8], is_complete: bool, out: &mut dyn Write) -> io::Result<()> {
    let describe = |rule: &Rule| {
        json!({
            "id": rule.name(),
            "shortDescription": { "text": rule.summary() },
            "fullDescription": { "text": rule.description().lines().next() },
            "help": { "text": rule.description(), "markdown": rule.description() },
        })
    };
    let rules: Vec<Value> = Rule::ALL.iter().map(describe).collect();
    let driver =
        json!({ "name": "warplight", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    // A file and a link to it have the same results.
    let mut seen = HashSet::new();
    let results = results.split_inclusive(|&byte| byte == b'\n').filter(|&it| seen.insert(it));
    let mut results: Vec<&[u8]> = results.collect();
    let mut invocation = json!({ "executionSuccessful": is_complete });
    if let Some(notice) = keep_gravest(&mut results) {
        report::note(&notice);
        invocation["toolExecutionNotifications"] =
            json!([{ "level": "warning", "message": { "text": notice } }]);
    }
    write!(
        out,
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{{"driver":{}}},"invocations":[{invocation}],"columnKind":"unicodeCodePoints","results":["#,
        to_json(&driver)?
    )?;
    for (index, result) in results.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(result.trim_ascii_end())?;
    }
    out.write_all(b"\n]}]}\n")
}

/// Cuts `results` down to the limit, with errors before warnings, and says so if any had to go.
fn keep_gravest(results: &mut Vec<&[u8]>) -> Option<String> {
    let found = results.len();
    (found > MAX_RESULTS).then(|| {
        let is_error =
            |result| serde_json::from_slice::<Value>(result).is_ok_and(|it| it["level"] == "error");
        results.sort_by_cached_key(|&result| !is_error(result));
        results.truncate(MAX_RESULTS);
        format!(
            "the log has {MAX_RESULTS} of {found} findings, errors first, because GitHub takes no \
             more; --format json gives them all"
        )
    })
}

pub fn result(name: &str, finding: &Finding, fingerprints: &Fingerprints) -> Value {
    let Finding { diagnostic, start, end, .. } = finding;
    let Diagnostic { rule, severity, message, help, span, .. } = diagnostic;
    let artifact = json!({ "uri": uri(name) });
    let region = json!({
        "startLine": start.line, "startColumn": start.column,
        "endLine": end.line, "endColumn": end.column,
    });
    let text = help.as_ref().map_or(message.clone(), |help| format!("{message}\nhelp: {help}"));
    // Braces would be placeholders, and square brackets links.
    let text = text.replace('{', "{{").replace('}', "}}").replace("](", "\\](");
    let mut result = json!({
        "ruleId": rule.name(),
        "ruleIndex": Rule::ALL.iter().position(|it| it == rule),
        "level": severity.name(),
        "message": { "text": text },
        "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": region } }],
        "partialFingerprints": fingerprints.of(finding),
    });
    if let Some(fix) = diagnostic.replacement().filter(|fix| fix.span == *span) {
        let replacement =
            json!({ "deletedRegion": region, "insertedContent": { "text": fix.text } });
        result["fixes"] = json!([{
            "description": { "text": format!("Use `{}`", fix.text) },
            "artifactChanges": [{ "artifactLocation": artifact, "replacements": [replacement] }],
        }]);
    }
    result
}

fn uri(name: &str) -> String {
    let is_absolute = Path::new(name).is_absolute();
    let encode = |byte: u8| match char::from(byte) {
        MAIN_SEPARATOR => "/".into(),
        ':' if is_absolute => ":".into(),
        it if it.is_ascii_alphanumeric() || "/-._~".contains(it) => it.into(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = name.bytes().map(encode).collect();
    if is_absolute { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}

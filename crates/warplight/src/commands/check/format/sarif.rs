//! SARIF 2.1.0, the format of code-scanning services.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use serde_json::{Value, json};
use warplight_check::{Diagnostic, Rule};

use super::Finding;
use crate::json::to_json;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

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
    write!(
        out,
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{{"driver":{}}},"invocations":[{{"executionSuccessful":{is_complete}}}],"columnKind":"unicodeCodePoints","results":["#,
        to_json(&driver)?
    )?;
    for (index, result) in results.split_inclusive(|&byte| byte == b'\n').enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(result.trim_ascii_end())?;
    }
    out.write_all(b"\n]}]}\n")
}

pub fn result(name: &str, Finding { diagnostic, start, end, .. }: &Finding) -> Value {
    let Diagnostic { rule, severity, message, help, fix, span, .. } = diagnostic;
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
    });
    if let Some(fix) = fix.as_ref().filter(|fix| fix.span == *span) {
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

//! Code actions: a finding's fixes, all safe fixes at once, and the comments that silence a finding.

use std::ops::Range;

use gen_lsp_types::{CodeAction, CodeActionKind};
use warplight_check::{Diagnostic, Edit, Fix, FixSet, Headers, Rule, Safety};
use warplight_syntax::Language;

use super::diagnostics::Converter;
use crate::client::Client;
use crate::document::Document;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.warplight";

/// The most findings in a selection that get actions of their own.
const MAX_FINDINGS: usize = 20;

/// The actions for the findings on the lines of `span`, of the kinds in `only` if that is given.
pub fn actions(
    document: &Document,
    span: Range<usize>,
    only: Option<&[String]>,
    headers: &Headers,
    client: &Client,
) -> Vec<CodeAction> {
    for_findings(document, &document.report(headers).diagnostics, span, only, client)
}

fn for_findings(
    document: &Document,
    all: &[Diagnostic],
    span: Range<usize>,
    only: Option<&[String]>,
    client: &Client,
) -> Vec<CodeAction> {
    let text = &document.text;
    let meeting = |span: Range<usize>| -> Vec<&Diagnostic> {
        let meets = |it: &&Diagnostic| it.span.start <= span.end && span.start <= it.span.end;
        all.iter().filter(meets).take(MAX_FINDINGS).collect()
    };
    // In a modal editor, the cursor is seldom on the very word.
    let mut near = meeting(span.clone());
    if near.is_empty() {
        near = meeting(text.line_span(text.line_of(span.start)));
    }
    let action = |title, kind: &'static str, edits: &[(Range<usize>, &str)]| CodeAction {
        title,
        kind: Some(CodeActionKind::from(kind)),
        edit: Some(document.edit(edits.iter().cloned(), client)),
        ..CodeAction::default()
    };
    let mut converter = Converter::new(document, client);
    let mut quick_fix = |finding, title, edits: &[(Range<usize>, &str)]| CodeAction {
        diagnostics: Some(vec![converter.convert(finding)]),
        ..action(title, QUICK_FIX, edits)
    };

    let mut actions = Vec::new();
    if is_wanted(QUICK_FIX, only) {
        for &finding in &near {
            for fix in &finding.fixes {
                let is_best = finding.best_fix(Safety::Safe) == Some(fix);
                actions.push(CodeAction {
                    is_preferred: (is_best && client.takes_preferred_actions).then_some(true),
                    ..quick_fix(finding, title(fix, text.as_str()), &replacements(&fix.edits))
                });
            }
        }
    }
    let fixes = replacements(FixSet::new(all, Safety::Safe).edits());
    let is_offered =
        only.is_some() || near.iter().any(|finding| finding.best_fix(Safety::Safe).is_some());
    if is_wanted(FIX_ALL, only) && is_offered && !fixes.is_empty() {
        actions.push(action("Apply all of warplight's fixes".into(), FIX_ALL, &fixes));
    }
    if is_wanted(QUICK_FIX, only) {
        let mut offered = Vec::new();
        for &finding in &near {
            let on_line = line_suppression(document, finding).map(|edit| ("on this line", edit));
            let in_file = ("in this file", file_suppression(document, finding.rule));
            for (place, edit) in on_line.into_iter().chain([in_file]) {
                if !offered.contains(&edit) {
                    let title = format!("Ignore {} {place}", finding.rule);
                    actions.push(quick_fix(finding, title, &[(edit.0..edit.0, &edit.1)]));
                    offered.push(edit);
                }
            }
        }
    }
    actions
}

/// Kinds form a tree, and asking for one asks for all below it.
fn is_wanted(kind: &str, only: Option<&[String]>) -> bool {
    let covers = |asked: &String| {
        asked.is_empty()
            || kind.strip_prefix(asked).is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    only.is_none_or(|only| only.iter().any(covers))
}

/// A menu may hold the fixes of several findings, so a plain replacement says what it replaces.
fn title(fix: &Fix, source: &str) -> String {
    let title = match &fix.edits[..] {
        _ if fix.safety != Safety::Safe => format!("{} (review the result)", fix.title),
        [Edit { span, text }] if *fix == Fix::replacement(span.clone(), text) => {
            format!("Replace `{}` with `{text}`", &source[span.clone()])
        }
        _ => fix.title.clone(),
    };
    warplight_text::inert(&title).into()
}

fn replacements<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Vec<(Range<usize>, &'a str)> {
    edits.into_iter().map(|edit| (edit.span.clone(), &*edit.text)).collect()
}

/// Where to insert what, to silence `finding` and leave the program as it is.
fn line_suppression(document: &Document, finding: &Diagnostic) -> Option<(usize, String)> {
    let (text, code) = (&document.text, document.code());
    let number = text.line_of(finding.span.start);
    let line = text.line_span(number);
    let content = &text.as_str()[line.clone()];
    let start = line.end - content.trim_start_matches('\u{feff}').len();
    let first = line.end - text.as_str()[start..line.end].trim_start().len();
    let words = format!("warplight: ignore[{}]", finding.rule);
    let is_python = code.host == Language::Python;
    // A line of its own would end the macro or the statement that the last line continues.
    if number > 0 && text.as_str()[text.line_span(number - 1)].ends_with('\\') {
        let mut tokens = code.tokens[code.count_before(first)..].iter();
        let embedded = tokens.find(|token| token.language != code.host).filter(|_| is_python);
        let start = embedded.map_or(first, |token| token.span().start);
        return (code.host != Language::Text).then(|| (start, format!("/* {words} */ ")));
    }
    let opener =
        if is_python && code.is_in_literal(start) { "//" } else { comment_opener(code.host) };
    Some((start, format!("{}{opener} {words}{}", &text.as_str()[start..first], text.line_break())))
}

fn file_suppression(document: &Document, rule: Rule) -> (usize, String) {
    let text = &document.text;
    let opener = comment_opener(document.dialect().language);
    // `#!` and the name of the encoding count only in the first two lines.
    let must_stay =
        |&line: &u32| opener == "#" && text.as_str()[text.line_span(line)].starts_with('#');
    let start = text.line_span((0..2).take_while(must_stay).count() as u32).start;
    let start = text.as_str().len() - text.as_str()[start..].trim_start_matches('\u{feff}').len();
    (start, format!("{opener} warplight: ignore-file[{rule}]{}", text.line_break()))
}

/// The only text that gets findings is a build file's.
fn comment_opener(language: Language) -> &'static str {
    if matches!(language, Language::Python | Language::Text) { "#" } else { "//" }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use warplight_check::Severity;

    use super::*;

    #[test]
    fn each_fix_is_an_action_and_only_safe_ones_are_preferred_or_applied_together() {
        let capabilities =
            json!({ "textDocument": { "codeAction": { "isPreferredSupport": true } } });
        let client = Client::new(&json!({ "capabilities": capabilities }));
        let finding = |span| Diagnostic::new(Rule::RemovedName, Severity::Error, span, "old");
        let wrap = |safety, at| {
            Fix::new("Wrap", safety, [Edit::new(at..at, "("), Edit::new(at + 1..at + 1, ")")])
        };
        let findings = [
            finding(0..1).with_fix(wrap(Safety::Unsafe, 0)).with_fix(Fix::replacement(0..1, "A")),
            finding(2..3).with_fix(wrap(Safety::Unsafe, 2)),
            finding(4..5).with_fix(wrap(Safety::Safe, 4)),
        ];
        let document = Document::for_test("a b c", &client);
        let describe = |action: &CodeAction| {
            let edits = json!(action.edit)["changes"]["file:///a.cu"].take();
            let texts = edits.as_array().unwrap().iter().flat_map(|edit| edit["newText"].as_str());
            let star = if action.is_preferred == Some(true) { "*" } else { "" };
            format!("{star}{}: {}", action.title, String::from_iter(texts))
        };
        let actions = for_findings(&document, &findings, 0..5, None, &client);
        assert_eq!(
            Vec::from_iter(actions.iter().take(5).map(describe)),
            [
                "Wrap (review the result): ()",
                "*Replace `a` with `A`: A",
                "Wrap (review the result): ()",
                "*Wrap: ()",
                "Apply all of warplight's fixes: A()",
            ]
        );
    }
}

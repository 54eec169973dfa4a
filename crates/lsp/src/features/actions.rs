//! Code actions: a finding's fix, all fixes at once, and the comments that silence a finding.

use std::ops::Range;

use gen_lsp_types::{CodeAction, CodeActionKind};
use warplight_check::{Diagnostic, Headers, Rule};
use warplight_syntax::Language;

use super::diagnostics::of_finding;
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
    let (text, all) = (&document.text, &document.report(headers).diagnostics);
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
    let quick_fix = |finding, title, edit| CodeAction {
        diagnostics: Some(vec![of_finding(document, finding, client)]),
        ..action(title, QUICK_FIX, &[edit])
    };

    let mut actions = Vec::new();
    if is_wanted(QUICK_FIX, only) {
        for &finding in &near {
            let Some(fix) = finding.replacement() else { continue };
            let title =
                format!("Replace `{}` with `{}`", &text.as_str()[fix.span.clone()], fix.text);
            let fix = quick_fix(finding, title, (fix.span.clone(), &fix.text));
            actions.push(CodeAction {
                is_preferred: client.takes_preferred_actions.then_some(true),
                ..fix
            });
        }
    }
    let fixes = fixes(all);
    let is_offered = only.is_some() || near.iter().any(|finding| finding.replacement().is_some());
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
                    let edits = [(edit.0..edit.0, &*edit.1)];
                    let diagnostics = Some(vec![of_finding(document, finding, client)]);
                    actions.push(CodeAction { diagnostics, ..action(title, QUICK_FIX, &edits) });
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

/// The edits that `check --fix` would make. The protocol forbids any that overlap.
fn fixes(findings: &[Diagnostic]) -> Vec<(Range<usize>, &str)> {
    let mut edits: Vec<(Range<usize>, &str)> = Vec::new();
    for fix in findings.iter().filter_map(|finding| finding.replacement()) {
        if edits.last().is_none_or(|(last, _)| last.end <= fix.span.start) {
            edits.push((fix.span.clone(), &fix.text));
        }
    }
    edits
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

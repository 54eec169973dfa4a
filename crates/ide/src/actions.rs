//! Code actions: a finding's fixes, all safe fixes at once, and the comments that silence a finding.

use std::ops::Range;

use warplight_check::{Diagnostic, Edit, Fix, FixSet, Rule, Safety};
use warplight_syntax::Language;

use crate::buffer::Buffer;

/// The most findings in a selection that get actions of their own.
const MAX_FINDINGS: usize = 20;

/// Something that an editor can offer to do to a buffer.
#[derive(Clone, Debug)]
pub struct Action<'f> {
    /// Its line in a menu.
    pub title: String,
    /// What it does.
    pub kind: ActionKind,
    /// The finding that it is for, unless it is for all.
    pub finding: Option<&'f Diagnostic>,
    /// Its changes, in order.
    pub edits: Vec<Edit>,
}

/// What an action does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// It applies the best of a finding's safe fixes.
    PreferredFix,
    /// It applies another of its fixes.
    Fix,
    /// It applies the safe fixes of all findings.
    FixAll,
    /// It adds a comment that silences a finding.
    Suppression,
}

/// The actions for those of the buffer's findings, `all`, that are on the lines of `span`. Fixing all
/// is among them if one of those has a safe fix, or if the user `asks_for_all`.
pub fn actions<'f>(
    buffer: &Buffer,
    all: &'f [Diagnostic],
    span: Range<usize>,
    asks_for_all: bool,
) -> Vec<Action<'f>> {
    let text = buffer.text();
    let meeting = |span: Range<usize>| -> Vec<&Diagnostic> {
        let meets = |it: &&Diagnostic| it.span.start <= span.end && span.start <= it.span.end;
        all.iter().filter(meets).take(MAX_FINDINGS).collect()
    };
    // In a modal editor, the cursor is seldom on the very word.
    let mut near = meeting(span.clone());
    if near.is_empty() {
        near = meeting(text.line_span(text.line_of(span.start)));
    }
    let mut actions = Vec::new();
    for &finding in &near {
        for fix in &finding.fixes {
            let is_best = finding.best_fix(Safety::Safe) == Some(fix);
            let kind = if is_best { ActionKind::PreferredFix } else { ActionKind::Fix };
            let (title, edits) = (title(fix, text.as_str()), fix.edits.clone());
            actions.push(Action { title, kind, finding: Some(finding), edits });
        }
    }
    if asks_for_all || near.iter().any(|finding| finding.best_fix(Safety::Safe).is_some()) {
        let edits: Vec<Edit> = FixSet::new(all, Safety::Safe).edits().cloned().collect();
        let title = "Apply all of warplight's fixes".into();
        actions.extend((!edits.is_empty()).then_some(Action {
            title,
            kind: ActionKind::FixAll,
            finding: None,
            edits,
        }));
    }
    for &finding in &near {
        let on_line = line_suppression(buffer, finding).map(|edit| ("on this line", edit));
        let in_file = ("in this file", file_suppression(buffer, finding.rule));
        for (place, (offset, comment)) in on_line.into_iter().chain([in_file]) {
            let (title, edits) = (
                format!("Ignore {} {place}", finding.rule),
                vec![Edit::new(offset..offset, comment)],
            );
            if actions.iter().all(|offered| offered.edits != edits) {
                actions.push(Action {
                    title,
                    kind: ActionKind::Suppression,
                    finding: Some(finding),
                    edits,
                });
            }
        }
    }
    actions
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

/// Where to insert what, to silence `finding` and leave the program as it is.
fn line_suppression(buffer: &Buffer, finding: &Diagnostic) -> Option<(usize, String)> {
    let (text, tokens) = (buffer.text(), buffer.tokens());
    let number = text.line_of(finding.span.start);
    let line = text.line_span(number);
    let content = &text.as_str()[line.clone()];
    let start = line.end - content.trim_start_matches('\u{feff}').len();
    let first = line.end - text.as_str()[start..line.end].trim_start().len();
    let words = format!("warplight: ignore[{}]", finding.rule);
    let is_python = tokens.host == Language::Python;
    // A line of its own would end the macro or the statement that the last line continues.
    if number > 0 && text.as_str()[text.line_span(number - 1)].ends_with('\\') {
        let mut rest = tokens.all[tokens.count_before(first)..].iter();
        let embedded = rest.find(|token| token.language != tokens.host).filter(|_| is_python);
        let start = embedded.map_or(first, |token| token.span().start);
        return (tokens.host != Language::Text).then(|| (start, format!("/* {words} */ ")));
    }
    let opener =
        if is_python && tokens.is_in_literal(start) { "//" } else { comment_opener(tokens.host) };
    Some((start, format!("{}{opener} {words}{}", &text.as_str()[start..first], text.line_break())))
}

fn file_suppression(buffer: &Buffer, rule: Rule) -> (usize, String) {
    let text = buffer.text();
    let opener = comment_opener(buffer.dialect().language);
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

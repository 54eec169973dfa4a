//! Code actions.

use std::ops::Range;

use gen_lsp_types::{CodeAction, CodeActionKind};
use warplight_check::Diagnostic;
use warplight_ide::{Action, ActionKind};

use super::diagnostics::Converter;
use crate::client::Client;
use crate::document::Document;

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.warplight";

/// The actions for the `findings` on the lines of `span`, of the kinds in `only` if that is given.
pub fn actions(
    document: &Document,
    findings: &[Diagnostic],
    span: Range<usize>,
    only: Option<&[String]>,
    client: &Client,
) -> Vec<CodeAction> {
    let kind_of =
        |action: &Action| if action.kind == ActionKind::FixAll { FIX_ALL } else { QUICK_FIX };
    let mut converter = Converter::new(document, client);
    let convert = |action: Action| CodeAction {
        kind: Some(CodeActionKind::from(kind_of(&action))),
        edit: Some(
            document.edit(action.edits.iter().map(|edit| (edit.span.clone(), &*edit.text)), client),
        ),
        diagnostics: action.finding.map(|finding| vec![converter.convert(finding)]),
        is_preferred: (action.kind == ActionKind::PreferredFix && client.takes_preferred_actions)
            .then_some(true),
        title: action.title,
        ..CodeAction::default()
    };
    let asks_for_all = only.is_some() && is_wanted(FIX_ALL, only);
    let actions = warplight_ide::actions(&document.buffer, findings, span, asks_for_all);
    actions.into_iter().filter(|action| is_wanted(kind_of(action), only)).map(convert).collect()
}

/// Kinds form a tree, and asking for one asks for all below it.
fn is_wanted(kind: &str, only: Option<&[String]>) -> bool {
    let covers = |asked: &String| {
        asked.is_empty()
            || kind.strip_prefix(asked).is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    only.is_none_or(|only| only.iter().any(covers))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use warplight_check::{Edit, Fix, Rule, Safety, Severity};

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
        let actions = actions(&document, &findings, 0..5, None, &client);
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

//! The rules for all that is no list of words.

use serde_json::{Value, json};
use warplight_syntax::Class;

use super::words::class_scope;
use super::{include, suffix};
use crate::formats::constructs::{self, SWIZZLE};
use crate::pattern::{Flavor, escape, whole_words};
use crate::{Vocabulary, Word};

/// The rules for the constructs that `vocabulary` adds to its base.
pub fn rules(vocabulary: &Vocabulary, all: &[Vocabulary]) -> Vec<Value> {
    let features = vocabulary.features;
    let ptx = constructs::inline_ptx(vocabulary, all);
    let mut rules = Vec::from_iter(ptx.map(|ptx| inline_ptx(vocabulary, ptx)));
    rules.extend(features.launches.then(|| launch(vocabulary)));
    // C's rule for a member begins at its object.
    rules.extend(features.swizzles.then(|| {
        json!({
            "match": format!(r"(?:\s*+\b[A-Za-z_]\w*+|(?<=[\w)\]]))((?:\.{SWIZZLE})+)"),
            "captures": { "1": { "name": named(vocabulary, Class::Swizzle) } },
        })
    }));
    rules
}

/// The rules for comments and strings. None of them goes past the look-ahead `stop`.
pub fn delimited(vocabulary: &Vocabulary, stop: Option<&str>) -> Vec<Value> {
    let (suffix, delimiters) = (suffix(vocabulary), &vocabulary.delimiters);
    let whole = |word: &Word| whole_words([word], Flavor::Perl);
    let region = |kind: &str, begin: String, end: String| {
        let end = stop.map_or(end.clone(), |stop| format!("{stop}|{end}"));
        json!({ "name": format!("{kind}.{suffix}"), "begin": begin, "end": end })
    };
    let blocks = delimiters.block_comments.iter();
    let mut rules: Vec<Value> =
        blocks.map(|(open, close)| region("comment.block", whole(open), whole(close))).collect();
    let lines = delimiters.line_comments.iter();
    rules.extend(lines.map(|open| region("comment.line", whole(open), "$".into())));
    for quote in &delimiters.strings {
        let [open, close] = [&quote.open, &quote.close].map(|mark| escape(mark, Flavor::Perl));
        let mut string = region("string.quoted", open, format!("{close}|$"));
        // A doubled quote needs no rule: it closes one string and opens the next.
        if let Some(mark) = quote.escape.as_ref().filter(|mark| **mark != quote.close) {
            let escaped = format!("{}.", escape(mark, Flavor::Perl));
            string["patterns"] = json!([token(vocabulary, Class::Escape, &escaped)]);
        }
        rules.push(string);
    }
    rules
}

/// The rules for numbers and the like, for places where no base language is at work.
pub fn tokens(vocabulary: &Vocabulary) -> Vec<Value> {
    let features = vocabulary.features;
    let mut tokens = Vec::new();
    if features.preprocessor {
        tokens.push((Class::Preprocessor, r"^\s*#\s*[a-z]+"));
    }
    if features.ptx {
        tokens.extend([
            (Class::Register, r"%[\w$]+"),
            (Class::Label, r"\$[\w$]+|\b[A-Za-z_][\w$]*(?=:(?!:))"),
            (Class::Operator, "@!?"),
        ]);
    }
    if features.ptx || vocabulary.base.is_some() {
        tokens.push((Class::Number, r"\b\d[\w.]*(?:(?<=[eE])[-+]\d\w*)?"));
    }
    tokens.into_iter().map(|(class, pattern)| token(vocabulary, class, pattern)).collect()
}

fn token(vocabulary: &Vocabulary, class: Class, pattern: &str) -> Value {
    json!({ "match": pattern, "name": named(vocabulary, class) })
}

fn named(vocabulary: &Vocabulary, class: Class) -> String {
    format!("{}.{}", class_scope(class), suffix(vocabulary))
}

/// The region holds none of C++'s rules, which could take its chevrons for a template's, and it
/// ends with its statement if it is still being typed. The injection finds the names in it.
fn launch(vocabulary: &Vocabulary) -> Value {
    let chevrons = json!({ "name": named(vocabulary, Class::Launch) });
    let flat = ["#parentheses", "#delimited", "#tokens"].map(include);
    let braces = json!({ "begin": r"\{", "end": r"\}|(?=;)", "patterns": flat });
    json!({
        "name": format!("meta.launch.{}", suffix(vocabulary)),
        // C++ would read `kernel<T><<<a, b>>>(` as one call, so the match begins where that does.
        "begin": r"(?:\s*+\b(?!operator\b)((?:\w++::)*\w++)\s*(<[^;<][^;]*?>\s*)?|(?<!<|operator))(<< ?<)(?!<)",
        "beginCaptures": {
            "1": { "name": named(vocabulary, Class::Call) },
            "2": { "patterns": [include("#tokens")] },
            "3": chevrons,
        },
        "end": r"(>> ?>)(?!>|(?:[^;/]|/(?![/*]))*>> ?>\s*\()|(?=[;}])",
        "endCaptures": { "1": chevrons },
        "patterns": [flat[0], flat[1], flat[2], braces],
    })
}

fn inline_ptx(vocabulary: &Vocabulary, ptx: &Vocabulary) -> Value {
    let suffix = suffix(vocabulary);
    let mut patterns = vec![token(vocabulary, Class::Escape, r"\\.")];
    patterns.extend(delimited(ptx, Some(r#"(?="|\\n)"#)));
    patterns.extend(["names", "tokens"].map(|part| include(&format!("{}#{part}", ptx.scope))));
    // Any string but a constraint or a clobber is part of the template.
    let template = json!({
        "name": format!("string.quoted.double.{suffix}"),
        "contentName": format!("meta.embedded.line.{}", ptx.id),
        "begin": r#""(?![=+&]*[A-Za-z]"|memory")"#,
        "end": r#""|$"#,
        "patterns": patterns,
    });
    let mut arguments = parentheses();
    arguments["patterns"] = json!([template, include("#parentheses"), include("#delimited")]);
    json!({
        "name": format!("meta.asm.{suffix}"),
        "begin": r"\s*+\b((?:__)?asm(?:__)?)\b(?:\s+(volatile|__volatile__)\b)?(?=\s*(?:\(|\\?$))",
        "beginCaptures": {
            "1": { "name": format!("storage.type.asm.{suffix}") },
            "2": { "name": named(vocabulary, Class::Qualifier) },
        },
        "end": r"(?<=\))|(?=;)",
        "patterns": [arguments],
    })
}

/// The rule `#parentheses`, which keeps count of them where no base language does.
pub fn parentheses() -> Value {
    let patterns = ["#parentheses", "#delimited", "#tokens"].map(include);
    json!({ "begin": r"\(", "end": r"\)|(?=;)", "patterns": patterns })
}

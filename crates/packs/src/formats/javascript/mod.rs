//! Grammars for the highlighters that run in web pages, as plain scripts that also load in Node.js.
//!
//! Both are lists of patterns, of which the first wins. The patterns look behind, which browsers
//! have all done since 2023. Each is a string, so no word can end a literal or a `<script>`.

pub mod highlightjs;
pub mod prism;

use std::collections::BTreeSet;

use warplight_syntax::Class;

use super::constructs::{self, *};
use crate::pattern::{Flavor::Perl, whole_words};
use crate::{Base, Group, Usage, Vocabulary};

/// What stands between `asm` and any string of its template.
const UP_TO_TEMPLATE: &str = r#"[\w\s\\]{0,40}\((?:[\s\\]|"(?:[^"\\\n]|\\.)*"|\/\/.*\n){0,400}"#;

struct Rule {
    pattern: String,
    class: Class,
    /// The name of the group and whether it is deprecated, if the rule is for one.
    group: Option<(String, bool)>,
    /// The rules for what the pattern matches.
    inside: Vec<Rule>,
}

impl Rule {
    fn new(class: Class, pattern: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), class, group: None, inside: Vec::new() }
    }
}

/// The rules of `vocabulary`, whose inline PTX is looked for in `all`.
fn rules(vocabulary: &Vocabulary, all: &[Vocabulary]) -> Vec<Rule> {
    let (mut rules, features) = (Vec::new(), vocabulary.features);
    if vocabulary.base == Some(Base::Cpp) {
        rules.push(Rule::new(Class::String, r#"\b(?:u8|[uUL])?R"(\w*)\([^]*?\)\1""#));
    }
    if let Some(ptx) = constructs::inline_ptx(vocabulary, all) {
        // highlight.js must be left the closing quote: only Prism sees a string on its own.
        let mut inside = vec![Rule::new(Class::String, r#"\\.|(?<![^])"|"(?![^])"#)];
        inside.extend(code(ptx));
        let template = format!(r#""(?<={ASM}{UP_TO_TEMPLATE}")(?:[^"\\\n]|\\.)*""#);
        rules.push(Rule { inside, ..Rule::new(Class::Plain, template) });
    }
    let regions = Region::all(vocabulary);
    rules.extend(regions.iter().map(|it| Rule::new(it.class, region(it, vocabulary))));
    if features.preprocessor {
        rules.push(Rule::new(Class::String, r"<(?<=#[ \t]*include[ \t]*<)[^>\n]*>"));
        rules.push(Rule::new(Class::Preprocessor, r"#(?<=(?:^|\n)[ \t]*#)[ \t]*\w+"));
    }
    rules.extend(code(vocabulary));
    rules
}

fn region(region: &Region, vocabulary: &Vocabulary) -> String {
    let continued = if vocabulary.base.is_some() { r"\\\r?\n|" } else { "" };
    let escaped = region.escaped(Perl).map(|escaped| escaped + "|").unwrap_or_default();
    let rest = match region.closer(Perl) {
        None => format!("(?:{continued}.)*"),
        Some(close) if region.spans_lines() => format!("[^]*?(?:{close}|(?![^]))"),
        Some(close) => format!("(?:{continued}{escaped}(?!{close}).)*(?:{close})?"),
    };
    // A quote between digits separates them.
    let is_separator = vocabulary.base.is_some() && &**region.open == "'";
    let outside_numbers = if is_separator { r"(?<!\b\d[\w']{0,40}')" } else { "" };
    region.opener(Perl) + outside_numbers + &rest
}

/// The rules for everything but comments, strings and the preprocessor.
fn code(vocabulary: &Vocabulary) -> Vec<Rule> {
    let (mut rules, features) = (Vec::new(), vocabulary.features);
    let mut groups = constructs::groups(vocabulary);
    groups.sort_by_key(|group| !matches!(group.usage, Usage::Qualified(_) | Usage::Attribute));
    if features.ptx {
        rules.push(Rule::new(Class::Label, format!(r"(?<![\w$%.:\\]){PTX_LABEL}")));
        rules.push(Rule::new(Class::Register, PTX_GUARD));
    }
    let mut namespaces = BTreeSet::new();
    for group in &groups {
        if let Usage::Qualified(names) = &group.usage {
            namespaces.extend(names);
        }
    }
    if !namespaces.is_empty() {
        rules.push(Rule::new(Class::Namespace, whole_words(namespaces, Perl) + r"(?=\s*::)"));
    }
    rules.extend(groups.iter().map(|group| words(group, vocabulary)));
    if features.ptx {
        // Where no group has claimed it: `.x` in `%tid.x`, or a modifier in a declaration.
        let suffixes = groups.iter().filter(|group| group.usage == Usage::Suffix).cloned();
        let loose = suffixes.map(|group| Group { usage: Usage::Anywhere, ..group });
        rules.extend(loose.map(|group| words(&group, vocabulary)));
        rules.push(Rule::new(Class::Register, PTX_REGISTER));
    } else {
        rules.push(Rule::new(Class::Call, format!(r"(?<![\w$]){IDENTIFIER}(?=\s*\(|<<<)")));
    }
    if features.swizzles {
        rules.push(Rule::new(Class::Swizzle, format!(r"(?<=\D\.|[A-Za-z_]\d+\.){SWIZZLE}")));
    }
    if features.launches {
        let open = format!("{LAUNCH_OPEN}(?<!operator<<<)");
        let close = format!("{LAUNCH_CLOSE}(?<={LAUNCH_OPEN}[^;]{{0,500}})");
        rules.push(Rule::new(Class::Launch, format!("{open}|{close}")));
    }
    rules.push(Rule::new(Class::Number, NUMBER));
    rules
}

fn words(group: &Group, vocabulary: &Vocabulary) -> Rule {
    let mut words = constructs::words(group, vocabulary);
    if group.ignore_case {
        words = in_any_case(&words);
    }
    let no_member = r"(?<!\.|->|[\w>]::)";
    let pattern = match &group.usage {
        Usage::Ordinary => format!("{no_member}{words}"),
        Usage::Called => format!("{no_member}{words}{BEFORE_CALL}"),
        Usage::Attribute => format!(r"{words}(?<={ATTRIBUTE}\s*\(\((?:(?!\)\))[^;{{}}]){{0,200}})"),
        Usage::Qualified(names) => format!("(?<={}::){words}", whole_words(names, Perl)),
        // In an `asm` template, `\n\t` comes before a word without ending one.
        Usage::Opcode => {
            let start = format!(r#"(?<=(?:^|[\n;{{}}:"]|\\[nt]|{PTX_GUARD}\s)[ \t]*)"#);
            format!(r"(?=\w){start}{words}")
        }
        Usage::Suffix => format!(r"(?<=\w){words}"),
        _ => words,
    };
    Rule {
        group: Some((group.name.to_string(), group.deprecated)),
        ..Rule::new(group.class, pattern)
    }
}

/// `pattern` with each letter in both cases. highlight.js joins all patterns, so none has flags.
fn in_any_case(pattern: &str) -> String {
    let (mut either, mut is_escaped, mut in_class) = (String::new(), false, false);
    for character in pattern.chars() {
        let cases = format!("{}{}", character.to_lowercase(), character.to_uppercase());
        let has_two = cases.chars().count() == 2 && cases.chars().next() != cases.chars().last();
        match character {
            _ if is_escaped || !has_two || character.len_utf16() > 1 => either.push(character),
            _ if in_class => either += &cases,
            _ => either += &format!("[{cases}]"),
        }
        if !is_escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        is_escaped = !is_escaped && character == '\\';
    }
    either
}

/// `text` as a string literal in ASCII.
fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit).map(char::from) {
            Ok(mark @ ('"' | '\\')) => literal.extend(['\\', mark]),
            Ok(plain @ ' '..='~') if plain != '<' || literal.ends_with("(?") => literal.push(plain),
            _ => literal += &format!(r"\u{unit:04x}"),
        }
    }
    literal + "\""
}

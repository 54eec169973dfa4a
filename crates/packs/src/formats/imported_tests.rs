//! A language with awkward words and delimiters stays data in the formats that stand alone.

use regex::Regex;
use warplight_syntax::Class;

use crate::{Format, Group, Pack, Quote, Vocabulary, Word, export};

const AWKWARD: &str =
    r#"set! a"b it's a\b </script> ]]> {{x}} \input{x} ^^5c a,b (x) .* größe Local Variables:"#;

pub(super) fn awkward() -> Vocabulary {
    let word = Word::literal;
    let mut language = Vocabulary::new("../Odd \"one\" -->");
    language.extensions = Word::list("odd ../x a\"b");
    language.groups = vec![
        Group::new("marks", Class::Function, Word::list(AWKWARD)),
        Group { ignore_case: true, ..Group::new("key", Class::Keyword, Word::list("Begin set")) },
        Group { deprecated: true, ..Group::new("old\"", Class::Type, Word::list("goner")) },
    ];
    language.delimiters.line_comments = Word::list("% -- REM");
    language.delimiters.block_comments = vec![(word("--[["), word("]]")), (word("{#"), word("#}"))];
    language.delimiters.strings = vec![
        Quote::new(word("'"), word("'"), Some(word("'"))),
        Quote::new(word("\""), word("\""), Some(word("\\"))),
    ];
    language
}

fn check(format: Format, path: &str) -> (String, Pack) {
    let pack = export(format, &[awkward()]);
    let file = pack.files.iter().find(|file| file.path == path).expect("the name is reduced");
    (String::from_utf8(file.contents.clone()).unwrap(), pack)
}

#[test]
fn sublime_quotes_patterns_and_expands_no_variable() {
    let (yaml, _) = check(Format::Sublime, "odd_one.sublime-syntax");
    assert!(yaml.contains("file_extensions: ['odd']"));
    assert!(yaml.contains("it''s") && yaml.contains(r"\{\{x\}\}") && yaml.contains("(?i:"));
    assert!(yaml.contains("support.type.odd_one markup.underline"));
}

#[test]
fn sublime_tells_block_comments_from_those_of_a_line() {
    let (yaml, _) = check(Format::Sublime, "odd_one.sublime-syntax");
    for (mark, kind) in [(r"\{#", "block"), (r"#\}", "block"), ("%", "line"), (r"\n", "line")] {
        assert!(yaml.contains(&format!("match: '{mark}'\n      scope: comment.{kind}.")), "{mark}");
    }
}

#[test]
fn textmate_and_sublime_get_the_marks_for_commenting() {
    let (xml, _) = check(Format::TextMate, "Preferences/odd_one.tmPreferences");
    assert_eq!(xml, check(Format::Sublime, "odd_one.tmPreferences").0);
    let tree: serde_json::Value = plist::from_bytes(xml.as_bytes()).unwrap();
    let variables = tree["settings"]["shellVariables"].as_array().unwrap();
    for (name, value) in [("START", "% "), ("START_5", "{#"), ("END_5", "#}")] {
        let variable = serde_json::json!({ "name": format!("TM_COMMENT_{name}"), "value": value });
        assert!(variables.contains(&variable), "{name}");
    }
}

#[test]
fn kate_patterns_match_the_words_and_nothing_like_them() {
    let (xml, _) = check(Format::Kate, "odd_one.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let mut rules = document.descendants().filter(|it| it.attribute("attribute") == Some("marks"));
    let pattern = rules.next().unwrap().attribute("String").unwrap();
    let pattern = Regex::new(&format!("^{pattern}$")).unwrap();
    assert!(AWKWARD.split(' ').all(|word| word == "Local" || pattern.is_match(word)));
    assert!(!pattern.is_match("x"));
    assert!(
        xml.contains(r#"name="old" defStyleNum="dsDataType" spellChecking="false" underline="#)
    );
}

#[test]
fn emacs_words_stay_in_their_strings_and_set_no_variables() {
    let (lisp, _) = check(Format::Emacs, "warplight-odd_one-mode.el");
    let code = Regex::new(r#""([^"\\]|\\.)*""#).unwrap().replace_all(&lisp, "");
    assert!(lisp.contains("(x)") && !code.contains("(x)") && !code.contains("set!"));
    assert!(!lisp.contains("Variables:"));
}

#[test]
fn nano_has_one_pattern_a_line() {
    let (rules, _) = check(Format::Nano, "odd_one.nanorc");
    let allowed =
        r#"^(##.*|syntax odd_one \S+|comment \S+|i?color \S+ ("\S+"|start="\S+" end="\S+"))$"#;
    let allowed = Regex::new(allowed).unwrap();
    assert_eq!(rules.lines().find(|line| !allowed.is_match(line)), None);
    assert!(rules.contains("icolor bold,yellow") && rules.contains("color italic,green"));
}

#[test]
fn listings_refuses_what_could_be_a_command() {
    let (tex, pack) = check(Format::Listings, "warplight-odd_one.sty");
    let commands = Regex::new(r"\\[A-Za-z@]+|\^\^").unwrap();
    let commands: Vec<&str> = commands.find_iter(&tex).map(|found| found.as_str()).collect();
    assert_eq!(commands, [r"\ProvidesPackage", r"\RequirePackage", r"\lstdefinelanguage"]);
    assert!(tex.contains(r"morecomment=[s]{\{\#}{\#\}}") && tex.contains("morestring=[d]{'}"));
    assert!(pack.losses.iter().any(|loss| loss.message.starts_with("left out 10 words")));
}

#[test]
fn scripts_hold_words_only_in_strings_that_end_no_element() {
    let literal = Regex::new(r#""([^"\\]|\\.)*""#).unwrap();
    for (format, path) in [(Format::HighlightJs, "odd_one.js"), (Format::Prism, "prism-odd_one.js")]
    {
        let (script, _) = check(format, path);
        let code = literal.replace_all(&script, "");
        assert!(script.contains("input") && !code.contains("input") && !code.contains('\\'));
        assert!(script.is_ascii() && !script.contains("</") && script.contains("[bB][eE][gG]"));
    }
}

//! A language from somebody's file stays words in what is written, or its loss is reported.

use warplight_packs::{Format, Group, Pack, Quote, Vocabulary, Word, export};
use warplight_syntax::Class;

fn words(text: &str) -> Vec<Word> {
    text.split(' ').map(|word| Word::new(word).unwrap()).collect()
}

fn check(format: Format, text: &str) -> Pack {
    let mut vocabulary = Vocabulary::new("../../My|Lang\n!");
    vocabulary.extensions = words("ml *|quit ../x");
    vocabulary.groups.push(Group::new("Normal|quit", Class::Keyword, words(text)));
    vocabulary.delimiters.line_comments = words("'|");
    let [open, close] = words("/ [").try_into().unwrap();
    vocabulary.delimiters.strings.push(Quote::new(open, close, None));
    export(format, &[vocabulary])
}

fn text<'a>(pack: &'a Pack, path: &str) -> &'a str {
    str::from_utf8(&pack.files.iter().find(|file| file.path == path).unwrap().contents).unwrap()
}

#[test]
fn no_name_steers_where_files_go() {
    for &format in Format::ALL {
        for file in check(format, "a").files {
            let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
            assert!(
                file.path.split('/').all(is_plain) && !file.path.contains(['|', '\n']),
                "{file:?}"
            );
        }
    }
}

#[test]
fn output_is_the_same_every_time() {
    for &format in Format::ALL {
        assert!(check(format, "a b.c") == check(format, "b.c a"), "{format}");
    }
}

#[test]
fn vim_gets_a_pattern_for_what_would_be_a_command_or_an_option() {
    let pack = check(Format::Vim, "plain Contained a|quit x/\"y ab[c]");
    let syntax = text(&pack, "syntax/my_lang.vim");
    for line in [
        "syn keyword my_lang_Normal_quit plain",
        r#"syn match my_lang_Normal_quit /\%#=1\%(\<\%(Contained\|a|quit\|x\/"y\)\>\|\<ab\[c\]\)/"#,
        r"syn region my_langString start=/\// end=/\[/ end=/$/",
    ] {
        assert!(syntax.lines().any(|found| found == line), "{line} is not in\n{syntax}");
    }
    assert!(text(&pack, "ftplugin/my_lang.vim").contains("'commentstring': '''| %s'})\n"));
    assert!(!text(&pack, "ftdetect/my_lang.vim").contains("quit"));
    assert!(pack.losses[0].message.starts_with("left out 2 words (*|quit ../x)"));
}

#[test]
fn both_textmate_encodings_hold_the_same_escaped_words() {
    let pack = check(Format::TextMate, "</string> a.*");
    let json: serde_json::Value =
        serde_json::from_str(text(&pack, "my_lang.tmLanguage.json")).unwrap();
    let xml = text(&pack, "Syntaxes/my_lang.tmLanguage");
    assert_eq!(plist::from_bytes::<serde_json::Value>(xml.as_bytes()).unwrap(), json);
    assert_eq!(json["repository"]["words"]["patterns"][0]["match"], r"(?:\ba\.\*|<\/string>)");
}

#[test]
fn textpad_reports_the_words_that_it_cannot_hold() {
    let pack = check(Format::TextPad, "fine ;a [Syntax] größe");
    assert!(text(&pack, "my_lang.syn").contains("\r\nfine\r\n\r\n[Keywords 2]"));
    assert!(pack.losses[0].message.starts_with("left out 3 words (;a [Syntax] größe)"));
}

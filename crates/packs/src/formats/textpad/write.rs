//! Writing a `.syn` file.

use std::collections::{BTreeSet, HashSet};

use warplight_syntax::Class;

use crate::formats::constructs;
use crate::{GENERATED, Group, Pack, Quote, Vocabulary, Word};

/// The sections in their order. TextPad colours a section, not a word.
const SECTIONS: [&str; 7] = [
    "Keywords 1",
    "Keywords 2",
    "Keywords 3",
    "Keywords 4",
    "Keywords 5",
    "Keywords 6",
    "Preprocessor keywords",
];
const PREPROCESSOR: usize = 6;

/// Writes `ID.syn` for each vocabulary.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in vocabularies {
        let ignores_case = constructs::ignores_case(vocabulary, "TextPad", pack);
        let groups = writable_groups(vocabulary, ignores_case, pack);
        // Its manual wants nothing before the first of these, not even a comment.
        let about = format!("; {} for TextPad. {GENERATED}", vocabulary.title);
        let mut lines = Vec::from(["C=1", &about, "", "[Syntax]"].map(String::from));
        let settings = settings(vocabulary, &groups, ignores_case, pack);
        let settings = settings.iter().map(|(key, value)| format!("{key} = {value}"));
        lines.extend(settings.map(|line| line.trim_end().to_owned()));
        for (index, title) in SECTIONS.iter().enumerate() {
            lines.extend([String::new(), format!("[{title}]")]);
            for group in groups.iter().filter(|group| section(group) == index) {
                let age = if group.deprecated { ", deprecated" } else { "" };
                lines.push(format!("; {} ({}{age})", group.name, group.class));
                lines.extend(group.words.iter().map(Word::to_string));
            }
        }
        pack.add(format!("{}.syn", vocabulary.id), lines.join("\r\n") + "\r\n");
    }
}

/// The index in [`SECTIONS`] of `group`. The order is the one that PTX files have long had.
fn section(group: &Group) -> usize {
    match group.class {
        Class::Preprocessor if group.words.iter().all(|word| word.starts_with('#')) => PREPROCESSOR,
        Class::Instruction | Class::Function | Class::Call => 1,
        Class::Builtin | Class::Register => 2,
        Class::Qualifier => 3,
        Class::Type | Class::Namespace => 4,
        Class::Modifier | Class::Constant | Class::Number | Class::String => 5,
        _ => 0,
    }
}

/// The groups, less the words that a `.syn` file cannot hold.
fn writable_groups(vocabulary: &Vocabulary, ignores_case: bool, pack: &mut Pack) -> Vec<Group> {
    let mut groups = constructs::unqualified_groups(vocabulary, "TextPad", pack);
    let (mut refused, mut seen) = (Vec::new(), HashSet::new());
    for group in &mut groups {
        // A line that begins so would be read as a comment or a section.
        let is_refused = |word: &mut Word| !word.is_ascii() || word.starts_with([';', '[']);
        refused.extend(group.words.extract_if(.., is_refused));
        group.words.retain(|word| !ignores_case || seen.insert(word.to_ascii_lowercase()));
    }
    pack.lose_words(vocabulary, refused, "a TextPad word is ASCII and begins with no `;` or `[`");
    if groups.iter().any(|group| group.deprecated) {
        pack.lose(vocabulary, "deprecated words look like others: TextPad has six colours only");
    }
    groups.retain(|group| !group.words.is_empty());
    groups
}

fn settings(
    vocabulary: &Vocabulary,
    groups: &[Group],
    ignores_case: bool,
    pack: &mut Pack,
) -> Vec<(&'static str, String)> {
    let all = &vocabulary.delimiters;
    let lines: Vec<_> = all.line_comments.iter().filter(|open| open.is_ascii()).take(2).collect();
    let is_ascii = |(open, close): &&(Word, Word)| open.is_ascii() && close.is_ascii();
    let blocks: Vec<_> = all.block_comments.iter().filter(is_ascii).take(2).collect();
    let is_characters = |quote: &&Quote| {
        [&quote.open, &quote.close].into_iter().chain(&quote.escape).all(|mark| mark.len() == 1)
    };
    let quotes: Vec<_> = all.strings.iter().filter(is_characters).take(2).collect();
    if lines.len() + blocks.len() < all.line_comments.len() + all.block_comments.len() {
        pack.lose(vocabulary, "left out comments: TextPad has two of each kind, in ASCII");
    }
    if quotes.len() < all.strings.len() {
        pack.lose(vocabulary, "left out strings: TextPad has two kinds, marked by one character");
    }

    let text = |word: Option<&Word>| word.map(Word::to_string).unwrap_or_default();
    let words = || groups.iter().flat_map(|group| &group.words);
    let has_directives = groups.iter().any(|group| section(group) == PREPROCESSOR);
    let initials = word_characters(words().map(|word| &word[..1]));
    let others = word_characters(words().map(|word| &word[1..]));
    let operators = "!%&*+-/:<=>?^|~@".replace(|c| initials.contains(c) && c != '-', "");
    vec![
        ("Namespace1", "6".into()),
        ("IgnoreCase", if ignores_case { "Yes" } else { "No" }.into()),
        ("InitKeyWordChars", format!("A-Za-z_{initials}")),
        ("KeyWordChars", format!("A-Za-z0-9_{others}")),
        ("KeyWordLength", String::new()),
        ("BracketChars", "{[()]}".into()),
        ("OperatorChars", operators),
        ("PreprocStart", if has_directives { "#" } else { "" }.into()),
        ("HexPrefix", "0x".into()),
        ("SyntaxStart", String::new()),
        ("SyntaxEnd", String::new()),
        ("CommentStart", text(blocks.first().map(|(open, _)| open))),
        ("CommentEnd", text(blocks.first().map(|(_, close)| close))),
        ("CommentStartAlt", text(blocks.get(1).map(|(open, _)| open))),
        ("CommentEndAlt", text(blocks.get(1).map(|(_, close)| close))),
        ("SingleComment", text(lines.first().copied())),
        ("SingleCommentCol", String::new()),
        ("SingleCommentAlt", text(lines.get(1).copied())),
        ("SingleCommentColAlt", String::new()),
        ("SingleCommentEsc", String::new()),
        ("StringsSpanLines", "No".into()),
        ("StringStart", text(quotes.first().map(|quote| &quote.open))),
        ("StringEnd", text(quotes.first().map(|quote| &quote.close))),
        ("StringAlt", String::new()),
        ("StringEsc", text(quotes.first().and_then(|quote| quote.escape.as_ref()))),
        ("CharStart", text(quotes.get(1).map(|quote| &quote.open))),
        ("CharEnd", text(quotes.get(1).map(|quote| &quote.close))),
        ("CharEsc", text(quotes.get(1).and_then(|quote| quote.escape.as_ref()))),
    ]
}

/// The punctuation in `pieces` of words. A `-` goes last, where it makes no range.
fn word_characters<'a>(pieces: impl Iterator<Item = &'a str>) -> String {
    let marks = pieces.flat_map(str::chars).filter(|&c| c.is_ascii_punctuation() && c != '_');
    let marks: BTreeSet<(bool, char)> = marks.map(|mark| (mark == '-', mark)).collect();
    marks.into_iter().map(|(_, mark)| mark).collect()
}

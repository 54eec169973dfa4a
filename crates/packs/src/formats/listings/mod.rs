//! Languages for LaTeX's `listings` package.
//!
//! `listings` knows a word wherever it stands, so a word has only its first meaning. Only ASCII is
//! written, and every character that means something to TeX has a backslash before it.

use std::collections::{BTreeMap, BTreeSet};

use warplight_syntax::Class;

use super::constructs::{self, Region};
use crate::{Base, GENERATED, Group, Pack, Vocabulary, Word};

/// How many keyword classes `warplight.sty` has for current words.
const CLASSES: usize = 8;
/// The punctuation that can be made part of words.
const MARKS: &str = ".:-+*/<>!?@%#";
const WORDS_PER_LINE: usize = 4;

/// Writes `warplight-ID.sty` for each vocabulary, and the colours in `warplight.sty`.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    pack.add("warplight.sty", format!("% {GENERATED}\n{}", include_str!("warplight.sty")));
    for vocabulary in &constructs::with_borrowed_names(vocabularies) {
        let ignores_case = constructs::ignores_case(vocabulary, "listings", pack);
        let mut keys = vec![format!("sensitive={}", !ignores_case)];
        keys.extend(regions(vocabulary, pack));
        if vocabulary.features.preprocessor {
            // As a letter, `#` would hide the names in `a##b`.
            let directives = Base::directives().words.join(",").replace('#', "");
            keys.push(format!(r"moredelim=*[directive]\#,moredirectives={{{directives}}}"));
        }
        let classes = classes(vocabulary, pack);
        let characters = classes.values().flatten().flat_map(|word| word.chars());
        let marks: BTreeSet<char> = characters.filter(|&mark| MARKS.contains(mark)).collect();
        if !marks.is_empty() {
            keys.push(format!("alsoletter={{{}}}", escape(&String::from_iter(marks))));
        }
        if vocabulary.features.ptx {
            keys.push(r"SelectCharTable=\warplight@splitatdots".into());
        }
        for (class, words) in classes {
            let words: Vec<String> = words.iter().map(|word| escape_word(word)).collect();
            let lines: Vec<String> = words.chunks(WORDS_PER_LINE).map(|it| it.join(",")).collect();
            keys.push(format!("morekeywords={{[{class}]%\n    {}}}", lines.join(",%\n    ")));
        }
        let (id, keys) = (&vocabulary.id, keys.join(",\n  "));
        let package = format!(
            "% {GENERATED}\n\\ProvidesPackage{{warplight-{id}}}\n\\RequirePackage{{warplight}}\n\
             \\lstdefinelanguage{{{id}}}{{\n  {keys}}}\n"
        );
        pack.add(format!("warplight-{id}.sty"), package);
    }
}

/// The words of each keyword class.
fn classes(vocabulary: &Vocabulary, pack: &mut Pack) -> BTreeMap<usize, Vec<Word>> {
    let is_writable = |word: &Word| {
        word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || MARKS.contains(c))
            && !word.starts_with(|c: char| c.is_ascii_digit())
    };
    let mut classes = BTreeMap::<_, Vec<Word>>::new();
    let (directives, mut refused) = (Base::directives(), Vec::new());
    let groups = constructs::unqualified_groups(vocabulary, "listings", pack);
    for group in groups.into_iter().filter(|group| *group != directives) {
        let class = class(&group);
        for word in group.words {
            match is_writable(&word) {
                true => classes.entry(class).or_default().push(word),
                false => refused.push(word),
            }
        }
    }
    let reason = format!("a word holds ASCII letters, `_{MARKS}` and, after its start, digits");
    pack.lose_words(vocabulary, refused, &reason);
    classes
}

/// The number that `warplight.sty` gives to the look of `group`.
fn class(group: &Group) -> usize {
    let current = match group.class {
        Class::Type | Class::Namespace => 2,
        Class::Qualifier => 3,
        Class::Function | Class::Call => 4,
        Class::Constant | Class::Number => 5,
        Class::Builtin | Class::Register => 6,
        Class::Modifier => 7,
        Class::Directive | Class::Preprocessor => 8,
        _ => 1,
    };
    current + if group.deprecated { CLASSES } else { 0 }
}

fn regions(vocabulary: &Vocabulary, pack: &mut Pack) -> Vec<String> {
    let mut keys = Vec::new();
    // Of two openers that begin alike, listings tries the later first.
    for Region { class, open, close, escape: mark } in Region::all(vocabulary).into_iter().rev() {
        if !(open.is_ascii() && close.is_none_or(|close| close.is_ascii())) {
            pack.lose(vocabulary, "left out comments or strings: listings needs ASCII delimiters");
            continue;
        }
        let is_quote = class == Class::String && close == Some(open) && open.len() == 1;
        let (kind, close) = match mark.map(|mark| &**mark) {
            Some("\\") if is_quote => ("b", None),
            Some(mark) if is_quote && mark == &**open => ("d", None),
            _ if close.is_none() => ("l", None),
            _ => ("s", close),
        };
        if kind == "s" && mark.is_some() {
            pack.lose(vocabulary, "left out an escape: listings knows `\\` and doubled quotes");
        }
        let marks = [Some(open), close].into_iter().flatten();
        // Otherwise `REM` would open a comment in `REMARK`.
        let space = if kind == "l" && open.is_identifier() { r"\ " } else { "" };
        let marks: String = marks.map(|mark| format!("{{{}{space}}}", escape(mark))).collect();
        keys.push(format!("more{class}=[{kind}]{marks}"));
    }
    keys
}

fn escape(text: &str) -> String {
    let escaped = |c| (r"\{}%#&$^~_".contains(c)).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}

/// In a keyword, `_` stands for itself.
fn escape_word(word: &str) -> String {
    word.replace('%', r"\%").replace('#', r"\#")
}

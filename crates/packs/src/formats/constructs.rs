//! What the formats without a C grammar to build on must find for themselves: the patterns of
//! numbers, operators and the like, in [`Flavor::Perl`], and a language's comments and strings.

use std::cmp::Reverse;
use std::collections::HashSet;

use warplight_syntax::Class;

use crate::pattern::{Flavor, escape, whole_words};
use crate::{Base, Group, Pack, Usage, Vocabulary, Word};

pub const IDENTIFIER: &str = r"[A-Za-z_$][\w$]*";
/// Anything that the preprocessor takes for a number, which covers PTX's `0f3F800000`.
pub const NUMBER: &str = r"(?:\b\d|\.\d)(?:[eEpP][+-]|'\w|[\w.])*";
pub const OPERATOR: &str = r"[-+*\/%&|^~!=<>?]";
pub const SWIZZLE: &str =
    r"(?:[xyzw]{1,4}|[rgba]{1,4}|[sS](?:[a-fA-F]*[0-9][0-9a-fA-F]*|[A-F]+|[a-f])|lo|hi|even|odd)\b";
/// What follows a function's name where it is called.
pub const BEFORE_CALL: &str = r"(?=\s*\(|<)";
pub const LAUNCH_OPEN: &str = "<< ?<(?!<)";
/// A launch's own chevrons are the last of its statement; earlier ones close templates.
pub const LAUNCH_CLOSE: &str = r">> ?>(?!>|(?:[^;\/\n]|\/[^\/*\n]){0,500}>> ?>\s*\()";
pub const ASM: &str = r"\b(?:asm|__asm|__asm__)\b";
pub const ATTRIBUTE: &str = r"\b__attribute(?:__)?\b";
pub const PTX_REGISTER: &str = r"%[\w$]+";
pub const PTX_GUARD: &str = r"@!?%*[\w$]+";
pub const PTX_LABEL: &str = r"[A-Za-z_$][\w$]*(?=\s*:(?!:))";

/// A comment or a string.
pub struct Region<'a> {
    pub class: Class,
    pub open: &'a Word,
    pub close: Option<&'a Word>,
    pub escape: Option<&'a Word>,
}

impl Region<'_> {
    /// The regions of `vocabulary`, longest opener first, so that `--[[` is tried before `--`.
    pub fn all(vocabulary: &Vocabulary) -> Vec<Region<'_>> {
        let all = &vocabulary.delimiters;
        let comment = |open, close| Region { class: Class::Comment, open, close, escape: None };
        let mut regions = Vec::new();
        regions.extend(all.block_comments.iter().map(|(open, close)| comment(open, Some(close))));
        regions.extend(all.line_comments.iter().map(|open| comment(open, None)));
        regions.extend(all.strings.iter().map(|quote| Region {
            class: Class::String,
            open: &quote.open,
            close: Some(&quote.close),
            escape: quote.escape.as_ref(),
        }));
        regions.sort_by_key(|region| Reverse(region.open.len()));
        regions
    }

    pub fn spans_lines(&self) -> bool {
        self.class == Class::Comment && self.close.is_some()
    }

    /// An opener that is a word, such as `REM`, does not count inside another.
    pub fn opener(&self, flavor: Flavor) -> String {
        whole_words([self.open], flavor)
    }

    pub fn closer(&self, flavor: Flavor) -> Option<String> {
        self.close.map(|close| escape(close, flavor))
    }

    /// The escape and what it applies to. A quote that is its own escape applies only to itself.
    pub fn escaped(&self, flavor: Flavor) -> Option<String> {
        let mark = escape(self.escape?, flavor);
        Some(if self.escape == self.close { mark.repeat(2) } else { mark + "." })
    }
}

/// The groups of `vocabulary` and then its base's, in the order in which to try them.
///
/// Words with punctuation get groups of their own, which come first so that `set!` is not taken for
/// `set`. Unlike [`Vocabulary::standalone_groups`], this keeps every meaning of a word.
pub fn groups(vocabulary: &Vocabulary) -> Vec<Group> {
    let base = vocabulary.base.into_iter().flat_map(Base::keywords);
    let (mut groups, mut plain) = (Vec::new(), Vec::new());
    for mut group in vocabulary.groups.iter().cloned().chain(base) {
        let (identifiers, words) = group.words.drain(..).partition(Word::is_identifier);
        plain.push(Group { words: identifiers, ..group.clone() });
        let usage =
            if group.usage == Usage::Called { Usage::Anywhere } else { group.usage.clone() };
        groups.push(Group { words, usage, ..group });
    }
    groups.extend(plain);
    groups.retain(|group| !group.words.is_empty());
    groups
}

/// The pattern for the words of `group`, with their letter case as it is.
pub fn words(group: &Group, vocabulary: &Vocabulary) -> String {
    // `.shared` must leave `.shared::cta` to the group that has it. pandoc's `\b` is not enough.
    let whole = if vocabulary.features.ptx { r"(?!\w|::\w)" } else { "" };
    let words = whole_words(&group.words, Flavor::Perl) + whole;
    // In an `asm` template `\n\t` may come right before an opcode, so its place is found otherwise.
    words.strip_prefix(r"\b").filter(|_| group.usage == Usage::Opcode).unwrap_or(&words).into()
}

/// The language of the `asm` strings of `vocabulary`, if it is among `all`.
pub fn inline_ptx<'a>(vocabulary: &Vocabulary, all: &'a [Vocabulary]) -> Option<&'a Vocabulary> {
    all.iter().find(|other| vocabulary.features.inline_ptx && other.features.ptx)
}

/// `all`, with each dialect of C also knowing the macros of the others' compilers, which portable
/// code asks about: `__CUDACC__`.
pub fn with_borrowed_names(all: &[Vocabulary]) -> Vec<Vocabulary> {
    let mut macros: Vec<Group> = Vec::new();
    for group in Vocabulary::unmistakable_groups(all) {
        if group.class == Class::Constant {
            let words = group.words.iter().filter(|word| word.starts_with("__")).cloned().collect();
            macros.push(Group { words, ..group.clone() });
        }
    }
    let mut all = all.to_vec();
    for vocabulary in all.iter_mut().filter(|vocabulary| vocabulary.base.is_some()) {
        let own = vocabulary.groups.iter().flat_map(|group| &group.words);
        let mut known: HashSet<Word> = own.filter(|it| it.starts_with("__")).cloned().collect();
        for mut group in macros.iter().cloned() {
            group.words.retain(|word| known.insert(word.clone()));
            vocabulary.groups.extend((!group.words.is_empty()).then_some(group));
        }
    }
    all
}

/// The [standalone groups](Vocabulary::standalone_groups), for a `format` that sees only words.
pub fn unqualified_groups(vocabulary: &Vocabulary, format: &str, pack: &mut Pack) -> Vec<Group> {
    let mut groups = vocabulary.standalone_groups();
    let qualified = groups.extract_if(.., |group| matches!(group.usage, Usage::Qualified(_)));
    let reason = format!("{format} cannot tie a word to its namespace");
    pack.lose_words(vocabulary, qualified.flat_map(|group| group.words), &reason);
    groups
}

/// Whether all words count in any case, for a format that has one rule for a whole language.
pub fn ignores_case(vocabulary: &Vocabulary, format: &str, pack: &mut Pack) -> bool {
    let ignoring = vocabulary.groups.iter().filter(|group| group.ignore_case).count();
    if (1..vocabulary.groups.len()).contains(&ignoring) {
        let reason = format!("all words keep their letter case: {format} has one rule for a file");
        pack.lose(vocabulary, reason);
    }
    ignoring > 0 && ignoring == vocabulary.groups.len()
}

/// `text` as XML's character data, or as an attribute's value between double quotes.
pub fn xml_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

//! The only kinds of text that a vocabulary can hold.
//!
//! An [`Id`], a [`GroupName`], a [`Scope`] and a [`Title`] have alphabets so small that a writer
//! can put them anywhere as they are. A [`Word`] may hold any punctuation, so a writer must escape
//! it, or refuse it and report the loss.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use warplight_text::stand_in;

/// The most bytes that are kept of a name or a title.
const MAX_NAME_LEN: usize = 100;

macro_rules! checked_text {
    ($($(#[$meta:meta])* $type:ident,)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(Box<str>);

        impl Deref for $type {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                self
            }
        }

        impl Borrow<str> for $type {
            fn borrow(&self) -> &str {
                self
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self)
            }
        }
    )+};
}

checked_text! {
    /// A language's name in file names and settings: `[a-z][a-z0-9_]*`.
    Id,
    /// A group's name in colour settings: `[A-Za-z][A-Za-z0-9_]*`.
    GroupName,
    /// A TextMate scope: parts of `[A-Za-z0-9_+-]` with dots between them, beginning with a letter.
    Scope,
    /// A language's name for people: ASCII letters, digits, `+`, `#` and single spaces.
    Title,
    /// A keyword, a name or a delimiter: visible characters with no space between them.
    Word,
}

impl Id {
    /// The nearest identifier to `text`.
    pub fn new(text: &str) -> Self {
        let spelt = text.to_ascii_lowercase().replace("++", "pp").replace('#', "sharp");
        let mut id = reduce(&spelt, "_", '_', "language");
        // Windows takes these for devices, whatever extension follows.
        let stem = id.trim_end_matches(|character: char| character.is_ascii_digit());
        if matches!(&*id, "aux" | "con" | "nul" | "prn") || matches!(stem, "com" | "lpt") {
            id.push('_');
        }
        Self(id.into())
    }
}

impl GroupName {
    /// The nearest name to `text`.
    pub fn new(text: &str) -> Self {
        Self(reduce(text, "_", '_', "group").into())
    }
}

/// `word` as a later part of a name in camel case.
pub(crate) fn capitalised(word: &str) -> String {
    let mut characters = word.chars();
    characters
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(characters)
        .collect()
}

impl Scope {
    /// The nearest scope to `text`.
    pub fn new(text: &str) -> Self {
        Self(reduce(text, "_+-", '.', "source").into())
    }
}

impl Title {
    /// The nearest title to `text`.
    pub fn new(text: &str) -> Self {
        Self(reduce(text, "+#", ' ', "Language").into())
    }
}

/// Keeps the runs of letters, digits and `marks` in `text`, with one `joint` between them. `filler`
/// goes first if a letter does not.
fn reduce(text: &str, marks: &str, joint: char, filler: &str) -> String {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c));
    let mut runs: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
    if !runs.first().is_some_and(|run| run.as_bytes()[0].is_ascii_alphabetic()) {
        runs.insert(0, filler);
    }
    let mut reduced = runs.join(&joint.to_string());
    if reduced.len() > MAX_NAME_LEN {
        reduced.truncate(reduced[..MAX_NAME_LEN].trim_end_matches(joint).len());
    }
    reduced
}

impl Word {
    /// The most bytes in a word.
    pub const MAX_LEN: usize = 255;

    /// `text` as a word, unless it is empty, too long, or holds a space or a control character.
    pub fn new(text: &str) -> Option<Self> {
        let is_hidden = |c: char| {
            // XML has no way to write these two.
            matches!(c, '\u{fffe}' | '\u{ffff}')
                || c.is_whitespace()
                || c.is_control()
                || stand_in(c).is_some()
        };
        let is_visible = |c: char| c.is_ascii_graphic() || !is_hidden(c);
        let is_word = (1..=Self::MAX_LEN).contains(&text.len()) && text.chars().all(is_visible);
        is_word.then(|| Self(text.into()))
    }

    /// The words in `text`, which has white space between them.
    pub(crate) fn list(text: &str) -> Vec<Self> {
        text.split_whitespace().filter_map(Self::new).collect()
    }

    /// A word that our own source spells out.
    pub(crate) fn literal(text: &'static str) -> Self {
        Self::new(text).expect("the source spells a word")
    }

    /// Whether it is all ASCII letters, digits and `_`, and so needs escaping nowhere.
    pub fn is_identifier(&self) -> bool {
        self.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_be_a_path_or_a_command() {
        assert_eq!(&*Id::new("../../.vim/plugin/X"), "vim_plugin_x");
        assert_eq!(&*Id::new("C++"), "cpp");
        assert_eq!(&*Id::new("COM1"), "com1_");
        assert_eq!(&*Id::new("4GL"), "language_4gl");
        assert_eq!(&*Id::new(""), "language");
        assert_eq!(&*GroupName::new("a|!rm\n-rf"), "a_rm_rf");
        assert_eq!(&*Scope::new("source.c++ $1"), "source.c++.1");
        assert_eq!(&*Title::new("C++ --> <b>*/\""), "C++ b");
    }

    #[test]
    fn a_word_is_visible_and_in_one_piece() {
        for text in ["", "a b", "a\nb", "a\0", "a\u{2028}", "a\u{202e}", &"a".repeat(256)] {
            assert_eq!(Word::new(text), None, "{text:?}");
        }
        assert!(Word::new("größe|\"").is_some());
    }
}

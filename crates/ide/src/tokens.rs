//! A buffer's coloured tokens, those of embedded code included. They tell what language a cursor is
//! in and what word it points at. What the words mean is for the parsers to say.

use std::ops::Range;

use warplight_catalog::Entry;
use warplight_syntax::{Class, Language, Token};

/// How many tokens a question about one place reads in each direction.
pub const REACH: usize = 2000;

/// A source with its tokens, white space left out. Tokens are referred to by their index.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub source: &'a str,
    pub all: &'a [Token],
    /// The file's language.
    pub host: Language,
}

impl<'a> Tokens<'a> {
    pub fn text(self, index: usize) -> &'a str {
        &self.source[self.span(index)]
    }

    pub fn span(self, index: usize) -> Range<usize> {
        self.all[index].span()
    }

    pub fn class(self, index: usize) -> Class {
        self.all[index].class
    }

    pub fn entry(self, index: usize) -> Option<Entry> {
        Some(self.all[index].entry()?.entry())
    }

    /// The number of tokens that start before `offset`.
    pub fn count_before(self, offset: usize) -> usize {
        self.all.partition_point(|token| (token.start as usize) < offset)
    }

    /// The token that a cursor at `offset` points at: the one after it, unless that is no word and
    /// one ends there.
    pub fn pointed_at(self, offset: usize) -> Option<usize> {
        let holding = |offset| {
            let index = self.count_before(offset + 1).checked_sub(1)?;
            self.span(index).contains(&offset).then_some(index)
        };
        let (after, before) = (holding(offset), offset.checked_sub(1).and_then(holding));
        let is_word = |&index: &usize| self.is_word(index) || self.class(index) == Class::Launch;
        after.filter(is_word).or(before.filter(is_word)).or(after)
    }

    pub fn is_word(self, index: usize) -> bool {
        use Class::{Launch, Number, Operator, Plain, Punctuation};
        !self.is_prose(index)
            && !matches!(self.class(index), Launch | Number | Operator | Plain | Punctuation)
    }

    /// Whether it is a comment or a part of a string, such as the quotes around embedded code.
    fn is_prose(self, index: usize) -> bool {
        matches!(self.class(index), Class::Comment | Class::String | Class::Escape)
    }

    /// The language that would be typed at `offset`. There is none in a comment or a plain string.
    pub fn language_at(self, offset: usize) -> Option<Language> {
        let count = self.count_before(offset);
        let Some(previous) = count.checked_sub(1) else { return Some(self.host) };
        let Token { class, language, .. } = self.all[previous];
        let end = self.span(previous).end;
        let code_in = |index: usize| (!self.is_prose(index)).then(|| self.all[index].language);
        let is_embedded = |&other: &Language| other != language;
        let embedded_next =
            || (count..self.all.len()).take(1).find_map(code_in).filter(is_embedded);
        match class {
            Class::Comment | Class::String | Class::Escape if offset < end => None,
            Class::Comment if offset == end && !self.text(previous).ends_with("*/") => None,
            Class::Escape => embedded_next()
                .or_else(|| (0..previous).rev().take(REACH).find_map(code_in).filter(is_embedded)),
            Class::String => embedded_next().or((offset > end).then_some(language)),
            _ => Some(language),
        }
    }

    /// Whether `offset` is inside a string, which may hold code.
    pub fn is_in_literal(self, offset: usize) -> bool {
        let Some(previous) = self.count_before(offset).checked_sub(1) else { return false };
        let text = self.text(previous);
        // Beside embedded code, quotes are tokens of their own.
        let next = self.all.get(previous + 1);
        self.all[previous].language != self.host
            || self.class(previous) == Class::Escape
            || offset < self.span(previous).end
            || text.ends_with(['"', '\'']) && next.is_some_and(|it| it.language != self.host)
    }

    /// The code in `language` before the token `index`, nearest first.
    pub fn before(self, index: usize, language: Language) -> impl Iterator<Item = usize> + Clone {
        self.in_language((0..index).rev(), language)
    }

    /// The code after the token `index`, in its language.
    pub fn after(self, index: usize) -> impl Iterator<Item = usize> + Clone {
        self.in_language(index + 1..self.all.len(), self.all[index].language)
    }

    /// Passes over prose and over code that is embedded in `language`, and stops at its host's.
    fn in_language(
        self,
        indices: impl Iterator<Item = usize> + Clone,
        language: Language,
    ) -> impl Iterator<Item = usize> + Clone {
        let language_of = move |index: usize| self.all[index].language;
        let is_within =
            move |other| language == self.host || other == language || other == Language::Ptx;
        indices
            .filter(move |&index| !self.is_prose(index))
            .take_while(move |&index| is_within(language_of(index)))
            .filter(move |&index| language_of(index) == language)
    }

    /// The name of the preprocessor directive that begins at `index`, if one does.
    pub fn directive(self, index: usize) -> Option<&'a str> {
        let name = self.text(index).strip_prefix('#')?.trim_start();
        (self.class(index) == Class::Preprocessor).then_some(name)
    }
}

/// Whether `language` is C or one of its relatives.
pub fn is_c_family(language: Language) -> bool {
    use Language::{C, Cpp, Cuda, Hip, OpenCl};
    matches!(language, C | Cpp | Cuda | Hip | OpenCl)
}

//! The places where a file spells a word of the catalog's. Finding them costs only lexing, and most
//! files have none that needs a closer look.

use std::borrow::Cow;
use std::ops::Range;

use warplight_catalog::{ApiSet, EntryId};
use warplight_syntax::{Class, Embedded, Language, Token, is_known_word};

use crate::Code;

/// A word that may be a use of something in the catalog.
#[derive(Clone)]
pub struct Mention {
    /// Its bytes. A header's are without its quotes.
    pub span: Range<usize>,
    /// What it looks like.
    pub spelling: Spelling,
}

/// What a word looks like to the lexer.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// The name of this entry.
    Name(EntryId),
    /// This header, in an `#include`.
    Header(EntryId),
    /// A field, after `.` or `->`.
    Field,
    /// A word of the catalog's, after the name of a namespace that the lexer does not know.
    Qualified,
}

/// What lexing a file tells.
pub struct Mentions<'c> {
    /// The words that were wanted, in order.
    pub words: Vec<Mention>,
    /// The APIs whose names it spells.
    pub apis: ApiSet,
    /// Its kernels, PTX modules and `asm` templates, in order.
    pub embedded: Cow<'c, [Embedded]>,
}

impl<'c> Mentions<'c> {
    /// Lexes `code`, and keeps the words that are `wanted`.
    pub fn new(code: &'c Code, mut wanted: impl FnMut(Spelling, &[u8]) -> bool) -> Self {
        let (text, is_c) = (&code.text()[..], code.dialect().language != Language::Python);
        let (mut words, mut apis) = (Vec::new(), ApiSet::EMPTY);
        let mut previous = [Token::new(0..0, Class::Plain, Language::Text); 2];
        let embedded = code.scan(&mut |batch| {
            for &token in batch.iter().filter(|token| is_c && token.class != Class::Comment) {
                let spelling = match (token.class, token.api) {
                    (Class::Name | Class::Call, None) => spelling_after(previous, token, text),
                    (Class::String, _) => {
                        let is_included = || text[previous[1].span()].ends_with(b"include");
                        token.entry().filter(|_| is_included()).map(Spelling::Header)
                    }
                    (_, Some(api)) => {
                        apis = apis.with(api);
                        token.entry().map(Spelling::Name)
                    }
                    _ => None,
                };
                previous = [previous[1], token];
                if let Some(spelling) =
                    spelling.filter(|&spelling| wanted(spelling, &text[token.span()]))
                {
                    let quotes = usize::from(token.class == Class::String);
                    words.push(Mention {
                        span: token.span().start + quotes..token.span().end - quotes,
                        spelling,
                    });
                }
            }
        });
        Self { words, apis, embedded }
    }
}

#[inline]
fn spelling_after([qualifier, sign]: [Token; 2], name: Token, text: &[u8]) -> Option<Spelling> {
    match (sign.class, &text[sign.span()]) {
        (Class::Punctuation | Class::Operator, b"." | b"->") => Some(Spelling::Field),
        (Class::Punctuation, b"::") if qualifier.class == Class::Name => {
            (&text[qualifier.span()] != b"std" && is_known_word(&text[name.span()]))
                .then_some(Spelling::Qualified)
        }
        _ => None,
    }
}

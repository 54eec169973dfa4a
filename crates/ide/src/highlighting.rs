//! The tokens that an editor should colour over its own grammar.
//!
//! The editor's grammar or another server colours C++ and Python, so there only the catalog's names
//! get tokens. PTX gets them all, and so does embedded code, which would otherwise be one string.

use std::ops::Range;

use warplight_syntax::{Class, Language, Token};

use crate::buffer::Buffer;

/// Those that meet `span`, in order. They are deprecated only if the target deprecates them.
pub fn highlighted(buffer: &Buffer, span: Range<usize>) -> Vec<Token> {
    let (tokens, mut highlighted) = (buffer.tokens(), Vec::new());
    let mut literal = Literal::default();
    for (index, token) in tokens.all[..tokens.count_before(span.end)].iter().enumerate() {
        let is_hosts = token.language == tokens.host;
        if is_hosts && token.class == Class::String {
            let follows_escape = index > 0 && tokens.class(index - 1) == Class::Escape;
            literal = literal.after(tokens.text(index), follows_escape);
        }
        let is_wanted = match token.class {
            Class::Launch | Class::Swizzle | Class::Namespace => true,
            Class::String if is_hosts => tokens.host == Language::Ptx,
            Class::Punctuation | Class::Operator if tokens.host == Language::Ptx => false,
            _ if !is_hosts || tokens.host == Language::Ptx || literal != Literal::Outside => true,
            _ => token.api.is_some() || buffer.is_projects_word(index),
        };
        if is_wanted && token.span().end > span.start {
            let is_obsolete = |entry| buffer.target().finds_obsolete(&entry);
            let is_deprecated = token.deprecated
                && (buffer.is_projects_word(index) || tokens.entry(index).is_none_or(is_obsolete));
            let mut token = *token;
            token.deprecated = is_deprecated;
            highlighted.push(token);
        }
    }
    highlighted
}

/// Whether tokens are between the quotes of a literal. Their language does not tell, for a CUDA
/// kernel in a CUDA program.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Literal {
    #[default]
    Outside,
    Quoted,
    Raw,
}

impl Literal {
    fn after(self, string: &str, follows_escape: bool) -> Self {
        match self {
            Self::Outside if string == "\"" && !follows_escape => Self::Quoted,
            Self::Outside if string.contains("R\"") && string.ends_with('(') => Self::Raw,
            Self::Quoted if string.ends_with('"') => Self::Outside,
            Self::Raw if string.starts_with(')') => Self::Outside,
            _ => self,
        }
    }
}

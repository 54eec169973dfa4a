//! The catalog's names that count at a place in C and its kin.

use std::sync::OnceLock;

use warplight_catalog::{self as catalog, Api, ApiSet, Entry, Kind};
use warplight_syntax::{Class, Language, Usage, Word, vocabulary};

use super::offer::{Completions, Offer, matches};
use crate::buffer::Buffer;
use crate::c::namespaces::members;
use crate::tokens::is_c_family;

/// How much of a name must be typed before an API that the file does not use yet is offered.
pub const FOREIGN_PREFIX_LEN: usize = 4;

/// The headers of the catalog, after `#include <`.
pub fn headers(buffer: &Buffer, offset: usize) -> Option<Completions> {
    let (text, language) = (buffer.text(), buffer.dialect().language);
    let line = &text.as_str()[text.line_span(text.line_of(offset)).start..offset];
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let typed = rest.trim_start().strip_prefix(['<', '"'])?;
    let is_header = |entry: &Entry| entry.kind == Kind::Header && !buffer.target().rules_out(entry);
    let offers = catalog::entries().filter(is_header).map(Offer::from);
    (is_c_family(language) && language != Language::OpenCl).then(|| Completions {
        span: offset - typed.len()..offset,
        offers: offers.collect(),
        may_grow: false,
    })
}

/// The names in the namespace or class `scope`.
pub fn scoped(scope: &str, language: Language) -> impl Iterator<Item = Offer> + use<> {
    let counts = move |entry: &Entry| {
        let words = words(language);
        let first = words.partition_point(|word| word.text < entry.name);
        let namesakes = words[first..].iter().take_while(|word| word.text == entry.name);
        namesakes.filter_map(|word| word.entry).any(|id| id.entry() == *entry)
    };
    members(scope).filter(counts).map(Offer::from)
}

/// The global names that begin with `typed` and would count at the token `index`.
pub fn unscoped<'a>(
    buffer: &Buffer,
    index: usize,
    typed: &'a str,
    language: Language,
) -> impl Iterator<Item = Offer> + use<'a> {
    let tokens = buffer.tokens();
    let own: &[Api] = match language {
        Language::Cuda => &[Api::CudaDevice, Api::CudaRuntime],
        Language::Hip => &[Api::Hip, Api::CudaDevice],
        Language::OpenCl => &[Api::OpenClC],
        _ => &[],
    };
    let peers = tokens.all.iter().filter(|token| token.language == language);
    let header = |token: &warplight_syntax::Token| Some(token.entry()?.entry().api);
    let used: ApiSet = peers.filter_map(|token| token.api.or_else(|| header(token))).collect();
    let used = used.union(buffer.dialect().apis);
    let mut earlier = tokens.before(index, language).take(3).map(|index| tokens.text(index));
    let in_attribute = earlier.nth(2) == Some("__attribute__");
    let runs_on_host = language != Language::OpenCl && language == tokens.host;

    words(language).iter().filter(move |word| matches(word.text, typed)).filter_map(move |word| {
        let entry = word.entry?.entry();
        let rank = match entry.api {
            _ if entry.scope.is_some() || word.usage == Usage::Header => return None,
            _ if in_attribute != (word.usage == Usage::Attribute) => return None,
            api if own.contains(&api) => {
                u8::from(!matches!(word.class, Class::Builtin | Class::Qualifier))
            }
            Api::CudaDevice | Api::OpenClC => return None,
            api if used.contains(api) => 1,
            _ if runs_on_host
                && word.usage != Usage::WithItsApi
                && typed.len() >= FOREIGN_PREFIX_LEN =>
            {
                3
            }
            _ => return None,
        };
        // The thousand constants of an API would crowd out its functions.
        let rank = 1 + 2 * rank + u8::from(word.class == Class::Constant);
        Some(Offer { rank, ..entry.into() })
    })
}

fn words(language: Language) -> &'static [Word] {
    static WORDS: [OnceLock<Vec<Word>>; Language::ALL.len()] = [const { OnceLock::new() }; _];
    WORDS[language as usize].get_or_init(|| vocabulary(language))
}

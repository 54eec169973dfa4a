//! Telling declarations, types and expressions apart by their shape. Nothing here makes a node.

use super::Parser;
use crate::symbol::Symbol::*;

/// The most tokens that are looked at for one of the rarer choices.
const REACH: usize = 64;

/// Where the parts of a declaration begin.
pub struct Head {
    pub kind: Option<usize>,
    pub declarator: usize,
}

/// How sure it is that a specifier is the type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sureness {
    None,
    Macro,
    Name,
    Keyword,
}

impl Parser<'_> {
    /// Whether the `<` at `index`, if it is one, has a `>` to close it.
    pub(super) fn opens_angle(&self, index: usize) -> bool {
        self.symbol(index) == Less
            && self.brackets.is_closed(index)
            && self.brackets.end(index) <= self.limit
    }

    /// Whether the `<` at `index` opens template arguments in an expression.
    pub(super) fn opens_arguments(&self, index: usize) -> bool {
        if !self.opens_angle(index) {
            return false;
        }
        let close = self.brackets.end(index);
        match self.symbol(close + 1) {
            Name | Literal | String | Not | Tilde | Step | Sizeof | Cast | Primitive => false,
            // As in `x<low || x>-high`.
            Sign | Star | And => !(index..close)
                .take(REACH)
                .any(|at| matches!(self.symbol(at), AndAnd | OrOr | Question)),
            _ => true,
        }
    }

    /// Whether the `::` at `index`, if it is one, goes on with the name before it. In
    /// `MACRO ::std::size_t` it begins another.
    pub(super) fn continues_name(&self, index: usize) -> bool {
        self.symbol(index) == Scope
            && !(self.is_spaced(index - 1) && !self.is_spaced(index) && self.is_macro(index - 1))
    }

    /// The end of the name of a type that begins at `index`. It stops before `::operator`, `::~`
    /// and `::*`.
    pub(super) fn name_end(&self, mut index: usize) -> usize {
        index += usize::from(self.symbol(index) == Scope);
        // Recovery asks at each line, so without a bound one long name would cost its square.
        for _ in 0..REACH {
            index = match self.symbol(index) {
                Name if self.opens_angle(index + 1) => {
                    (self.brackets.end(index + 1) + 1).min(self.limit)
                }
                Name => index + 1,
                Decltype if self.symbol(index + 1) == OpenParen => self.step(index + 1),
                Template | Decltype => {
                    index += 1;
                    continue;
                }
                _ => return index,
            };
            if !self.continues_name(index) || !matches!(self.symbol(index + 1), Name | Template) {
                return index;
            }
            index += 1;
        }
        index
    }

    /// The end of the attributes that begin at `index`.
    #[inline]
    pub(super) fn attributes_end(&self, mut index: usize) -> usize {
        loop {
            index = match (self.symbol(index), self.symbol(index + 1)) {
                (Attribute, OpenParen) => self.step(index + 1),
                (Attribute, _) => index + 1,
                (OpenSquare, OpenSquare) => self.step(index),
                _ => return index,
            };
        }
    }

    /// The end of the macro at `index`, with its arguments.
    pub(super) fn macro_end(&self, index: usize) -> usize {
        if self.symbol(index + 1) == OpenParen { self.step(index + 1) } else { index + 1 }
    }

    /// The end of the macro at `index`, which may take a second list, as in `REQUIRES(T)(a && b)`.
    pub(super) fn trailer_end(&self, index: usize) -> usize {
        let end = self.macro_end(index);
        if self.symbol(end) == OpenParen { self.step(end) } else { end }
    }

    /// Whether the macro at `index` only keeps a macro named `min` or `max` from expanding.
    pub(super) fn is_shield(&self, index: usize) -> bool {
        self.symbol(index) == Name
            && self.symbol(index + 1) == OpenParen
            && matches!(self.word(index - 1), b"min" | b"max")
            && self.is_macro(index)
    }

    /// Whether the `(` at `index`, if it is one, opens `(*name)` before `[` or `(`.
    pub(super) fn opens_declarator(&self, index: usize) -> bool {
        if self.symbol(index) != OpenParen
            || !matches!(self.symbol(self.step(index)), OpenSquare | OpenParen)
        {
            return false;
        }
        // A calling convention or a class may come before the `*`.
        let mut at = self.name_end(index + 1);
        at += usize::from(self.symbol(at) == Scope || self.symbol(at) == Qualifier);
        let is_plain = at == index + 1 || self.is_macro(index + 1) || self.symbol(at - 1) != Name;
        let inner = at..self.brackets.end(index);
        is_plain
            && matches!(self.symbol(at), Star | And | AndAnd | Caret)
            && inner.len() <= REACH
            && inner.take(4).all(|at| {
                matches!(
                    self.symbol(at),
                    Star | And
                        | AndAnd
                        | Caret
                        | Qualifier
                        | Name
                        | Ellipsis
                        | OpenSquare
                        | CloseSquare
                        | Literal
                )
            })
    }

    /// If a type could begin at `index`: its end, and whether it can be nothing else.
    pub(super) fn type_end(&self, mut index: usize) -> Option<(usize, bool)> {
        let (mut has_name, mut is_sure, mut follows_macro) = (false, false, false);
        loop {
            index = self.attributes_end(index);
            match self.symbol(index) {
                Qualifier | Typename | Record | Enum => is_sure = true,
                Primitive => (has_name, is_sure, follows_macro) = (true, true, false),
                Name | Scope | Decltype
                    if !has_name || follows_macro || self.is_macro(index) && is_sure =>
                {
                    is_sure |= has_name
                        || self.symbol(index) == Decltype
                            && self.symbol(self.name_end(index) - 1) == CloseParen;
                    follows_macro = self.is_macro(index) && (follows_macro || !has_name);
                    (index, has_name) = (self.name_end(index), true);
                    continue;
                }
                _ => break,
            }
            index += 1;
        }
        if !has_name {
            return None;
        }
        loop {
            match self.symbol(index) {
                Star | And | AndAnd | Qualifier => index += 1,
                Name if self.symbol(index + 1) == Scope && self.symbol(index + 2) == Star => {
                    index += 3
                }
                Name if self.symbol(index - 1) == Star
                    && self.word(index).ends_with(b"RESTRICT")
                    && is_sure =>
                {
                    index += 1
                }
                OpenParen
                    if self.opens_declarator(index)
                        && self.symbol(self.brackets.end(index) - 1) != Name =>
                {
                    index = self.step(self.step(index));
                    index += usize::from(self.symbol(index) == Sizeof);
                }
                OpenSquare if is_sure || self.symbol(index + 1) == CloseSquare => {
                    index = self.step(index)
                }
                _ => return Some((index, is_sure)),
            }
            is_sure = true;
        }
    }

    /// Whether a statement that begins at `index` is a declaration.
    pub(super) fn is_declaration(&self, index: usize) -> bool {
        let (first, mut end) = (self.symbol(index), index + 1);
        match first {
            Qualifier | Specifier | Attribute | Record | Enum => return true,
            Typename => end = self.name_end(end),
            Name | Scope | Decltype => end = self.name_end(index),
            Primitive => {}
            _ => return false,
        }
        let is_word = end == index + 1 && first == Name && self.stream.tokens[index].api.is_none();
        match self.symbol(end) {
            // A word that is being typed stands before the next statement.
            _ if is_word
                && self.begins_line(end)
                && !matches!(self.symbol(end + 1), Semicolon | Comma) =>
            {
                false
            }
            Name | Primitive | Qualifier | Specifier | Attribute | Record | Typename | Decltype
            | Ellipsis => true,
            Scope => {
                !self.continues_name(end) || self.symbol(end + 1) == Operator && self.is_open_ended
            }
            Operator => first != Scope || end > index + 1,
            OpenParen => self.opens_declarator(end),
            OpenSquare => first == Primitive,
            Star | And | AndAnd if first == Primitive || first == Typename => true,
            Star | And | AndAnd => {
                let is_decoration = |at| {
                    matches!(self.symbol(at), Star | And | AndAnd | Qualifier)
                        || self.symbol(at) == Name && self.symbol(at + 1) == Name
                };
                let Some(name) = (end..end + REACH).find(|&at| !is_decoration(at)) else {
                    return false;
                };
                match (self.symbol(name), self.symbol(name + 1)) {
                    (Name, Assign | Semicolon | Comma | OpenSquare | OpenBrace | Colon) => true,
                    (Name, OpenParen) => self.symbol(end) != AndAnd,
                    _ => self.opens_declarator(name) || self.symbol(name) == Operator,
                }
            }
            _ => false,
        }
    }

    /// Finds the type among the specifiers at `index`, any of which may be a macro. Where a name
    /// `is_optional`, one that stands alone is the type.
    pub(super) fn head(&self, mut index: usize, is_optional: bool) -> Head {
        let (mut kind, mut sureness) = (None, Sureness::None);
        loop {
            index = self.attributes_end(index);
            let (end, found) = match self.symbol(index) {
                Specifier if self.word(index) == b"explicit" => {
                    (self.macro_end(index), Sureness::None)
                }
                Qualifier | Specifier | String | Typename => (index + 1, Sureness::None),
                Record | Enum => return Head { kind: Some(index), declarator: index },
                Primitive if sureness == Sureness::Keyword => (index + 1, Sureness::None),
                Primitive => (index + 1, Sureness::Keyword),
                Decltype => (self.name_end(index), Sureness::Keyword),
                Name | Scope => match self.specifier_end(index, sureness, is_optional) {
                    Some(end) if self.is_macro(index) && end <= self.macro_end(index) => {
                        (end, Sureness::Macro)
                    }
                    Some(end) => (end, Sureness::Name),
                    None => break,
                },
                _ => break,
            };
            if found >= sureness && found != Sureness::None {
                (kind, sureness) = (Some(index), found);
            }
            index = end;
        }
        Head { kind, declarator: index }
    }

    /// The end of the name at `index`, unless it is the one that is declared.
    fn specifier_end(&self, index: usize, sureness: Sureness, is_optional: bool) -> Option<usize> {
        let (end, has_type) = (self.name_end(index), sureness >= Sureness::Name);
        let is_macro =
            end == index + 1 && (self.is_macro(index) || self.word(index).starts_with(b"__"));
        let begins_more = |at| {
            matches!(
                self.symbol(at),
                Name | Primitive
                    | Qualifier
                    | Specifier
                    | Record
                    | Enum
                    | Typename
                    | Decltype
                    | Operator
                    | Tilde
                    | Star
                    | And
                    | AndAnd
                    | Ellipsis
            ) || self.symbol(at) == Scope && !self.continues_name(at)
        };
        // Whether only macros and qualifiers stand between `at` and the end of a declarator.
        let is_trailer = |at: usize| {
            let is_suffix =
                |at| self.is_macro(at) || matches!(self.symbol(at), Qualifier | And | AndAnd);
            let last = (at..at + REACH).find(|&at| !is_suffix(at));
            last.is_some_and(|at| {
                matches!(
                    self.symbol(at),
                    OpenBrace
                        | Semicolon
                        | Colon
                        | Assign
                        | Comma
                        | Arrow
                        | End
                        | Sizeof
                        | Requires
                )
            })
        };
        match self.symbol(end) {
            _ if end == index || self.is_shield(end) => None,
            OpenParen if self.opens_declarator(end) && !(has_type && is_macro) => {
                (!has_type).then_some(end)
            }
            OpenParen if is_macro => {
                let after = self.step(end);
                let goes_on =
                    begins_more(self.attributes_end(after)) || self.symbol(after) == Scope;
                (goes_on && !is_trailer(after) || is_optional && sureness == Sureness::None)
                    .then_some(after)
            }
            Scope if self.continues_name(end) => None,
            Attribute | OpenSquare
                if begins_more(self.attributes_end(end)) && self.attributes_end(end) > end =>
            {
                Some(end)
            }
            _ if !begins_more(end) => (is_optional && sureness == Sureness::None).then_some(end),
            _ if has_type && !is_macro && (is_trailer(end) || self.begins_line(end)) => None,
            _ => Some(end),
        }
    }

    /// Whether a few macros and qualifiers at `index` lead to a brace.
    fn begins_body(&self, index: usize) -> bool {
        let is_suffix =
            |&at: &usize| self.is_macro(at) || matches!(self.symbol(at), Qualifier | Sizeof);
        let mut places = std::iter::successors(Some(index), |&at| Some(self.macro_end(at))).take(8);
        self.is_open_ended
            && places.find(|at| !is_suffix(at)).is_some_and(|at| self.symbol(at) == OpenBrace)
    }

    /// Whether the `(` at `index`, after a declared name, opens parameters rather than arguments.
    pub(super) fn opens_parameters(&self, index: usize, is_local: bool) -> bool {
        let (first, end) = (index + 1, self.brackets.end(index));
        if first >= end
            || matches!(
                self.symbol(self.step(index)),
                OpenBrace | Qualifier | Colon | Arrow | Sizeof
            )
            || self.is_macro(self.step(index)) && self.begins_body(self.step(index))
        {
            return true;
        }
        if is_local {
            let is_named = |(end, _)| {
                self.symbol(end) == Name
                    && self.symbol(end - 1) != Star
                    && self.symbol(end - 1) != And
                    && self.symbol(end - 1) != AndAnd
            };
            let is_typed =
                |(end, is_sure)| is_sure && matches!(self.symbol(end), Comma | CloseParen);
            return self.symbol(first) == Qualifier
                || self.type_end(first).is_some_and(|it| is_named(it) || is_typed(it));
        }
        let mut at = first;
        while at < end && !matches!(self.symbol(at), Assign | Less | End) {
            if matches!(self.symbol(at), Literal | String | Dot | Arrow | Sign | New)
                || self.symbol(at) == Sizeof && self.symbol(at - 1) != CloseParen
            {
                return false;
            }
            at = self.step(at);
        }
        self.symbol(first) != And
    }
}

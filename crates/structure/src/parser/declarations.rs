//! Declarations, functions and types.

use super::lookahead::Head;
use super::{Mark, Parser, Place};
use crate::Kind;
use crate::arena::NONE;
use crate::symbol::Symbol::*;

/// What a declarator turned out to be.
#[derive(Clone, Copy)]
pub struct Declared {
    name: usize,
    is_function: bool,
}

impl Parser<'_> {
    /// Reads a declaration with its semicolon, or a function with its body.
    pub(super) fn declaration(&mut self, mark: Mark, place: Place) {
        let has_body = self.specifiers(false);
        // After a record, a semicolon that is missing must not cost the next item.
        let is_cut_short = has_body && self.begins_line(self.at) && self.is_declaration(self.at);
        if self.peek() != Semicolon && !is_cut_short {
            let Declared { name, is_function } = self.declarator(place, true);
            if is_function && matches!(self.peek(), OpenBrace | Colon | Try) {
                self.function_body();
                return self.finish_with(mark, Kind::Function, name);
            }
            while self.eat(Comma) {
                self.declarator(place, true);
            }
        }
        self.end_statement(false);
        self.finish(mark, Kind::Declaration);
    }

    /// Reads a declaration of one name, as in a condition.
    pub(super) fn lone_declaration(&mut self) {
        let mark = self.mark();
        self.specifiers(false);
        self.declarator(Place::Block, true);
        self.finish(mark, Kind::Declaration);
    }

    pub(super) fn parameter(&mut self) {
        let mark = self.mark();
        self.eat(Literal);
        self.specifiers(true);
        self.declarator(Place::Items, true);
        self.finish(mark, Kind::Parameter);
    }

    pub(super) fn type_id(&mut self) {
        let mark = self.mark();
        self.specifiers(true);
        // After a macro, the name of the type was taken for one that is declared.
        if self.at > mark.token && self.is_macro(self.at - 1) && matches!(self.peek(), Name | Scope)
        {
            self.nodes.truncate(mark.node);
            self.simple_type();
        }
        self.declarator(Place::Items, false);
        self.finish(mark, Kind::TypeId);
    }

    /// Reads up to the first declarator, and says whether the type was defined there.
    fn specifiers(&mut self, is_optional: bool) -> bool {
        let Head { kind, declarator } = self.head(self.at, is_optional);
        let Some(kind) = kind else {
            self.at = declarator;
            return false;
        };
        self.at = kind;
        let is_tagged = matches!(self.peek(), Record | Enum);
        self.simple_type();
        self.at = self.at.max(declarator);
        is_tagged && self.symbol(self.at - 1) == CloseBrace
    }

    /// Reads `int`, `a::b<c>` or `struct d`.
    pub(super) fn simple_type(&mut self) {
        let mark = self.mark();
        self.eat(Typename);
        match self.peek() {
            Primitive => {
                let word = self.at;
                while self.eat(Primitive) {}
                return self.finish_with(mark, Kind::Type, word);
            }
            Record | Enum => self.deeper(Self::tagged_type),
            Name if self.is_macro(self.at)
                && self.symbol(self.at + 1) == OpenParen
                && !self.opens_declarator(self.at + 1) =>
            {
                self.macro_call();
            }
            _ => _ = self.name(true),
        }
        self.finish(mark, Kind::Type);
    }

    /// Reads a declarator with its initializer. Only one that `may_be_named` has either.
    pub(super) fn declarator(&mut self, place: Place, may_be_named: bool) -> Declared {
        let mark = self.mark();
        self.pointers(may_be_named);
        let mut declared = Declared { name: NONE as usize, is_function: false };
        let is_bracketed_name = || {
            may_be_named
                && self.symbol(self.at + 1) == Name
                && self.symbol(self.at + 2) == CloseParen
                && self.symbol(self.at + 3) == OpenParen
        };
        match self.peek() {
            OpenParen
                if matches!(self.symbol(self.at + 1), Star | And | AndAnd | Caret)
                    || self.opens_declarator(self.at) =>
            {
                self.inside(|parser| {
                    declared.name = parser.declarator(Place::Items, may_be_named).name
                });
            }
            OpenParen if is_bracketed_name() => {
                self.inside(|parser| declared.name = parser.name(true))
            }
            Name | Scope | Tilde | Operator if may_be_named => declared.name = self.name(true),
            // The names of a structured binding.
            OpenSquare if may_be_named && place == Place::Block => self.inside(|parser| {
                while parser.peek() == Name {
                    let mark = parser.mark();
                    parser.leaf(Kind::Name);
                    parser.finish_with(mark, Kind::Declarator, mark.token);
                    parser.eat(Comma);
                }
            }),
            _ => {}
        }
        self.at += usize::from(self.at > mark.token && self.is_shield(self.at));
        let is_local =
            place == Place::Block && self.at > 0 && self.symbol(self.at - 1) != CloseParen;
        loop {
            self.at = self.attributes_end(self.at);
            match self.peek() {
                OpenSquare => self.list(Kind::Array, Self::assignment),
                OpenParen if !may_be_named || self.opens_parameters(self.at, is_local) => {
                    self.list(Kind::Parameters, Self::parameter);
                    self.function_suffixes();
                    declared.is_function = true;
                }
                _ => break,
            }
        }
        if may_be_named {
            self.skip_trailing_macros();
            self.initializer(declared, place);
        }
        self.finish_with(mark, Kind::Declarator, declared.name);
        declared
    }

    fn pointers(&mut self, may_be_named: bool) {
        loop {
            self.at = self.attributes_end(self.at);
            match self.peek() {
                Star | Caret => self.leaf(Kind::Pointer),
                And | AndAnd => self.leaf(Kind::Reference),
                Qualifier | Ellipsis | Specifier => self.at += 1,
                Name => {
                    let end = self.name_end(self.at);
                    match (self.symbol(end), self.symbol(end + 1)) {
                        (Scope, Star) => self.at = end + 1,
                        _ if self.is_shield(end) => return,
                        // A macro for `restrict`, or for a calling convention.
                        (Name | Star | Qualifier | Operator, _)
                            if end == self.at + 1
                                && (self.is_macro(self.at)
                                    || !self.is_macro(end) && !self.begins_line(end)) =>
                        {
                            self.at = end;
                        }
                        _ if !may_be_named
                            && self.is_macro(self.at)
                            && self.symbol(self.at - 1) == Star =>
                        {
                            self.at = end
                        }
                        _ => return,
                    }
                }
                _ => return,
            }
        }
    }

    /// Reads what may follow the parameters of a function or a lambda.
    pub(super) fn function_suffixes(&mut self) {
        loop {
            self.at = self.attributes_end(self.at);
            match self.peek() {
                Qualifier if self.begins_line(self.at) && self.begins_item(self.at) => return,
                Qualifier | And | AndAnd => self.at += 1,
                Specifier
                    if matches!(self.word(self.at), b"mutable" | b"constexpr")
                        && !self.begins_line(self.at) =>
                {
                    self.at += 1
                }
                Sizeof if self.symbol(self.at + 1) == OpenParen => self.prefixed(),
                Sizeof | Throw | Asm => self.at = self.macro_end(self.at),
                Name if matches!(self.word(self.at), b"override" | b"final") => self.at += 1,
                Name if self.is_macro(self.at)
                    && !(self.begins_line(self.at) && self.begins_item(self.at)) =>
                {
                    self.at = self.trailer_end(self.at);
                }
                Arrow => {
                    self.at += 1;
                    self.deeper(Self::type_id);
                }
                Requires => {
                    self.at += 1;
                    self.deeper(Self::constraint);
                }
                _ => return,
            }
        }
    }

    /// Whether the macros and qualifiers at `index` are followed by more than a declarator's end.
    fn begins_item(&self, mut index: usize) -> bool {
        for _ in 0..8 {
            match self.symbol(index) {
                Qualifier | Sizeof => index = self.macro_end(index),
                Name if self.is_macro(index) || self.word(index) == b"override" => {
                    index = self.trailer_end(index)
                }
                symbol => {
                    return !matches!(
                        symbol,
                        OpenBrace | Semicolon | Colon | Assign | Arrow | Requires
                    );
                }
            }
        }
        true
    }

    pub(super) fn skip_trailing_macros(&mut self) {
        self.at = self.attributes_end(self.at);
        while (self.is_macro(self.at) || self.peek() == Asm) && !self.begins_line(self.at) {
            self.at = self.attributes_end(self.macro_end(self.at));
        }
    }

    fn initializer(&mut self, declared: Declared, place: Place) {
        let mark = self.mark();
        match self.peek() {
            Assign if matches!(self.symbol(self.at + 1), Default | Delete) => self.at += 2,
            Assign => {
                self.at += 1;
                self.assignment();
            }
            OpenParen => self.arguments(),
            OpenBrace if !declared.is_function && !self.brackets.holds_semicolon(self.at) => {
                self.braced_list()
            }
            // The width of a bit-field.
            Colon if !declared.is_function && place == Place::Items => {
                self.at += 1;
                return self.binary(0);
            }
            _ => return,
        }
        self.finish(mark, Kind::Initializer);
    }

    fn function_body(&mut self) {
        self.eat(Try);
        while (self.eat(Colon) || self.eat(Comma)) && matches!(self.peek(), Name | Scope | Decltype)
        {
            let mark = self.mark();
            self.name(true);
            match self.peek() {
                OpenParen => self.arguments(),
                OpenBrace => self.braced_list(),
                _ => self.missing(),
            }
            self.finish(mark, Kind::Construct);
            self.eat(Ellipsis);
            self.skip_trailing_macros();
        }
        match self.peek() {
            OpenBrace if self.is_lazy => {
                let mark = self.mark();
                self.at = self.step(self.at);
                self.finish(mark, Kind::Body);
            }
            OpenBrace => self.block(),
            _ => self.missing(),
        }
        self.handlers();
    }
}

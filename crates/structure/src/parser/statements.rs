//! Statements. A block may hold any item too, since the body of a macro is read as one.

use super::{Mark, Parser, Place};
use crate::Kind;
use crate::arena::NONE;
use crate::symbol::Symbol::*;

impl Parser<'_> {
    pub(super) fn statements(&mut self, place: Place) {
        while self.peek() != End {
            self.statement(place);
        }
    }

    pub(super) fn block(&mut self) {
        let mark = self.mark();
        self.inside(|parser| parser.statements(Place::Block));
        self.finish(mark, Kind::Block);
    }

    /// Reads at least one token, if any is left.
    pub(super) fn statement(&mut self, place: Place) {
        let mark = self.mark();
        self.at = self.attributes_end(self.at);
        let (word, next) = (self.at, self.symbol(self.at + 1));
        match self.peek() {
            End => {}
            Semicolon => {
                self.at += 1;
                if place == Place::Block {
                    self.finish(mark, Kind::Statement);
                }
            }
            OpenBrace if self.is_requirement() => {
                self.inside(Self::expression);
                self.function_suffixes();
                self.end_statement(false);
                self.finish(mark, Kind::Statement);
            }
            OpenBrace => self.block(),
            Requires if next != OpenParen => {
                self.at += 1;
                self.expression();
                self.end_statement(false);
                self.finish(mark, Kind::Statement);
            }
            Namespace => self.namespace(mark),
            Specifier if matches!(next, Namespace | Template) => {
                self.at += 1;
                if next == Namespace { self.namespace(mark) } else { self.template(mark) }
            }
            Specifier if next == String && self.symbol(word + 2) == OpenBrace => {
                self.at += 2;
                self.inside(|parser| parser.statements(Place::Items));
                self.finish(mark, Kind::Linkage);
            }
            Using => self.using(mark),
            Template => self.template(mark),
            StaticAssert if next == OpenParen => {
                self.at += 1;
                self.arguments();
                self.end_statement(false);
                self.finish(mark, Kind::StaticAssert);
            }
            Asm => self.asm(mark),
            _ if place == Place::Items && self.outer_item(mark) => {}
            If => self.if_chain(mark),
            For => self.for_loop(mark),
            symbol @ (While | Switch) => {
                self.at += 1;
                self.condition();
                self.substatement();
                self.finish(mark, if symbol == While { Kind::While } else { Kind::Switch });
            }
            Do => {
                self.at += 1;
                self.substatement();
                if self.eat(While) {
                    self.condition()
                } else {
                    self.missing()
                }
                self.end_statement(false);
                self.finish(mark, Kind::Do);
            }
            Try => {
                self.at += 1;
                self.substatement();
                self.handlers();
                self.finish(mark, Kind::Try);
            }
            Catch => self.handlers(),
            Case => {
                self.at += 1;
                self.binary(0);
                if self.eat(Ellipsis) || self.symbol(self.at - 1) == Ellipsis {
                    self.binary(0);
                }
                if !self.eat(Colon) && self.peek() != End {
                    self.missing();
                }
                self.finish_with(mark, Kind::Label, word);
            }
            Default | Name | Access if next == Colon => {
                self.at += 2;
                self.finish_with(mark, Kind::Label, word);
            }
            symbol @ (Return | Jump) => {
                self.at += 1;
                match self.peek() {
                    Semicolon | End => {}
                    Name if symbol == Jump && !self.begins_line(self.at) => self.at += 1,
                    _ if symbol == Return => self.expression(),
                    _ => {}
                }
                self.end_statement(false);
                self.finish_with(
                    mark,
                    if symbol == Return { Kind::Return } else { Kind::Jump },
                    word,
                );
            }
            _ if self.is_declaration(self.at) => self.declaration(mark, Place::Block),
            _ => self.expression_statement(mark),
        }
        if self.at == mark.token && self.peek() != End {
            self.nodes.truncate(mark.node);
            self.leaf(Kind::Unknown);
        }
    }

    /// Whether the brace here opens the expression of `{ a + b } noexcept -> C<T>;`.
    fn is_requirement(&self) -> bool {
        let after = self.step(self.at);
        let is_constrained = self.symbol(after) == Arrow
            || self.symbol(after) == Sizeof && self.word(after) == b"noexcept";
        is_constrained && !self.brackets.holds_semicolon(self.at)
    }

    fn expression_statement(&mut self, mark: Mark) {
        let end = self.macro_end(self.at);
        // A macro needs no semicolon, and any that has arguments may stand before a block.
        let is_macro =
            self.is_macro(self.at) || self.peek() == Name && self.word(self.at).starts_with(b"__");
        let stands_alone = match self.symbol(end) {
            OpenBrace => {
                self.peek() == Name
                    && (end > self.at + 1
                        || self.begins_line(end)
                        || self.brackets.holds_semicolon(end)
                        || self.symbol(end + 1).is_statement_keyword())
            }
            Star | Step | Scope | OpenParen => {
                is_macro
                    && self.begins_line(end)
                    && (self.symbol(end) == OpenParen || !self.is_spaced(end))
                    && (end > self.at + 1 || self.symbol(end) != OpenParen)
            }
            _ => false,
        };
        if stands_alone {
            self.macro_call();
            if self.peek() == OpenBrace {
                self.block();
                if self.eat(Else) {
                    self.substatement();
                }
            }
        } else {
            self.expression();
            if self.at == mark.token {
                return;
            }
            self.end_statement(is_macro && self.at == end);
        }
        self.finish(mark, Kind::Statement);
    }

    /// Reads the semicolon. Without one the statement ends with its line, or else is spoilt.
    pub(super) fn end_statement(&mut self, is_optional: bool) {
        match self.peek() {
            Semicolon => self.at += 1,
            End if self.is_open_ended => {}
            _ if is_optional => {}
            End => self.missing(),
            _ if self.begins_line(self.at) => self.missing(),
            _ => {
                let mark = self.mark();
                loop {
                    let symbol = self.peek();
                    self.at = self.step(self.at);
                    if matches!(symbol, Semicolon | OpenBrace | CloseBrace)
                        || self.peek() == End
                        || self.begins_line(self.at) && self.is_declaration(self.at)
                    {
                        break;
                    }
                }
                self.finish(mark, Kind::Unknown);
            }
        }
    }

    /// Reads the statement that another controls, with any macro for a pragma before it.
    fn substatement(&mut self) {
        let end = self.macro_end(self.at);
        if self.is_macro(self.at)
            && self.symbol(end).is_statement_keyword()
            && (end == self.at + 1 || self.symbol(end) == For)
        {
            self.at = end;
        }
        match self.peek() {
            End if self.is_open_ended => {}
            End => self.missing(),
            _ => self.deeper(|parser| parser.statement(Place::Block)),
        }
    }

    /// A long run of `else if` nests, but needs no recursion.
    fn if_chain(&mut self, mut mark: Mark) {
        let mut open = Vec::new();
        loop {
            self.at += 1;
            let is_constant = self.peek() == Specifier
                || self.peek() == Name && self.symbol(self.at + 1) == OpenParen;
            open.push((mark, self.at - usize::from(!is_constant)));
            self.at += usize::from(is_constant);
            if self.peek() != OpenBrace {
                self.condition();
            }
            self.substatement();
            if !self.eat(Else) {
                break;
            } else if self.peek() != If {
                self.substatement();
                break;
            }
            mark = self.mark();
        }
        open.into_iter().rev().for_each(|(mark, word)| self.finish_with(mark, Kind::If, word));
    }

    fn condition(&mut self) {
        let mark = self.mark();
        match self.peek() {
            OpenParen => {
                let has_statement = self.brackets.holds_semicolon(self.at);
                self.inside(|parser| {
                    if has_statement {
                        parser.statement(Place::Block);
                    }
                    parser.test();
                });
            }
            _ => self.missing(),
        }
        self.finish(mark, Kind::Condition);
    }

    /// Reads an expression, or a declaration with an initializer.
    fn test(&mut self) {
        let name = || self.type_end(self.at).map(|(end, _)| end);
        let declares =
            |name| self.symbol(name) == Name && matches!(self.symbol(name + 1), Assign | OpenBrace);
        if name().is_some_and(declares) { self.lone_declaration() } else { self.expression() }
    }

    fn for_loop(&mut self, mark: Mark) {
        self.at += 1;
        let is_range = self.peek() == OpenParen
            && !self.brackets.holds_semicolon(self.at)
            && self.brackets.is_closed(self.at);
        match self.peek() {
            OpenParen if is_range => self.inside(|parser| {
                parser.lone_declaration();
                if parser.eat(Colon) {
                    parser.expression();
                }
            }),
            OpenParen => self.inside(|parser| {
                parser.statement(Place::Block);
                let condition = parser.mark();
                if !matches!(parser.peek(), Semicolon | End) {
                    parser.test();
                }
                parser.finish(condition, Kind::Condition);
                parser.eat(Semicolon);
                let step = parser.mark();
                if parser.peek() != End {
                    parser.expression();
                }
                parser.finish(step, Kind::Statement);
            }),
            _ => self.missing(),
        }
        self.substatement();
        self.finish(mark, if is_range { Kind::RangeFor } else { Kind::For });
    }

    pub(super) fn handlers(&mut self) {
        while self.eat(Catch) {
            if self.peek() == OpenParen {
                self.list(Kind::Parameters, Self::parameter);
            }
            self.substatement();
        }
    }

    fn asm(&mut self, mark: Mark) {
        let word = self.at;
        self.at += 1;
        while matches!(self.peek(), Qualifier | Specifier | Jump | Name)
            && !self.begins_line(self.at)
        {
            self.at += 1;
        }
        match self.peek() {
            OpenParen | OpenBrace => self.inside(Self::asm_parts),
            _ => self.missing(),
        }
        self.end_statement(false);
        self.finish_with(mark, Kind::Asm, word);
    }

    fn asm_parts(&mut self) {
        let template = self.mark();
        while !matches!(self.peek(), Colon | Scope | End) {
            self.at = self.step(self.at);
        }
        self.finish(template, Kind::AsmTemplate);
        let mut colons = 0;
        // The third list is of what is clobbered.
        while colons < 3 && self.peek() != End {
            match self.peek() {
                Colon | Scope | Comma => {
                    colons += usize::from(self.peek() != Comma) + usize::from(self.peek() == Scope);
                    self.at += 1;
                }
                _ => self.asm_operand(),
            }
        }
        self.at = self.limit;
    }

    fn asm_operand(&mut self) {
        let mark = self.mark();
        if self.peek() == OpenSquare {
            self.inside(|parser| _ = parser.name(false));
        }
        let (word, mut constraint) = (self.at, NONE as usize);
        match (self.peek(), self.symbol(self.at + 1)) {
            (String, OpenParen) => {
                (self.at, constraint) = (self.at + 1, word);
                self.inside(Self::expression);
            }
            (String, _) => self.at += 1,
            (Name, _) => self.macro_call(),
            (End, _) => {}
            _ => {
                self.at = self.step(self.at);
                return self.finish(mark, Kind::Unknown);
            }
        }
        self.finish_with(mark, Kind::Operand, constraint);
    }
}

//! Expressions. The argument of a call may also be a type or statements, since it may be a macro's.

use warplight_syntax::{Class, Language};

use super::{Mark, Parser, Place};
use crate::Kind;
use crate::arena::NONE;
use crate::symbol::Symbol::*;

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        let mark = self.mark();
        self.assignment();
        while self.peek() == Comma {
            let sign = self.at;
            self.at += 1;
            self.assignment();
            self.finish_with(mark, Kind::Binary, sign);
        }
    }

    pub(super) fn assignment(&mut self) {
        let mark = self.mark();
        self.binary(0);
        let sign = self.at;
        match self.peek() {
            Assign | Update => {
                self.at += 1;
                self.deeper(Self::assignment);
                self.finish_with(mark, Kind::Binary, sign);
            }
            Question => {
                self.at += 1;
                if self.peek() != Colon {
                    self.deeper(Self::expression);
                }
                if self.eat(Colon) {
                    self.deeper(Self::assignment)
                } else {
                    self.missing()
                }
                self.finish(mark, Kind::Conditional);
            }
            _ => {}
        }
    }

    /// Reads operands and the operators that bind more tightly than `floor`.
    pub(super) fn binary(&mut self, floor: u8) {
        let mark = self.mark();
        self.operand();
        while let Some(precedence) = self.peek().precedence().filter(|&it| it > floor) {
            let sign = self.at;
            self.at += 1;
            self.binary(precedence);
            self.finish_with(mark, Kind::Binary, sign);
        }
    }

    /// Reads what follows `requires`, in which a `<` never compares.
    pub(super) fn constraint(&mut self) {
        let (mark, mut sign) = (self.mark(), None);
        loop {
            match self.peek() {
                Name | Scope if self.symbol(self.name_end(self.at)) != OpenParen => {
                    _ = self.name(true)
                }
                OpenParen => self.group(),
                _ => self.operand(),
            }
            sign.inspect(|&sign| self.finish_with(mark, Kind::Binary, sign));
            if !matches!(self.peek(), AndAnd | OrOr) {
                return;
            }
            sign = Some(self.at);
            self.at += 1;
        }
    }

    fn operand(&mut self) {
        let mark = self.mark();
        match self.peek() {
            Name if !self.may_go_on(self.at + 1) => self.leaf(Kind::Name),
            Scope if matches!(self.symbol(self.at + 1), New | Delete) => {
                self.at += 1;
                return self.deeper(Self::operand);
            }
            // In a macro's argument, it may be called as a function is.
            Typename if self.symbol(self.at + 1) == OpenParen => self.leaf(Kind::Name),
            Name | Scope | Operator | Decltype | Typename | Template => {
                let is_type = self.eat(Typename);
                self.name(is_type);
                self.construct(mark);
            }
            Literal | Ellipsis => self.leaf(Kind::Literal),
            String => self.strings(mark),
            OpenParen if self.is_cast() => {
                self.inside(Self::type_id);
                self.deeper(Self::operand);
                return self.finish(mark, Kind::Cast);
            }
            OpenParen => self.group(),
            OpenBrace => {
                self.braced_list();
                if self.peek() != Ellipsis {
                    return;
                }
            }
            OpenSquare | Caret => self.lambda(),
            Sizeof => self.prefixed(),
            Sign | Not | Tilde | Star | And | Step | Throw | Delete | New => {
                return self.prefixed();
            }
            Cast if self.opens_angle(self.at + 1) => {
                self.at += 1;
                self.inside(Self::type_id);
                if self.peek() == OpenParen {
                    self.inside(Self::expression)
                } else {
                    self.missing()
                }
                self.finish(mark, Kind::Cast);
            }
            Primitive if matches!(self.symbol(self.at + 1), OpenParen | OpenBrace) => {
                self.simple_type();
                if self.peek() == OpenParen {
                    self.arguments()
                } else {
                    self.braced_list()
                }
                self.finish(mark, Kind::Construct);
            }
            Requires if self.symbol(self.macro_end(self.at)) != OpenBrace => self.leaf(Kind::Name),
            Requires => {
                self.at += 1;
                self.function_parts();
                self.finish(mark, Kind::Lambda);
            }
            Specifier if self.word(self.at) == b"__extension__" => {
                self.at += 1;
                return self.deeper(Self::operand);
            }
            _ => return self.missing(),
        }
        self.postfixes(mark);
    }

    /// Whether the token at `index` may make more than a plain name of the word before it.
    #[inline]
    fn may_go_on(&self, index: usize) -> bool {
        matches!(self.symbol(index), Scope | Less | OpenBrace | String)
    }

    /// Reads the list that makes an object of the name since `mark`, or the strings after a macro.
    fn construct(&mut self, mark: Mark) {
        match self.peek() {
            OpenBrace
                if !self.brackets.holds_semicolon(self.at)
                    && !self.symbol(self.at + 1).is_statement_keyword() =>
            {
                self.braced_list();
                self.finish(mark, Kind::Construct);
            }
            String => self.strings(mark),
            _ => {}
        }
    }

    /// Reads adjacent strings, among which macros may stand.
    fn strings(&mut self, mark: Mark) {
        let word = self.at;
        loop {
            match self.peek() {
                String => self.at += 1,
                Name if self.symbol(self.macro_end(self.at)) == String
                    || !self.begins_line(self.at) =>
                {
                    self.macro_call()
                }
                Name if matches!(self.symbol(self.macro_end(self.at)), End | Comma) => {
                    self.macro_call()
                }
                _ => return self.finish_with(mark, Kind::Literal, word),
            }
        }
    }

    fn postfixes(&mut self, mark: Mark) {
        loop {
            let sign = self.at;
            let kind = match self.peek() {
                OpenParen => {
                    self.arguments();
                    Kind::Call
                }
                OpenSquare if self.symbol(sign + 1) != OpenSquare => {
                    self.inside(Self::expression);
                    Kind::Index
                }
                Dot | Arrow => {
                    self.at += 1;
                    self.member_name();
                    self.finish_with(mark, Kind::Member, sign);
                    continue;
                }
                Step | Ellipsis => {
                    self.at += 1;
                    self.finish_with(mark, Kind::Postfix, sign);
                    continue;
                }
                OpenLaunch => {
                    self.arguments();
                    if self.peek() == OpenParen {
                        self.arguments();
                    }
                    Kind::Launch
                }
                Name if self.is_shield(sign) => {
                    self.at += 1;
                    continue;
                }
                String if self.symbol(sign - 1) == CloseParen && self.is_macro(mark.token) => {
                    return self.strings(mark);
                }
                _ => return,
            };
            self.finish(mark, kind);
        }
    }

    fn member_name(&mut self) {
        // After a dot at the end of a line, a declaration is the next statement.
        let is_next = || self.begins_line(self.at) && self.symbol(self.at + 1) == Name;
        match self.peek() {
            Name if is_next() => self.missing(),
            Name if !self.may_go_on(self.at + 1) => self.leaf(Kind::Name),
            Star => {
                self.at += 1;
                self.deeper(Self::operand);
            }
            symbol => _ = self.name(symbol == Template),
        }
    }

    pub(super) fn prefixed(&mut self) {
        let (mark, symbol) = (self.mark(), self.peek());
        self.at += 1;
        match (symbol, self.peek()) {
            (Sizeof, Ellipsis | OpenParen) => {
                self.eat(Ellipsis);
                if self.peek() == OpenParen {
                    self.arguments();
                }
            }
            (Throw, Semicolon | End) => {}
            (New, _) => self.allocation(),
            _ => {
                if symbol == Delete && self.peek() == OpenSquare {
                    self.at = self.step(self.at);
                }
                self.deeper(Self::operand);
            }
        }
        self.finish_with(mark, Kind::Prefix, mark.token);
    }

    /// Reads what follows `new`.
    fn allocation(&mut self) {
        if self.peek() == OpenParen {
            self.arguments();
        }
        let mark = self.mark();
        while self.eat(Qualifier) {}
        if matches!(self.peek(), Name | Scope | Primitive | Typename | Record | Decltype) {
            self.simple_type();
            while self.peek() == Star {
                self.leaf(Kind::Pointer);
            }
            self.finish(mark, Kind::TypeId);
        }
        while self.peek() == OpenSquare {
            self.list(Kind::Array, Self::assignment);
        }
        match self.peek() {
            OpenParen => self.arguments(),
            OpenBrace => self.braced_list(),
            _ => {}
        }
    }

    /// Whether the `(` here opens a cast.
    fn is_cast(&self) -> bool {
        let close = self.brackets.end(self.at);
        let Some((_, is_sure)) =
            self.type_end(self.at + 1).filter(|&(end, _)| end == close && close < self.limit)
        else {
            return false;
        };
        let is_typelike = || {
            self.stream.tokens[close - 1].class == Class::Type
                || self.word(close - 1).ends_with(b"_t")
        };
        match self.symbol(close + 1) {
            Name | Literal | String | Not | Tilde | Sizeof | Cast | Scope | Primitive | New
            | Operator | OpenBrace => {
                is_sure || !self.begins_line(close + 1) || self.symbol(close + 1) != Name
            }
            // `(std::min)(a, b)` keeps a macro of that name away, but OpenCL C writes vectors so.
            OpenParen => {
                let may_be_vector = self.stream.tokens[close].language == Language::OpenCl;
                is_sure
                    || !matches!(self.word(close - 1), b"min" | b"max")
                        && (may_be_vector || is_typelike() || self.holds_one(close + 1))
            }
            Sign | Star | And | OpenSquare => is_sure || is_typelike(),
            Step => is_sure || self.symbol(close + 2) == Name,
            _ => false,
        }
    }

    /// Whether the bracket at `open` holds something, and no comma.
    fn holds_one(&self, open: usize) -> bool {
        let (mut at, end) = (open + 1, self.brackets.end(open).min(self.limit));
        while at < end && self.symbol(at) != Comma {
            at = if self.opens_arguments(at) { self.brackets.end(at) } else { self.step(at) };
        }
        at >= end && end > open + 1
    }

    fn group(&mut self) {
        let (mark, first) = (self.mark(), self.symbol(self.at + 1));
        if self.brackets.holds_semicolon(self.at) || first.is_statement_keyword() {
            return self.block();
        }
        self.inside(|parser| match parser.peek() {
            OpenBrace => parser.block(),
            End => {}
            _ => parser.sequence(),
        });
        self.finish(mark, Kind::Group);
    }

    /// Reads arguments that commas join into one expression.
    fn sequence(&mut self) {
        let mark = self.mark();
        self.argument();
        while self.eat(Comma) {
            let sign = self.at - 1;
            self.argument();
            self.finish_with(mark, Kind::Binary, sign);
        }
    }

    pub(super) fn arguments(&mut self) {
        if !self.brackets.holds_semicolon(self.at) {
            return self.list(Kind::Arguments, Self::argument);
        }
        self.list(Kind::Arguments, |parser| {
            let mut end = parser.at;
            while !matches!(parser.symbol(end), Comma | Semicolon | End) {
                end = parser.step(end);
            }
            if parser.symbol(end) == Semicolon {
                parser.statements_as_argument()
            } else {
                parser.argument()
            }
        });
    }

    fn statements_as_argument(&mut self) {
        let mark = self.mark();
        while !matches!(self.peek(), Comma | End) {
            self.statement(Place::Block);
        }
        self.finish(mark, Kind::Block);
    }

    fn argument(&mut self) {
        let ends = |at| matches!(self.symbol(at), Comma | End);
        match self.peek() {
            Name | Literal if ends(self.at + 1) => {
                self.leaf(if self.peek() == Name { Kind::Name } else { Kind::Literal })
            }
            Comma => self.finish(self.mark(), Kind::Token),
            Name | Scope | Primitive | Qualifier | Typename | Record | Enum | Decltype => {
                match self.type_end(self.at) {
                    Some((end, true)) if ends(end + usize::from(self.symbol(end) == Ellipsis)) => {
                        self.type_id()
                    }
                    Some((end, _))
                        if self.symbol(end) == Name
                            && !matches!(self.symbol(end - 1), Star | And | AndAnd) =>
                    {
                        self.parameter()
                    }
                    Some((end, _)) if self.is_specialization && self.is_function_type(end) => {
                        self.type_id()
                    }
                    // A pack of parameters.
                    Some((end, _))
                        if self.symbol(end) == Ellipsis && self.symbol(end + 1) == Name =>
                    {
                        self.parameter()
                    }
                    _ if matches!(self.peek(), Qualifier | Record) => self.parameter(),
                    _ => self.assignment(),
                }
            }
            symbol if symbol != String && symbol != End && !symbol.opens() && ends(self.at + 1) => {
                self.leaf(Kind::Token)
            }
            symbol if symbol.is_statement_keyword() => self.statements_as_argument(),
            _ => self.assignment(),
        }
    }

    /// Whether the name from here to `end` is the result of a function's type that is the whole
    /// argument of a template.
    fn is_function_type(&self, end: usize) -> bool {
        matches!(self.stream.symbols[self.limit], Greater | ShiftRight)
            && self.symbol(end) == OpenParen
            && end == self.at + 1
            && !self.word(self.at)[0].is_ascii_lowercase()
            && matches!(
                self.symbol(self.step(end)),
                Comma | End | Qualifier | Sizeof | And | AndAnd
            )
    }

    pub(super) fn braced_list(&mut self) {
        if self.brackets.holds_semicolon(self.at) || self.symbol(self.at + 1).is_statement_keyword()
        {
            return self.block();
        }
        self.list(Kind::List, |parser| {
            let mark = parser.mark();
            let is_indexed =
                parser.peek() == OpenSquare && parser.symbol(parser.step(parser.at)) == Assign;
            if parser.peek() != Dot && !is_indexed {
                return parser.assignment();
            }
            while matches!(parser.peek(), Dot | Name | OpenSquare) {
                parser.at = parser.step(parser.at);
            }
            parser.eat(Assign);
            parser.assignment();
            parser.finish_with(
                mark,
                Kind::Designator,
                if is_indexed { NONE as usize } else { mark.token + 1 },
            );
        });
    }

    /// Reads a lambda, or one of OpenCL's blocks.
    fn lambda(&mut self) {
        let mark = self.mark();
        if !self.eat(Caret) {
            self.inside(|parser| {
                while parser.peek() != End {
                    let capture = parser.mark();
                    if parser.eat(Name) && parser.peek() == Assign {
                        parser.at = capture.token;
                        parser.declarator(Place::Block, true);
                    }
                    parser.at = parser.at.max(parser.step(capture.token));
                }
            });
        }
        if self.opens_angle(self.at) {
            self.template_parameters();
        }
        self.function_parts();
        self.finish(mark, Kind::Lambda);
    }

    fn function_parts(&mut self) {
        while matches!(self.peek(), Qualifier | Attribute | Name) && !self.begins_line(self.at) {
            self.at += 1;
        }
        if self.peek() == OpenParen {
            self.list(Kind::Parameters, Self::parameter);
        }
        self.function_suffixes();
        if self.peek() == OpenBrace { self.block() } else { self.missing() }
    }

    /// Reads a name, with its arguments if it has any.
    pub(super) fn macro_call(&mut self) {
        let mark = self.mark();
        self.leaf(Kind::Name);
        if self.peek() == OpenParen {
            self.arguments();
            self.finish(mark, Kind::Call);
        }
    }

    /// Reads a name that may be qualified, and returns the token of its last word. In a name that
    /// `is_type`, every `<` that has its `>` opens arguments.
    pub(super) fn name(&mut self, is_type: bool) -> usize {
        let mark = self.mark();
        self.eat(Scope);
        loop {
            let is_type = self.eat(Template) || is_type;
            let (mut word, mut kind) = (self.at, Kind::Name);
            match self.peek() {
                Name => self.at += 1,
                Tilde if self.symbol(word + 1) == Name => self.at += 2,
                Operator => self.operator_name(),
                Decltype if self.symbol(word + 1) == OpenParen => {
                    self.at += 1;
                    self.inside(Self::sequence);
                    kind = Kind::Decltype;
                }
                _ => {
                    word = NONE as usize;
                    self.missing();
                }
            }
            if word != NONE as usize
                && if is_type { self.opens_angle(self.at) } else { self.opens_arguments(self.at) }
            {
                self.list(Kind::Arguments, Self::argument);
            }
            self.finish_with(mark, kind, word);
            if word == NONE as usize
                || !self.continues_name(self.at)
                || self.symbol(self.at + 1) == Star
            {
                return word;
            }
            self.at += 1;
        }
    }

    /// Reads `operator+`, `operator()` or `operator const char*`.
    fn operator_name(&mut self) {
        self.at += 1;
        if self.peek() == OpenParen {
            self.at = self.step(self.at);
        }
        for _ in 0..64 {
            self.at = match self.peek() {
                OpenParen | Semicolon | OpenBrace | End => return,
                Name => self.name_end(self.at),
                _ => self.step(self.at),
            };
        }
    }
}

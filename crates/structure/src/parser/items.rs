//! Namespaces, templates, records and enums.

use super::{Mark, Parser, Place};
use crate::Kind;
use crate::arena::NONE;
use crate::symbol::Symbol::*;

impl Parser<'_> {
    /// Reads an item that only a file, a namespace or a record has, if one begins here.
    pub(super) fn outer_item(&mut self, mark: Mark) -> bool {
        match self.peek() {
            Access => {
                self.at += 1 + usize::from(self.symbol(self.at + 1) == Name);
                self.eat(Colon);
            }
            // No declaration begins so, and a file that a function includes is all statements.
            Name if matches!(self.symbol(self.at + 1), Dot | Arrow | OpenLaunch) => return false,
            Name if self.stream.tokens[self.at].class == warplight_syntax::Class::Function => {
                return false;
            }
            Name if self.is_macro(self.at) => return self.macro_items(),
            Name | Scope | Tilde | Operator | Primitive | Qualifier | Specifier | Record | Enum
            | Typename | Decltype => {
                self.declaration(mark, Place::Items);
            }
            _ => return false,
        }
        true
    }

    /// Reads macros that stand for items of their own, or else the declaration that they begin.
    fn macro_items(&mut self) -> bool {
        let (mut end, mut items_end) = (self.at, self.at);
        while self.is_macro(end) && !self.continues_name(end + 1) {
            let is_called = self.symbol(end + 1) == OpenParen;
            end = self.macro_end(end);
            let is_apart = || self.gap(end - 1).iter().filter(|&&byte| byte == b'\n').count() > 1;
            match self.symbol(end) {
                Template | Namespace | Using | Access | StaticAssert | Asm | End | CloseBrace => {
                    items_end = end
                }
                Semicolon if is_called && self.macro_end(items_end) == end => items_end = end,
                OpenBrace | Colon => {}
                _ if is_apart() => items_end = end,
                _ => {}
            }
        }
        if items_end == self.at {
            self.declaration(self.mark(), Place::Items);
        }
        while self.at < items_end {
            let mark = self.mark();
            self.macro_call();
            self.eat(Semicolon);
            self.finish(mark, Kind::Statement);
        }
        true
    }

    pub(super) fn namespace(&mut self, mark: Mark) {
        self.at = self.attributes_end(self.at + 1);
        if self.symbol(self.at + 1) == Assign {
            let name = self.at;
            self.at += 2;
            self.name(true);
            self.end_statement(false);
            return self.finish_with(mark, Kind::NamespaceAlias, name);
        }
        let mut names = vec![(mark, NONE as usize)];
        while matches!(self.peek(), Name | Scope | Specifier | Attribute) {
            match (self.peek(), names.last_mut()) {
                (Scope, _) => names.push((self.mark(), NONE as usize)),
                (Name, Some((_, name))) if *name == NONE as usize => *name = self.at,
                _ => {}
            }
            self.at = self.macro_end(self.at);
        }
        match self.peek() {
            OpenBrace => self.inside(|parser| parser.statements(Place::Items)),
            _ => self.missing(),
        }
        names
            .into_iter()
            .rev()
            .for_each(|(mark, name)| self.finish_with(mark, Kind::Namespace, name));
    }

    pub(super) fn using(&mut self, mark: Mark) {
        self.at += 1;
        let mut after = self.attributes_end(self.at + 1);
        while self.is_macro(after) {
            after = self.macro_end(after);
        }
        let (kind, word) = if self.eat(Namespace) {
            self.name(true);
            (Kind::UsingNamespace, NONE as usize)
        } else if self.symbol(after) == Assign {
            let name = self.at;
            self.at = after + 1;
            self.type_id();
            (Kind::Alias, name)
        } else {
            self.at += usize::from(matches!(self.peek(), Typename | Enum));
            let name = self.name(true);
            self.eat(Ellipsis);
            (Kind::Using, name)
        };
        self.end_statement(false);
        self.finish_with(mark, kind, word);
    }

    pub(super) fn template(&mut self, mark: Mark) {
        self.at += 1;
        if self.opens_angle(self.at) {
            self.template_parameters();
        }
        if self.eat(Requires) {
            self.constraint();
        }
        if self.eat(Concept) {
            let concept = self.mark();
            self.declarator(Place::Items, true);
            self.end_statement(false);
            self.finish(concept, Kind::Declaration);
        } else if self.peek() != End {
            self.deeper(|parser| parser.statement(Place::Items));
        }
        self.finish(mark, Kind::Template);
    }

    pub(super) fn template_parameters(&mut self) {
        self.list(Kind::Parameters, |parser| {
            let mark = parser.mark();
            if parser.peek() == Template && parser.opens_angle(parser.at + 1) {
                parser.at = (parser.brackets.end(parser.at + 1) + 1).min(parser.limit);
            }
            let name = parser.at + 1 + usize::from(parser.symbol(parser.at + 1) == Ellipsis);
            let is_named = parser.symbol(name) == Name;
            let end = name + usize::from(is_named);
            if !matches!(
                (parser.peek(), parser.symbol(end)),
                (Record | Typename, Comma | Assign | End)
            ) {
                return parser.parameter();
            }
            parser.at = end;
            if parser.eat(Assign) {
                parser.type_id();
            }
            parser.finish_with(
                mark,
                Kind::TypeParameter,
                if is_named { name } else { NONE as usize },
            );
        });
    }

    /// Reads a record or an enum as a type: its definition, or only its name.
    pub(super) fn tagged_type(&mut self) {
        let (mark, is_enum) = (self.mark(), self.peek() == Enum);
        self.at += 1 + usize::from(is_enum && self.symbol(self.at + 1) == Record);
        // Macros for attributes may stand before the name.
        let (mut end, mut name) = (self.attributes_end(self.at), None);
        let first = end;
        let is_attribute = |at| self.is_macro(at) || self.word(at).ends_with(b"__");
        while matches!(self.symbol(end), Name | Scope)
            && name.is_none_or(|name| is_attribute(name) || self.word(end) == b"final")
        {
            name = if self.word(end) == b"final" { name } else { Some(end) };
            let is_called = is_attribute(end) && self.symbol(end + 1) == OpenParen;
            end = self.attributes_end(if is_called {
                self.macro_end(end)
            } else {
                self.name_end(end).max(end + 1)
            });
        }
        let is_defined = matches!(self.symbol(end), OpenBrace | Colon);
        let is_declared = is_defined
            || self.symbol(end) == Semicolon && (name == Some(first) || !self.is_macro(first));
        self.at = name.filter(|_| is_declared).unwrap_or(first);
        let is_outer = std::mem::replace(&mut self.is_specialization, is_defined);
        let word = if name.is_some() { self.name(true) } else { NONE as usize };
        self.is_specialization = is_outer;
        if !is_declared {
            return;
        }
        self.at = end.max(self.at);
        while self.eat(Colon) || is_defined && self.eat(Comma) {
            while matches!(self.peek(), Access | Specifier) {
                self.at += 1;
            }
            let base = self.mark();
            self.simple_type();
            self.eat(Ellipsis);
            if self.at == base.token {
                break;
            }
        }
        match self.peek() {
            OpenBrace if is_enum => self.inside(Self::enumerators),
            OpenBrace => {
                let members = self.mark();
                self.inside(|parser| parser.statements(Place::Items));
                self.finish(members, Kind::Members);
            }
            _ => {}
        }
        self.finish_with(mark, if is_enum { Kind::Enum } else { Kind::Record }, word);
    }

    fn enumerators(&mut self) {
        while self.peek() != End {
            let mark = self.mark();
            if self.peek() == Name && self.symbol(self.at + 1) == OpenParen {
                self.macro_call();
                self.eat(Comma);
                continue;
            }
            if self.eat(Name) {
                self.skip_trailing_macros();
                if self.eat(Assign) {
                    self.assignment();
                }
                self.finish_with(mark, Kind::Enumerator, mark.token);
            }
            self.skip_to(Comma);
            self.eat(Comma);
        }
    }
}

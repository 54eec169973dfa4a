//! Recursive descent that never backs up. Each choice is made by looking ahead, over brackets that
//! are already paired, and each list in brackets is read up to its own end.

mod declarations;
mod expressions;
mod items;
mod lookahead;
mod statements;

use std::ops::Range;

use memchr::memchr2;

use crate::arena::{Data, NONE};
use crate::brackets::Brackets;
use crate::stream::{Fragment, Stream};
use crate::symbol::Symbol::{self, *};
use crate::{Kind, is_upper_case};

/// The deepest nesting that is read. What is deeper is unknown.
const MAX_DEPTH: usize = 96;

pub struct Parser<'p> {
    text: &'p [u8],
    stream: &'p Stream,
    brackets: &'p Brackets,
    /// The next token.
    at: usize,
    /// The token at which the list that is being read ends.
    limit: usize,
    depth: usize,
    /// Whether the bodies of functions are left for later.
    is_lazy: bool,
    /// Whether the last statement before the limit needs no semicolon, as in a macro.
    is_open_ended: bool,
    /// Whether the name of a record is being read, in whose arguments `R(A)` is a type.
    is_specialization: bool,
    nodes: Vec<Data>,
}

/// Where a node begins.
#[derive(Clone, Copy)]
struct Mark {
    token: usize,
    node: usize,
}

/// Where a statement or an item stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In the file, a namespace or a record.
    Items,
    Block,
}

impl<'p> Parser<'p> {
    pub fn new(text: &'p [u8], stream: &'p Stream, brackets: &'p Brackets) -> Self {
        let (limit, nodes) = (stream.end, Vec::new());
        Self {
            text,
            stream,
            brackets,
            at: 0,
            limit,
            depth: 0,
            is_lazy: false,
            is_open_ended: false,
            is_specialization: false,
            nodes,
        }
    }

    pub fn file(mut self) -> Vec<Data> {
        self.is_lazy = true;
        let mark = self.mark();
        self.statements(Place::Items);
        self.finish(mark, Kind::File);
        self.nodes
    }

    pub fn body(mut self, tokens: Range<usize>) -> Vec<Data> {
        self.nodes.reserve(tokens.len());
        (self.at, self.limit) = (tokens.start, tokens.end);
        self.block();
        self.nodes
    }

    pub fn fragment(mut self, fragment: &Fragment) -> Vec<Data> {
        (self.at, self.limit) = (fragment.tokens.start, fragment.tokens.end);
        self.is_open_ended = true;
        let mark = self.mark();
        if fragment.anchor.is_some() {
            self.eat(Else);
            self.statements(Place::Block);
            self.finish(mark, Kind::Arm);
            return self.nodes;
        }
        self.at += 1;
        if self.peek() == OpenParen && !self.is_spaced(mark.token) {
            self.list(Kind::Parameters, |parser| {
                if parser.peek() == Name {
                    parser.leaf(Kind::Name);
                }
                parser.eat(Ellipsis);
            });
        }
        self.statements(Place::Block);
        self.finish_with(mark, Kind::Macro, mark.token);
        self.nodes
    }

    #[inline]
    fn symbol(&self, index: usize) -> Symbol {
        if index < self.limit { self.stream.symbols[index] } else { End }
    }

    #[inline]
    fn peek(&self) -> Symbol {
        self.symbol(self.at)
    }

    #[inline]
    fn eat(&mut self, symbol: Symbol) -> bool {
        let is_there = self.peek() == symbol;
        self.at += usize::from(is_there);
        is_there
    }

    fn word(&self, index: usize) -> &'p [u8] {
        &self.text[self.stream.tokens[index].span()]
    }

    /// Whether the token at `index` is a name that is spelt as macros are.
    fn is_macro(&self, index: usize) -> bool {
        self.symbol(index) == Name && is_upper_case(self.word(index))
    }

    /// What stands between the token at `index` and the next.
    fn gap(&self, index: usize) -> &'p [u8] {
        let tokens = &self.stream.tokens;
        self.text.get(tokens[index].span().end..tokens[index + 1].span().start).unwrap_or(b"\n")
    }

    fn is_spaced(&self, index: usize) -> bool {
        !self.gap(index).is_empty()
    }

    fn begins_line(&self, index: usize) -> bool {
        index == 0 || memchr2(b'\n', b'\r', self.gap(index - 1)).is_some()
    }

    /// The token after the one at `index`, or after its closer if it opens a bracket.
    #[inline]
    fn step(&self, index: usize) -> usize {
        if self.symbol(index).opens() {
            self.brackets.after(index).min(self.limit)
        } else {
            index + 1
        }
    }

    #[inline]
    fn mark(&self) -> Mark {
        Mark { token: self.at, node: self.nodes.len() }
    }

    #[inline]
    fn finish(&mut self, mark: Mark, kind: Kind) {
        self.finish_with(mark, kind, NONE as usize);
    }

    /// Makes a node of all since `mark`, with the token at `word` as its word.
    #[inline]
    fn finish_with(&mut self, mark: Mark, kind: Kind, word: usize) {
        let size = (self.nodes.len() - mark.node + 1) as u32;
        let (start, end) = (mark.token as u32, self.at as u32);
        self.nodes.push(Data { kind, word: word as u32, start, end, size, parent: NONE });
    }

    /// Makes a node of the next token.
    #[inline]
    fn leaf(&mut self, kind: Kind) {
        let mark = self.mark();
        self.at += 1;
        self.finish_with(mark, kind, mark.token);
    }

    /// Notes that something is missing here.
    fn missing(&mut self) {
        self.finish(self.mark(), Kind::Unknown);
    }

    /// Makes an unknown node of all up to the next `stop`, if there is anything.
    fn skip_to(&mut self, stop: Symbol) {
        let mark = self.mark();
        while self.peek() != stop && self.peek() != End {
            self.at = self.step(self.at);
        }
        if self.at > mark.token {
            self.finish(mark, Kind::Unknown);
        }
    }

    /// Reads what is in the bracket that opens here with `read`. What that leaves is unknown.
    #[inline]
    fn inside(&mut self, read: impl FnOnce(&mut Self)) {
        let (open, outer) = (self.at, (self.limit, self.is_open_ended));
        (self.at, self.limit) = (open + 1, self.brackets.end(open).min(self.limit));
        self.is_open_ended = self.stream.symbols[open] != OpenBrace;
        self.deeper(read);
        if self.at < self.limit || !self.brackets.is_closed(open) {
            let mark = self.mark();
            self.at = self.limit;
            self.finish(mark, Kind::Unknown);
        }
        (self.limit, self.is_open_ended) = outer;
        self.at = self.brackets.after(open).min(self.limit);
    }

    /// Calls `read`, unless the nesting is too deep: then all up to the limit is unknown.
    #[inline]
    fn deeper(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            return self.skip_to(End);
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// Makes a node of the bracket that opens here, and reads each of its elements with `read`.
    #[inline]
    fn list(&mut self, kind: Kind, mut read: impl FnMut(&mut Self)) {
        let mark = self.mark();
        self.inside(|parser| {
            while parser.peek() != End {
                read(parser);
                if !parser.eat(Comma) {
                    parser.skip_to(Comma);
                    parser.eat(Comma);
                }
            }
        });
        self.finish(mark, kind);
    }
}

//! Pairing brackets, and the angles that may hold template arguments.

use std::ops::Range;

use crate::layout;
use crate::stream::Stream;
use crate::symbol::Symbol::{self, *};

/// Stands for the closer of a `<` that has none.
const NONE: u32 = u32::MAX;

/// The most tokens that are looked at to tell whether a `<` between spaces compares.
const REACH: usize = 48;

pub struct Brackets {
    /// For each opener, its closer. One that is never closed has the first token that is not in it.
    closers: Vec<u32>,
    marks: Vec<Marks>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_closed: bool,
    holds_semicolon: bool,
}

impl Brackets {
    pub fn new(stream: &Stream, text: &[u8]) -> Self {
        let len = stream.symbols.len();
        let mut brackets = Self { closers: vec![NONE; len], marks: vec![Marks::default(); len] };
        let fragments = stream.fragments.iter().map(|fragment| fragment.tokens.clone());
        for tokens in std::iter::once(0..stream.end).chain(fragments) {
            let mut pairing = Pairing { brackets: &mut brackets, stream, text };
            if !pairing.pair_balanced(tokens.clone()) {
                pairing.pair_by_layout(tokens.clone());
            }
            pairing.pair_angles(tokens);
        }
        brackets
    }

    /// The first token that is not inside the bracket at `open`.
    #[inline]
    pub fn end(&self, open: usize) -> usize {
        self.closers[open] as usize
    }

    /// The first token after the bracket at `open` and its closer.
    #[inline]
    pub fn after(&self, open: usize) -> usize {
        self.end(open) + usize::from(self.is_closed(open))
    }

    #[inline]
    pub fn is_closed(&self, open: usize) -> bool {
        self.marks[open].is_closed
    }

    /// Whether a `;` stands in the bracket at `open`, and in no bracket within it.
    #[inline]
    pub fn holds_semicolon(&self, open: usize) -> bool {
        self.marks[open].holds_semicolon
    }
}

struct Pairing<'p> {
    brackets: &'p mut Brackets,
    stream: &'p Stream,
    text: &'p [u8],
}

/// A brace that is open while layout decides.
struct Brace {
    index: usize,
    /// The number of other brackets that are open outside it.
    floor: usize,
    /// If it has no closer, the token at which it ends at the latest.
    end: Option<usize>,
}

/// Another bracket that is open while layout decides.
struct Open {
    index: usize,
    /// The indentation of the statement that it is in.
    indent: usize,
    /// Where a parenthesis ends if it turns out to have no closer.
    fallback: Option<usize>,
}

impl Pairing<'_> {
    fn pair(&mut self, open: usize, end: usize, is_closed: bool) {
        self.brackets.closers[open] = end as u32;
        self.brackets.marks[open].is_closed = is_closed;
    }

    /// Pairs the brackets of `tokens`, unless they do not balance.
    fn pair_balanced(&mut self, tokens: Range<usize>) -> bool {
        let (symbols, mut open) = (&self.stream.symbols, Vec::new());
        for index in tokens {
            if symbols[index].opens() {
                open.push(index);
            } else if symbols[index].closes() {
                match open.pop().filter(|&open| closer_of(symbols[open]) == symbols[index]) {
                    Some(open) => self.pair(open, index, true),
                    None => return false,
                }
            }
        }
        open.is_empty()
    }

    /// Pairs the brackets of `tokens` as their indentation suggests.
    fn pair_by_layout(&mut self, tokens: Range<usize>) {
        let symbols = &self.stream.symbols;
        let unpaired = layout::unpaired(self.stream, self.text, tokens.clone());
        let mut unpaired = unpaired.into_iter().peekable();
        let (mut braces, mut others): (Vec<Brace>, Vec<Open>) = (Vec::new(), Vec::new());
        let (mut line_indent, mut head_indent, mut line_start) = (0, usize::MAX, tokens.start);
        for index in tokens.clone() {
            let (symbol, indent) =
                (symbols[index], layout::indent(self.stream, self.text, index, tokens.start));
            if let Some(indent) = indent {
                (line_indent, line_start) = (indent, index);
            }
            while let Some(Brace { index: open, floor, .. }) = braces.pop_if(|brace| {
                let is_left =
                    symbol == CloseBrace || symbol.closes() && others.len() == brace.floor;
                brace.end.is_some_and(|end| end <= index || is_left)
            }) {
                self.abandon(&mut others, floor, index);
                self.pair(open, index, false);
            }
            head_indent = head_indent.min(line_indent);
            let floor = braces.last().map_or(0, |brace| brace.floor);
            if let Some(last) = others[floor..].last_mut()
                && (matches!(symbol, Semicolon | OpenBrace)
                    || indent.is_some_and(|it| it <= last.indent))
            {
                last.fallback.get_or_insert(index);
            }
            match (symbol, unpaired.next_if(|brace| brace.index == index)) {
                (OpenBrace, unpaired) => {
                    let end = unpaired.map(|brace| brace.end.unwrap_or(tokens.end));
                    braces.push(Brace { index, floor: others.len(), end });
                }
                (CloseBrace, Some(_)) => {}
                (CloseBrace, None) => {
                    if let Some(brace) = braces.pop() {
                        self.abandon(&mut others, brace.floor, index);
                        self.pair(brace.index, index, true);
                    }
                }
                _ if symbol.opens() => {
                    others.push(Open { index, indent: head_indent, fallback: None })
                }
                _ if symbol.closes() => {
                    let near = floor.max(others.len().saturating_sub(4))..others.len();
                    if let Some(at) =
                        near.rev().find(|&at| closer_of(symbols[others[at].index]) == symbol)
                    {
                        self.abandon(&mut others, at + 1, index);
                        others
                            .pop()
                            .into_iter()
                            .for_each(|open| self.pair(open.index, index, true));
                    }
                }
                _ => {}
            }
            if matches!(symbol, OpenBrace | CloseBrace)
                || symbol == Semicolon && others.len() == floor
                || symbol == Colon && index < line_start + 2
            {
                head_indent = usize::MAX;
            }
        }
        while let Some(brace) = braces.pop() {
            self.abandon(&mut others, brace.floor, tokens.end);
            self.pair(brace.index, tokens.end, false);
        }
        self.abandon(&mut others, 0, tokens.end);
    }

    /// Ends the parentheses in `open` from `floor` on, which have no closers, by `end` at the latest.
    fn abandon(&mut self, open: &mut Vec<Open>, floor: usize, mut end: usize) {
        for Open { index, fallback, .. } in open.drain(floor..).rev() {
            end = fallback.filter(|&fallback| fallback < end).unwrap_or(end).max(index + 1);
            self.pair(index, end, false);
        }
    }

    /// Pairs each `<` after a name with the `>` that would close it. Whether the two are brackets at
    /// all is left to the parser.
    fn pair_angles(&mut self, tokens: Range<usize>) {
        let Stream { symbols, tokens: all, .. } = self.stream;
        let is_spaced = |index: usize| all[index].end < all[index + 1].start;
        // The open angles. `a < b` is weak: nothing but a type may follow it.
        let mut angles: Vec<(usize, bool)> = Vec::new();
        // The open brackets, each with the number of angles outside it.
        let mut groups: Vec<(usize, usize)> = Vec::new();
        for index in tokens.clone() {
            while let Some((_, floor)) =
                groups.pop_if(|(open, _)| self.brackets.end(*open) <= index)
            {
                angles.truncate(floor);
            }
            let floor = groups.last().map_or(0, |&(_, floor)| floor);
            match symbols[index] {
                OpenParen | OpenSquare | OpenBrace | OpenLaunch => {
                    groups.push((index, angles.len()))
                }
                Semicolon => {
                    angles.truncate(floor);
                    groups
                        .last()
                        .inspect(|&&(open, _)| self.brackets.marks[open].holds_semicolon = true);
                }
                Less if index > tokens.start => {
                    let is_weak = match symbols[index - 1] {
                        Name => is_spaced(index - 1) && is_spaced(index),
                        Template | Cast | CloseSquare => symbols[index - 1] == CloseSquare,
                        _ => continue,
                    };
                    match angles[floor..].last() {
                        _ if is_weak && self.closes_as_list(index, angles.len() - floor) => {
                            angles.push((index, false));
                        }
                        Some(&(outer, false)) if is_weak => {
                            // `A<n < 3>` compares, but some authors align lists as `A <B < c, d>>`.
                            let is_aligned =
                                is_spaced(outer - 1) || all[index].end + 1 < all[index + 1].start;
                            angles.extend(
                                (is_aligned && symbols[outer - 1] == Name)
                                    .then_some((index, false)),
                            );
                        }
                        _ => angles.push((index, is_weak)),
                    }
                }
                symbol @ (Greater | ShiftRight) => {
                    let count = if symbol == Greater { 1 } else { 2 };
                    if angles.len() >= floor + count {
                        angles
                            .drain(angles.len() - count..)
                            .for_each(|(open, _)| self.pair(open, index, true));
                    }
                }
                AndAnd | OrOr | Question | Equality | Order | Assign | Update | Dot | Arrow => {
                    while angles.len() > floor && angles.pop_if(|(_, is_weak)| *is_weak).is_some() {
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether a `>` that cannot compare, since no operand follows it, soon closes the `<` at `open`
    /// and the `outer` ones. So it is in `f(is_v < A == B >)`, as clang-format spaces it.
    fn closes_as_list(&self, open: usize, outer: usize) -> bool {
        let symbols = &self.stream.symbols;
        let (mut at, mut depth) = (open + 1, outer + 1);
        for _ in 0..REACH {
            match symbols[at] {
                Less => depth += 1,
                Greater if depth > 1 => depth -= 1,
                ShiftRight if depth > 2 => depth -= 2,
                Greater | ShiftRight => {
                    return symbols[at - 1] != Comma
                        && matches!(symbols[at + 1], Comma | CloseParen | Semicolon);
                }
                End | Semicolon | Assign | OpenBrace => return false,
                symbol if symbol.closes() => return false,
                _ => {}
            }
            at = if symbols[at].opens() { self.brackets.after(at) } else { at + 1 };
        }
        false
    }
}

fn closer_of(opener: Symbol) -> Symbol {
    match opener {
        OpenParen => CloseParen,
        OpenSquare => CloseSquare,
        OpenBrace => CloseBrace,
        _ => CloseLaunch,
    }
}

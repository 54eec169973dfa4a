//! Telling by indentation which braces lack their partners.
//!
//! Only as many braces are blamed as the count demands, each where that lets the most others line
//! up. So odd indentation elsewhere in the file moves no brace.

use std::ops::Range;

use memchr::memrchr2;

use crate::stream::Stream;
use crate::symbol::Symbol::*;

/// The most braces that are blamed. Any others that are left open reach to the end.
const MAX_BLAMED: usize = 8;

/// A brace that has no partner.
pub struct Unpaired {
    pub index: usize,
    /// The first token of the line that leaves it, if it is an opener and there is one.
    pub end: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The start of a line that begins with neither a brace nor a label.
    Line,
    Open,
    Close,
}

#[derive(Clone, Copy)]
struct Mark {
    role: Role,
    index: usize,
    /// The first token of its line, and that token's indentation.
    line: usize,
    indent: usize,
    /// The least indentation in its statement so far.
    head_indent: usize,
    parentheses: isize,
    /// Whether what a brace holds must be indented, as that of a namespace often is not.
    indents: bool,
}

/// A brace, as a plain count of them pairs it.
struct Candidate {
    mark: usize,
    outer: Option<usize>,
    partner: Option<usize>,
    /// Whether what it holds is indented, once its first line is known.
    indents: Option<bool>,
    /// The first line in it that is no deeper than itself.
    exit: Option<usize>,
}

/// The braces among `tokens` that have no partners, in order.
pub fn unpaired(stream: &Stream, text: &[u8], tokens: Range<usize>) -> Vec<Unpaired> {
    let mut marks = marks(stream, text, tokens);
    let count = |role| marks.iter().filter(|mark| mark.role == role).count();
    let (opens, closes) = (count(Role::Open), count(Role::Close));
    // A closer too many is an opener too many, when the file is read backwards.
    let role = if opens > closes { Role::Open } else { Role::Close };
    if role == Role::Close {
        marks.reverse();
    }
    let blamed = std::iter::from_fn(|| blame(&mut marks, role));
    let mut unpaired = Vec::from_iter(blamed.take(opens.abs_diff(closes).min(MAX_BLAMED)));
    unpaired.sort_unstable_by_key(|brace| brace.index);
    unpaired
}

/// Removes the brace of `role` without which the others line up best.
fn blame(marks: &mut Vec<Mark>, role: Role) -> Option<Unpaired> {
    let candidates = candidates(marks, role);
    // Without a brace, its partner goes to the brace around it, and so on out to one that had none.
    let mut gains: Vec<Option<i32>> = Vec::with_capacity(candidates.len());
    for candidate in &candidates {
        gains.push(candidate.partner.map_or(Some(0), |partner| {
            let outer = candidate.outer?;
            let fit = |with: &Candidate| fit(marks[with.mark], marks[partner]);
            Some(gains[outer]? + fit(&candidates[outer]) - fit(candidate))
        }));
    }
    let scored = gains.into_iter().zip(&candidates).rev();
    let (_, best) = scored.max_by_key(|(gain, candidate)| (*gain, candidate.exit.is_some()))?;
    let end = best.exit.filter(|_| role == Role::Open);
    Some(Unpaired { index: marks.remove(best.mark).index, end })
}

fn candidates(marks: &[Mark], role: Role) -> Vec<Candidate> {
    let (mut candidates, mut current): (Vec<Candidate>, Option<usize>) = (Vec::new(), None);
    for (at, mark) in marks.iter().enumerate() {
        if mark.role == role {
            let (outer, indents) = (current, mark.indents.then_some(true));
            current = Some(candidates.len());
            candidates.push(Candidate { mark: at, outer, partner: None, indents, exit: None });
        } else if let Some(candidate) = current.map(|index| &mut candidates[index]) {
            if mark.role == Role::Line {
                let is_deeper = mark.indent > marks[candidate.mark].head_indent;
                if *candidate.indents.get_or_insert(is_deeper) && !is_deeper {
                    candidate.exit.get_or_insert(mark.index);
                }
            } else {
                (candidate.partner, current) = (Some(at), candidate.outer);
            }
        }
    }
    candidates
}

/// How much two braces, in either order, look like a pair.
fn fit(one: Mark, other: Mark) -> i32 {
    let (open, close) = if one.role == Role::Open { (one, other) } else { (other, one) };
    let is_aligned =
        close.line == close.index && [open.indent, open.head_indent].contains(&close.indent);
    let is_level = open.parentheses == close.parentheses;
    2 * i32::from(is_level) + i32::from(open.line == close.line || is_aligned)
}

fn marks(stream: &Stream, text: &[u8], tokens: Range<usize>) -> Vec<Mark> {
    let (symbols, mut marks) = (&stream.symbols, Vec::new());
    let (mut line, mut line_indent, mut head_indent) = (tokens.start, 0, usize::MAX);
    let mut parentheses = 0;
    let indent_at = |index| indent(stream, text, index, tokens.start);
    for index in tokens.clone() {
        let symbol = symbols[index];
        if let Some(indent) = indent_at(index) {
            (line, line_indent) = (index, indent);
        }
        let is_label = matches!(symbol, Access | Case | Default) || symbols[index + 1] == Colon;
        head_indent = head_indent.min(line_indent);
        let kind = match symbol {
            OpenBrace => {
                let before = symbols[index.max(1) - 1];
                let is_scope = symbols[line] == Namespace || before == String;
                let is_body = matches!(before, CloseParen | CloseBrace | Qualifier | Sizeof);
                Some((Role::Open, !is_scope && (is_body || indent_at(index + 1).is_none())))
            }
            CloseBrace => Some((Role::Close, line != index)),
            _ => (line == index && !is_label).then_some((Role::Line, false)),
        };
        if let Some((role, indents)) = kind {
            let indent = line_indent;
            let head_indent = if role == Role::Open { head_indent } else { indent };
            marks.push(Mark { role, index, line, indent, head_indent, parentheses, indents });
        }
        parentheses += isize::from(symbol == OpenParen) - isize::from(symbol == CloseParen);
        // The braces in `f(T a = {}) {` and in `S() : a{b} {` do not end the head.
        let goes_on = matches!(symbols[index + 1], Comma | CloseParen | OpenBrace);
        let is_inline = symbol == OpenBrace && indent_at(index + 1).is_none();
        if matches!(symbol, OpenBrace | CloseBrace | Semicolon) && !goes_on && !is_inline
            || symbol == Colon && index == line + 1 && !symbols[line].closes()
        {
            head_indent = usize::MAX;
        }
    }
    // Parentheses that are themselves amiss show nothing.
    marks.iter_mut().filter(|_| parentheses != 0).for_each(|mark| mark.parentheses = 0);
    marks
}

/// The indentation of the token at `index`, if it begins a line. The token at `first` always does.
pub fn indent(stream: &Stream, text: &[u8], index: usize, first: usize) -> Option<usize> {
    let tokens = &stream.tokens;
    let is_first = index == first || index == 0;
    let start = tokens[index].span().start;
    let before = if is_first { start.saturating_sub(256) } else { tokens[index - 1].span().end };
    let gap = text.get(before..start)?;
    let line = memrchr2(b'\n', b'\r', gap).map(|end| &gap[end + 1..]).or(is_first.then_some(gap))?;
    let blanks = line.iter().take_while(|byte| byte.is_ascii_whitespace());
    Some(blanks.map(|&blank| if blank == b'\t' { 4 } else { 1 }).sum())
}

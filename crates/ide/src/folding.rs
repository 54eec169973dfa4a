//! Folding: blocks, comments, conditionals and regions.

use std::ops::Range;

use warplight_syntax::{Class, Language};

use crate::buffer::Buffer;
use crate::text::Text;
use crate::tokens::Tokens;

/// Lines that can be hidden behind the first of them. They count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    /// The line that stays in sight.
    pub first: u32,
    /// The last line that is hidden.
    pub last: u32,
    /// What they hold.
    pub kind: FoldKind,
}

/// What a fold holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// Code in braces.
    Block,
    /// One comment, or several.
    Comment,
    /// An arm of a conditional, or a `#pragma region`.
    Region,
    /// A run of `#include`s.
    Includes,
}

/// The folds, by their first lines. A program that uses none of our APIs has none of ours.
pub fn folds(buffer: &Buffer) -> Vec<Fold> {
    let (tokens, text, is_ours) = (buffer.tokens(), buffer.text(), buffer.is_gpu_code());
    // The line that closes a block stays in sight, since it may open the next.
    let blocks = c_blocks(buffer).chain(ptx_blocks(tokens)).map(|span| {
        (
            tokens.count_before(span.start),
            text.line_of(span.end - 1).saturating_sub(1),
            FoldKind::Block,
        )
    });
    let found = blocks.chain(comments(tokens, text)).chain(directives(tokens, text));
    let mut folds: Vec<Fold> = found
        .filter(|&(first, ..)| {
            tokens.all.get(first).is_some_and(|token| is_ours || token.language != tokens.host)
        })
        .map(|(first, last, kind)| Fold {
            first: text.line_of(tokens.span(first).start),
            last,
            kind,
        })
        .filter(|fold| fold.last > fold.first)
        .collect();
    folds.sort_by_key(|fold| (fold.first, std::cmp::Reverse(fold.last)));
    folds.dedup_by_key(|fold| fold.first);
    folds
}

/// A fold's first token, its last line and its kind.
type Found = (usize, u32, FoldKind);

fn c_blocks(buffer: &Buffer) -> impl Iterator<Item = Range<usize>> {
    buffer.pieces().iter().flat_map(|piece| {
        let tree = piece.code.tree();
        let closed = tree.braces().filter(|span| tree.text()[..span.end].ends_with(b"}"));
        closed.map(|span| piece.host_span(span))
    })
}

fn ptx_blocks(tokens: Tokens) -> Vec<Range<usize>> {
    let (mut blocks, mut open) = (Vec::new(), Vec::new());
    for token in tokens.all.iter().filter(|token| token.language == Language::Ptx) {
        match &tokens.source[token.span()] {
            "{" => open.push(token.span().start),
            "}" => blocks.extend(open.pop().map(|start| start..token.span().end)),
            _ => {}
        }
    }
    blocks
}

/// Comments that have their lines to themselves, joined with those just below.
fn comments(tokens: Tokens, text: &Text) -> Vec<Found> {
    let mut folds: Vec<Found> = Vec::new();
    let mut run_end = 0;
    for index in (0..tokens.all.len()).filter(|&index| tokens.class(index) == Class::Comment) {
        let span = tokens.span(index);
        let (first, last) = (text.line_of(span.start), text.line_of(span.end - 1));
        if index > 0 && text.line_of(tokens.span(index - 1).end - 1) == first {
            continue;
        }
        match folds.last_mut() {
            Some((_, end_line, _)) if run_end == index && *end_line + 1 == first => {
                *end_line = last
            }
            _ => folds.push((index, last, FoldKind::Comment)),
        }
        run_end = index + 1;
    }
    folds
}

fn directives(tokens: Tokens, text: &Text) -> Vec<Found> {
    let (mut folds, mut branches, mut regions) = (Vec::<Found>::new(), Vec::new(), Vec::new());
    let region = |first, last| (first, last, FoldKind::Region);
    for index in 0..tokens.all.len() {
        let Some(name) = tokens.directive(index) else { continue };
        let line = text.line_of(tokens.span(index).start);
        if name.starts_with("el") || name == "endif" {
            folds.extend(branches.pop().map(|first| region(first, line.saturating_sub(1))));
        }
        match (name, tokens.after(index).next().map(|next| tokens.text(next))) {
            _ if name.starts_with("if") || name.starts_with("el") => branches.push(index),
            ("pragma", Some("region")) => regions.push(index),
            ("pragma", Some("endregion")) => folds.extend(regions.pop().map(|it| region(it, line))),
            ("include", _) => match folds.last_mut() {
                Some((_, last, FoldKind::Includes)) if *last + 1 == line => *last = line,
                _ => folds.push((index, line, FoldKind::Includes)),
            },
            _ => {}
        }
    }
    folds
}

//! `deletions LANGUAGE` deletes tokens of functions, one at a time, in each file that standard input
//! names. It prints facts as `facts` does: each token as `harmless`, or as `harmful` if the tree of
//! another function changed.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::{env, fs};

use anyhow::{Context, Result};
use warplight_structure::{Kind, Node, Tree};
use warplight_syntax::Dialect;

const DELETIONS_IN_A_FILE: usize = 10;
/// Each deletion parses the whole file again, so longer ones are left out.
const MAX_LEN: usize = 40_000;

fn main() -> Result<()> {
    let dialect: Dialect = env::args().nth(1).context("usage: deletions LANGUAGE")?.parse()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut random = fastrand::Rng::with_seed(15);
    for path in io::stdin().lines() {
        let path = path?;
        let text = fs::read(&path).context(path)?;
        let tree = Tree::parse(&text[..], dialect);
        let all: Vec<Node> = functions(&tree).collect();
        let count = if all.len() > 1 && text.len() <= MAX_LEN { DELETIONS_IN_A_FILE } else { 0 };
        for _ in 0..count {
            let damaged = all[random.usize(..all.len())];
            let token = damaged.tokens()[random.usize(..damaged.tokens().len())].span();
            let after = Tree::parse([&text[..token.start], &text[token.end..]].concat(), dialect);
            let after =
                BTreeMap::from_iter(functions(&after).map(|node| (node.span().start, node)));
            let is_intact = |&function: &Node| {
                let start = function.span().start;
                let start = if start > token.start { start - token.len() } else { start };
                after.get(&start).is_some_and(|&again| shape(again).eq(shape(function)))
            };
            let is_harmless = all.iter().filter(|&&function| function != damaged).all(is_intact);
            let kind = if is_harmless { "harmless" } else { "harmful" };
            writeln!(out, "{kind} {} {}", token.start, token.end)?;
        }
        writeln!(out, "end")?;
    }
    Ok(out.flush()?)
}

fn functions(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.root().outline().filter(|node| node.is(Kind::Function))
}

fn shape(function: Node<'_>) -> impl Iterator<Item = (Kind, &[u8], usize)> {
    function.descendants().map(|node| (node.kind(), node.word(), node.tokens().len()))
}

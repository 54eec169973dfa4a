//! `facts LANGUAGE` prints what warplight's parser finds in each file that standard input names.
//!
//! A fact is a line with its kind, its first offset and the offset after its last. `end` follows the
//! facts of each file. In Python the facts are those of the kernels in strings.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::{env, fs};

use anyhow::{Context, Result};
use warplight_structure::{Kind, Node, Tree, directives};
use warplight_syntax::{Dialect, Language};

type Fact = (&'static str, Range<usize>);

fn main() -> Result<()> {
    let dialect: Dialect = env::args().nth(1).context("usage: facts LANGUAGE < FILES")?.parse()?;
    let mut out = BufWriter::new(io::stdout().lock());
    for path in io::stdin().lines() {
        let path = path?;
        let tree = Tree::parse(fs::read(&path).context(path)?, dialect);
        let mut all = facts(&tree);
        for kernel in tree.embedded().iter().filter(|_| dialect.language == Language::Python) {
            let facts = facts(&Tree::parse(kernel.text(), kernel.language.into()));
            all.extend(facts.into_iter().map(|(kind, span)| (kind, kernel.host_span(span))));
        }
        for (kind, span) in all {
            writeln!(out, "{kind} {} {}", span.start, span.end)?;
        }
        writeln!(out, "end")?;
    }
    Ok(out.flush()?)
}

fn facts(tree: &Tree) -> Vec<Fact> {
    let mut facts = Vec::new();
    if tree.language() != Language::Python {
        facts.extend(directives(tree.text()).map(|directive| ("directive", directive.span)));
    }
    for node in tree.nodes() {
        let name = node.token().map_or(node.span().start, |token| token.span().start);
        facts.extend(match node.kind() {
            Kind::Unknown => Some(("unknown", node.span())),
            Kind::Function => Some(("function", name..node.span().end)),
            _ if is_call(node) => Some(("call", node.span())),
            _ if is_local(node) => Some(("local", name..name + 1)),
            _ => None,
        });
        if matches!(node.kind(), Kind::Function | Kind::Lambda) {
            facts.extend(node.body().map(|body| ("body", body.span())));
        }
    }
    facts
}

fn is_call(node: Node) -> bool {
    // `int(x)` counts, as `T(x)` does. A constructor's `member(x)` does not.
    let is_cast = || node.child(Kind::Type).is_some() && node.child(Kind::Arguments).is_some();
    node.is(Kind::Call) || node.is(Kind::Launch) || node.is(Kind::Construct) && is_cast()
}

/// Whether `node` declares a variable or the alias of a type in the body of a function or a lambda.
fn is_local(node: Node) -> bool {
    let declares = match node.kind() {
        Kind::Alias => true,
        Kind::Declarator if node.is_declaration() && node.child(Kind::Parameters).is_none() => {
            let owner = node.declaration();
            let is_caught = || node.ancestors().nth(3).is_some_and(|it| it.is(Kind::Try));
            owner.is_some_and(|owner| !owner.is(Kind::Parameter) || is_caught())
        }
        _ => false,
    };
    let is_scope = |it: &Node| matches!(it.kind(), Kind::Function | Kind::Lambda | Kind::Members);
    declares && node.ancestors().find(is_scope).is_some_and(|scope| !scope.is(Kind::Members))
}

//! What is said about an opcode, and about a name that a module declares.

use std::ops::Range;

use warplight_catalog::{self as catalog, ptx::Instruction};
use warplight_explain::{Article, Opcode};

use super::machine::Machine;
use super::names::demangled;
use crate::buffer::Buffer;
use crate::tokens::Tokens;

/// The part of an opcode at `index`, and below it the forms and the support of the whole.
pub fn opcode_article(tokens: Tokens, index: usize, machine: &Machine) -> Option<Article> {
    let statement = tokens.statement(index).filter(|it| it.opcode.contains(&index))?;
    let (part, instruction): (_, &Instruction) = (tokens.entry(index)?, statement.instruction);
    let whole = instruction.name().to_owned() + &tokens.modifiers(&statement).concat();
    let opcode = Opcode::parse(&whole).or_else(|| Opcode::parse(instruction.name()))?;
    let mut article = Article::from(&opcode);
    if opcode.parts().len() > 1 || index != statement.opcode.start {
        article.title = part.name.into();
        article.subtitle = format!("{} in {whole}", part.kind);
        article.summary = catalog::summary(&part).map(Into::into);
        article.facts.retain(|(label, _)| opcode.parts().iter().all(|part| part.name != label));
    }
    if let (Ok(support), Some(version)) = (opcode.support(), machine.version) {
        let verdict = |&target| match support.accepted.allows(target, version) {
            true => format!("accepted on {target} in PTX {version}"),
            false => format!("not accepted on {target} in PTX {version}"),
        };
        article.add("Target", machine.targets.iter().map(verdict).reduce(|a, b| a + "; " + &b));
    }
    Some(article)
}

/// A name that a PTX file declares.
pub fn symbol_article(buffer: &Buffer, offset: usize) -> Option<(Article, Range<usize>)> {
    const MOST_LINES: usize = 24;
    let (index, source) = (buffer.index()?, buffer.bytes());
    let occurrence = index.occurrence_at(offset as u32)?;
    let symbol = index.module().symbol(occurrence.symbol);
    let name = occurrence.span.text(source);
    let mut article = Article::new(name, symbol.kind.noun());
    if let Some(demangled) = demangled(name) {
        article.declare("cpp", demangled);
    } else if symbol.declaration != symbol.name {
        // A comment in it could close the Markdown's code block.
        let declaration = symbol.declaration.text(source).replace('`', "'");
        let lines = declaration.split(['\r', '\n']).filter(|line| !line.is_empty());
        article.declare("ptx", lines.take(MOST_LINES).collect::<Vec<_>>().join("\n"));
    }
    Some((article, occurrence.span.range()))
}

//! Hover: the reference's article on the word under the cursor.

use std::ops::Range;

use gen_lsp_types::{Contents, Hover};
use warplight_catalog::{self as catalog, ptx::Instruction};
use warplight_explain::{Article, Opcode};
use warplight_syntax::{Class, Language};

use super::outline::demangled;
use super::signature::{CONFIGURATION, configuration_label};
use crate::client::{Client, markup};
use crate::code::Code;
use crate::document::Document;
use crate::machine::Machine;

pub fn hover(document: &Document, offset: usize, client: &Client) -> Option<Hover> {
    let (article, span) = symbol(document, offset).or_else(|| word(document, offset))?;
    let contents = match client.hover_format.clone() {
        Some(format) => Contents::MarkupContent(markup(&article, format)),
        None => as_code_block(&article),
    };
    Some(Hover { contents, range: Some(document.text.range(span)) })
}

/// The form that is older than markup. A bare string would be read as Markdown.
#[expect(deprecated, reason = "it is all that such a client takes")]
fn as_code_block(article: &Article) -> Contents {
    use gen_lsp_types::{MarkedString, MarkedStringWithLanguage};
    let block = MarkedStringWithLanguage { language: "text".into(), value: article.to_string() };
    Contents::MarkedString(MarkedString::MarkedStringWithLanguage(block))
}

fn word(document: &Document, offset: usize) -> Option<(Article, Range<usize>)> {
    let (code, target) = (document.code(), document.target());
    let index = code.pointed_at(offset)?;
    let article = match code.class(index) {
        Class::Launch => launch(code.tokens[index].language),
        _ if code.tokens[index].language == Language::Ptx
            && let Some(article) = opcode(code, index, &Machine::of(code, target)) =>
        {
            article
        }
        Class::Namespace if code.entry(index).is_none() => {
            warplight_explain::lookup(&code.scope(index)?).first()?.article()
        }
        _ => target.article(&code.entry(index).or_else(|| code.field(index))?),
    };
    Some((article, code.span(index)))
}

fn launch(language: Language) -> Article {
    let mut article = Article::new("<<< >>>", "kernel launch");
    article.declare("cpp", configuration_label(language));
    for (parameter, summary) in CONFIGURATION {
        article.add(parameter.split(' ').nth(1).unwrap_or(parameter), Some(summary));
    }
    article
}

/// The part of an opcode at `index`, and below it the forms and the support of the whole.
fn opcode(code: Code, index: usize, machine: &Machine) -> Option<Article> {
    let statement = code.statement(index).filter(|it| it.opcode.contains(&index))?;
    let (part, instruction): (_, &Instruction) = (code.entry(index)?, statement.instruction);
    let whole = instruction.name().to_owned() + &code.modifiers(&statement).concat();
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
fn symbol(document: &Document, offset: usize) -> Option<(Article, Range<usize>)> {
    const MOST_LINES: usize = 24;
    let (index, source) = (document.index()?, document.bytes());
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

//! Inlay hints that name the arguments of a launch.

use std::ops::Range;

use warplight_catalog::{Api, launch_parameters};
use warplight_semantics::{Model, Symbol};
use warplight_structure::{Kind, Node};
use warplight_syntax::Class;

use crate::analysis::Analysis;
use crate::c::declarations::{is_function, name_of};

/// The name of a parameter, to be shown before its argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// Where the argument begins.
    pub offset: usize,
    /// The parameter's name.
    pub name: String,
}

/// The hints in `span` of the buffer, in order. Only the functions that launch a kernel are parsed.
pub fn hints(analysis: &Analysis, span: Range<usize>) -> Vec<Hint> {
    let (buffer, mut hints) = (analysis.buffer, Vec::new());
    if !buffer.tokens().all.iter().any(|token| token.class == Class::Launch) {
        return hints;
    }
    for piece in buffer.pieces() {
        let (model, tree) = (analysis.model(piece), piece.code.tree());
        let tokens = [tree.root()].into_iter().chain(tree.fragments()).flat_map(Node::tokens);
        let chevrons = tokens.filter(|token| {
            token.class == Class::Launch && tree.text()[token.span().start] == b'<'
        });
        let is_near = |launch: &Node| {
            let own = piece.host_span(launch.span());
            launch.is(Kind::Launch) && own.start <= span.end && span.start <= own.end
        };
        for launch in
            chevrons.filter_map(|token| tree.node_at(token.span().start)?.parent()).filter(is_near)
        {
            let configuration = launch.child(Kind::Arguments).into_iter().flat_map(Node::children);
            let names =
                launch_parameters(Api::CudaRuntime).map(|parameter| parameter.name.to_owned());
            let arguments = launch.arguments().zip(kernel_parameters(&model, launch));
            let arguments = arguments
                .filter(|(argument, name)| !name.is_empty() && argument.text() != name.as_bytes());
            let written = configuration
                .zip(names)
                .chain(arguments)
                .filter(|(argument, _)| !argument.text().is_empty());
            hints.extend(written.map(|(argument, name)| Hint {
                offset: piece.host_span(argument.span()).start,
                name,
            }));
        }
    }
    hints.retain(|hint| (span.start..=span.end).contains(&hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

/// The names of the kernel's parameters, if its declarations in sight agree on them.
fn kernel_parameters<'t>(model: &'t Model, launch: Node<'t>) -> Vec<String> {
    let symbols = launch.callee().map(|name| model.resolve(name)).unwrap_or_default();
    let name = |parameter: Node| {
        let declarator =
            parameter.outline().find(|part| part.is(Kind::Declarator) && part.token().is_some());
        declarator.map(|declarator| name_of(declarator).into_owned()).unwrap_or_default()
    };
    let lists = symbols.into_iter().filter_map(|symbol| match symbol {
        Symbol::Declared(kernel) if is_function(kernel) => {
            Some(Vec::from_iter(kernel.parameters()?.map(name)))
        }
        _ => None,
    });
    let count = launch.arguments().count();
    let mut candidates =
        lists.filter(|names| names.len() >= count && names.iter().any(|name| !name.is_empty()));
    let first = candidates.next().unwrap_or_default();
    if candidates.all(|other| other == first) { first } else { Vec::new() }
}

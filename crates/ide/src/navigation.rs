//! From a name to its definition, and to the other places that name the same thing.

use std::ops::Range;

use memchr::memmem;
use warplight_semantics::{Location, Model, Space};
use warplight_structure::{Kind, Node, directives};

use crate::analysis::Analysis;
use crate::c::declarations::{is_definition, is_function, name_span};
use crate::c::identity::Identity;
use crate::c::meaning::{Meaning, Word};
use crate::c::{kernel_names, search};
use crate::piece::Piece;
use crate::ptx;

/// The most blocks of one namespace that count as its definition.
const MAX_NAMESPACE_BLOCKS: usize = 20;

/// Where the name, the header or the kernel at `offset` is defined, or failing that declared.
pub fn definition(analysis: &Analysis, offset: usize) -> Vec<Location> {
    let buffer = analysis.buffer;
    if let Some(index) = buffer.index() {
        return Vec::from_iter(ptx::definition(index, offset).map(|span| buffer.location(span)));
    } else if let Some(name) = kernel_names::requested_at(analysis, offset) {
        return kernel_names::kernels(analysis, name);
    }
    let mut pieces = buffer.pieces_at(offset).filter(|piece| buffer.answers_project_names(piece));
    if let Some(header) =
        pieces.find_map(|piece| analysis.model(piece).included_at(piece.own_offset(offset)))
    {
        return vec![Location {
            path: header.path().into(),
            text: header.text().clone(),
            span: 0..0,
        }];
    }
    project_word(analysis, offset).map(|word| definition_of(analysis, &word)).unwrap_or_default()
}

fn definition_of(analysis: &Analysis, word: &Word) -> Vec<Location> {
    let model = analysis.model(word.piece);
    let meaning = word.meaning(&model);
    let places = |nodes: &[Node]| -> Vec<Location> {
        nodes.iter().filter_map(|&node| Some(word.piece.in_file(model.location(node)?))).collect()
    };
    let declared = match &meaning {
        Meaning::Macro(names) => {
            return names.iter().map(|name| word.piece.in_file(name.clone())).collect();
        }
        Meaning::Declared(nodes) if nodes[0].is(Kind::Namespace) => {
            return places(&nodes[..nodes.len().min(MAX_NAMESPACE_BLOCKS)]);
        }
        Meaning::Declared(nodes) => word.suiting(nodes),
        Meaning::OutOfSight => Vec::new(),
        Meaning::Catalog(_) | Meaning::Unknown => return Vec::new(),
    };
    let defined: Vec<Node> = declared.iter().copied().filter(|&node| is_definition(node)).collect();
    if !defined.is_empty() {
        return places(&defined);
    }
    let count = |function: Node| function.parameters().map(Iterator::count);
    let is_meant =
        |node: Node| declared.is_empty() || declared.iter().any(|&own| count(own) == count(node));
    let identity = Identity::of(word, &meaning, &model);
    let found = search::declarations(analysis, word.text(), &identity, |found, node, _| {
        is_meant(node).then(|| (is_definition(node), found.piece.location(name_span(node))))
    });
    let has_definition = found.iter().any(|(is_definition, _)| *is_definition);
    if !has_definition && !declared.is_empty() {
        return places(&declared);
    }
    found.into_iter().filter(|found| found.0 == has_definition).map(|(_, place)| place).collect()
}

/// The places in the project that name what `offset` does, with or without its declarations.
pub fn references(
    analysis: &Analysis,
    offset: usize,
    with_declarations: bool,
) -> Option<Vec<Location>> {
    let buffer = analysis.buffer;
    if let Some(index) = buffer.index() {
        let spans = ptx::namesakes(buffer, index, offset, with_declarations)?;
        return Some(spans.map(|span| buffer.location(span)).collect());
    }
    let word = project_word(analysis, offset)?;
    let wanted = Wanted::new(analysis, &word, with_declarations)?;
    Some(match wanted.identity.is_local {
        true => wanted.places_in(analysis, word.piece),
        false => analysis
            .pieces_with(word.text())
            .flat_map(|piece| wanted.places_in(analysis, &piece))
            .collect(),
    })
}

/// The places in the buffer that name what `offset` does.
pub fn highlights(analysis: &Analysis, offset: usize) -> Option<Vec<Range<usize>>> {
    let buffer = analysis.buffer;
    if let Some(index) = buffer.index() {
        return Some(ptx::namesakes(buffer, index, offset, true)?.collect());
    }
    let word = project_word(analysis, offset)?;
    let places = Wanted::new(analysis, &word, true)?.places_in(analysis, word.piece);
    Some(places.into_iter().map(|place| place.span).collect())
}

/// The word at `offset`, unless it is a keyword or is left to another server.
fn project_word<'a>(analysis: &Analysis<'a>, offset: usize) -> Option<Word<'a>> {
    let word = Word::at(analysis.buffer, offset)
        .filter(|word| analysis.buffer.answers_project_names(word.piece))?;
    let tree = word.piece.code.tree();
    let is_name =
        tree.token_at(word.span.start).is_none() || tree.occurrences(word.text()).next().is_some();
    is_name.then_some(word)
}

/// What references are looked for.
struct Wanted<'w> {
    name: &'w [u8],
    identity: Identity,
    is_macro: bool,
    is_kernel: bool,
    with_declarations: bool,
}

impl<'w> Wanted<'w> {
    fn new(analysis: &Analysis, word: &Word<'w>, with_declarations: bool) -> Option<Self> {
        let model = analysis.model(word.piece);
        let meaning =
            Some(word.meaning(&model)).filter(|meaning| !matches!(meaning, Meaning::Unknown))?;
        Some(Self {
            name: word.text(),
            identity: Identity::of(word, &meaning, &model),
            is_macro: matches!(meaning, Meaning::Macro(_) | Meaning::OutOfSight),
            is_kernel: matches!(&meaning, Meaning::Declared(nodes) if is_kernel(&model, nodes[0])),
            with_declarations,
        })
    }

    fn places_in(&self, analysis: &Analysis, piece: &Piece) -> Vec<Location> {
        let (model, tree) = (analysis.model(piece), piece.code.tree());
        let mut spans: Vec<Range<usize>> =
            tree.occurrences(self.name).map(|token| token.span()).collect();
        spans.extend(
            self.is_macro.then(|| in_conditions(tree.text(), self.name)).into_iter().flatten(),
        );
        spans.retain(|span| {
            let word = Word { piece, span: span.clone() };
            let declares = |node: Node| {
                node.is_declared_name() || node.is_declaration() || node.is(Kind::Macro)
            };
            (self.with_declarations || !word.node().is_some_and(declares))
                && Identity::of(&word, &word.meaning(&model), &model).is_same(&self.identity)
        });
        let requests = kernel_names::requests(tree).filter(|_| self.is_kernel);
        spans.extend(requests.filter(|name| &tree.text()[name.clone()] == self.name));
        spans.sort_by_key(|span| span.start);
        spans.into_iter().map(|span| piece.location(span)).collect()
    }
}

fn is_kernel(model: &Model, node: Node) -> bool {
    is_function(node)
        && node.declaration().is_some_and(|whole| model.space_of(whole) == Space::Kernel)
}

/// The places where an `#if`, an `#undef` or their kin has the word `name`.
fn in_conditions<'t>(text: &'t [u8], name: &'t [u8]) -> impl Iterator<Item = Range<usize>> {
    let is_letter = move |at: usize| {
        text.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    let conditions = directives(text).filter(|directive| {
        matches!(directive.name, [b'i', b'f', ..] | [b'e', b'l', b'i', b'f', ..] | b"undef")
    });
    let starts = conditions.flat_map(move |directive| {
        let start = directive.span.end - directive.rest.len();
        memmem::find_iter(directive.rest, name).map(move |at| start + at)
    });
    starts
        .map(|start| start..start + name.len())
        .filter(move |span| !is_letter(span.start - 1) && !is_letter(span.end))
}

//! The strings with which a host program asks for a kernel by its name.

use std::ops::Range;

use warplight_catalog::Role;
use warplight_semantics::{Location, Space};
use warplight_structure::{Kind, Node, Tree};

use super::declarations::{is_definition, is_function, name_span};
use crate::analysis::Analysis;

/// The bytes of each such name in `tree`, without the quotes.
pub fn requests(tree: &Tree) -> impl Iterator<Item = Range<usize>> {
    let callees =
        Role::FindsKernel.names().iter().flat_map(|name| tree.occurrences(name.as_bytes()));
    let arguments =
        callees.filter_map(|callee| tree.node_at(callee.span().start)?.call()?.arguments().nth(1));
    let is_string = |node: &Node| node.is(Kind::Literal) && matches!(node.text(), [b'"', .., b'"']);
    arguments.filter(is_string).map(|string| string.span().start + 1..string.span().end - 1)
}

/// The name that the string at `offset` of the buffer asks for, if it is such a string.
pub fn requested_at<'a>(analysis: &Analysis<'a>, offset: usize) -> Option<&'a [u8]> {
    let host = analysis.buffer.pieces().last().filter(|piece| !piece.is_kernel())?;
    let name =
        requests(host.code.tree()).find(|name| (name.start - 1..=name.end).contains(&offset))?;
    Some(&host.code.text()[name]).filter(|name| !name.is_empty())
}

/// The kernels called `name`: those in the buffer's own strings, or else those of the project.
pub fn kernels(analysis: &Analysis, name: &[u8]) -> Vec<Location> {
    let mut found: Vec<Location> = Vec::new();
    for piece in analysis.pieces_with(name) {
        if !found.is_empty()
            && analysis.buffer.has(&found[0])
            && !piece.host.is_same_file(analysis.buffer.code())
        {
            break;
        }
        let model = analysis.model(&piece);
        // The qualifier may be a macro that the build passes, or that a missing header has.
        let may_be_kernel = |node: Node| match model.space_of(node) {
            Space::Kernel | Space::Unknown => true,
            Space::Device | Space::Host => false,
        };
        let functions = piece
            .code
            .tree()
            .root()
            .declarations_of(name)
            .filter(|&node| is_function(node) && is_definition(node));
        let kernels = functions.filter(|node| node.declaration().is_some_and(may_be_kernel));
        found.extend(kernels.map(|kernel| piece.location(name_span(kernel))));
    }
    found
}

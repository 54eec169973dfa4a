//! The outline: kernels and device functions, and for PTX also variables and labels.

use warplight_semantics::Space;
use warplight_structure::{Kind, Node};

use crate::analysis::Analysis;
use crate::c::declarations::{name_of, name_span};
use crate::item::{Item, ItemKind};
use crate::ptx;

/// The items of the buffer, in order.
pub fn outline(analysis: &Analysis) -> Vec<Item> {
    let (buffer, mut items) = (analysis.buffer, Vec::new());
    if let Some(index) = buffer.index() {
        return ptx::outline(index.module(), buffer.bytes());
    }
    for piece in buffer.pieces() {
        let (model, tree) = (analysis.model(piece), piece.code.tree());
        let tops =
            [tree.root()].into_iter().chain(tree.fragments().filter(|top| top.is(Kind::Arm)));
        let functions = tops
            .flat_map(Node::outline)
            .filter(|node| node.is(Kind::Function) && node.token().is_some());
        items.extend(functions.filter_map(|function| {
            let noun = match model.space_of(function) {
                Space::Kernel => "kernel",
                Space::Device => "device function",
                Space::Host | Space::Unknown => return None,
            };
            let [whole, name] =
                [function.span(), name_span(function)].map(|span| piece.host_span(span));
            Some(Item::new(name_of(function).into(), noun, ItemKind::Function, whole, name))
        }));
    }
    items.sort_by_key(|item| item.span.start);
    items
}

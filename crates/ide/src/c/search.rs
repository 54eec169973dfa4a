//! Looking through the project for what the buffer does not have in sight.

use warplight_semantics::Model;
use warplight_structure::{Kind, Node};

use super::declarations::{is_local, macros};
use super::identity::Identity;
use super::meaning::{Meaning, Word};
use crate::analysis::Analysis;

/// The most answers of one search. A project of many programs may define a name in each.
const MAX_FOUND: usize = 100;

/// What `answer` makes of each declaration or `#define` of `name` that has the identity `wanted`.
/// It is given the declared word, its node and its model.
pub fn declarations<T>(
    analysis: &Analysis,
    name: &[u8],
    wanted: &Identity,
    mut answer: impl FnMut(&Word, Node, &Model) -> Option<T>,
) -> Vec<T> {
    let mut found = Vec::new();
    for piece in analysis.pieces_with(name) {
        let (tree, model) = (piece.code.tree(), analysis.model(&piece));
        let declared = tree
            .root()
            .declarations_of(name)
            .filter(|&node| !is_local(node) && !node.is(Kind::Using));
        for node in declared.chain(macros(tree).filter(|node| node.word() == name)) {
            let Some(token) = node.token() else { continue };
            let word = Word { piece: &piece, span: token.span() };
            let meaning: Meaning = word.meaning(&model);
            if Identity::of(&word, &meaning, &model).is_same(wanted) {
                found.extend(answer(&word, node, &model));
            }
        }
        if found.len() >= MAX_FOUND {
            break;
        }
    }
    found
}

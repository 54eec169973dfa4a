//! Telling whether two words, perhaps in different files, name the same thing.

use std::path::Path;
use std::sync::Arc;

use warplight_catalog::Entry;
use warplight_semantics::{Location, Model, is_source, namespace_of};
use warplight_structure::{Kind, Node};

use super::declarations::{has_specifier, is_definition, is_local, kind_of, qualified_name};
use super::meaning::{Meaning, Word};
use crate::item::ItemKind;

/// What a word names, in terms that outlive its model. Overloads count as one thing.
#[derive(Default)]
pub struct Identity {
    /// The file and the offset of each declaration in sight.
    sites: Vec<(Arc<Path>, usize)>,
    /// Its full name, if a file that has none of those in sight may mean it too.
    linked_name: Option<String>,
    is_defined: bool,
    entry: Option<Entry>,
    /// Whether only one function, template or macro can name it.
    pub is_local: bool,
}

impl Identity {
    /// That of `word`, which has `meaning` in `model`.
    pub fn of(word: &Word, meaning: &Meaning, model: &Model) -> Self {
        let site = |location: Location| {
            let Location { path, span, .. } = word.piece.in_file(location);
            (path, span.start)
        };
        let spelt = |text| Some(String::from_utf8_lossy(text).into());
        match meaning {
            Meaning::Macro(definitions) => Self {
                sites: definitions.iter().cloned().map(site).collect(),
                linked_name: spelt(word.text()),
                is_defined: true,
                ..Self::default()
            },
            // It may be opened in thousands of places.
            Meaning::Declared(nodes) if nodes[0].is(Kind::Namespace) => {
                Self { linked_name: Some(qualified_name(nodes[0])), ..Self::default() }
            }
            Meaning::Declared(nodes) => {
                let places = nodes.iter().filter_map(|&node| Some((node, model.location(node)?)));
                let linked = places.clone().find(|(node, place)| is_linked(*node, &place.path));
                Self {
                    sites: places.map(|(_, place)| site(place)).collect(),
                    linked_name: linked.map(|(node, _)| qualified_name(node)),
                    is_defined: nodes.iter().any(|&node| is_definition(node)),
                    is_local: nodes.iter().all(|&node| is_local(node)),
                    entry: None,
                }
            }
            Meaning::Catalog(entry) => Self { entry: Some(entry.clone()), ..Self::default() },
            Meaning::OutOfSight => {
                let start = word.node().map_or(word.span.start, |name| name.span().start);
                Self {
                    linked_name: spelt(&word.piece.code.text()[start..word.span.end]),
                    ..Self::default()
                }
            }
            Meaning::Unknown => Self::default(),
        }
    }

    /// Two files that each define a name, and share no declaration of it, are two programs.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_linked = self.linked_name.is_some() && self.linked_name == other.linked_name;
        self.entry.is_some() && self.entry == other.entry
            || self.sites.iter().any(|site| other.sites.contains(site))
            || is_linked && !(self.is_defined && other.is_defined)
    }
}

/// Whether other files can name what `node` declares in the file at `path`.
fn is_linked(node: Node, path: &Path) -> bool {
    let is_unnamed = |outer: Node| outer.is(Kind::Namespace) && outer.token().is_none();
    let is_external = match kind_of(node) {
        ItemKind::Function | ItemKind::Variable => {
            !has_specifier(node, "static") && !node.ancestors().any(is_unnamed)
        }
        _ => !is_definition(node),
    };
    namespace_of(node).is_some() && (is_external || !is_source(path))
}

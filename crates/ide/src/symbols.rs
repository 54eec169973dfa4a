//! Finding declarations anywhere in a project by a part of their name.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use memchr::memmem;
use warplight_semantics::{Headers, Location};
use warplight_structure::{Kind, Node};

use crate::buffer::Buffer;
use crate::c::declarations::{
    is_definition, kind_of, macros, name_of, name_span, outer_declarations, qualified_name,
};
use crate::item::ItemKind;
use crate::piece::Piece;

/// The most symbols in one answer. An editor asks again as the query grows.
const MAX_SYMBOLS: usize = 500;

/// A declaration or a macro outside functions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectSymbol {
    /// What it is called.
    pub name: String,
    /// The namespaces and records that it is in.
    pub container: Option<String>,
    /// What it is.
    pub kind: ItemKind,
    /// Where its name is.
    pub location: Location,
}

/// The symbols whose names hold `query` in any letter case, the closest matches first. They come from
/// the `open` buffers, and unless `query` is empty, from the projects that have the files at `places`.
pub fn project_symbols(
    query: &str,
    places: &[PathBuf],
    headers: &Headers,
    open: &[&Buffer],
) -> Vec<ProjectSymbol> {
    let (container, name) = query.trim().rsplit_once("::").unwrap_or(("", query.trim()));
    let (container, lower) = (container.to_ascii_lowercase(), name.to_ascii_lowercase());
    let has_query =
        |text: &[u8]| memmem::find(&text.to_ascii_lowercase(), lower.as_bytes()).is_some();

    let mut roots = HashSet::new();
    let places: Vec<&PathBuf> = places
        .iter()
        .filter(|place| !name.is_empty() && roots.insert(headers.root_of(place)))
        .collect();
    // The files that have the very word are all read, so that the limit never hides an exact match.
    let exact = places.iter().flat_map(|place| headers.files_mentioning(name.as_bytes(), place));
    let others = places.iter().flat_map(|place| headers.project_files(place));
    let count = Cell::new(0);
    let files = exact.chain(others.take_while(|_| count.get() < MAX_SYMBOLS));
    let mut seen: HashSet<PathBuf> =
        open.iter().filter_map(|buffer| buffer.path()).map(Path::to_owned).collect();
    let files = files.filter(|code| seen.insert(code.path().into()) && has_query(code.text()));
    let open = open
        .iter()
        .filter(|buffer| has_query(buffer.bytes()))
        .flat_map(|buffer| buffer.pieces())
        .cloned();

    let mut found = Vec::new();
    for piece in open.chain(files.flat_map(|code| Piece::all_in(&code))) {
        let tree = piece.code.tree();
        let nodes = outer_declarations(tree, true).into_iter().chain(macros(tree));
        for node in nodes.filter(|node| has_query(node.word()) && !node.is(Kind::Using)) {
            let symbol = symbol(&piece, node);
            if symbol.container.as_deref().unwrap_or("").to_ascii_lowercase().contains(&container) {
                found
                    .push(((symbol.name.len(), symbol.name != name, !is_definition(node)), symbol));
            }
        }
        count.set(found.len());
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().take(MAX_SYMBOLS).map(|(_, symbol)| symbol).collect()
}

fn symbol(piece: &Piece, node: Node) -> ProjectSymbol {
    let (name, whole) = (name_of(node).into_owned(), qualified_name(node));
    let container =
        whole.strip_suffix(&name).and_then(|outer| outer.strip_suffix("::")).map(Into::into);
    ProjectSymbol {
        name,
        container,
        kind: kind_of(node),
        location: piece.location(name_span(node)),
    }
}

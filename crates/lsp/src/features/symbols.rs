//! The symbols of a document, and those of the workspace.

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind,
};
use warplight_ide::{Item, ItemKind, ProjectSymbol};

use crate::client::Client;
use crate::document::Document;
use crate::locations::Locations;

pub fn outline(items: Vec<Item>, document: &Document, client: &Client) -> DocumentSymbolResponse {
    match client.takes_symbol_trees {
        true => tree(items, document, client).into(),
        false => flatten(items, None, document, client).into(),
    }
}

pub fn of_workspace(
    symbol: ProjectSymbol,
    locations: &mut Locations,
    client: &Client,
) -> SymbolInformation {
    let kind = kind(symbol.kind, client.takes_newer_workspace_kinds);
    information(symbol.name, kind, symbol.container, locations.of(&symbol.location))
}

#[expect(deprecated, reason = "the structure has the field")]
fn tree(items: Vec<Item>, document: &Document, client: &Client) -> Vec<DocumentSymbol> {
    let symbol = |item: Item| DocumentSymbol {
        name: item.name,
        detail: Some(item.noun.into()),
        kind: kind(item.kind, client.takes_newer_symbol_kinds),
        range: document.text.range(item.span),
        selection_range: document.text.range(item.name_span),
        children: Some(tree(item.children, document, client))
            .filter(|children| !children.is_empty()),
        tags: None,
        deprecated: None,
    };
    items.into_iter().map(symbol).collect()
}

fn flatten(
    items: Vec<Item>,
    container: Option<&str>,
    document: &Document,
    client: &Client,
) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    for item in items {
        let children = flatten(item.children, Some(&item.name), document, client);
        let kind = kind(item.kind, client.takes_newer_symbol_kinds);
        flat.push(information(
            item.name,
            kind,
            container.map(Into::into),
            document.location(item.span),
        ));
        flat.extend(children);
    }
    flat
}

#[expect(deprecated, reason = "the structure has the field")]
fn information(
    name: String,
    kind: SymbolKind,
    container_name: Option<String>,
    location: Location,
) -> SymbolInformation {
    let base_symbol_information = BaseSymbolInformation { name, kind, container_name, tags: None };
    SymbolInformation { base_symbol_information, location, deprecated: None }
}

fn kind(kind: ItemKind, takes_newer: bool) -> SymbolKind {
    match kind {
        ItemKind::Function => SymbolKind::Function,
        ItemKind::Type if takes_newer => SymbolKind::Struct,
        ItemKind::Type => SymbolKind::Class,
        ItemKind::Label if takes_newer => SymbolKind::Key,
        ItemKind::Constant | ItemKind::Macro | ItemKind::Label | ItemKind::Keyword => {
            SymbolKind::Constant
        }
        ItemKind::Variable => SymbolKind::Variable,
        ItemKind::Field => SymbolKind::Field,
        ItemKind::Namespace => SymbolKind::Namespace,
        ItemKind::Header => SymbolKind::File,
    }
}

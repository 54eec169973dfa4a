//! The functions, variables and labels of a module.

use warplight_ptx::{Module, Span, Symbol, SymbolKind};

use super::names::short_name;
use crate::item::{Item, ItemKind};

pub fn outline(module: &Module, source: &[u8]) -> Vec<Item> {
    let item = |symbol: &Symbol, kind, whole: Span| {
        let name = short_name(symbol.name.text(source));
        Item::new(name, symbol.kind.noun(), kind, whole.range(), symbol.name.range())
    };
    let functions = module.functions.iter();
    let mut items: Vec<Item> = functions
        .map(|function| item(module.symbol(function.symbol), ItemKind::Function, function.span))
        .collect();
    for symbol in &module.symbols {
        let owner = module.function_at(symbol.name.start);
        match (symbol.kind, owner.and_then(|owner| module.functions.element_offset(owner))) {
            (SymbolKind::Label, Some(owner)) => {
                items[owner].children.push(item(symbol, ItemKind::Label, symbol.name));
            }
            (SymbolKind::Variable, None) => {
                items.push(item(symbol, ItemKind::Variable, symbol.declaration));
            }
            _ => {}
        }
    }
    items.sort_by_key(|item| item.span.start);
    items
}

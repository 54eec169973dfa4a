//! The outline: kernels and device functions, and for PTX also variables and labels.

use std::ops::Range;

use cpp_demangle::{BorrowedSymbol, DemangleOptions};
use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind,
};
use warplight_ptx::{self as ptx, Module};

use crate::client::Client;
use crate::document::Document;

pub fn outline(document: &Document, client: &Client) -> DocumentSymbolResponse {
    let symbols = match document.index() {
        Some(index) => of_module(document, index.module(), client),
        None => of_functions(document),
    };
    match client.takes_symbol_trees {
        true => symbols.into(),
        false => flatten(document, symbols, None).into(),
    }
}

/// What a C++ compiler's `name` stands for, such as `void scale<4>(float*, int)`.
pub fn demangled(name: &str) -> Option<String> {
    demangle(name, &DemangleOptions::new())
}

fn demangle(name: &str, options: &DemangleOptions) -> Option<String> {
    /// Substitutions let a short name stand for one that no memory holds.
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 += text;
            if self.0.len() > 64 << 10 { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    // Without the prefix, `i` would be read as `int`.
    let symbol = name.starts_with("_Z").then(|| BorrowedSymbol::new(name.as_bytes()).ok())??;
    let mut demangled = Bounded(String::new());
    symbol.structured_demangle(&mut demangled, options).ok()?;
    Some(demangled.0)
}

fn of_functions(document: &Document) -> Vec<DocumentSymbol> {
    let code = document.code();
    let definitions = code.functions().into_iter().filter(|function| function.has_body);
    let entries = definitions.map(|function| {
        let name = match code.text(function.name) {
            "operator" => function.signature.rsplit_once('(').map_or("operator", |(name, _)| name),
            name => name,
        };
        let noun = if function.is_kernel { "kernel" } else { "device function" };
        let places = (function.span, code.span(function.name));
        symbol(document, name.into(), noun, SymbolKind::Function, places)
    });
    entries.collect()
}

fn of_module(document: &Document, module: &Module, client: &Client) -> Vec<DocumentSymbol> {
    let label =
        if client.takes_newer_symbol_kinds { SymbolKind::Key } else { SymbolKind::Constant };
    let source = document.bytes();
    let entry = |it: &ptx::Symbol, kind, whole: ptx::Span| {
        let name = it.name.text(source);
        let name = demangle(name, &DemangleOptions::new().no_return_type()).unwrap_or(name.into());
        symbol(document, name, it.kind.noun(), kind, (whole.range(), it.name.range()))
    };
    let functions = module.functions.iter();
    let mut symbols: Vec<DocumentSymbol> = functions
        .map(|it| entry(module.symbol(it.symbol), SymbolKind::Function, it.span))
        .collect();
    for it in &module.symbols {
        let owner = module.function_at(it.name.start);
        match (it.kind, owner.and_then(|owner| module.functions.element_offset(owner))) {
            (ptx::SymbolKind::Label, Some(owner)) => {
                let children = symbols[owner].children.get_or_insert_default();
                children.push(entry(it, label, it.name));
            }
            (ptx::SymbolKind::Variable, None) => {
                symbols.push(entry(it, SymbolKind::Variable, it.declaration));
            }
            _ => {}
        }
    }
    symbols.sort_by_key(|symbol| symbol.range.start);
    symbols
}

#[expect(deprecated, reason = "the structure has the field")]
fn symbol(
    document: &Document,
    name: String,
    noun: &str,
    kind: SymbolKind,
    (whole, selection): (Range<usize>, Range<usize>),
) -> DocumentSymbol {
    // VS Code rejects a whole outline for one name outside its symbol.
    let whole = whole.start.min(selection.start)..whole.end.max(selection.end);
    DocumentSymbol {
        name,
        detail: Some(noun.into()),
        kind,
        range: document.text.range(whole),
        selection_range: document.text.range(selection),
        children: None,
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the structure has the field")]
fn flatten(
    document: &Document,
    symbols: Vec<DocumentSymbol>,
    container: Option<&str>,
) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let children = flatten(document, children.unwrap_or_default(), Some(&name));
        let container_name = container.map(Into::into);
        flat.push(SymbolInformation {
            base_symbol_information: BaseSymbolInformation {
                name,
                kind,
                container_name,
                tags: None,
            },
            location: Location { uri: document.uri.clone(), range },
            deprecated: None,
        });
        flat.extend(children);
    }
    flat
}

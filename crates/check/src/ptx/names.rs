//! The words for a name that is not declared where it is used, or is declared twice.

use warplight_catalog::nearest;
use warplight_ptx::{Module, Role, Span, Symbol, SymbolKind};

use super::word;
use super::wording::{error, quote, with_guesses};
use crate::{Diagnostic, Rule};

/// How many declarations to either side of a name are searched for what it was meant to be.
const NEIGHBOURS: usize = 256;

const MAX_GUESSED_LEN: usize = 128;

pub fn undeclared(text: &[u8], module: &Module, span: Span, role: Role) -> Diagnostic {
    let (name, quoted) = (span.text(text), quote(text, span));
    let after = module.symbols.partition_point(|symbol| symbol.declaration.start <= span.start);
    let (earlier, later) = module.symbols.split_at(after);
    let near = || earlier.iter().rev().take(NEIGHBOURS).chain(later.iter().take(NEIGHBOURS));
    let visible = || near().filter(|symbol| symbol.scope.touches(span.start));
    let finding = |message, help| error(Rule::PtxUndeclared, span, message, help);

    let outgrown = |it: &Symbol| Some((*it, it.count?, member(text, it, name)?));
    if let Some((range, count, member)) = visible().find_map(outgrown) {
        let (noun, stem) = (range.kind.noun(), range.name.text(text));
        let message = format!("undeclared {noun} {quoted}: `{stem}<{count}>` ends before it");
        return finding(message, Some(format!("declare `{stem}<{}>`", member.saturating_add(1))));
    }
    let function = module.function_at(span.start).map(|function| function.span);
    let is_around = |it: &&Symbol| {
        it.scope.end as usize == text.len() || function.is_some_and(|f| f.touches(it.name.start))
    };
    let declares = |it: &&Symbol| match it.count {
        Some(count) => member(text, it, name).is_some_and(|member| member < count),
        None => it.name.text(text) == name,
    };
    if let Some(symbol) = near().filter(is_around).find(declares) {
        let why = match symbol.name.start > span.start && symbol.kind != SymbolKind::Label {
            true => "is used before it is declared",
            false => "is out of scope: it is declared in another block",
        };
        return finding(format!("{} {quoted} {why}", symbol.kind.noun()), None);
    }

    let suits = |it: &&Symbol| {
        it.count.is_none()
            && match role {
                Role::Guard => it.kind == SymbolKind::Register,
                Role::Label => it.kind == SymbolKind::Label,
                Role::Callee => it.kind == SymbolKind::Function,
                _ => it.kind != SymbolKind::Label,
            }
    };
    // Any one letter is a slip away from any other, and long names are slow to compare.
    let candidates =
        visible().filter(suits).filter(|_| (2..=MAX_GUESSED_LEN).contains(&name.len()));
    let guesses = nearest(name, candidates.map(|it| it.name.text(text)));
    if let (true, Some(finding)) = (guesses.is_empty(), misspelt_register(text, span)) {
        return finding;
    }
    let guessed = visible().find(|it| guesses.first() == Some(&it.name.text(text)));
    let noun = match (guessed, role) {
        (Some(symbol), _) => symbol.kind.noun(),
        (_, Role::Guard) => "predicate",
        (_, Role::Label) => "label",
        (_, Role::Callee) => "function",
        _ if name.starts_with('%') => "register",
        (_, Role::Address | Role::Initializer) => "variable",
        _ => "register or variable",
    };
    finding(with_guesses(format!("undeclared {noun} {quoted}"), &guesses), None)
}

/// The finding for a name that is nearly that of a special register.
fn misspelt_register(text: &[u8], span: Span) -> Option<Diagnostic> {
    // Most of a program's own registers are a slip away from `%pm1`.
    let name = Some(span.text(text)).filter(|name| !is_compilers(name))?;
    let guesses = Some(word::nearest_registers(name)).filter(|it| !it.is_empty())?;
    let is_special = name.starts_with('%') || guesses[0].strip_prefix('%') == Some(name);
    let message = with_guesses(format!("unknown special register {}", quote(text, span)), &guesses);
    is_special.then(|| error(Rule::PtxUnknownWord, span, message, None))
}

/// Whether `name` is spelt as compilers spell their registers (`%rd7`), and other names of theirs.
pub fn is_compilers(name: &str) -> bool {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    stem.starts_with('%') && stem.len() <= 3 && stem != "%pm" && stem.len() < name.len()
        || ["%SP", "_", "$"].iter().any(|prefix| name.starts_with(prefix))
        || name.contains("_param_")
}

pub fn duplicate(text: &[u8], span: Span) -> Diagnostic {
    let message = format!("{} is already declared in this block", quote(text, span));
    error(Rule::PtxRedeclared, span, message, None)
}

/// The number that `name` would have in `range`, were that long enough.
fn member(text: &[u8], range: &Symbol, name: &str) -> Option<u32> {
    name.strip_prefix(range.name.text(text))?.parse().ok()
}

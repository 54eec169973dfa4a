//! From what a user types to what the catalog has.

use warplight_catalog::{self as catalog, Api, Entry, Kind};

use crate::{Article, Opcode};

/// Something that can be explained.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// One entry.
    Entry(Entry),
    /// A PTX instruction, with the modifiers that were asked about.
    Opcode(Opcode),
}

impl Subject {
    /// Its entry, or those of an opcode's parts.
    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::Entry(entry) => std::slice::from_ref(entry),
            Self::Opcode(opcode) => opcode.parts(),
        }
    }

    /// What there is to say about it.
    pub fn article(&self) -> Article {
        match self {
            Self::Entry(entry) => Article::from(entry),
            Self::Opcode(opcode) => Article::from(opcode),
        }
    }
}

/// Everything that `query` names, in any API.
///
/// It may be a name, a scoped name (`cg::this_grid`, `cudaDeviceProp.clockRate`), a header or a
/// whole PTX opcode, and may be pasted with its `()`, `<>` or `;`.
pub fn lookup(query: &str) -> Vec<Subject> {
    let query = bare(query);
    let mut entries: Vec<Entry> = catalog::named(query).collect();
    if entries.is_empty() {
        if let Some(opcode) = Opcode::parse(query) {
            return vec![Subject::Opcode(opcode)];
        }
        entries = members(query);
    }
    // A field called `size` should not come before a function that is.
    entries.sort_by_key(|entry| (entry.kind == Kind::Field, entry.scope.is_some(), entry.api));
    let subject = |entry: Entry| match Opcode::parse(entry.name) {
        Some(opcode) if entry.kind == Kind::Instruction => Subject::Opcode(opcode),
        _ => Subject::Entry(entry),
    };
    entries.into_iter().map(subject).collect()
}

/// The nearest spellings of a `query` that names nothing, best first.
pub fn suggestions(query: &str) -> Vec<String> {
    const MOST: usize = 5;
    let query = bare(query);
    let entries: Vec<Entry> = catalog::entries().collect();
    if let Some(respelt) = Opcode::respell(query, &entries) {
        return vec![respelt];
    }
    let (scope, name) = split_scope(query);
    let mut found: Vec<String> = catalog::named(name).map(|entry| entry.qualified_name()).collect();
    let in_scope = |entry: &&Entry| scope.is_empty() || is_in(entry, &scope);
    for near in catalog::nearest(name, entries.iter().filter(in_scope).map(|entry| entry.name)) {
        let named = entries.iter().filter(|entry| entry.name == near).filter(in_scope);
        found.extend(named.map(Entry::qualified_name));
    }
    if found.is_empty() && name.len() > 3 {
        // What is not a slip may be a part: `syncthreads`, `MemPrefetch`.
        let part = name.to_lowercase();
        let holders = entries.iter().filter(|entry| entry.name.to_lowercase().contains(&part));
        found.extend(holders.map(Entry::qualified_name));
        found.sort_by_key(String::len);
    }
    found.dedup();
    found.truncate(MOST);
    found
}

/// `query` without what comes along when it is copied from code.
fn bare(query: &str) -> &str {
    let query = query.trim().trim_end_matches(';').trim_end_matches("()");
    let query = query.trim_matches(['<', '>', '"']).trim_start_matches("::");
    query.strip_prefix('%').filter(|register| register.starts_with('%')).unwrap_or(query)
}

fn members(query: &str) -> Vec<Entry> {
    let (scope, name) = split_scope(query);
    let mut entries: Vec<Entry> = catalog::named(name).filter(|it| is_in(it, &scope)).collect();
    if let ([], [variable], "x" | "y" | "z" | "w") = (&*entries, &*scope, name) {
        // `threadIdx.x` and `%tid.x` ask about the variable.
        entries.extend(catalog::named(variable).filter(|entry| {
            entry.kind == Kind::Variable || entry.api == Api::Ptx && entry.kind == Kind::Register
        }));
    }
    entries
}

/// Splits `a::b.c` into `[a, b]` and `c`.
fn split_scope(query: &str) -> (Vec<&str>, &str) {
    let mut path: Vec<&str> =
        query.split([':', '.', '-', '>']).filter(|it| !it.is_empty()).collect();
    if query.starts_with('.') || query.ends_with(".h") {
        return (Vec::new(), query);
    }
    let name = path.pop().unwrap_or_default();
    (path, name)
}

/// Whether `entry`'s scope ends in `path`. A namespace may go by its initials.
fn is_in(entry: &Entry, path: &[&str]) -> bool {
    let mut scope = entry.scope.unwrap_or_default().rsplit("::");
    let is_called = |full: &str, asked: &str| full == asked || has_initials(full, asked);
    !path.is_empty()
        && path.iter().rev().all(|asked| scope.next().is_some_and(|full| is_called(full, asked)))
}

/// Whether `alias` is short for `namespace`, as `cg` is for `cooperative_groups`.
pub fn has_initials(namespace: &str, alias: &str) -> bool {
    let initials = namespace.split('_').filter_map(|word| word.chars().next());
    alias.len() > 1 && initials.eq(alias.chars())
}

//! The names under which users colour the catalog's words.

use std::sync::LazyLock;

use warplight_catalog::{Api, Entry};
use warplight_syntax::Class;

use crate::Scope;
use crate::model::capitalised;

/// An API, a Vim group or TextMate scope, and the patterns of the names that take it.
type Exception = (Api, &'static str, Vec<&'static str>);

static EXCEPTIONS: LazyLock<Vec<Exception>> = LazyLock::new(|| {
    let parse = |row: &'static str| {
        let mut cells = row.split('\t');
        Some((cells.next()?.parse().ok()?, cells.next()?, cells.next()?.split(' ').collect()))
    };
    let rows = include_str!("../../data/styles.tsv").lines().filter(|row| !row.starts_with('#'));
    rows.map(|row| parse(row).expect("a row has an API, a style and names")).collect()
});

/// The group of `entry`. The names are those that Vim's users have long had in their settings.
pub fn group_name(entry: &Entry, class: Class) -> String {
    let age = if entry.is_obsolete() { "Deprecated" } else { "" };
    if let Some(name) = exceptions(entry).find(|style| !style.contains('.')) {
        return format!("{name}{age}");
    }
    let family = match entry.api {
        Api::CudaDevice | Api::CudaRuntime | Api::CudaDriver => "cuda",
        Api::OpenClC | Api::OpenClHost => "cl",
        Api::OpenShmem => "shmem",
        api => api.name(),
    };
    let kind = match (entry.api, class) {
        (Api::OpenShmem | Api::Nvshmem, Class::Function) => "Func".into(),
        (Api::OpenShmem | Api::Nvshmem, Class::Constant) => "Const".into(),
        (Api::Ptx, Class::Qualifier) => "Space".into(),
        (_, Class::Qualifier) => "StorageClass".into(),
        (_, Class::Builtin) => "Variable".into(),
        _ => capitalised(class.name()),
    };
    format!("{family}{kind}{age}")
}

/// The scope of `entry`, if it is not the usual one for its class.
pub fn scope(entry: &Entry) -> Option<Scope> {
    exceptions(entry).find(|style| style.contains('.')).map(Scope::new)
}

fn exceptions(entry: &Entry) -> impl Iterator<Item = &'static str> {
    let applies = |(api, _, patterns): &&Exception| {
        *api == entry.api && patterns.iter().any(|pattern| fits(entry.name, pattern))
    };
    EXCEPTIONS.iter().filter(applies).map(|&(_, style, _)| style)
}

/// Whether `name` fits `pattern`, which may have a `*` at either end.
fn fits(name: &str, pattern: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, true) => name.starts_with(text),
        (false, false) => name == text,
    }
}

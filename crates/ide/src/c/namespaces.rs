//! The catalog's namespaces, and what is in them.

use std::collections::HashMap;
use std::sync::LazyLock;

use warplight_catalog::{self as catalog, Entry, EntryId, Kind};
use warplight_explain::has_initials;
use warplight_semantics::Model;
use warplight_structure::Node;

/// The entries in `scope`, in every API.
pub fn members(scope: &str) -> impl Iterator<Item = Entry> + use<> {
    SCOPES.get(scope).into_iter().flatten().map(|id| id.entry())
}

static SCOPES: LazyLock<HashMap<&str, Vec<EntryId>>> = LazyLock::new(|| {
    let mut scopes: HashMap<_, Vec<_>> = HashMap::new();
    for (index, entry) in (0..).zip(catalog::entries()) {
        if let Some(scope) = entry.scope {
            scopes.entry(scope).or_default().extend(EntryId::at(index));
        }
    }
    scopes
});

/// The full name of the namespace, or of the catalog's class, that the qualifier `name` means.
pub fn scope_named(model: &Model, name: Node) -> Option<String> {
    let lexed = || Some(name.token()?.entry()?.entry().qualified_name());
    // By custom, an alias that is out of sight is the namespace's last part, or its initials.
    let customary = || {
        let alias = str::from_utf8(name.word()).ok().filter(|_| model.resolve(name).is_empty())?;
        SCOPES.keys().copied().filter(|scope| goes_by(scope, alias)).min().map(Into::into)
    };
    model.namespace_named(name).or_else(lexed).or_else(customary)
}

fn goes_by(scope: &str, alias: &str) -> bool {
    let name = scope.rsplit("::").next().unwrap_or(scope);
    let is_last_part = name == alias && scope.split("::").nth(1) == Some(alias);
    (is_last_part && alias.len() > 1 || scope == name && has_initials(name, alias))
        && catalog::named(name).any(|entry| entry.kind == Kind::Namespace)
        && !matches!(alias, "std" | "detail" | "experimental")
}

//! Paths from the root of the repository, which is how GitHub finds a file.

use std::env;
use std::path::{Path, PathBuf};

use crate::files::repository_of;

/// The way to the absolute `path` from the root of its repository, if it is in one.
pub fn from_root(path: &Path) -> Option<String> {
    // GitHub shows no result for a link, so the name of its target is tried first.
    let names = path.canonicalize().into_iter().chain([path.into()]);
    // The repository that we are run in comes first, as the file may be in a submodule of it.
    let here = env::current_dir().and_then(|directory| directory.canonicalize()).ok();
    let own = here.as_deref().and_then(repository_of);
    // Where Git is not installed, a workflow's checkout has no `.git`.
    let workspace =
        env::var_os("GITHUB_WORKSPACE").and_then(|it| Path::new(&it).canonicalize().ok());

    let names: Vec<PathBuf> = names.collect();
    let nearest = names.iter().rev().filter_map(|name| repository_of(name));
    let mut roots = own.into_iter().chain(nearest).chain(workspace.as_deref());
    let inside = roots.find_map(|root| names.iter().find_map(|it| it.strip_prefix(root).ok()))?;
    Some(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

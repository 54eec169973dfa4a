//! The repository that a file is in.

use std::path::Path;

/// The root of the nearest repository that holds `path`, which is absolute.
pub fn repository_of(path: &Path) -> Option<&Path> {
    // In a worktree or a submodule, `.git` is a file.
    path.ancestors().find(|directory| [".git", ".hg"].iter().any(|it| directory.join(it).exists()))
}

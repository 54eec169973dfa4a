//! One name for each file.

use std::path::{self, Component, Path, PathBuf};

/// `path` from the root, without `..`. Links stay: a file belongs to the tree it was reached in.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let joined =
        path.is_relative().then(|| path::absolute(Path::new(".").join(path)).ok()).flatten();
    let path = joined.as_deref().unwrap_or(path);
    let mut resolved = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            part => resolved.push(part),
        }
    }
    resolved
}

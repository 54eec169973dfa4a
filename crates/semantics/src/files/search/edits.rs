//! Taking in the edit of one file, while keeping what is known of all the others.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use warplight_structure::directives;
use warplight_syntax::{Language, detect};

use super::{Files, Header};

impl Files {
    /// Reads the file at `path` again. Returns whether it may do something else to the preprocessor.
    pub fn reread(&mut self, path: &Path) -> bool {
        let mut old = None;
        self.headers.retain(|key, header| {
            old = old.take().or_else(|| header.take_if(|_| key == path.as_os_str()));
            key != path.as_os_str()
        });
        let new = self.read(path.into());
        let text = new.as_ref().map_or(&[][..], |new| new.code.text());
        self.projects.retain(|_, project| {
            Arc::get_mut(project).map(|project| project.reread(path, text)).is_some()
        });
        let is_alike = old.as_ref().zip(new).is_some_and(|(old, new)| reads_alike(old, &new));
        self.directories.retain(|_, directory| {
            let is_edited =
                |found: &Arc<Header>| old.as_ref().is_some_and(|old| Arc::ptr_eq(old, found));
            directory.found.retain(|_, found| is_alike && !found.as_ref().is_some_and(is_edited));
            true
        });
        if !is_alike {
            // What a header hides depends on all that it includes.
            self.headers.retain(|_, header| {
                *header = header.take().map(|old| {
                    let (code, hides, directory) =
                        (old.code.clone(), OnceLock::new(), OnceLock::new());
                    Header { code, is_vendors: old.is_vendors, hides, directory }.into()
                });
                true
            });
        }
        !is_alike
    }
}

/// Whether two states of a file do the same to the preprocessor.
fn reads_alike(old: &Header, new: &Header) -> bool {
    let lines = |text| directives(text).map(|directive| (directive.name, directive.rest));
    // Any word of a build file or a script may define a macro.
    !matches!(detect(Some(new.code.path()), b""), Language::Text | Language::Python)
        && (old.is_vendors, old.code.outline().hides) == (new.is_vendors, new.code.outline().hides)
        && lines(old.code.text()).eq(lines(new.code.text()))
}

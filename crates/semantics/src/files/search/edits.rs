//! Taking in the edit of one file, while keeping what is known of all the others.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use warplight_structure::directives;

use super::{Files, Header};
use crate::Code;

impl Files {
    /// Reads the file at `path` again. Returns whether it may do something else to the preprocessor.
    pub fn reread(&mut self, path: &Path) -> bool {
        let mut old = None;
        self.headers.retain(|header| {
            let Some(header) = header else { return false };
            let is_edited = header.code.path().as_os_str() == path.as_os_str();
            old = old.take().or_else(|| is_edited.then(|| header.clone()));
            !is_edited
        });
        self.directories.retain(|directory| {
            directory.found.take().for_each(drop);
            true
        });
        let new = self.read(path.into());
        let text = new.as_ref().map_or(&[][..], |new| new.code.text());
        self.projects.retain(|project| {
            Arc::get_mut(project).map(|project| project.reread(path, text)).is_some()
        });
        let is_alike = old.zip(new).is_some_and(|(old, new)| {
            old.is_vendors == new.is_vendors && has_same_directives(&old.code, &new.code)
        });
        if !is_alike {
            // What a header hides depends on all that it includes.
            self.headers.retain(|header| {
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

fn has_same_directives(old: &Code, new: &Code) -> bool {
    let lines = |text| directives(text).map(|directive| (directive.name, directive.rest));
    old.outline().hides == new.outline().hides && lines(old.text()).eq(lines(new.text()))
}

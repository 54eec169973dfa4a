//! What a finding's file, and the files of its labels, are called in the output.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::root;
use crate::files::STDIN;

pub struct Names<'a> {
    own: Cow<'a, str>,
    working_directory: &'a Path,
    /// With names from the root of the repository, those that have been worked out.
    from_root: Option<RefCell<HashMap<PathBuf, Option<String>>>>,
}

impl<'a> Names<'a> {
    /// The names in the style of `own`, which is what the user calls the finding's file.
    pub fn as_given(own: &'a str, working_directory: &'a Path) -> Self {
        Self { own: own.into(), working_directory, from_root: None }
    }

    /// These names, but from the root of the repository. The finding's file is at `path`.
    pub fn rooted(self, path: &Path) -> Self {
        let own = (self.own != STDIN).then(|| root::from_root(path)).flatten();
        Self { own: own.map_or(self.own, Cow::from), from_root: Some(RefCell::default()), ..self }
    }

    /// The name of the file at the absolute `path`, or without one of the finding's own.
    pub fn of<'n>(&'n self, path: Option<&'n Path>) -> Cow<'n, str> {
        let Some(path) = path else { return Cow::Borrowed(&self.own) };
        let from_root = self.from_root.as_ref().and_then(|known| {
            known.borrow_mut().entry(path.into()).or_insert_with(|| root::from_root(path)).clone()
        });
        let relative = path.strip_prefix(self.working_directory).ok();
        let as_given = relative.filter(|_| Path::new(&*self.own).is_relative()).unwrap_or(path);
        from_root.map_or_else(|| as_given.to_string_lossy(), Cow::from)
    }
}

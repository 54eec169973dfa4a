//! All that is shared between the files of one run: their headers, and what was learnt from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::files::{Files, Loader};
use crate::preprocessor::Caches;
use crate::{Code, Configuration, Inclusion};
use warplight_catalog::Api;

/// The headers that have been read. Threads may share one. Make a new one when a file comes or goes.
pub struct Headers {
    pub(crate) files: Files,
    pub(crate) caches: Caches,
}

impl Headers {
    /// Headers that are read through `loader`.
    pub fn new(loader: impl Loader + 'static) -> Self {
        Self { files: Files::new(Some(Box::new(loader))), caches: Caches::default() }
    }

    /// No headers at all, for a file that stands alone.
    pub fn none() -> Self {
        Self { files: Files::new(None), caches: Caches::default() }
    }

    /// Reads the file at `path` again after an edit. The summaries of all other files are kept.
    pub fn reread(&mut self, path: &Path) {
        let path = crate::code::normal(path);
        match self.files.reread(&path) {
            true => self.caches = Caches::default(),
            false => self.caches.forget(&path),
        }
    }

    /// The size of the headers that it has read, all of which it keeps.
    pub fn bytes_read(&self) -> usize {
        self.files.bytes_read.load(Ordering::Relaxed)
    }

    /// The top directory of the project that has the file at `path`.
    pub fn root_of(&self, path: &Path) -> PathBuf {
        self.files.root_of(path)
    }

    /// Whether the file at `path` is part of CUB, Thrust or libcu++, or of a copy of one.
    pub fn is_in_bundle(&self, path: &Path) -> bool {
        self.files.directory_of(path).is_in_bundle
    }

    /// Whether the build of the file at `path` may have its own copy of the library `api`.
    pub fn has_own_copy(&self, api: Api, path: &Path, configuration: &Configuration) -> bool {
        self.files.has_own_copy(api, path, &configuration.include)
    }

    /// A file of the project that includes the one at `path`: a source, if any does.
    pub fn includer_of(&self, path: &Path, configuration: &Configuration) -> Option<Arc<Code>> {
        let (path, project) = (crate::code::normal(path), self.files.project_of(path));
        let mut inclusions = self.files.inclusions_of(&project, path, &configuration.include);
        inclusions.next().map(|inclusion| inclusion.includer.code.clone())
    }

    /// Gives `visit` each chain of `#include`s that leads to the header `code`, outermost first,
    /// until it returns `false`. Returns whether it was given all of them.
    pub fn visit_chains(
        &self,
        code: &Code,
        configuration: &Configuration,
        visit: impl FnMut(&[Inclusion]) -> bool,
    ) -> bool {
        self.files.visit_chains(code.path(), &configuration.include, visit)
    }

    /// The files of the project around `path` that may have `word`, sources first.
    pub fn files_mentioning(&self, word: &[u8], path: &Path) -> Vec<Arc<Code>> {
        let project = self.files.project_of(path);
        self.files.mentioning(&project, word).map(|header| header.code.clone()).collect()
    }

    /// The C-family files of the project around `path`, sources first.
    pub fn project_files(&self, path: &Path) -> Vec<Arc<Code>> {
        self.files.all_of(&self.files.project_of(path)).map(|header| header.code.clone()).collect()
    }
}

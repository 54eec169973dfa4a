//! What can be named at a place. An editor asks this, where a rule asks about one name.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use warplight_structure::{Kind, Node};

use super::query::Model;
use super::types::Type;
use crate::Code;

impl Model<'_> {
    /// The file, and then the project's headers that it may include, whatever guards them.
    pub fn included_files(&self) -> Vec<Arc<Code>> {
        let (files, include) = (&self.headers.files, &self.configuration.include);
        let mut seen = FxHashSet::from_iter([self.code().path().as_os_str().to_owned()]);
        let (mut found, mut next) = (vec![self.code().clone()], 0);
        while let Some(code) = found.get(next).cloned() {
            let (directory, wanted) = (files.directory_of(code.path()), code.outline().includes());
            let headers = wanted.filter_map(|(_, wanted)| files.find(&directory, wanted, include));
            let own = headers.filter(|header| !header.is_vendors).map(|header| header.code.clone());
            found.extend(own.filter(|code| seen.insert(code.path().as_os_str().to_owned())));
            next += 1;
        }
        found
    }

    /// The records whose members need no qualifier `at` a place, the innermost first.
    pub fn records_around<'t>(&'t self, at: Node<'t>) -> impl Iterator<Item = Type<'t>> {
        let scopes =
            at.ancestors().filter(|node| matches!(node.kind(), Kind::Members | Kind::Function));
        scopes.map(|scope| self.record_around(scope)).filter(|record| *record != Type::Unknown)
    }

    /// The type that the `Name` stands for.
    pub fn type_called<'t>(&'t self, name: Node<'t>) -> Type<'t> {
        self.type_named(name, None)
    }
}

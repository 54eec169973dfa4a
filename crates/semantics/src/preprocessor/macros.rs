//! The macros of a translation unit, which differ from build to build.

use std::hash::{Hash, Hasher};
use std::iter;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::version_macros::VersionMacros;
use crate::Compiler;
use crate::builds::{BuildSet, Reach};
use crate::outline::{Macro, Name};

/// A stretch of code that the same builds compile.
#[derive(Clone, Copy, Hash)]
pub struct Branch {
    pub reach: Reach,
    /// Whether it encloses what is being read, which is then never compiled without it.
    pub is_open: bool,
}

pub struct Macros {
    /// The first is the whole file.
    pub branches: Vec<Branch>,
    pub compiler: Compiler,
    /// Every `#define` and `#undef`, in order. One list spares an allocation for each name.
    records: Vec<Record>,
    /// The index of each name's last.
    latest: FxHashMap<Name, u32>,
    /// How many of the records were given beforehand, and are not the reading's own.
    pub given: u32,
    /// The macros of headers that were read apart, in order.
    shared: Vec<Shared>,
    /// What `push_macro` has saved of `latest`.
    saved: FxHashMap<Name, Vec<Option<u32>>>,
    /// The macros that a header which was not read again may have changed.
    pub blurred: FxHashSet<Name>,
    /// The version macros that nothing has defined so far.
    pub lacking: VersionMacros,
    /// The version macros that are taken to come from out of sight.
    pub assumed: VersionMacros,
}

struct Record {
    meaning: Option<Arc<Macro>>,
    branch: usize,
    origin: Origin,
    /// The index of the one before it for its name.
    previous: Option<u32>,
}

/// Where a directive stands.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The address of its file's `Code`.
    pub file: usize,
    pub offset: u32,
    /// Whether that file is, or was included by, a copy of a vendor's header.
    pub is_vendors: bool,
}

struct Shared {
    macros: Arc<Macros>,
    /// The branch that includes the header.
    branch: usize,
    /// The number of records before it.
    position: u32,
}

/// A `#define`, or an `#undef` with no meaning.
#[derive(Clone, Copy)]
pub struct Definition<'m> {
    pub meaning: Option<&'m Arc<Macro>>,
    pub branch: Branch,
    pub origin: Origin,
}

impl Macros {
    /// The most definitions of one macro that are weighed.
    pub const MAX_DEFINITIONS: usize = 64;

    pub fn new(
        live: BuildSet,
        compiler: Compiler,
        lacking: VersionMacros,
        assumed: VersionMacros,
    ) -> Self {
        let branches = vec![Branch { reach: Reach::certain(live), is_open: true }];
        let (records, latest, shared, saved, blurred) = Default::default();
        Self {
            branches,
            compiler,
            records,
            latest,
            given: 0,
            shared,
            saved,
            blurred,
            lacking,
            assumed,
        }
    }

    /// The version macros that a condition finds undefined here.
    pub fn undefined(&self) -> VersionMacros {
        self.lacking - self.assumed
    }

    pub fn define(
        &mut self,
        name: &Name,
        meaning: Option<Arc<Macro>>,
        branch: usize,
        origin: Origin,
    ) {
        let previous = self.latest.insert(name.clone(), self.records.len() as u32);
        self.records.push(Record { meaning, branch, origin, previous });
    }

    /// Starts with `definition` of `name`, which another reading has made.
    pub fn give(&mut self, name: &Name, definition: Definition) {
        self.branches.push(definition.branch);
        self.define(name, definition.meaning.cloned(), self.branches.len() - 1, definition.origin);
        self.given += 1;
    }

    /// Takes in the own definitions of `macros`, as if they were made here in `branch`.
    pub fn share(&mut self, macros: Arc<Self>, branch: usize) {
        self.blurred.extend(macros.blurred.iter().cloned());
        self.lacking = self.lacking & macros.lacking;
        self.shared.push(Shared { macros, branch, position: self.records.len() as u32 });
    }

    pub fn push(&mut self, name: &Name) {
        self.saved.entry(name.clone()).or_default().push(self.latest.get(name).copied());
    }

    pub fn pop(&mut self, name: &Name) {
        match self.saved.get_mut(name).and_then(Vec::pop) {
            Some(Some(index)) => _ = self.latest.insert(name.clone(), index),
            Some(None) => _ = self.latest.remove(name),
            None => {}
        }
    }

    /// The names that it has records of, apart from those that it shares.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.latest.keys()
    }

    /// The last [`MAX_DEFINITIONS`](Self::MAX_DEFINITIONS) of `name`, the latest first.
    pub fn history<'m>(&'m self, name: &str) -> impl Iterator<Item = Definition<'m>> {
        let (mut own, mut shared) = (self.latest.get(name).copied(), &self.shared[..]);
        // The next record in the last of `shared`, once that has been looked up.
        let mut theirs: Option<Option<u32>> = None;
        let next = move || loop {
            let Some((last, earlier)) =
                shared.split_last().filter(|(last, _)| own.is_none_or(|own| own < last.position))
            else {
                let record = &self.records[own? as usize];
                own = record.previous;
                return Some(record.definition(self.branches[record.branch]));
            };
            let index = theirs.unwrap_or_else(|| last.macros.latest.get(name).copied());
            let Some(index) = index.filter(|&index| index >= last.macros.given) else {
                (shared, theirs) = (earlier, None);
                continue;
            };
            let record = &last.macros.records[index as usize];
            theirs = Some(record.previous);
            let (inner, outer) = (last.macros.branches[record.branch], self.branches[last.branch]);
            // What is certain within the header is as certain as the branch that includes it.
            let is_whole = inner.reach.certain == last.macros.branches[0].reach.certain;
            let branch =
                Branch { reach: inner.reach.and(outer.reach), is_open: outer.is_open && is_whole };
            return Some(record.definition(branch));
        };
        iter::from_fn(next).take(Self::MAX_DEFINITIONS)
    }

    /// A digest of all that a condition can learn about `names` here.
    pub fn digest(&self, names: &[Name]) -> u64 {
        let mut hasher = FxHasher::default();
        self.undefined().hash(&mut hasher);
        for (index, name) in names.iter().enumerate() {
            self.blurred.contains(name).hash(&mut hasher);
            self.history(name).for_each(|definition| (index, definition).hash(&mut hasher));
        }
        hasher.finish()
    }
}

impl Record {
    fn definition(&self, branch: Branch) -> Definition<'_> {
        Definition { meaning: self.meaning.as_ref(), branch, origin: self.origin }
    }
}

/// Definitions that are spelt alike and hold in the same builds hash alike.
impl Hash for Definition<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.branch, self.meaning.map(|meaning| meaning.parts().digest)).hash(state);
    }
}

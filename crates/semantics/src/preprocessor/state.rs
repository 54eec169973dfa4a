//! What reading directives leaves behind, besides macros.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::macros::Macros;
use super::version_macros::VersionMacros;
use crate::Code;
use crate::builds::Reach;
use crate::memo::Memo;
use crate::outline::Name;
use crate::words::WordHash;

/// The files that were read, and what they have brought in from outside the project.
#[derive(Default)]
pub struct State {
    pub visits: Vec<Visit>,
    /// For each file, by the address of its `Code`.
    pub counts: FxHashMap<usize, Count>,
    /// The large headers that were read apart, each with the reach of its `#include`.
    pub layers: Vec<(Arc<Layer>, Reach)>,
    pub outside: Outside,
}

/// One reading of a file.
pub struct Visit {
    pub code: Arc<Code>,
    pub is_vendors: bool,
    /// The offsets at which another branch begins. The first is 0.
    pub regions: Vec<(u32, u32)>,
}

pub struct Count {
    /// The builds that have read the file.
    pub reach: Reach,
    pub count: u8,
    pub is_open: bool,
}

/// What is known of the headers that are not the project's.
#[derive(Clone)]
pub struct Outside {
    /// As they are named, but for the system's.
    pub headers: FxHashSet<Name>,
    /// The OpenCL extensions and features that directives name.
    pub features: FxHashSet<Name>,
    /// The builds that include one of HIP's.
    pub hip: Reach,
    /// Whether one is in the catalog.
    pub has_vendor_header: bool,
    /// Whether one is in quotes, and so most likely the project's after all.
    pub lacks_headers: bool,
    /// Whether the contents of one are unknown.
    pub has_unseen_headers: bool,
    /// The version macros that they define.
    pub version_macros: VersionMacros,
    /// Those that a condition has asked for while they were undefined.
    pub missed: VersionMacros,
}

/// A large header that was read apart with all that it includes, so that every file that includes
/// it under the same macros can share the result.
pub struct Layer {
    pub macros: Arc<Macros>,
    pub state: State,
    /// The paths of the files in it.
    pub paths: FxHashSet<Arc<std::ffi::OsStr>>,
    /// The macros that its conditions looked up.
    pub asked: FxHashSet<Name>,
    /// The digest of the definitions that it was given for those.
    pub given: u64,
    /// Those of `asked` that each other layer defines. The entry keeps that layer's address in use.
    clashes: Mutex<Vec<Clash>>,
    mentions: Memo<Vec<u8>, Arc<[u32]>>,
}

impl Default for Outside {
    fn default() -> Self {
        Self {
            headers: FxHashSet::default(),
            features: FxHashSet::default(),
            hip: Reach::NOWHERE,
            has_vendor_header: false,
            lacks_headers: false,
            has_unseen_headers: false,
            version_macros: VersionMacros::NONE,
            missed: VersionMacros::NONE,
        }
    }
}

impl Outside {
    /// Adds what a layer has, which the builds of `reach` include.
    pub fn add(&mut self, other: &Self, reach: Reach) {
        self.headers.extend(other.headers.iter().cloned());
        self.features.extend(other.features.iter().cloned());
        self.hip = self.hip.or(other.hip.and(reach));
        self.has_vendor_header |= other.has_vendor_header;
        self.lacks_headers |= other.lacks_headers;
        self.has_unseen_headers |= other.has_unseen_headers;
        self.version_macros = self.version_macros | other.version_macros;
        self.missed = self.missed | other.missed;
    }
}

impl Layer {
    pub fn new(macros: Macros, state: State, asked: FxHashSet<Name>, given: u64) -> Self {
        let paths = state.visits.iter().map(|visit| visit.code.path().as_os_str().into()).collect();
        Self {
            macros: macros.into(),
            state,
            paths,
            asked,
            given,
            clashes: Mutex::default(),
            mentions: Memo::default(),
        }
    }

    /// Those of the macros that it looked up which `macros` has records of.
    pub fn asked_of(&self, macros: &Macros) -> Vec<Name> {
        let is_foreign = |name: &&Name| {
            macros.history(name).any(|it| !self.state.counts.contains_key(&it.origin.file))
        };
        match macros.names().len() < self.asked.len() {
            true => macros
                .names()
                .filter(|name| self.asked.contains(*name))
                .filter(is_foreign)
                .cloned()
                .collect(),
            false => self.asked.iter().filter(is_foreign).cloned().collect(),
        }
    }

    /// As [`asked_of`](Self::asked_of), for the macros of another layer.
    pub fn clashes_with(&self, other: &Self) -> Arc<[Name]> {
        let mut known = self.clashes.lock().unwrap_or_else(PoisonError::into_inner);
        let index = known
            .iter()
            .position(|(macros, _)| Arc::ptr_eq(macros, &other.macros))
            .unwrap_or_else(|| {
                known.push((other.macros.clone(), self.asked_of(&other.macros).into()));
                known.len() - 1
            });
        known[index].1.clone()
    }

    /// The indices of its visits whose files may have `word`.
    pub fn mentioning(&self, word: &[u8]) -> Arc<[u32]> {
        self.mentions.get(word, || {
            let (hash, visits) = (WordHash::of(word), (0..).zip(&self.state.visits));
            visits
                .filter(|(_, visit)| !visit.is_vendors && visit.code.may_mention(hash))
                .map(|(index, _)| index)
                .collect()
        })
    }
}

/// Another layer's macros, and the names in which the two clash.
type Clash = (Arc<Macros>, Arc<[Name]>);

//! A checker for each profile, where files differ in theirs.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::availability::Availabilities;
use crate::{Checker, Profile};

/// The most checkers that are kept. In a large build, each file may have its own macros.
const MAX_KEPT: usize = 256;

/// Keeps the [`Checker`]s of recent profiles. Threads may share one.
#[derive(Default)]
pub struct Checkers(Mutex<Made>);

#[derive(Default)]
struct Made {
    by_profile: FxHashMap<Profile, Arc<Checker>>,
    /// By the profile without its macros, directories and levels, which do not bear on them.
    availabilities: FxHashMap<Profile, Arc<Availabilities>>,
}

impl Checkers {
    /// The checker for `profile`.
    pub fn get(&self, profile: &Profile) -> Arc<Checker> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checker) = made.by_profile.get(profile) {
            return checker.clone();
        }
        let (defines, include, levels) = Default::default();
        let targets = Profile {
            defines,
            include,
            levels,
            architectures: profile.architectures.clone(),
            ..*profile
        };
        let shared = made
            .availabilities
            .entry(targets)
            .or_insert_with(|| Availabilities::new(profile.builds().into()).into());
        let checker = Arc::new(Checker::sharing(profile.clone(), shared.clone()));
        if made.by_profile.len() == MAX_KEPT {
            made.by_profile.clear();
        }
        made.by_profile.insert(profile.clone(), checker.clone());
        checker
    }
}

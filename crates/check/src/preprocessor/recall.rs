//! Remembering costly conditions, from one header and one file to the next.
//!
//! A project may spend hundreds of expansions on each test of the compiler's version. An answer holds
//! again wherever the macros that it looked up are defined as they were.

use std::hash::BuildHasher;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::macros::Macros;
use super::outline::{Condition, Name};
use super::version_macros::VersionMacros;
use crate::builds::{BuildSet, Builds, Reach};

/// A condition that looks up fewer macros is quicker to evaluate again.
const MIN_LOOK_UPS: usize = 4;
const MAX_CONDITIONS: usize = 20_000;
/// The most answers that are kept for one condition.
const MAX_ANSWERS: usize = 4;

/// What conditions came to, the latest answer first.
#[derive(Default)]
pub struct Answers(RwLock<FxHashMap<u64, Arc<[Answer]>>>);

#[derive(Clone)]
struct Answer {
    holds: Reach,
    asked: Arc<[Name]>,
    /// The digest of the definitions that those names had.
    definitions: u64,
}

impl Answers {
    /// Those of the builds `among` in which `condition` holds. `setting` is a digest of all but the
    /// macros that bears on that.
    pub fn evaluate(
        &self,
        (macros, setting): (&Macros, u64),
        (condition, among): (&Condition, BuildSet),
        builds: &Builds,
    ) -> Reach {
        let mut asked = Vec::new();
        // `#ifdef` and its like.
        if among.is_empty() || condition.is_one_test() {
            return macros.evaluate(condition, among, builds, &mut asked);
        }
        let key = FxBuildHasher.hash_one((setting, condition, among));
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        let known = known.unwrap_or_default();
        if let Some(answer) = known.iter().find(|it| macros.digest(&it.asked) == it.definitions) {
            return answer.holds;
        }
        let holds = macros.evaluate(condition, among, builds, &mut asked);
        // Evaluating is what notes that a version macro was missed.
        let misses = |name: &Name| !(VersionMacros::named(name) & macros.lacking).is_empty();
        if asked.len() >= MIN_LOOK_UPS && !asked.iter().any(misses) {
            let asked = Arc::from_iter(FxHashSet::from_iter(asked));
            let answer = Answer { holds, definitions: macros.digest(&asked), asked };
            let answers = [answer].into_iter().chain(known.iter().cloned()).take(MAX_ANSWERS);
            let mut conditions = self.0.write().unwrap_or_else(PoisonError::into_inner);
            if conditions.len() < MAX_CONDITIONS {
                conditions.insert(key, answers.collect());
            }
        }
        holds
    }
}

//! Remembering costly conditions, from one header and one file to the next.
//!
//! A project may spend hundreds of expansions on each test of the compiler's version. An answer holds
//! again wherever the macros that it looked up are defined as they were.

use std::hash::BuildHasher;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::evaluation::Environment;
use crate::builds::{BuildSet, Reach};
use crate::outline::{Condition, Name};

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
    /// As [`Environment::evaluate`]. `setting` is a digest of all but the macros that bears on that.
    pub fn evaluate(
        &self,
        (environment, setting): (Environment, u64),
        (condition, text): (&Condition, &[u8]),
        among: BuildSet,
        asked: &mut Vec<Name>,
    ) -> Reach {
        let Condition::Expression(span) = condition else {
            return environment.evaluate((condition, text), among, asked);
        };
        let (macros, key) =
            (environment.macros, FxBuildHasher.hash_one((setting, &text[span.clone()], among)));
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        let known = known.unwrap_or_default();
        if let Some(answer) =
            known.iter().find(|answer| macros.digest(&answer.asked) == answer.definitions)
        {
            asked.extend_from_slice(&answer.asked);
            return answer.holds;
        }
        let start = asked.len();
        let holds = environment.evaluate((condition, text), among, asked);
        let asked = Arc::from_iter(FxHashSet::from_iter(asked[start..].iter().cloned()));
        let answer = Answer { holds, definitions: macros.digest(&asked), asked };
        let answers = [answer].into_iter().chain(known.iter().cloned()).take(MAX_ANSWERS);
        let mut conditions = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if conditions.len() < MAX_CONDITIONS {
            conditions.insert(key, answers.collect());
        }
        holds
    }
}

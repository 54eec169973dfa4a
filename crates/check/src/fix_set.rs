//! Applying fixes.
//!
//! A fix is applied whole or not at all. One that overlaps another is left for the next check.

use std::collections::BTreeMap;

use crate::{Diagnostic, Edit, Fix, Safety};

/// `source` with the fixes of `diagnostics`, which a check of it gave, that are as safe as `allowed`.
/// It is `None` if there are none.
pub fn apply_fixes(source: &[u8], diagnostics: &[Diagnostic], allowed: Safety) -> Option<Vec<u8>> {
    FixSet::new(diagnostics, allowed).apply(source)
}

/// The fixes of one file that can be applied together.
#[derive(Debug, Default)]
pub struct FixSet<'a> {
    edits: BTreeMap<(usize, usize), &'a Edit>,
    count: usize,
}

impl<'a> FixSet<'a> {
    /// Takes each finding's best fix that is as safe as `allowed`. Of two that overlap, it takes the
    /// safer, or else the earlier. An edit that several fixes share is made once.
    pub fn new(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, allowed: Safety) -> Self {
        let best = diagnostics.into_iter().filter_map(|diagnostic| diagnostic.best_fix(allowed));
        let mut fixes: Vec<&Fix> = best.collect();
        fixes.sort_by_key(|fix| fix.safety);
        let mut set = Self::default();
        fixes.into_iter().for_each(|fix| set.add(fix));
        set
    }

    /// The number of findings that it mends.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Its edits, in the order of the file. They do not overlap.
    pub fn edits(&self) -> impl Iterator<Item = &'a Edit> {
        self.edits.values().copied()
    }

    /// `source` with the edits made, or `None` if there are none.
    pub fn apply(&self, source: &[u8]) -> Option<Vec<u8>> {
        self.edits.first_key_value()?;
        let (mut fixed, mut copied) = (Vec::with_capacity(source.len()), 0);
        for Edit { span, text } in self.edits() {
            fixed.extend(source.get(copied..span.start)?);
            fixed.extend(text.as_bytes());
            copied = span.end;
        }
        fixed.extend(source.get(copied..)?);
        Some(fixed)
    }

    fn add(&mut self, fix: &'a Fix) {
        let mut added = Vec::new();
        for edit in &fix.edits {
            if self.edits.get(&edit.bounds()) == Some(&edit) {
                continue;
            }
            if self.overlaps(edit) {
                self.remove(&added);
                return;
            }
            self.edits.insert(edit.bounds(), edit);
            added.push(edit);
        }
        self.count += 1;
    }

    fn remove(&mut self, edits: &[&Edit]) {
        for edit in edits {
            self.edits.remove(&edit.bounds());
        }
    }

    /// Two insertions at one place count too, since nothing says which comes first.
    fn overlaps(&self, edit: &Edit) -> bool {
        let before = self.edits.range(..edit.bounds()).next_back();
        let after = self.edits.range(edit.bounds()..).next();
        before.is_some_and(|(_, other)| other.span.end > edit.span.start)
            || after.is_some_and(|(_, other)| {
                other.span.start < edit.span.end || other.span == edit.span
            })
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::{Rule, Severity};

    /// Applies one finding's fix for each of `fixes` to `0123456789`.
    fn check(allowed: Safety, fixes: &[Fix]) -> (String, usize) {
        let finding = Diagnostic::new(Rule::RemovedName, Severity::Error, 0..1, "gone");
        let found: Vec<_> = fixes.iter().map(|fix| finding.clone().with_fix(fix.clone())).collect();
        let fixed = apply_fixes(b"0123456789", &found, allowed).unwrap_or_default();
        (String::from_utf8(fixed).unwrap(), FixSet::new(&found, allowed).count())
    }

    fn fix<const N: usize>(safety: Safety, edits: [(Range<usize>, &str); N]) -> Fix {
        Fix::new("Mend", safety, edits.map(|(span, text)| Edit::new(span, text)))
    }

    #[test]
    fn an_unsafe_fix_is_applied_only_on_request() {
        let fixes = [fix(Safety::Unsafe, [(8..9, "c"), (1..2, "a")]), Fix::replacement(4..5, "b")];
        assert_eq!(check(Safety::Safe, &fixes), ("0123b56789".into(), 1));
        assert_eq!(check(Safety::Unsafe, &fixes), ("0a23b567c9".into(), 2));
        assert_eq!(check(Safety::Safe, &fixes[..1]), (String::new(), 0));
    }

    #[test]
    fn a_fix_that_overlaps_a_safer_or_earlier_one_is_left_out_whole() {
        let wide = |safety| fix(safety, [(0..1, "a"), (3..6, "b")]);
        let narrow = Fix::replacement(4..5, "c");
        let only_narrow = ("0123c56789".to_owned(), 1);
        assert_eq!(check(Safety::Unsafe, &[wide(Safety::Unsafe), narrow.clone()]), only_narrow);
        assert_eq!(check(Safety::Safe, &[narrow.clone(), wide(Safety::Safe)]), only_narrow);
        assert_eq!(check(Safety::Safe, &[wide(Safety::Safe), narrow]), ("a12b6789".into(), 1));
    }

    #[test]
    fn an_edit_that_two_fixes_share_is_made_once() {
        let with = |span, include| fix(Safety::Safe, [(0..0, include), (span, "x")]);
        let fixes = [with(0..1, "#a "), with(5..6, "#a "), with(7..8, "#b ")];
        assert_eq!(check(Safety::Safe, &fixes), ("#a x1234x6789".into(), 2));
    }

    #[test]
    fn insertions_of_one_fix_at_one_place_keep_their_order() {
        let fixes = [fix(Safety::Safe, [(2..2, "a"), (1..2, "-"), (2..2, "b")])];
        assert_eq!(check(Safety::Safe, &fixes), ("0-ab23456789".into(), 1));
    }

    #[test]
    fn the_safest_alternative_is_the_one_applied() {
        let finding = Diagnostic::new(Rule::RemovedName, Severity::Error, 0..1, "gone")
            .with_fix(fix(Safety::Unsafe, [(0..1, "a")]))
            .with_fix(Fix::replacement(1..2, "b"))
            .with_fix(Fix::replacement(2..3, "c"));
        assert_eq!(apply_fixes(b"012", &[finding], Safety::Unsafe).unwrap(), b"0b2");
    }
}

//! Names that a release's plain headers lack, but that a program can still have there: behind a
//! macro, or from a library that ships its own copy of the headers.

use std::collections::BTreeSet;

use warplight_schema::{Availability, OptIn, Version};

use crate::catalog::Entry;

/// Notes on each of `entries` the releases that have it only through `opt_in`. `releases` are all
/// of them, oldest first, each with the qualified names that `opt_in` gives there.
pub fn mark(entries: &mut [Entry], opt_in: OptIn, releases: &[(Version, BTreeSet<String>)]) {
    for entry in entries {
        let name = entry.qualified_name();
        let needs_it = |(version, names): &(Version, BTreeSet<String>)| {
            names.contains(&name) && entry.availability(*version) == Availability::Absent
        };
        let (mut clauses, mut end) = (Vec::from_iter(entry.requires.clone()), 0);
        for run in releases.chunk_by(|a, b| needs_it(a) == needs_it(b)) {
            end += run.len();
            let next = releases.get(end).map(|(next, _)| next.to_string()).unwrap_or_default();
            clauses.extend(needs_it(&run[0]).then(|| format!("{}..{next}: {opt_in}", run[0].0)));
        }
        entry.requires = (!clauses.is_empty()).then(|| clauses.join("; "));
    }
}

#[cfg(test)]
mod tests {
    use warplight_schema::Api;

    use super::*;

    /// Marks an entry with these `dates`, which the releases from 2.0 to 5.0 have behind a macro.
    fn check(dates: &str) -> Option<String> {
        let mut entries = [Entry::parse(Api::Cub, &format!("a\t\ttype\t{dates}")).unwrap()];
        let names = |major| BTreeSet::from_iter((major >= 2).then(|| "a".to_owned()));
        let releases = [1, 2, 3, 4, 5].map(|major| (Version::new(major, 0), names(major)));
        mark(&mut entries, OptIn::Macro("M"), &releases);
        entries[0].requires.clone()
    }

    #[test]
    fn only_the_releases_that_lack_a_name_need_the_opt_in() {
        assert_eq!(check("<=1.0"), None);
        assert_eq!(check("3.0\t\t4.0").unwrap(), "2.0..3.0: -DM; 4.0..: -DM");
    }
}

//! How much of an API a file has.

use std::collections::{BTreeSet, HashSet};

use warplight_catalog::{Api, Availability, Entry, Kind, Since, Version, entries_of};

/// How much of one API a file has. Fields, headers, extensions and profiling twins are not counted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The API.
    pub api: Api,
    /// Each version in which the API changed, oldest first.
    pub versions: Vec<VersionCoverage>,
    /// The names that the file lacks, among those that are neither deprecated nor removed.
    pub missing: Vec<Entry>,
}

/// How much of one version a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VersionCoverage {
    /// The version.
    pub version: Version,
    /// How many of its names the file has.
    pub present: usize,
    /// How many names it has.
    pub total: usize,
}

/// The coverage of `api` by a file that has the names `present`.
pub fn measure(api: Api, present: &HashSet<&str>) -> Coverage {
    let is_counted = |entry: &Entry| {
        let is_extension = entry.since.is_none() && entry.requires.is_some();
        // OpenSHMEM's profiling interface repeats every routine, for the few who write tools.
        let is_twin = entry.header == Some("pshmem.h");
        !is_twin && !is_extension && !matches!(entry.kind, Kind::Field | Kind::Header)
    };
    let mut all: Vec<Entry> = entries_of(api).filter(is_counted).collect();
    let changes = all.iter().flat_map(|entry| [entry.since.map(Since::version), entry.removed]);
    let versions = BTreeSet::from_iter(changes.flatten()).into_iter().map(|version| {
        let has = |entry: &&Entry| {
            entry.availability(version) != Availability::Absent
                && entry.since.is_none_or(|since| since.version() <= version)
        };
        let names: HashSet<&str> = all.iter().filter(has).map(|entry| entry.name).collect();
        VersionCoverage {
            version,
            present: names.intersection(present).count(),
            total: names.len(),
        }
    });
    let versions = versions.filter(|coverage| coverage.total > 0).collect();
    all.retain(|entry| !entry.is_obsolete() && !present.contains(entry.name));
    all.dedup_by_key(|entry| entry.name);
    Coverage { api, versions, missing: all }
}

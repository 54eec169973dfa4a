//! The catalog beside lists of names that were derived independently of it, in `../shared`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use warplight_schema::{Api, Kind, Since, Version};

use crate::catalog::{self, Entry};
use crate::workspace;

/// Each API, the stem of its list, the percentage of that list which the catalog must hold, and
/// the most kinds and dates on which the two may differ.
const LISTS: &[(Api, &str, usize, usize)] = &[
    (Api::CudaDevice, "cuda-device", 99, 2),
    (Api::CudaRuntime, "cuda-runtime", 99, 3),
    (Api::CudaDriver, "cuda-driver", 99, 1),
    (Api::OpenClC, "opencl-c", 99, 56),
    (Api::OpenClHost, "opencl-host", 99, 1),
    (Api::OpenShmem, "openshmem", 100, 8),
    (Api::Nvshmem, "nvshmem", 99, 0),
    (Api::Hip, "hip", 99, 151),
    (Api::Ptx, "ptx-words", 99, 26),
];

/// How many names are shown of each sort of difference.
const SHOWN: usize = 12;

pub fn run(_: &Path) -> Result<()> {
    let mut short = Vec::new();
    for &(api, stem, floor, ceiling) in LISTS {
        let list = workspace::read(&workspace::shared(&format!("reference/{stem}.tsv")))?;
        let rows = list.lines().filter(|row| !row.starts_with('#'));
        let rows: Vec<Vec<&str>> = rows.map(|row| row.split('\t').collect()).collect();
        let (held, differing) = compare(api, &rows, &catalog::committed(api)?);
        if rows.is_empty() || held * 100 < rows.len() * floor {
            short.push(format!("{api} holds under {floor}% of its list"));
        }
        if differing > ceiling {
            short.push(format!("{api} differs on {differing} kinds and dates, over {ceiling}"));
        }
    }
    ensure!(short.is_empty(), "{}", short.join("; "));
    Ok(())
}

/// Prints the differences in both directions. Returns how many of the `rows` have an entry, and
/// how many of their kinds and dates differ.
fn compare(api: Api, rows: &[Vec<&str>], entries: &[Entry]) -> (usize, usize) {
    // The lists have no scopes and no headers.
    let mut ours: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.scope.is_none() && entry.kind != Kind::Header)
    {
        ours.entry(&entry.name).or_default().push(entry);
    }
    let mut differences: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut differing = 0;
    for row in rows {
        let Some(named) = ours.get(row[0]) else {
            differences.entry("only in the list").or_default().push(row[0].to_owned());
            continue;
        };
        let entry =
            named.iter().find(|it| row.get(1) == Some(&it.kind.name())).unwrap_or(&named[0]);
        for (fact, ours, theirs) in facts(entry, row).filter(|(_, ours, theirs)| ours != theirs) {
            let difference = format!("{} ({ours:?}, list {theirs:?})", entry.name);
            differences.entry(fact).or_default().push(difference);
            differing += 1;
        }
    }
    let held = rows.len() - differences.get("only in the list").map_or(0, Vec::len);
    let listed: BTreeSet<&str> = rows.iter().map(|row| row[0]).collect();
    let extra = ours.keys().filter(|name| !listed.contains(*name)).map(|&name| name.to_owned());
    differences.insert("only in the catalog", extra.collect());

    println!("  {api}: {held} of {} listed names", rows.len());
    for (sort, names) in differences.iter().filter(|(_, names)| !names.is_empty()) {
        let more = if names.len() > SHOWN { ", ..." } else { "" };
        println!(
            "    {} {sort}: {}{more}",
            names.len(),
            names[..names.len().min(SHOWN)].join(", ")
        );
    }
    (held, differing)
}

/// What both sides can say of a name, as the lists write it: an empty `since` is no date.
fn facts<'a>(
    entry: &Entry,
    row: &[&'a str],
) -> impl Iterator<Item = (&'static str, String, &'a str)> {
    // OpenCL C's list need not date what 1.1 has.
    let is_undated = entry.api == Api::OpenClC && row.get(2) == Some(&"");
    let since = entry.since.filter(|since| match *since {
        Since::Exactly(version) => !is_undated || version > Version::new(1, 1),
        _ => false,
    });
    let ours = [
        ("of another kind", Some(entry.kind.to_string())),
        ("with another since", since.map(|it| it.to_string())),
        ("with another deprecation", entry.deprecated.map(|it| it.to_string())),
        ("with another removal", entry.removed.map(|it| it.to_string())),
    ];
    // PTX's list has kinds, but no versions.
    let columns = if entry.api == Api::Ptx { 1 } else { ours.len() };
    let pairs = ours.into_iter().take(columns).zip(&row[1..]);
    pairs.map(|((fact, ours), &theirs)| (fact, ours.unwrap_or_default(), theirs))
}

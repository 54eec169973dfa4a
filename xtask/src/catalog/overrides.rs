//! Corrections to extracted entries, and names that no header shows.
//!
//! `xtask/facts/overrides/<api>.tsv` has one override a line, in tab-separated cells: the name with
//! its scope, then either `drop` or any number of `column=value`, then `source=...`. A name that
//! was not extracted is added, and needs `kind=`. An override that changes nothing is an error, so
//! none outlives its reason.

use anyhow::{Context, Result, ensure};
use warplight_schema::{Api, COLUMNS};

use super::{Entry, for_each_fact, has_facts};

/// Applies `api`'s overrides, if it has any, to its `entries`.
pub fn apply(api: Api, entries: &mut Vec<Entry>) -> Result<()> {
    let file = format!("overrides/{api}.tsv");
    if !has_facts(&file) {
        return Ok(());
    }
    for_each_fact(&file, |row| apply_row(api, row, entries))
}

fn apply_row(api: Api, row: &str, entries: &mut Vec<Entry>) -> Result<()> {
    let (row, _) = row.split_once("\tsource=").context("an override must give its `source=`")?;
    let (qualified, changes) = row.split_once('\t').context("an override must change something")?;
    let (scope, name) = qualified.rsplit_once("::").unwrap_or(("", qualified));
    let is_target = |entry: &mut Entry| {
        // PTX has `::` inside its names.
        entry.name == qualified && entry.scope.is_none()
            || entry.name == name && entry.scope.as_deref() == Some(scope)
    };
    let old: Vec<Entry> = entries.extract_if(.., is_target).collect();
    let new = match changes {
        "drop" => Vec::new(),
        _ if old.is_empty() && api == Api::Ptx => vec![changed(api, qualified, changes)?],
        _ if old.is_empty() => vec![changed(api, &format!("{name}\t{scope}"), changes)?],
        _ => {
            old.iter().map(|old| changed(api, &old.to_string(), changes)).collect::<Result<_>>()?
        }
    };
    ensure!(new != old, "the override of {qualified} changes nothing; delete it");
    entries.extend(new);
    Ok(())
}

/// The entry that `row` describes once `changes` have replaced some of its cells.
pub fn changed(api: Api, row: &str, changes: &str) -> Result<Entry> {
    let mut cells: Vec<&str> = row.split('\t').collect();
    cells.resize(COLUMNS.split('\t').count(), "");
    for change in changes.split('\t') {
        let (column, value) = change.split_once('=').context("expected `column=value`")?;
        let index = COLUMNS.split('\t').position(|known| known == column);
        cells[index.with_context(|| format!("there is no column `{column}`"))?] = value;
    }
    Ok(Entry::parse(api, &cells.join("\t"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(row: &str) -> Result<Vec<String>> {
        let mut entries = vec![Entry::parse(Api::Cub, "Sum\tcub\ttype\t<=12.0")?];
        apply_row(Api::Cub, row, &mut entries)?;
        Ok(entries.iter().map(Entry::to_string).collect())
    }

    #[test]
    fn an_override_changes_adds_or_drops() {
        let changed = check("cub::Sum\tremoved=13.0\tsource=nvcc").unwrap();
        assert_eq!(changed, ["Sum\tcub\ttype\t<=12.0\t\t13.0"]);
        assert_eq!(check("cub::Max\tkind=type\tsource=nvcc").unwrap()[1], "Max\tcub\ttype");
        assert!(check("cub::Sum\tdrop\tsource=nvcc").unwrap().is_empty());
    }

    #[test]
    fn an_idle_or_unsourced_override_is_an_error() {
        assert!(check("cub::Sum\tkind=type\tsource=nvcc").is_err());
        assert!(check("cub::Max\tdrop\tsource=nvcc").is_err());
        assert!(check("cub::Sum\tremoved=13.0").is_err());
    }
}

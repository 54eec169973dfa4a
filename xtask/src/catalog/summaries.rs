//! Expanding the model-written summaries of `xtask/facts/summaries/<api>.tsv`, which is a file of
//! [`patterns`].

use std::collections::BTreeSet;

use anyhow::Result;
use warplight_schema::{Api, SUMMARY_COLUMNS};

use super::{Entry, has_facts, patterns};

/// The text of `data/summaries/<api>.tsv`, if `api` has summaries.
pub fn expand(api: Api, entries: &[Entry]) -> Result<Option<String>> {
    let file = format!("summaries/{api}.tsv");
    if !has_facts(&file) {
        return Ok(None);
    }
    let mut rows = BTreeSet::new();
    patterns::assign(&file, entries, |entry, summary| {
        rows.insert((&entry.name, entry.scope.as_deref().unwrap_or_default(), summary.to_owned()));
        Ok(())
    })?;
    let rows: String =
        rows.iter().map(|(name, scope, summary)| format!("{name}\t{scope}\t{summary}\n")).collect();
    Ok((!rows.is_empty()).then(|| format!("{SUMMARY_COLUMNS}\n{rows}")))
}

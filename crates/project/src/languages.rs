//! `[languages]`: the language of files, by glob.

use std::path::Path;

use warplight_syntax::{Dialect, Language};

use crate::Error;
use crate::glob::Glob;
use crate::value::{Value, advice};

/// In the order of the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Languages(Vec<(Glob, Dialect)>);

impl Languages {
    pub fn read(table: Value) -> Result<Self, Error> {
        let rule = |entry: Value| Ok((Glob::read(entry.key, entry)?, dialect(entry)?));
        table.entries()?.into_iter().map(rule).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The language of the last glob that covers `relative`.
    pub fn of(&self, relative: &Path) -> Option<Dialect> {
        self.0.iter().rfind(|(glob, _)| glob.covers(relative)).map(|&(_, dialect)| dialect)
    }
}

fn dialect(entry: Value) -> Result<Dialect, Error> {
    let is_backwards = entry.key.parse::<Dialect>().is_ok();
    match entry.string().map(|name| (name, name.parse())) {
        Ok((_, Ok(dialect))) => Ok(dialect),
        _ if is_backwards => {
            Err(entry.error(format!("the glob comes first, as in \"*.inc\" = \"{}\"", entry.key)))
        }
        Ok((name, Err(_))) => {
            let languages = Language::ALL.iter().map(|language| language.name());
            let known: Vec<&str> = languages.chain(["openshmem", "nvshmem"]).collect();
            Err(entry.error(format!("unknown language `{name}`; {}", advice(name, &known))))
        }
        Err(error) => Err(error),
    }
}

//! Finding the configuration that governs a file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::paths::absolute;
use crate::{Config, Error, FILE_NAME, MAX_LEN};

type Found = Result<Option<Arc<Config>>, Error>;

/// Looks upward for `warplight.toml`, at most once in each directory. Threads may share one. Make a
/// new one when a configuration has changed.
#[derive(Debug, Default)]
pub struct Finder {
    by_directory: Mutex<HashMap<OsString, Found>>,
}

impl Finder {
    /// The nearest configuration above `file`, which need not exist.
    pub fn for_file(&self, file: &Path) -> Found {
        absolute(file).parent().map_or(Ok(None), |directory| self.search(directory))
    }

    /// The nearest configuration in `directory` or above it.
    pub fn for_directory(&self, directory: &Path) -> Found {
        self.search(&absolute(directory))
    }

    fn search(&self, directory: &Path) -> Found {
        let mut cache = self.by_directory.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut found, mut searched) = (Ok(None), Vec::new());
        for directory in directory.ancestors() {
            if let Some(known) = cache.get(directory.as_os_str()) {
                found = known.clone();
                break;
            }
            searched.push(directory);
            let path = directory.join(FILE_NAME);
            if path.is_file() {
                found = load(&path).map(|config| Some(config.into()));
                break;
            }
        }
        cache.extend(searched.into_iter().map(|directory| (directory.into(), found.clone())));
        found
    }
}

fn load(path: &Path) -> Result<Config, Error> {
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_LEN as u64 + 1).read_to_end(&mut contents))
        .map_err(|error| Error::new(path, None, error.kind()))?;
    Config::parse(path, &contents)
}

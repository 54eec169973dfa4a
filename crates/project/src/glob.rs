//! Globs as in `.gitignore`.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use crate::Error;
use crate::value::Value;

const MAX_LEN: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Glob(GlobMatcher);

impl Glob {
    /// Reads `text`, which stands at `entry`.
    pub fn read(text: &str, entry: Value) -> Result<Self, Error> {
        if text.len() > MAX_LEN {
            return Err(entry.error(format!("a glob is longer than the limit of {MAX_LEN} bytes")));
        }
        let written = text.replace('\\', "/");
        let path = written.trim_end_matches('/');
        if path.split('/').any(|part| part == "..") {
            return Err(entry.error("a glob cannot reach above the directory of its file"));
        }
        let pattern = match path.contains('/') {
            true => path.trim_start_matches("./").trim_start_matches('/').into(),
            false => format!("**/{path}"),
        };
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        let broken = |error: globset::Error| {
            entry.error(format!("`{text}` is not a glob: {}", error.kind()))
        };
        let glob = glob.map_err(broken)?;
        // A lone matcher panics where a set reports that the glob is nested too deeply.
        globset::GlobSet::new([&glob]).map_err(broken)?;
        Ok(Self(glob.compile_matcher()))
    }

    /// Whether it matches `relative` or a directory that holds it.
    pub fn covers(&self, relative: &Path) -> bool {
        relative.ancestors().any(|path| !path.as_os_str().is_empty() && self.0.is_match(path))
    }
}

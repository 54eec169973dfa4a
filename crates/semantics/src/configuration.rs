//! What a compiler's command line says, for all the builds that are asked about.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use warplight_syntax::Language;

use crate::{Builds, Code, Define};

/// The builds, macros and include directories under which files are read.
pub struct Configuration {
    pub(crate) builds: Arc<Builds>,
    /// The macros and forced includes, as a file that comes before every other.
    pub(crate) defines: Arc<Code>,
    pub(crate) include: SearchPath,
}

/// The directories of `-I`.
#[derive(Default)]
pub(crate) struct SearchPath {
    pub directories: Vec<PathBuf>,
    /// It is the same for lists that are.
    pub digest: u64,
}

impl Configuration {
    /// A configuration of `builds`. Of two `defines` for one macro, the later wins.
    pub fn new(builds: Arc<Builds>, defines: &[Define], include: &[PathBuf]) -> Self {
        let lines: String = defines.iter().map(Define::line).collect();
        let defines =
            Code::new(Path::new("<command line>"), lines.as_bytes(), Language::Cpp.into());
        let include =
            SearchPath { directories: include.into(), digest: FxBuildHasher.hash_one(include) };
        Self { builds, defines: defines.into(), include }
    }

    /// The builds that are asked about.
    pub fn builds(&self) -> &Builds {
        &self.builds
    }
}

/// The newest version of each product, with no macros or directories.
impl Default for Configuration {
    fn default() -> Self {
        Self::new(Builds::new(|_| None, &[]).into(), &[], &[])
    }
}

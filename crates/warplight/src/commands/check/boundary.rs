//! Where `--fix` may edit: a symbolic link is followed only as far as its own project reaches.
//!
//! The project of a link is its repository, or else the directory of its `warplight.toml`. Without
//! either, it is the directory that the user named, or else the working directory.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::{self, Input};

pub struct Boundary {
    working_directory: PathBuf,
    /// The directories on the command line, absolute but with their links.
    named: Vec<PathBuf>,
}

impl Boundary {
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let named = paths.iter().filter(|path| path.is_dir()).map(path::absolute);
        Ok(Self {
            working_directory: env::current_dir()?.canonicalize()?,
            named: named.collect::<Result<_, _>>()?,
        })
    }

    /// Fails if a link on the way to `input` leads out of its project.
    pub fn ensure_inside(&self, input: &Input) -> Result<()> {
        input.path().map_or(Ok(()), |path| self.real_path(path).map(drop))
    }

    /// Clears up after killed runs beside `inputs`, before any of those is read.
    pub fn remove_abandoned_drafts<'i>(&self, inputs: impl Iterator<Item = &'i Input>) {
        for real in inputs.filter_map(|input| self.real_path(input.path()?).ok()) {
            files::remove_abandoned_drafts(real.parent().unwrap_or(&real));
        }
    }

    fn real_path(&self, path: &Path) -> Result<PathBuf> {
        let (path, real) = (path::absolute(path)?, path.canonicalize()?);
        // Such a file was asked for under its own name too.
        if self.named.iter().any(|directory| real.starts_with(directory)) {
            return Ok(real);
        }
        for link in path.ancestors().filter(|ancestor| ancestor.is_symlink()) {
            let directory = link.parent().unwrap_or(link).canonicalize()?;
            let is_here = |path: &Path| path.starts_with(&self.working_directory);
            // The shell's name for the working directory may have links in it.
            if is_here(&real) && !is_here(&directory) {
                continue;
            }
            let project = self.project_of(link, &directory).or((link == path).then_some(directory));
            ensure!(
                project.is_none_or(|project| real.starts_with(project)),
                "a link leads out of the project, to {}; name that path to fix it",
                real.display()
            );
        }
        Ok(real)
    }

    /// The project of `link`, which is really in `directory`. A link such as `/home` has none.
    fn project_of(&self, link: &Path, directory: &Path) -> Option<PathBuf> {
        let is_configured = |above: &&Path| above.join(warplight_project::FILE_NAME).exists();
        let marked =
            files::repository_of(directory).or_else(|| directory.ancestors().find(is_configured));
        let named = || {
            let holding =
                self.named.iter().filter(|named| link.starts_with(named) && link != *named);
            holding.min()?.canonicalize().ok()
        };
        let here = || Some(self.working_directory.clone()).filter(|it| directory.starts_with(it));
        marked.map(Path::to_owned).or_else(named).or_else(here)
    }
}

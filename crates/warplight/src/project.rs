//! What `warplight.toml` and `--syntax` add to the catalog.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use warplight::{Language, Overlay};
use warplight_packs::Extras;
use warplight_project::{Config, Finder};

use crate::syntax_file::SyntaxFile;

static FINDER: LazyLock<Finder> = LazyLock::new(Finder::default);
static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// The configuration that governs `file`, or without one the current directory.
pub fn config_for(file: Option<&Path>) -> Result<Option<Arc<Config>>> {
    Ok(file.map_or_else(|| FINDER.for_directory(Path::new(".")), |file| FINDER.for_file(file))?)
}

/// `error` the first time, and nothing after. A broken configuration fails all its files alike.
pub fn only_once(error: anyhow::Error) -> Result<()> {
    let mut reported = REPORTED.lock().unwrap_or_else(PoisonError::into_inner);
    if reported.insert(format!("{error:#}")) { Err(error) } else { Ok(()) }
}

/// The syntax files of one run.
pub struct Additions {
    given: Vec<SyntaxFile>,
    /// By the path of the configuration, which is empty outside any project.
    projects: Mutex<HashMap<PathBuf, Arc<ProjectWords>>>,
}

/// The syntax files of one project, and the overlay for its code.
struct ProjectWords {
    files: Vec<SyntaxFile>,
    overlay: Arc<Overlay>,
}

impl Additions {
    /// Reads the files that `--syntax` names.
    pub fn new(given: &[PathBuf]) -> Result<Self> {
        let given = given.iter().map(|path| SyntaxFile::read(path)).collect::<Result<Vec<_>>>()?;
        given.iter().for_each(SyntaxFile::summarize_omissions);
        Ok(Self { given, projects: Mutex::default() })
    }

    /// The words of `config`'s syntax files, then its own, then those of the given files.
    pub fn extras(&self, config: Option<&Config>) -> Result<Extras> {
        Ok(self.layer(&self.project(config)?.files, config))
    }

    /// What to lay over the file at `path`. In no language that we know, that is the given files
    /// and those of the project that claim its extension.
    pub fn overlay(
        &self,
        config: Option<&Config>,
        path: Option<&Path>,
        language: Language,
    ) -> Result<Arc<Overlay>> {
        let project = self.project(config)?;
        if language != Language::Text {
            return Ok(project.overlay.clone());
        }
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let claims = |file: &&SyntaxFile| {
            let language = &file.import.vocabulary;
            let mut names = language.extensions.iter().map(AsRef::as_ref).chain([&*language.id]);
            names.any(|name| extension.eq_ignore_ascii_case(name))
        };
        let own: Vec<&SyntaxFile> = project.files.iter().filter(claims).collect();
        let languages = own.iter().copied().chain(&self.given).map(|it| &it.import.vocabulary);
        let last = languages.rev().find(|language| language.delimiters != Default::default());
        let config = config.filter(|_| !own.is_empty());
        Ok(self.layer(own, config).overlay(last).into())
    }

    fn project(&self, config: Option<&Config>) -> Result<Arc<ProjectWords>> {
        let key = config.map_or(Path::new(""), |config| &config.path);
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(project) = projects.get(key) {
            return Ok(project.clone());
        }
        let read = |path: &PathBuf| {
            // A device or a pipe could block for ever, and the user did not name it.
            ensure!(path.is_file(), "the syntax file {} is not there", path.display());
            SyntaxFile::read(path)
        };
        let files = config.iter().flat_map(|config| &config.syntax).map(read);
        let files = files.collect::<Result<Vec<_>>>().with_context(|| key.display().to_string())?;
        files.iter().for_each(SyntaxFile::summarize_omissions);
        let overlay = self.layer(&files, config).overlay(None).into();
        Ok(projects.entry(key.into()).or_insert(ProjectWords { files, overlay }.into()).clone())
    }

    fn layer<'a>(
        &self,
        files: impl IntoIterator<Item = &'a SyntaxFile>,
        config: Option<&Config>,
    ) -> Extras {
        let mut extras = Extras::default();
        files.into_iter().for_each(|file| extras.add_file(&file.import));
        for (word, class) in config.iter().flat_map(|config| &config.words) {
            extras.add_word(word, *class);
        }
        self.given.iter().for_each(|file| extras.add_file(&file.import));
        extras
    }
}

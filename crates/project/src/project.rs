//! Puts a file's settings together: overrides, over `warplight.toml`, over the build.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use warplight_check::{Checkers, Profile};
use warplight_syntax::Dialect;

use crate::{Baseline, CompileCommands, Config, Error, Finder, Settings};

/// What the user asks for on the command line, in Python's arguments or in the editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The targets, macros and levels of rules.
    pub profile: Profile,
    /// The language of every file.
    pub dialect: Option<Dialect>,
    /// A compilation database to read in place of the configured one: the file, or its directory.
    pub compile_commands: Option<PathBuf>,
    /// Which baseline to apply.
    pub baseline: BaselineChoice,
    /// Whether a warning fails the check, whatever the configuration says.
    pub fail_on_warnings: bool,
}

/// Which baseline to apply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum BaselineChoice {
    /// The one that `warplight.toml` names, if it names one.
    #[default]
    Configured,
    /// The one in this file.
    File(PathBuf),
    /// None, so that every finding is reported.
    None,
}

/// The source of all files' [`Settings`]. It reads each configuration, database and baseline once.
/// Threads may share one. Make a new one when one of those files has changed.
#[derive(Default)]
pub struct Project {
    overrides: Overrides,
    finder: Finder,
    checkers: Checkers,
    databases: Cache<CompileCommands>,
    /// By the path of a configuration, whether its database compiles a file in its directory.
    described: Cache<()>,
    baselines: Cache<Baseline>,
}

impl Project {
    /// A project of which nothing has been read yet.
    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, ..Self::default() }
    }

    /// What it was made with.
    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// The settings of the file at the absolute `path`, which need not exist. It fails if a file
    /// that they come from is broken.
    pub fn settings(&self, path: &Path) -> Result<Settings, Error> {
        let (settings, errors) = self.settings_under(self.config(path)?, path);
        errors.into_iter().next().map_or(Ok(settings), Err)
    }

    /// The settings of code that stands alone under the name `path`, which only the overrides set.
    pub fn settings_alone(&self, path: &Path) -> Settings {
        self.settings_under(Arc::default(), path).0
    }

    /// The nearest `warplight.toml` above the file at `path`, or else an empty one.
    pub fn config(&self, path: &Path) -> Result<Arc<Config>, Error> {
        Ok(self.finder.for_file(path)?.unwrap_or_default())
    }

    /// The settings of the file at `path` if `config` governs it. A database or a baseline that is
    /// broken is left out, and its error is returned beside them.
    pub fn settings_under(&self, config: Arc<Config>, path: &Path) -> (Settings, Vec<Error>) {
        let (overrides, mut errors) = (&self.overrides, Vec::new());
        let database = self.database(&config).map_err(|error| errors.push(error)).ok().flatten();
        let baseline = self.baseline(&config).map_err(|error| errors.push(error)).ok().flatten();
        let profile = database.map(|database| database.profile_for(path)).unwrap_or_default();
        let profile = profile.overridden_by(&config.check.profile);
        let settings = Settings {
            path: path.into(),
            checker: self.checkers.get(&profile.overridden_by(&overrides.profile)),
            dialect: overrides.dialect.or_else(|| config.language_of(path)),
            is_excluded: config.check.excludes(path),
            baseline,
            fails_on_warnings: overrides.fail_on_warnings || config.check.fail_on_warnings,
            config,
        };
        (settings, errors)
    }

    /// Fails if the overrides name a database that is broken, or that compiles no file under any of
    /// the directories `roots`.
    pub fn ensure_database_describes(
        &self,
        roots: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Error> {
        let Some(path) = &self.overrides.compile_commands else { return Ok(()) };
        let database = self.databases.get(path, CompileCommands::load)?;
        let mut verdicts = roots.into_iter().map(|root| database.ensure_it_describes(&root));
        let first = verdicts.next().unwrap_or(Ok(()));
        first.or_else(|error| verdicts.find(Result::is_ok).unwrap_or(Err(error)))
    }

    fn database(&self, config: &Config) -> Result<Option<Arc<CompileCommands>>, Error> {
        if let Some(path) = &self.overrides.compile_commands {
            return self.databases.get(path, CompileCommands::load).map(Some);
        }
        let Some(path) = &config.check.compile_commands else { return Ok(None) };
        let database = self.databases.get(path, CompileCommands::load)?;
        self.described.get(&config.path, |_| database.ensure_it_describes(config.directory()))?;
        Ok(Some(database))
    }

    fn baseline(&self, config: &Config) -> Result<Option<Arc<Baseline>>, Error> {
        let path = match &self.overrides.baseline {
            BaselineChoice::Configured => config.check.baseline.as_ref(),
            BaselineChoice::File(path) => Some(path),
            BaselineChoice::None => None,
        };
        path.map(|path| self.baselines.get(path, Baseline::load)).transpose()
    }
}

/// What came of reading each file, even if that was an error.
struct Cache<T>(Mutex<HashMap<PathBuf, Result<Arc<T>, Error>>>);

impl<T> Cache<T> {
    fn get(
        &self,
        path: &Path,
        load: impl FnOnce(&Path) -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.entry(path.into()).or_insert_with(|| load(path).map(Arc::new)).clone()
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

//! The settings that govern a document: its `warplight.toml`, under the client's.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warplight_check::{Checker, Checkers, Profile};
use warplight_project::{Config, Error, FILE_NAME, Finder};
use warplight_syntax::Overlay;

use crate::files::Watch;
use crate::target::Target;

/// Reads a project's own words, from its configuration and the syntax files which that names.
pub type ReadWords = fn(&Config) -> Result<Arc<Overlay>, String>;

/// What a project says of one of its files.
pub struct Project {
    pub config: Arc<Config>,
    pub words: Arc<Overlay>,
    /// There is none for a file that is excluded.
    pub checker: Option<Arc<Checker>>,
    pub target: Target,
}

/// What is wrong with a configuration.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    /// The line, from 1.
    pub line: Option<usize>,
    pub message: String,
}

/// The projects of the open documents, each read once.
pub struct Projects {
    read_words: ReadWords,
    /// What the client sets.
    settings: Profile,
    /// While a configuration is broken, as it may be while it is typed, its last good state holds.
    last_good: HashMap<PathBuf, Arc<Config>>,
    read: Read,
}

/// What is forgotten when one of the files that it came from changes.
#[derive(Default)]
struct Read {
    watch: Watch,
    finder: Finder,
    checkers: Checkers,
    /// By the path of the configuration, which is empty outside any project.
    words: HashMap<PathBuf, Arc<Overlay>>,
    faults: BTreeMap<PathBuf, Fault>,
}

impl Projects {
    pub fn new(read_words: ReadWords, settings: Profile) -> Self {
        Self { read_words, settings, last_good: HashMap::new(), read: Read::default() }
    }

    /// The settings of the file at `path`.
    pub fn of(&mut self, path: Option<&Path>) -> Project {
        let config = path.and_then(|path| self.config_of(path)).unwrap_or_default();
        let path = path.unwrap_or(Path::new(""));
        config.syntax.iter().for_each(|file| self.read.watch.add(file));
        if let Some(database) = config.check.compile_commands() {
            self.read.watch.add(database);
            self.read.watch.add(&database.join("compile_commands.json"));
        }
        let profile = config.check.profile_for(path).unwrap_or_else(|error| {
            self.read.note(error);
            config.check.profile.clone()
        });
        let profile = profile.overridden_by(&self.settings);
        let Read { words, faults, checkers, .. } = &mut self.read;
        let words = words.entry(config.path.clone()).or_insert_with(|| {
            (self.read_words)(&config).unwrap_or_else(|message| {
                faults.entry(config.path.clone()).or_insert(Fault { line: None, message });
                Arc::default()
            })
        });
        Project {
            words: words.clone(),
            checker: (!config.check.excludes(path)).then(|| checkers.get(&profile)),
            target: Target::new(profile),
            config,
        }
    }

    fn config_of(&mut self, path: &Path) -> Option<Arc<Config>> {
        // One may also appear, nearer than the one that there is.
        for candidate in path.ancestors().skip(1).map(|directory| directory.join(FILE_NAME)) {
            self.read.watch.add(&candidate);
            if candidate.is_file() {
                break;
            }
        }
        match self.read.finder.for_file(path) {
            Ok(config) => {
                config.inspect(|it| _ = self.last_good.insert(it.path.clone(), it.clone()))
            }
            Err(error) => {
                let last_good = self.last_good.get(&error.path).cloned();
                self.read.note(error);
                last_good
            }
        }
    }

    /// The broken files among those that have been read.
    pub fn faults(&self) -> &BTreeMap<PathBuf, Fault> {
        &self.read.faults
    }

    /// The globs of the files that settings have been looked for in.
    pub fn globs(&self) -> &BTreeSet<String> {
        self.read.watch.globs()
    }

    /// Takes the client's `settings`, and says whether they have changed.
    pub fn configure(&mut self, settings: Profile) -> bool {
        let have_changed = settings != self.settings;
        if have_changed {
            (self.settings, self.read.checkers) = (settings, Checkers::default());
        }
        have_changed
    }

    /// Forgets all projects if one of their files has changed, and says whether it did.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.read.watch.has_changed();
        if has_changed {
            self.read = Read::default();
        }
        has_changed
    }
}

impl Read {
    fn note(&mut self, error: Error) {
        self.faults.insert(error.path, Fault { line: error.line, message: error.message });
    }
}

//! The project's settings, kept up to date and kept usable while their files are being typed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warplight_check::Profile;
use warplight_ide::BufferSettings;
use warplight_project::{Config, Error, FILE_NAME, Overrides, Project};
use warplight_syntax::Overlay;

use crate::files::Watch;

/// Reads a project's own words, from its configuration and the syntax files which that names.
pub type ReadWords = fn(&Config) -> Result<Arc<Overlay>, String>;

/// What is wrong with a file of settings.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    /// The line, from 1.
    pub line: Option<usize>,
    pub message: String,
}

/// A [`Project`] that is read anew when one of its files changes.
pub struct WatchedProject {
    read_words: ReadWords,
    /// While a configuration is broken, as it may be while it is typed, its last good state holds.
    last_good: HashMap<PathBuf, Arc<Config>>,
    read: Read,
}

/// What is forgotten when one of the files that it came from changes.
#[derive(Default)]
struct Read {
    watch: Watch,
    project: Project,
    /// By the path of the configuration, which is empty outside any project.
    words: HashMap<PathBuf, Arc<Overlay>>,
    faults: BTreeMap<PathBuf, Fault>,
}

impl WatchedProject {
    /// `profile` is what the client sets.
    pub fn new(read_words: ReadWords, profile: Profile) -> Self {
        Self { read_words, last_good: HashMap::new(), read: Read::new(profile) }
    }

    /// The settings of the file at `path`.
    pub fn settings(&mut self, path: Option<&Path>) -> BufferSettings {
        let config = path.and_then(|path| self.config_of(path)).unwrap_or_default();
        config.named_files().for_each(|file| self.read.watch.add(&file));
        let (check, errors) = self.read.project.settings_under(config, path.unwrap_or("".as_ref()));
        errors.into_iter().for_each(|error| self.read.note(error));
        let (Read { words, faults, .. }, config) = (&mut self.read, &check.config);
        let words = words.entry(config.path.clone()).or_insert_with(|| {
            (self.read_words)(config).unwrap_or_else(|message| {
                faults.entry(config.path.clone()).or_insert(Fault { line: None, message });
                Arc::default()
            })
        });
        let words = words.clone();
        BufferSettings::new(check, words)
    }

    fn config_of(&mut self, path: &Path) -> Option<Arc<Config>> {
        // One may also appear, nearer than the one that there is.
        for candidate in path.ancestors().skip(1).map(|directory| directory.join(FILE_NAME)) {
            self.read.watch.add(&candidate);
            if candidate.is_file() {
                break;
            }
        }
        match self.read.project.config(path) {
            Ok(config) => {
                self.last_good.insert(config.path.clone(), config.clone());
                Some(config)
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

    /// Takes the client's `profile`, and says whether it has changed.
    pub fn configure(&mut self, profile: Profile) -> bool {
        let has_changed = profile != self.read.project.overrides().profile;
        if has_changed {
            self.read = Read::new(profile);
        }
        has_changed
    }

    /// Forgets all settings if one of their files has changed, and says whether it did.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.read.watch.has_changed();
        if has_changed {
            self.read = Read::new(self.read.project.overrides().profile.clone());
        }
        has_changed
    }
}

impl Read {
    fn new(profile: Profile) -> Self {
        let project = Project::new(Overrides { profile, ..Overrides::default() });
        Self { project, ..Self::default() }
    }

    fn note(&mut self, error: Error) {
        self.faults.insert(error.path, Fault { line: error.line, message: error.message });
    }
}

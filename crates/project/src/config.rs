//! A project's `warplight.toml`.
//!
//! Paths and globs in it are relative to its directory. Nothing in it is ignored: a key that is not
//! known is an [`Error`] with its line. Whatever one release reads, every later one reads alike.

use std::path::{Path, PathBuf};

use warplight_syntax::{Class, Dialect};
use warplight_text::Source;

use crate::languages::Languages;
use crate::value::{Document, TOP_KEYS, Value};
use crate::{CheckTable, CompileCommands, Error, paths, words};

/// The name of the file.
pub const FILE_NAME: &str = "warplight.toml";

/// The size in bytes of the largest file that is read.
pub const MAX_LEN: usize = 4 << 20;

/// The newest version of the format. A file that states none has version 1.
const VERSION: i64 = 1;

/// The contents of a `warplight.toml`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The file that it was read from.
    pub path: PathBuf,
    /// Syntax files whose words count in the project. A later one wins over an earlier one.
    pub syntax: Vec<PathBuf>,
    /// The project's own words, which win over those of syntax files. None is here twice.
    pub words: Vec<(String, Class)>,
    /// What `warplight check` and the language server look for.
    pub check: CheckTable,
    languages: Languages,
}

impl Config {
    /// Reads `file`, the contents of the file at `path`, in any encoding that [`Source`] reads.
    pub fn parse(path: &Path, file: &[u8]) -> Result<Self, Error> {
        if file.len() > MAX_LEN {
            let message = format!("the file is larger than the limit of {} MiB", MAX_LEN >> 20);
            return Err(Error::new(path, None, message));
        }
        let source = Source::new(file).map_err(|error| Error::new(path, None, error))?;
        let text = source.text().replace("\r\n", "\n").replace('\r', "\n");
        let document = Document::parse(path, &text)?;
        let root = document.root();
        // First, as a newer file's keys would be called unknown.
        root.get("version").map(check_version).transpose()?;
        root.allow_only(TOP_KEYS)?;

        let mut config = Self { path: path.into(), ..Self::default() };
        if let Some(files) = root.get("syntax") {
            for (file, _) in files.strings()? {
                config.syntax.push(config.directory().join(file.replace('\\', "/")));
            }
        }
        if let Some(table) = root.get("words") {
            config.words = words::read(table)?;
        }
        if let Some(table) = root.get("languages") {
            config.languages = Languages::read(table)?;
        }
        if let Some(table) = root.get("check") {
            config.check = CheckTable::read(table, &paths::absolute(config.directory()))?;
        }
        Ok(config)
    }

    /// The directory that its paths and globs are relative to.
    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The other files that its settings come from, whether or not they exist.
    pub fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let databases = (self.check.compile_commands.iter())
            .flat_map(|path| [path.clone(), path.join(CompileCommands::FILE_NAME)]);
        self.syntax.iter().chain(&self.check.baseline).cloned().chain(databases)
    }

    /// The language of the last glob that `file` matches, if it matches one.
    pub fn language_of(&self, file: &Path) -> Option<Dialect> {
        if self.languages.is_empty() {
            return None;
        }
        let (file, directory) = (paths::absolute(file), paths::absolute(self.directory()));
        self.languages.of(file.strip_prefix(directory).ok()?)
    }
}

fn check_version(value: Value) -> Result<(), Error> {
    match value.integer()? {
        1..=VERSION => Ok(()),
        ..1 => Err(value.error("the first version of the format is 1")),
        version => Err(value.error(format!(
            "this release reads the format up to version {VERSION}, not {version}; \
             upgrade warplight"
        ))),
    }
}

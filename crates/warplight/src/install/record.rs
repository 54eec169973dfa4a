//! What was installed for one editor. This is a stored format: every later release must read it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files::{self, cannot};

const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    #[serde(skip)]
    path: PathBuf,
    version: u32,
    /// The SHA-256 of each file that we wrote. While one is being replaced it has two.
    pub files: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The directories that we made.
    directories: BTreeSet<PathBuf>,
}

/// The part that no version may change.
#[derive(Deserialize)]
struct Heading {
    version: u32,
}

pub fn hash(contents: &[u8]) -> String {
    format!("{:x}", Sha256::digest(contents))
}

impl Record {
    /// Reads the record at `path`. Where there is none, nothing was installed.
    pub fn load(path: PathBuf) -> Result<Self> {
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { path, version: VERSION, ..Self::default() });
            }
            text => text.with_context(|| cannot("read", &path))?,
        };
        let damaged = || format!("the record of installed files, {}, is damaged", path.display());
        let Heading { version } = serde_json::from_slice(&text).with_context(damaged)?;
        ensure!(
            version <= VERSION,
            "{} has version {version}, which needs a newer warplight",
            path.display()
        );
        let record = serde_json::from_slice(&text).with_context(damaged)?;
        Ok(Self { path, ..record })
    }

    pub fn owns(&self, path: &Path, hash: &str) -> bool {
        self.files.get(path).is_some_and(|hashes| hashes.contains(hash))
    }

    /// Makes the missing directories above `file`, and notes them as ours.
    pub fn make_directories_for(&mut self, file: &Path) -> Result<()> {
        let missing: Vec<_> = file.ancestors().skip(1).take_while(|it| !it.is_dir()).collect();
        for directory in missing.into_iter().rev() {
            fs::create_dir(directory).with_context(|| cannot("create", directory))?;
            self.directories.insert(directory.to_owned());
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        let path = self.path.clone();
        self.make_directories_for(&path)?;
        let text = serde_json::to_string_pretty(self).with_context(|| cannot("write", &path))?;
        files::save(&path, (text + "\n").as_bytes())
    }

    /// Brings the record up to date with the files, of which `hash_at` gives the hashes, and removes
    /// our empty directories. Once no file is ours, the record goes too.
    pub fn settle(&mut self, hash_at: impl Fn(&Path) -> Option<String>) -> Result<()> {
        let mut any_is_ours = false;
        self.files.retain(|path, hashes| {
            let Some(found) = hash_at(path) else { return false };
            if hashes.contains(&found) {
                *hashes = BTreeSet::from([found]);
                any_is_ours = true;
            }
            true
        });
        if !any_is_ours && self.path.exists() {
            fs::remove_file(&self.path).with_context(|| cannot("remove", &self.path))?;
        }
        // This order puts a directory before its parent. One that holds anything cannot be removed.
        for directory in self.directories.iter().rev() {
            _ = fs::remove_dir(directory);
        }
        self.directories.retain(|directory| directory.is_dir());
        if any_is_ours { self.save() } else { Ok(()) }
    }
}

//! A scratch home directory, in which a pack is installed as a user would install it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process;

pub struct Home {
    root: TempDir,
    /// What `warplight install` printed.
    said: String,
}

impl Home {
    pub fn with_pack(warplight: &Path, editor: &str) -> Result<Self> {
        Self::empty()?.installing(warplight, editor)
    }

    pub fn installing(mut self, warplight: &Path, editor: &str) -> Result<Self> {
        self.said = process::stdout(self.command(warplight).args(["install", editor]))?;
        Ok(self)
    }

    pub fn empty() -> Result<Self> {
        // Homes have spaces in their names, and every line that we give the user must bear that.
        Self::named("a home")
    }

    pub fn named(prefix: &str) -> Result<Self> {
        Ok(Self { root: TempDir::with_prefix(prefix)?, said: String::new() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The line that the user was told to add or run.
    pub fn advice(&self) -> Result<&str> {
        self.said.lines().find_map(|line| line.strip_prefix("    ")).context("no line was given")
    }

    /// `program`, for a user who has set nothing up.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.root.path()).env("LANG", "C.UTF-8").current_dir(self.root.path());
        command
    }

    /// Writes a file at `name` in the home, and returns its path.
    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file has a directory")?)?;
        fs::write(&path, contents)?;
        Ok(path)
    }
}

//! A scratch directory in which to run the command.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Adds a file, and the directories above it.
    pub fn with(self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Adds the repository's examples, under `examples`.
    pub fn with_examples(self) -> Self {
        self.with_copy_of("examples", "examples")
    }

    /// Adds all that is in the repository's directory `from`, under `to`.
    pub fn with_copy_of(self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Self {
        let entries = fs::read_dir(checkout().join(from)).unwrap().map(Result::unwrap);
        entries.fold(self, |sandbox, entry| {
            let (from, to) = (entry.path(), to.as_ref().join(entry.file_name()));
            match from.is_dir() {
                true => sandbox.with_copy_of(from, to),
                false => sandbox.with(to, fs::read(from).unwrap()),
            }
        })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with `arguments`, which are split at spaces, and an empty environment.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_warplight"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_clear().env("HOME", self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs the command with its output going to a pipe that nobody reads any more.
    pub fn run_with_closed_output(&self, arguments: &str) -> Run {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(self.command(arguments).stdout(writer))
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Run::of(self.command(arguments).stdin(file))
    }
}

/// What a finished command left.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a run that must have gone well, with no complaint.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    /// The complaint of a run that must have ended with status 2.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status, Some(2), "{self:?}");
        self.stderr
    }

    /// The JSON Lines of a run that must have gone well.
    #[track_caller]
    pub fn records(self) -> Vec<Value> {
        self.success().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

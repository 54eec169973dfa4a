//! Errors and exit statuses. Whatever is printed here is made inert first, so messages may quote
//! file names and sources as they are.

use std::io::{self, Write};

use warplight_text::{inert, inert_lines, stand_in};

/// How a command ended. Of several outcomes, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    Success = 0,
    /// It did its work, and found something wrong.
    Findings = 1,
    /// The command could not do all of its work.
    Failure = 2,
}

/// Prints `error` and its causes on one line. A reader that has gone away is no failure.
pub fn failure(error: &anyhow::Error) -> Status {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Status::Success;
    }
    let messages: Vec<String> = error.chain().map(ToString::to_string).collect();
    let messages: Vec<&str> = messages.iter().map(|message| without_code(message)).collect();
    note(&messages.join(": "));
    Status::Failure
}

/// Prints one line on standard error.
pub fn note(message: &str) {
    // If standard error is closed there is nowhere left to complain.
    let line = format!("warplight: {}\n", inert(message));
    let _ = crate::progress::aside(|| io::stderr().write_all(line.as_bytes()));
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints help, the version, or what is wrong with the arguments.
pub fn usage(error: &clap::Error) -> Status {
    let has_controls = |text: &str| text.chars().any(|character| stand_in(character).is_some());
    // Clap quotes arguments as they are, and a shell pattern can make one of any file's name.
    let quotes_controls = std::env::args_os().any(|word| has_controls(&word.to_string_lossy()));
    let _ = if error.use_stderr() && quotes_controls {
        io::stderr().write_all(inert_lines(&error.to_string()).as_bytes())
    } else {
        error.print()
    };
    if error.use_stderr() { Status::Failure } else { Status::Success }
}

/// Drops the ` (os error 2)` that follows the system's own words.
fn without_code(message: &str) -> &str {
    message.rsplit_once(" (os error ").map_or(message, |(words, _)| words)
}

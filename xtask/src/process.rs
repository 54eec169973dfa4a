//! Running other programs, with errors that say which one failed and why.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

/// Runs `command` and returns its standard output. A failure carries its standard error.
pub fn stdout(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&ending_with(&[0], command)?.stdout).into_owned())
}

/// Runs `command`, which must exit with one of `statuses`. A failure carries its standard error.
pub fn ending_with(statuses: &[i32], command: &mut Command) -> Result<Output> {
    let output = output(command)?;
    ensure!(
        output.status.code().is_some_and(|status| statuses.contains(&status)),
        "{command:?} failed ({}):\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(output)
}

/// Runs `command` to its end, whatever its exit status.
pub fn output(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot run {:?}", command.get_program()))
}

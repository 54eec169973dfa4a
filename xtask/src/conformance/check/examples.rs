//! The small inputs with known answers that lie beside the checkout, each put to its own runner.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{process, workspace};

/// The topics of `programs` that `check` answers for.
const TOPICS: &[&str] = &["safety", "structure"];

/// Programs whose comments say what `check` must find and fix.
pub fn programs(warplight: &Path) -> Result<()> {
    let topics = TOPICS.iter().map(|topic| workspace::shared("programs").join(topic));
    passes(runner("programs")?.arg(warplight).args(topics))
}

/// Tokens, languages and findings, by a table.
pub fn cases(warplight: &Path) -> Result<()> {
    passes(runner("cases")?.arg(warplight))
}

fn runner(directory: &str) -> Result<Command> {
    let script = workspace::shared(directory).join("run");
    ensure!(script.is_file(), "there is no {}", script.display());
    let mut command = Command::new("python3");
    command.arg(script);
    Ok(command)
}

fn passes(command: &mut Command) -> Result<()> {
    let output = process::output(command)?;
    String::from_utf8_lossy(&output.stdout).lines().for_each(|line| println!("  {line}"));
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the runner failed ({})\n{said}", output.status);
    Ok(())
}

//! The JavaScript clients, which are the npm project in `xtask/clients`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{process, workspace};

/// `node xtask/clients/SCRIPT`, with the project's packages installed.
pub fn node(script: &str) -> Result<Command> {
    let mut command = Command::new("node");
    command.arg(project()?.join(script));
    Ok(command)
}

/// The suite that lints and type-checks the project, and the VS Code extension's client.
pub fn lint(_warplight: &Path) -> Result<()> {
    let output =
        process::output(Command::new("npm").args(["run", "lint"]).current_dir(project()?))?;
    let findings = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&findings));
    Ok(())
}

/// The project's directory, whose `node_modules` is a link into the cache.
pub fn project() -> Result<PathBuf> {
    let project = workspace::root().join("xtask/clients");
    let lock = workspace::read(&project.join("package-lock.json"))?;
    let installed = workspace::derived("clients", &lock, |into| {
        for file in [".npmrc", "package.json", "package-lock.json"] {
            fs::copy(project.join(file), into.join(file))?;
        }
        process::stdout(Command::new("npm").arg("ci").current_dir(into)).map(drop)
    })?;
    let (link, modules) = (project.join("node_modules"), installed.join("node_modules"));
    if fs::read_link(&link).ok().as_ref() != Some(&modules) {
        if link.symlink_metadata().is_ok() {
            fs::remove_dir_all(&link)?;
        }
        std::os::unix::fs::symlink(modules, link)?;
    }
    Ok(project)
}

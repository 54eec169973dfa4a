//! `warplight install` and `warplight uninstall`: a pack where its editor looks for it.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use warplight_text::{inert, inert_path};

use crate::install::{Action, Editor, Home, Plan, Setup};
use crate::report::Status;
use crate::terminal;

const CODE: &str = if cfg!(windows) { "code.cmd" } else { "code" };
const EXTENSION_ID: &str = "warplight.warplight";

#[derive(clap::Args)]
pub struct Args {
    /// The editor
    #[arg(ignore_case = true)]
    editor: Editor,
    /// Say what would change, and change nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
}

pub fn install(args: &Args) -> Result<Status> {
    let home = Home::from_environment()?;
    let mut plan = Plan::new(args.editor, &home, args.editor.files(&home))?;
    args.carry_out(&mut plan)?;
    match args.editor.setup(&home) {
        Setup::Nothing => Ok(()),
        Setup::Line { file, line } => advise(&format!("add this line to {file}"), &line),
        Setup::Tables { ours, theirs } => advise(
            &format!("{} is yours, so merge into it the tables of", inert_path(&theirs)),
            &ours.to_string_lossy(),
        ),
        Setup::Command(command) => advise("then run", command),
        Setup::Extension(vsix) => args.run_code("--install-extension", vsix.as_ref()),
    }?;
    Ok(Status::Success)
}

pub fn uninstall(args: &Args) -> Result<Status> {
    let home = Home::from_environment()?;
    let mut plan = Plan::new(args.editor, &home, Vec::new())?;
    if !plan.was_installed() {
        say(&format!("nothing is installed for {}", args.editor))?;
        return Ok(Status::Success);
    }
    args.carry_out(&mut plan)?;
    match args.editor.setup(&home) {
        Setup::Nothing => Ok(()),
        Setup::Line { file, line } => advise(&format!("take this line out of {file}"), &line),
        Setup::Tables { theirs, .. } => {
            advise("take warplight's tables out of", &theirs.to_string_lossy())
        }
        Setup::Command(command) => advise("then run", command),
        Setup::Extension(_) => args.run_code("--uninstall-extension", EXTENSION_ID.as_ref()),
    }?;
    Ok(Status::Success)
}

impl Args {
    fn carry_out(&self, plan: &mut Plan) -> Result<()> {
        if !self.dry_run {
            plan.carry_out()?;
        }
        for step in &plan.steps {
            let (done, planned, remark) = match step.action {
                Action::Write(_) => ("wrote", "would write", ""),
                Action::Leave => ("kept", "would keep", ", which is up to date"),
                Action::Remove => ("removed", "would remove", ""),
                Action::KeepEdited => ("kept", "would keep", ", which has been edited"),
            };
            let verb = if self.dry_run { planned } else { done };
            say(&format!("{verb} {}{remark}", inert_path(&step.path)))?;
        }
        Ok(())
    }

    /// Runs VS Code's command, or leaves that to a user whose `PATH` lacks it.
    fn run_code(&self, flag: &str, value: &OsStr) -> Result<()> {
        let command = format!("code {flag} \"{}\"", value.display());
        if self.dry_run {
            return advise("would run", &command);
        }
        match Command::new(CODE).arg(flag).arg(value).status() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                advise("`code` is not on your PATH; run this with your editor's command", &command)
            }
            status => {
                let status = status.with_context(|| format!("cannot run `{command}`"))?;
                ensure!(status.success(), "`{command}` failed ({status})");
                Ok(())
            }
        }
    }
}

fn advise(what: &str, line: &str) -> Result<()> {
    say(&format!("{what}:\n    {}", inert(line)))
}

/// Prints at once, since an editor's own command may print next. A closed pipe ends no work.
fn say(line: &str) -> Result<()> {
    let mut out = terminal::stdout_while_read();
    Ok(writeln!(out, "{line}").and_then(|()| out.flush())?)
}

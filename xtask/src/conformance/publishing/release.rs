//! What a release holds beside the command: completions, manual pages, and the workflow itself.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{judge, run_in};
use crate::{process, tools, workspace};

/// For each shell, a script that prints what it offers after `warplight highlight --format `.
const COMPLETERS: [(&str, &str); 3] = [
    (
        "bash",
        "source ./_warplight; COMP_WORDS=(warplight highlight --format ''); COMP_CWORD=3
         _warplight warplight '' --format; echo ${COMPREPLY[@]}",
    ),
    ("fish", "source ./_warplight; complete -C 'warplight highlight --format '"),
    (
        // zsh completes only in a terminal.
        "zsh",
        r#"zmodload zsh/zpty; zpty shell TERM=vt100 zsh -fi
           zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; PS1=re""ady'
           zpty -r shell seen '*ready*'; zpty -wn shell $'warplight highlight --format \t'
           zpty -r shell seen '*svg*'; zpty -d shell; echo $seen"#,
    ),
];

/// The first major version of each action that declares Node 24. GitHub has retired Node 20, and
/// actionlint does not know of that.
const FIRST_ON_CURRENT_NODE: [(&str, u32); 5] = [
    ("actions/checkout", 5),
    ("actions/download-artifact", 7),
    ("actions/setup-python", 6),
    ("actions/upload-artifact", 6),
    ("PyO3/maturin-action", 1),
];

pub fn shells(warplight: &Path) -> Result<()> {
    tools::debian(&["fish", "zsh", "groff-base"])?;
    let scratch = tempfile::tempdir()?;
    let top = scratch.path();
    for (shell, script) in COMPLETERS {
        fs::write(
            top.join("_warplight"),
            run_in(top, warplight, &format!("completions {shell}"))?,
        )?;
        let mut command = Command::new("timeout");
        let offered =
            judge(command.args(["60", shell, "-c", script]).current_dir(top).env("HOME", top))?;
        ensure!(offered.contains("latex") && offered.contains("svg"), "{shell} offers {offered:?}");
    }
    run_in(top, warplight, "man --out man1")?;
    let pages = workspace::files_under(&top.join("man1"))?;
    ensure!(!pages.is_empty(), "`warplight man` wrote no page");
    for page in &pages {
        let output =
            process::output(Command::new("groff").args(["-man", "-ww", "-Tutf8"]).arg(page))?;
        let warnings = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() && warnings.is_empty(), "groff says {warnings}");
    }
    println!("  bash, fish and zsh complete; groff sets {} pages without a warning", pages.len());
    Ok(())
}

pub fn workflow(_warplight: &Path) -> Result<()> {
    tools::debian(&["shellcheck"])?;
    let actionlint = tools::conda("actionlint", "1.7.12")?.join("actionlint");
    let file = ".github/workflows/release.yml";
    run_in(workspace::root(), actionlint, file)?;
    let workflow = workspace::read(&workspace::root().join(file))?;
    for (_, used) in workflow.lines().filter_map(|line| line.split_once("uses: ")) {
        let (action, major) = used.split_once("@v").context("an action has no major version")?;
        let known = FIRST_ON_CURRENT_NODE.iter().find(|(name, _)| *name == action);
        let (_, first) = known.with_context(|| format!("find out which Node {action} runs on"))?;
        ensure!(major.parse::<u32>()? >= *first, "{used} runs on a retired Node; use v{first}");
    }
    Ok(())
}

//! Vim and Neovim find an installed pack with no set-up, and are as before once it is removed.

use std::path::Path;

use anyhow::{Result, ensure};

use super::home::Home;
use crate::{process, tools, workspace};

const SCRIPT: &str = "call writefile([&filetype, synIDattr(synID(1, 1, 1), 'name')], 'seen') | qa!";

pub fn run(warplight: &Path) -> Result<()> {
    for (editor, program, flag) in
        [("vim", tools::vim()?, "--not-a-term"), ("neovim", tools::neovim()?, "--headless")]
    {
        let home = Home::with_pack(warplight, editor)?;
        home.write(".vimrc", "syntax on\n")?;
        let open = |name: &str, text: &str| {
            let file = home.write(name, text)?;
            process::stdout(home.command(&program).args([flag, "-n", "-c", SCRIPT]).arg(&file))?;
            workspace::read(&file.with_file_name("seen"))
        };
        for (name, text, wanted) in [
            ("a.ptx", "ret;\n", "ptx\nptxInstruction\n"),
            ("a.c", "shmem_init();\n", "c\nshmemFunc\n"),
        ] {
            let seen = open(name, text)?;
            ensure!(seen == wanted, "{editor} sees {seen:?} in {name}, not {wanted:?}");
        }
        process::stdout(home.command(warplight).args(["uninstall", editor]))?;
        let seen = open("a.c", "shmem_init();\n")?;
        ensure!(!seen.contains("shmem"), "{editor} still sees {seen:?} after `uninstall`");
        println!("  {editor} finds the installed pack, and not the uninstalled one");
    }
    Ok(())
}

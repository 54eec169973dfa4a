//! lazy.nvim, the plugin manager that most users of Neovim have, with its default settings.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::home::Home;
use crate::{packages, process};

/// The lines of an `init.lua` that start it, with no plugins.
pub const SET_UP: &str = r#"vim.opt.runtimepath:prepend(vim.fn.stdpath("data") .. "/lazy/lazy.nvim")
require("lazy").setup({})
"#;

/// A home with the pack, and with lazy.nvim where its manual says.
pub fn home(warplight: &Path) -> Result<Home> {
    // lazy.nvim does not escape the paths that it loads, so this home has no space in its name.
    let home = Home::named("home")?.installing(warplight, "neovim")?;
    let source = packages::fetch_newest("lazy-nvim")?.join("data/nvim/plugins/lazy.nvim");
    let plugins = home.path(".local/share/nvim/lazy");
    std::fs::create_dir_all(&plugins)?;
    process::stdout(Command::new("cp").arg("-r").arg(source).arg(plugins))?;
    home.write(".config/nvim/init.lua", SET_UP)?;
    Ok(home)
}

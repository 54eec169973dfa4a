//! `warplight man`: manual pages, from the command's own definition.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::Cli;
use crate::files::{self, CANNOT_WRITE};
use crate::report::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The command whose page to print [default: warplight itself]
    command: Option<String>,
    /// Write every page into this directory, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    if let Some(directory) = &args.out {
        let visible = root.get_subcommands().filter(|command| !command.is_hide_set());
        let pages: Vec<Man> = visible.chain([&root]).map(page).collect();
        for path in pages.iter().map(|page| directory.join(page.get_filename())) {
            files::ensure_ours(&path, files::WHOLE, is_ours)
                .with_context(|| files::cannot("write", &path))?;
        }
        for page in &pages {
            let mut text = Vec::new();
            render(page, &mut text)?;
            files::save(&directory.join(page.get_filename()), &text)?;
        }
        return Ok(Status::Success);
    }
    let command = match &args.command {
        None => &root,
        Some(name) => root
            .find_subcommand(name)
            .with_context(|| format!("`{name}` is not a command; see `warplight --help`"))?,
    };
    render(&page(command), &mut terminal::stdout()).context(CANNOT_WRITE)?;
    Ok(Status::Success)
}

fn page(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("warplight ", env!("CARGO_PKG_VERSION")))
}

/// The title line of our pages names their source, which is warplight and its version.
fn is_ours(page: &[u8]) -> bool {
    let is_our_title = |line: &str| line.starts_with(".TH ") && line.contains("\"warplight ");
    String::from_utf8_lossy(page).lines().any(is_our_title)
}

fn render(page: &Man, out: &mut dyn Write) -> io::Result<()> {
    page.render(out)?;
    out.write_all(
        b".SH \"EXIT STATUS\"\n0 if all is well, 1 if check found an error or audit a wrong name, \
          and 2 if the command could not do its work.\n",
    )?;
    out.flush()
}

//! `warplight lsp`: the language server, on standard input and output.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use warplight::{Language, Overlay};
use warplight_lsp::Ending;
use warplight_project::Config;

use crate::project::Additions;
use crate::report::{self, Status};

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some clients always pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_args: &Args) -> Status {
    if io::stdin().is_terminal() {
        report::note("this server is for an editor to start; see `warplight install --help`");
    }
    match warplight_lsp::serve(io::stdin(), &mut io::stdout().lock(), read_words) {
        Ending::Orderly => Status::Success,
        _ => Status::Findings,
    }
}

fn read_words(config: &Config) -> Result<Arc<Overlay>, String> {
    // A project has the same words in every language that we know.
    let overlay = Additions::new(&[]).and_then(|it| it.overlay(Some(config), None, Language::Cuda));
    overlay.map_err(|error| format!("{error:#}"))
}

//! The nano pack, installed in a scratch home and drawn in a tmux window as large as the file.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::cases::Reach;
use super::home::Home;
use super::palette::{Palette, id_if_needed};
use super::samples::Sample;
use super::spans::Span;
use super::terminal;
use super::tmux::{self, Window};
use crate::tools;

const PALETTE: Palette = Palette {
    client: "nano",
    reach: Reach::Context,
    styles: &[
        ("33", "string"),
        ("31", "constant"),
        ("32", "type"),
        ("35", "register swizzle"),
        ("36", "function modifier"),
        ("bold 31", "builtin"),
        ("bold 32", "namespace label"),
        ("bold 33", "keyword instruction launch"),
        ("bold 35", "qualifier"),
        ("bold 36", "directive"),
    ],
    deprecated: Some("italic "),
};

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["nano", "tmux"])?;
    let home = Home::with_pack(warplight, "nano")?;
    // nano ignores `HOME` when root runs it, so the file is named, and includes the system's own.
    let settings = format!("include /usr/share/nano/*.nanorc\n{}\n", home.advice()?);
    home.write("nanorc", &settings)?;
    PALETTE.judge(warplight, |samples| samples.par_iter().map(|it| colour(it, &home)).collect())
}

fn colour(sample: &Sample, home: &Home) -> Result<Vec<Span>> {
    let path = sample.path.to_string_lossy();
    let syntax = id_if_needed(sample).map(|id| format!("-Y{id}"));
    let mut nano = vec!["env", "TERM=tmux-256color", "nano", "--rcfile=nanorc", "--view", "--zero"];
    nano.push(&path);
    nano.extend(syntax.as_deref());
    let window = Window::open(home, &nano, tmux::size_for(&sample.text))?;

    // nano draws the whole text at once, so the screen is complete when its last line is there.
    let rows = sample.text.lines().count();
    let (row, last) = ((rows - 1).to_string(), sample.text.lines().last().map(str::trim));
    window.wait_for(&format!("the last line of {path}"), || {
        let drawn = window.tmux(&["capture-pane", "-p", "-S", &row, "-E", &row])?;
        Ok(last == Some(drawn.trim()))
    })?;
    let coloured = window.coloured(rows)?;
    ensure!(
        !window.screen()?.contains("Mistakes in"),
        "nano finds mistakes in the syntax for {path}"
    );
    terminal::spans(&sample.text, &coloured, &[])
}

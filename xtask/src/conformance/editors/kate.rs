//! The Kate pack in KDE's highlighter, installed in a scratch home, and in pandoc.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::json;

use super::cases::Reach;
use super::home::Home;
use super::palette::{Palette, id, id_if_needed};
use super::samples::Sample;
use super::tmux::Window;
use super::{spans, terminal};
use crate::{process, tools};

const KATE: Palette = Palette {
    client: "Kate",
    reach: Reach::Regions,
    styles: &[
        ("String", "string"),
        ("Keyword", "keyword instruction"),
        ("DataType", "type"),
        ("Attribute", "qualifier"),
        ("Function", "function"),
        ("Constant", "constant"),
        ("Import", "namespace"),
        ("BuiltIn", "builtin"),
        ("ControlFlow", "launch"),
        ("Extension", "modifier"),
        ("Preprocessor", "directive"),
        ("Variable", "register swizzle"),
        ("Others", "label"),
    ],
    deprecated: Some("underlined "),
};

/// pandoc's classes for the styles of [`KATE`], in the same order.
const CLASSES: [&str; 13] =
    ["st", "kw", "dt", "at", "fu", "cn", "im", "bu", "cf", "ex", "pp", "va", "ot"];

pub fn kate(warplight: &Path) -> Result<()> {
    tools::debian(&["libkf5syntaxhighlighting-tools"])?;
    let home = Home::with_pack(warplight, "kate")?;
    keeps_clangd(&home)?;
    let mut theme = json!({ "metadata": { "name": "judge", "revision": 1 } });
    for (number, style) in KATE.names().into_iter().enumerate() {
        theme["text-styles"][style]["text-color"] = terminal::color(number).into();
    }
    home.write(".local/share/org.kde.syntax-highlighting/themes/judge.theme", &theme.to_string())?;

    let colour = |sample: &Sample| {
        let mut kate = home.command("kate-syntax-highlighter");
        kate.args(["--output-format=ansi", "--no-ansi-background", "--theme=judge"]);
        kate.args(id_if_needed(sample).map(|id| format!("--syntax={}", title(id))));
        terminal::spans(&sample.text, &process::stdout(kate.arg(&sample.path))?, &KATE.names())
    };
    KATE.judge(warplight, |samples| samples.par_iter().map(colour).collect())
}

/// Kate itself, with no screen, must start what is called `clangd` for a `.cu` file.
fn keeps_clangd(home: &Home) -> Result<()> {
    tools::debian(&["kate", "tmux"])?;
    let clangd = home.write("bin/clangd", "#!/bin/sh\n: > \"$HOME/started\"\n")?;
    fs::set_permissions(&clangd, fs::Permissions::from_mode(0o755))?;
    // Kate asks before it runs a command line that the user has not allowed.
    let flags = "-log=error --background-index --limit-results=500 --completion-style=bundled";
    let allowed = format!("[lspclient]\nAllowedServerCommandLines={} {flags}\n", clangd.display());
    home.write(".config/katerc", &allowed)?;
    home.write("a.cu", "int n;\n")?;
    let path = format!("PATH={}:/usr/bin:/bin", home.path("bin").display());
    let kate = ["env", "QT_QPA_PLATFORM=offscreen", &path, "kate", "--block", "--new", "a.cu"];
    Window::open(home, &kate, (120, 30))?
        .wait_for("clangd", || Ok(home.path("started").exists()))?;
    println!("  Kate starts clangd for a .cu file");
    Ok(())
}

fn title(id: &str) -> String {
    id.to_uppercase().replace("OPEN", "Open")
}

pub fn pandoc(warplight: &Path) -> Result<()> {
    tools::debian(&["pandoc"])?;
    let pack = super::export(warplight, "kate")?;
    // Reading a definition is the slow part, so each language's samples share a document.
    let colour = |samples: &[Sample]| -> Result<Vec<_>> {
        let id = id(&samples[0]);
        let block = |sample: &Sample| format!("~~~~~~~~~~~~ {id}\n{}~~~~~~~~~~~~\n\n", sample.text);
        let document = tempfile::NamedTempFile::new()?;
        fs::write(&document, samples.iter().map(block).collect::<String>())?;
        let mut pandoc = Command::new("pandoc");
        pandoc.args(["--from=markdown", "--wrap=none", "--syntax-definition"]);
        let html = process::stdout(
            pandoc.arg(pack.path().join(format!("{id}.xml"))).arg(document.path()),
        )?;
        let mut blocks = html.split("<code").skip(1);
        let read = |sample: &Sample| {
            spans::from_runs(&sample.text, runs(blocks.next().context("a block is missing")?))
        };
        samples.iter().map(read).collect()
    };
    Palette { client: "pandoc", deprecated: None, ..KATE }.judge(warplight, |samples| {
        let languages = samples.par_chunk_by(|a, b| id(a) == id(b));
        Ok(languages.map(colour).collect::<Result<Vec<_>>>()?.concat())
    })
}

/// The text after each tag in `html`, with the style that the tag gives it.
fn runs(html: &str) -> impl Iterator<Item = (String, String)> {
    html.split('<').filter_map(|piece| piece.split_once('>')).map(|(tag, text)| {
        let class = tag.strip_prefix("span class=\"").unwrap_or("").trim_end_matches('"');
        let style = CLASSES.iter().position(|it| *it == class).map_or("", |at| KATE.styles[at].0);
        let entities =
            [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
        (
            entities.iter().fold(text.to_owned(), |text, (it, mark)| text.replace(it, mark)),
            style.into(),
        )
    })
}

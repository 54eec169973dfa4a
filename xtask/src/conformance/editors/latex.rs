//! The `listings` pack in pdfLaTeX, read back from the drawing commands in the PDF.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::cases::Reach;
use super::palette::{Palette, id};
use super::samples::Sample;
use super::spans::{self, Span};
use crate::{process, tools, workspace};

const PALETTE: Palette = Palette {
    client: "listings",
    reach: Reach::Words,
    styles: &[
        ("string", "string"),
        ("keyword", "keyword instruction"),
        ("type", "type namespace"),
        ("qualifier", "qualifier"),
        ("function", "function"),
        ("constant", "constant"),
        ("builtin", "builtin"),
        ("modifier", "modifier"),
        ("directive", "directive"),
    ],
    deprecated: Some("underlined "),
};

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["texlive-latex-recommended"])?;
    let pack = super::export(warplight, "listings")?;
    PALETTE.judge(warplight, |samples| {
        let languages = samples.par_chunk_by(|a, b| id(a) == id(b));
        Ok(languages.map(|it| typeset(it, pack.path())).collect::<Result<Vec<_>>>()?.concat())
    })
}

/// The spans of `samples`, which are in one language.
fn typeset(samples: &[Sample], pack: &Path) -> Result<Vec<Vec<Span>>> {
    let id = id(&samples[0]);
    let mut tex =
        String::from("\\pdfcompresslevel=0 \\documentclass{article}\\usepackage{xcolor}\n");
    for (number, name) in PALETTE.names().iter().enumerate() {
        tex += &format!("\\definecolor{{warplight-{name}}}{{rgb}}{{0.5,0.5,0.{number}1}}\n");
    }
    // At the usual width of a column, a line of PTX's data can be wider than TeX can measure.
    tex += &format!(
        "\\usepackage{{warplight-{id}}}\\lstset{{language={id},style=warplight,basewidth=.5pt}}\n\
         \\let\\line\\warplightdeprecated\n\
         \\def\\warplightdeprecated#1{{\\pdfliteral{{/Old BMC}}\\line{{#1}}\\pdfliteral{{EMC}}}}\n\
         \\pagestyle{{empty}}\\begin{{document}}\n"
    );
    for sample in samples {
        tex += &format!(
            "\\lstinputlisting{{{}}}\\pdfliteral{{/End MP}}\\newpage\n",
            sample.path.display()
        );
    }
    let directory = tempfile::tempdir()?;
    fs::write(directory.path().join("code.tex"), tex + "\\end{document}\n")?;
    let mut latex = Command::new("pdflatex");
    latex.args(["-interaction=nonstopmode", "-halt-on-error", "code.tex"]).current_dir(&directory);
    let output = process::output(latex.env("TEXINPUTS", format!("{}:", pack.display())))?;
    let log = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "pdflatex failed: {}", &log[log.find("\n!").unwrap_or(0)..]);
    let pdf = workspace::read(&directory.path().join("code.pdf"))?;
    let read = |(sample, pages): (&Sample, &str)| spans::from_runs(&sample.text, runs(pages));
    samples.iter().zip(pdf.split("/End MP")).map(read).collect()
}

/// Each run of text that `pages` draw, with its style.
fn runs(pages: &str) -> Vec<(String, String)> {
    let (mut runs, mut color, mut mark) = (Vec::new(), "", "");
    for line in pages.lines() {
        if let Some((start, _)) =
            line.rsplit_once(" rg").or(line.rsplit_once(" g ")).filter(|_| !line.contains('['))
        {
            let number =
                start.strip_prefix("0.5 0.5 0.").and_then(|it| it[..1].parse::<usize>().ok());
            color = number.map_or("", |number| PALETTE.styles[number].0);
        } else if matches!(line, "/Old BMC" | "EMC") {
            mark = if line == "EMC" { "" } else { "underlined " };
        } else if line.ends_with("]TJ") {
            runs.push((strings(line), format!("{mark}{color}")));
        }
    }
    runs
}

/// The text of the strings in `line`, where pdfTeX writes special characters in octal.
fn strings(line: &str) -> String {
    let mut text = String::new();
    for (string, _) in line.split('(').filter_map(|piece| piece.split_once(')')) {
        let mut pieces = string.split('\\');
        text.extend(pieces.next());
        for piece in pieces {
            let (code, rest) = piece.split_at(piece.len().min(3));
            text.extend(u8::from_str_radix(code, 8).map(char::from));
            text += rest;
        }
    }
    text
}

//! Running the built command as a script would, and reading what it prints.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::process;

/// A line of `highlight --format json`.
#[derive(Debug, Deserialize)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    pub line: usize,
    pub class: String,
    pub lang: String,
    pub text: String,
    pub api: Option<String>,
    #[serde(default)]
    pub deprecated: bool,
}

/// A line of `names --format json`, as far as any suite reads it.
#[derive(Debug, Deserialize)]
pub struct Name {
    pub name: String,
    pub kind: String,
}

/// The tokens of `file`, read as `language` or else as the command detects.
pub fn tokens(warplight: &Path, file: &Path, language: Option<&str>) -> Result<Vec<Token>> {
    records(&mut highlight(warplight, file, language))
}

/// Gives `visit` the span and class of each of the [`tokens`], quickly enough for a whole corpus.
pub fn for_each_span(
    warplight: &Path,
    file: &Path,
    language: Option<&str>,
    mut visit: impl FnMut(Range<usize>, &str),
) -> Result<()> {
    for_each_line(warplight, file, language, |span, class, _| visit(span, class))
}

/// As [`for_each_span`], and `visit` gets the token's whole line of JSON too.
pub fn for_each_line(
    warplight: &Path,
    file: &Path,
    language: Option<&str>,
    mut visit: impl FnMut(Range<usize>, &str, &str),
) -> Result<()> {
    let output = process::stdout(highlight(warplight, file, language).args(["--format", "json"]))?;
    for line in output.lines() {
        let (span, class) =
            span_and_class(line).with_context(|| format!("cannot read `{line}`"))?;
        visit(span, class, line);
    }
    Ok(())
}

/// Reads the first fields of a token's line. This crate is built without optimisation, and there
/// `serde_json` would take minutes over the corpus.
fn span_and_class(line: &str) -> Option<(Range<usize>, &str)> {
    let mut rest = line.as_bytes();
    let mut number_after = |key: &[u8]| {
        rest = rest.strip_prefix(key)?;
        let mut number = 0;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (number, rest) = (number * 10 + (digit - b'0') as usize, after);
        }
        Some(number)
    };
    let span = number_after(br#"{"start":"#)?..number_after(br#","end":"#)?;
    number_after(br#","line":"#)?;
    let class = line[line.len() - rest.len()..].strip_prefix(r#","class":""#)?;
    Some((span, &class[..class.find('"')?]))
}

/// The catalog's entries in the APIs whose names begin with `api`.
pub fn names(warplight: &Path, api: &str) -> Result<Vec<Name>> {
    records(Command::new(warplight).args(["names", "--api", api]))
}

/// `warplight highlight FILE`, to which the caller adds a format.
pub fn highlight(warplight: &Path, file: &Path, language: Option<&str>) -> Command {
    let mut command = Command::new(warplight);
    command.arg("highlight").arg(file);
    command.args(language.iter().flat_map(|language| ["--lang", language]));
    command
}

/// Runs any subcommand with `--format json` and reads its lines. Findings (exit 1) are no failure.
pub fn records<T: DeserializeOwned>(command: &mut Command) -> Result<Vec<T>> {
    let output = process::ending_with(&[0, 1], command.args(["--format", "json"]))?;
    let parse = |line| serde_json::from_str(line).with_context(|| format!("cannot read `{line}`"));
    str::from_utf8(&output.stdout)?.lines().map(parse).collect()
}

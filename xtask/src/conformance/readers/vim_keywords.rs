//! The keywords that we read in Vim's own syntax files, beside those that `:syntax list` shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::conformance::editors::vim;
use crate::{process, tools, workspace};

/// The percentage that must be recovered from the files without conditionals.
const FLOOR: usize = 98;
/// The scripts in the folder that define no language.
const TOOLS: [&str; 3] = ["2html.vim", "colortest.vim", "hitest.vim"];
/// How many of the files that lose most are shown.
const SHOWN: usize = 5;

/// What Vim made of one file.
#[derive(Deserialize)]
struct Listing {
    file: PathBuf,
    /// Whether it or a file that it loaded has any.
    has_conditionals: bool,
    keywords: BTreeSet<String>,
}

#[derive(Default)]
struct Tally {
    files: usize,
    listed: usize,
    /// For each file, how many keywords were not read, its name, and one of them.
    losses: Vec<(usize, String, String)>,
}

pub fn run(warplight: &Path) -> Result<()> {
    let (mut plain, mut conditioned) = (Tally::default(), Tally::default());
    let (mut declared, mut invented) = (0, Vec::new());
    for Listing { file, has_conditionals, keywords } in listings()? {
        let placed = super::placed_words(warplight, &file)?;
        let read: BTreeSet<&String> = placed.iter().map(|(_, word)| word).collect();
        // Vim lists a keyword that ignores case in lower case.
        let folded: BTreeSet<String> = read.iter().map(|word| word.to_lowercase()).collect();
        let lost = keywords.iter().filter(|it| !read.contains(*it) && !folded.contains(*it));
        let tally = if has_conditionals { &mut conditioned } else { &mut plain };
        tally.add(&file, keywords.len(), lost.collect());
        // Vim lists only the branches that it took.
        if !has_conditionals {
            let ours = on_keyword_lines(&file, &placed)?;
            declared += ours.len();
            let is_listed =
                |it: &str| keywords.contains(it) || keywords.contains(&it.to_lowercase());
            let unlisted = ours.iter().filter(|word| !is_listed(word));
            invented.extend(unlisted.map(|word| format!("{}: {word}", file.display())));
        }
    }
    let recovered = plain.report("without conditionals");
    conditioned.report("with conditionals");
    ensure!(recovered > 0 && recovered * 100 >= plain.listed * FLOOR, "the floor is {FLOOR}%");
    ensure!(declared > 0, "no word was read on a line of `syntax keyword`");
    ensure!(invented.is_empty(), "Vim lists no such keywords:\n{}", invented.join("\n"));
    println!(
        "  Vim lists all {declared} words that we read in unconditional `syntax keyword` lines"
    );
    Ok(())
}

/// Those of the `placed` words that were read on a `syntax keyword` line of `file`. The others may
/// come from patterns, which Vim does not expand.
fn on_keyword_lines<'p>(file: &Path, placed: &'p [(String, String)]) -> Result<BTreeSet<&'p str>> {
    let mut places = BTreeSet::new();
    for (number, line) in (1..).zip(workspace::read(file)?.lines()) {
        let mut words = line.split_whitespace();
        if words.next().is_some_and(|it| it.starts_with("sy")) && words.next() == Some("keyword") {
            places.insert(format!("{}:{number}", file.display()));
        }
    }
    Ok(placed.iter().filter(|(place, _)| places.contains(place)).map(|(_, word)| &**word).collect())
}

/// The `syntax` folder of Debian's Vim.
pub fn folder() -> Result<PathBuf> {
    let mut vim = vim::session(&tools::vim()?, None);
    let runtime = process::stdout(vim.args(["-c", "put =$VIMRUNTIME | print", "-c", "qall!"]))?;
    Ok(Path::new(runtime.trim()).join("syntax"))
}

fn listings() -> Result<Vec<Listing>> {
    let (program, script) = (tools::vim()?, workspace::root().join("xtask/clients/keywords.vim"));
    let version = process::stdout(Command::new(&program).arg("--version"))?;
    let inputs = (version, workspace::read(&script)?);
    let directory = workspace::derived("vim-keywords", &inputs, |into| {
        // A Vim for each file, since some leave settings and commands behind.
        for entry in fs::read_dir(folder()?)? {
            let file = entry?.path();
            let is_tool = TOOLS.iter().any(|tool| file.ends_with(tool));
            if file.extension().is_some_and(|extension| extension == "vim") && !is_tool {
                let listing = into.join(file.file_name().unwrap_or_default());
                let mut vim = Command::new(&program);
                vim.args(["-es", "-n", "-N", "-u", "NONE", "-i", "NONE"]);
                vim.env("SYNTAX_FILE", &file).env("LISTING", &listing).arg("-S").arg(&script);
                process::output(vim.args(["-c", "qall!"]))?;
                ensure!(listing.exists(), "Vim gave no listing for {}", file.display());
            }
        }
        Ok(())
    })?;
    let parse = |file: &PathBuf| Ok(serde_json::from_str(&workspace::read(file)?)?);
    workspace::files_under(&directory)?.iter().map(parse).collect()
}

impl Tally {
    fn add(&mut self, file: &Path, listed: usize, lost: Vec<&String>) {
        self.files += 1;
        self.listed += listed;
        let name = file.file_name().unwrap_or_default().display().to_string();
        self.losses.extend(lost.first().map(|&example| (lost.len(), name, example.clone())));
    }

    /// Prints the figures, and returns how many keywords were recovered.
    fn report(&mut self, which: &str) -> usize {
        let Self { files, listed, losses } = self;
        let recovered = *listed - losses.iter().map(|loss| loss.0).sum::<usize>();
        let percent = 100.0 * recovered as f64 / *listed as f64;
        println!("  {files} files {which}: {recovered} of {listed} keywords, {percent:.2}%");
        losses.sort();
        for (count, file, example) in losses.iter().rev().take(SHOWN) {
            println!("    {file} loses {count}, such as `{example}`");
        }
        recovered
    }
}

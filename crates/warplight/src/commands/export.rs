//! `warplight export`: syntax packs for editors, as files in a directory.

mod ours;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use warplight_packs::{Format, Pack, Vocabulary};

use crate::files;
use crate::project::{self, Additions};
use crate::report::{self, Status};

const ALL: &str = "all";

#[derive(clap::Args)]
pub struct Args {
    /// The format, or `all` for each in a directory of its own
    #[arg(ignore_case = true, value_parser = formats())]
    format: String,
    /// The directory to write to; it is made if it is missing
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Add the words of this syntax file; may be repeated
    #[arg(long, value_name = "FILE")]
    syntax: Vec<PathBuf>,
}

pub fn formats() -> PossibleValuesParser {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()).chain([ALL]))
}

pub fn run(args: &Args) -> Result<Status> {
    let config = project::config_for(None)?;
    let extras = Additions::new(&args.syntax)?.extras(config.as_deref())?;
    let mut inputs = args.syntax.clone();
    if let Some(config) = config.filter(|it| !it.words.is_empty() || !it.syntax.is_empty()) {
        report::note(&format!("adding the words of {}", config.path.display()));
        inputs.extend_from_slice(&config.syntax);
    }
    let mut vocabularies = warplight_packs::catalog();
    vocabularies.iter_mut().for_each(|vocabulary| extras.extend(vocabulary));
    write_formats(&args.format, &vocabularies, &args.out, &inputs)
}

/// Writes `vocabularies` in the format called `wanted`, or in all. If one of `inputs` or a file that
/// we did not write is in the way, nothing is written.
pub fn write_formats(
    wanted: &str,
    vocabularies: &[Vocabulary],
    out: &Path,
    inputs: &[PathBuf],
) -> Result<Status> {
    let wanted = wanted.to_ascii_lowercase();
    let mut packs = Vec::new();
    for &format in Format::ALL.iter().filter(|format| wanted == ALL || wanted == format.name()) {
        let directory = if wanted == ALL { out.join(format.name()) } else { out.into() };
        let pack = warplight_packs::export(format, vocabularies);
        for file in &pack.files {
            let path = directory.join(&file.path);
            let is_input = files::includes(inputs, &path);
            ensure!(!is_input, "{} is also an input; choose another directory", path.display());
            let is_ours = |found: &[u8]| found == file.contents || ours::is_ours(&path, found);
            files::ensure_ours(&path, files::WHOLE, is_ours)
                .with_context(|| files::cannot("write", &path))?;
        }
        packs.push((format, pack, directory));
    }
    packs.iter().try_for_each(|(format, pack, directory)| save(*format, pack, directory))?;
    Ok(Status::Success)
}

/// Writes `pack` under `directory`, and says what it wrote and what `format` could not hold.
fn save(format: Format, pack: &Pack, directory: &Path) -> Result<()> {
    for file in &pack.files {
        files::save(&directory.join(&file.path), &file.contents)?;
    }
    for loss in &pack.losses {
        report::note(&format!("{format}: {loss}"));
    }
    let files = report::counted(pack.files.len(), "file");
    report::note(&format!("{format}: wrote {files} to {}", directory.display()));
    Ok(())
}

//! The real files that every client colours.
//!
//! They are chosen without asking the product. Each is made plain ASCII without tabs or carriage
//! returns, so that bytes, characters and columns agree, and ends with comments that hold its names.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::corpus::{Language, Tree};
use crate::product::{self, Token};
use crate::workspace;

/// The size in bytes of the largest file that is taken.
const MAX_FILE_LEN: usize = 24_000;
/// The most files that are taken of one language, unless `EDITOR_SAMPLES` gives a number.
const MAX_FILES: usize = 3;
/// How many names each closing comment holds.
const COMMENTED_NAMES: usize = 12;

/// A file, and what `warplight highlight` makes of it.
pub struct Sample {
    /// `cuda`, `hip`, `opencl`, `opencl-host`, `openshmem`, `nvshmem` or `ptx`.
    pub language: &'static str,
    /// Ends in the usual extension: `.cu` for NVSHMEM, `.c` for OpenSHMEM and OpenCL's host.
    pub path: PathBuf,
    pub text: String,
    pub tokens: Vec<Token>,
}

/// A few files of every language, those with the most varied names.
pub fn all(warplight: &Path) -> Result<Vec<Sample>> {
    let mut host_programs = workspace::files_under(&Tree::OpenMpi.root()?.join("opal/mca/hwloc"))?;
    host_programs.retain(|file| file.ends_with("topology-opencl.c") || file.ends_with("opencl.h"));
    let opencl = ["get_", "CLK_", "convert_", "as_", "atomic_", "__", "float", "uint", "vload"];
    // The language, its name for `--lang`, its extension, its files, and how its names begin.
    let sources: [(_, _, _, _, &[&str]); _] = [
        ("cuda", "cuda", "cu", Language::Cuda.files()?, &["cuda", "__sh", "__half", "atomic"]),
        ("hip", "hip", "hip", Language::Hip.files()?, &["hip"]),
        ("opencl", "opencl", "cl", Language::OpenCl.files()?, &opencl),
        ("opencl-host", "c", "c", host_programs, &["cl", "CL_"]),
        ("openshmem", "openshmem", "c", Language::OpenShmem.files()?, &["shmem_", "SHMEM_"]),
        ("nvshmem", "nvshmem", "cu", Language::Nvshmem.files()?, &["nvshmem_", "NVSHMEM_"]),
        ("ptx", "ptx", "ptx", Language::Ptx.files()?, &["."]),
    ];
    let count = env::var("EDITOR_SAMPLES").map_or(Ok(MAX_FILES), |count| count.parse())?;
    let mut samples = Vec::new();
    for (language, lang, extension, files, prefixes) in sources {
        let inputs = (&files, prefixes, count, include_str!("samples.rs"));
        let directory = workspace::derived("editor-samples", &inputs, |into| {
            for (number, text) in choose(&files, prefixes, count)?.iter().enumerate() {
                fs::write(into.join(format!("{language}-{number}.{extension}")), text)?;
            }
            Ok(())
        })?;
        let paths = workspace::files_under(&directory)?;
        ensure!(!paths.is_empty(), "the corpus has no small file of {language}");
        for path in paths {
            let tokens = product::tokens(warplight, &path, Some(lang))?;
            samples.push(Sample { language, text: workspace::read(&path)?, path, tokens });
        }
    }
    Ok(samples)
}

/// The texts of `count` files that each add the most words beginning with one of `prefixes`.
fn choose(files: &[PathBuf], prefixes: &[&str], count: usize) -> Result<Vec<String>> {
    let mut candidates = Vec::new();
    for file in files {
        // Compilers write few small modules, but PTX can be cut after any line.
        if file.metadata()?.len() <= MAX_FILE_LEN as u64 || file.extension() == Some("ptx".as_ref())
        {
            let mut text = workspace::read(file)?;
            if text.len() > MAX_FILE_LEN {
                let start = &text[..text.floor_char_boundary(MAX_FILE_LEN)];
                text.truncate(start.rfind('\n').unwrap_or(0));
            }
            let words: BTreeSet<String> = text
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')
                .filter(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
                .map(str::to_owned)
                .collect();
            candidates.push((text, words));
        }
    }
    let (mut chosen, mut seen) = (Vec::new(), BTreeSet::new());
    while chosen.len() < count && !candidates.is_empty() {
        candidates.sort_by_cached_key(|(_, words)| Reverse(words.difference(&seen).count()));
        let (text, words) = candidates.remove(0);
        let names: Vec<&str> = words.iter().map(String::as_str).take(COMMENTED_NAMES).collect();
        let names = names.join(" ");
        chosen.push(format!("{}\n// {names}\n/* {names}\n{names} */\n", plain(&text)));
        seen.extend(words);
    }
    Ok(chosen)
}

fn plain(text: &str) -> String {
    let plain = |c| match c {
        '\r' => None,
        '\n' | ' '..='~' => Some(c),
        _ => Some(' '),
    };
    text.chars().filter_map(plain).collect()
}

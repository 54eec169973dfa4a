//! A browsable tree of HTML pages.
//!
//! No file is replaced unless it is a page that we wrote and is not an input, so the tree can be
//! written again, or into a directory that holds other things.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use same_file::is_same_file;
use warplight::Options;
use warplight_render::Site;

use super::Args;
use crate::files::{self, AtomicFile, Wanted};
use crate::project::Additions;
use crate::report::Status;

pub fn write(args: &Args, paths: &[PathBuf], options: &Options, top: &Path) -> Result<Status> {
    let failed = |path: &Path| files::cannot("write", path);
    let check = || {
        ensure!(!paths.iter().any(|it| it == files::STDIN), "a tree is not made of standard input");
        let is_input = paths.iter().any(|path| is_same_file(path, top).unwrap_or(false));
        ensure!(!is_input, "it is also an input; choose another name");
        ensure!(top.is_dir() || !top.exists(), "it is a file, and a tree needs a directory");
        Ok(())
    };
    check().with_context(|| failed(top))?;
    let index = top.join(Site::INDEX);
    ensure_replaceable(&index, paths).with_context(|| failed(&index))?;

    let titles: Vec<String> = paths.iter().map(|path| last_name(path)).collect();
    let site = Site::new(&titles.join(", "), options);
    let (places, additions) = (places(paths), Additions::new(&args.syntax)?);
    let pages = Mutex::new(HashMap::new());
    let status = files::for_each(paths, Wanted::Code, &mut io::sink(), |file, _| {
        // What has no place was not there at the start: the tree may lie inside its own input.
        let Some(Place { name, address }) = file.input.path().and_then(|it| places.get(it)) else {
            return Ok(());
        };
        if !file.input.is_named() && Site::is_page(file.source.bytes()) {
            return Ok(());
        }
        let Some((dialect, overlay)) = args.reading(file, &additions)? else { return Ok(()) };
        let path = top.join(address);
        let page = replace(&path, paths, |out| {
            site.page(&file.source, dialect, &overlay, [name, address], out)
        });
        let page = page.with_context(|| failed(&path))?;
        pages.lock().unwrap_or_else(PoisonError::into_inner).insert(address, page);
        Ok(())
    })?;
    let pages = pages.into_inner().unwrap_or_else(PoisonError::into_inner);
    // A mistyped input must not replace yesterday's index with an empty one.
    if !pages.is_empty() || status == Status::Success {
        let pages = pages.into_values().collect();
        replace(&index, paths, |out| site.index(pages, out)).with_context(|| failed(&index))?;
    }
    Ok(status)
}

/// What a source is called in the tree, and where its page is. Neither can lead outside.
struct Place {
    name: String,
    address: String,
}

/// A place for every file of `paths`. No two have one address, even where letter case is ignored.
fn places(paths: &[PathBuf]) -> HashMap<PathBuf, Place> {
    let (mut places, mut tops) = (HashMap::new(), Names::default());
    let mut stems = Names::default();
    stems.claim(Site::INDEX.trim_end_matches(".html").into());
    for root in paths {
        let top = (paths.len() > 1 || !root.is_dir()).then(|| tops.claim(last_name(root)));
        for file in files::list(root) {
            let inside = file.strip_prefix(root).unwrap_or(Path::new("")).iter();
            let parts = top.iter().map(Into::into).chain(inside.map(|it| it.to_string_lossy()));
            let name = parts.collect::<Vec<_>>().join("/");
            let place = || Place { address: stems.claim(name.clone()) + ".html", name };
            places.entry(file).or_insert_with(place);
        }
    }
    places
}

#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    /// `name`, with a number after it if it is taken.
    fn claim(&mut self, name: String) -> String {
        let numbered = (2..).map(|number| format!("{name}~{number}"));
        let mut candidates = [name.clone()].into_iter().chain(numbered);
        candidates.find(|it| self.0.insert(it.to_lowercase())).expect("the numbers have no end")
    }
}

/// The name of `path` itself, even if it is written `.` or `..`.
fn last_name(path: &Path) -> String {
    let absolute = path.canonicalize().unwrap_or_default();
    path.file_name().or(absolute.file_name()).map_or("root".into(), |it| it.display().to_string())
}

fn replace<T>(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T> {
    ensure_replaceable(path, inputs)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut out = BufWriter::new(AtomicFile::create(path)?);
    let result = write(&mut out)?;
    out.into_inner().map_err(io::Error::from)?.commit()?;
    Ok(result)
}

fn ensure_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    files::ensure_ours(path, 256, Site::is_page)?;
    let is_named = |input: &PathBuf| input.is_file() && is_same_file(input, path).unwrap_or(false);
    ensure!(!inputs.iter().any(is_named), "it is also an input; choose another directory");
    Ok(())
}

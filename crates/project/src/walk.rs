//! Finding the files in a directory.
//!
//! Each directory is listed by name. Hidden files are left out, and so are ignored ones that Git does
//! not track, and all that could block: devices and FIFOs.

use std::collections::VecDeque;
use std::iter;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::WalkBuilder;

use crate::Error;

/// What becomes of a link to a directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// It is left out.
    Ignore,
    /// It is entered, unless it leads to files that are listed anyway.
    Follow,
}

struct Entry {
    path: PathBuf,
    /// Otherwise it is a file, or a link to one.
    is_linked_directory: bool,
}

type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;

/// The files in `directory` and below it, found only as they are asked for.
pub fn files_under(
    directory: &Path,
    links: Links,
) -> impl Iterator<Item = Result<PathBuf, Error>> + Send + use<> {
    let mut entered = Vec::from_iter(directory.canonicalize());
    let mut walks = vec![entries(directory)];
    iter::from_fn(move || {
        loop {
            match walks.last_mut()?.next() {
                None => _ = walks.pop(),
                Some(Ok(Entry { path: link, is_linked_directory: true })) => {
                    let overlaps = |real: &PathBuf| {
                        entered
                            .iter()
                            .any(|other| real.starts_with(other) || other.starts_with(real))
                    };
                    let real = link.canonicalize().ok().filter(|real| !overlaps(real));
                    if let Some(real) = real.filter(|_| links == Links::Follow) {
                        entered.push(real);
                        walks.push(entries(&link));
                    }
                }
                Some(found) => return Some(found.map(|entry| entry.path)),
            }
        }
    })
}

fn entries(directory: &Path) -> Entries {
    // An unpacked archive has its `.gitignore` but no `.git`.
    let in_repository = directory
        .canonicalize()
        .is_ok_and(|path| path.ancestors().any(|folder| folder.join(".git").exists()));
    let walk = WalkBuilder::new(directory)
        .require_git(in_repository)
        .parents(in_repository)
        // Within a directory this is the order of the names, without parsing a path each time.
        .sort_by_file_path(|first, second| first.as_os_str().cmp(second.as_os_str()))
        .build();
    let walk = walk.filter_map(|entry| match entry {
        Ok(entry) => {
            let is_link = entry.path_is_symlink() && entry.depth() > 0;
            let kind = if is_link {
                entry.path().metadata().ok()?.file_type()
            } else {
                entry.file_type()?
            };
            let is_linked_directory = is_link && kind.is_dir();
            let entry = Entry { path: entry.into_path(), is_linked_directory };
            (kind.is_file() || is_linked_directory).then_some(Ok(entry))
        }
        // A pattern that cannot be read ignores nothing, as in Git.
        Err(error) => {
            let cause = error.io_error()?.kind();
            let path = if let ignore::Error::WithPath { path, .. } = &error {
                path
            } else {
                Path::new("")
            };
            Some(Err(Error::new(path, None, cause)))
        }
    });
    let mut tracked =
        if in_repository { tracked_though_ignored(directory) } else { VecDeque::new() };
    let mut walk = walk.peekable();
    Box::new(iter::from_fn(move || {
        let is_due = |path: &mut PathBuf| match walk.peek() {
            Some(next) => next.as_ref().is_ok_and(|next| *path <= next.path),
            None => true,
        };
        let Some(path) = tracked.pop_front_if(is_due) else { return walk.next() };
        walk.next_if(|next| next.as_ref().is_ok_and(|next| next.path == path));
        Some(Ok(Entry { path, is_linked_directory: false }))
    }))
}

/// The files under `directory` that are in its repository although a pattern ignores them, in order.
fn tracked_though_ignored(directory: &Path) -> VecDeque<PathBuf> {
    let mut git = Command::new("git");
    // A repository's own settings could otherwise name a program for Git to run.
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"]);
    git.args(["--cached", "--ignored", "--exclude-standard"]).current_dir(directory);
    // In a hook, these name the repository relative to another directory.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    let listed = git.stdin(Stdio::null()).output().map(|output| output.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let is_visible = |name: &&str| !name.split('/').any(|part| part.starts_with('.'));
    let paths = listed.split_terminator('\0').filter(is_visible).map(|name| directory.join(name));
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.is_file()).collect();
    paths.sort();
    paths.dedup();
    paths.into()
}

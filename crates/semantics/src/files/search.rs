//! Finding the header that an `#include` means, and the project that a file is in.

mod edits;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use warplight_catalog::Api;

use super::habits::BuildHabits;
use super::project::Project;
use super::vendor::{BUNDLED, is_vendors};
use crate::code::{Code, normal};
use crate::configuration::SearchPath;
use crate::memo::Memo;
use crate::outline::{Hidden, Include};

/// The files that mark the top of a project.
const ROOT_MARKS: [&str; 3] = [".git", ".hg", "warplight.toml"];
/// So does the highest directory with one of these, below that.
const BUILD_FILES: [&str; 5] =
    ["CMakeLists.txt", "Makefile", "setup.py", "pyproject.toml", "meson.build"];
/// The directories in which projects keep the headers that they pass to `-I`.
const USUAL_DIRECTORIES: [&str; 4] = ["", "include", "inc", "src"];

/// The most files of one project that are looked at.
const MAX_PROJECT_LEN: usize = 500_000;
/// The same where nothing marks the project's top, and the directory may be somebody's home.
const MAX_UNMARKED_LEN: usize = 20_000;

/// How a check reaches other files. An editor's loader gives the text of unsaved ones.
pub trait Loader: Send + Sync {
    /// The text of the file at `path`, in a form in which ASCII is ASCII, if it can be read.
    fn read(&self, path: &Path) -> Option<Vec<u8>>;

    /// Whether there is a file or a directory at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// At most `limit` of the files in `directory` and below it that are not hidden or ignored.
    fn files_under(&self, directory: &Path, limit: usize) -> Vec<PathBuf>;
}

pub struct Files {
    loader: Option<Box<dyn Loader>>,
    // Paths are normal, and as strings they hash and compare several times as fast.
    headers: Memo<OsString, Option<Arc<Header>>>,
    directories: Memo<OsString, Arc<Directory>>,
    /// Whether a path exists. Directories all ask the same of those above them.
    probes: Memo<OsString, bool>,
    /// By their top directories.
    projects: Memo<PathBuf, Arc<Project>>,
    /// The size of all the headers that have been read.
    pub bytes_read: AtomicUsize,
}

/// A file that was read through the loader.
pub struct Header {
    pub code: Arc<Code>,
    /// Whether it is a copy of a vendor's header, whose declarations are no shims.
    pub is_vendors: bool,
    /// What it hides with all that it may include, under the search path with this digest.
    pub(super) hides: OnceLock<(u64, Hidden)>,
    directory: OnceLock<Arc<Directory>>,
}

/// A directory, as the place from which headers are included.
pub struct Directory {
    /// The top of its repository, and then that of its project, which the repository may ignore.
    roots: Vec<PathBuf>,
    /// The best guess at the top of its project, if it has no root or the root ignores it.
    neighbourhood: PathBuf,
    /// Whether it is part of CUB, Thrust or libcu++, or of a copy of one.
    pub is_in_bundle: bool,
    /// Where a header is looked for, nearest first. The first is the directory itself.
    search: Vec<PathBuf>,
    found: Memo<Include, Option<Arc<Header>>>,
}

impl Directory {
    pub fn root(&self) -> &PathBuf {
        self.roots.first().unwrap_or(&self.neighbourhood)
    }
}

impl Files {
    pub fn new(loader: Option<Box<dyn Loader>>) -> Self {
        let (headers, directories, probes, projects, bytes_read) = Default::default();
        Self { loader, headers, directories, probes, projects, bytes_read }
    }

    /// The directory of the file at `path`.
    pub fn directory_of(&self, path: &Path) -> Arc<Directory> {
        let path = normal(path.parent().unwrap_or(path));
        self.directories.get(path.as_os_str(), || {
            let exists = |path: &PathBuf| self.exists(path);
            let has = |directory: &Path, names: &[&str]| {
                names.iter().any(|it| exists(&directory.join(it)))
            };
            // The root of the file system, and what lies right in it, are nobody's project.
            let is_deep = |it: &&Path| *it == path || !it.has_root() || it.components().count() > 2;
            let mut above: Vec<&Path> = path.ancestors().collect();
            let root = above.iter().position(|it| has(it, &ROOT_MARKS));
            above.truncate(root.map_or(above.len(), |root| root + 1));
            above.retain(|it| root.is_some() || is_deep(it));
            let below = &above[..root.unwrap_or(above.len())];
            let built = below.iter().rposition(|it| has(it, &BUILD_FILES));
            let roots = Vec::from_iter(root.into_iter().chain(built).map(|it| above[it].into()));
            let places = above.iter().flat_map(|it| USUAL_DIRECTORIES.map(|name| it.join(name)));
            let others = places.skip(1).filter(|it| exists(it) || it.as_os_str().is_empty());
            let search = [path.clone()].into_iter().chain(others).collect();
            let is_library = |top: &Path| {
                let mut marks = BUNDLED.iter().filter_map(|(_, mark)| mark.split_once('/'));
                marks.any(|(name, mark)| top.ends_with(name) && exists(&top.join(mark)))
            };
            let is_usual =
                |name: &&Path| USUAL_DIRECTORIES[1..].iter().any(|it| name.ends_with(it));
            let top = above.iter().position(is_usual).unwrap_or(0) + 1;
            Arc::new(Directory {
                neighbourhood: above[top.min(above.len() - 1)].into(),
                is_in_bundle: path.ancestors().any(is_library),
                roots,
                search,
                found: Memo::default(),
            })
        })
    }

    fn exists(&self, path: &Path) -> bool {
        let probe = || self.loader.as_ref().is_some_and(|loader| loader.exists(path));
        self.probes.get(path.as_os_str(), probe)
    }

    pub fn directory_of_header<'h>(&self, header: &'h Header) -> &'h Directory {
        header.directory.get_or_init(|| self.directory_of(header.code.path()))
    }

    pub fn root_of(&self, path: &Path) -> PathBuf {
        self.directory_of(path).root().clone()
    }

    /// The project that has the file at `path`.
    pub fn project_of(&self, path: &Path) -> Arc<Project> {
        let (path, directory) = (normal(path), self.directory_of(path));
        let is_listed = |project: &Arc<Project>| project.has(&path) || !self.exists(&path);
        let mut marked = directory.roots.iter().map(|root| self.project(root, MAX_PROJECT_LEN));
        marked.find(is_listed).unwrap_or_else(|| {
            let near = self.project(&directory.neighbourhood, MAX_UNMARKED_LEN);
            match is_listed(&near) && near.files.len() < MAX_UNMARKED_LEN {
                true => near,
                false => self.project(&directory.search[0], MAX_UNMARKED_LEN),
            }
        })
    }

    fn project(&self, root: &PathBuf, limit: usize) -> Arc<Project> {
        self.projects.get(root, || {
            let Some(loader) = &self.loader else { return Project::new(Vec::new()).into() };
            let mut files = loader.files_under(root, limit);
            // It is hidden, but tells what a checkout has yet to fetch.
            files.extend(Some(root.join(".gitmodules")).filter(|path| self.exists(path)));
            Project::new(files).into()
        })
    }

    /// Whether the build of the file at `path` may have its own copy of the library `api`.
    pub fn has_own_copy(&self, api: Api, path: &Path, include: &SearchPath) -> bool {
        let Some((_, mark)) = BUNDLED.iter().find(|(library, _)| *library == api) else {
            return false;
        };
        let mark = Include { name: (*mark).into(), is_quoted: true, is_next: false };
        self.find(&self.directory_of(path), &mark, include).is_some()
            || self.habits_of(path).fetches_cccl
    }

    /// The header that `wanted` means in `directory`.
    pub fn find(
        &self,
        directory: &Directory,
        wanted: &Include,
        include: &SearchPath,
    ) -> Option<Arc<Header>> {
        let Include { name, is_quoted, .. } = wanted;
        let read = |place: &PathBuf| self.read(normal(&place.join(&**name)));
        if !include.directories.is_empty() {
            let beside = directory.search.iter().take(usize::from(*is_quoted));
            if let Some(header) = beside.chain(&include.directories).find_map(read) {
                return Some(header);
            }
        }
        directory.found.get(wanted, || {
            if wanted.is_standard() {
                return None;
            }
            let anywhere = || self.read(self.nearest(directory, name, |_| true)?);
            directory.search.iter().find_map(read).or_else(|| is_quoted.then(anywhere)?)
        })
    }

    /// The header that `#include_next` of `name` means: the first that is not `being_read`.
    pub fn find_next(
        &self,
        directory: &Directory,
        name: &str,
        include: &SearchPath,
        being_read: &[Arc<Code>],
    ) -> Option<Arc<Header>> {
        let is_new = |path: &PathBuf| being_read.iter().all(|code| code.path() != path);
        let paths = include
            .directories
            .iter()
            .chain(&directory.search)
            .map(|place| normal(&place.join(name)));
        let anywhere = || self.read(self.nearest(directory, name, is_new)?);
        paths.filter(is_new).find_map(|path| self.read(path)).or_else(anywhere)
    }

    /// The project's file that ends in `name`, is `wanted`, and is nearest to `directory`.
    fn nearest(
        &self,
        directory: &Directory,
        name: &str,
        wanted: impl Fn(&PathBuf) -> bool,
    ) -> Option<PathBuf> {
        let fits = |path: &PathBuf| path.ends_with(name) && wanted(path);
        directory.roots.iter().find_map(|root| {
            let project = self.project(root, MAX_PROJECT_LEN);
            project.nearest(Path::new(name).file_name()?, &directory.search[0], fits).cloned()
        })
    }

    pub fn habits_of(&self, path: &Path) -> BuildHabits {
        self.project_of(path).habits(&|path| self.text(path).unwrap_or_default())
    }

    /// Whether a file of the project around `path` may define the macro `name`.
    pub fn is_defined_near(&self, name: &str, path: &Path) -> bool {
        self.project_of(path).may_define(name, &|path| self.text(path).unwrap_or_default())
    }

    pub(super) fn text(&self, path: &Path) -> Option<Vec<u8>> {
        self.loader.as_ref()?.read(path).filter(|text| text.len() <= Code::MAX_LEN)
    }

    pub(super) fn read(&self, path: PathBuf) -> Option<Arc<Header>> {
        self.headers.get(path.as_os_str(), || {
            let text = self.text(&path)?;
            self.bytes_read.fetch_add(text.len(), Ordering::Relaxed);
            let is_vendors = is_vendors(&path, &text);
            let code = Code::header(path.clone(), text.into()).into();
            Some(
                Header { code, is_vendors, hides: OnceLock::new(), directory: OnceLock::new() }
                    .into(),
            )
        })
    }
}

/// Headers and their directories refer to each other.
impl Drop for Files {
    fn drop(&mut self) {
        self.directories.take().for_each(|directory| drop(directory.found.take()));
    }
}

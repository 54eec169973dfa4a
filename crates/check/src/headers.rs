//! Finding the project's own headers with no compile flags, and reading each once.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use warplight_catalog::{self as catalog, Api, Kind};
use warplight_syntax::Language;

use crate::code::Code;
use crate::memo::Memo;
use crate::preprocessor::{Answers, Item, Outline};

/// The files that mark the top of a project.
const ROOT_MARKS: [&str; 3] = [".git", ".hg", "warplight.toml"];
/// So does the highest directory with one of these, below that.
const BUILD_FILES: [&str; 5] =
    ["CMakeLists.txt", "Makefile", "setup.py", "pyproject.toml", "meson.build"];
/// The directories in which projects keep the headers that they pass to `-I`.
const USUAL_DIRECTORIES: [&str; 4] = ["", "include", "inc", "src"];

/// The libraries that projects bundle whole, each with a header that every release of it has.
const BUNDLED: [(Api, &str); 4] = [
    (Api::Cub, "cub/cub.cuh"),
    (Api::Thrust, "thrust/version.h"),
    (Api::Libcudacxx, "cuda/std/type_traits"),
    (Api::Libcudacxx, "nv/target"),
];

/// How a check reaches other files. An editor's loader gives the text of unsaved ones.
pub trait Loader: Send + Sync {
    /// The text of the file at `path`, in a form in which ASCII is ASCII, if it can be read.
    fn read(&self, path: &Path) -> Option<Vec<u8>>;

    /// Whether there is a file or a directory at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// The files in `directory` and below it that are not hidden or ignored.
    fn files_under(&self, directory: &Path) -> Vec<PathBuf>;
}

/// The headers that have been read. Threads may share one. Make a new one when a file has changed.
pub struct Headers {
    loader: Option<Box<dyn Loader>>,
    // Paths are normal, and as strings they hash and compare several times as fast.
    files: Memo<OsString, Option<Arc<Header>>>,
    directories: Memo<OsString, Arc<Directory>>,
    /// Whether a path exists. Directories all ask the same of those above them.
    probes: Memo<OsString, bool>,
    /// For the top of each project, its files by name.
    listings: Memo<PathBuf, Arc<FxHashMap<PathBuf, Vec<PathBuf>>>>,
    pub(crate) answers: Answers,
}

pub(crate) struct Header {
    pub path: PathBuf,
    pub outline: Outline,
    /// Whether it is a copy of a vendor's header, whose declarations are no shims.
    pub is_vendors: bool,
    directory: OnceLock<Arc<Directory>>,
}

/// A directory, as the place from which headers are included.
pub(crate) struct Directory {
    /// The top of its repository, and then that of its project, which the repository may ignore.
    roots: Vec<PathBuf>,
    /// Whether it is part of CUB, Thrust or libcu++, or of a copy of one.
    pub is_in_bundle: bool,
    /// Where a header is looked for, nearest first. The first is the directory itself.
    search: Vec<PathBuf>,
    found: Memo<(Arc<str>, bool), Option<Arc<Header>>>,
}

impl Headers {
    /// Headers that are read through `loader`.
    pub fn new(loader: impl Loader + 'static) -> Self {
        let mut headers = Self::none();
        headers.loader = Some(Box::new(loader));
        headers
    }

    /// No headers at all, for a file that stands alone.
    pub fn none() -> Self {
        Self {
            loader: None,
            files: Memo::default(),
            directories: Memo::default(),
            probes: Memo::default(),
            listings: Memo::default(),
            answers: Answers::default(),
        }
    }

    /// The directory of the file at `path`.
    pub(crate) fn directory_of(&self, path: &Path) -> Arc<Directory> {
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
            Arc::new(Directory {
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

    pub(crate) fn directory_of_header<'h>(&self, header: &'h Header) -> &'h Directory {
        header.directory.get_or_init(|| self.directory_of(&header.path))
    }

    /// Whether the project of `directory` has a whole copy of the library `api`.
    pub(crate) fn has_bundle(&self, api: Api, directory: &Directory, include: &[PathBuf]) -> bool {
        let is_found = |&(_, mark): &(Api, &str)| {
            self.find(directory, (&mark.into(), true), include).is_some()
        };
        BUNDLED.iter().find(|(library, _)| *library == api).is_some_and(is_found)
    }

    /// The header that `#include` of `name` means in `directory`.
    pub(crate) fn find(
        &self,
        directory: &Directory,
        (name, is_quoted): (&Arc<str>, bool),
        include: &[PathBuf],
    ) -> Option<Arc<Header>> {
        let loader = self.loader.as_deref()?;
        let read = |place: &PathBuf| self.read(loader, normal(&place.join(&**name)));
        if !include.is_empty() {
            let beside = directory.search.iter().take(usize::from(is_quoted));
            if let Some(header) = beside.chain(include).find_map(read) {
                return Some(header);
            }
        }
        directory.found.get(&(name.clone(), is_quoted), || {
            // `<vector>` and its like are never the project's.
            if !is_quoted && !name.contains(['.', '/']) {
                return None;
            }
            let nearest = |root| self.nearest(loader, (root, directory), name);
            let anywhere = || self.read(loader, directory.roots.iter().find_map(nearest)?);
            directory.search.iter().find_map(read).or_else(|| is_quoted.then(anywhere)?)
        })
    }

    /// The header that the fragment at `path` is part of, as `sort.inl` is of `sort.h`, and the number
    /// of its items before the `#include`. It has the same stem, and is in that directory or above it.
    pub(crate) fn owner_of(
        &self,
        path: &Path,
        include: &[PathBuf],
    ) -> Option<(Arc<Header>, usize)> {
        let (loader, name) = (self.loader.as_deref()?, path.file_name()?);
        let namesakes = (path.ancestors().skip(1).take(2)).flat_map(|directory| {
            ["h", "hpp", "cuh"].map(|it| directory.join(name).with_extension(it))
        });
        namesakes.filter(|it| it != path).find_map(|owner| {
            let owner = self.read(loader, owner)?;
            let count = owner.outline.items.iter().position(|(_, item)| {
                let Item::Include { name, is_quoted } = item else { return false };
                let found =
                    self.find(self.directory_of_header(&owner), (name, *is_quoted), include);
                found.is_some_and(|it| it.path == path)
            })?;
            Some((owner, count))
        })
    }

    /// The file under `root` that ends in `name` and is nearest to `directory`.
    fn nearest(
        &self,
        loader: &dyn Loader,
        (root, directory): (&PathBuf, &Directory),
        name: &str,
    ) -> Option<PathBuf> {
        let listing = self.listings.get(root, || {
            let mut listing = FxHashMap::<PathBuf, Vec<PathBuf>>::default();
            for path in loader.files_under(root) {
                listing.entry(path.file_name().unwrap_or_default().into()).or_default().push(path);
            }
            Arc::new(listing)
        });
        let shared = |path: &Path| {
            path.components()
                .zip(directory.search[0].components())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let namesakes = listing.get(Path::new(Path::new(name).file_name()?))?;
        namesakes.iter().filter(|it| it.ends_with(name)).max_by_key(|it| (shared(it), *it)).cloned()
    }

    fn read(&self, loader: &dyn Loader, path: PathBuf) -> Option<Arc<Header>> {
        self.files.get(path.as_os_str(), || {
            let text = loader.read(&path).filter(|text| text.len() <= crate::checker::MAX_LEN)?;
            // Only names and directives are wanted, and they are the same in every dialect of C.
            let outline = Outline::of_header(&Code::new(&text, Language::Cuda.into()));
            let is_vendors = is_vendors(&path, &text);
            Some(Arc::new(Header {
                path: path.clone(),
                outline,
                is_vendors,
                directory: OnceLock::new(),
            }))
        })
    }
}

/// Headers and their directories refer to each other.
impl Drop for Headers {
    fn drop(&mut self) {
        self.directories.take().for_each(|directory| drop(directory.found.take()));
    }
}

/// Whether `api` is a library that projects bundle.
pub(crate) fn is_bundled(api: Api) -> bool {
    BUNDLED.iter().any(|&(library, _)| library == api)
}

/// Whether the file at `path` is a copy of a header that the catalog was read from.
pub(crate) fn is_vendors(path: &Path, text: &[u8]) -> bool {
    let parts: Vec<&str> = path.iter().rev().take(4).map_while(|part| part.to_str()).collect();
    let mut name = String::new();
    parts.iter().any(|part| {
        name = if name.is_empty() { (*part).into() } else { format!("{part}/{name}") };
        catalog::named(&name).any(|entry| {
            let mentions = |words: &str| memchr::memmem::find(text, words.as_bytes()).is_some();
            // Projects have a `cuda.h` or an `mma.h` of their own.
            let is_distinctive = name.contains('/') && !name.starts_with("cuda/")
                || name.starts_with("cu") && name != "cuda.h"
                || entry.api == Api::OpenShmem;
            entry.kind == Kind::Header
                && (is_distinctive
                    || ["NOTICE TO LICENSEE", "NOTICE TO USER", "define CUDA_VERSION"]
                        .into_iter()
                        .any(mentions))
        })
    })
}

/// `path` without `.` and `..`, so that one file has one name.
pub(crate) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}

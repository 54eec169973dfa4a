//! What a project's other files say about one of them. Each answer is worked out on first use.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use memchr::{memchr2, memmem, memrchr2};
use rustc_hash::{FxHashMap, FxHashSet};
use warplight_syntax::Language;

use super::{BuildHabits, Header, Headers};
use crate::memo::Memo;
use crate::preprocessor::Item;

/// The most steps that are taken from a header towards the sources that include it.
const MAX_STEPS: usize = 1024;
const MAX_CHAIN_LEN: usize = 64;

/// The files under one directory.
pub struct Project {
    /// In order.
    pub files: Vec<PathBuf>,
    by_name: FxHashMap<OsString, Vec<usize>>,
    includes: OnceLock<Includes>,
    declared: Memo<String, bool>,
    habits: OnceLock<BuildHabits>,
}

/// Who may include whom, by a scan that is much quicker than lexing.
struct Includes {
    /// The files that are C-family code by their names, or that such a file may include.
    code: Vec<usize>,
    /// For each file name, the files with an `#include` that ends in it.
    includers: FxHashMap<OsString, Vec<usize>>,
}

/// One `#include`: the file that has it, and its index among that file's items.
#[derive(Clone)]
pub struct Inclusion {
    pub includer: Arc<Header>,
    pub item: usize,
}

impl Project {
    pub fn new(mut files: Vec<PathBuf>) -> Self {
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let mut by_name = FxHashMap::<OsString, Vec<usize>>::default();
        for (index, path) in files.iter().enumerate() {
            by_name.entry(path.file_name().unwrap_or_default().into()).or_default().push(index);
        }
        let (includes, habits) = (OnceLock::new(), OnceLock::new());
        Self { files, by_name, includes, declared: Memo::default(), habits }
    }

    pub fn named(&self, name: &OsStr) -> impl Iterator<Item = &PathBuf> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.files[index])
    }

    pub fn habits(&self, headers: &Headers) -> BuildHabits {
        *self.habits.get_or_init(|| BuildHabits::read(&self.files, headers))
    }

    /// Whether any of its own files declares `name`, which is a word of the catalog's.
    pub fn declares(&self, name: &str, headers: &Headers) -> bool {
        self.declared.get(name, || {
            let mut files = self.includes(headers).code.iter().map(|&index| &self.files[index]);
            files.any(|path| {
                let text = headers.text(path).unwrap_or_default();
                memmem::find(&text, name.as_bytes()).is_some()
                    && (headers.read(path.clone()))
                        .is_some_and(|header| !header.is_vendors && header.outline.declares(name))
            })
        })
    }

    /// Every `#include` of the file at `path`, those in sources first.
    pub fn inclusions_of<'p>(
        &'p self,
        path: PathBuf,
        headers: &'p Headers,
        include: &'p [PathBuf],
    ) -> impl Iterator<Item = Inclusion> + 'p {
        let name = path.file_name().unwrap_or_default();
        let includers = self.includes(headers).includers.get(name).into_iter().flatten();
        let includers = includers.filter_map(|&index| headers.read(self.files[index].clone()));
        includers.flat_map(move |includer| {
            let directory = headers.directory_of_header(&includer);
            let is_of_path = |item: &Item| {
                let Item::Include(wanted) = item else { return false };
                Path::new(&*wanted.name).file_name() == path.file_name()
                    && match headers.find(directory, wanted, include) {
                        Some(found) => found.path == path,
                        None => path.ends_with(&*wanted.name),
                    }
            };
            let items = includer.outline.items.iter().enumerate();
            let items = items.filter(|(_, (_, item))| is_of_path(item));
            Vec::from_iter(items.map(|(item, _)| Inclusion { includer: includer.clone(), item }))
        })
    }

    /// Gives `visit` each chain of `#include`s that leads to the header at `path`, outermost first,
    /// until it returns `false`. Returns whether it was given all of them.
    pub fn visit_chains(
        &self,
        path: &Path,
        headers: &Headers,
        include: &[PathBuf],
        mut visit: impl FnMut(&[Inclusion]) -> bool,
    ) -> bool {
        let inclusions_of = |path: &Path| self.inclusions_of(path.into(), headers, include);
        let mut chain: Vec<Inclusion> = Vec::new();
        // For the header and each link of the chain: its other includers, and whether it had any.
        let mut pending = vec![(inclusions_of(path), false)];
        for _ in 0..MAX_STEPS {
            let Some((others, is_included)) = pending.last_mut() else { return true };
            let is_new = |link: &Inclusion| {
                link.includer.path != path
                    && !chain.iter().any(|inner| Arc::ptr_eq(&inner.includer, &link.includer))
            };
            let is_top = chain.len() == MAX_CHAIN_LEN
                || chain.first().is_some_and(|link| is_source(&link.includer.path));
            if let Some(link) = (!is_top).then(|| others.find(is_new)).flatten() {
                *is_included = true;
                pending.push((inclusions_of(&link.includer.path), false));
                chain.insert(0, link);
                continue;
            }
            if !*is_included && !chain.is_empty() && !visit(&chain) {
                return false;
            }
            pending.pop();
            chain.drain(..chain.len().min(1));
        }
        false
    }

    fn includes(&self, headers: &Headers) -> &Includes {
        self.includes.get_or_init(|| {
            let is_code = |&index: &usize| {
                let language = warplight_syntax::detect(Some(&self.files[index]), b"");
                !matches!(language, Language::Text | Language::Python | Language::Ptx)
            };
            let mut code: Vec<usize> = (0..self.files.len()).filter(is_code).collect();
            code.sort_by_key(|&index| !is_source(&self.files[index]));
            let mut seen = FxHashSet::from_iter(code.iter().copied());
            let mut includers = FxHashMap::<OsString, Vec<usize>>::default();
            let mut next = 0;
            while let Some(&index) = code.get(next) {
                next += 1;
                for name in included_names(&headers.text(&self.files[index]).unwrap_or_default()) {
                    let Some((name, namesakes)) = self.by_name.get_key_value(name) else {
                        continue;
                    };
                    if !includers.contains_key(name) {
                        code.extend(namesakes.iter().filter(|&&namesake| seen.insert(namesake)));
                        includers.insert(name.clone(), Vec::new());
                    }
                    let known = includers.get_mut(name).expect("it was just inserted");
                    known.extend((known.last() != Some(&index)).then_some(index));
                }
            }
            Includes { code, includers }
        })
    }
}

/// Whether a compiler is given the file at `path` itself, rather than through `#include`.
pub fn is_source(path: &Path) -> bool {
    let sources = ["cu", "hip", "cl", "c", "cpp", "cc", "cxx", "c++", "cp", "mm", "cppm", "ixx"];
    warplight_syntax::extension(path).is_some_and(|extension| sources.contains(&&*extension))
}

/// The file name at the end of each line of `text` that looks like an `#include`.
fn included_names(text: &[u8]) -> impl Iterator<Item = &OsStr> {
    const MAX_LINE_LEN: usize = 1024;
    memmem::find_iter(text, b"include").filter_map(|at| {
        let before = &text[at.saturating_sub(MAX_LINE_LEN)..at];
        let before = &before[memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)..];
        before.trim_ascii_end().ends_with(b"#").then_some(())?;
        let line = &text[at..text.len().min(at + MAX_LINE_LEN)];
        let line = &line[..memchr2(b'\n', b'\r', line).unwrap_or(line.len())];
        let path = line.split(|byte| b"\"<>()".contains(byte)).nth(1)?;
        let name = path.rsplit(|byte| b"/\\".contains(byte)).next()?;
        Some(str::from_utf8(name).ok()?.as_ref())
    })
}

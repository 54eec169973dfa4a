//! The files under one directory, with indexes that are made by scans much quicker than lexing.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::{memchr2, memmem, memrchr2};
use rustc_hash::{FxHashMap, FxHashSet};
use warplight_syntax::Language;

use super::habits::{BuildHabits, describes_build};
use crate::code::is_source;
use crate::memo::Memo;
use crate::words::{WordFilter, WordHash};

/// Gives the text of a file, or nothing if it cannot be read.
pub type Read<'r> = &'r dyn Fn(&Path) -> Vec<u8>;

pub struct Project {
    /// In order.
    pub files: Vec<PathBuf>,
    by_name: FxHashMap<OsString, Vec<usize>>,
    includes: OnceLock<Includes>,
    /// One for each file of `code`.
    words: OnceLock<Vec<WordFilter>>,
    build_words: OnceLock<WordFilter>,
    defined: Memo<String, bool>,
    habits: OnceLock<BuildHabits>,
}

/// Who may include whom.
struct Includes {
    /// The files that are C-family code by their names, or that such a file may include. Sources
    /// come first.
    code: Vec<usize>,
    /// For each file name, the files with an `#include` that ends in it.
    includers: FxHashMap<OsString, Vec<usize>>,
}

impl Project {
    pub fn new(mut files: Vec<PathBuf>) -> Self {
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let mut by_name = FxHashMap::<OsString, Vec<usize>>::default();
        for (index, path) in files.iter().enumerate() {
            by_name.entry(path.file_name().unwrap_or_default().into()).or_default().push(index);
        }
        let (includes, words, build_words, defined, habits) = Default::default();
        Self { files, by_name, includes, words, build_words, defined, habits }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.binary_search_by(|file| file.as_os_str().cmp(path.as_os_str())).is_ok()
    }

    /// The file called `name` that `fits`, and shares the most directories with `directory`.
    pub fn nearest(
        &self,
        name: &OsStr,
        directory: &Path,
        fits: impl Fn(&PathBuf) -> bool,
    ) -> Option<&PathBuf> {
        let (namesakes, inside) = (self.by_name.get(name)?, directory.join(""));
        // In a sorted list, those that share the most with a path are next to where it would be.
        let place =
            namesakes.partition_point(|&index| self.files[index].as_os_str() < inside.as_os_str());
        let (before, after) = namesakes.split_at(place);
        let file = |&index: &usize| Some(&self.files[index]).filter(|path| fits(path));
        let shared = |path: &&PathBuf| {
            path.components().zip(directory.components()).take_while(|(a, b)| a == b).count()
        };
        before
            .iter()
            .rev()
            .find_map(file)
            .into_iter()
            .chain(after.iter().find_map(file))
            .max_by_key(shared)
    }

    pub fn habits(&self, read: Read) -> BuildHabits {
        *self.habits.get_or_init(|| BuildHabits::read(&self.files, read))
    }

    /// The files with an `#include` that ends in `name`.
    pub fn includers_of(
        &self,
        name: &OsStr,
        read: Read,
    ) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.includes(read)
            .includers
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &self.files[index])
    }

    /// Its C-family files.
    pub fn code(&self, read: Read) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.includes(read).code.iter().map(|&index| &self.files[index])
    }

    /// Those of its C-family files that may have `word`.
    pub fn mentioning(&self, word: &[u8], read: Read) -> impl Iterator<Item = &PathBuf> + use<'_> {
        let filters = self
            .words
            .get_or_init(|| self.code(read).map(|path| WordFilter::new(&read(path))).collect());
        let word = WordHash::of(word);
        self.code(read)
            .zip(filters)
            .filter_map(move |(path, filter)| filter.may_have(word).then_some(path))
    }

    /// Whether its code defines the macro `name`, or its build files or scripts have that word.
    pub fn may_define(&self, name: &str, read: Read) -> bool {
        let is_script = |path: &Path| {
            path.extension().is_some_and(|it| it == "sh" || it == "py" || it == "yml")
        };
        let in_build = |word: &str| {
            let words = self.build_words.get_or_init(|| {
                let files =
                    self.files.iter().filter(|path| describes_build(path) || is_script(path));
                WordFilter::new(&files.map(|path| read(path)).collect::<Vec<_>>().join(&b'\n'))
            });
            words.may_have(WordHash::of(word.as_bytes()))
        };
        let defines = |path: &PathBuf| {
            let text = read(path);
            // A template for CMake has `#cmakedefine`, and one for Autoconf has `#undef`.
            let mut before = memmem::find_iter(&text, name).map(|at| text[..at].trim_ascii_end());
            before.any(|before| before.ends_with(b"define") || before.ends_with(b"undef"))
        };
        self.defined.get(name, || {
            in_build(name)
                || in_build(&format!("D{name}"))
                || self.mentioning(name.as_bytes(), read).any(defines)
        })
    }

    /// Brings its indexes up to date with the new `text` of the file at `path`.
    pub fn reread(&mut self, path: &Path, text: &[u8]) {
        let place = self.files.binary_search_by(|file| file.as_os_str().cmp(path.as_os_str()));
        let Ok(index) = place else { return };
        self.defined = Memo::default();
        let includes = self.includes.get();
        let place = includes.and_then(|it| it.code.iter().position(|&code| code == index));
        let Some((includes, place)) = includes.zip(place) else {
            return (self.build_words, self.habits) = Default::default();
        };
        let old = includes.includers.iter().filter(|(_, includers)| includers.contains(&index));
        let old: FxHashSet<&OsStr> = old.map(|(name, _)| &**name).collect();
        if old != included_names(text).filter(|&name| self.by_name.contains_key(name)).collect() {
            (self.includes, self.words) = Default::default();
        } else if let Some(words) = self.words.get_mut() {
            words[place] = WordFilter::new(text);
        }
    }

    fn includes(&self, read: Read) -> &Includes {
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
                for name in included_names(&read(&self.files[index])) {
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

//! A language, as much of it as a syntax file can say.

mod base;
mod text;

use std::collections::HashSet;

pub use base::Base;
pub(crate) use text::capitalised;
pub use text::{GroupName, Id, Scope, Title, Word};
use warplight_syntax::Class;

use crate::Pack;

/// A language: its words, and how to tell them from comments and strings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Its name in file names and settings.
    pub id: Id,
    /// Its name for people.
    pub title: Title,
    /// The TextMate scope of a whole file.
    pub scope: Scope,
    /// The extensions of its files, without the dot.
    pub extensions: Vec<Word>,
    /// The language that it adds words to.
    pub base: Option<Base>,
    /// Its words. Where a word fits two groups, the earlier one has it.
    pub groups: Vec<Group>,
    /// Its comments and strings, including those that it has from its base.
    pub delimiters: Delimiters,
    /// What it has that is no list of words.
    pub features: Features,
    /// What its users type, commonest first, if that was measured. Operators count too.
    pub commonest: Vec<Word>,
}

/// Words that look and behave alike.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The name by which users colour it. Groups that differ only in where they count share one.
    pub name: GroupName,
    /// What its words are.
    pub class: Class,
    /// Its TextMate scope, without the language, where that says more than its class does.
    pub scope: Option<Scope>,
    /// Whether its words are deprecated or removed.
    pub deprecated: bool,
    /// Where its words count.
    pub usage: Usage,
    /// Whether its words count in any letter case.
    pub ignore_case: bool,
    /// The words, sorted and distinct.
    pub words: Vec<Word>,
}

/// Where a word counts, comments and strings aside.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// Wherever it stands, and in any C or C++ file too: `cudaMalloc`.
    Unmistakable,
    /// Wherever it stands: `__global__`.
    Anywhere,
    /// Not after `.` or `->`: `float4`.
    Ordinary,
    /// As [`Usage::Ordinary`], and only before `(` or a template's `<`: `dot`.
    Called,
    /// Only inside `__attribute__((...))`.
    Attribute,
    /// Only after one of these namespaces, such as `cub` or `cuda::std`, and `::`.
    Qualified(Vec<Word>),
    /// Only as the first word of a statement, after any label and guard: PTX's `add`.
    Opcode,
    /// Only joined to the word before it: PTX's `.weak`, which elsewhere is a directive.
    Suffix,
}

/// What opens and closes comments and strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delimiters {
    /// What opens a comment that ends with its line.
    pub line_comments: Vec<Word>,
    /// What opens and what closes a comment that may span lines.
    pub block_comments: Vec<(Word, Word)>,
    /// The kinds of string and character literal.
    pub strings: Vec<Quote>,
}

/// One kind of string. It ends with its line, if not before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// What opens it.
    pub open: Word,
    /// What closes it.
    pub close: Word,
    /// What takes the meaning from the character after it.
    pub escape: Option<Word>,
}

/// Constructs that a writer must know how to match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// Kernel launches: `<<<grid, block>>>`.
    pub launches: bool,
    /// Vector components: `.xyzw`, `.s01`, `.lo`.
    pub swizzles: bool,
    /// Strings in `asm(...)` are in the exported vocabulary that has [`Features::ptx`].
    pub inline_ptx: bool,
    /// PTX's statements: `%registers`, `labels:`, `@guards` and `0f3F800000`.
    pub ptx: bool,
    /// The C preprocessor's directives.
    pub preprocessor: bool,
}

impl Vocabulary {
    /// A language with a name and nothing else.
    pub fn new(name: &str) -> Self {
        let id = Id::new(name);
        Self {
            title: Title::new(name),
            scope: Scope::new(&format!("source.{id}")),
            id,
            extensions: Vec::new(),
            base: None,
            groups: Vec::new(),
            delimiters: Delimiters::default(),
            features: Features::default(),
            commonest: Vec::new(),
        }
    }

    /// Makes this an extension of `base`, with its comments, strings and preprocessor.
    #[must_use]
    pub fn based_on(mut self, base: Base) -> Self {
        self.base = Some(base);
        self.delimiters = Base::delimiters();
        self.features.preprocessor = true;
        self
    }

    /// The groups for a format that cannot load another language: its own, then its base's
    /// keywords. A word is only in the first group that has it, [`Usage::Qualified`] ones aside.
    pub fn standalone_groups(&self) -> Vec<Group> {
        let mut groups = self.groups.clone();
        groups.extend(self.base.iter().flat_map(|base| base.keywords()));
        if self.features.preprocessor {
            groups.push(Base::directives());
        }
        let mut seen = HashSet::new();
        for group in groups.iter_mut().filter(|group| !matches!(group.usage, Usage::Qualified(_))) {
            group.words.retain(|word| seen.insert(word.clone()));
        }
        groups.retain(|group| !group.words.is_empty());
        groups
    }

    /// The extensions that mean nothing special in a file pattern. `pack` is told of the others.
    pub(crate) fn plain_extensions(&self, pack: &mut Pack) -> Vec<&str> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_+-.".contains(&byte);
        let extensions = self.extensions.iter().map(AsRef::as_ref);
        let (plain, others): (Vec<&str>, _) = extensions.partition(|it| it.bytes().all(is_plain));
        pack.lose_words(self, others, "a file extension holds only letters, digits and `_+-.`");
        plain
    }

    /// The groups of `vocabularies` that count in any C or C++ file, each once.
    pub fn unmistakable_groups(vocabularies: &[Self]) -> Vec<&Group> {
        let mut groups = Vec::new();
        for group in vocabularies.iter().flat_map(|vocabulary| &vocabulary.groups) {
            if group.usage == Usage::Unmistakable && !groups.contains(&group) {
                groups.push(group);
            }
        }
        groups
    }
}

impl Group {
    /// A group of current, case-sensitive words that count anywhere.
    pub fn new(name: &str, class: Class, words: impl IntoIterator<Item = Word>) -> Self {
        let mut words: Vec<Word> = words.into_iter().collect();
        words.sort();
        words.dedup();
        Self {
            name: GroupName::new(name),
            class,
            scope: None,
            deprecated: false,
            usage: Usage::Anywhere,
            ignore_case: false,
            words,
        }
    }
}

impl Quote {
    /// A string between `open` and `close`.
    pub fn new(open: Word, close: Word, escape: Option<Word>) -> Self {
        Self { open, close, escape }
    }
}

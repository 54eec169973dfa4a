//! Reading syntax files into the model.
//!
//! A reader executes nothing. What the model cannot hold becomes an [`Omission`] with its line.
//! Time and memory are bounded by the [`limits`], whatever the file.

pub(crate) mod collector;
pub(crate) mod cursor;
pub(crate) mod expression;
pub(crate) mod tree;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use warplight_text::Source;

use self::tree::Tree;
use crate::formats::{monkeytype, textmate, textpad, vim};
use crate::{GENERATED, Group, Vocabulary, Word};

/// How much a reader takes on.
pub mod limits {
    /// The bytes in a file, and in all that it loads.
    pub const FILE_LEN: usize = 16 << 20;
    /// The words in a file, counting repeats.
    pub const WORDS: usize = 500_000;
    /// The words that one pattern stands for. A larger one is left out and reported.
    pub const WORDS_PER_PATTERN: usize = 100_000;
    /// The ways in which classes and repetitions may spell one part of a pattern. With more, as in
    /// `\d{4}`, it describes literals rather than listing words, and is left out and reported.
    pub const SPELLINGS: usize = 2_000;
    /// The parts of patterns that are expanded in a file. A capture's count again for each capture
    /// around it.
    pub const PATTERN_PARTS: usize = 8_000_000;
    /// The commands of a Vim file that are left out.
    pub const SKIPPED_COMMANDS: usize = 100_000;
    /// The depth of groups in a pattern, and of elements in XML. JSON may be twice as deep.
    pub const NESTING: usize = 256;
    /// The other files that a Vim file loads.
    pub const LOADED_FILES: usize = 64;
}

/// What was read from a syntax file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The language. No word is in two of its groups.
    pub vocabulary: Vocabulary,
    /// Each of its words, in the order of the file.
    pub mentions: Vec<Mention>,
    /// What the vocabulary lacks, in the order of the file.
    pub omissions: Vec<Omission>,
    /// Whether the file is one of our own, in which one mark means deprecated or removed.
    pub(crate) is_generated: bool,
}

/// A line of the file that was read, or of one that it loads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// For a loaded file, its path from the first one's directory.
    pub file: Option<Arc<str>>,
    /// The line, counted from 1.
    pub line: usize,
}

/// The definition that gives a word its colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The word.
    pub word: Word,
    /// Where it is defined.
    pub place: Place,
    /// Whether the file says what kind of word it is. Otherwise its group's class is a guess.
    pub is_classed: bool,
    /// Whether the file colours it only inside some other item, as Vim's `contained` does.
    pub is_contained: bool,
    group: usize,
}

/// Something in a file that was not carried over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Omission {
    /// Where it is.
    pub place: Place,
    /// What it is. This may quote the file, so make it inert before printing it.
    pub message: String,
}

/// Why a file is not read at all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportError {
    /// The line at fault, unless the whole file is.
    pub line: Option<usize>,
    /// The cause. This may quote the file, so make it inert before printing it.
    pub message: String,
}

/// Gives the contents of a file that a Vim file loads, by its path from that file's directory. The
/// path ends in `.vim` and never leads outside.
pub type Loader<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// Reads a Vim syntax file, a TextMate grammar, a TextPad `.syn` file or a Monkeytype list.
///
/// `path` helps to tell the format, and names the language if the file does not.
pub fn import(path: &Path, file: &[u8], load: Loader) -> Result<Import, ImportError> {
    let text = decode(file)?;
    let import = read_any(path, &text, load)?;
    Ok(Import { is_generated: text.contains(GENERATED), ..import })
}

fn read_any(path: &Path, text: &str, load: Loader) -> Result<Import, ImportError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or_default();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let start = text.trim_start();
    match &*extension {
        _ if start.is_empty() => Err(ImportError::whole("the file is empty")),
        "vim" => vim::read(stem, text, load),
        "syn" => textpad::read(stem, text),
        _ if start.starts_with('<') => textmate::read(stem, &Tree::from_plist(text)?),
        _ if start.starts_with(['{', '/']) || extension == "json" => {
            let tree = Tree::from_json(text)?;
            match tree.get("words") {
                Some(_) => monkeytype::read(stem, &tree),
                None => textmate::read(stem, &tree),
            }
        }
        _ if vim::looks_like(text) => vim::read(stem, text, load),
        _ if textpad::looks_like(text) => textpad::read(stem, text),
        _ => Err(ImportError::whole(
            "not a Vim syntax file, a TextMate grammar in XML or JSON, a TextPad .syn file or a \
             Monkeytype list",
        )),
    }
}

/// The characters of `file`, with a line feed for every line end.
pub(crate) fn decode(file: &[u8]) -> Result<String, ImportError> {
    if file.len() > limits::FILE_LEN {
        return Err(ImportError::too_large());
    } else if file.starts_with(b"bplist") {
        return Err(ImportError::whole("a binary property list; run `plutil -convert xml1` on it"));
    }
    let source = Source::new(file).map_err(ImportError::whole)?;
    let text = source.text();
    // DOS editors close a file with Ctrl-Z.
    let text = text.trim_end_matches(['\x1a', '\0']);
    // Among line feeds, a lone carriage return is a character in some pattern.
    let line_end = if text.trim_end().contains('\n') { "\r\n" } else { "\r" };
    Ok(text.replace(line_end, "\n"))
}

impl Import {
    /// The group that has the word of `mention`.
    pub fn group_of(&self, mention: &Mention) -> &Group {
        &self.vocabulary.groups[mention.group]
    }
}

impl Place {
    pub(crate) fn at(line: usize) -> Self {
        Self { file: None, line }
    }
}

impl ImportError {
    pub(crate) fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), message: message.to_string() }
    }

    pub(crate) fn whole(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }

    /// The file has more than `limit` of `things` by `place`.
    pub(crate) fn too_many(place: &Place, limit: usize, things: &str) -> Self {
        let message = format!("the file passes the limit of {limit} {things}");
        Self { line: place.file.is_none().then_some(place.line), message }
    }

    pub(crate) fn too_large() -> Self {
        Self::whole(format!("the file is larger than the limit of {} MiB", limits::FILE_LEN >> 20))
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ImportError {}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 48;
    let text = text.trim_start();
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{}`", text.trim_end()),
    }
}

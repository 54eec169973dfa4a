//! A word that completion offers.

use std::borrow::Cow;
use std::ops::Range;

use warplight_catalog::{Entry, Kind};

use crate::item::ItemKind;

/// The most offers in one answer. An editor asks again as the word grows.
pub const MAX_OFFERS: usize = 1000;

/// The words that may take the place of what is being typed.
#[derive(Clone, Debug)]
pub struct Completions {
    /// The bytes that are typed so far.
    pub span: Range<usize>,
    /// The likeliest first.
    pub offers: Vec<Offer>,
    /// Whether a longer word may get some that are not here.
    pub may_grow: bool,
}

/// One word.
#[derive(Clone, Debug)]
pub struct Offer {
    /// The word.
    pub label: Cow<'static, str>,
    /// What it stands for.
    pub kind: ItemKind,
    /// The API that has it, or the project's declaration of it.
    pub detail: Option<String>,
    /// The project's comment on it.
    pub comment: Option<String>,
    /// Whether the target deprecates it or no longer has it.
    pub is_obsolete: bool,
    pub(super) entry: Option<Entry>,
    /// The lower, the likelier.
    pub(super) rank: u8,
}

impl Offer {
    pub(super) fn new(label: impl Into<Cow<'static, str>>, kind: ItemKind) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: None,
            comment: None,
            entry: None,
            is_obsolete: false,
            rank: 0,
        }
    }

    /// For a word of the catalog's, what tells it from others of its spelling.
    pub fn key(&self) -> Option<String> {
        self.entry.as_ref().map(key_of)
    }
}

impl From<Entry> for Offer {
    fn from(entry: Entry) -> Self {
        let kind = match entry.kind {
            Kind::Function => ItemKind::Function,
            Kind::Type => ItemKind::Type,
            Kind::Constant | Kind::Target => ItemKind::Constant,
            Kind::Variable | Kind::Register => ItemKind::Variable,
            Kind::Namespace => ItemKind::Namespace,
            Kind::Field => ItemKind::Field,
            Kind::Header => ItemKind::Header,
            _ => ItemKind::Keyword,
        };
        let offer = Self::new(entry.name, kind);
        Self {
            is_obsolete: entry.is_obsolete(),
            detail: Some(entry.api.to_string()),
            entry: Some(entry),
            ..offer
        }
    }
}

pub fn key_of(entry: &Entry) -> String {
    format!("{} {} {}", entry.api, entry.kind, entry.scope.unwrap_or_default())
}

/// Whether `label` begins with `typed`, in any letter case and with or without its underscores.
pub fn matches(label: &str, typed: &str) -> bool {
    let begins =
        |label: &str| label.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    begins(label) || begins(label.trim_start_matches(['_', '%', '$']))
}

/// The start of the run of `is_part` characters that ends at `offset`.
pub fn word_start(source: &str, offset: usize, is_part: impl Fn(char) -> bool) -> usize {
    source[..offset].trim_end_matches(is_part).len()
}

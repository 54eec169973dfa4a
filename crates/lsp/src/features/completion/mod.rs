//! Completion: the names that fit the place and the target, with the obsolete ones marked and last.

mod c;
mod ptx;

use std::borrow::Cow;
use std::ops::Range;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTag, CompletionItemTextEdit, CompletionList,
    Documentation, TextEdit,
};
use warplight_catalog::{self as catalog, Entry, Kind};
use warplight_explain::{Article, Subject};
use warplight_syntax::Language;

use crate::client::{Client, markup};
use crate::code::is_c_family;
use crate::document::Document;

/// The most items in one answer. The client asks again as the word grows.
const MAX_ITEMS: usize = 1000;

pub const TRIGGERS: [&str; 5] = [".", ":", ">", "%", "<"];

/// The offers for the text at `span`.
struct Offers {
    span: Range<usize>,
    offers: Vec<Offer>,
    /// Whether a longer word may get some that are not here.
    may_grow: bool,
}

struct Offer {
    label: Cow<'static, str>,
    kind: CompletionItemKind,
    entry: Option<Entry>,
    is_obsolete: bool,
    /// The lower, the likelier.
    rank: u8,
}

impl Offer {
    fn new(label: impl Into<Cow<'static, str>>, kind: CompletionItemKind) -> Self {
        Self { label: label.into(), kind, entry: None, is_obsolete: false, rank: 0 }
    }
}

impl From<Entry> for Offer {
    fn from(entry: Entry) -> Self {
        let kind = match entry.kind {
            Kind::Function => CompletionItemKind::Function,
            Kind::Type => CompletionItemKind::Struct,
            Kind::Constant | Kind::Target => CompletionItemKind::Constant,
            Kind::Variable | Kind::Register => CompletionItemKind::Variable,
            Kind::Namespace => CompletionItemKind::Module,
            Kind::Field => CompletionItemKind::Field,
            Kind::Header => CompletionItemKind::File,
            _ => CompletionItemKind::Keyword,
        };
        let offer = Self::new(entry.name, kind);
        Self { is_obsolete: entry.is_obsolete(), entry: Some(entry), ..offer }
    }
}

pub fn complete(document: &Document, offset: usize, client: &Client) -> Option<CompletionList> {
    let code = document.code();
    let Offers { span, mut offers, may_grow } =
        c::headers(document, offset).or_else(|| match code.language_at(offset)? {
            Language::Ptx => ptx::offers(document, offset),
            language if is_c_family(language) => c::offers(document, offset, language),
            _ => None,
        })?;
    let typed = &code.source[span.clone()];
    offers.retain(|offer| matches(&offer.label, typed));
    // Of a name's meanings, the first is the one that it would have here.
    offers.sort_by(|a, b| a.label.cmp(&b.label));
    offers.dedup_by(|a, b| a.label == b.label);
    offers.sort_by_key(|offer| (offer.is_obsolete, offer.rank, !offer.label.starts_with(typed)));

    let (range, is_incomplete) = (document.text.range(span), may_grow || offers.len() > MAX_ITEMS);
    #[expect(deprecated, reason = "clients that know no tags read the old flag")]
    let item = |(place, offer): (usize, Offer)| CompletionItem {
        kind: Some(match offer.kind {
            CompletionItemKind::Struct if !client.takes_newer_completion_kinds => {
                CompletionItemKind::Class
            }
            CompletionItemKind::Constant if !client.takes_newer_completion_kinds => {
                CompletionItemKind::Value
            }
            kind => kind,
        }),
        detail: offer.entry.as_ref().map(|entry| entry.api.to_string()),
        tags: (offer.is_obsolete && client.takes_completion_tags)
            .then(|| vec![CompletionItemTag::Deprecated]),
        deprecated: (offer.is_obsolete && client.takes_deprecated_flag).then_some(true),
        sort_text: Some(format!("{place:04}")),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range,
            new_text: offer.label.to_string(),
        })),
        data: offer.entry.as_ref().map(|entry| identity(entry).into()),
        label: offer.label.into_owned(),
        ..CompletionItem::default()
    };
    let items: Vec<_> = offers.into_iter().take(MAX_ITEMS).enumerate().map(item).collect();
    let list = CompletionList { is_incomplete, items, ..CompletionList::default() };
    (is_incomplete || !list.items.is_empty()).then_some(list)
}

/// Adds its article to the item that the user has selected.
pub fn resolve(mut item: CompletionItem, client: &Client) -> CompletionItem {
    let is_meant = |entry: &Entry| item.data.as_ref().is_some_and(|it| *it == identity(entry));
    if let Some(entry) = catalog::named(&item.label).find(is_meant) {
        let mut subjects = warplight_explain::lookup(entry.name).into_iter();
        let subject = subjects.find(|subject| subject.entries().first() == Some(&entry));
        let article = subject.as_ref().map_or_else(|| Article::from(&entry), Subject::article);
        item.documentation = Some(match client.completion_format.clone() {
            Some(format) => Documentation::MarkupContent(markup(&article, format)),
            None => Documentation::String(article.to_string()),
        });
    }
    item
}

/// What tells `entry` from others of its name.
fn identity(entry: &Entry) -> String {
    format!("{} {} {}", entry.api, entry.kind, entry.scope.unwrap_or_default())
}

/// Whether `label` begins with `typed`, in any letter case and with or without its underscores.
fn matches(label: &str, typed: &str) -> bool {
    let begins =
        |label: &str| label.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    begins(label) || begins(label.trim_start_matches(['_', '%', '$']))
}

/// The start of the run of `is_part` characters that ends at `offset`.
fn word_start(source: &str, offset: usize, is_part: impl Fn(char) -> bool) -> usize {
    source[..offset].trim_end_matches(is_part).len()
}

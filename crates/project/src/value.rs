//! TOML values that know their place, so that every complaint has a line.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Error;

/// The keys above the first table, which are easily put under it.
pub(crate) const TOP_KEYS: &[&str] = &["version", "syntax", "words", "languages", "check"];

/// A parsed file.
pub(crate) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    root: DeValue<'a>,
}

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub key: &'a str,
    value: &'a DeValue<'a>,
    offset: usize,
    document: &'a Document<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self, Error> {
        let root = DeTable::parse(text).map_err(|error| {
            Error::new(path, error.span().map(|span| line_at(text, span.start)), error.message())
        })?;
        Ok(Self { path, text, root: DeValue::Table(root.into_inner()) })
    }

    pub fn root(&self) -> Value<'_> {
        Value { key: "", value: &self.root, offset: 0, document: self }
    }
}

impl<'a> Value<'a> {
    /// An error on this value's line.
    pub fn error(self, message: impl ToString) -> Error {
        let Document { path, text, .. } = self.document;
        Error::new(path, Some(line_at(text, self.offset)), message)
    }

    /// The values of a table, in the order of the file.
    pub fn entries(self) -> Result<Vec<Self>, Error> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let entries = table.iter().map(|(key, value)| Self {
            key: key.get_ref(),
            value: value.get_ref(),
            offset: key.span().start,
            document: self.document,
        });
        let mut entries: Vec<Self> = entries.collect();
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    /// What a table has under `key`.
    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().ok()?.into_iter().find(|entry| entry.key == key)
    }

    /// Fails unless this is a table with no keys but `known` ones.
    pub fn allow_only(self, known: &[&str]) -> Result<(), Error> {
        let entries = self.entries()?;
        let Some(unknown) = entries.iter().find(|entry| !known.contains(&entry.key)) else {
            return Ok(());
        };
        let key = unknown.key;
        let place = if self.key.is_empty() { String::new() } else { format!(" in [{}]", self.key) };
        let advice = if !self.key.is_empty() && TOP_KEYS.contains(&key) {
            "it belongs above the first table".into()
        } else {
            advice(key, known)
        };
        Err(unknown.error(format!("unknown key `{key}`{place}; {advice}")))
    }

    pub fn string(self) -> Result<&'a str, Error> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn integer(self) -> Result<i64, Error> {
        let integer = self.value.as_integer();
        let integer = integer.and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok());
        integer.ok_or_else(|| self.expected("a whole number"))
    }

    pub fn boolean(self) -> Result<bool, Error> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// The strings of a list, each with its place. One string is a list of one.
    pub fn strings(self) -> Result<Vec<(&'a str, Self)>, Error> {
        let item = |item: &'a Spanned<DeValue<'a>>| Self {
            value: item.get_ref(),
            offset: item.span().start,
            ..self
        };
        let items = self.value.as_array().map_or(vec![self], |it| it.iter().map(item).collect());
        let string = |item: Self| item.string().map_err(|_| item.expected("a list of strings"));
        items.into_iter().map(|item| Ok((string(item)?, item))).collect()
    }

    fn expected(self, what: &str) -> Error {
        self.error(format!("`{}` must be {what}; found {}", self.key, self.value.type_str()))
    }
}

/// What to write in place of `word`, which is not one of the `known` ones.
pub(crate) fn advice(word: &str, known: &[&str]) -> String {
    let folded = word.to_lowercase();
    let overlaps = |it: &&str| word.len() > 2 && (it.starts_with(&folded) || folded.contains(it));
    let slip = warplight_catalog::nearest(word, known.iter().copied()).first().copied();
    match slip.or_else(|| known.iter().copied().find(overlaps)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of {}", known.join(", ")),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

//! One entry of the catalog, and its row in `data/<api>.tsv`.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::row::{self, cell};
use crate::{Api, ParseError, Since, Version};

/// The first line of every data file. The file's name gives the API; an empty cell is no fact.
pub const COLUMNS: &str =
    "name\tscope\tkind\tsince\tdeprecated\tremoved\tsuccessor\theader\tarchitectures\trequires";

/// The first line of every file in `data/summaries`.
pub const SUMMARY_COLUMNS: &str = "name\tscope\tsummary";

/// What one API says about one name.
///
/// `S` is `String` while the extraction builds an entry, and borrowed text everywhere else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<S = &'static str> {
    /// The name as it is typed, without its scope.
    pub name: S,
    /// The namespace or struct that holds the name, such as `nvcuda::wmma`.
    pub scope: Option<S>,
    /// The API that it belongs to.
    pub api: Api,
    /// What it names.
    pub kind: Kind,
    /// When it arrived. An extension that no core version holds has no such date.
    pub since: Option<Since>,
    /// When it was deprecated.
    pub deprecated: Option<Since>,
    /// The first release without it.
    pub removed: Option<Version>,
    /// What to use instead, once it is deprecated or removed.
    pub successor: Option<Successor<S>>,
    /// The header that users include to get it.
    pub header: Option<S>,
    /// The GPUs that have it, if not all do.
    pub architectures: Option<Architectures>,
    /// The extension, optional feature or single implementation that provides it, perhaps only in
    /// some versions. [`Entry::availability`] interprets it.
    pub requires: Option<S>,
}

impl<S> Entry<S> {
    /// An entry with no facts but these.
    #[doc(hidden)]
    pub fn new(api: Api, kind: Kind, name: impl Into<S>) -> Self {
        Self {
            name: name.into(),
            scope: None,
            api,
            kind,
            since: None,
            deprecated: None,
            removed: None,
            successor: None,
            header: None,
            architectures: None,
            requires: None,
        }
    }

    /// Whether the newest release deprecates it or no longer has it.
    pub fn is_obsolete(&self) -> bool {
        self.deprecated.is_some() || self.removed.is_some()
    }

    /// Reads a row of `api`'s data file. [`Display`] writes one.
    #[doc(hidden)]
    pub fn parse<'a>(api: Api, row: &'a str) -> Result<Self, ParseError>
    where
        S: From<&'a str>,
    {
        let malformed = || row::malformed(row, COLUMNS);
        let [name, scope, kind, since, deprecated, removed, successor, header, gpus, requires] =
            row::split(row).ok_or_else(malformed)?;
        Ok(Self {
            name: name.ok_or_else(malformed)?.into(),
            scope: scope.map(S::from),
            api,
            kind: kind.ok_or_else(malformed)?.parse()?,
            since: since.map(str::parse).transpose()?,
            deprecated: deprecated.map(str::parse).transpose()?,
            removed: removed.map(str::parse).transpose()?,
            successor: successor.map(Successor::parse).transpose()?,
            header: header.map(S::from),
            architectures: gpus.map(str::parse).transpose()?,
            requires: requires.map(S::from),
        })
    }
}

impl<S: AsRef<str>> Entry<S> {
    /// What tells entries apart, in the order in which they are kept.
    #[doc(hidden)]
    pub fn key(&self) -> (&str, Option<&str>, Api, Kind) {
        (self.name.as_ref(), self.scope.as_ref().map(S::as_ref), self.api, self.kind)
    }

    /// The name with its scope, as in `cudaDeviceProp::clockRate`.
    pub fn qualified_name(&self) -> String {
        match &self.scope {
            Some(scope) => format!("{}::{}", scope.as_ref(), self.name.as_ref()),
            None => self.name.as_ref().to_owned(),
        }
    }
}

impl<S: Display> Display for Entry<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = [
            self.name.to_string(),
            cell(&self.scope),
            self.kind.to_string(),
            cell(&self.since),
            cell(&self.deprecated),
            cell(&self.removed),
            cell(&self.successor),
            cell(&self.header),
            cell(&self.architectures),
            cell(&self.requires),
        ];
        row::write(f, &cells)
    }
}

crate::named_enum! {
    /// What an entry names.
    pub enum Kind as "kind" {
        /// A function, or a macro that is called like one.
        Function = "function",
        /// A type, in C or (`.f32`) in PTX.
        Type = "type",
        /// An enumerator, or a macro that stands for a value.
        Constant = "constant",
        /// A built-in variable such as `threadIdx`.
        Variable = "variable",
        /// A word that qualifies a declaration, such as `__global__` or `local`.
        Qualifier = "qualifier",
        /// A word that means something only inside `__attribute__((...))`.
        Attribute = "attribute",
        /// A word that the language adds to C's keywords or reserves.
        Keyword = "keyword",
        /// A C++ namespace.
        Namespace = "namespace",
        /// A member of the struct that is its scope.
        Field = "field",
        /// A header, named as in `#include`.
        Header = "header",
        /// The first word of a PTX opcode: `cp` in `cp.async.ca`.
        Instruction = "instruction",
        /// A later word of a PTX opcode, with its dot.
        Modifier = "modifier",
        /// A PTX directive, with its dot.
        Directive = "directive",
        /// A PTX special register, with its `%`.
        Register = "register",
        /// A PTX state space, with its dot.
        Space = "space",
        /// A word that PTX's `.target` takes.
        Target = "target",
    }
}

/// What to use instead of an obsolete name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Successor<S = &'static str> {
    /// A name that can be put in its place with no other change. Written `rename: NAME`.
    Rename(S),
    /// Advice for a change that only the author can make. Written `rewrite: ADVICE`.
    Rewrite(S),
    /// It is known that nothing replaces it. Written `none`.
    Nothing,
}

impl<S> Successor<S> {
    /// The name or the advice, if there is either.
    pub fn text(self) -> Option<S> {
        match self {
            Self::Rename(text) | Self::Rewrite(text) => Some(text),
            Self::Nothing => None,
        }
    }

    /// Reads what [`Display`] writes.
    #[doc(hidden)]
    pub fn parse<'a>(text: &'a str) -> Result<Self, ParseError>
    where
        S: From<&'a str>,
    {
        match text.split_once(": ") {
            Some(("rename", name)) => Ok(Self::Rename(name.into())),
            Some(("rewrite", advice)) => Ok(Self::Rewrite(advice.into())),
            None if text == "none" => Ok(Self::Nothing),
            _ => Err(ParseError::new("successor", text, "rename: NAME, rewrite: ADVICE or none")),
        }
    }
}

impl<S: Display> Display for Successor<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rename(name) => write!(f, "rename: {name}"),
            Self::Rewrite(advice) => write!(f, "rewrite: {advice}"),
            Self::Nothing => f.write_str("none"),
        }
    }
}

/// A half-open range of compute capabilities, written `sm_80..`, `..sm_70` or `sm_30..sm_70`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Architectures {
    /// The first that is in the range: 80 for `sm_80`.
    pub from: Option<u16>,
    /// The first that is past it.
    pub below: Option<u16>,
}

impl Architectures {
    /// Whether `sm_<capability>` is in the range.
    pub fn contains(self, capability: u16) -> bool {
        self.from.is_none_or(|from| from <= capability)
            && self.below.is_none_or(|below| capability < below)
    }
}

impl Display for Architectures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: Option<u16>| bound.map(|sm| format!("sm_{sm}")).unwrap_or_default();
        write!(f, "{}..{}", bound(self.from), bound(self.below))
    }
}

impl FromStr for Architectures {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let bound = |bound: &str| match bound {
            "" => Some(None),
            _ => bound.strip_prefix("sm_")?.parse().ok().map(Some),
        };
        text.split_once("..")
            .and_then(|(from, below)| Some(Self { from: bound(from)?, below: bound(below)? }))
            .ok_or_else(|| ParseError::new("architecture range", text, "sm_A..sm_B"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(row: &str) -> Result<Entry<&str>, ParseError> {
        Entry::parse(Api::CudaDevice, row)
    }

    #[test]
    fn rows_survive_a_round_trip() {
        for row in [
            "a\t\ttype",
            "a\tb::c\tfunction\t<=11.7\t12.0\t13.0\trewrite: use x: y\tx.h\t..sm_70\tfeature",
            "a\t\tconstant\t\t\t\tnone\t\tsm_80..",
        ] {
            assert_eq!(parse(row).unwrap().to_string(), row);
        }
    }

    #[test]
    fn a_bad_cell_is_named() {
        let error = parse("a\t\ttype\t12").unwrap_err();
        assert_eq!(error.to_string(), "`12` is not a valid version; expected MAJOR.MINOR");
        assert!(parse("a").is_err());
        assert!(parse("a\t\ttype\t\t\t\t\t\t\t\textra").is_err());
    }
}

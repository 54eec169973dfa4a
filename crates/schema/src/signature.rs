//! One form of a function, and its row in `data/signatures/<api>.tsv`.

use std::fmt::{self, Display};

use crate::row::{self, cell};
use crate::{Api, ParseError, Since, Version};

/// One overload of a function, over the releases in which it stays the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature<S = &'static str> {
    /// The name of its entry.
    pub name: S,
    /// The scope of its entry.
    pub scope: Option<S>,
    /// The API of its entry.
    pub api: Api,
    /// When this form arrived.
    pub since: Option<Since>,
    /// When this form was deprecated.
    pub deprecated: Option<Since>,
    /// The first release without this form.
    pub removed: Option<Version>,
    /// The declaration on one line, with default arguments but no attributes and no semicolon.
    pub declaration: S,
}

impl Signature {
    /// The first line of every file of signatures.
    #[doc(hidden)]
    pub const COLUMNS: &str = "name\tscope\tsince\tdeprecated\tremoved\tdeclaration";
}

impl<S> Signature<S> {
    /// A signature with no scope and no history.
    #[doc(hidden)]
    pub fn new(api: Api, name: impl Into<S>, declaration: impl Into<S>) -> Self {
        let (name, declaration) = (name.into(), declaration.into());
        Self { name, scope: None, api, since: None, deprecated: None, removed: None, declaration }
    }

    /// Reads a row of `api`'s signatures. [`Display`] writes one.
    #[doc(hidden)]
    pub fn parse<'a>(api: Api, row: &'a str) -> Result<Self, ParseError>
    where
        S: From<&'a str>,
    {
        let malformed = || row::malformed(row, Signature::COLUMNS);
        let [name, scope, since, deprecated, removed, declaration] =
            row::split(row).ok_or_else(malformed)?;
        Ok(Self {
            name: name.ok_or_else(malformed)?.into(),
            scope: scope.map(S::from),
            api,
            since: since.map(str::parse).transpose()?,
            deprecated: deprecated.map(str::parse).transpose()?,
            removed: removed.map(str::parse).transpose()?,
            declaration: declaration.ok_or_else(malformed)?.into(),
        })
    }
}

impl<S: Display> Display for Signature<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = [
            self.name.to_string(),
            cell(&self.scope),
            cell(&self.since),
            cell(&self.deprecated),
            cell(&self.removed),
            self.declaration.to_string(),
        ];
        row::write(f, &cells)
    }
}

//! Versions, and how much we know about when something happened.

use std::fmt;
use std::str::FromStr;

use crate::ParseError;

/// A release of an API, such as CUDA 12.4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Reads a version as people write it: `13` is 13.0, and `12.4.1` is 12.4.
    #[doc(hidden)]
    pub fn parse_loosely(text: &str) -> Option<Self> {
        let mut numbers = text.trim().split('.');
        let version =
            Self::new(numbers.next()?.parse().ok()?, numbers.next().unwrap_or("0").parse().ok()?);
        numbers.all(|number| number.parse::<u16>().is_ok()).then_some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.split_once('.')
            .and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| ParseError::new("version", text, "MAJOR.MINOR"))
    }
}

/// The release from which something holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Since {
    /// It began in this release.
    Exactly(Version),
    /// It holds in the oldest release we read, and is possibly much older. Written `<=11.7`.
    AtMost(Version),
}

impl Since {
    /// The first release in which it is known to hold.
    pub const fn version(self) -> Version {
        match self {
            Since::Exactly(version) | Since::AtMost(version) => version,
        }
    }

    /// Whether it certainly does not hold yet in `wanted`.
    pub fn rules_out(self, wanted: Version) -> bool {
        matches!(self, Since::Exactly(first) if wanted < first)
    }
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Since::Exactly(version) => write!(f, "{version}"),
            Since::AtMost(version) => write!(f, "<={version}"),
        }
    }
}

impl FromStr for Since {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.strip_prefix("<=") {
            Some(bound) => bound.parse().map(Since::AtMost),
            None => text.parse().map(Since::Exactly),
        }
    }
}

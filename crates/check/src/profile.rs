//! What the user builds for.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;

use warplight_catalog::{Api, ParseError, Toolkit, Version};

use crate::Rule;

/// What the user builds for, and how much each rule matters to them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Profile {
    /// The CUDA releases. If there are none, the newest that has all the `architectures`.
    pub cuda: Option<Versions>,
    /// The GPUs. If there are none, only what holds for every GPU of a release is reported.
    pub architectures: Vec<Architecture>,
    /// The OpenCL versions. If there are none, the one that a file declares, or else the newest.
    pub opencl: Option<Versions>,
    /// The OpenSHMEM versions. If there are none, the newest.
    pub openshmem: Option<Versions>,
    /// The macros of the compiler's command line. A later one wins.
    pub defines: Vec<Define>,
    /// Where to look for the project's headers, before the usual places.
    pub include: Vec<PathBuf>,
    /// The rules that are not left as they are.
    pub levels: BTreeMap<Rule, Level>,
}

impl Profile {
    /// This profile, with what `other` sets in place of its own. Macros and directories add up.
    #[must_use]
    pub fn overridden_by(mut self, other: &Self) -> Self {
        self.cuda = other.cuda.or(self.cuda);
        self.opencl = other.opencl.or(self.opencl);
        self.openshmem = other.openshmem.or(self.openshmem);
        if !other.architectures.is_empty() {
            self.architectures.clone_from(&other.architectures);
        }
        self.defines.extend_from_slice(&other.defines);
        self.include.splice(..0, other.include.iter().cloned());
        self.levels.extend(&other.levels);
        self
    }

    /// Fails if none of its CUDA releases builds for one of its architectures.
    pub fn ensure_buildable(&self) -> Result<(), String> {
        let (asked, releases) = (self.versions(Product::Cuda), Product::Cuda.versions());
        for &gpu in &self.architectures {
            let mut having = releases.iter().copied().filter(|&release| gpu.is_in(release));
            if !having.clone().any(|release| asked.contains(release)) {
                let first = having.next().expect("some release has each architecture");
                let having = Versions { first, last: having.next_back().unwrap_or(first) };
                return Err(format!("CUDA {asked} does not build for {gpu}; {having} does"));
            }
        }
        Ok(())
    }

    /// The versions of `product` that were asked for.
    pub fn given(&self, product: Product) -> Option<Versions> {
        match product {
            Product::Cuda => self.cuda,
            Product::OpenCl => self.opencl,
            Product::OpenShmem => self.openshmem,
        }
    }

    /// The versions of `product` that were asked for, or else the one that is assumed.
    pub fn versions(&self, product: Product) -> Versions {
        self.given(product).unwrap_or_else(|| {
            let known = product.versions();
            let has_all = |&&version: &&Version| {
                product != Product::Cuda || self.architectures.iter().all(|it| it.is_in(version))
            };
            (*known.iter().rfind(has_all).unwrap_or(&known[known.len() - 1])).into()
        })
    }
}

warplight_schema::named_enum! {
    /// APIs that are released together.
    pub enum Product as "product" {
        /// CUDA, with the libraries in its toolkit.
        Cuda = "CUDA",
        /// OpenCL's host API and kernel language.
        OpenCl = "OpenCL",
        /// OpenSHMEM.
        OpenShmem = "OpenSHMEM",
    }
}

impl Product {
    /// The product whose versions date `api`, if its versions can be checked.
    pub fn of(api: Api) -> Option<Self> {
        match api {
            Api::OpenClC | Api::OpenClHost => Some(Self::OpenCl),
            Api::OpenShmem => Some(Self::OpenShmem),
            Api::Nvshmem | Api::Nccl => None,
            _ => api.is_cuda().then_some(Self::Cuda),
        }
    }

    /// The versions that can be checked, oldest first.
    pub fn versions(self) -> Vec<Version> {
        let numbers: &[(u8, u8)] = match self {
            Self::Cuda => return Toolkit::all().map(|toolkit| toolkit.release).collect(),
            Self::OpenCl => &[(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)],
            Self::OpenShmem => &[(1, 2), (1, 3), (1, 4), (1, 5), (1, 6)],
        };
        numbers.iter().map(|&(major, minor)| Version::new(major, minor)).collect()
    }

    /// Reads `A`, `A..B`, `A..` or `..B`, with both ends included.
    pub fn parse_versions(self, text: &str) -> Result<Versions, ParseError> {
        let known = self.versions();
        let version = |text: &str| {
            Version::parse_loosely(text).filter(|it| known.contains(it)).ok_or_else(|| {
                let known: Vec<String> = known.iter().map(Version::to_string).collect();
                let expected = format!("{self} {}, or a range A..B", known.join(", "));
                ParseError::new("version", text, expected)
            })
        };
        let Some((first, last)) = text.split_once("..") else { return Ok(version(text)?.into()) };
        let first = if first.is_empty() { known[0] } else { version(first)? };
        let last = if last.is_empty() { known[known.len() - 1] } else { version(last)? };
        match first <= last {
            true => Ok(Versions { first, last }),
            false => Err(ParseError::new("range", text, format!("{last}..{first}"))),
        }
    }
}

/// A range of versions, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Versions {
    /// The oldest.
    pub first: Version,
    /// The newest.
    pub last: Version,
}

impl Versions {
    /// Whether `version` is in the range.
    pub fn contains(self, version: Version) -> bool {
        (self.first..=self.last).contains(&version)
    }
}

impl From<Version> for Versions {
    fn from(version: Version) -> Self {
        Self { first: version, last: version }
    }
}

impl Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(f, "{}", self.first),
            false => write!(f, "{}..{}", self.first, self.last),
        }
    }
}

/// A GPU architecture that some CUDA release builds for, such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Architecture {
    capability: u16,
    name: &'static str,
}

impl Architecture {
    /// Every architecture, lowest first.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = Toolkit::all().flat_map(Self::of).collect();
        all.sort();
        all.dedup();
        all
    }

    /// Those that `toolkit` builds for, lowest first.
    pub(crate) fn of(toolkit: Toolkit) -> impl Iterator<Item = Self> {
        toolkit.targets().filter_map(|name| {
            let digits = name.trim_matches(|it: char| !it.is_ascii_digit());
            Some(Self { capability: digits.parse().ok()?, name })
        })
    }

    /// Its name, as `-arch` and `.target` take it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Its compute capability: 90 for `sm_90` and `sm_90a`.
    pub fn capability(self) -> u16 {
        self.capability
    }

    /// Whether CUDA `release` builds for it.
    pub fn is_in(self, release: Version) -> bool {
        Toolkit::of(release).is_some_and(|toolkit| toolkit.targets().any(|it| it == self.name))
    }
}

/// Reads `sm_80`, or the same as `compute_80`, `80` or `8.0`.
impl FromStr for Architecture {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let folded = text.trim().to_ascii_lowercase().replace('.', "");
        let prefixes = ["sm_", "sm", "compute_", "lto_", ""];
        let number = prefixes.iter().find_map(|prefix| folded.strip_prefix(prefix));
        let all = Self::all();
        all.iter().copied().find(|it| it.name.strip_prefix("sm_") == number).ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|it| it.name).collect();
            ParseError::new("architecture", text, format!("one of {}", names.join(", ")))
        })
    }
}

impl Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// A macro that the compiler's command line defines or undefines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Define {
    pub(crate) line: String,
}

impl Define {
    /// What `-U name` does.
    pub fn undefined(name: &str) -> Result<Self, ParseError> {
        match is_identifier(name) {
            true => Ok(Self { line: format!("#undef {name}\n") }),
            false => Err(ParseError::new("macro", name, "NAME")),
        }
    }

    /// What `-include header` does.
    pub fn included(header: &str) -> Self {
        Self { line: format!("#include \"{}\"\n", header.replace(['\n', '\r', '"'], "")) }
    }
}

/// Reads what `-D` takes: `NAME`, `NAME=VALUE` or `NAME(X)=VALUE`.
impl FromStr for Define {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (head, value) = text.split_once('=').unwrap_or((text, "1"));
        let name = head.split('(').next().unwrap_or(head);
        match is_identifier(name) && !text.contains(['\n', '\r']) {
            true => Ok(Self { line: format!("#define {head} {value}\n") }),
            false => Err(ParseError::new("macro", text, "NAME or NAME=VALUE")),
        }
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit())
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

warplight_schema::named_enum! {
    /// What becomes of a rule's findings.
    pub enum Level as "level" {
        /// They are not reported.
        Off = "off",
        /// They are all warnings.
        Warning = "warning",
        /// They are all errors, but for those under a guard that stays unknown.
        Error = "error",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_may_be_open_and_versions_loosely_spelt() {
        let parse = |text| Product::OpenCl.parse_versions(text).map(|it| it.to_string());
        let parsed = ["2", "1.2.9", "2.0..", "..1.2"].map(|text| parse(text).unwrap());
        assert_eq!(parsed, ["2.0", "1.2", "2.0..3.1", "1.0..1.2"]);
        assert!(parse("1.3").unwrap_err().to_string().contains("1.1, 1.2, 2.0"));
        assert!(parse("3.0..1.2").unwrap_err().to_string().contains("expected 1.2..3.0"));
        assert!(parse("1.2.x").is_err() && parse("").is_err());
    }

    #[test]
    fn the_newest_release_that_has_the_architectures_is_assumed() {
        let profile = Profile { architectures: vec!["6.0".parse().unwrap()], ..Profile::default() };
        assert_eq!(profile.versions(Product::Cuda).to_string(), "12.9");
    }

    #[test]
    fn no_entry_is_newer_than_the_newest_version() {
        let newest = |product: Product| product.versions().pop();
        let newest: BTreeMap<_, _> = Product::ALL.iter().map(|&it| (it, newest(it))).collect();
        for entry in warplight_catalog::entries() {
            if let Some(product) = Product::of(entry.api) {
                assert!(entry.since.map(|it| it.version()) <= newest[&product], "{entry}");
            }
        }
    }
}

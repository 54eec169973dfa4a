//! Comparing a syntax file with the catalog.
//!
//! Only what is certain is a finding. Keywords, operators, swizzles, the C library, vendors'
//! extensions and the user's own names are never accused.

mod coverage;
mod lookup;
mod strangers;
mod subjects;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use coverage::{Coverage, VersionCoverage};
use strangers::{Company, Judge, Verdict};
pub(crate) use subjects::subjects;
use warplight_catalog::{Api, ApiSet, Entry, Kind, Successor};
use warplight_syntax::Class;

use crate::{Group, Import, Mention, Place};

/// The most names outside the catalog that are judged. Each is compared with all of an API.
pub const MAX_STRANGERS: usize = 5_000;

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The faults, in the order of the file.
    pub findings: Vec<Finding>,
    /// Each API that the file is about, the chief one first.
    pub coverage: Vec<Coverage>,
    /// The names that are in no version of their API, by the extension or implementation that has
    /// them. They are no fault.
    pub extensions: BTreeMap<&'static str, Vec<Mention>>,
    /// How many names were taken to be the user's own or another language's.
    pub foreign: usize,
    /// How many names lay beyond [`MAX_STRANGERS`].
    pub unjudged: usize,
}

/// One fault of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// The name, as the file has it.
    pub name: String,
    /// Where the file defines it.
    pub place: Place,
    /// The likely spelling, the right kind, or what to use instead.
    pub suggestion: Option<String>,
    /// The API, if the name is in one.
    pub api: Option<Api>,
    /// All of this in a sentence.
    pub message: String,
}

warplight_schema::named_enum! {
    /// What can be wrong with a name.
    pub enum Fault as "finding" {
        /// It does not exist.
        Unknown = "unknown",
        /// It is filed as a function, a type or a constant, and is another of those.
        Misfiled = "misfiled",
        /// It is deprecated, and not marked so.
        Deprecated = "deprecated",
        /// It is removed, and not marked so.
        Removed = "removed",
    }
}

impl Fault {
    /// Whether the file was never right about the name, rather than overtaken by a release.
    pub fn is_mistake(self) -> bool {
        matches!(self, Fault::Unknown | Fault::Misfiled)
    }
}

/// A name in the file, and its entries in the APIs that the file is about.
struct Name<'a> {
    mention: &'a Mention,
    group: &'a Group,
    entries: Vec<Entry>,
    is_in_catalog: bool,
}

/// Audits `import`.
pub fn audit(import: &Import) -> Audit {
    let subjects = subjects(import);
    let apis: ApiSet = subjects.iter().copied().collect();
    let names: Vec<Name> = import.mentions.iter().map(|it| Name::new(import, it, apis)).collect();
    let present: HashSet<&str> =
        names.iter().flat_map(|name| &name.entries).map(|it| it.name).collect();
    let coverage = subjects.iter().map(|&api| coverage::measure(api, &present)).collect();

    // Of the names in each group and in all, how many are in the APIs and how many there are.
    let mut counts = HashMap::<Option<&str>, (f64, f64)>::new();
    for name in names.iter().filter(|name| name.is_candidate()) {
        for key in [None, Some(&*name.group.name)] {
            let (known, all) = counts.entry(key).or_default();
            (*known, *all) = (*known + f64::from(!name.entries.is_empty()), *all + 1.0);
        }
    }
    let share = |key| counts.get(&key).map_or(0.0, |(known, all)| known / all);

    let judge = Judge::new(apis);
    let mut audit = Audit {
        findings: Vec::new(),
        coverage,
        extensions: BTreeMap::new(),
        foreign: 0,
        unjudged: 0,
    };
    let mut strangers = 0;
    for name in &names {
        let word = &*name.mention.word;
        if !name.entries.is_empty() && !lookup::is_keyword(word) {
            audit.findings.extend(name.misfiled().into_iter().chain(name.obsolete(import)));
            if name.entries.iter().all(|entry| entry.since.is_none() && entry.requires.is_some()) {
                let source = name.entries[0].requires.unwrap_or_default();
                audit.extensions.entry(source).or_default().push(name.mention.clone());
            }
        } else if name.is_stranger() {
            strangers += 1;
            let company = Company {
                group: share(Some(&*name.group.name)),
                file: share(None),
                names: counts[&None].1,
            };
            match (strangers <= MAX_STRANGERS || subjects.is_empty())
                .then(|| judge.judge(word, company))
            {
                Some(Verdict::Wrong(spelling)) => audit.findings.push(name.unknown(spelling)),
                Some(Verdict::Foreign) => audit.foreign += 1,
                None => audit.unjudged += 1,
            }
        }
    }
    audit
}

impl<'a> Name<'a> {
    fn new(import: &'a Import, mention: &'a Mention, apis: ApiSet) -> Self {
        let group = import.group_of(mention);
        let mut entries = lookup::meanings(&mention.word, group);
        let is_in_catalog = !entries.is_empty();
        entries.retain(|entry| apis.contains(entry.api));
        if apis.contains(Api::Ptx) && entries.iter().all(|entry| entry.api == Api::Ptx) {
            entries = lookup::ptx_meanings(&mention.word);
        }
        Self { mention, group, entries, is_in_catalog }
    }

    /// Whether it could be meant for a name of some API.
    fn is_candidate(&self) -> bool {
        use Class::{
            Comment, Escape, Number, Operator, Preprocessor, Punctuation, String, Swizzle,
        };
        let word = &self.mention.word;
        let is_syntax = matches!(
            self.group.class,
            Comment | String | Escape | Number | Operator | Punctuation | Swizzle
        ) || self.group.class == Preprocessor
            && word.bytes().all(|byte| byte.is_ascii_lowercase());
        !is_syntax && lookup::is_name(word) && !lookup::is_keyword(word)
    }

    fn is_stranger(&self) -> bool {
        let word = &self.mention.word;
        self.is_candidate()
            && !self.is_in_catalog
            && !lookup::is_in_c_library(word)
            && !lookup::is_beyond_the_catalog(word)
    }

    fn unknown(&self, spelling: Option<&str>) -> Finding {
        let advice = spelling.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        self.finding(
            Fault::Unknown,
            spelling,
            format!("is in no release that the catalog covers{advice}"),
        )
    }

    /// People file qualifiers, attributes and built-ins under whatever colour they like, so only
    /// the three plain kinds are held against each other.
    fn misfiled(&self) -> Option<Finding> {
        let is_plain = |class| matches!(class, Class::Function | Class::Type | Class::Constant);
        let (filed, group) = (self.group.class, self.group.name.to_ascii_lowercase());
        let is_wrong = |entry: &Entry| {
            Class::of(entry.kind).is_some_and(|class| {
                // A group may be linked for its colour, and named for what it holds.
                is_plain(class) && class != filed && !group.contains(&class.name()[..4])
            })
        };
        let entry = self.entries.first()?;
        (self.mention.is_classed && is_plain(filed) && self.entries.iter().all(is_wrong)).then(
            || {
                let kind = entry.kind.name();
                self.finding(
                    Fault::Misfiled,
                    Some(kind),
                    format!("is a {kind}, but is filed as a {filed}"),
                )
            },
        )
    }

    /// A name is only as obsolete as the liveliest of its entries.
    fn obsolete(&self, import: &Import) -> Option<Finding> {
        let entry =
            self.entries.iter().min_by_key(|it| (it.is_obsolete(), it.removed.is_some()))?;
        // A class that only opens a path is no use of it: what follows has the mark.
        if self.group.class == Class::Namespace && entry.kind != Kind::Namespace {
            return None;
        }
        let (api, is_marked) = (entry.api, self.group.deprecated);
        let (fault, mut message) = match (entry.removed, entry.deprecated) {
            (Some(_), _) if self.group.name.to_ascii_lowercase().contains("removed") => {
                return None;
            }
            (Some(_), _) if is_marked && import.is_generated => return None,
            (Some(version), _) if is_marked => (
                Fault::Removed,
                format!("was removed in {api} {version}, but is marked only as deprecated"),
            ),
            (Some(version), _) => (Fault::Removed, format!("was removed in {api} {version}")),
            (None, Some(since)) if !is_marked => (
                Fault::Deprecated,
                format!("is deprecated since {api} {since}, but is not marked so"),
            ),
            _ => return None,
        };
        let successor = entry.successor.and_then(Successor::text);
        message.extend(successor.map(|successor| format!("; instead: {successor}")));
        Some(self.finding(fault, successor, message))
    }

    fn finding(&self, fault: Fault, suggestion: Option<&str>, predicate: String) -> Finding {
        let Mention { word, place, .. } = self.mention;
        Finding {
            fault,
            name: word.to_string(),
            place: place.clone(),
            suggestion: suggestion.map(String::from),
            api: self.entries.first().map(|entry| entry.api),
            message: format!("`{word}` {predicate}"),
        }
    }
}

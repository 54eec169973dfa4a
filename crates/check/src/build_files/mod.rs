//! The GPU architectures that a CMake file, a Makefile or a `setup.py` asks for.
//!
//! Each language is cut into [`Statement`]s, and the rest is shared. A pass forward finds the builds
//! that run each statement, and a pass backward those in which its value gets to the compiler.

mod conditions;
mod mentions;
mod statements;

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;
use statements::{Effect, Statement};
use warplight_catalog::ptx::Target;

use crate::Product;
use crate::builds::{Builds, Reach};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildFile {
    CMake,
    Make,
    SetupPy,
}

/// An architecture in a build file.
pub struct Request {
    pub target: Target,
    pub span: Range<usize>,
    /// The builds that are asked for it.
    pub reach: Reach,
}

impl BuildFile {
    /// What the file at `path` is, by its name.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let name = name.strip_suffix(".in").unwrap_or(name);
        match (name, name.rsplit_once('.').unwrap_or((name, ""))) {
            ("CMakeLists.txt", _) | (_, (_, "cmake" | "CMAKE")) => Some(Self::CMake),
            ("setup.py", _) => Some(Self::SetupPy),
            (_, (_, "mk" | "mak" | "make")) => Some(Self::Make),
            (_, (_, "c" | "cpp" | "cu" | "h" | "py" | "md" | "rst" | "txt" | "html")) => None,
            (_, ("Makefile" | "makefile" | "GNUmakefile", _)) => Some(Self::Make),
            _ => None,
        }
    }

    /// The architectures in `text`.
    pub fn requests(self, text: &[u8], builds: &Builds) -> Vec<Request> {
        let text = statements::without_comments(self, text);
        let statements = statements::split(self, &text);
        let reaches = self.reaches(&text, &statements, builds);
        let everywhere = Reach::certain(builds.of(Product::Cuda));
        // For each variable, the builds in which what it holds here is used later.
        let mut used = FxHashMap::<&[u8], Reach>::default();
        let at_end = |name: &[u8]| match mentions::is_read_by_tools(name) {
            true => everywhere,
            false => Reach::NOWHERE,
        };
        let mut requests = Vec::new();
        for (Statement { effect, value }, runs) in statements.iter().zip(reaches).rev() {
            // What is trusted asks for nothing wrong, and takes away whatever is.
            let (runs, undoes) = (runs.unwrap_or(Reach::NOWHERE), runs.unwrap_or(everywhere));
            let (mut reach, mut variable) = (runs, None);
            match effect {
                Effect::Run => {}
                Effect::Set(name) | Effect::Append(name) | Effect::Filter(name) => {
                    let name = &text[name.clone()];
                    // What nothing here uses may be for the build tool, or for another file.
                    let unused =
                        if has_any(name, &["flags"]) { everywhere } else { everywhere.doubted() };
                    let later = used.entry(name).or_insert(at_end(name).or(unused));
                    (reach, variable) = (runs.and(*later), Some(name));
                    match effect {
                        Effect::Set(_) => *later = later.and_not(undoes),
                        Effect::Filter(_) => {
                            *later = later.and_not(Reach::certain(undoes.possible));
                            continue;
                        }
                        _ => {}
                    }
                }
                _ => continue,
            }
            reach = reach.and(conditions::inside(self, &text[value.clone()], everywhere));
            let found = mentions::find(self, &text, value.clone(), variable);
            requests.extend(found.map(|(target, span)| Request { target, span, reach }));
            for word in words(&text, value.clone()).map(|word| &text[word]) {
                let later = used.entry(word).or_insert_with(|| at_end(word));
                *later = later.or(reach);
            }
        }
        requests
    }

    /// The builds that run each statement, or `None` under a test of the version that is trusted.
    fn reaches(self, text: &[u8], statements: &[Statement], builds: &Builds) -> Vec<Option<Reach>> {
        let mut reach = Some(Reach::certain(builds.of(Product::Cuda)));
        // For each open conditional, the reach around it and that of its remaining branches.
        let mut open = Vec::new();
        let step = |Statement { effect, value }: &Statement| {
            match effect {
                Effect::If => open.push((reach, reach)),
                Effect::End => reach = open.pop().map_or(reach, |(outer, _)| outer),
                _ => {}
            }
            if let (Effect::If | Effect::Else, Some((_, remaining))) = (effect, open.last_mut()) {
                let both = remaining.zip(conditions::evaluate(self, &text[value.clone()], builds));
                reach = both.map(|(remaining, holds)| remaining.and(holds));
                *remaining = both.map(|(remaining, holds)| remaining.and_not(holds));
            }
            reach
        };
        statements.iter().map(step).collect()
    }
}

/// The spans of the identifiers and numbers in `span` of `text`.
fn words(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut at = span.start;
    std::iter::from_fn(move || {
        let start = at + text[at..span.end].iter().position(is_part)?;
        let is_number = text[start].is_ascii_digit();
        let rest = text[start..span.end].iter();
        at = start + rest.take_while(|&byte| is_part(byte) || is_number && *byte == b'.').count();
        Some(start..at)
    })
}

/// Whether `word` holds one of `parts`, which are in lower case, in any case.
fn has_any(word: &[u8], parts: &[&str]) -> bool {
    let has =
        |part: &&str| word.windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()));
    parts.iter().any(has)
}

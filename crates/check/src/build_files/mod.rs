//! The GPU architectures that a CMake file, a Makefile or a `setup.py` asks for.
//!
//! Each language is cut into [`Statement`]s, and the rest is shared. A pass forward finds the builds
//! that run each statement, and a pass backward those in which its value gets to the compiler.

mod conditions;
mod mentions;
mod statements;
mod text;

use std::ops::Range;

use rustc_hash::FxHashMap;
use statements::{Effect, Statement};
use warplight_catalog::ptx::Target;

use text::{has_any, words};
use warplight_semantics::{BuildFile, Builds, Product, Reach};

/// An architecture in a build file.
pub struct Request {
    pub target: Target,
    pub span: Range<usize>,
    /// The builds that are asked for it.
    pub reach: Reach,
}

/// The architectures in `text`.
pub fn requests(language: BuildFile, text: &[u8], builds: &Builds) -> Vec<Request> {
    let text = statements::without_comments(language, text);
    let statements = statements::split(language, &text);
    let reaches = reaches(language, &text, &statements, builds);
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
        reach = reach.and(conditions::inside(language, &text[value.clone()], everywhere));
        let found = mentions::find(language, &text, value.clone(), variable);
        requests.extend(found.map(|(target, span)| Request { target, span, reach }));
        for word in words(&text, value.clone()).map(|word| &text[word]) {
            let later = used.entry(word).or_insert_with(|| at_end(word));
            *later = later.or(reach);
        }
    }
    requests
}

/// The builds that run each statement, or `None` under a test of the version that is trusted.
fn reaches(
    language: BuildFile,
    text: &[u8],
    statements: &[Statement],
    builds: &Builds,
) -> Vec<Option<Reach>> {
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
            let both = remaining.zip(conditions::evaluate(language, &text[value.clone()], builds));
            reach = both.map(|(remaining, holds)| remaining.and(holds));
            *remaining = both.map(|(remaining, holds)| remaining.and_not(holds));
        }
        reach
    };
    statements.iter().map(step).collect()
}

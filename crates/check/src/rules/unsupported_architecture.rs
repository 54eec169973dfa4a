//! `unsupported-architecture`.

use warplight_catalog::{Toolkit, Version};
use warplight_semantics::{Architecture, BuildFile, Builds, Product};

use crate::build_files::{self, Request};
use crate::finding::UNCERTAIN;
use crate::{Diagnostic, Profile, Rule, Severity};

pub const DESCRIPTION: &str = "\
A CMake file, a Makefile or a `setup.py` asks for an architecture that one of the CUDA releases has \
dropped, or does not have yet.

```cmake
set(CMAKE_CUDA_ARCHITECTURES 75 80)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
  list(APPEND CMAKE_CUDA_ARCHITECTURES 60)  # dropped in CUDA 13.0
endif()
```

Compiler options count, and so do variables that are named as lists of architectures. A comparison \
of the toolkit's version is evaluated. Under any other test of that version nothing is reported, and \
under an unrelated condition it is a warning.";

pub fn check(
    language: BuildFile,
    text: &[u8],
    builds: &Builds,
    profile: &Profile,
) -> Vec<Diagnostic> {
    let requests = build_files::requests(language, text, builds);
    let mut lacking = rustc_hash::FxHashMap::default();
    let judge = |Request { target, span, reach }| {
        let name = target.name();
        let has = |toolkit: &Toolkit| toolkit.targets().any(|it| it == name);
        let lacks = *lacking.entry(name).or_insert_with(|| {
            builds.such_that(|it| Toolkit::of(it.version).is_some_and(|it| !has(&it)))
        });
        let failing = lacks & reach.possible;
        let release = builds.iter(failing).next_back()?.version;
        let (mut message, help) = describe(name, target.capability(), release, language, builds);
        let rule = Rule::UnsupportedArchitecture;
        let mut severity = profile.level_of(rule, Severity::Error)?;
        if severity == Severity::Error && !failing.meets(reach.certain) {
            severity = Severity::Warning;
            message += UNCERTAIN;
        }
        Some(Diagnostic::new(rule, severity, span, message).with_help(help))
    };
    requests.into_iter().filter_map(judge).collect()
}

/// What to say of `name`, which `release` lacks.
fn describe(
    name: &str,
    capability: u16,
    release: Version,
    language: BuildFile,
    builds: &Builds,
) -> (String, String) {
    let has = |toolkit: &Toolkit| toolkit.targets().any(|it| it == name);
    let only = |relation: &str, test: &str, version: Version| match language {
        BuildFile::CMake => {
            format!("add it only under `if(CMAKE_CUDA_COMPILER_VERSION {test} {version})`")
        }
        _ => format!("add it only {relation} CUDA {version}"),
    };
    if let Some(first) = Toolkit::all().find(|it| it.release > release && has(it)) {
        let message = format!("`{name}` needs CUDA {}, and is not in {release}", first.release);
        return (message, only("from", "VERSION_GREATER_EQUAL", first.release));
    }
    let next = Toolkit::of(release).into_iter().flat_map(Architecture::of);
    let next = next.filter(|it| it.capability() > capability).min();
    let help = next.map_or("take it out".into(), |it| {
        format!("take it out; the next that CUDA {release} has is {it}")
    });
    match Toolkit::all().skip_while(|it| !has(it)).find(|it| !has(it)) {
        Some(Toolkit { release: dropped, .. }) => {
            let is_still_built =
                builds.iter(builds.of(Product::Cuda)).any(|it| it.version < dropped);
            let help = if is_still_built { only("before", "VERSION_LESS", dropped) } else { help };
            (format!("`{name}` was dropped in CUDA {dropped}"), help)
        }
        None => (format!("CUDA {release} does not build for `{name}`"), help),
    }
}

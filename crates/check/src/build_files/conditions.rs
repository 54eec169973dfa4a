//! The conditions of build files.
//!
//! One comparison of the toolkit's version is evaluated. A condition that tests the version in any
//! other way shows that the author has seen to it, and nothing under it is reported.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use warplight_semantics::{BuildFile, Builds, Product, Reach};

use super::mentions;
use super::text::{has_any, words};

const COMPARISONS: [(&str, &[Ordering]); 10] = [
    ("LESS_EQUAL", &[Less, Equal]),
    ("GREATER_EQUAL", &[Greater, Equal]),
    ("LESS", &[Less]),
    ("GREATER", &[Greater]),
    ("EQUAL", &[Equal]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("==", &[Equal]),
];

/// The builds in which `condition` holds, or `None` if it is trusted. An empty one holds.
pub fn evaluate(language: BuildFile, condition: &[u8], builds: &Builds) -> Option<Reach> {
    let all = Reach::certain(builds.of(Product::Cuda));
    let parts: Vec<&[u8]> = words(condition, 0..condition.len()).map(|it| &condition[it]).collect();
    Some(match &parts[..] {
        [] | [b"TRUE" | b"ON" | b"True" | b"1"] | [b"__name__", b"__main__"] => all,
        [b"FALSE" | b"OFF" | b"False" | b"0"] => Reach::NOWHERE,
        // A default is what a plain build gets.
        [b"NOT" | b"ifndef", name] | [b"NOT", b"DEFINED", name] | [b"ifeq", name]
            if mentions::is_list(name) =>
        {
            all
        }
        _ if !tests_version(condition) => all.doubted(),
        // Make compares through the shell, which may answer 0 or 1 for the same thing.
        _ if language == BuildFile::Make => return None,
        _ => comparison(condition, &parts, builds)?.and(all),
    })
}

/// The builds in which all of a `value` counts, though it may have conditions of its own.
pub fn inside(language: BuildFile, value: &[u8], all: Reach) -> Reach {
    let marks: &[&str] = match language {
        BuildFile::CMake => &["$<version_", "$<if:", "$<$<bool:", "$<$<version_"],
        BuildFile::Make => &["$(if ", "$(shell ", "if ["],
        BuildFile::SetupPy => &[" if "],
    };
    match has_any(value, marks) {
        false => all,
        true if tests_version(value) => Reach::NOWHERE,
        true => all.doubted(),
    }
}

fn tests_version(text: &[u8]) -> bool {
    has_any(text, &["cuda", "nvcc", "ctk", "bare_metal"])
        && has_any(text, &["ver", "major", "release"])
        || words(text, 0..text.len()).any(|word| {
            let word = &text[word];
            has_any(word, &["cuda", "nvcc"]) && word.last().is_some_and(u8::is_ascii_digit)
        })
}

/// The builds in which `VERSION < 13.0`, or its like, holds.
fn comparison(condition: &[u8], parts: &[&[u8]], builds: &Builds) -> Option<Reach> {
    let is = |part: &[u8], word: &str| part.eq_ignore_ascii_case(word.as_bytes());
    let is_negated = parts.first().is_some_and(|first| is(first, "not"));
    let is_compound = parts.iter().skip(1).any(|it| is(it, "and") || is(it, "or") || is(it, "not"));
    let number = parts.iter().position(|it| it[0].is_ascii_digit())?;
    let variable = parts[..number].iter().position(|it| has_any(it, &["ver", "major"]))?;
    if is_compound || has_any(condition, &["minor", "["]) {
        return None;
    }
    let digits = parts[number..].iter().flat_map(|part| part.split(|&byte| byte == b'.'));
    let numbers: Vec<u32> = digits.map_while(|it| str::from_utf8(it).ok()?.parse().ok()).collect();
    let bound = match numbers[..] {
        [number] if number >= 1000 => (number / 1000, number % 1000 / 10),
        [major @ ..100] => (major, 0),
        [major @ ..100, minor, ..] => (major, minor),
        _ => return None,
    };
    let is_major = parts[variable..number].iter().any(|it| has_any(it, &["major"]));
    let has = |sign: &str| memchr::memmem::find(condition, sign.as_bytes()).is_some();
    let (_, orderings) = COMPARISONS.iter().find(|(sign, _)| has(sign))?;
    Some(Reach::certain(builds.such_that(|build| {
        let minor = if is_major { 0 } else { build.version.minor };
        let ordering = (build.version.major.into(), minor.into()).cmp(&bound);
        orderings.contains(&ordering) != is_negated
    })))
}

//! The names of the C library. They are in no API of the catalog, but syntax files for those APIs
//! often list them, and an audit must not call them misspelt.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Extraction;
use super::headers::{Form, Unit};
use crate::{packages, tools};

/// Where the list goes, from the catalog's `data`.
const FILE: &str = "../../packs/data/c-library.txt";

const HEADING: &str = "\
# The names in the headers of ISO C17, with X/Open's additions, as musl and clang declare them.
# Written by `cargo xtask catalog c-library`.
";

const HEADERS: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math \
                       setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib \
                       stdnoreturn string threads time uchar wchar wctype";

pub fn extract() -> Result<Extraction> {
    let musl = packages::fetch("musl", "1.2")?.join("usr/include/x86_64-linux-musl");
    let unit = Unit {
        // `stdatomic.h` comes with the compiler.
        roots: vec![musl, tools::clang_headers()?],
        headers: HEADERS.split_whitespace().map(|stem| format!("{stem}.h")).collect(),
        arguments: ["-xc", "-std=c17", "-nostdinc", "-D_XOPEN_SOURCE=700"].map(Into::into).into(),
        ..Unit::default()
    };
    // The rest are the implementation's own, and its include guards.
    let is_public = |name: &String| !name.starts_with("__") && !name.ends_with("_H");
    let declarations = unit.read()?.into_iter().filter(|it| it.form != Form::Field);
    let names: BTreeSet<String> = declarations.map(|it| it.name).filter(is_public).collect();
    let text = names.iter().fold(HEADING.to_owned(), |text, name| text + name + "\n");
    Ok(Extraction { files: [(FILE.into(), text)].into(), ..Extraction::default() })
}

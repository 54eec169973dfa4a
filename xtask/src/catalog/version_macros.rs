//! Which of the toolkit's headers bring `CUDA_VERSION` and `CUDART_VERSION` with them.
//!
//! Every `#include` is followed, whatever guards it, and in every release. So a header that is not
//! listed with a macro certainly leaves it undefined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;

use super::Extraction;
use super::cuda::include_directories;
use crate::{packages, workspace};

const MACROS: [&str; 2] = ["CUDA_VERSION", "CUDART_VERSION"];

pub fn extract() -> Result<Extraction> {
    let directive = Regex::new(r#"(?m)^\s*#\s*(?:include\s*["<]([^">]+)|define\s+(\w+))"#)?;
    let mut rows = BTreeMap::<String, BTreeSet<&str>>::new();
    let with_libraries = packages::releases("cuda-libraries")?;
    for release in packages::releases("cuda")? {
        let mut roots = include_directories(&packages::fetch("cuda", &release)?)?;
        if with_libraries.contains(&release) {
            roots.extend(include_directories(&packages::fetch("cuda-libraries", &release)?)?);
        }
        let mut directives = BTreeMap::new();
        for root in &roots {
            for path in workspace::files_under(root)? {
                let text = workspace::read(&path)?;
                let found = directive.captures_iter(&text).map(|found| match found.get(1) {
                    Some(name) => Directive::Include(name.as_str().into()),
                    None => Directive::Define(found[2].into()),
                });
                directives.insert(path.strip_prefix(root)?.to_owned(), found.collect());
            }
        }
        let is_public = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it == "h") && !path.starts_with("crt")
        };
        for path in directives.keys().filter(is_public) {
            rows.entry(path.display().to_string()).or_default().extend(defined(path, &directives));
        }
    }
    let mut text = String::from("header\tmacros\n");
    for (header, macros) in rows {
        let macros = if macros.is_empty() { vec!["none"] } else { Vec::from_iter(macros) };
        text += &format!("{header}\t{}\n", macros.join(" "));
    }
    let files = [("toolkits/version-macros.tsv".into(), text)].into();
    Ok(Extraction { files, ..Extraction::default() })
}

enum Directive {
    Include(String),
    Define(String),
}

/// Those of the [`MACROS`] that `header` or anything that it includes may define.
fn defined(header: &Path, files: &BTreeMap<PathBuf, Vec<Directive>>) -> BTreeSet<&'static str> {
    let (mut macros, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![header]);
    while let Some(path) = pending.pop() {
        for directive in &files[path] {
            match directive {
                Directive::Define(name) => macros.extend(MACROS.iter().find(|it| *it == name)),
                // libcu++ is not among these files, and may include either header.
                Directive::Include(name) if name.starts_with("cuda/") => macros.extend(MACROS),
                Directive::Include(name) => {
                    let places = [path.with_file_name(name), name.trim_start_matches("../").into()];
                    let found = places.iter().find_map(|place| files.get_key_value(place));
                    pending
                        .extend(found.map(|(path, _)| &**path).filter(|&path| seen.insert(path)));
                }
            }
        }
    }
    macros
}

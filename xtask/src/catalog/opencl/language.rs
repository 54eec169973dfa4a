//! OpenCL C: clang's `opencl-c.h`, read once under each standard.

use std::collections::BTreeMap;

use anyhow::Result;
use warplight_schema::{Api, Since, Version};

use super::{apply_specification, forms};
use crate::catalog::headers::{Declaration, Unit};
use crate::catalog::{Entry, Extraction};
use crate::tools;

const API: Api = Api::OpenClC;

/// clang reads 1.1 as it does 1.0, and has no 3.1.
const STANDARDS: [(u8, u8); 4] = [(1, 0), (1, 2), (2, 0), (3, 0)];

/// The arguments under which clang has every extension, once `opencl-c.h` is included. Other
/// targets, and its built-in table of declarations, lack some.
pub fn arguments(standard: Version) -> Vec<String> {
    let standard = format!("-cl-std=CL{standard}");
    ["-xcl", "-target", "spir64", "-cl-no-stdinc", &standard].map(String::from).into()
}

pub fn extract() -> Result<Extraction> {
    let include = tools::clang_headers()?.canonicalize()?;
    let mut entries = BTreeMap::new();
    let mut overloads = forms::Overloads::new();
    for standard in STANDARDS.map(|(major, minor)| Version::new(major, minor)) {
        let unit = Unit {
            roots: vec![include.clone()],
            headers: vec!["opencl-c.h".into()],
            arguments: arguments(standard),
            ..Unit::default()
        };
        for declaration in unit.read()?.into_iter().filter(is_public) {
            let mut entry = Entry::new(API, declaration.kind(), &declaration.name);
            entry.since = Some(Since::Exactly(standard));
            entries.entry(declaration.name.clone()).or_insert(entry);
            if let Some(prototype) = declaration.prototype {
                overloads
                    .entry(declaration.name)
                    .or_default()
                    .insert(prototype.shape, prototype.text);
            }
        }
    }
    let mut entries = entries.into_values().collect();
    apply_specification(API, &mut entries)?;
    let signatures = forms::fold(&entries, &overloads)?;
    Ok(Extraction { entries, signatures, ..Extraction::default() })
}

/// Whether the name is the language's own, and not one that `families` states with more to say.
fn is_public(declaration: &Declaration) -> bool {
    let name = declaration.name.as_str();
    let is_extension = name.starts_with("cl_") && name != "cl_mem_fence_flags";
    declaration.scope.is_none()
        && !name.starts_with('_')
        && !is_extension
        && !matches!(name, "kernel_exec" | "MAX_WORK_DIM")
}

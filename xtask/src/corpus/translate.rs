//! HIP and NVSHMEM, of which the registries hold no programs, made by translating names.
//!
//! The files look like ports and are good for lexing and detection. They need not compile: a
//! prefix is swapped whether or not the other API has the name.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use regex::Regex;

use super::{Tree, has_extension};
use crate::workspace;

/// A pattern, and what replaces it.
type Rule = (&'static str, &'static str);

const TO_HIP: &[Rule] = &[
    (r"cuda_runtime(_api)?\.h", "hip/hip_runtime$1.h"),
    (r"cuda_fp16\.h", "hip/hip_fp16.h"),
    (r"(?-u:\b)cudaDeviceProp(?-u:\b)", "hipDeviceProp_t"),
    (r"(?-u:\b)cuda([A-Z])", "hip$1"),
    (r"__CUDACC__", "__HIPCC__"),
    (r"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__"),
];

const TO_NVSHMEM: &[Rule] =
    &[(r"(?-u:\b)p?shmem(x?[_.])", "nvshmem$1"), (r"(?-u:\b)_?SHMEM_", "NVSHMEM_")];

pub fn hip() -> Result<Vec<PathBuf>> {
    let mut programs = Tree::Cutlass.sources()?;
    programs.retain(|file| has_extension(file, &["cu"]));
    translate(&programs, TO_HIP, "hip")
}

pub fn nvshmem() -> Result<Vec<PathBuf>> {
    translate(&Tree::OpenMpi.sources()?, TO_NVSHMEM, "cu")
}

/// Translates those of `files` that a rule applies to.
fn translate(files: &[PathBuf], rules: &[Rule], extension: &str) -> Result<Vec<PathBuf>> {
    let directory = workspace::derived("translated", &(files, rules, extension), |into| {
        let compile = |&(pattern, replacement): &Rule| Ok((Regex::new(pattern)?, replacement));
        let rules = rules.iter().map(compile).collect::<Result<Vec<_>>>()?;
        for (number, file) in files.iter().enumerate() {
            let original = workspace::read(file)?;
            let translated = rules.iter().fold(original.clone(), |text, (pattern, replacement)| {
                pattern.replace_all(&text, *replacement).into_owned()
            });
            if translated != original {
                // Files in different directories can share a name.
                let stem = file.file_stem().unwrap_or_default().display();
                fs::write(into.join(format!("{number:03}-{stem}.{extension}")), translated)?;
            }
        }
        Ok(())
    })?;
    workspace::files_under(&directory)
}

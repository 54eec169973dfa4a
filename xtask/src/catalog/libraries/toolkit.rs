//! The C libraries of the CUDA toolkit, dated by the toolkit's releases.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use warplight_schema::{Api, OptIn, Version};

use super::{declared, header, opt_ins, present, roots, unit_with_cuda};
use crate::catalog::headers::{Declaration, History, Unit};
use crate::catalog::rules::Rules;
use crate::catalog::{Extraction, patterns};
use crate::packages;

/// The headers that users include. Each comes after those that it includes itself.
const HEADERS: &[(Api, &[&str])] = &[
    (Api::Cublas, &["cublas_v2.h", "cublasLt.h", "cublasXt.h"]),
    (Api::Cufft, &["cufft.h", "cufftXt.h"]),
    (Api::Curand, &["curand.h", "curand_kernel.h", "curand_mtgp32_host.h"]),
    (Api::Cusparse, &["cusparse.h", "cusparse_v2.h"]),
    (Api::Cusolver, &["cusolverDn.h", "cusolverSp.h", "cusolverRf.h", "cusolverMg.h"]),
    (Api::Cusolver, &["cusolverSp_LOWLEVEL_PREVIEW.h"]),
    (Api::Nvrtc, &["nvrtc.h"]),
];

/// cuBLAS's first interface, which cannot be included beside the second.
pub const LEGACY_CUBLAS: &str = "cublas.h";

/// cuFFTMp comes apart from the toolkit, with its own `cufft.h` and `cufftXt.h`.
const CUFFTMP: &str = "cufftMp.h";

pub fn extract() -> Result<Extraction> {
    let releases = packages::releases("cuda-libraries")?;
    let units: Vec<Unit> = releases
        .par_iter()
        .map(|name| unit_with_cuda(name, roots("cuda-libraries", name)?))
        .collect::<Result<_>>()?;
    let mut rules = Rules::read("names/cuda-libraries.tsv")?;
    let mut history = History::default();
    for (name, mut unit) in releases.iter().zip(units) {
        let version = name.parse()?;
        let legacy = Unit { headers: vec![LEGACY_CUBLAS.into()], ..unit.clone() };
        unit.headers = present(&unit, HEADERS.iter().flat_map(|(_, names)| *names).copied());
        let mut declarations = unit.read()?;
        // The two share most names, so both forms of `cublasSgemm` are its signatures.
        declarations.extend(legacy.read()?.into_iter().filter(|it| it.file == LEGACY_CUBLAS));

        let select = |declaration: &Declaration| {
            let kind = rules.verdict(declaration)??;
            Some(declared(api_of(&declaration.header), kind, version, declaration))
        };
        let headers = unit.headers.iter().chain(&legacy.headers);
        let headers = headers.map(|name| header(api_of(name), name));
        history.add(version, declarations.iter().filter_map(select).chain(headers));
    }
    rules.finish()?;
    let mut extraction = history.finish();
    opt_ins::mark(&mut extraction.entries, OptIn::Header(CUFFTMP), &with_cufftmp(&releases)?);
    patterns::successors("successors/cuda-libraries.tsv", &mut extraction.entries)?;
    Ok(extraction)
}

/// For each of `releases`, the names of every cuFFTMp that is built for its major version.
fn with_cufftmp(releases: &[String]) -> Result<Vec<(Version, BTreeSet<String>)>> {
    let versions: Vec<Version> =
        releases.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
    let mut all = Vec::new();
    for major in versions.chunk_by(|a, b| a.major == b.major) {
        let newest = major[major.len() - 1];
        let (set, mut names) = (format!("cufftmp-cu{}", newest.major), BTreeSet::new());
        for release in packages::releases(&set)? {
            let toolkit = newest.to_string();
            let own = [roots(&set, &release)?, roots("cuda-libraries", &toolkit)?].concat();
            let unit = Unit { headers: vec![CUFFTMP.into()], ..unit_with_cuda(&toolkit, own)? };
            names.extend(unit.read()?.iter().map(Declaration::qualified_name));
        }
        all.extend(major.iter().map(|&version| (version, names.clone())));
    }
    Ok(all)
}

fn api_of(header: &str) -> Api {
    let owner = HEADERS.iter().find(|(_, names)| names.contains(&header));
    owner.map_or(Api::Cublas, |&(api, _)| api)
}

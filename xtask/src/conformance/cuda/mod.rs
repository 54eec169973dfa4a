//! nvcc's verdict on what the catalog says of core CUDA, from each pinned toolkit: which names
//! exist and for which GPUs, the signatures, and that each rename needs no other change.

mod advice;
mod nvcc;
pub mod questions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use warplight_schema::{Api, Kind, Since, Successor, Version};

pub use self::nvcc::Nvcc;
use crate::catalog::{self, Entry, Signature, patterns};
use crate::packages;

/// Core CUDA.
pub const APIS: [Api; 3] = [Api::CudaDevice, Api::CudaRuntime, Api::CudaDriver];

/// A GPU that has all of the newer names, and whose `a` target has all the macros.
pub const NEW_GPU: u16 = 100;

/// Names on which nvcc and the catalog are known to differ, and why.
const DIFFERENCES: &[(&str, &str)] = &[
    ("__CUDACC_EWP__", "defined only with -ewp, which excludes -rdc"),
    ("__CUDACC_RTC__", "defined only by NVRTC"),
    ("__CUDA_ARCH_FEAT_SM90_ALL", "defined only for sm_90a"),
];

/// What the catalog says of some of its APIs.
pub struct Claims {
    pub entries: Vec<Entry>,
    signatures: Vec<Signature>,
    /// For names that are declared even where they cannot be used, a program that uses them.
    gated: BTreeMap<String, String>,
}

pub fn run(_: &Path) -> Result<()> {
    let claims = Claims::read()?;
    let unadvised = claims.entries.iter().filter(|it| it.is_obsolete() && it.successor.is_none());
    let mut faults: Vec<String> =
        unadvised.map(|entry| format!("{} has no successor", entry.qualified_name())).collect();
    faults.extend(advice::faults(&claims.entries, &claims.signatures)?);
    let releases = packages::releases("nvcc")?;
    let toolkits: Vec<Nvcc> = releases.iter().map(|it| Nvcc::install(it)).collect::<Result<_>>()?;
    let mut explained = BTreeSet::new();
    for nvcc in &toolkits {
        faults.extend(claims.judge(nvcc, &mut explained)?);
    }
    let stale = DIFFERENCES.iter().filter(|(name, _)| !explained.contains(name));
    faults.extend(stale.map(|(name, _)| format!("nvcc no longer differs on {name}")));
    faults.extend(claims.judge_gates(toolkits.first().context("no nvcc is pinned")?)?);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

impl Claims {
    pub fn of(apis: &[Api]) -> Result<Self> {
        let (mut entries, mut signatures) = (Vec::new(), Vec::new());
        for &api in apis {
            entries.extend(catalog::committed(api)?);
            signatures.extend(catalog::committed_signatures(api)?);
        }
        Ok(Self { entries, signatures, gated: BTreeMap::new() })
    }

    fn read() -> Result<Self> {
        let Self { entries, signatures, mut gated } = Self::of(&APIS)?;
        patterns::assign("cuda-gates.tsv", &entries, |entry, cells| {
            let (_, program) = cells.split_once('\t').context("expected a program")?;
            gated.insert(entry.qualified_name(), program.to_owned());
            Ok(())
        })?;
        Ok(Self { entries, signatures, gated })
    }

    /// Asks about every name for the oldest GPU and a new one, and about the rest for the new one.
    /// Adds to `explained` the [`DIFFERENCES`] that it meets.
    fn judge(&self, nvcc: &Nvcc, explained: &mut BTreeSet<&str>) -> Result<Vec<String>> {
        let names: Vec<&Entry> = self.entries.iter().filter(|it| !is_users_switch(it)).collect();
        let existence: Vec<String> = names.iter().map(|it| questions::exists(it)).collect();
        let (signatures, renames) = (self.signatures_in(nvcc.release), self.renames(nvcc.release));
        let rest = signatures.iter().chain(&renames);
        let all: Vec<String> =
            existence.iter().chain(rest.clone().map(|it| &it.1)).cloned().collect();
        let ask = |gpu, lines: &[String]| nvcc.accepts_each(gpu, &self.headers(nvcc, gpu), lines);
        let (old, new) = rayon::join(|| ask(nvcc.oldest_gpu, &existence), || ask(NEW_GPU, &all));
        let (old, new) = (old?, new?);

        let mut faults = Vec::new();
        let mut differing = 0;
        for (index, entry) in names.iter().enumerate() {
            let verdicts = [(nvcc.oldest_gpu, old[index]), (NEW_GPU, new[index])];
            let Some(difference) = self.difference(entry, nvcc.release, verdicts) else { continue };
            differing += 1;
            let name = entry.qualified_name();
            match DIFFERENCES.iter().find(|(known, _)| *known == name) {
                Some((known, reason)) => {
                    println!("    {name}: {reason}");
                    explained.insert(known);
                }
                None => faults.push(format!("{name} {difference}")),
            }
        }
        if differing * 1000 > names.len() {
            faults.push("agrees on under 99.9% of the names".to_owned());
        }
        let refused = rest.zip(&new[names.len()..]).filter(|(_, accepted)| !**accepted);
        faults.extend(refused.map(|((claim, _), _)| format!("refuses {claim}")));
        println!(
            "  nvcc {}: agrees on {} of {} names; asked about {} signatures and {} renames",
            nvcc.release,
            names.len() - differing,
            names.len(),
            signatures.len(),
            renames.len()
        );
        Ok(faults.iter().map(|fault| format!("nvcc {}: {fault}", nvcc.release)).collect())
    }

    /// How the `verdicts`, each a GPU and whether the name is declared for it, go against `entry`.
    fn difference(
        &self,
        entry: &Entry,
        release: Version,
        verdicts: [(u16, bool); 2],
    ) -> Option<String> {
        // A predefined macro may depend on the target.
        if entry.header.is_none() && verdicts.iter().any(|&(_, declared)| declared) {
            return (!is_in(entry, release)).then(|| "is declared".to_owned());
        }
        let is_gated = self.gated.contains_key(&entry.qualified_name());
        let (gpu, declared) = verdicts.into_iter().find(|&(gpu, declared)| {
            let is_for_gpu = is_for(entry, gpu);
            (is_for_gpu || !is_gated) && declared != (is_for_gpu && is_in(entry, release))
        })?;
        Some(format!("is {}declared for sm_{gpu}", if declared { "" } else { "not " }))
    }

    /// The headers of the names that `gpu` has. Some of the others refuse to be included.
    fn headers(&self, nvcc: &Nvcc, gpu: u16) -> BTreeSet<&str> {
        let usable = self.entries.iter().filter(|it| is_in(it, nvcc.release) && is_for(it, gpu));
        usable.filter_map(|entry| entry.header.as_deref()).collect()
    }

    /// Each of the host's plain functions in `release`, as a claim and a line that tests it.
    pub fn signatures_in(&self, release: Version) -> Vec<(String, String)> {
        let is_asked = |form: &&Signature| {
            form.api != Api::CudaDevice
                && !form.declaration.starts_with("template")
                && spans(form.since, form.removed, release)
        };
        let ask = |form: &Signature| (form.declaration.clone(), questions::is_declared_as(form));
        self.signatures.iter().filter(is_asked).map(ask).collect()
    }

    /// Each rename of a name that `release` deprecates or lacks, as a claim and a line that tests it.
    pub fn renames(&self, release: Version) -> Vec<(String, String)> {
        let ask = |old: &Entry| {
            let Some(Successor::Rename(new)) = &old.successor else { return None };
            let from = old.deprecated.map(|since| since.version()).or(old.removed)?;
            let forms = self.signatures.iter().filter(|form| form.name == old.name);
            let line = questions::replaces(new, old, forms, is_in(old, release));
            (from <= release).then(|| (format!("{new} for {}", old.name), line))
        };
        self.entries.iter().filter_map(ask).collect()
    }

    /// Compiles each gated program for the GPUs on either side of its bound.
    fn judge_gates(&self, nvcc: &Nvcc) -> Result<Vec<String>> {
        let mut trials = BTreeMap::new();
        for entry in &self.entries {
            let Some(program) = self.gated.get(&entry.qualified_name()) else { continue };
            let range = entry.architectures.context("a gated name has no architectures")?;
            let bound = range.from.or(range.below).context("a gated name has no bound")?;
            for gpu in [nvcc.gpu_before(bound)?, bound] {
                trials.insert((program, gpu), (entry.header.as_deref(), range.contains(gpu)));
            }
        }
        println!("  nvcc {}: compiled {} uses beside a GPU's bound", nvcc.release, trials.len());
        let judge = |(&(program, gpu), &(header, expected)): (&(&String, u16), _)| {
            let verdict = if expected { "refuses" } else { "accepts" };
            let is_wrong = nvcc.compiles(gpu, header, program)? != expected;
            Ok(is_wrong.then(|| format!("nvcc {verdict} for sm_{gpu}: {program}")))
        };
        trials.par_iter().map(judge).filter_map(Result::transpose).collect()
    }
}

/// Whether it is a macro that only users define, so that no compiler can be asked about it.
fn is_users_switch(entry: &Entry) -> bool {
    entry.kind == Kind::Constant
        && entry.header.is_none()
        && ["__CUDA_NO_", "CUDA_"].iter().any(|prefix| entry.name.starts_with(prefix))
}

pub fn is_in(entry: &Entry, release: Version) -> bool {
    spans(entry.since, entry.removed, release)
}

fn spans(since: Option<Since>, removed: Option<Version>, release: Version) -> bool {
    !since.is_some_and(|since| since.rules_out(release)) && removed.is_none_or(|it| release < it)
}

fn is_for(entry: &Entry, gpu: u16) -> bool {
    entry.architectures.is_none_or(|range| range.contains(gpu))
}

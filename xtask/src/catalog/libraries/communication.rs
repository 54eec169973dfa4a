//! NVSHMEM and NCCL. No toolkit ships them, so their versions are their own.

use anyhow::Result;
use warplight_schema::Api;

use super::{declared, header, roots, unit_with_cuda};
use crate::catalog::Extraction;
use crate::catalog::headers::{Declaration, History};
use crate::catalog::rules::Rules;
use crate::packages;

pub fn nvshmem() -> Result<Extraction> {
    let mut extraction = extract(Api::Nvshmem, &["nvshmem.h", "nvshmemx.h", "nvshmem_host.h"])?;
    // Either header brings in most of the other, but the manual goes by the prefix.
    for entry in &mut extraction.entries {
        let is_extension = entry.qualified_name().to_lowercase().starts_with("nvshmemx");
        if let Some(header) = &mut entry.header {
            *header = if is_extension { "nvshmemx.h" } else { "nvshmem.h" }.to_owned();
        }
    }
    Ok(extraction)
}

pub fn nccl() -> Result<Extraction> {
    extract(Api::Nccl, &["nccl.h"])
}

fn extract(api: Api, headers: &[&str]) -> Result<Extraction> {
    let cuda = packages::newest("cuda")?;
    let mut rules = Rules::read(&format!("names/{api}.tsv"))?;
    let mut history = History::default();
    for name in packages::releases(api.name())? {
        let version = name.parse()?;
        let mut unit = unit_with_cuda(&cuda, roots(api.name(), &name)?)?;
        unit.headers = headers.iter().map(|&header| header.to_owned()).collect();
        let select = |declaration: &Declaration| {
            Some(declared(api, rules.verdict(declaration)??, version, declaration))
        };
        let headers = headers.iter().map(|name| header(api, name));
        history.add(version, unit.read()?.iter().filter_map(select).chain(headers));
    }
    rules.finish()?;
    Ok(history.finish())
}

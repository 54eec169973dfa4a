//! Whoever swaps one of the files in `../shared/originals` for our pack must lose nothing.
//!
//! Real clients colour every candidate name twice, with the original and with the pack.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::spans::Span;
use super::{textmate, vim};
use crate::{product, tools, workspace};

/// What the originals have and the packs change on purpose.
const CORRECTED: &[&str] = &[
    // These never existed.
    "tex1Dlayered tex2Dlayered cl_uintn2 cl_uintn4 cl_uintn8 cl_uintn16 shmem_cmp_t mfax",
    "CL_KERNEL_PROGRAML_KERNEL_FUNCTION_NAME CLK_UNORM_SHORT_101010 image_2d_t image_3d_t",
    // These were filed as functions, and have the colour of a type or a qualifier.
    "cl_image_format __kernel_exec aligned endian packed reqd_work_group_size vec_type_hint",
    "work_group_size_hint",
    // These are deprecated, which no word of a Monkeytype list is.
    "mem_fence read_mem_fence write_mem_fence",
    // TextPad has these as brackets, as an operator, and as two words each.
    "{ } @ add.cc sub.cc",
];

pub fn run(warplight: &Path) -> Result<()> {
    let originals = workspace::shared("originals");
    let corrected: BTreeSet<&str> = CORRECTED.iter().flat_map(|line| line.split(' ')).collect();
    let (mut lost, mut stale) = (Vec::new(), corrected.clone());
    let mut report = |file: &str, had: usize, missing: Vec<String>| {
        let is_excused = |loss: &String| {
            let name = loss.split(' ').next().unwrap_or(loss);
            stale.remove(name);
            corrected.contains(name)
        };
        let (excused, missing): (Vec<_>, Vec<_>) = missing.into_iter().partition(is_excused);
        println!("  {file:<20} {had:5} names; {} corrected, {} lost", excused.len(), missing.len());
        lost.extend(missing.iter().map(|loss| format!("{file}: {loss}")));
        lost.extend((had == 0).then(|| format!("{file}: found no names")));
    };

    let (old, new) = (tempfile::tempdir()?, super::export(warplight, "vim")?);
    fs::create_dir(old.path().join("syntax"))?;
    for (syntax, prefix) in [("opencl", "cl"), ("openshmem", "shmem")] {
        let file = format!("{syntax}.vim");
        fs::copy(originals.join(&file), old.path().join("syntax").join(&file))?;
        let probe = Probe::new(warplight, &originals.join(&file), syntax, "txt")?;
        let colour =
            |pack: &Path| vim::colour(&tools::vim()?, pack, &[probe.file.path().into()], syntax);
        // The catalog knows better what is deprecated.
        let group =
            |style: &str| style.split(' ').next().unwrap_or(style).replace("Deprecated", "");
        let is_own = |group: &str| group.starts_with(prefix);
        let (had, missing) =
            probe.compare(&colour(old.path())?[0], &colour(new.path())?[0], group, is_own);
        report(&file, had, missing);
    }

    let (file, new) = ("cuda-c++.tmLanguage", super::export(warplight, "textmate")?);
    fs::copy(originals.join(file), old.path().join(file))?;
    let probe = Probe::new(warplight, &originals.join(file), "cuda-device", "cu")?;
    let colour =
        |pack: &Path| textmate::colour("vscode-textmate", pack, &[probe.file.path().into()]);
    let scope = |style: &str| {
        style.rsplit(' ').find(|it| !it.starts_with("markup")).unwrap_or(style).into()
    };
    let is_own = |scope: &str| scope != "source.cuda-c++";
    let property_lists = new.path().join("Syntaxes");
    let (had, missing) =
        probe.compare(&colour(old.path())?[0], &colour(&property_lists)?[0], scope, is_own);
    report(file, had, missing);

    let keywords = |path: &Path| -> Result<BTreeSet<String>> {
        let text = workspace::read(path)?;
        let lines = text.lines().skip_while(|line| !line.starts_with("[Keywords")).map(str::trim);
        Ok(lines
            .filter(|it| !it.is_empty() && !it.starts_with([';', '[']))
            .map(Into::into)
            .collect())
    };
    let old = keywords(&originals.join("ptx.syn"))?;
    let new = keywords(&super::export(warplight, "textpad")?.path().join("ptx.syn"))?;
    report("ptx.syn", old.len(), old.difference(&new).cloned().collect());

    let words = |path: &Path| -> Result<BTreeSet<String>> {
        let mut list: Value = serde_json::from_str(&workspace::read(path)?)?;
        Ok(serde_json::from_value(list["words"].take())?)
    };
    let old = words(&originals.join("code_opencl.json"))?;
    let new = words(&super::export(warplight, "monkeytype")?.path().join("code_opencl_1k.json"))?;
    report("code_opencl.json", old.len(), old.difference(&new).cloned().collect());

    ensure!(lost.is_empty(), "{}", lost.join("\n"));
    ensure!(stale.is_empty(), "the packs no longer differ from the originals on {stale:?}");
    Ok(())
}

/// A file with a name on each line: every word of an original, and every name of its API.
struct Probe {
    names: BTreeSet<String>,
    file: tempfile::NamedTempFile,
}

impl Probe {
    fn new(warplight: &Path, original: &Path, api: &str, extension: &str) -> Result<Self> {
        let is_break = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let mut names: BTreeSet<String> =
            workspace::read(original)?.split(is_break).map(Into::into).collect();
        names.extend(product::names(warplight, api)?.into_iter().map(|entry| entry.name));
        names.retain(|name| !name.is_empty() && !name.contains(is_break));
        let file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile()?;
        fs::write(&file, names.iter().flat_map(|name| [name, "\n"]).collect::<String>())?;
        Ok(Self { names, file })
    }

    /// How many names have a `look` in `old` that `is_own`, and those that have another in `new`.
    fn compare(
        &self,
        old: &[Span],
        new: &[Span],
        look: impl Fn(&str) -> String,
        is_own: impl Fn(&str) -> bool,
    ) -> (usize, Vec<String>) {
        let (mut offset, mut had, mut changed) = (0, 0, Vec::new());
        for name in &self.names {
            let [old, new] = [old, new].map(|spans| look(super::spans::style_at(spans, offset)));
            if is_own(&old) {
                had += 1;
                changed.extend((old != new).then(|| format!("{name} was `{old}` and is `{new}`")));
            }
            offset += name.len() + 1;
        }
        (had, changed)
    }
}

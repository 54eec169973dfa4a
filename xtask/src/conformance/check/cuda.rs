//! A use of every deprecated or removed name of core CUDA, and a call in every form that came or
//! went, gets the verdict of each pinned nvcc. What `--fix` makes of them compiles.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::Regex;
use warplight_schema::{Api, Kind, Since, Version};

use super::Verdict;
use crate::catalog::{self, Entry, Signature};
use crate::conformance::cuda::{APIS, Nvcc, is_in};
use crate::packages;

/// A line of code that uses a name.
struct Use {
    entry: Entry,
    /// The deprecation of the form that it calls, or of the struct whose field it reads.
    also_deprecated: Option<Since>,
    line: String,
}

impl Use {
    fn is_deprecated_in(&self, release: Version) -> bool {
        let dates = [self.entry.deprecated, self.also_deprecated];
        dates.iter().flatten().any(|since| since.version() <= release)
    }
}

pub fn run(warplight: &Path) -> Result<()> {
    let uses = uses()?;
    let lines: Vec<String> = uses.iter().map(|it| it.line.clone()).collect();
    let releases = packages::releases("nvcc")?;
    let range = format!("--cuda {}..{}", releases[0], releases[releases.len() - 1]);
    let mut fixed = super::fixed(warplight, "uses.cu", &lines, &range)?;
    // A line may have another fault, which has no fix and is still reported.
    let mut left = super::verdicts(warplight, "uses.cu", &fixed, &range)?.into_iter();
    fixed.retain(|_| left.next() != Some(Verdict::Error));
    ensure!(!fixed.is_empty(), "--fix mended nothing");

    let mut faults = Vec::new();
    for release in &releases {
        let nvcc = Nvcc::install(release)?;
        let headers = headers(&uses, nvcc.release);
        for gpu in BTreeSet::from([nvcc.oldest_gpu.max(60), 75]) {
            let options = format!("--cuda {release} --arch sm_{gpu}");
            let ours = super::verdicts(warplight, "uses.cu", &lines, &options)?;
            let theirs = judge(&nvcc, gpu, &headers, &uses)?;
            let (before, mut in_manual_only) = (faults.len(), 0);
            for ((ours, theirs), it @ Use { line, .. }) in ours.into_iter().zip(&theirs).zip(&uses)
            {
                let is_deprecated = it.is_deprecated_in(nvcc.release);
                match (ours, theirs) {
                    (Verdict::Warning, Verdict::Fine) if is_deprecated => in_manual_only += 1,
                    _ if ours == *theirs => {}
                    _ => faults.push(format!("{options}: {ours:?}, but nvcc {theirs:?}: {line}")),
                }
            }
            faults[before..].iter().for_each(|fault| println!("    {fault}"));
            let count = |verdict| theirs.iter().filter(|&&it| it == verdict).count();
            println!(
                "  nvcc {release}, sm_{gpu}: agrees on {} of {} uses ({} errors, {} warnings); \
                 {in_manual_only} more are deprecated only in the headers' comments",
                lines.len() - (faults.len() - before),
                lines.len(),
                count(Verdict::Error),
                count(Verdict::Warning),
            );
        }
        let refused = complaints(&nvcc, 75, &headers, &fixed, "error")?;
        faults.extend(
            refused.iter().map(|&it| format!("nvcc {release} refuses the fix {}", fixed[it])),
        );
        println!(
            "  nvcc {release}: compiles {} of {} fixed uses",
            fixed.len() - refused.len(),
            fixed.len()
        );
    }
    ensure!(faults.is_empty(), "{} verdicts differ, the last on {:?}", faults.len(), faults.last());
    Ok(())
}

fn uses() -> Result<Vec<Use>> {
    let mut uses = Vec::new();
    for api in APIS {
        let signatures = catalog::committed_signatures(api)?;
        let entries = catalog::committed(api)?;
        for entry in &entries {
            let is_its = |form: &&Signature| form.name == entry.name && form.scope == entry.scope;
            let forms = || {
                signatures
                    .iter()
                    .filter(is_its)
                    .filter(|it| !it.declaration.starts_with("template"))
            };
            let has_changed = api != Api::CudaDevice && forms().any(|form| form.removed.is_some());
            if !entry.is_obsolete() && !has_changed {
                continue;
            }
            let name = |offset| format!("use{}", uses.len() + offset);
            // Each of these needs a compilation of its own, and its overloads all go together.
            let count = if entry.architectures.is_some() { 1 } else { usize::MAX };
            let mut lines: Vec<_> = (forms().take(count).enumerate())
                .map(|(offset, form)| Ok((form.deprecated, call(entry, form, &name(offset))?)))
                .collect::<Result<_>>()?;
            if lines.is_empty() {
                let outermost = entry.scope.as_deref().and_then(|it| it.split("::").next());
                let owner = entries.iter().find(|it| Some(&*it.name) == outermost);
                lines.push((owner.and_then(|it| it.deprecated), mention(entry, &name(0))));
            }
            for (also_deprecated, line) in lines {
                uses.push(Use { entry: entry.clone(), also_deprecated, line });
            }
        }
    }
    Ok(uses)
}

/// A function called `name` that takes the parameters of `form` and passes them on.
fn call(entry: &Entry, form: &Signature, name: &str) -> Result<String> {
    let (_, list) = form.declaration.split_once('(').context("a signature has parameters")?;
    let list = list.strip_suffix(')').unwrap_or(list).split(", ");
    let named = |it: &str| if it.contains(' ') { it.into() } else { format!("{it} unnamed") };
    let declared = list.filter_map(|it| it.split(" = ").next());
    let parameters: Vec<String> =
        declared.filter(|it| !["", "void"].contains(it)).map(named).collect();
    let names =
        parameters.iter().filter_map(|it| it.rsplit([' ', '*', '&']).next()?.split('[').next());
    let space = if entry.api == Api::CudaDevice { "__global__ " } else { "" };
    let (callee, arguments) = (entry.qualified_name(), names.collect::<Vec<_>>().join(", "));
    Ok(format!("{space}void {name}({}) {{ {callee}({arguments}); }}", parameters.join(", ")))
}

fn mention(entry: &Entry, name: &str) -> String {
    let qualified = entry.qualified_name();
    match entry.kind {
        Kind::Header => format!("#include <{qualified}>"),
        Kind::Namespace => format!("namespace {name} = {qualified};"),
        Kind::Field => {
            let (owner, path) = qualified.split_once("::").unwrap_or_default();
            format!(
                "void {name}() {{ {owner} *value = 0; (void)value->{}; }}",
                path.replace("::", ".")
            )
        }
        // The templates of texture and surface references.
        Kind::Type if qualified.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            format!("{qualified}<float, 1> {name};")
        }
        Kind::Type => format!("void {name}() {{ {qualified} *value = 0; (void)value; }}"),
        _ => format!("void {name}() {{ (void)({qualified}); }}"),
    }
}

fn headers(uses: &[Use], release: Version) -> BTreeSet<&str> {
    let is_gone = |header: &&str| {
        uses.iter().any(|it| it.entry.name == *header && !is_in(&it.entry, release))
    };
    let born = uses.iter().filter(|it| !it.entry.since.is_some_and(|it| it.rules_out(release)));
    born.filter_map(|it| it.entry.header.as_deref()).filter(|it| !is_gone(it)).collect()
}

fn judge(nvcc: &Nvcc, gpu: u16, headers: &BTreeSet<&str>, uses: &[Use]) -> Result<Vec<Verdict>> {
    // A missing header ends a compilation, and so does ptxas at the first vote without `.sync`.
    let is_alone = |it: &Use| {
        it.entry.kind == Kind::Header
            || it.entry.architectures.is_some() && it.entry.scope.is_none()
    };
    let mut lines: Vec<String> =
        uses.iter().map(|it| if is_alone(it) { String::new() } else { it.line.clone() }).collect();
    let mut verdicts = vec![Verdict::Fine; uses.len()];
    // The host's compiler gives most of the warnings, and it runs only once there are no errors.
    // One error may hide others, but each round leaves fewer lines.
    while let refused = complaints(nvcc, gpu, headers, &lines, "error")?
        && !refused.is_empty()
    {
        for index in refused {
            ensure!(!lines[index].is_empty(), "nvcc refuses an empty line");
            (verdicts[index], lines[index]) = (Verdict::Error, String::new());
        }
    }
    for index in complaints(nvcc, gpu, headers, &lines, "warning.*deprecated")? {
        verdicts[index] = Verdict::Warning;
    }
    let judge_alone = |(verdict, it): (Verdict, &Use)| {
        if !is_alone(it) {
            return Ok(verdict);
        }
        Ok(match nvcc.messages(gpu, &format!("{}\n", it.line))? {
            (false, _) => Verdict::Error,
            (true, messages) if messages.contains("is deprecated") => Verdict::Warning,
            _ => Verdict::Fine,
        })
    };
    verdicts.into_par_iter().zip(uses).map(judge_alone).collect()
}

/// The indices of the `lines` of which nvcc says something that matches `pattern`.
fn complaints(
    nvcc: &Nvcc,
    gpu: u16,
    headers: &BTreeSet<&str>,
    lines: &[String],
    pattern: &str,
) -> Result<BTreeSet<usize>> {
    // Several of the driver's headers expect these before them.
    let headers = ["cuda.h", "vdpau/vdpau.h"].iter().chain(headers);
    let includes: String = headers.map(|header| format!("#include <{header}>\n")).collect();
    let source = format!("{includes}#line 1 \"uses\"\n{}\n", lines.join("\n"));
    let (compiles, messages) = nvcc.messages(gpu, &source)?;
    let complaint = Regex::new(&format!(r"(?m)^uses[(:](\d+)[\d:)]* {pattern}"))?;
    let line = |found: regex::Captures| Ok(found[1].parse::<usize>()? - 1);
    let found: BTreeSet<usize> =
        complaint.captures_iter(&messages).map(line).collect::<Result<_>>()?;
    ensure!(compiles || !found.is_empty(), "nvcc {} fails elsewhere:\n{messages}", nvcc.release);
    Ok(found)
}

//! Every rename of the catalog, as `check --fix` applies it, is compiled in each version and language
//! standard that the fix was offered for. Where the old name compiles too, both must have the same
//! type or value.

mod judges;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use warplight_schema::{Api, Kind, Successor, Version};

use self::judges::{Family, Judge, Request};
use crate::catalog::ptx::words::Words;
use crate::catalog::{self, Entry};
use crate::ptxas::{self, Ptxas};
use crate::{probes, process, workspace};

/// What the probes compare types with, in C and in C++.
const SAME_TYPE: &str = "#ifdef __cplusplus
#define SAME_TYPE(a, b) __is_same(__typeof__(a), __typeof__(b))
#else
#define SAME_TYPE(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#endif";

struct Rename {
    old: Entry,
    new: String,
    /// The parameters of the old function.
    parameters: String,
}

pub fn run(warplight: &Path) -> Result<()> {
    let mut renames = Vec::new();
    for &api in Api::ALL {
        renames.extend(renames_of(api)?);
    }
    let mut confirmed = ptx(warplight, &renames)?;
    let mut faults = Vec::new();
    for family in judges::all()? {
        let own: Vec<&Rename> =
            renames.iter().filter(|rename| family.apis.contains(&rename.old.api)).collect();
        let offers = offers(warplight, &family, &own)?;
        let try_fixes = |judge: &Judge| compile(&family, judge, &own, &offers);
        let verdicts: Vec<_> = family.judges.par_iter().map(try_fixes).collect::<Result<_>>()?;
        let (mut compiled, before) = (0, confirmed.len());
        for (name, fault) in verdicts.into_iter().flatten() {
            compiled += usize::from(fault.is_none());
            confirmed.extend(fault.is_none().then_some(name));
            faults.extend(fault);
        }
        println!(
            "  {}: {} renames under {} profiles; {compiled} fixed uses compile in {} settings",
            family.name,
            confirmed.len() - before,
            family.requests.len(),
            family.judges.len(),
        );
        println!("    {}", family.unjudged);
    }
    let unconfirmed = renames.iter().filter(|rename| !confirmed.contains(&rename.old.name));
    faults.extend(unconfirmed.map(|rename| format!("{}: no fix was compiled", rename.old.name)));
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("  all {} renames of the catalog hold wherever they are applied", renames.len());
    Ok(())
}

fn renames_of(api: Api) -> Result<Vec<Rename>> {
    let mut renames = Vec::new();
    for old in catalog::committed(api)? {
        if let Some(Successor::Rename(new)) = old.successor.clone() {
            renames.push(Rename { old, new, parameters: String::new() });
        }
    }
    if renames.iter().any(|rename| rename.old.kind == Kind::Function) {
        let forms = catalog::committed_signatures(api)?;
        for rename in renames.iter_mut().filter(|rename| rename.old.kind == Kind::Function) {
            let form = forms.iter().rfind(|form| form.name == rename.old.name);
            let list = form.and_then(|form| form.declaration.strip_suffix(')')?.split_once('('));
            let (_, list) = list.with_context(|| format!("{} has no form", rename.old.name))?;
            rename.parameters = list.to_owned();
        }
    }
    Ok(renames)
}

/// For each version and file name, the indices of the renames that some profile with it applies.
type Offers = BTreeMap<(Version, &'static str), BTreeSet<usize>>;

fn offers(warplight: &Path, family: &Family, renames: &[&Rename]) -> Result<Offers> {
    let files: BTreeSet<&str> = family.judges.iter().map(|judge| judge.file).collect();
    let uses = |name: fn(&Rename) -> &str| -> Vec<String> {
        let lines = renames.iter().enumerate();
        lines.map(|(index, rename)| rename.use_of(name(rename), index, family)).collect()
    };
    let (old, new) = (uses(|rename| &rename.old.name), uses(|rename| &rename.new));
    let ask = |Request { options, declaration, versions }: &Request| {
        let (scratch, mut offers) = (tempfile::tempdir()?, Vec::new());
        let head = format!("{declaration}\n{}\n", family.includes);
        for file in &files {
            fs::write(scratch.path().join(file), head.clone() + &old.join("\n"))?;
        }
        let mut command = Command::new(warplight);
        command.args(["check", "--fix", "--summary"]).args(options).current_dir(&scratch);
        process::ending_with(&[0, 1], &mut command)?;
        for &file in &files {
            let fixed = workspace::read(&scratch.path().join(file))?;
            let lines = fixed.lines().skip(head.lines().count()).enumerate();
            for (index, line) in lines.filter(|&(index, line)| line != old[index]) {
                ensure!(line == new[index], "{options:?}: `{}` became `{line}`", old[index]);
                offers.extend(versions.iter().map(|&version| ((version, file), index)));
            }
        }
        Ok(offers)
    };
    let mut offers = Offers::new();
    let answers: Vec<_> = family.requests.par_iter().map(ask).collect::<Result<_>>()?;
    for (setting, index) in answers.into_iter().flatten() {
        offers.entry(setting).or_default().insert(index);
    }
    Ok(offers)
}

/// Compiles the fixes that are offered for `judge`'s version. Gives each old name with its fault.
fn compile(
    family: &Family,
    judge: &Judge,
    renames: &[&Rename],
    offers: &Offers,
) -> Result<Vec<(String, Option<String>)>> {
    let Some(offered) = offers.get(&(judge.version, judge.file)) else { return Ok(Vec::new()) };
    let mut lines = Vec::new();
    for rename in offered.iter().map(|&index| renames[index]) {
        let index = lines.len();
        lines.push(rename.use_of(&rename.new, index, family));
        // clang reads no further after a header that it cannot find.
        lines.push(match rename.old.kind {
            Kind::Header => String::new(),
            _ => rename.use_of(&rename.old.name, index + 1, family),
        });
        lines.push(rename.comparison(index + 2, family, judge));
    }
    let prelude = format!("{}\n{}\n{SAME_TYPE}", family.includes, judge.prelude);
    let complaints =
        probes::complaints_despite(&judge.foreign, &judge.arguments, &prelude, &lines)?;
    let setting = format!("{} {} as {}", family.name, judge.version, judge.standard);
    let mut verdicts = Vec::new();
    for (&index, [of_new, of_old, of_both]) in offered.iter().zip(complaints.as_chunks().0) {
        let rename @ Rename { old, new, .. } = renames[index];
        let fault = match (of_new.is_empty(), of_old.is_empty()) {
            // No program could have used it in this standard.
            (false, false) if rename.is_generic() && judge.standard != "c11" => continue,
            (false, _) => Some(of_new),
            (true, has_old) => Some(of_both).filter(|complaint| has_old && !complaint.is_empty()),
        };
        let fault = fault.map(|fault| format!("{setting}: {new} for {}: {fault}", old.name));
        verdicts.push((old.name.clone(), fault));
    }
    Ok(verdicts)
}

impl Rename {
    /// A line that uses `name` as a program would use the old name.
    fn use_of(&self, name: &str, index: usize, family: &Family) -> String {
        let statement = match self.old.kind {
            Kind::Header => return format!("#include <{name}>"),
            Kind::Function => format!("(void){};", self.call(name)),
            Kind::Type => format!("(void)sizeof({name});"),
            _ => format!("(void)({name});"),
        };
        self.function(&statement, index, family)
    }

    /// A line that compiles only if the two names have the same type or value.
    fn comparison(&self, index: usize, family: &Family, judge: &Judge) -> String {
        let (old, new) = (&self.old.name, &self.new);
        let holds = match self.old.kind {
            Kind::Header => return String::new(),
            // A generic or an overloaded name has no type, but a call of it has.
            Kind::Function if self.is_generic() || judge.standard.contains("++") => {
                format!("SAME_TYPE({}, {})", self.call(old), self.call(new))
            }
            Kind::Function | Kind::Type => format!("SAME_TYPE({old}, {new})"),
            _ => format!("(long long)({old}) == (long long)({new})"),
        };
        self.function(&format!("struct same {{ int holds : {holds}; }};"), index, family)
    }

    fn function(&self, statement: &str, index: usize, family: &Family) -> String {
        let parameters = self.parameters().collect::<Vec<_>>().join(", ").replace("TYPE", "long");
        format!("{}void probe{index}({parameters}) {{ {statement} }}", family.qualifier)
    }

    fn call(&self, name: &str) -> String {
        let names = self.parameters().filter_map(|parameter| parameter.rsplit([' ', '*']).next());
        format!("{name}({})", names.collect::<Vec<_>>().join(", "))
    }

    /// The parameters, without their defaults.
    fn parameters(&self) -> impl Iterator<Item = &str> {
        let all = self.parameters.split(", ").filter_map(|parameter| parameter.split(" = ").next());
        all.filter(|parameter| !matches!(*parameter, "" | "void"))
    }

    /// Whether it is one of OpenSHMEM's C11 generics.
    fn is_generic(&self) -> bool {
        self.parameters.contains("TYPE")
    }
}

/// Puts PTX's renames, which are all of a kernel's directives, to ptxas in every version.
fn ptx(warplight: &Path, renames: &[Rename]) -> Result<BTreeSet<String>> {
    let (ptxas, scratch) = (Ptxas::remembering()?, tempfile::tempdir()?);
    let mut modules = Vec::new();
    for rename in renames.iter().filter(|rename| rename.old.api == Api::Ptx) {
        for version in Words::read()?.versions {
            let (name, file) = (&rename.old.name, format!("{}.ptx", modules.len()));
            let module =
                format!(".version {version}\n.target sm_10\n.entry k {name} 2 {{ ret; }}\n");
            fs::write(scratch.path().join(&file), &module)?;
            modules.push((name, file, module));
        }
    }
    let mut command = Command::new(warplight);
    process::ending_with(&[0, 1], command.args(["check", "--fix"]).current_dir(&scratch))?;
    let (mut confirmed, mut count) = (BTreeSet::new(), 0);
    for (name, file, module) in modules {
        let fixed = workspace::read(&scratch.path().join(file))?;
        if fixed != module {
            ensure!(ptxas::accepts(&ptxas.parse(&fixed, "sm_10")?), "ptxas refuses:\n{fixed}");
            confirmed.insert(name.clone());
            count += 1;
        }
    }
    println!("  PTX: ptxas accepts all {count} fixed modules");
    Ok(confirmed)
}

//! Compiling the successors of a C API's obsolete names: each rename, and each call in a rewrite.

use anyhow::{Context, Result, ensure};
use warplight_schema::{Api, Kind, Successor, Version};

use crate::catalog::{self, Entry};
use crate::probes;

/// How to compile against one API.
pub struct Setting<'a> {
    pub api: Api,
    /// The version of the headers, to which no newer name can be put.
    pub version: Version,
    pub arguments: Vec<String>,
    pub prelude: &'a str,
    /// Declarations of what the rewrites mention besides the old call's parameters.
    pub locals: &'a str,
    /// Parameters to use instead of the old call's, where those are generic.
    pub parameters: Option<&'a str>,
}

pub fn check(setting: &Setting) -> Result<()> {
    let entries = catalog::committed(setting.api)?;
    let signatures = catalog::committed_signatures(setting.api)?;
    let is_too_new = |name: &str| {
        let entry = entries.iter().find(|entry| entry.name == name);
        entry.and_then(|entry| entry.since).is_some_and(|since| since.rules_out(setting.version))
    };
    let (mut names, mut probes, mut renames) = (Vec::new(), Vec::new(), 0);
    for entry in entries.iter().filter(|entry| entry.is_obsolete()) {
        let name = &entry.name;
        let form = signatures.iter().find(|form| form.name == *name);
        let declaration = form.map_or("void f(void)", |form| &form.declaration);
        let statements =
            match entry.successor.as_ref().with_context(|| format!("{name} has no successor"))? {
                Successor::Rename(new) => {
                    ensure!(entries.iter().any(|it| it.name == *new), "{name}: there is no {new}");
                    renames += 1;
                    vec![use_in_place(entry, declaration, new)]
                }
                Successor::Rewrite(advice) => {
                    let code =
                        advice.split('`').skip(1).step_by(2).filter(|code| !is_too_new(code));
                    code.map(|code| format!("(void)sizeof(__typeof__({code}) *);")).collect()
                }
                _ => Vec::new(),
            };
        for statement in &statements {
            let parameters = setting.parameters.unwrap_or(parameters(declaration));
            let (index, locals) = (probes.len(), setting.locals);
            probes.push(match entry.kind {
                Kind::Header => statement.clone(),
                _ => format!("void probe{index}({parameters}) {{ {locals} {statement} }}"),
            });
            names.push(name);
        }
    }
    ensure!(!probes.is_empty(), "{} has no successor to compile", setting.api);
    let complaints = probes::complaints(&setting.arguments, setting.prelude, &probes)?;
    let failures = names.iter().zip(&complaints).filter(|(_, complaint)| !complaint.is_empty());
    let report: String =
        failures.map(|(name, complaint)| format!("\n{name}: {complaint}")).collect();
    ensure!(report.is_empty(), "the successors of these names do not compile:{report}");
    let pieces = probes.len() - renames;
    println!("  {}: {renames} renames and {pieces} pieces of advice compile", setting.api);
    Ok(())
}

/// Code that uses `new` just as `entry` would be used.
fn use_in_place(entry: &Entry, declaration: &str, new: &str) -> String {
    let old = &entry.name;
    match entry.kind {
        Kind::Header => format!("#include <{new}>"),
        Kind::Function => {
            let result = declaration.split(old).next().unwrap_or_default();
            let parameters = parameters(declaration).split(", ").filter(|it| *it != "void");
            let names: Vec<&str> =
                parameters.filter_map(|it| it.rsplit([' ', '*']).next()).collect();
            same_type(result, &format!("{new}({})", names.join(", ")))
        }
        Kind::Constant => format!("char same[{old} == {new} ? 1 : -1];"),
        _ => same_type(old, new),
    }
}

fn same_type(a: &str, b: &str) -> String {
    format!("_Static_assert(__builtin_types_compatible_p(__typeof__({a}), __typeof__({b})), \"\");")
}

fn parameters(declaration: &str) -> &str {
    declaration.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default()
}

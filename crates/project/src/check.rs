//! `[check]`: what a project builds for, and which findings matter to it.

use std::path::{Path, PathBuf};

use warplight_catalog::ParseError;
use warplight_check::{Define, Product, Profile, Rule};

use crate::glob::Glob;
use crate::value::Value;
use crate::{Error, paths};

const KEYS: &[&str] = &[
    "cuda",
    "arch",
    "opencl",
    "openshmem",
    "define",
    "undefine",
    "include",
    "exclude",
    "compile-commands",
    "baseline",
    "fail-on-warnings",
    "rules",
];

/// The `[check]` table. Its paths are absolute.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckTable {
    /// The targets, macros and levels that the table itself states.
    pub profile: Profile,
    /// The file of findings that are put up with.
    pub baseline: Option<PathBuf>,
    /// Whether a warning fails the check as an error does.
    pub fail_on_warnings: bool,
    /// The compilation database: the file, or its directory.
    pub compile_commands: Option<PathBuf>,
    directory: PathBuf,
    exclude: Vec<Glob>,
}

impl CheckTable {
    /// Whether a glob under `exclude` matches `file` or a directory that holds it.
    pub fn excludes(&self, file: &Path) -> bool {
        !self.exclude.is_empty()
            && (paths::absolute(file).strip_prefix(&self.directory))
                .is_ok_and(|relative| self.exclude.iter().any(|glob| glob.covers(relative)))
    }

    pub(crate) fn read(table: Value, directory: &Path) -> Result<Self, Error> {
        table.allow_only(KEYS)?;
        let path = |text: &str| paths::absolute(&directory.join(text.replace('\\', "/")));
        let mut settings = Self { directory: directory.into(), ..Self::default() };
        let profile = &mut settings.profile;
        for value in table.entries()? {
            let versions = |product: Product| {
                // As a number, 12.10 would be 12.1.
                let quote = |_| value.error("write a version in quotes, as in \"12.4\"");
                let versions = product.parse_versions(value.string().map_err(quote)?);
                versions.map(Some).map_err(|error| value.error(error))
            };
            match value.key {
                "cuda" => profile.cuda = versions(Product::Cuda)?,
                "opencl" => profile.opencl = versions(Product::OpenCl)?,
                "openshmem" => profile.openshmem = versions(Product::OpenShmem)?,
                "arch" => {
                    let list = |text: &str| text.split(',').map(str::parse).collect();
                    profile.architectures = each::<Vec<_>>(value, list)?.concat();
                }
                "define" => profile.defines.extend(each(value, str::parse::<Define>)?),
                "undefine" => profile.defines.extend(each(value, Define::undefined)?),
                "include" => profile.include = each(value, |text| Ok(path(text)))?,
                "exclude" => {
                    let glob = |(text, item)| Glob::read(text, item);
                    settings.exclude =
                        value.strings()?.into_iter().map(glob).collect::<Result<_, _>>()?;
                }
                "compile-commands" => settings.compile_commands = Some(path(value.string()?)),
                "baseline" => settings.baseline = Some(path(value.string()?)),
                "fail-on-warnings" => settings.fail_on_warnings = value.boolean()?,
                _ => read_levels(value, profile)?,
            }
        }
        Ok(settings)
    }
}

fn read_levels(table: Value, profile: &mut Profile) -> Result<(), Error> {
    table.allow_only(&Rule::ALL.iter().map(|rule| rule.name()).collect::<Vec<_>>())?;
    for value in table.entries()? {
        let placed = |error: ParseError| value.error(error);
        let level = value.string()?.parse().map_err(placed)?;
        profile.levels.insert(value.key.parse().map_err(placed)?, level);
    }
    Ok(())
}

fn each<T>(list: Value, read: impl Fn(&str) -> Result<T, ParseError>) -> Result<Vec<T>, Error> {
    let items = list.strings()?.into_iter();
    items.map(|(text, item)| read(text).map_err(|error| item.error(error))).collect()
}

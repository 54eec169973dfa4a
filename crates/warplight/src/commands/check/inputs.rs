//! Which files are checked, and what they are called.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::env;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use warplight::Language;
use warplight_check::{File, Headers};
use warplight_project::{Links, Project};

use super::Args;
use super::summary::{Reason, Summary};
use crate::files::{self, Input, STDIN};

pub struct Inputs<'a> {
    args: &'a Args,
    pub working_directory: PathBuf,
}

impl<'a> Inputs<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        let working_directory = env::current_dir().context("cannot find the working directory")?;
        Ok(Self { args, working_directory })
    }

    /// Each file once, without the excluded ones. Broken settings end the run here, before any file
    /// has been judged or changed by the wrong ones.
    pub fn list(
        &self,
        project: &Project,
        headers: &Headers,
        summary: &mut Summary,
    ) -> Result<Vec<Result<Input>>> {
        let (mut inputs, mut seen, mut configs) = (Vec::new(), BTreeSet::new(), HashSet::new());
        for input in files::inputs_with(&self.args.paths, Links::Follow) {
            let Ok(input) = input else {
                inputs.push(input);
                continue;
            };
            let path = self.path_of(&input);
            if !seen.insert(path.clone()) {
                continue;
            }
            let config = project.config(&path)?;
            if config.check.excludes(&path) {
                if input.is_named() || warplight::detect(Some(&path), b"") != Language::Text {
                    summary.skip(Reason::Excluded, &self.name_of(&input));
                }
                continue;
            }
            if configs.insert(config.path.clone()) {
                project.settings(&path)?;
            }
            // One that cannot be read is worth an error, as a source is.
            inputs.push(Ok(match input {
                Input::Found(found) if File::is_build_file(&path) => Input::Named(found),
                input => input,
            }));
        }
        project.ensure_database_describes(seen.iter().map(|path| headers.root_of(path)))?;
        self.drop_links(&mut inputs, project);
        Ok(inputs)
    }

    /// Drops each symbolic link whose target is checked in the same way under another name. A file's
    /// own name is kept before that of a link.
    fn drop_links(&self, inputs: &mut Vec<Result<Input>>, project: &Project) {
        let path_of = |input: &Result<Input>| {
            input
                .as_ref()
                .ok()
                .filter(|input| input.path().is_some())
                .map(|input| self.path_of(input))
        };
        let (links, files): (Vec<_>, Vec<_>) =
            inputs.iter().filter_map(path_of).partition(|path| path.is_symlink());
        let mut real_directories = HashMap::new();
        let mut names = HashMap::<PathBuf, Vec<&Path>>::new();
        let mut repeated = HashSet::new();
        for (index, path) in files.iter().chain(&links).enumerate() {
            let real = match path.parent().zip(path.file_name()).filter(|_| index < files.len()) {
                Some((parent, name)) => (real_directories.entry(parent))
                    .or_insert_with(|| parent.canonicalize().unwrap_or_else(|_| parent.into()))
                    .join(name),
                None => path.canonicalize().unwrap_or_else(|_| path.clone()),
            };
            let others = names.entry(real).or_default();
            if others.iter().any(|other| are_checked_alike(path, other, project)) {
                repeated.insert(path);
            } else {
                others.push(path);
            }
        }
        if !repeated.is_empty() {
            inputs.retain(|input| path_of(input).is_none_or(|path| !repeated.contains(&path)));
        }
    }

    /// Where `input` is, from the root.
    pub fn path_of(&self, input: &Input) -> PathBuf {
        let path = input.path().or(self.args.stdin_path.as_deref()).unwrap_or(STDIN.as_ref());
        let path = self.working_directory.join(path);
        // After a link, only the file system knows where `..` leads.
        let goes_up = path.components().any(|part| part == Component::ParentDir);
        let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        goes_up.then(real).flatten().unwrap_or_else(|| path.components().collect())
    }

    /// The name of `input` in results.
    pub fn name_of<'i>(&'i self, input: &'i Input) -> Cow<'i, str> {
        match input.path().or(self.args.stdin_path.as_deref()) {
            Some(path) => path.strip_prefix(".").unwrap_or(path).to_string_lossy(),
            None => STDIN.into(),
        }
    }
}

/// Whether two names of one file give it the same language and targets. A project may link `a.cu`
/// to `a.cpp` just so that it is compiled in another way.
fn are_checked_alike(first: &Path, second: &Path, project: &Project) -> bool {
    let kind = |path: &Path| {
        let settings = project.settings(path).ok()?;
        let name = (path.extension().map(ToOwned::to_owned), File::is_build_file(path));
        Some((
            name,
            settings.dialect,
            settings.checker.profile().clone(),
            settings.fails_on_warnings,
        ))
    };
    kind(first).is_some_and(|first| Some(first) == kind(second))
}

//! Which files are checked, and against what: the command line over `warplight.toml` over the build.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::env;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use warplight::{Dialect, Language};
use warplight_check::{Checker, Checkers, File, Headers, Profile};
use warplight_project::{CompileCommands, Disk, Links};

use super::baseline::Baseline;
use super::summary::{Reason, Summary};
use super::{Args, lock};
use crate::files::{self, Input, STDIN};
use crate::project::config_for;

pub struct Project<'a> {
    args: &'a Args,
    /// The working directory.
    directory: PathBuf,
    flags: Profile,
    database: CompileCommands,
    checkers: Checkers,
    baselines: Mutex<HashMap<PathBuf, Arc<Baseline>>>,
    pub headers: Headers,
}

/// What holds for one file.
pub struct Settings {
    pub checker: Arc<Checker>,
    pub dialect: Option<Dialect>,
    pub baseline: Option<Arc<Baseline>>,
    pub fails_on_warnings: bool,
}

impl<'a> Project<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        let database = args.compile_commands.as_deref().map(CompileCommands::load).transpose()?;
        Ok(Self {
            args,
            directory: env::current_dir().context("cannot find the working directory")?,
            flags: args.profile()?,
            database: database.unwrap_or_default(),
            checkers: Checkers::default(),
            baselines: Mutex::default(),
            headers: Headers::new(Disk),
        })
    }

    /// Each file once, without the excluded ones. Broken settings end the run here, before any file
    /// has been judged or changed by the wrong ones.
    pub fn inputs(&self, summary: &mut Summary) -> Result<Vec<Result<Input>>> {
        let (mut inputs, mut seen, mut configs) = (Vec::new(), HashSet::new(), HashSet::new());
        for input in files::inputs_with(&self.args.paths, Links::Follow) {
            let Ok(input) = input else {
                inputs.push(input);
                continue;
            };
            let path = self.path_of(&input);
            if !seen.insert(path.clone()) {
                continue;
            }
            let config = config_for(Some(&path))?;
            if config.as_ref().is_some_and(|it| it.check.excludes(&path)) {
                if input.is_named() || warplight::detect(Some(&path), b"") != Language::Text {
                    summary.skip(Reason::Excluded, &self.name_of(&input));
                }
                continue;
            }
            if configs.insert(config.as_ref().map(Arc::as_ptr)) {
                self.settings(&path)?;
            }
            // One that cannot be read is worth an error, as a source is.
            inputs.push(Ok(match input {
                Input::Found(found) if File::is_build_file(&path) => Input::Named(found),
                input => input,
            }));
        }
        if self.args.compile_commands.is_some() {
            let roots = BTreeSet::from_iter(seen.iter().map(|path| self.headers.root_of(path)));
            let verdicts = roots.iter().map(|root| self.database.ensure_it_describes(root));
            verdicts.reduce(Result::or).transpose()?;
        }
        Ok(inputs)
    }

    /// The settings of the file at `path`.
    pub fn settings(&self, path: &Path) -> Result<Settings> {
        let (args, config) = (self.args, config_for(Some(path))?.unwrap_or_default());
        let profile = match args.compile_commands {
            Some(_) => self.database.profile_for(path).overridden_by(&config.check.profile),
            None => config.check.profile_for(path)?,
        };
        let baseline = args.baseline.as_ref().or(config.check.baseline.as_ref());
        let baseline = baseline.filter(|_| !args.no_baseline && args.write_baseline.is_none());
        Ok(Settings {
            checker: self.checkers.get(&profile.overridden_by(&self.flags)),
            dialect: args.lang.or_else(|| config.language_of(path)),
            baseline: baseline.map(|path| self.baseline(path)).transpose()?,
            fails_on_warnings: args.fail_on_warnings || config.check.fail_on_warnings,
        })
    }

    /// Where `input` is, from the root.
    pub fn path_of(&self, input: &Input) -> PathBuf {
        let path = input.path().or(self.args.stdin_path.as_deref()).unwrap_or(STDIN.as_ref());
        let path = self.directory.join(path);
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

    fn baseline(&self, path: &Path) -> Result<Arc<Baseline>> {
        let mut baselines = lock(&self.baselines);
        if !baselines.contains_key(path) {
            baselines.insert(path.into(), Baseline::load(path)?.into());
        }
        Ok(baselines[path].clone())
    }
}

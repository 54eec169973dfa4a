//! The options of `warplight check`.

use std::path::{self, PathBuf};

use anyhow::Result;
use clap::ColorChoice;
use warplight::Dialect;
use warplight_check::{Architecture, Define, Level, Product, Profile, Rule, Safety, Versions};
use warplight_project::{BaselineChoice, Overrides};

use super::format::Format;

#[derive(clap::Args)]
pub struct Args {
    /// Files or directories; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    targets: Targets,
    /// Take macros, architectures and include directories from a compile_commands.json
    #[arg(long, short = 'p', value_name = "FILE|DIR")]
    compile_commands: Option<PathBuf>,
    /// The language of every file, in place of detecting it
    #[arg(long)]
    lang: Option<Dialect>,
    /// The file that standard input stands for, with its headers and its warplight.toml
    #[arg(long, value_name = "PATH")]
    pub stdin_path: Option<PathBuf>,

    /// Apply the fixes that keep the meaning in all the versions
    #[arg(long, group = "fixing", help_heading = "Results")]
    pub fix: bool,
    /// Show what --fix would change, and change nothing
    #[arg(long, group = "fixing", help_heading = "Results")]
    #[arg(conflicts_with_all = ["format", "summary"])]
    pub diff: bool,
    /// With --fix or --diff, also take the fixes that a person should review
    #[arg(long, requires = "fixing", help_heading = "Results")]
    unsafe_fixes: bool,
    /// How to print findings
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Results")]
    pub format: Format,
    /// Print only the number of findings of each rule
    #[arg(long, conflicts_with = "format", help_heading = "Results")]
    pub summary: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Results")]
    pub color: ColorChoice,
    /// Leave out the findings of these rules
    #[arg(long, value_name = "RULE,RULE", value_delimiter = ',', help_heading = "Results")]
    ignore: Vec<Rule>,
    /// Exit with status 1 on a warning too
    #[arg(long, help_heading = "Results")]
    fail_on_warnings: bool,
    /// Report only the findings that are not in this file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    baseline: Option<PathBuf>,
    /// Report everything, though warplight.toml names a baseline
    #[arg(long, conflicts_with = "baseline", help_heading = "Results")]
    no_baseline: bool,
    /// Record today's findings in this file, in place of printing them
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    #[arg(conflicts_with_all = ["baseline", "diff", "format", "summary"])]
    pub write_baseline: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Targets {
    /// The CUDA release, or a range of them [default: the newest]
    #[arg(long, value_name = "V|A..B", value_parser = |it: &str| Product::Cuda.parse_versions(it))]
    cuda: Option<Versions>,
    /// The GPU architectures
    #[arg(long, value_name = "sm_A,sm_B", value_delimiter = ',')]
    arch: Vec<Architecture>,
    /// The OpenCL version, or a range of them [default: the file's own, or the newest]
    #[arg(long, value_name = "V|A..B", value_parser = |it: &str| Product::OpenCl.parse_versions(it))]
    opencl: Option<Versions>,
    /// The OpenSHMEM version, or a range of them [default: the newest]
    #[arg(long, value_name = "V|A..B", value_parser = |it: &str| Product::OpenShmem.parse_versions(it))]
    openshmem: Option<Versions>,
    /// A macro that the build defines
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<Define>,
    /// A macro that the build leaves undefined
    #[arg(short = 'U', long, value_name = "NAME", value_parser = Define::undefined)]
    undefine: Vec<Define>,
    /// Another directory with the project's headers
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl Args {
    /// What the command line sets in place of a configuration.
    pub fn overrides(&self) -> Result<Overrides> {
        let baseline = match &self.baseline {
            Some(path) => BaselineChoice::File(path.clone()),
            None if self.no_baseline || self.write_baseline.is_some() => BaselineChoice::None,
            None => BaselineChoice::Configured,
        };
        Ok(Overrides {
            profile: self.profile()?,
            dialect: self.lang,
            compile_commands: self.compile_commands.clone(),
            baseline,
            fail_on_warnings: self.fail_on_warnings,
        })
    }

    /// The least safe fixes to take, if any are asked for.
    pub fn fixes(&self) -> Option<Safety> {
        let allowed = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        (self.fix || self.diff).then_some(allowed)
    }

    fn profile(&self) -> Result<Profile> {
        let Targets { cuda, arch, opencl, openshmem, define, undefine, include } = &self.targets;
        let mut profile = Profile::default();
        (profile.cuda, profile.opencl, profile.openshmem) = (*cuda, *opencl, *openshmem);
        profile.architectures.clone_from(arch);
        profile.defines = [&define[..], undefine].concat();
        profile.include = include.iter().map(path::absolute).collect::<Result<_, _>>()?;
        profile.levels = self.ignore.iter().map(|&rule| (rule, Level::Off)).collect();
        Ok(profile)
    }
}

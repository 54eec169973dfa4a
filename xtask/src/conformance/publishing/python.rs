//! The Python package: building it, its tests and linters, and real documentation sites.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::{browser, copy_into, installs, judge, run_in};
use crate::{process, workspace};

pub fn tests(_warplight: &Path) -> Result<()> {
    let environment = Environment::with_tools(&wheel()?)?;
    copy_into(environment.directory.path(), "python/tests")?;
    let said = judge(environment.python().args(["-m", "pytest", "-q", "tests"]))?;
    println!("  {}", said.lines().last().unwrap_or_default());

    let example = workspace::documented_code("python.md", "python")?;
    copy_into(environment.directory.path(), "examples")?;
    judge(environment.python().args(["-c", &example]))?;
    judge(environment.python().args(["-m", "mypy.stubtest", "warplight._core"]))?;
    tests_on_oldest_python()
}

/// The same wheel in the oldest Python that it claims, with the last tools that run there.
fn tests_on_oldest_python() -> Result<()> {
    let environment = Environment { directory: tempfile::tempdir()? };
    let top = environment.directory.path();
    run_in(top, crate::tools::conda("python", "3.9")?.join("python"), "-m venv .")?;
    let install =
        ["-m", "pip", "install", "-q", "pytest==8.4.2", "pygments==2.19.2", "ipython==8.18.1"];
    process::stdout(environment.python().args(install).arg(wheel()?))?;
    copy_into(top, "python/tests")?;
    let said = judge(environment.python().args(["-m", "pytest", "-q", "tests"]))?;
    println!("  Python 3.9: {}", said.lines().last().unwrap_or_default());
    Ok(())
}

pub fn lint(_warplight: &Path) -> Result<()> {
    let (root, tools) = (workspace::root(), tools()?.join("bin"));
    run_in(root, tools.join("ruff"), "check --no-cache")?;
    run_in(root, tools.join("ruff"), "format --no-cache --diff")?;
    run_in(root, tools.join("python"), "-m mypy --cache-dir target/cache/mypy")?;
    let clippy = "clippy --package warplight-python --features extension -- -D warnings";
    run_in(root, env!("CARGO"), clippy).map(drop)
}

pub fn sites(_warplight: &Path) -> Result<()> {
    let environment = Environment::with_tools(&wheel()?)?;
    let top = environment.directory.path();
    let run = |arguments: &str| run_in(top, environment.program("python"), arguments);
    copy_into(top, "xtask/publishing/sphinx")?;
    run("-m sphinx -q -W -b html sphinx sphinx/site")?;
    copy_into(top, "xtask/publishing/mkdocs")?;
    let style = run("-m pygments -S default -f html -a .highlight")?;
    fs::write(top.join("mkdocs/docs/pygments.css"), style)?;
    run("-m mkdocs build -q --strict -f mkdocs/mkdocs.yml")?;
    browser::visit("sites.js", top)
}

/// The wheel, built once a run from the source distribution, which shows that to be whole.
pub fn wheel() -> Result<PathBuf> {
    static WHEEL: OnceLock<Result<PathBuf>> = OnceLock::new();
    let build = || {
        let (mut maturin, out) = (maturin()?, workspace::root().join("target/unoptimised-wheel"));
        installs::build_cheaply(maturin.arg("--sdist"))?;
        if out.exists() {
            fs::remove_dir_all(&out)?;
        }
        build_wheel(&mut maturin, &out)
    };
    WHEEL.get_or_init(build).as_ref().cloned().map_err(|error| anyhow!("{error:#}"))
}

/// `maturin build --release` in the checkout.
pub fn maturin() -> Result<Command> {
    let mut maturin = Command::new(tools()?.join("bin/maturin"));
    maturin.args(["build", "--release"]).current_dir(workspace::root());
    Ok(maturin)
}

/// Runs `maturin` into the empty directory `out`, and returns the wheel.
pub fn build_wheel(maturin: &mut Command, out: &Path) -> Result<PathBuf> {
    process::stdout(maturin.arg("--out").arg(out))?;
    let is_wheel = |file: &PathBuf| file.extension().is_some_and(|it| it == "whl");
    workspace::files_under(out)?.into_iter().find(is_wheel).context("maturin built no wheel")
}

/// A fresh virtual environment with the package in it. Its programs run in its own directory.
pub struct Environment {
    directory: TempDir,
}

impl Environment {
    /// One that holds nothing else.
    pub fn new(wheel: &Path) -> Result<Self> {
        let environment = Self { directory: tempfile::tempdir()? };
        run_in(environment.directory.path(), "python3", "-m venv --without-pip .")?;
        let mut pip = Command::new(tools()?.join("bin/python"));
        pip.args(["-m", "pip", "--python"]).arg(environment.program("python"));
        process::stdout(pip.args(["install", "-q", "--no-index"]).arg(wheel))?;
        Ok(environment)
    }

    /// One that can also import the pinned tools.
    pub fn with_tools(wheel: &Path) -> Result<Self> {
        let environment = Self::new(wheel)?;
        let packages = |python: &mut Command| {
            let script = "import sysconfig; print(sysconfig.get_path('purelib'), end='')";
            process::stdout(python.args(["-c", script]))
        };
        let theirs = packages(&mut Command::new(tools()?.join("bin/python")))?;
        fs::write(packages(&mut environment.python())? + "/tools.pth", theirs)?;
        Ok(environment)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.directory.path().join("bin").join(name)
    }

    pub fn python(&self) -> Command {
        let mut python = Command::new(self.program("python"));
        python.current_dir(&self.directory).env_remove("PYTHONPATH");
        python
    }
}

/// A virtual environment with the pinned tools. It has been moved, so its scripts need `python -m`.
fn tools() -> Result<PathBuf> {
    let requirements = workspace::root().join("xtask/publishing/requirements.txt");
    workspace::derived("python-tools", &workspace::read(&requirements)?, |into| {
        run_in(into, "python3", "-m venv .")?;
        let mut pip = Command::new(into.join("bin/python"));
        process::stdout(pip.args(["-m", "pip", "install", "-q", "-r"]).arg(&requirements)).map(drop)
    })
}
